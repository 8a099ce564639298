"""Runs clang-tidy on all C++ that CMake builds, and on the kernel files.

usage: tidy.py BUILD_FOLDER

Nearly all of a small file's time goes into the headers. So small files are linted as one unit,
each in a namespace of its own. The problems share one, so their private names must differ.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SMALL = re.compile(r"/lectures/\w+/main\.cpp$")
PROBLEM = re.compile(r"/common/problems/\w+\.cpp$")
VENDOR = re.compile(r"lab: needs (cu|nccl|nvrtc)")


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


def cpp_jobs(build: Path) -> list[list[str]]:
    files = [entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())]
    unit = build / "small_files.cpp"
    rubrics = sorted(Path.cwd().glob("tests/lecture*/*/rubric.cpp"))  # which CMake does not build
    unit.write_text(gathered(rubrics + [Path(file) for file in files if SMALL.search(file)]))
    problems = build / "UnifiedSource.cpp"  # by this name, the path analyser reads what it includes
    problems.write_text("".join(f'#include "{file}"\n' for file in files if PROBLEM.search(file)))
    others = [str(problems), str(unit), "tests/consumer/own_problem.cpp"]
    others.append("emulator/tests/fuzz_rewriter.cc")
    others.append("harness/native/write_driver.cpp")  # native targets export no command lines
    flags = ["--", "-std=c++20", "-I.", "-Icommon", "-Iharness", "-Iemulator/include"]
    jobs = [[file, *flags] for file in others]
    whole = [file for file in files if not SMALL.search(file) and not PROBLEM.search(file)]
    return jobs + [["-p", str(build), file] for file in whole]


def unit_of(file: Path) -> tuple[Path, ...]:
    """Programs have checks of their own, and different lessons' headers use the same names."""
    text = file.read_text()
    if "main(" in text:
        return (file,)
    beside = [file.parent / name for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE)]
    return tuple(header for header in beside if header.is_file())


def kernel_jobs(build: Path) -> list[list[str]]:
    """With the flags that an editor gets, so this also shows that clangd finds no false errors.

    Left out: files that need a vendor's library, the tests' deliberately faulty inputs, the main()
    that is whole only within a native target, and the path analyser, which follows one thread and
    so takes what its neighbours wrote for garbage.
    """
    patterns = ["*.cu", ":!tests", ":!emulator/tests", ":!harness/native/main.cu"]
    listed = subprocess.check_output(["git", "ls-files", *patterns], text=True).split()
    files = [Path(name).resolve() for name in listed]
    files = [file for file in files if not VENDOR.search(file.read_text())]
    units: dict[tuple[Path, ...], list[Path]] = {}
    for file in files:
        units.setdefault(unit_of(file), []).append(file)
    jobs = []
    for number, members in enumerate(sorted(units.values(), key=len, reverse=True)):
        unit = members[0]
        if len(members) > 1:
            unit = build / f"kernels_{number}.cu"
            unit.write_text(gathered(members))
        jobs.append(["-p", "tools/editor", "--checks=-clang-analyzer-*", str(unit)])
    return jobs


def main(build: Path) -> int:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(is_clean, cpp_jobs(build) + kernel_jobs(build)))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
