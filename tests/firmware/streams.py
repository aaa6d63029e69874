#!/usr/bin/env python3
"""Compiles published streaming models for the boards, checks that they give their recorded
sequences, and prints what a step costs."""

import argparse
import os
import re
import sys
import tempfile
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from firmware import M4, M55, ROOT, Failure, call, run
from images import BOARDS, GCC, HERE, build
from model_checks import EXTERNAL_RAM

WAKE_WORDS = ("v1-okay-nabu", "v2-hey-jarvis", "v2-vad")
MODELS = [*(f"micro-wake-word-{name}" for name in WAKE_WORDS), "tflm-micro-speech-lstm"]
MOST_MOVING = 0.05  # Of a step's instructions.
SPARE_RAM = 3 * 1024  # Beyond the state's values and the live tensors.


def entries(path: Path) -> list[bytes]:
    """Along the first axis of a .npy file."""
    file = path.read_bytes()
    start = file.index(b"\n", 10) + 1
    count = int(re.findall(rb"'shape': \((\d+)", file[:start])[0])
    size = (len(file) - start) // count
    return [file[at : at + size] for at in range(start, len(file), size)]


def check(board: str, name: str, arguments: argparse.Namespace) -> tuple[str, list[str]]:
    """A row of the table, and what is wrong."""
    case, address = arguments.cases / name, EXTERNAL_RAM[board]
    inputs = entries(case / "input_0.npy")
    with tempfile.TemporaryDirectory() as work:
        header, frames = Path(work, "model.hpp"), Path(work, "frames")
        model = case / "model.tflite"
        header.write_text(call(arguments.windrow, "embed", model, "--name", "embedded_model"))
        frames.write_bytes(len(inputs).to_bytes(8, "little") + b"".join(inputs))
        flags = [f"-I{ROOT / 'include'}", "-O2", f'-DMODEL_HEADER="{header}"']
        flags.append(f"-Wl,--defsym=frames={address}")
        measuring = BOARDS / "measure.cpp", BOARDS / board / "clock.cpp"
        image = build(board, GCC, flags, HERE / "static_stream.cpp", Path(work), *measuring)
        lines = run(board, image, "-device", f"loader,addr={address},file={frames},force-raw=on")

    printed = defaultdict(list)
    for key, value in map(str.split, lines):
        printed[key].append(int(value) % 2**32)
    step, moving = mean(printed["step"]), mean(printed["moving"])
    state, size, stack = (printed[key][0] for key in ("state", "object", "stack"))
    claims = {"exact": printed["output"] == [*map(zlib.crc32, entries(case / "output_0.npy"))]}
    if name.startswith("micro-wake-word"):
        claims["quick to move its state"] = moving < MOST_MOVING * step
        claims["within its RAM"] = size + stack <= state + printed["tensors"][0] + SPARE_RAM
    numbers = [f"{round(each):,}" for each in (state, size, stack, step, max(printed["step"]))]
    row = " | ".join([board, name, *numbers, f"{moving / step:.1%}"])
    return f"| {row} |", [
        f"{board}: {name} is not {claim}" for claim in claims if not claims[claim]
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="the conformance suite of published models")
    parser.add_argument("--model", choices=MODELS, action="append", help="only this model")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--windrow", type=Path, default=ROOT / "build/tools/windrow")
    arguments = parser.parse_args()

    jobs = [(board, name) for board in (M4, M55) for name in arguments.model or MODELS]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda job: check(job[0], job[1], arguments), jobs))
    print("| board | model | saved state | object | stack | mean step | longest | moving state |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    print(*(row for row, _ in results), sep="\n")
    faults = [fault for _, some in results for fault in some]
    print(*(f"FAIL {fault}\n" for fault in faults), end="", sep="")
    return 1 if faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
