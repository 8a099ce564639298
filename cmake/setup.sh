#!/bin/sh
# usage: setup.sh CHECKOUT BUILD_FOLDER
# The first run of ./lab: configures, installing what is missing if apt or Homebrew can.
set -eu
root=$1
build=$2
# shellcheck source=cmake/steps.sh
. "$root/cmake/steps.sh"
mkdir -p "$build"
lock_build "$build"
if [ -f "$build/lab-configured" ] && cmp -s "$root/cmake/packages.txt" "$build/lab-packages"; then exit 0; fi
configure_log=$build/lab-configure.log
install_log=$build/lab-install.log

configure() {
  : >"$configure_log"
  have cmake || { echo 'cmake is not installed.' >"$configure_log" && return 1; }
  if [ ! -f "$build/CMakeCache.txt" ] && have ninja; then set -- -G Ninja "$@"; fi
  watched Configuring "$configure_log" cmake -S "$root" -B "$build" "$@"
}

is_unattended() { [ "$(id -u)" = 0 ] || [ -n "${CI:-}" ]; }

may_install() {
  if is_unattended; then return 0; fi
  [ -t 0 ] || return 1
  printf 'Kernel Lab would like some packages: %s\nInstall them now? [Y/n] ' "$*"
  read -r answer
  case $answer in '' | [Yy]*) return 0 ;; *) return 1 ;; esac
}

not_installed() {
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || printf '%s ' "$package"
  done
}

required_packages() {
  sed '/^#/d' "$root/cmake/packages.txt"
  have cmake || echo cmake
  have "${CXX:-c++}" || echo g++
  have ninja || have make || echo ninja-build
}

# Kernel Lab builds without these. They confine other people's code, and fetch GPT-2 and nvcc.
optional_packages() {
  have bwrap || echo bubblewrap
  have curl || printf '%s\n' curl ca-certificates
  have nvcc || python3 -m pip --version >/dev/null 2>&1 || printf '%s\n' python3-pip ca-certificates
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -y -q -o DPkg::Lock::Timeout=60 "$@"; }

# shellcheck disable=SC2086  # they are lists
apt_install() {
  apt_get update || :
  apt_get install --no-install-recommends $required $optional && return
  [ -n "$required" ] && [ -n "$optional" ] && apt_get install --no-install-recommends $required
}

# usage: install_with_apt REQUIRED_PACKAGES
# shellcheck disable=SC2046,SC2086
install_with_apt() {
  required=$(not_installed $1)
  optional=$(not_installed $(optional_packages))
  set -- $required $optional
  [ $# -gt 0 ] || return 0
  : >"$install_log"
  # sudo asks for its password now, before progress is drawn over the question.
  if ! may_install "$@" || ! as_root true 2>>"$install_log"; then
    [ -z "$required" ] || echo "Kernel Lab needs some packages. To install them: sudo apt-get install $*"
    return 0
  fi
  is_unattended && echo "Installing with apt-get: $*" | fold -s -w 80
  watched Installing "$install_log" apt_install || [ -z "$required" ] || show_log "$install_log"
}

install_with_brew() {
  set -- cmake ninja boost cli11 doctest fmt libarchive libcsv libexif nlohmann-json pcre2 xxhash
  may_install "$@" || return 0
  step 'Installing with Homebrew' "$install_log" brew install "$@" || show_log "$install_log"
}

show_log() { tail -n 40 "$1" && echo "That is the end of $1"; }

echo 'Setting up Kernel Lab. This happens once.'
if configure -DLAB_FETCH=OFF; then
  if have apt-get; then install_with_apt ''; fi
else
  if have apt-get; then
    install_with_apt "$(required_packages)"
  elif have brew; then
    install_with_brew
  fi
  # A failed attempt may have remembered that there was no compiler.
  if grep -qsE '^CMAKE_(CXX_COMPILER|MAKE_PROGRAM):.*NOTFOUND' "$build/CMakeCache.txt"; then
    rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  fi
  configure -DLAB_FETCH=ON || { show_log "$configure_log" && exit 2; }
fi
cat "$root/cmake/packages.txt" >"$build/lab-packages"
