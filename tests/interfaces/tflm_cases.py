"""Packs a case for tflm/run_case.hpp, and reads what that prints."""

import re
import struct
from collections.abc import Callable

import numpy as np
import pytest
from cases import Case, Refused, Runs

import windrow

# The arenas of TensorFlow Lite Micro's examples, past and present, and a size between them.
ARENAS = [
    *(("real-models/hello-world-int8-input-0", size) for size in (2000, 3000, 4096)),
    *(("real-models/hello-world-float-input-0", size) for size in (2000, 3000)),
    *(("real-models/micro-speech-quantized-input-0", size) for size in (10 * 1024, 28584)),
    ("tflite-signal/yes-30ms", 28584),
    *(("real-models/person-detect-input-0", size * 1024) for size in (100, 136)),
    ("wild-models/tflm-keyword-svdf", 21 * 1024),
    ("wild-models/tflm-dtln", 16 * 1024),
]
# Their shapes follow from their inputs' values, and an arena is planned once. TensorFlow Lite Micro
# wants STRIDED_SLICE's bounds constant too, and RESHAPE's result declared.
CHANGING_SHAPES = {
    *("graph-shape-computed-by-add", "reshape-runtime-minus-one", "reshape-runtime-shape"),
    *("slice-runtime-begin-and-end", "slice-runtime-strides-too"),
    "slice-runtime-values-decide-shape",
}


def is_for_firmware(case: Case) -> bool:
    """A small .tflite file, whose first subgraph is run at its own shapes."""
    files = [case.model, *case.folder.glob("*.npy")]
    if (
        case.model.suffix != ".tflite"
        or case.signature
        or sum(each.stat().st_size for each in files) > 1 << 20
    ):
        return False
    try:
        own = [port.shape for port in windrow.Model(case.model, max_bytes=4 << 20).inputs]
    except windrow.Error as error:
        return "memory cap" not in str(error) and not case.folder.name.startswith("file-")
    return own == [array.shape for array in case.runs("input")[0]]


def request(case: Case, runs: Runs, arena: int) -> bytes:
    file = case.model.read_bytes()
    inputs = b"".join(array.tobytes() for run in runs for array in run)
    return struct.pack("<III4x", len(file), len(runs), arena) + file + inputs


def outputs(printed: str) -> Runs:
    if "refused" in printed.split():
        raise Refused(printed)
    return [
        [
            np.frombuffer(
                bytes.fromhex("".join(re.findall(r"bytes (\w+)", output))),
                output.split()[0].lower(),
            ).reshape([int(extent) for extent in re.findall(r"extent (\d+)", output)])
            for output in run.split("output ")[1:]
        ]
        for run in printed.split("run")[1:]
    ]


def check(case: Case, run: Callable[[bytes], str], arena: int = 0) -> None:
    """`run` gives what is printed for a request. By default the arena is just what is asked for."""
    if case.folder.name in CHANGING_SHAPES:
        with pytest.raises(Refused, match="must be known when the model is planned"):
            outputs(run(request(case, case.runs("input"), arena)))
    else:
        case.check(lambda case, runs: outputs(run(request(case, runs, arena))))
