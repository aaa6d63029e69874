"""Counts the instructions that models.cpp executes in one inference."""

import re
import subprocess
from pathlib import Path

from boards import call

# Where a straight run of WebAssembly ends. The first three are only labels, and do not count.
LABELS = ("block", "loop", "end")
LEAPS = (*LABELS, "if", "else", "br", "br_if", "br_table", "call", "call_indirect", "return")


def in_qemu(launcher: str, program: Path, model: Path) -> int:
    """Adds up the lengths of the blocks that run between the two marks."""
    command = [*launcher.split(), "-d", "in_asm,exec,nochain", str(program), str(model), "1"]
    lengths: dict[str, int] = {}
    translated = marks = total = 0
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as emulator:
        for line in emulator.stderr or ():
            if line.startswith("0x"):
                translated += 1
            elif line.startswith("Trace"):
                block = line.split()[2]
                if translated:
                    lengths[block], translated = translated, 0
                if line.endswith(" mark\n"):
                    marks += 1
                elif marks == 1:
                    total += lengths[block]
    if emulator.returncode != 0 or marks != 2:
        raise ChildProcessError(f"{model} did not run")
    return total


def with_counter(text: str) -> str:
    """The module, in text, with each straight run adding its length to a new global."""
    lines, length = [], 0
    for line in text.rstrip().removesuffix(")").splitlines():
        if instruction := re.match(r"    +([a-z][\w.]*)", line):
            length += instruction[1] not in LABELS
            is_last = line.count(")") > line.count("(")
            if length and (instruction[1] in LEAPS or is_last):
                lines.append(f"global.get $n i64.const {length} i64.add global.set $n")
                length = 0
        lines.append(line)
    return "\n".join([*lines, '(global $n (export "executed") (mut i64) (i64.const 0)))'])


def in_node(launcher: str, program: Path, model: Path) -> int:
    text, counting = program.with_suffix(".wat"), program.with_suffix(".counting")
    text.write_text(with_counter(call("wasm2wat", "--no-debug-names", program)))
    call("wat2wasm", text, "-o", counting)
    printed = call(*launcher.split(), counting, model, "1")
    before, after = map(int, re.findall(r"executed (\d+)", printed))
    return after - before
