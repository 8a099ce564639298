#!/bin/sh
# usage: ctest_case.sh BUILD_FOLDER COMMAND...
# Runs one test. Each run of ctest gets a folder, named by its process, where grades wait for
# ctest_summary.sh; that it exists at all shows that some test ran.
set -eu
export LAB_BUILD_DIR="$1" LAB_CTEST_GRADES="$1/ctest-runs/$PPID"
shift
mkdir -p "$LAB_CTEST_GRADES"
exec "$@"
