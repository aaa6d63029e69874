#!/usr/bin/env python3
"""Builds the Cortex-M images, runs them in QEMU, checks their outputs and prints their costs."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "examples/firmware"
OWN_MODELS = ROOT / "examples/models"
RECORDED = json.loads((OWN_MODELS / "recorded_outputs.json").read_text())

M0, M4, M55 = "microbit", "mps2-an386", "mps3-an547"
MODES = ("static", "runtime")
M0_MODELS = ("frame_mix_int8", "waveforms_int8")  # What fits in 16 kB of RAM.
JSON_KEYS = ("board", "model", "mode", "code_bytes", "ram_bytes", "instructions", "output_ok")

FORBIDDEN = {
    "an allocator": r"_?((m|c|re)alloc|free|sbrk)(_r)?$|operator (new|delete)(?!.*, void\*)",
    "exception support": r"__cxa_|_Unwind_|__gxx_personality|__aeabi_unwind_",
    "a static constructor": r"_GLOBAL__sub_I|__aeabi_atexit",
}
MODEL_DATA = r"embedded_model$|windrow::detail::static_constant<"


class Failure(Exception):
    """Something to tell the user, with no traceback."""


@dataclass
class Figures:
    board: str
    model: str
    mode: str
    code_bytes: int
    model_bytes: int
    ram_bytes: int
    stack_bytes: int
    set_up_instructions: int
    instructions: int
    output_ok: bool


def call(*command: str | Path, timeout: float | None = None) -> str:
    """What the command printed, on either stream."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode != 0:
        raise Failure(f"{' '.join(words)} ended with status {done.returncode}:\n{done.stdout}")
    return done.stdout


def symbols(image: Path) -> list[tuple[str, int]]:
    """Each symbol's name and size."""
    lines = call("arm-none-eabi-nm", "--demangle", "--print-size", "--defined-only", image)
    found = re.findall(r"^\w+ (?:(\w{8}) )?\w (.*)$", lines, re.MULTILINE)
    return [(name, int(size or "0", 16)) for size, name in found]


def flash_and_ram(image: Path) -> tuple[int, int]:
    text, data, bss = map(int, call("arm-none-eabi-size", image).splitlines()[1].split()[:3])
    return text + data, data + bss


def run(board: str, image: Path, *options: str) -> list[str]:
    """As `emulate`, for an image that must link nothing forbidden."""
    for name, _ in symbols(image):
        for what, pattern in FORBIDDEN.items():
            if re.match(pattern, name):
                raise Failure(f"{image} links {what}: {name}")
    return emulate(board, image, *options)


def emulate(board: str, image: Path, *options: str) -> list[str]:
    """The lines that the image prints. It must succeed."""
    printed = call(
        *f"qemu-system-arm -M {board} -display none -monitor none -serial none -nic none".split(),
        *("-semihosting-config", "enable=on,target=native"),
        *("-icount", "shift=7,align=off,sleep=off"),
        *("-kernel", image),
        *options,
        timeout=300,
    )
    return [line for line in printed.splitlines() if not line.startswith("qemu-system-arm: warn")]


def measure(board: str, model: str, mode: str, folder: Path) -> Figures:
    image = folder / f"{model}.{mode}.elf"
    printed = defaultdict(list)
    for key, value in map(str.split, run(board, image)):
        printed[key].append(int(value) % 2**32)
    flash, ram = flash_and_ram(image)
    empty_flash, empty_ram = flash_and_ram(folder / "empty.elf")
    model_bytes = sum(size for name, size in symbols(image) if re.match(MODEL_DATA, name))
    checksums = [f"{checksum:08x}" for checksum in printed["output_crc32"]]
    return Figures(
        board,
        model,
        mode,
        code_bytes=flash - empty_flash - model_bytes,
        model_bytes=model_bytes,
        ram_bytes=ram - empty_ram + printed["borrowed_bytes"][0],
        stack_bytes=max(printed["stack_bytes"]),
        set_up_instructions=printed["set_up_instructions"][0] if mode == "runtime" else 0,
        instructions=printed["instructions"][0],
        output_ok=checksums == RECORDED[model]["output_crc32"],
    )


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


def build(board: str, folder: Path, targets: list[str], options: dict[str, object]) -> None:
    settings = [f"-D{name}={value}" for name, value in options.items()]
    if (folder / "build.ninja").exists():
        call("meson", "configure", folder, *settings)
    else:
        cross_file = PROJECT / "boards" / board / "cross.ini"
        call("meson", "setup", folder, PROJECT, "--cross-file", cross_file, *settings)
    call("ninja", "-C", folder, f"-j{os.cpu_count()}", *targets)


def run_board(board: str, models: dict[str, Path], arguments: argparse.Namespace) -> list[Figures]:
    cases = sorted((ROOT / "tests/firmware").glob("*_cases.cpp"))
    programs = ["demo.elf", *(f"measure/{path.stem}.elf" for path in cases)]
    if board == M4:
        programs += ["keywords.elf", "update.elf", "measure/frame_mix_int8.truncated.elf"]
    measured = [(name, mode) for name in (M0_MODELS if board == M0 else models) for mode in MODES]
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

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = pool.map(lambda program: run(board, folder / program), programs)
        for program, lines in zip(programs, outputs, strict=True):
            for line in lines:
                print(f"{board}: {Path(program).stem}: {line}", file=sys.stderr)
        return list(
            pool.map(lambda each: measure(board, each[0], each[1], folder / "measure"), measured)
        )


def print_table(rows: list[Figures]) -> None:
    print(
        "| board | model | mode | code | weights | RAM | stack | set-up | instructions | output |"
    )
    print("|---|---|---|--:|--:|--:|--:|--:|--:|---|")
    for row in rows:
        board, model, mode, *numbers, output_ok = asdict(row).values()
        cells = [board, model, mode, *(f"{number:,}" for number in numbers)]
        print("|", " | ".join(cells), "|", "exact" if output_ok else "WRONG", "|")


def regressions(rows: list[Figures], baseline: Path) -> Iterator[str]:
    """Compares with a table that `print_table` wrote. RAM may not grow, nor the rest by over 3%.
    A figure that is known to have grown more is followed by its ceiling, in brackets."""
    lines = [line.strip("| ").split(" | ") for line in baseline.read_text().splitlines()[2:]]
    earlier = {tuple(cells[:3]): cells[3:-1] for cells in lines}
    for row in rows:
        name = row.board, row.model, row.mode
        figures = list(asdict(row).items())[3:-1]
        for (figure, now), text in zip(figures, earlier[name], strict=True):
            then, *ceiling = (int(word.strip("()").replace(",", "")) for word in text.split())
            if now > (ceiling[0] if ceiling else then * (1 if figure == "ram_bytes" else 1.03)):
                yield f"{' '.join(name)}: {figure} grew from {then:,} to {now:,}"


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
    parser.add_argument("--board", choices=(M0, M4, M55), action="append", help="only this board")
    parser.add_argument("--baseline", type=Path, help="fail if worse than this earlier table")
    parser.add_argument("--windrow", type=Path, default=ROOT / "build/tools/windrow")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build/firmware")
    arguments = parser.parse_args()

    try:
        models = find_models(arguments.models)
        boards = arguments.board or (M0, M4, M55)
        rows = [row for board in boards for row in run_board(board, models, arguments)]
    except Failure as failure:
        print(f"firmware: {failure}", file=sys.stderr)
        return 1
    if arguments.json:
        print(json.dumps([{key: getattr(row, key) for key in JSON_KEYS} for row in rows], indent=2))
    else:
        print_table(rows)
    worse = list(regressions(rows, arguments.baseline)) if arguments.baseline else []
    for line in worse:
        print(f"firmware: {line}", file=sys.stderr)
    return 0 if all(row.output_ok for row in rows) and not worse else 1


if __name__ == "__main__":
    sys.exit(main())
