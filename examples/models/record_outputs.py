#!/usr/bin/env python3
"""Records what TensorFlow Lite's reference kernels give for the firmware images' inputs.

    record_outputs.py MODEL.tflite...

Adds to recorded_outputs.json, for each model, the SHA-256 of its file and the CRC-32 of its output
for each of eight inputs. Needs TensorFlow.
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


def output_checksums(model: bytes) -> list[str]:
    interpreter = tf.lite.Interpreter(
        model_content=model,
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF,
    )
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    sequence = random_bytes()
    checksums = []
    for _ in range(RUNS):
        stored = np.fromiter(sequence, np.uint8, math.prod(source["shape"])).view(np.int8)
        values = stored.astype(np.float32) / 128 if source["dtype"] == np.float32 else stored
        interpreter.set_tensor(source["index"], values.reshape(source["shape"]))
        interpreter.invoke()
        checksums.append(f"{zlib.crc32(interpreter.get_tensor(result['index']).tobytes()):08x}")
    return checksums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    for path in parser.parse_args().models:
        model = path.read_bytes()
        record[path.stem] = {
            "model_sha256": hashlib.sha256(model).hexdigest(),
            "oracle": f"TensorFlow Lite {tf.__version__}, reference kernels",
            "output_crc32": output_checksums(model),
        }
    RECORD.write_text(json.dumps(record, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
