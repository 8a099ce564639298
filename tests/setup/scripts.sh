#!/bin/sh
# usage: scripts.sh moved|packages|toolkit|progress|limits
# The scripts behind ./lab, around a project that builds at once, on a machine of stand-ins.
# shellcheck source=tests/setup/common.sh
. tests/setup/common.sh
cd "$scratch"
scratch=$(pwd -P)
unset CMAKE_BUILD_PARALLEL_LEVEL
export CI=true

# Only these tools, so that no real apt-get, pip, bwrap or nvcc can be found.
mkdir tools course
for tool in sh env cat cmp cp mv rm ln mkdir touch chmod find grep sed tail tee tr awk fold sleep flock id \
  dirname basename readlink getconf nice timeout nproc uname mktemp ninja make; do
  if found=$(command -v $tool) && [ -f "$found" ]; then ln -s "$found" tools/; fi
done
ln -s "$cmake" "$(dirname "$cmake")/ctest" tools/
terminal=$(env sh -c 'command -v script' || :)
export PATH="$scratch/tools"
script tools/c++ 'exit 1'
script tools/sudo 'exec "$@"'
script tools/bwrap ''
script tools/nvcc ''

cp -a "$checkout/lab" "$checkout/cmake" "$checkout"/CTest*.cmake course
mkdir course/lectures course/lectures/09_reductions
touch course/lectures/09_reductions/main.cpp
cat >course/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(Small LANGUAGES NONE)
if(EXISTS ${PROJECT_SOURCE_DIR}/../library-missing)
  message(FATAL_ERROR "a library is missing")
endif()
foreach(name lab demo09)
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.sh "#!/bin/sh\necho \"${name} of ${PROJECT_SOURCE_DIR}: $*\"\n")
  add_custom_target(${name} COMMAND mkdir -p bin COMMAND cp ${name}.sh bin/${name} COMMAND chmod +x bin/${name})
endforeach()
enable_testing()
if(EXISTS ${PROJECT_SOURCE_DIR}/cmake/ctest_guard.cmake.in)
  configure_file(cmake/ctest_guard.cmake.in ctest_guard.cmake @ONLY)
  set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ctest_guard.cmake)
endif()
configure_file(cmake/CTestCustom.cmake.in CTestCustom.cmake @ONLY)
add_test(NAME grade COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/ctest_case.sh ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/lab grade)
file(GENERATE OUTPUT lab-configured CONTENT "${CMAKE_COMMAND}\n${CMAKE_BINARY_DIR}\n")
END

ctest_in() (cd "$1" && ctest -V)
untouched() { exits 0 find "$@" -newer before && never_says .; }

moved() {
  exits 0 course/lab list
  cp -a course copy && cp -a course tested && touch before
  exits 0 copy/lab list
  says "lab of $scratch/copy: list"
  ! ctest --test-dir tested/build >said 2>&1 || fail 'a copied build folder ran its tests'
  says 'copied or moved'
  exits 0 ctest_in tested
  says "lab of $scratch/tested: grade"
  untouched course

  mv copy 'moved copy'
  exits 0 'moved copy/lab' list
  says "lab of $scratch/moved copy: list"
  exits 0 'moved copy/lab' list
  never_says 'built again'

  rm -r course/build
  export LAB_BUILD_DIR="$scratch/outside"
  exits 0 course/lab list
  cp -a course second && touch before
  exits 0 second/lab list
  says "lab of $scratch/second: list"
  exits 0 ctest_in second
  says "lab of $scratch/second: grade"
  untouched course outside
  mv course third
  exits 0 third/lab list
  says "lab of $scratch/third: list"
  [ ! -e third/build ] || fail 'a moved checkout left its LAB_BUILD_DIR'
}

packages() {
  rm tools/bwrap
  script tools/dpkg-query 'exit 1'
  script tools/apt-get "echo \"\$*\" >>$scratch/asked; echo 'noise from apt'
    case \$* in *\"\${REFUSED:-nothing}\"*) exit 100 ;; *install*) rm -f $scratch/library-missing ;; esac"
  afresh() { rm -rf course/build asked; }

  touch library-missing
  exits 0 course/lab list
  never_says 'noise from apt'
  [ "$(grep -c . said)" -le 6 ] || fail 'set-up is wordy'
  exits 0 cat asked
  says 'install.*libexif-dev.*bubblewrap'

  afresh # with all else there, and no way to get bubblewrap
  exits 0 env REFUSED=bubblewrap course/lab list
  never_says 'noise from apt'
  exits 0 cat asked
  says 'install --no-install-recommends bubblewrap curl ca-certificates$'
  rm asked
  exits 0 course/lab list
  [ ! -e asked ] || fail 'set-up happened twice'

  touch library-missing # after an update that needs another library
  echo libnew-dev >>course/cmake/packages.txt
  exits 0 env REFUSED=bubblewrap course/lab list
  exits 0 tail -n 1 asked
  says 'libnew-dev$'

  afresh && touch library-missing
  exits 2 env REFUSED=install course/lab list
  says 'noise from apt'
  says 'a library is missing'

  afresh && rm library-missing tools/nvcc
  script tools/python3 "touch $scratch/asked"
  exits 0 cmake -S course -B course/build
  exits 0 ctest_in course
  [ ! -e asked ] || fail 'plain CMake installed something'
}

toolkit() {
  rm tools/nvcc
  # shellcheck disable=SC2016
  script tools/python3 '[ "$3" = install ] || exit 0
    echo >>"$MARKS/tries"
    [ ! -e "$MARKS/offline" ] || exit 1
    bin=$5/nvidia/cu13/bin && mkdir -p "$bin" && echo "#!/bin/sh" >"$bin/nvcc" && chmod +x "$bin/nvcc"
    while [ -e "$MARKS/slow" ]; do sleep 0.1; done'
  export MARKS="$scratch"

  touch slow
  exits 0 timeout 60 sh -c 'course/lab demo 09 --size 7 2>&1 | cat'
  says 'demo09 of .*: --size 7$'
  [ ! -e course/build/toolkit ] || fail 'half a toolkit is in sight'
  (sleep 2 && rm slow) &
  exits 0 course/lab list
  [ -x course/build/toolkit/bin/nvcc ] || fail 'list did not wait for the toolkit'
  [ "$(grep -c '' tries)" = 1 ] || fail 'it was downloaded twice'

  rm -r course/build tries && touch offline
  exits 0 course/lab list
  says 'Could not get nvcc'
  says 'lab of'
  exits 0 course/lab list
  never_says nvcc
  [ "$(grep -c '' tries)" = 1 ] || fail 'a failed download was repeated unasked'
  rm offline
  exits 0 course/lab doctor
  [ -x course/build/toolkit/bin/nvcc ] || fail 'doctor did not try again'
}

progress() {
  [ -n "$terminal" ] || skip 'script is not installed'
  echo 'add_custom_target(slow COMMAND sleep 3)
    add_dependencies(lab slow)' >>course/CMakeLists.txt
  exits 0 env TERM=xterm SHELL=/bin/sh "$terminal" -qec 'course/lab list' /dev/null
  says 'Building Kernel Lab\.\.\. .*2 s'
  exits 0 course/lab list
  never_says ' [0-9] s'
}

# usage: jobs_with CGROUP_LINE EXPECTED [FILE CONTENT]...
jobs_with() {
  rm -rf system && mkdir -p system/proc/self
  echo "$1" >system/proc/self/cgroup
  echo 'MemTotal: 268435456 kB' >system/proc/meminfo
  expected=$2 && shift 2
  while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "system/sys/fs/cgroup/$1")" && echo "$2" >"system/sys/fs/cgroup/$1"
    shift 2
  done
  exits 0 sh course/cmake/jobs.sh system
  says "^$expected\$"
}

limits() {
  rm tools/nproc && script tools/nproc 'echo 64'
  jobs_with 0::/ 64 cpu.max 'max 100000' memory.max max
  jobs_with 0::/ 1 cpu.max '50000 100000'
  jobs_with 0::/ 1 memory.max 805306368
  jobs_with 0::/ 1 memory.max 268435456
  jobs_with 0::/a/b 3 a/cpu.max '250000 100000' a/b/cpu.max 'max 100000'
  jobs_with 4:cpu,cpuacct:/host/path 2 cpu,cpuacct/cpu.cfs_quota_us 200000 cpu,cpuacct/cpu.cfs_period_us 100000
  jobs_with 4:cpu:/ 64 cpu/cpu.cfs_quota_us -1 cpu/cpu.cfs_period_us 100000
  jobs_with 5:memory:/a 5 memory/a/memory.limit_in_bytes 4294967296 memory/memory.limit_in_bytes 9223372036854771712
}

"$1"
