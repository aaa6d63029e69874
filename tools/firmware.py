#!/usr/bin/env python3
"""Builds the boards' images, runs them in QEMU, checks their outputs and prints their costs."""

import argparse
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import cycles
from boards import (
    BOARDS,
    M0,
    M4,
    M55,
    PROJECT,
    ROOT,
    RV32,
    Failure,
    Figures,
    build,
    call,
    emulate,
    measure,
    run,
)
from given_model import DoesNotFit, GivenModel

__all__ = ["M0", "M4", "M55", "PROJECT", "ROOT", "Failure", "call", "emulate", "run"]

OWN_MODELS = ROOT / "examples/models"
RECORDED = json.loads((OWN_MODELS / "recorded_outputs.json").read_text())

MODES = ("static", "runtime")
M0_MODELS = ("frame_mix_int8", "waveforms_int8")  # What fits in 16 kB of RAM.
CAMERA_MODELS = ("pretrainedResnet_quant", "vww_96_int8")
CORES = {"cortex-m0": M0, "cortex-m4": M4, "cortex-m55": M55, "rv32imac": RV32}
JSON_KEYS = (
    "board",
    "model",
    "mode",
    "code_bytes",
    "ram_bytes",
    "instructions",
    "output_ok",
    "weights_bytes",
    "stack_bytes",
    "cycles",
)
FIGURES = {
    "code_bytes": "code",
    "weights_bytes": "weights",
    "ram_bytes": "RAM",
    "stack_bytes": "stack",
    "set_up_instructions": "set-up",
    "instructions": "instructions",
}


def find_models(folders: list[Path]) -> dict[str, Path]:
    """The models whose outputs are on record."""
    models = {}
    for folder in [OWN_MODELS, *folders]:
        found = [path.resolve() for path in folder.rglob("*.tflite") if path.stem in RECORDED]
        if not found:
            raise Failure(f"{folder} has no .tflite file named one of: {', '.join(RECORDED)}")
        for path in sorted(found):
            if hashlib.sha256(path.read_bytes()).hexdigest() != RECORDED[path.stem]["model_sha256"]:
                raise Failure(f"{path} is not the file whose outputs were recorded")
            models[path.stem] = path
    return models


def with_cycles(figures: Figures, image: Path, arguments: argparse.Namespace) -> Figures:
    if arguments.cycles and figures.board == M4:
        figures.cycles = cycles.first_inference(image)
    return figures


def run_board(board: str, models: dict[str, Path], arguments: argparse.Namespace) -> list[Figures]:
    cases = sorted((ROOT / "tests/firmware").glob("*_cases.cpp"))
    programs = ["demo.elf", *(f"measure/{path.stem}.elf" for path in cases)]
    if board == M4:
        programs += ["control_loop.elf", "keywords.elf", "learn.elf", "update.elf"]
        programs += ["measure/frame_mix_int8.truncated.elf"]
    measured = [(name, mode) for name in (M0_MODELS if board == M0 else models) for mode in MODES]
    if board == M4:
        measured += [(name, "streamed") for name in CAMERA_MODELS if name in models]
    images = ["measure/empty.elf", *(f"measure/{name}.{mode}.elf" for name, mode in measured)]

    folder = arguments.build_dir / board
    print(f"{board}: building {len(programs) + len(images)} images", file=sys.stderr)
    options: dict[str, object] = {
        "windrow_program": arguments.windrow.resolve(),
        "measured_models": [str(path) for path in models.values()],
        "checks": [str(path) for path in cases],
        "werror": "true",
    }
    build(board, folder, programs + images, options)

    def check(name: str, mode: str) -> Figures:
        image = folder / f"measure/{name}.{mode}.elf"
        figures, printed = measure(board, name, mode, image, folder / "measure/empty.elf")
        checksums = [f"{int(checksum) % 2**32:08x}" for checksum in printed["output_crc32"]]
        figures.output_ok = checksums == RECORDED[name]["output_crc32"]
        return with_cycles(figures, image, arguments)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = pool.map(lambda program: run(board, folder / program), programs)
        for program, lines in zip(programs, outputs, strict=True):
            for line in lines:
                print(f"{board}: {Path(program).stem}: {line}", file=sys.stderr)
        return list(pool.map(lambda each: check(*each), measured))


def run_given_model(arguments: argparse.Namespace) -> list[Figures]:
    """An image that does not fit is left out, unless it was asked for."""
    model = GivenModel(arguments)
    rows = []
    for board in arguments.board or BOARDS:
        for mode in arguments.mode or MODES:
            try:
                rows.append(with_cycles(*model.run(board, mode), arguments))
            except DoesNotFit as failure:
                if arguments.board and (arguments.mode or mode == "static"):
                    raise
                print(f"firmware: {failure}", file=sys.stderr)
    if not rows:
        raise Failure("the model fits none of the boards")
    return rows


def print_table(rows: list[Figures]) -> None:
    columns = FIGURES | ({"cycles": "modelled cycles"} if any(row.cycles for row in rows) else {})
    print("| board | model | mode |", " | ".join(columns.values()), "| output |")
    print("|---|---|---|" + "--:|" * len(columns) + "---|")
    for row in rows:
        numbers = (getattr(row, column) for column in columns)
        cells = [row.board, row.model, row.mode, *("" if n is None else f"{n:,}" for n in numbers)]
        print("|", " | ".join(cells), "|", "exact" if row.output_ok else "WRONG", "|")


def regressions(rows: list[Figures], baseline: Path) -> Iterator[str]:
    """Compares with a table that `print_table` wrote. RAM may not grow, nor the rest by over 3%.
    A figure that has another ceiling, higher or lower, is followed by that in brackets."""
    lines = [line.strip("| ").split(" | ") for line in baseline.read_text().splitlines()[2:]]
    earlier = {tuple(cells[:3]): cells[3:-1] for cells in lines}
    for row in rows:
        name = row.board, row.model, row.mode
        if name not in earlier:
            yield f"{' '.join(name)}: {baseline} has no such row"
            continue
        for figure, text in zip(FIGURES, earlier[name], strict=True):
            now = getattr(row, figure)
            then, *ceiling = (int(word.strip("()").replace(",", "")) for word in text.split())
            if now > (ceiling[0] if ceiling else then * (1 if figure == "ram_bytes" else 1.03)):
                yield f"{' '.join(name)}: {figure} is {now:,}, past {text}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print a list, not a table")
    parser.add_argument(
        "--models",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="also measure the MLPerf Tiny int8 models found under this folder",
    )
    parser.add_argument(
        "--board",
        type=lambda name: CORES.get(name, name),
        choices=CORES.values(),
        action="append",
        help="only this board (default: the three with a Cortex-M)",
    )
    parser.add_argument("--cycles", action="store_true", help="also model the M4's cycles")
    given = parser.add_argument_group("your own model, in place of the bundled ones")
    given.add_argument("--model", type=Path, metavar="FILE")
    for flag, about in (
        ("--input", "input (default: random)"),
        ("--expect", "output (default: the host's)"),
    ):
        given.add_argument(
            flag, type=Path, action="append", metavar="FILE.npy", help=f"the next {about}"
        )
    given.add_argument(
        "--mode", choices=(*MODES, "streamed"), action="append", help="only this image"
    )
    parser.add_argument("--baseline", type=Path, help="fail if worse than this earlier table")
    parser.add_argument("--windrow", type=Path, default=ROOT / "build/tools/windrow")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build/firmware")
    arguments = parser.parse_args()
    if not arguments.model and (arguments.input or arguments.expect or arguments.mode):
        parser.error("--input, --expect and --mode need --model")
    if arguments.model and arguments.baseline:
        parser.error("--baseline is for the bundled models")

    try:
        if arguments.model:
            rows = run_given_model(arguments)
        else:
            models = find_models(arguments.models)
            boards = arguments.board or BOARDS
            rows = [row for board in boards for row in run_board(board, models, arguments)]
    except (Failure, OSError) as failure:
        print(f"firmware: {failure}", file=sys.stderr)
        return 1
    if arguments.json:
        facts = [asdict(row) for row in rows]
        listed = [{key: row[key] for key in JSON_KEYS if row[key] is not None} for row in facts]
        print(json.dumps(listed, indent=2))
    else:
        print_table(rows)
    worse = list(regressions(rows, arguments.baseline)) if arguments.baseline else []
    for line in worse:
        print(f"firmware: {line}", file=sys.stderr)
    return 0 if all(row.output_ok for row in rows) and not worse else 1


if __name__ == "__main__":
    sys.exit(main())
