"""Models a Cortex-M4's cycles from the instructions that QEMU traces, with no wait states.

A load takes 2, or 1 after another; `ldrd` and `strd` take 3; `ldm`, `stm`, `push` and `pop` take
1 and one for each register; a taken branch takes 2 more; and all else takes 1.
"""

import re
import subprocess
from pathlib import Path

from boards import M4, Failure, call, qemu

LOAD = re.compile(r"v?ldr(?!d)")


def disassemble(image: Path) -> dict[int, tuple[int, str, str]]:
    """Each instruction's length, name and operands, by its address."""
    listing = call("arm-none-eabi-objdump", "-d", image)
    found = re.findall(r"^ *(\w+):\t(\w{4}(?: \w{4})?) *\t(\S+)\t?(.*)$", listing, re.MULTILINE)
    return {int(at, 16): (len(code) // 4 * 2, name, rest) for at, code, name, rest in found}


def registers_in(operands: str) -> int:
    count = 0
    for entry in operands[operands.index("{") + 1 : operands.index("}")].split(", "):
        ends = [int(number) for number in re.findall(r"\d+", entry)] or [0]
        count += (ends[-1] - ends[0] + 1) * (2 if entry.startswith("d") else 1)
    return count


def cycles_of(name: str, operands: str, before: str) -> int:
    if re.match(r"v?(ldm|stm|push|pop)", name):
        return 1 + registers_in(operands)
    if re.match(r"(ldr|str)d", name):
        return 3
    return 2 if LOAD.match(name) and not LOAD.match(before) else 1


def first_inference(image: Path) -> int:
    """From entering `subject::run` to the harness's next look at its clock."""
    code = disassemble(image)
    blocks: dict[int, tuple[int, int]] = {}  # By its start: its cycles, and where it ends.
    start = total = end = 0
    before, is_running = "", False
    command = [*qemu(M4, image), "-d", "in_asm,exec,nochain", "-D", "/dev/stdout"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as trace:
        for line in trace.stdout or ():
            if line.startswith(b"IN:"):
                start, before = -1, ""
            elif line.startswith(b"0x"):
                at = int(line[:10], 16)
                if start < 0:
                    start, blocks[at] = at, (0, at)
                length, name, operands = code[at]
                blocks[start] = blocks[start][0] + cycles_of(name, operands, before), at + length
                before = name
            elif line.startswith(b"Trace"):
                is_running = is_running or line.endswith(b"subject3runEv\n")
                if is_running and b"read_clock" in line:
                    trace.kill()
                    return total
                at = int(line.split(b"/")[1], 16)
                total += (blocks[at][0] + (0 if at == end else 2)) if is_running else 0
                end = blocks[at][1]
    raise Failure(f"{image} ended before its first inference did")
