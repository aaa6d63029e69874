#!/usr/bin/env python3
"""Records what TensorFlow Lite's reference kernels give for the firmware images' inputs.

    record_outputs.py MODEL.tflite...

Adds to recorded_outputs.json, for each model, the SHA-256 of its file and the CRC-32 of its output
for each of eight inputs. For an int8 model it also adds the CRC-32 of every operator's result for
the first input. Needs TensorFlow.
"""

import argparse
import hashlib
import json
import math
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

RUNS = 8
RECORD = Path(__file__).with_name("recorded_outputs.json")


def random_bytes() -> Iterator[int]:
    """The top bytes of the sequence that the images generate."""
    state = 1
    while True:
        state = (state * 1664525 + 1013904223) % 2**32
        yield state >> 24


def checksums(model: bytes) -> dict[str, list[str]]:
    interpreter = tf.lite.Interpreter(
        model_content=model,
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF,
        experimental_preserve_all_tensors=True,
    )
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    layers = [node["outputs"][0] for node in interpreter._get_ops_details()]

    def checksum(tensor: int) -> str:
        return f"{zlib.crc32(interpreter.get_tensor(tensor).tobytes()):08x}"

    sequence = random_bytes()
    found: dict[str, list[str]] = {"output_crc32": []}
    for run in range(RUNS):
        stored = np.fromiter(sequence, np.uint8, math.prod(source["shape"])).view(np.int8)
        values = stored.astype(np.float32) / 128 if source["dtype"] == np.float32 else stored
        interpreter.set_tensor(source["index"], values.reshape(source["shape"]))
        interpreter.invoke()
        found["output_crc32"].append(checksum(result["index"]))
        if run == 0 and source["dtype"] == np.int8:
            found["layer_crc32"] = [checksum(layer) for layer in layers]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    for path in parser.parse_args().models:
        model = path.read_bytes()
        record[path.stem] = {
            "model_sha256": hashlib.sha256(model).hexdigest(),
            "oracle": f"TensorFlow Lite {tf.__version__}, reference kernels",
            **checksums(model),
        }
    RECORD.write_text(json.dumps(record, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
