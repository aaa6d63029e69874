#!/usr/bin/env python3
"""Puts an `Interpreter` class through its calls, and notes all that it answers.

Run with TensorFlow, this writes interpreter_answers.json, to which windrow's must be equal.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
RECORD = Path(__file__).with_name("interpreter_answers.json")
WAVEFORMS = ROOT / "examples/models/waveforms_int8.tflite"
LSTM = ROOT / "tests/fuzz/seeds/lstm_int8.tflite"
SIGNATURES = Path(__file__).with_name("two_signatures.tflite")

Make = Callable[..., Any]


def plain(value: Any) -> Any:
    """As JSON has it, with each type that a script could depend on."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [plain(each) for each in value]
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{list(value.shape)} {value.ravel().tolist()}"
    return value if isinstance(value, str) else repr(value)


def outcome(call: Callable[[], Any], expected: type[Exception]) -> str:
    try:
        call()
    except expected:
        return expected.__name__
    return "accepted"


def noise(shape: Any, seed: int = 0) -> Any:
    return np.random.RandomState(seed).randint(-128, 128, shape).astype(np.int8)


def infer(interpreter: Any, x: Any) -> Any:
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


def details(make: Make) -> Any:
    interpreter = make(model_content=WAVEFORMS.read_bytes(), num_threads=2)
    tensors = interpreter.get_tensor_details()
    weights = min(
        (each for each in tensors if len(each["shape"]) == 2 and each["shape"][0] > 1),
        key=lambda each: each["index"],
    )
    return {
        "inputs": interpreter.get_input_details(),
        "outputs": interpreter.get_output_details(),
        "weights": weights,
        "names": [each["name"] for each in tensors],
        "values": interpreter.get_tensor(weights["index"]),
        "signatures": interpreter.get_signature_list(),
    }


def resizing(make: Make) -> Any:
    interpreter = make(model_path=str(WAVEFORMS))
    interpreter.allocate_tensors()
    first = infer(interpreter, noise((1, 1, 128, 1)))
    interpreter.resize_tensor_input(0, [1, 1, 128, 1], strict=True)
    interpreter.resize_tensor_input(0, np.array([3, 1, 128, 1]))
    before = interpreter.get_input_details()[0]["shape"]
    interpreter.allocate_tensors()
    after = interpreter.get_output_details()[0]
    return [first, before, after, infer(interpreter, noise((3, 1, 128, 1), 1)), first]


def resizing_an_output(make: Make) -> Any:
    interpreter = make(model_path=str(WAVEFORMS))
    interpreter.resize_tensor_input(0, [2, 1, 128, 1])
    interpreter.resize_tensor_input(interpreter.get_output_details()[0]["index"], [7, 7])
    interpreter.allocate_tensors()
    return infer(interpreter, noise((2, 1, 128, 1)))


def sources(make: Make) -> Any:
    forms: list[dict[str, Any]] = [
        {"model_path": bytes(WAVEFORMS)},
        {"model_path": str(WAVEFORMS), "model_content": b""},
        {"model_path": "", "model_content": WAVEFORMS.read_bytes()},
    ]
    return [make(**form).get_input_details()[0]["name"] for form in forms]


def views(make: Make) -> Any:
    interpreter = make(model_path=str(WAVEFORMS))
    interpreter.allocate_tensors()
    given = interpreter.tensor(interpreter.get_input_details()[0]["index"])
    got = interpreter.tensor(interpreter.get_output_details()[0]["index"])
    answers = []
    for seed in range(2):
        given()[0] = noise((1, 128, 1), seed)
        interpreter.invoke()
        answers.append(got().copy())
    return answers


def preserved(make: Make) -> Any:
    interpreter = make(model_path=str(WAVEFORMS), experimental_preserve_all_tensors=True)
    interpreter.allocate_tensors()
    infer(interpreter, noise((1, 1, 128, 1)))
    tensors = map(interpreter.get_tensor, range(len(interpreter.get_tensor_details())))
    return [f"{each.shape} {each.ravel() @ np.arange(1, each.size + 1)}" for each in tensors]


def state(make: Make) -> Any:
    interpreter = make(model_path=str(LSTM))
    interpreter.allocate_tensors()
    x = noise(interpreter.get_input_details()[0]["shape"])
    answers = [infer(interpreter, x), infer(interpreter, x)]
    interpreter.allocate_tensors()
    answers.append(infer(interpreter, x))
    interpreter.reset_all_variables()
    return [*answers, infer(interpreter, x)]


def signatures(make: Make) -> Any:
    interpreter = make(model_path=str(SIGNATURES))
    add, scale = map(interpreter.get_signature_runner, ["add", "scale"])
    one, rows = np.array([1, 2], np.float32), np.arange(6, dtype=np.float32).reshape(3, 2)
    return [
        interpreter.get_signature_list(),
        scale.get_input_details(),
        [scale(x=rows, by=np.float32(2)), add(amount=one), add(amount=one)],
        [scale(x=rows[:2], by=np.array(3, np.float32)), add(amount=one)],
        scale.get_output_details(),
        outcome(interpreter.get_signature_runner, ValueError),
        outcome(lambda: interpreter.get_signature_runner("other"), ValueError),
        outcome(lambda: add(other=one), ValueError),
        outcome(add, ValueError),
        outcome(lambda: add(amount=one.astype(float)), ValueError),
    ]


def mistakes(make: Make) -> Any:
    interpreter, x = make(model_path=str(WAVEFORMS)), noise((1, 1, 128, 1))
    answers = [
        outcome(make, ValueError),
        outcome(lambda: make(model_path="no such file"), ValueError),
        outcome(lambda: make(model_content=b"no model at all"), ValueError),
        outcome(lambda: make(model_path=str(WAVEFORMS), model_content=b"both"), ValueError),
        outcome(lambda: make(model_path=str(WAVEFORMS), num_threads=0), ValueError),
        outcome(lambda: make(model_path=str(WAVEFORMS), num_threads=1.5), ValueError),
        outcome(interpreter.invoke, RuntimeError),
        outcome(lambda: interpreter.set_tensor(0, x), ValueError),
        outcome(lambda: interpreter.get_tensor(0), ValueError),
    ]
    interpreter.allocate_tensors()
    for value in (x.astype(np.uint8), x.tolist(), x[0], x[:, :, 1:], None, x[:, :, ::-1]):
        answers.append(outcome(partial(interpreter.set_tensor, 0, value), ValueError))
    answers += [
        outcome(lambda: interpreter.set_tensor(999, x), ValueError),
        outcome(lambda: interpreter.get_tensor(999), ValueError),
        outcome(lambda: interpreter.get_tensor(-1), ValueError),
        outcome(lambda: interpreter.resize_tensor_input(0, [1, 1, 64, 1], True), RuntimeError),
        outcome(lambda: interpreter.resize_tensor_input(0, [[1]]), ValueError),
        outcome(lambda: interpreter.resize_tensor_input(0, [1, 128]), ValueError),
        outcome(interpreter.invoke, RuntimeError),
        outcome(interpreter.allocate_tensors, RuntimeError),
    ]
    return answers


SCRIPTS = [
    details,
    resizing,
    resizing_an_output,
    sources,
    views,
    preserved,
    state,
    signatures,
    mistakes,
]


def write_two_signatures(tf: Any) -> None:
    """Both use one variable, which does not start as zeros."""
    module = tf.Module()
    module.total = tf.Variable([10.0, 20.0])
    add = tf.function(lambda amount: {"total": module.total.assign_add(amount)})
    scale = tf.function(lambda x, by: {"y": x * by + module.total, "doubled": x + x})
    functions = {
        "add": add.get_concrete_function(tf.TensorSpec([2])),
        "scale": scale.get_concrete_function(tf.TensorSpec([None, 2]), tf.TensorSpec([])),
    }
    with TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, signatures=functions)
        SIGNATURES.write_bytes(tf.lite.TFLiteConverter.from_saved_model(folder).convert())


if __name__ == "__main__":
    import tensorflow

    write_two_signatures(tensorflow)
    reference = tensorflow.lite.experimental.OpResolverType.BUILTIN_REF
    make = partial(tensorflow.lite.Interpreter, experimental_op_resolver_type=reference)
    answers = {script.__name__: plain(script(make)) for script in SCRIPTS}
    oracle = f"TensorFlow Lite {tensorflow.__version__}, reference kernels"
    RECORD.write_text(json.dumps({"oracle": oracle, **answers}, indent=1) + "\n")
