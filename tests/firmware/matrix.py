#!/usr/bin/env python3
"""Builds programs for the boards with each compiler, level and hazardous flag, and runs them."""

import argparse
import ast
import configparser
import itertools
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from firmware import M0, M4, M55, OWN_MODELS, PROJECT, ROOT, Failure, call, run

HERE = Path(__file__).resolve().parent
BOARDS = PROJECT / "boards"
GCC = "arm-none-eabi-g++"
COMPILERS = (GCC, "clang++-14", "clang++-19")
LEVELS = ("-O0", "-Os", "-O2", "-Ofast")
ALIGNED, INSTRUMENTED, LTO = HAZARDS = ("-mno-unaligned-access", "-finstrument-functions", "-flto")
COMMON = ["-std=c++20", "-Wall", "-Wextra", "-Werror", "-Wno-psabi", "-Wno-deprecated"]
BARE = ["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-ffunction-sections"]
CASES = sorted(path.stem for path in HERE.glob("*_cases.cpp") if path.stem != "board_cases")


class Job(NamedTuple):
    board: str  # Or the launcher of a host's program, which may be empty.
    compiler: str
    flags: str
    program: str = "demo"

    def __str__(self) -> str:
        return " ".join(self).strip()


def everything() -> Iterator[Job]:
    choices = (M0, M4, M55), COMPILERS, LEVELS, ("", *HAZARDS), ["demo", *CASES]
    for board, compiler, level, hazard, program in itertools.product(*choices):
        yield Job(board, compiler, f"{level} {hazard}", program)


def sample() -> Iterator[Job]:
    """On both cores with assembly, each compiler meets each level and each hazard."""
    for turn, (board, compiler) in enumerate(itertools.product((M4, M55), COMPILERS)):
        yield from (Job(board, compiler, level) for level in LEVELS)
        for index, level in enumerate(("-O0", "-Os", "-Ofast")):
            yield Job(board, compiler, f"{level} {HAZARDS[(turn + index) % 3]}")
    for compiler, level in zip(COMPILERS, ("-O0", "-O2", "-Os"), strict=True):
        yield Job(M0, compiler, level)
    # The demo's tensors are aligned. These have every alignment, and reach all other assembly.
    for program in ("convolution_cases", "depthwise_cases", "add_cases"):
        yield Job(M4, GCC, f"-Os {ALIGNED}", program)
        yield Job(M4, "clang++-19", f"-O2 {ALIGNED}", program)
        yield Job(M55, "clang++-14", f"-O2 {ALIGNED}", program)
    yield Job(M4, "clang++-14", "-Ofast", "float_cases")
    yield Job(M55, GCC, "-Ofast", "float_cases")


def on_hosts(work: Path) -> Iterator[Job]:
    (work / "xsimd").symlink_to("/usr/include/xsimd")
    yield Job("", "g++", "-Ofast", "float_cases")
    yield Job("", "g++", "-Ofast -DWINDROW_NO_SIMD", "float_cases")
    yield Job("", "clang++-19", "-Ofast -march=native", "float_cases")
    yield Job("qemu-aarch64", "aarch64-linux-gnu-g++", "-Ofast -static", "float_cases")


def cpu_flags(board: str) -> list[str]:
    cross_file = configparser.ConfigParser()
    cross_file.read(BOARDS / board / "cross.ini")
    return list(ast.literal_eval(cross_file["constants"]["cpu_flags"]))


@cache
def clang_flags(board: str) -> list[str]:
    """Makes Clang use GCC's C and C++ libraries."""
    said = call(GCC, *cpu_flags(board), "-xc++", "-E", "-v", os.devnull)
    folders = re.findall(r"^ (/\S*/arm-none-eabi/include\S*)$", said, re.MULTILINE)
    headers = [f"-isystem{folder}" for folder in folders]
    return ["--target=arm-none-eabi", "-fshort-enums", "-nostdlibinc", *headers]


def run_on_board(job: Job, source: Path, includes: list[str], folder: Path) -> None:
    flags = [*cpu_flags(job.board), *job.flags.split()]
    sources = [source, BOARDS / "startup.cpp", BOARDS / "semihosting.cpp", HERE / "hooks.cpp"]
    objects = [folder / f"{each.stem}.o" for each in sources]
    target = [] if job.compiler == GCC else clang_flags(job.board)
    for each, made in zip(sources, objects, strict=True):
        call(job.compiler, *COMMON, *BARE, *target, *flags, *includes, "-c", each, "-o", made)
    if target and LTO in flags:
        plugin = f"/usr/lib/llvm-{job.compiler.rpartition('-')[2]}/lib/LLVMgold.so"
        flags = [*cpu_flags(job.board), "-fno-use-linker-plugin", f"-Wl,-plugin,{plugin}"]
    scripts = [f"-T{BOARDS / job.board / 'memory.ld'}", f"-T{BOARDS / 'sections.ld'}"]
    bare = ["--specs=nano.specs", "-nostartfiles", "-Wl,--gc-sections", "-Wno-psabi"]
    call(GCC, *flags, *bare, *scripts, *objects, "-o", folder / "image.elf")
    run(job.board, folder / "image.elf")


def passes(job: Job, includes: list[str]) -> bool:
    source = (PROJECT if job.program == "demo" else HERE) / f"{job.program}.cpp"
    with tempfile.TemporaryDirectory() as folder:
        try:
            if (BOARDS / job.board / "cross.ini").exists():
                run_on_board(job, source, includes, Path(folder))
            else:
                flags = [*COMMON, *job.flags.split(), *includes, "-o", f"{folder}/program"]
                call(job.compiler, *flags, source, HERE / "host_board.cpp")
                call(*job.board.split(), f"{folder}/program")
        except Failure as failure:
            print(f"FAIL {job}\n{str(failure)[:2500]}", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only builds whose line matches")
    parser.add_argument("--all", action="store_true", help="every combination, which takes hours")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--include", type=Path, default=ROOT / "include")
    parser.add_argument("--windrow", type=Path, default=ROOT / "build/tools/windrow")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor(arguments.jobs) as pool:
        header = call(arguments.windrow, "embed", OWN_MODELS / "waveforms_int8.tflite")
        Path(work, "waveforms_int8.hpp").write_text(header)
        includes = [f"-I{arguments.include}", f"-I{BOARDS}", f"-isystem{work}"]
        jobs = [*(everything() if arguments.all else sample()), *on_hosts(Path(work))]
        chosen = [job for job in jobs if re.search(arguments.pattern, str(job))]
        results = list(pool.map(lambda job: passes(job, includes), chosen))
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
