#!/bin/sh
# usage: portability.sh clang|aarch64
# Slow checks beyond this build's own compiler and processor. Exits 77 if their tools are missing.
set -eu
build=${LAB_BUILD_DIR:-$PWD/build}
other=$build/portability-$1

skip() {
  echo "skipped: $1"
  exit 77
}

build_tests() {
  cmake -S . -B "$other" "$@" >/dev/null
  cmake --build "$other" --parallel "$(nproc)" --target emulator_tests lab >/dev/null
}

# The findings and counters of every test program, as one build's emulator reports them.
reports_of() {
  for file in emulator/tests/faults/*.cu emulator/tests/counters/*.cu; do
    echo "$file"
    { "$1/bin/lab" run "$file" --counters --max-steps 4000000 >/dev/null || true; } 2>&1
  done
  for lecture in lectures/*/; do
    "$1/bin/lab" demo "$lecture" --backend cpu 2>/dev/null
  done
}

case $1 in
  clang)
    echo '#include <vector>' | clang++ -stdlib=libc++ -fsyntax-only -xc++ - || skip 'clang++ with libc++ is not installed'
    build_tests -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-stdlib=libc++
    "$other/bin/emulator_tests"
    reports_of "$build" >"$other/ours.txt"
    reports_of "$other" >"$other/theirs.txt"
    diff "$other/ours.txt" "$other/theirs.txt"
    ;;
  aarch64)
    context=${LAB_AARCH64_CONTEXT:-/usr/lib/aarch64-linux-gnu/libboost_context.a}
    for tool in aarch64-linux-gnu-g++ qemu-aarch64; do
      command -v "$tool" >/dev/null || skip "$tool is not installed"
    done
    [ -f "$context" ] || skip "$context is missing: see docs/testing.md"
    set --
    for name in exif archive csv pcre2-8; do
      library=${LAB_AARCH64_LIBRARIES:-/usr/lib/aarch64-linux-gnu}/lib$name.so
      [ -f "$library" ] || skip "$library is missing: see docs/testing.md"
      set -- "$@" "-DLAB_${name}_LIBRARY=$library"
    done
    build_tests "$@" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
      -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 \
      -DLAB_boost_context_LIBRARY="$context"
    # NVIDIA's libraries here are for this machine's processor, and qemu's times mean nothing.
    QEMU_LD_PREFIX=/usr/aarch64-linux-gnu qemu-aarch64 "$other/bin/emulator_tests" \
      --test-suite-exclude='*libraries' --test-case-exclude='*takes long,*neither slow nor refused'
    ;;
  *)
    echo "no such check: $1"
    exit 2
    ;;
esac
