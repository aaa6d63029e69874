#!/usr/bin/env python3
"""Checks on the boards that every layer of each int8 network is exact, that it runs in
slices, and that no model needs more memory than it did in the release."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from firmware import M4, M55, OWN_MODELS, RECORDED, ROOT, Failure, call, emulate, find_models, run
from images import BOARDS, GCC, HERE, build
from tflite_edits import with_every_result_an_output, with_one_layer_biased

EXTERNAL_RAM = {M4: 0x21000000, M55: 0x60000000}
FILE_OFFSET = 16 + (2 << 20)  # In any_model.cpp's Request.
SIZES = ("storage", "execution", "arena")
COLUMNS = [*SIZES, *(f"{size} with io_in_arena" for size in SIZES)]
BIAS_ERROR = 256  # About one step of a layer's result.
LONGEST_SLICE = 50_000  # Instructions.

Check = tuple[str, bool]  # What is claimed, and whether it holds.


class Board:
    def __init__(self, name: str, folder: Path, arguments: argparse.Namespace) -> None:
        self.name, self.folder, self.arguments = name, folder, arguments
        address = f"-Wl,--defsym=request={EXTERNAL_RAM[name]}"
        self.loader = self.build("any_model", "-Os", address)

    def build(self, program: str, *options: str, more: tuple[Path, ...] = ()) -> Path:
        folder = self.folder / program
        folder.mkdir(parents=True, exist_ok=True)
        flags = [f"-I{self.arguments.include}", *options]
        return build(self.name, GCC, flags, HERE / f"{program}.cpp", folder, *more)

    def load(self, file: bytes, should_run: bool) -> list[int]:
        """The numbers that any_model.cpp prints; none if it refuses the file."""
        path, start = self.folder / "model", EXTERNAL_RAM[self.name]
        path.write_bytes(file)
        lines = emulate(
            self.name,
            self.loader,
            *("-device", f"loader,addr={start},data={len(file) | should_run << 32},data-len=8"),
            *("-device", f"loader,addr={start + FILE_OFFSET},file={path},force-raw=on"),
        )
        return [] if "refused" in lines else [int(word) for word in " ".join(lines).split()]

    def compile_and_run(self, file: bytes, program: str = "static_layers") -> list[int]:
        path, header = self.folder / "model.tflite", self.folder / "model.hpp"
        path.write_bytes(file)
        header.write_text(call(self.arguments.windrow, "embed", path, "--name", "embedded_model"))
        measuring = BOARDS / "measure.cpp", BOARDS / self.name / "clock.cpp"
        image = self.build(program, "-O2", f'-DMODEL_HEADER="{header}"', more=measuring)
        return [int(word) for line in run(self.name, image) for word in line.split()]


def first_wrong_layer(name: str, checksums: list[int]) -> int | None:
    recorded = RECORDED[name]["layer_crc32"]
    if len(checksums) != len(recorded):
        raise Failure(f"{name} gave {len(checksums)} results for {len(recorded)} layers")
    wrong = (i for i, each in enumerate(checksums) if f"{each % 2**32:08x}" != recorded[i])
    return next(wrong, None)


def check_layers(board: Board, name: str, path: Path) -> Iterator[Check]:
    file = with_every_result_an_output(path.read_bytes())
    for mode, checksums in (
        ("static", board.compile_and_run(file)),
        ("loaded", board.load(file, True)),
    ):
        wrong = first_wrong_layer(name, checksums)
        yield f"{name}, {mode}: all layers are exact (first wrong: {wrong})", wrong is None
    if board.name == M55:  # This tests the check itself, so the quicker board will do.
        for layer, edited in with_one_layer_biased(file, BIAS_ERROR):
            seen = first_wrong_layer(name, board.load(edited, True))
            yield f"{name}: a wrong bias in layer {layer} is seen there", seen == layer


def check_slices(board: Board, name: str, path: Path) -> Iterator[Check]:
    printed = board.compile_and_run(path.read_bytes(), "static_slices")
    for mode, (whole, total, longest, agrees) in ("static", printed[:4]), ("loaded", printed[4:]):
        print(f"{name}, {mode}: slices take {total / whole - 1:.0%} more, and at most {longest:,}")
        yield f"{name}, {mode}: slices give the same output", agrees == 1
        yield f"{name}, {mode}: no slice is over {LONGEST_SLICE}", longest < LONGEST_SLICE


def sized_models(folders: list[Path]) -> dict[str, Path]:
    """The fuzzer's seeds have every operator."""
    return {
        f"{path.parent.name}/{path.name}": path
        for folder in (OWN_MODELS, ROOT / "tests/fuzz/seeds", *folders)
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".tflite", ".circle", ".armnn")
    }


def check_sizes(board: Board, models: dict[str, Path], record: Path) -> Iterator[Check]:
    for line in record.read_text().splitlines()[1:]:
        board_name, name, *released = line.split()
        if board_name != board.name:
            continue
        if name not in models:
            if board.arguments.models:  # Without the folder, its models are expected to be missing.
                yield f"{name} is there to be checked", False
        else:
            sizes = board.load(models[name].read_bytes(), False)
            yield f"{name} still loads", bool(sizes)
            for column, now, then in zip(COLUMNS, sizes, map(int, released), strict=False):
                yield f"{name}: {column} is at most {then} (now {now})", now <= then


def record_sizes(boards: list[Board], models: dict[str, Path], record: Path) -> None:
    lines = [f"# board, model, {', '.join(COLUMNS)}"]
    for board in boards:
        for name, path in models.items():
            if sizes := board.load(path.read_bytes(), False):
                lines.append(" ".join([board.name, name, *map(str, sizes)]))
    record.write_text("\n".join(lines) + "\n")


def check(board: Board, arguments: argparse.Namespace) -> list[Check]:
    checks = list(check_sizes(board, sized_models(arguments.models), arguments.sizes))
    for name, path in {} if arguments.only_sizes else find_models(arguments.models).items():
        if not name.startswith("frame_mix"):  # Their output shows all that they compute.
            checks += check_layers(board, name, path)
            checks += check_slices(board, name, path) if board.name == M4 else []
    return [(f"{board.name}: {claim}", holds) for claim, holds in checks]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, action="append", default=[], metavar="FOLDER")
    parser.add_argument("--sizes", type=Path, default=HERE / "sizes_0_1.txt")
    parser.add_argument("--only-sizes", action="store_true", help="do not run the layers")
    parser.add_argument("--record", action="store_true", help="write the sizes, for a release")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--include", type=Path, default=ROOT / "include")
    parser.add_argument("--windrow", type=Path, default=ROOT / "build/tools/windrow")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor(arguments.jobs) as pool:
        boards = list(pool.map(lambda name: Board(name, Path(work, name), arguments), (M4, M55)))
        if arguments.record:
            record_sizes(boards, sized_models(arguments.models), arguments.sizes)
            return 0
        checks = [each for some in pool.map(check, boards, [arguments] * 2) for each in some]
    failed = [claim for claim, holds in checks if not holds]
    print(*(f"FAIL {claim}\n" for claim in failed), end="", sep="")
    print(f"{len(checks) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
