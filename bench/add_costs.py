#!/usr/bin/env python3
"""Prints what a call of add costs to compile, against including xsimd alone, and how its
instruction count grows with its size. Needs valgrind. Arguments go to the compiler."""

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
COMPILE = [os.environ.get("CXX", "g++"), "-std=c++20", "-O2", f"-I{INCLUDE}", *sys.argv[1:]]
ROUNDS = 5

CALL = """#include <windrow/kernels/add.hpp>
using namespace windrow;
using Floats = TensorAccessor<float, Extents<%s>>;
bool sum(Floats a, Floats b, Floats out) { return add(a, b, out).ok(); }
"""
SOURCES = {
    "xsimd alone": "#include <xsimd/xsimd.hpp>\n",
    "add, static shapes": CALL % "64, 40",
    "add, run-time shapes": CALL % "dynamic, dynamic",
}

PROGRAM = """#include <cstdlib>
#include <vector>
#include <windrow/kernels/add.hpp>
using namespace windrow;
using Floats = TensorAccessor<float>;
extern "C" [[gnu::noinline]] bool counted(const Floats& a, const Floats& b, const Floats& out) {
  return add(a, b, out).ok();
}
int main(int, char** argv) {
  const Index rows = std::atol(argv[1]), length = std::atol(argv[2]), b_rows = std::atol(argv[3]);
  std::vector<float> a(rows * length), b = a, out = a;
  const Shape shape{rows, length};
  return counted({a, shape}, {b, Shape{b_rows, length}}, {out, shape}) ? 0 : 1;
}
"""


def compile_seconds(source: str) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = spent()
    command = [*COMPILE, "-xc++", "-c", "-", "-o", os.devnull]
    subprocess.run(command, input=source, text=True, check=True)
    return spent() - start


def instructions(program: Path, rows: int, length: int, broadcast: bool) -> int:
    counter = ["valgrind", "--tool=callgrind", "--toggle-collect=counted"]
    counter.append(f"--callgrind-out-file={program}.counts")
    arguments = [str(rows), str(length), str(1 if broadcast else rows)]
    run = subprocess.run(
        [*counter, program, *arguments], capture_output=True, text=True, check=True
    )
    return int(re.findall(r"Collected : (\d+)", run.stderr)[0])


def best_compile_seconds(sources: dict[str, str]) -> dict[str, float]:
    rounds = [[compile_seconds(source) for source in sources.values()] for _ in range(ROUNDS)]
    return dict(zip(sources, map(min, zip(*rounds, strict=True)), strict=True))


def main() -> None:
    best = best_compile_seconds(SOURCES)
    for name, seconds in best.items():
        print(f"{name}: {seconds:.2f} s to compile, {seconds / best['xsimd alone']:.2f}x")

    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "count"
        subprocess.run(
            [*COMPILE, "-xc++", "-", "-o", program], input=PROGRAM, text=True, check=True
        )
        for length, broadcast in ((100, False), (100, True), (3, True)):
            few, many = (instructions(program, rows, length, broadcast) for rows in (1000, 10000))
            name = f"[n, {length}] + [{1 if broadcast else 'n'}, {length}]"
            print(f"{name}: ten times the rows take {many / few:.1f} times the instructions")


if __name__ == "__main__":
    main()
