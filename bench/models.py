#!/usr/bin/env python3
"""Times whole models in windrow and in TensorFlow Lite, on one thread, in one run.

    python bench/models.py build/tools/windrow MODEL.tflite...

Needs a Python with TensorFlow. The two sides take turns, so that both meet the same noise, and
each figure is the shortest call seen. TensorFlow Lite is credited with the faster of its XNNPACK
and built-in kernels; its times include one call from Python, a fraction of a microsecond.
windrow's outputs are first checked against the reference kernels: integers must be equal.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

XNNPACK = "AUTO"
BUILT_IN = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"
REFERENCE = "BUILTIN_REF"
SECONDS_PER_TURN = 0.05


@dataclass
class Row:
    """One model's shortest times, in microseconds."""

    model: str
    windrow: float = float("inf")
    xnnpack: float = float("inf")
    built_in: float = float("inf")
    windrow_load: float = float("inf")
    xnnpack_load: float = float("inf")
    built_in_load: float = float("inf")

    @property
    def speed_up(self) -> float:
        return min(self.xnnpack, self.built_in) / self.windrow


def load(content: bytes, kernels: str) -> Any:
    """An interpreter that is ready to run."""
    lite = import_module("tensorflow").lite
    interpreter = lite.Interpreter(
        model_content=content,
        num_threads=1,
        experimental_op_resolver_type=lite.experimental.OpResolverType[kernels],
    )
    interpreter.allocate_tensors()
    return interpreter


def set_random_inputs(interpreter: Any) -> list[Any]:
    """Gives every interpreter of a model the same inputs, and returns them."""
    numpy = import_module("numpy")
    random = numpy.random.default_rng(1)
    inputs = []
    for detail in interpreter.get_input_details():
        dtype, shape = detail["dtype"], detail["shape"]
        if numpy.issubdtype(dtype, numpy.integer):
            limits = numpy.iinfo(dtype)
            values = random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        else:
            values = random.uniform(-1, 1, shape).astype(dtype)
        interpreter.set_tensor(detail["index"], values)
        inputs.append(values)
    return inputs


def run_windrow(program: Path, *arguments: str | Path) -> str:
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{program} failed: {done.stderr.strip()}")
    return done.stdout


def check_outputs(program: Path, model: Path) -> None:
    numpy = import_module("numpy")
    reference = load(model.read_bytes(), REFERENCE)
    inputs = set_random_inputs(reference)
    reference.invoke()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments: list[str | Path] = ["run", model, "--output-dir", folder]
        for slot, values in enumerate(inputs):
            numpy.save(folder / f"input_{slot}.npy", values)
            arguments += ["--input", folder / f"input_{slot}.npy"]
        run_windrow(program, *arguments)
        for slot, detail in enumerate(reference.get_output_details()):
            wanted = reference.get_tensor(detail["index"])
            got = numpy.load(folder / f"output_{slot}.npy")
            tolerance = 1e-4 if wanted.dtype.kind == "f" else 0
            if got.shape != wanted.shape or not numpy.allclose(got, wanted, tolerance, tolerance):
                sys.exit(f"{model}: output {slot} differs from the reference kernels'")


def shortest_us(call: Callable[[], object]) -> float:
    shortest = float("inf")
    deadline = time.perf_counter() + SECONDS_PER_TURN
    while (start := time.perf_counter()) < deadline:
        result = call()
        shortest = min(shortest, time.perf_counter() - start)
        del result  # Tearing an interpreter down is no part of loading it.
    return shortest * 1e6


def time_tensorflow(content: bytes, kernels: str) -> tuple[float, float]:
    """The times to run and to load."""
    interpreter = load(content, kernels)
    set_random_inputs(interpreter)
    # The public `invoke` adds a microsecond of checks in Python.
    invoke = partial(interpreter._interpreter.Invoke, 0)
    return shortest_us(invoke), shortest_us(partial(load, content, kernels))


def take_turn(program: Path, model: Path, row: Row) -> None:
    seconds = str(SECONDS_PER_TURN)
    report = json.loads(run_windrow(program, "bench", model, "--json", "--seconds", seconds))
    content = model.read_bytes()
    for side, (run_us, load_us) in {
        "windrow": (report["min_us"], report["load_us"]),
        "xnnpack": time_tensorflow(content, XNNPACK),
        "built_in": time_tensorflow(content, BUILT_IN),
    }.items():
        setattr(row, side, min(getattr(row, side), run_us))
        setattr(row, f"{side}_load", min(getattr(row, f"{side}_load"), load_us))


def print_table(rows: list[Row]) -> None:
    print("| Model | windrow | XNNPACK | Built-in | Speed-up | Load | XNNPACK | Built-in |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for row in rows:
        print(
            f"| {row.model} | {row.windrow:.1f} | {row.xnnpack:.1f} | {row.built_in:.1f} "
            f"| {row.speed_up:.2f}x | {row.windrow_load:.0f} | {row.xnnpack_load:.0f} "
            f"| {row.built_in_load:.0f} |"
        )
    ratios = [row.speed_up for row in rows]
    print(
        "\nMicroseconds; the last three columns are load times, windrow's first.\n"
        f"Speed-up: geometric mean {statistics.geometric_mean(ratios):.2f}x, "
        f"least {min(ratios):.2f}x."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path, help="the windrow program")
    parser.add_argument("models", type=Path, nargs="+", metavar="model")
    parser.add_argument("--rounds", type=int, default=15, help="turns for each side (default 15)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for path in [options.program, *options.models]:
        if not path.is_file():
            parser.error(f"{path} is not a file")

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    warnings.filterwarnings("ignore", module="tensorflow")
    try:
        import_module("tensorflow")
    except ImportError:
        sys.exit(f"{sys.executable} has no TensorFlow: run this script with a Python that has")

    program = options.program.resolve()
    for model in options.models:
        check_outputs(program, model)
    rows = [Row(model.stem) for model in options.models]
    for _ in range(options.rounds):
        for model, row in zip(options.models, rows, strict=True):
            take_turn(program, model, row)
    if options.json:
        print(json.dumps([asdict(row) | {"speed_up": row.speed_up} for row in rows], indent=2))
    else:
        print_table(rows)


if __name__ == "__main__":
    main()
