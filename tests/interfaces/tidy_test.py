"""clang-tidy, on the C++ that `tools/lint` leaves to this folder."""

import sysconfig
from pathlib import Path

import nanobind
import numpy as np
import pytest
from images import BOARDS
from installed import HERE, ROOT, WAVEFORMS, call, embed

SOURCES = [
    *(ROOT / "bindings/c/library.cpp", ROOT / "bindings/python/module.cpp"),
    *(ROOT / "examples/tflm/main.cpp", *sorted(HERE.rglob("*.cpp"))),
]


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_tidy(source: Path, tmp_path: Path) -> None:
    embed(WAVEFORMS, "waveforms_int8_tflite", tmp_path / "waveforms_int8.hpp")
    own = [ROOT / "include", ROOT / "tflm", ROOT / "bindings/c", BOARDS]
    others = [sysconfig.get_path("include"), nanobind.include_dir(), np.get_include(), tmp_path]
    flags = [*(f"-I{each}" for each in own), *(f"-isystem{each}" for each in others)]
    call("clang-tidy", "--quiet", source, "--", "-std=c++20", "-DWINDROW_NO_SIMD", *flags)
