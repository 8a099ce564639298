#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the image. Everything is built now, by grading an
# empty submission, so that a student waits only for their own code.
set -euo pipefail
autograder=${LAB_AUTOGRADER:-/autograder}
cd "$autograder/source"
chmod +x course/lab
scratch=$(mktemp -d)
read -ra options <class-options
course/lab class "$scratch" "${options[@]}" --out "$scratch/out" --gradescope "$scratch/results.json"
rm -r "$scratch"
