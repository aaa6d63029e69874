"""The shared library, from C and through ctypes."""

import ctypes
import re
from ctypes import byref, c_char_p, c_float, c_int32, c_int64, c_size_t, c_void_p, sizeof
from pathlib import Path

import numpy as np
from cases import Array, Case, Refused, Runs, every_case
from installed import C99, FIXTURES, HERE, PREFIX, ROOT, SEEDS, WAVEFORMS, call, pkg_config

LIBRARY = next(PREFIX.rglob("libwindrow.so.0"))
TYPES = "float32 float16 int8 uint8 int16 int32 int64 bool uint32 uint64 complex64"

library = ctypes.CDLL(str(LIBRARY))
library.windrow_message.restype = c_char_p


class Options(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("signature", c_char_p),
        ("back_end", c_char_p),
        ("max_bytes", c_size_t),
    ]


class Tensor(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("name", c_char_p),
        ("type", c_int32),
        ("rank", c_size_t),
        ("shape", c_int64 * 8),
        ("bytes", c_size_t),
        ("scale", c_float),
        ("zero_point", c_int32),
        ("data", c_void_p),
    ]


def require(code: int) -> None:
    if code != 0:
        raise Refused(library.windrow_message().decode())


def set_input(session: c_void_p, index: c_size_t, array: Array) -> None:
    shape, kind = (c_int64 * array.ndim)(*array.shape), TYPES.split().index(array.dtype.name)
    require(library.windrow_resize_input(session, index, shape, c_size_t(array.ndim)))
    data = c_void_p(array.ctypes.data)
    require(library.windrow_set_input(session, index, kind, data, c_size_t(array.nbytes)))


def get_output(session: c_void_p, index: c_size_t) -> Array:
    tensor = Tensor(sizeof(Tensor))
    require(library.windrow_get_output(session, index, byref(tensor)))
    values = np.frombuffer(ctypes.string_at(tensor.data, tensor.bytes), TYPES.split()[tensor.type])
    return values.reshape(tensor.shape[: tensor.rank])


def run_case(case: Case, runs: Runs) -> Runs:
    model, session = c_void_p(), c_void_p()
    options = Options(sizeof(Options), case.signature.encode() if case.signature else None)
    require(library.windrow_model_open(bytes(case.model), byref(options), byref(model)))
    try:
        require(library.windrow_session_create(model, 1, byref(session)))
        results = []
        for inputs in runs:
            dense = [np.require(array, requirements="CA") for array in inputs]
            for index, array in enumerate(dense):
                set_input(session, c_size_t(index), array)
            require(library.windrow_run(session))
            outputs = range(library.windrow_output_count(session))
            results.append([get_output(session, c_size_t(index)) for index in outputs])
        return results
    finally:
        library.windrow_model_free(model)
        library.windrow_session_free(session)


@every_case()
def test_conformance(case: Case) -> None:
    case.check(run_case)


def build(source: Path, folder: Path, *flags: str) -> Path:
    linking = [*pkg_config("--cflags", "--libs", "windrow-c"), f"-Wl,-rpath,{LIBRARY.parent}"]
    call("gcc", *C99, *flags, source, *linking, "-o", folder / "program")
    return folder / "program"


def test_the_example(tmp_path: Path) -> None:
    program = build(ROOT / "examples/c/host.c", tmp_path)
    assert call(program, WAVEFORMS) == "square: 91%\n"
    assert "nothing: cannot read" in call(program, "nothing", status=1)


def test_wrong_arguments_get_codes_and_nothing_leaks(tmp_path: Path) -> None:
    program = build(HERE / "c/wrong_arguments.c", tmp_path, "-fsanitize=address")
    models = [ROOT / "examples/models/frame_mix_f32.tflite", FIXTURES / "unsupported.tflite"]
    assert call(program, *models, SEEDS / "gather_nd_i32_int64_indices.tflite") == ""


def test_it_exports_the_header_and_none_of_its_kernels() -> None:
    declared = re.findall(r" (windrow_\w+)\(", (PREFIX / "include/windrow/windrow.h").read_text())
    exported = call("nm", "-Dj", "--defined-only", LIBRARY).split()
    assert {name for name in exported if re.match(r"windrow|_ZNK?7windrow", name)} == set(declared)
