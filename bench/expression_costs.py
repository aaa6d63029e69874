#!/usr/bin/env python3
"""Prints what five expressions cost to compile, against the same in Eigen, and the instructions of
static ones on a Cortex-M4, against loops written by hand. Arguments go to the host's compiler."""

import sys
import tempfile
from pathlib import Path

from add_costs import INCLUDE, best_compile_seconds

ROOT = INCLUDE.parent
sys.path[:0] = [str(ROOT / "tools"), str(ROOT / "tests/firmware")]
from firmware import M4, run  # noqa: E402
from images import BOARDS, GCC, build  # noqa: E402

SOURCES = {
    "Eigen": """#include <eigen3/Eigen/Core>
using Rows = Eigen::Map<Eigen::ArrayXXf, 0, Eigen::OuterStride<>>;
void chain(Rows a, Rows b, float gain, Rows out) { out = ((a - b) * gain + 0.5F).max(0.0F); }
void distance(Rows a, Rows b, Rows out) { out = (a - b).abs().min(1.0F); }
void threshold(Rows a, Rows b, Rows out) { out = (a > b).select(a, 0); }
void magnitude(Rows a, Rows b, Rows out) { out = (a * a + b * b).sqrt(); }
float energy(Rows a) { return (a * a).sum(); }
""",
    "windrow": """#include <windrow/kernels/map.hpp>
#include <windrow/kernels/reductions.hpp>
using namespace windrow;
using Rows = TensorAccessor<float, Strided<Extents<dynamic, dynamic>, Strides<dynamic, 1>>>;
auto chain(Rows a, Rows b, float k, Rows out) { return copy(max((a - b) * k + 0.5F, 0.0F), out); }
auto distance(Rows a, Rows b, Rows out) { return copy(min(abs(a - b), 1.0F), out); }
auto threshold(Rows a, Rows b, Rows out) { return copy(select(a > b, a, 0), out); }
auto magnitude(Rows a, Rows b, Rows out) { return copy(sqrt(a * a + b * b), out); }
auto energy(Rows a) { return sum(a * a); }
""",
}


def main() -> None:
    for name, seconds in best_compile_seconds(SOURCES).items():
        print(f"{name}: {seconds:.2f} s to compile")
    meters = BOARDS / "measure.cpp", BOARDS / M4 / "clock.cpp"
    for level in ("-Os", "-O2"):
        with tempfile.TemporaryDirectory() as folder:
            source = ROOT / "bench/firmware/expressions.cpp"
            image = build(M4, GCC, [level, f"-I{INCLUDE}"], source, Path(folder), *meters)
            print(f"\n| At {level} | windrow | By hand | Share |\n|---|--:|--:|--:|")
            print(*run(M4, image), sep="\n")


if __name__ == "__main__":
    main()
