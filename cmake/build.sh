#!/bin/sh
# usage: build.sh BUILD_FOLDER TARGET...
# Brings targets up to date, one caller at a time, and is quiet unless there is real work or it fails.
set -eu
build=$1
shift

if [ -z "${LAB_HOLDS_BUILD_LOCK:-}" ] && command -v flock >/dev/null; then
  LAB_HOLDS_BUILD_LOCK=1 exec flock "$build/lab-build.lock" sh "$0" "$build" "$@"
fi

# CMake wrote its own path here: it need not be on the PATH of an editor or an autograder.
{ read -r cmake && { read -r top || top=$build; }; } <"$build/lab-configured"
log=$build/lab-build.log
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

{ "$cmake" --build "$top" --parallel "$jobs" --target "$@" 2>&1 || echo 'lab: the build failed'; } |
  tee "$log" | {
  said=
  while IFS= read -r line; do
    case $line in *Building*) ;; *) continue ;; esac
    if [ -t 2 ]; then
      printf '\r\033[KBuilding Kernel Lab %s]' "${line%%]*}" >&2
    elif [ -z "$said" ]; then
      echo 'Building Kernel Lab...' >&2
    fi
    said=yes
  done
  if [ -t 2 ] && [ -n "$said" ]; then printf '\r\033[K' >&2; fi
}

if [ "$(tail -n 1 "$log")" = 'lab: the build failed' ]; then
  tail -n 60 "$log" >&2
  exit 2
fi
