"""How to build a program for each platform, and how to start it."""

import os
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Current releases of GCC and xsimd, where .ci/run installs them.
CURRENT = Path(os.environ.get("WINDROW_CURRENT", ROOT / "build-ci/current"))


@dataclass(frozen=True)
class Toolchain:
    back_end: str
    compiler: str  # With the flags that pick the target.
    launcher: str = ""
    link: str = "-static"
    xsimd: Path = Path("/usr/include/xsimd")
    machine: tuple[str, str] | None = None  # Meson's system and CPU, if it can run the program.
    lacks: tuple[str, ...] = ()  # The tests that need `fork` or threads, where there are none.
    for_doctest: str = ""
    emulator_bug: str = ""  # What it says when it cannot run a valid instruction.
    suffix: str = ""


TOOLCHAINS = {
    "gcc": Toolchain(
        "sse2",
        f"{CURRENT}/bin/x86_64-conda-linux-gnu-g++",
        link="-static-libstdc++ -static-libgcc -pthread",
        xsimd=CURRENT / "include/xsimd",
        machine=("linux", "x86_64"),
    ),
    "armv7": Toolchain(
        "neon",
        "arm-linux-gnueabihf-g++ -mfpu=neon -Wno-psabi",
        "qemu-arm -cpu cortex-a9",
        machine=("linux", "arm"),
    ),
    "wasm": Toolchain(
        "wasm",
        "clang++-19 --target=wasm32-wasi -msimd128 -fno-exceptions",
        f"node --no-warnings {HERE}/wasi.mjs",
        link="-Wl,-z,stack-size=8388608,--stack-first",
        for_doctest=f"-include {HERE}/wasi_streams.hpp -D_WASI_EMULATED_SIGNAL"
        " -DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS"
        " -DDOCTEST_CONFIG_NO_POSIX_SIGNALS -DDOCTEST_CONFIG_NO_MULTITHREADING",
        lacks=("placement_test", "layer_objects_test"),
    ),
    "windows": Toolchain(
        "sse2",
        "x86_64-w64-mingw32-g++-posix",
        "wine",
        for_doctest="-Wa,-mbig-obj",
        machine=("windows", "x86_64"),
        lacks=("placement_test",),
        suffix=".exe",
    ),
    "rvv": Toolchain(
        "rvv",
        "clang++-19 --target=riscv64-linux-gnu -march=rv64gcv",
        "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0,vlen=128",
        link="-static -fuse-ld=lld",
        emulator_bug="decode_save_opc: Assertion",  # QEMU 7.2, at `vfcvt.rtz`.
    ),
}
