#!/usr/bin/env python3
"""Counts the AArch64 instructions of one inference in QEMU, with and without the dot product."""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Each core's compiler flag, and its names to QEMU and to llvm-mca.
CORES = {
    "neon": ("-march=armv8-a", "cortex-a53", "cortex-a53"),
    "neon-dot": ("-march=armv8.2-a+dotprod", "max", "neoverse-n1"),
}

Block = tuple[int, int]  # Its address, and how many instructions it has.


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(
        command, input=given, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def build(flag: str, folder: Path, include: Path, program: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "xsimd").exists():  # Without the host's other headers.
        (folder / "xsimd").symlink_to("/usr/include/xsimd")
    flags = ["-std=c++20", "-O2", "-DNDEBUG", "-static", flag, f"-I{include}", f"-isystem{folder}"]
    output_of("aarch64-linux-gnu-g++", *flags, ROOT / "bench/neon/inference.cpp", "-o", program)


def trace(program: Path, cpu: str, model: Path) -> Counter[Block]:
    """How often each block runs between the program's two marks."""
    command = ["qemu-aarch64", "-cpu", cpu, "-d", "in_asm,exec,nochain", str(program), str(model)]
    lengths: dict[int, int] = {}
    runs: Counter[Block] = Counter()
    translated = marks = 0
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as emulator:
        for line in emulator.stderr or ():
            if line.startswith("0x"):
                translated += 1
            elif line.startswith("Trace"):
                address = int(line.split("/")[1], 16)
                if translated:
                    lengths[address], translated = translated, 0
                if line.endswith(" mark\n"):
                    marks += 1
                elif marks == 1:
                    runs[address, lengths[address]] += 1
    if emulator.returncode != 0 or marks != 2:
        raise SystemExit(f"{model} did not run")
    return runs


def describe(program: Path, block: Block, cpu: str) -> str:
    """A block's instructions, and llvm-mca's estimate for it as a loop."""
    start, length = block
    limits = f"--start-address={start}", f"--stop-address={start + 4 * length}"
    listing = output_of("aarch64-linux-gnu-objdump", "-dC", "--no-show-raw-insn", *limits, program)
    lines = re.findall(r"^ +\w+:\t(.*)$", listing, re.MULTILINE)
    straight = "\n".join(line for line in lines if "<" not in line)
    report = output_of("llvm-mca-19", "-mtriple=aarch64", f"-mcpu={cpu}", given=straight)
    cycles = int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / 100
    kinds = Counter(line.split()[0] for line in lines).most_common()
    return f"{cycles:.0f} cycles: " + ", ".join(f"{count} {kind}" for kind, count in kinds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--blocks", type=int, default=0, help="describe the busiest, by llvm-mca")
    parser.add_argument("--include", type=Path, default=ROOT / "include")
    parser.add_argument("--windrow", type=Path, default=ROOT / "build/tools/windrow")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build/neon")
    arguments = parser.parse_args()

    for name, (flag, cpu, modelled_cpu) in CORES.items():
        program = arguments.build_dir / name
        build(flag, arguments.build_dir, arguments.include, program)
        for model in arguments.models:
            report = output_of(arguments.windrow, "bench", model, "--seconds", "0.01", "--json")
            runs = trace(program, cpu, model)
            work = Counter({block: block[1] * count for block, count in runs.items()})
            each = work.total() / json.loads(report)["multiply_adds"]
            print(f"{name} {model.stem}: {work.total():,} instructions, {each:.3f} a multiply-add")
            for block, done in work.most_common(arguments.blocks):
                share = done / work.total()
                print(f"  {share:4.0%} at {block[0]:x}, {describe(program, block, modelled_cpu)}")


if __name__ == "__main__":
    main()
