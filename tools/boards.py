"""Builds images for the emulated boards, runs them, and reads their sizes."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "examples/firmware"

M0, M4, M55 = "microbit", "mps2-an386", "mps3-an547"
BOARDS = (M0, M4, M55)
RV32 = "virt-rv32"  # Only when it is asked for, since it needs another compiler.
RV32_MACHINE = "qemu-system-riscv32 -M virt -cpu sifive-e31 -bios none"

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
    weights_bytes: int
    ram_bytes: int
    stack_bytes: int
    set_up_instructions: int
    instructions: int
    output_ok: bool
    cycles: int | None = None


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


def qemu(board: str, image: Path) -> list[str | Path]:
    machine = RV32_MACHINE if board == RV32 else f"qemu-system-arm -M {board}"
    return [
        *f"{machine} -display none -monitor none -serial none -nic none".split(),
        *("-semihosting-config", "enable=on,target=native"),
        *("-kernel", image),
    ]


def emulate(board: str, image: Path, *options: str) -> list[str]:
    """The lines that the image prints. It must succeed."""
    counted = "-icount", "shift=7,align=off,sleep=off"
    printed = call(*qemu(board, image), *counted, *options, timeout=300)
    return [line for line in printed.splitlines() if not line.startswith("qemu-system-arm: warn")]


def measure(
    board: str, model: str, mode: str, image: Path, empty: Path
) -> tuple[Figures, dict[str, list[str]]]:
    """An image's costs beyond those of an empty one, and all that it printed after each key."""
    printed = defaultdict(list)
    for key, _, value in (line.partition(" ") for line in run(board, image)):
        printed[key].append(value)

    def numbers(key: str) -> Iterator[int]:
        return (int(value) % 2**32 for value in printed[key])

    flash, ram = flash_and_ram(image)
    empty_flash, empty_ram = flash_and_ram(empty)
    weights_bytes = sum(size for name, size in symbols(image) if re.match(MODEL_DATA, name))
    figures = Figures(
        board,
        model,
        mode,
        code_bytes=flash - empty_flash - weights_bytes,
        weights_bytes=weights_bytes,
        ram_bytes=ram - empty_ram + next(numbers("borrowed_bytes")),
        stack_bytes=max(numbers("stack_bytes")),
        set_up_instructions=next(numbers("set_up_instructions")) if mode == "runtime" else 0,
        instructions=next(numbers("instructions")),
        output_ok=False,
    )
    return figures, printed


def build(board: str, folder: Path, targets: list[str], options: dict[str, object]) -> None:
    settings = [f"-D{name}={value}" for name, value in options.items()]
    if (folder / "build.ninja").exists():
        call("meson", "configure", folder, *settings)
    else:
        cross_file = PROJECT / "boards" / board / "cross.ini"
        call("meson", "setup", folder, PROJECT, "--cross-file", cross_file, *settings)
    call("ninja", "-C", folder, f"-j{os.cpu_count()}", *targets)
