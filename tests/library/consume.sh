#!/bin/sh
# usage: consume.sh emulator|nvcc BUILD_FOLDER CMAKE CTEST
# Installs lecture 10's library, moves it, and uses it from a project outside the checkout.
set -eu
way=$1 build=$2 cmake=$3 ctest=$4
root=$(cd "$(dirname "$0")/../.." && pwd)
lecture=$root/lectures/10_production_library
if [ "$way" = nvcc ] && ! command -v nvcc; then exit 77; fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$lecture/library" "$lecture/consumer" .
"$cmake" -S library -B library/build
"$cmake" --install library/build --prefix "$scratch/first"
mv first prefix
rm -rf library

if [ "$way" = nvcc ]; then
  # With no GPU it is built for the oldest card that the course supports, and not run.
  capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1 | tr -cd 0-9)
  "$cmake" -S consumer -B out -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CUDA_ARCHITECTURES="${capability:-75}"
  "$cmake" --build out
  if [ -n "$capability" ]; then out/consumer; else test -x out/consumer; fi
  exit
fi

# This build stands in for an installed Kernel Lab, which tests/delivery.sh covers.
mkdir lab
cat >lab/KernelLabConfig.cmake <<END
add_executable(KernelLab::lab IMPORTED)
set_target_properties(KernelLab::lab PROPERTIES IMPORTED_LOCATION "$build/bin/lab")
include("$root/cmake/KernelLabTests.cmake")
END
configure() {
  "$cmake" -S consumer -B "$1" -DCMAKE_PREFIX_PATH="$scratch/prefix" -DKernelLab_DIR="$scratch/lab" -DEMULATE=ON
}
configure out
"$ctest" --test-dir out --verbose --no-tests=error >log || { cat log; exit 1; }
grep '192 values, 0 wrong' log

# Another major version must be refused.
sed 's/Cropkit 1.0/Cropkit 2.0/' "$lecture/consumer/CMakeLists.txt" >consumer/CMakeLists.txt
if configure newer >log 2>&1; then exit 1; fi
grep 'version: 1.0.0' log
