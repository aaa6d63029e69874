#!/usr/bin/env python3
"""Times whole models in windrow and in TensorFlow Lite, in one run.

    python bench/models.py build/tools/windrow MODEL.tflite... FOLDER...

Needs a Python with TensorFlow. The two sides take turns, so that both meet the same noise, and
each figure is the shortest call seen. TensorFlow Lite is credited with the faster of its XNNPACK
and built-in kernels; its times include one call from Python, a fraction of a microsecond.
windrow's outputs are first checked against the reference kernels: integers must be equal.

Each folder, such as those that make_models.py writes, is searched for models and gets a table of
its own, and another for those that keep state. Models in it that either side refuses are named,
and left out. A conformance case brings its own inputs, outputs and tolerance.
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


@dataclass
class Sample:
    """A model, the inputs that both sides are timed on, and what the reference kernels give."""

    model: Path
    inputs: list[Any]
    outputs: list[Any]
    slacks: list[Any]
    is_sequence: bool = False  # Each array's first axis counts the runs.

    @property
    def name(self) -> str:
        return self.model.resolve().parent.name if self.model.stem == "model" else self.model.stem

    @property
    def first_inputs(self) -> list[Any]:
        return [values[0] for values in self.inputs] if self.is_sequence else self.inputs


def set_inputs(interpreter: Any, inputs: list[Any]) -> None:
    pairs = list(zip(interpreter.get_input_details(), inputs, strict=True))
    for detail, values in pairs:
        if tuple(detail["shape"]) != values.shape:
            interpreter.resize_tensor_input(detail["index"], values.shape)
    interpreter.allocate_tensors()
    for detail, values in pairs:
        interpreter.set_tensor(detail["index"], values)


def random_sample(model: Path) -> Sample:
    numpy = import_module("numpy")
    random = numpy.random.default_rng(1)
    reference = load(model.read_bytes(), REFERENCE)
    inputs = []
    for detail in reference.get_input_details():
        dtype, shape = detail["dtype"], detail["shape"]
        if numpy.issubdtype(dtype, numpy.integer):
            limits = numpy.iinfo(dtype)
            inputs.append(random.integers(limits.min, limits.max, shape, dtype, endpoint=True))
        else:
            inputs.append(random.uniform(-1, 1, shape).astype(dtype))
    set_inputs(reference, inputs)
    reference.invoke()
    outputs = [reference.get_tensor(detail["index"]) for detail in reference.get_output_details()]
    slacks = [1e-4 * abs(each).max(initial=1) if each.dtype.kind == "f" else 0 for each in outputs]
    return Sample(model, inputs, outputs, slacks)


def recorded_sample(model: Path, case: dict[str, Any]) -> Sample:
    def arrays(side: str) -> list[Any]:
        count = len(list(model.parent.glob(f"{side}_*.npy")))
        paths = (model.with_name(f"{side}_{slot}.npy") for slot in range(count))
        return [import_module("numpy").load(path) for path in paths]

    outputs = arrays("output")
    slacks = [case["abs"] + case["rel"] * abs(each.astype(float)) for each in outputs]
    return Sample(model, arrays("input"), outputs, slacks, "--sequence" in case.get("flags", []))


def input_flags(inputs: list[Any], folder: str) -> list[str]:
    for slot, values in enumerate(inputs):
        import_module("numpy").save(f"{folder}/input_{slot}.npy", values)
    return [f"--input={folder}/input_{slot}.npy" for slot in range(len(inputs))]


def checked_sample(windrow: Windrow, model: Path, threads: int) -> Sample:
    case = model.with_name("case.json")
    try:
        for kernels in (XNNPACK, BUILT_IN):
            load(model.read_bytes(), kernels)
        if case.exists():
            sample = recorded_sample(model, json.loads(case.read_text()))
        else:
            sample = random_sample(model)
    except (RuntimeError, ValueError) as error:
        raise Refused(f"TensorFlow Lite: {model}: {error}") from error
    with tempfile.TemporaryDirectory() as folder:
        flags = input_flags(sample.inputs, folder) + ["--sequence"] * sample.is_sequence
        windrow("run", model, f"--threads={threads}", "-o", folder, *flags)
        for slot, (wanted, slack) in enumerate(zip(sample.outputs, sample.slacks, strict=True)):
            got = import_module("numpy").load(f"{folder}/output_{slot}.npy")
            if got.shape != wanted.shape or not (abs(got.astype(float) - wanted) <= slack).all():
                sys.exit(f"{model}: output {slot} differs from the reference kernels'")
    return sample


def select(windrow: Windrow, folder: Path, options: argparse.Namespace) -> dict[str, list[Sample]]:
    """The models in `folder` that are wanted and can be timed, under their tables' titles."""
    groups: dict[str, list[Sample]] = {}
    for model in sorted(folder.rglob("*.tflite")):
        try:
            report = json.loads(windrow("inspect", model, "--json"))
            if options.having in (None, *(node["operator"] for node in report["operators"])):
                sample = checked_sample(windrow, model, options.threads)
                title = f"{folder}, with state" if report["state_bytes"] > 0 else str(folder)
                groups.setdefault(title, []).append(sample)
        except Refused as refusal:
            print("Left out:", str(refusal).partition("\n")[0], file=sys.stderr)
    if not groups:
        sys.exit(f"{folder} holds no model that can be timed")
    return groups


def shortest_us(call: Callable[[], object], least_calls: int) -> float:
    times: list[float] = []
    deadline = time.perf_counter() + SECONDS_PER_TURN
    while (start := time.perf_counter()) < deadline or len(times) < least_calls:
        result = call()
        times.append(time.perf_counter() - start)
        del result  # Tearing an interpreter down is no part of loading it.
    return min(times) * 1e6


def time_tensorflow(sample: Sample, kernels: str, threads: int) -> tuple[float, float]:
    """The times to run and to load. As in `windrow bench`, a turn has four runs or more."""
    content = sample.model.read_bytes()
    interpreter = load(content, kernels, threads)
    set_inputs(interpreter, sample.first_inputs)
    # The public `invoke` adds a microsecond of checks in Python.
    invoke = partial(interpreter._interpreter.Invoke, 0)
    return shortest_us(invoke, 4), shortest_us(partial(load, content, kernels, threads), 3)


def take_turn(windrow: Windrow, sample: Sample, threads: int, row: Row) -> None:
    flags = ["--json", f"--seconds={SECONDS_PER_TURN}", f"--threads={threads}"]
    with tempfile.TemporaryDirectory() as folder:
        flags += input_flags(sample.first_inputs, folder)
        report = json.loads(windrow("bench", sample.model, *flags))
    row.lower(windrow=report["min_us"], windrow_load=report["load_us"])
    row.lower(at_peak=report["peak_share"] * report["min_us"])
    for side, kernels in {"xnnpack": XNNPACK, "built_in": BUILT_IN}.items():
        run_us, load_us = time_tensorflow(sample, kernels, threads)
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
    groups: dict[str, list[Sample]] = {}
    for path in options.paths:
        if path.is_dir():
            groups |= select(windrow, path, options)
        else:
            groups.setdefault("Models", []).append(checked_sample(windrow, path, options.threads))

    samples = [sample for group in groups.values() for sample in group]
    rows = {sample.model: Row(sample.name) for sample in samples}
    for _ in range(options.rounds):
        for sample in samples:
            take_turn(windrow, sample, options.threads, rows[sample.model])
    if options.json:
        records = [asdict(row) | {"speed_up": row.speed_up} for row in rows.values()]
        print(json.dumps(records, indent=2))
        return
    for title, group in groups.items():
        print_table(title, [rows[sample.model] for sample in group])
    print("Microseconds; the last three columns are load times, windrow's first.")


if __name__ == "__main__":
    try:
        main()
    except Refused as refusal:
        sys.exit(str(refusal))
