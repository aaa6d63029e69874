#!/usr/bin/env python3
"""Compiles each public header alone, for the host and for Cortex-M4, with warnings as errors."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror", f"-I{INCLUDE}"]
BARE = ["-fno-exceptions", "-fno-rtti"]
CORTEX_M4 = ["arm-none-eabi-g++", "-mcpu=cortex-m4", "-mfloat-abi=hard"]


@cache
def uses_xsimd(header: str) -> bool:
    text = (INCLUDE / header).read_text()
    below = re.findall(r"#\s*include <(windrow/.*?)>", text)
    return "include <xsimd/" in text or any(uses_xsimd(other) for other in below)


def is_public(header: Path) -> bool:
    """All but those whose every name is in `detail`. The public ones include those."""
    opened = re.findall(r"^namespace (windrow\S*) \{", header.read_text(), re.MULTILINE)
    return not opened or any("detail" not in name for name in opened)


def commands(header: str, precompiled_xsimd: Path) -> list[list[str]]:
    if header.startswith("windrow/host"):
        return [["g++", *STRICT]]
    # Parsing xsimd takes longer than most headers do, so those that include it share one parse.
    shortcut = ["-include", str(precompiled_xsimd)] if uses_xsimd(header) else []
    on_host = ["g++", *STRICT, *BARE, *shortcut]
    if header.startswith("windrow/interop"):  # The other side's headers are installed for the host.
        return [on_host]
    return [on_host, [*CORTEX_M4, *STRICT, *BARE]]


def fault(header: str, command: list[str]) -> str:
    done = subprocess.run(
        [*command, "-fsyntax-only", "-xc++", "-"],
        input=f"#include <{header}>\n",
        capture_output=True,
        text=True,
    )
    return "" if done.returncode == 0 else f"FAIL {header} ({command[0]})\n{done.stderr[:2000]}\n"


def main() -> int:
    public = filter(is_public, INCLUDE.rglob("*.hpp"))
    headers = sys.argv[1:] or sorted(str(header.relative_to(INCLUDE)) for header in public)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        xsimd = Path(folder) / "xsimd.hpp"
        xsimd.write_text("#include <xsimd/xsimd.hpp>\n")
        subprocess.run(["g++", *STRICT, *BARE, "-xc++-header", xsimd], check=True)
        jobs = [pool.submit(fault, h, command) for h in headers for command in commands(h, xsimd)]
        faults = [job.result() for job in jobs if job.result()]
    print(*faults, f"{len(jobs) - len(faults)} passed, {len(faults)} failed", sep="")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
