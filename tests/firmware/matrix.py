#!/usr/bin/env python3
"""Builds programs for the boards with each compiler, level and hazardous flag, and runs them."""

import argparse
import itertools
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from firmware import M0, M4, M55, OWN_MODELS, PROJECT, ROOT, Failure, call, run
from images import BOARDS, COMMON, GCC, HERE, build

COMPILERS = (GCC, "clang++-14", "clang++-19")
LEVELS = ("-O0", "-Os", "-O2", "-Ofast")
ALIGNED = "-mno-unaligned-access"
HAZARDS = (ALIGNED, "-finstrument-functions", "-flto")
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
        yield Job(board, compiler, "-O2")
        for index, level in enumerate(("-O0", "-Os", "-Ofast")):
            yield Job(board, compiler, f"{level} {HAZARDS[(turn + index) % 3]}")
    for compiler, level in zip(COMPILERS, ("-O0", "-O2", "-Os"), strict=True):
        yield Job(M0, compiler, level)
    # The demo's tensors are aligned. These have every alignment, and reach all other assembly.
    for program in ("convolution_cases", "depthwise_cases", "add_cases", "packed_cases"):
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
    sanitized = "-DWINDROW_NO_SIMD -fsanitize=address,undefined -fno-sanitize-recover=all"
    yield Job("", "g++", sanitized, "band_properties")
    yield Job("qemu-aarch64", "aarch64-linux-gnu-g++", "-Ofast -static", "float_cases")


def passes(job: Job, includes: list[str]) -> bool:
    source = (PROJECT if job.program == "demo" else HERE) / f"{job.program}.cpp"
    flags = [*job.flags.split(), *includes]
    with tempfile.TemporaryDirectory() as folder:
        try:
            if (BOARDS / job.board / "cross.ini").exists():
                run(job.board, build(job.board, job.compiler, flags, source, Path(folder)))
            else:
                sources = source, HERE / "host_board.cpp"
                call(job.compiler, *COMMON, *flags, *sources, "-o", f"{folder}/program")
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
