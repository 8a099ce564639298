"""Runs clang-tidy on all C++ that CMake builds.

usage: tidy.py BUILD_FOLDER

Nearly all of a small file's time goes into the headers. So the rubrics and the lectures' main
files are linted as one unit, each in a namespace of its own.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SMALL = re.compile(r"/tests/lecture\d+/\w+/rubric\.cpp$|/lectures/\w+/main\.cpp$")


def gathered(files: list[Path]) -> str:
    headers: set[str] = set()
    for file in files:
        for name in re.findall(r"^#include (\S+)", file.read_text(), re.MULTILINE):
            beside = file.parent / name.strip('"')
            headers.add(f'"{beside.resolve()}"' if beside.is_file() else name)
    lines = [f"#include {header}" for header in sorted(headers)]
    for number, file in enumerate(files):
        lines += [f"namespace file{number} {{", f'#include "{file}"', "}"]
    return "\n".join(lines) + "\n"


def is_clean(arguments: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path) -> int:
    files = [entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())]
    unit = build / "small_files.cpp"
    unit.write_text(gathered([Path(file) for file in files if SMALL.search(file)]))
    jobs = [[str(unit), "--", "-std=c++20", "-Icommon", "-Icommon/emulator/include"]]
    jobs += [["-p", str(build), file] for file in files if not SMALL.search(file)]
    jobs.append(["tests/consumer/own_problem.cpp", "--", "-std=c++20", "-Icommon"])
    jobs.append(["tests/emulator/fuzz_rewriter.cc", "--", "-std=c++20", "-Icommon"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(is_clean, jobs))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
