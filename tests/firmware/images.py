"""Builds one program for a board, with any compiler and flags."""

import ast
import configparser
import os
import re
import sys
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from firmware import PROJECT, call

HERE = Path(__file__).resolve().parent
BOARDS = PROJECT / "boards"
GCC = "arm-none-eabi-g++"
COMMON = ["-std=c++20", "-Wall", "-Wextra", "-Werror", "-Wno-psabi", "-Wno-deprecated"]
BARE = ["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-ffunction-sections"]


def cpu_flags(board: str) -> list[str]:
    cross_file = configparser.ConfigParser()
    cross_file.read(BOARDS / board / "cross.ini")
    return list(ast.literal_eval(cross_file["constants"]["cpu_flags"]))


@cache
def clang_flags(board: str) -> list[str]:
    """Makes Clang use GCC's C and C++ libraries."""
    said = call(GCC, *cpu_flags(board), "-xc++", "-E", "-v", os.devnull)
    folders = re.findall(r"^ (/\S*/arm-none-eabi/include\S*)$", said, re.MULTILINE)
    headers = [f"-isystem{folder}" for folder in folders]
    return ["--target=arm-none-eabi", "-fshort-enums", "-nostdlibinc", *headers]


def build(
    board: str, compiler: str, options: list[str], source: Path, folder: Path, *more: Path
) -> Path:
    """Builds an image from a source file and any `more`, in `folder`."""
    flags = [*cpu_flags(board), f"-I{BOARDS}", *options]
    sources = [source, BOARDS / "startup.cpp", BOARDS / "semihosting.cpp", HERE / "hooks.cpp"]
    sources += more
    objects = [folder / f"{each.stem}.o" for each in sources]
    target = [] if compiler == GCC else clang_flags(board)
    for each, made in zip(sources, objects, strict=True):
        call(compiler, *COMMON, *BARE, *target, *flags, "-c", each, "-o", made)
    if target and "-flto" in flags:
        plugin = f"/usr/lib/llvm-{compiler.rpartition('-')[2]}/lib/LLVMgold.so"
        flags = [*cpu_flags(board), "-fno-use-linker-plugin", f"-Wl,-plugin,{plugin}"]
    scripts = [f"-T{BOARDS / board / 'memory.ld'}", f"-T{BOARDS / 'sections.ld'}"]
    bare = ["--specs=nano.specs", "-nostartfiles", "-Wl,--gc-sections", "-Wno-psabi"]
    call(GCC, *flags, *bare, *scripts, *objects, "-o", folder / "image.elf")
    return folder / "image.elf"
