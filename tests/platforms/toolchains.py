"""How to build a program for each platform, and how to start it."""

import os
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Current releases of GCC, xsimd, QEMU and Emscripten, where .ci/run installs them.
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
    for_meson: str = ""
    tests_level: str = "-O0"  # These two are for `--full`.
    models_level: str = "-O2"
    suffix: str = ""
    archiver: str = ""  # If the compiler cannot name its own.
    is_sampled: bool = True  # Otherwise it runs only with `--full`, or when named.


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
        # Node 20's fast calls into WASI can start a collection, and then it crashes as it exits.
        f"node --no-warnings --no-turbo-fast-api-calls {HERE}/wasi.mjs",
        link="-Wl,-z,stack-size=8388608,--stack-first",
        for_doctest=f"-include {HERE}/wasi_streams.hpp -D_WASI_EMULATED_SIGNAL"
        " -DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS"
        " -DDOCTEST_CONFIG_NO_POSIX_SIGNALS -DDOCTEST_CONFIG_NO_MULTITHREADING",
        lacks=("placement_test", "layer_objects_test"),
    ),
    # Unlike WASI, it has the files and exceptions that the program needs.
    "emscripten": Toolchain(
        "wasm",
        f"{CURRENT}/emscripten/bin/em++ -msimd128 -fwasm-exceptions -pthread",
        "node",
        link="-sNODERAWFS -sEXIT_RUNTIME -sSTACK_SIZE=8MB -sINITIAL_MEMORY=1GB",
        xsimd=CURRENT / "include/xsimd",
        machine=("emscripten", "wasm32"),
        lacks=("placement_test", "layer_objects_test"),
        for_meson="-Dcpp_thread_count=0",  # Or each start waits for four workers.
        models_level="-O1",  # Above it, linking needs a newer Binaryen than conda-forge gives it.
        suffix=".js",
        archiver=f"{CURRENT}/emscripten/bin/emar",
        is_sampled=False,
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
        f"{CURRENT}/bin/qemu-riscv64 -cpu rv64,v=true,vlen=128"
        ",rvv_ta_all_1s=true,rvv_ma_all_1s=true",  # Spoils the idle lanes, as hardware may.
        link="-static -fuse-ld=lld",
        machine=("linux", "riscv64"),
        tests_level="-O1",  # Unoptimised vectors are slow to emulate.
    ),
}
