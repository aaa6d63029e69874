#!/usr/bin/env python3
"""Times the calls of the installed Python package, on a model whose own run is nearly free."""

import timeit
from pathlib import Path

import numpy as np

import windrow

MODEL = Path(__file__).resolve().parents[1] / "tests/fixtures/models/six_by_six.tflite"
CALLS = [
    "model.run(x)",
    "model.run(x, out=y)",
    "interpreter.set_tensor(given, x)",
    "interpreter.invoke()",
    "interpreter.get_tensor(got)",
]


def main() -> None:
    model, interpreter = windrow.Model(MODEL), windrow.Interpreter(MODEL)
    interpreter.allocate_tensors()
    x = np.ones(model.inputs[0].shape, model.inputs[0].dtype)
    names = {"model": model, "interpreter": interpreter, "x": x, "y": model.run(x)}
    names["given"] = interpreter.get_input_details()[0]["index"]
    names["got"] = interpreter.get_output_details()[0]["index"]
    print("| Call | µs |\n|---|--:|")
    for call in CALLS:
        seconds = min(timeit.repeat(call, globals=names, number=5000, repeat=40)) / 5000
        print(f"| `{call}` | {seconds * 1e6:.2f} |")


if __name__ == "__main__":
    main()
