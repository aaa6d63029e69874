#!/usr/bin/env python3
"""Times whole models in windrow and in TensorFlow Lite, in one run.

    python bench/models.py build/tools/windrow MODEL.tflite... FOLDER...

Needs a Python with TensorFlow. The two sides take turns, so that both meet the same noise, and
each figure is the shortest call seen. TensorFlow Lite is credited with the faster of its XNNPACK
and built-in kernels; its times include one call from Python, a fraction of a microsecond.
windrow's outputs are first checked against the reference kernels: integers must be equal.

Each folder, such as those that make_models.py writes, is searched for models and gets a table of
its own. Models in it that either side refuses are named, and left out.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

XNNPACK = "AUTO"
BUILT_IN = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"
REFERENCE = "BUILTIN_REF"
SECONDS_PER_TURN = 0.05


class Refused(Exception):
    """One side cannot run a model."""


@dataclass
class Row:
    """One model's shortest times, in microseconds."""

    model: str
    windrow: float = math.inf
    xnnpack: float = math.inf
    built_in: float = math.inf
    windrow_load: float = math.inf
    xnnpack_load: float = math.inf
    built_in_load: float = math.inf
    at_peak: float = math.inf  # What its multiply-adds alone would take.

    @property
    def speed_up(self) -> float:
        return min(self.xnnpack, self.built_in) / self.windrow

    def lower(self, **times: float) -> None:
        for name, value in times.items():
            setattr(self, name, min(getattr(self, name), value))


@dataclass
class Windrow:
    """The program, with the options that every call gets."""

    command: list[str | Path]

    def __call__(self, *arguments: str | Path) -> str:
        done = subprocess.run([*self.command, *arguments], capture_output=True, text=True)
        if done.returncode == 1:
            raise Refused(done.stderr.strip())
        if done.returncode != 0:
            sys.exit(f"{self.command[0]} ended with status {done.returncode}: {done.stderr}")
        return done.stdout


def load(content: bytes, kernels: str, threads: int = 1) -> Any:
    """An interpreter that is ready to run."""
    lite = import_module("tensorflow").lite
    interpreter = lite.Interpreter(
        model_content=content,
        num_threads=threads,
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


def check_outputs(windrow: Windrow, model: Path, threads: int) -> None:
    numpy = import_module("numpy")
    try:
        for kernels in (XNNPACK, BUILT_IN, REFERENCE):
            reference = load(model.read_bytes(), kernels)
        inputs = set_random_inputs(reference)
        reference.invoke()
    except (RuntimeError, ValueError) as error:
        raise Refused(f"TensorFlow Lite: {model}: {error}") from error
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments: list[str | Path] = ["run", model, f"--threads={threads}", "-o", folder]
        for slot, values in enumerate(inputs):
            numpy.save(folder / f"input_{slot}.npy", values)
            arguments += ["--input", folder / f"input_{slot}.npy"]
        windrow(*arguments)
        for slot, detail in enumerate(reference.get_output_details()):
            wanted = reference.get_tensor(detail["index"])
            got = numpy.load(folder / f"output_{slot}.npy")
            tolerance = 1e-4 if wanted.dtype.kind == "f" else 0
            slack = tolerance * numpy.abs(wanted).max(initial=1)
            if got.shape != wanted.shape or not numpy.allclose(got, wanted, 0, slack):
                sys.exit(f"{model}: output {slot} differs from the reference kernels'")


def select(windrow: Windrow, folder: Path, options: argparse.Namespace) -> Iterator[Path]:
    """The models in `folder` that are wanted and can be timed."""
    for model in sorted(folder.rglob("*.tflite")):
        try:
            nodes = json.loads(windrow("inspect", model, "--json"))["operators"]
            if not options.having or any(node["operator"] == options.having for node in nodes):
                check_outputs(windrow, model, options.threads)
                yield model
        except Refused as refusal:
            print("Left out:", str(refusal).partition("\n")[0], file=sys.stderr)


def shortest_us(call: Callable[[], object], least_calls: int) -> float:
    times: list[float] = []
    deadline = time.perf_counter() + SECONDS_PER_TURN
    while (start := time.perf_counter()) < deadline or len(times) < least_calls:
        result = call()
        times.append(time.perf_counter() - start)
        del result  # Tearing an interpreter down is no part of loading it.
    return min(times) * 1e6


def time_tensorflow(content: bytes, kernels: str, threads: int) -> tuple[float, float]:
    """The times to run and to load. As in `windrow bench`, a turn has four runs or more."""
    interpreter = load(content, kernels, threads)
    set_random_inputs(interpreter)
    # The public `invoke` adds a microsecond of checks in Python.
    invoke = partial(interpreter._interpreter.Invoke, 0)
    return shortest_us(invoke, 4), shortest_us(partial(load, content, kernels, threads), 3)


def take_turn(windrow: Windrow, model: Path, threads: int, row: Row) -> None:
    flags = ["--json", f"--seconds={SECONDS_PER_TURN}", f"--threads={threads}"]
    report = json.loads(windrow("bench", model, *flags))
    row.lower(windrow=report["min_us"], windrow_load=report["load_us"])
    row.lower(at_peak=report["peak_share"] * report["min_us"])
    for side, kernels in {"xnnpack": XNNPACK, "built_in": BUILT_IN}.items():
        run_us, load_us = time_tensorflow(model.read_bytes(), kernels, threads)
        row.lower(**{side: run_us, f"{side}_load": load_us})


def print_table(title: str, rows: list[Row]) -> None:
    print(f"{title}\n")
    print("| Model | windrow | XNNPACK | Built-in | Speed-up | Of peak ", end="")
    print("| Load | XNNPACK | Built-in |\n|---|" + "--:|" * 8)
    for row in rows:
        share = f"{row.at_peak / row.windrow:.0%}" if row.at_peak > 0 else ""
        print(
            f"| {row.model} | {row.windrow:,.1f} | {row.xnnpack:,.1f} | {row.built_in:,.1f} "
            f"| {row.speed_up:.2f}x | {share} | {row.windrow_load:,.0f} | {row.xnnpack_load:,.0f} "
            f"| {row.built_in_load:,.0f} |"
        )
    ratios = [row.speed_up for row in rows]
    mean = statistics.geometric_mean(ratios)
    print(f"\nSpeed-up: geometric mean {mean:.2f}x, least {min(ratios):.2f}x.\n")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path, help="the windrow program")
    parser.add_argument("paths", type=Path, nargs="+", metavar="model-or-folder")
    parser.add_argument("--having", metavar="OPERATOR", help="such as CONV_2D: filters the folders")
    parser.add_argument("--threads", type=int, default=1, help="on both sides (default 1)")
    parser.add_argument("--back-end", help="windrow's kernels (default: its fastest)")
    parser.add_argument("--rounds", type=int, default=15, help="turns for each side (default 15)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    options = parser.parse_args()
    if options.rounds < 1 or options.threads < 1:
        parser.error("--rounds and --threads must be at least 1")
    if not options.program.is_file():
        parser.error(f"{options.program} is not a file")
    for path in options.paths:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return options


def main() -> None:
    options = parse_options()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    warnings.filterwarnings("ignore", module="tensorflow")
    try:
        import_module("tensorflow")
    except ImportError:
        sys.exit(f"{sys.executable} has no TensorFlow: run this script with a Python that has")

    forced = ["--back-end", options.back_end] if options.back_end else []
    windrow = Windrow([options.program.resolve(), *forced])
    groups: dict[str, list[Path]] = {}
    for path in options.paths:
        if path.is_dir():
            groups[str(path)] = list(select(windrow, path, options))
            if not groups[str(path)]:
                sys.exit(f"{path} holds no model that can be timed")
        else:
            check_outputs(windrow, path, options.threads)
            groups.setdefault("Models", []).append(path)

    rows = {
        model: Row(model.resolve().parent.name if model.stem == "model" else model.stem)
        for models in groups.values()
        for model in models
    }
    for _ in range(options.rounds):
        for model, row in rows.items():
            take_turn(windrow, model, options.threads, row)
    if options.json:
        records = [asdict(row) | {"speed_up": row.speed_up} for row in rows.values()]
        print(json.dumps(records, indent=2))
        return
    for title, models in groups.items():
        print_table(title, [rows[model] for model in models])
    print("Microseconds; the last three columns are load times, windrow's first.")


if __name__ == "__main__":
    try:
        main()
    except Refused as refusal:
        sys.exit(str(refusal))
