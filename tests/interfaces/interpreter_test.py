"""`windrow.Interpreter`, against what `tf.lite.Interpreter` answered."""

import json
import pickle
from typing import Any

import numpy as np
import pytest
from cases import Case, Refused, Runs, every_case
from installed import FIXTURES, WAVEFORMS
from interpreter_script import LSTM, RECORD, SCRIPTS, SIGNATURES, infer, noise, plain

import windrow


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_gets_the_answers_of_tensorflow(script: Any) -> None:
    assert plain(script(windrow.Interpreter)) == json.loads(RECORD.read_text())[script.__name__]


def run_case(case: Case, runs: Runs) -> Runs:
    try:
        interpreter = windrow.Interpreter(model_path=case.model)
        inputs = [details["index"] for details in interpreter.get_input_details()]
        for index, array in zip(inputs, runs[0], strict=False):
            interpreter.resize_tensor_input(index, array.shape)
        interpreter.allocate_tensors()
        outputs = [details["index"] for details in interpreter.get_output_details()]
        results = []
        for arrays in runs:
            for index, array in zip(inputs, arrays, strict=False):
                interpreter.set_tensor(index, array)
            interpreter.invoke()
            results.append([interpreter.get_tensor(index) for index in outputs])
        return results
    except windrow.Error as error:
        raise Refused(error) from error


@every_case(lambda case: case.model.suffix != ".armnn" and case.signature is None)
def test_conformance(case: Case) -> None:
    case.check(run_case)


def test_what_it_lacks_is_named() -> None:
    with pytest.raises(windrow.Error, match="no delegates"):
        windrow.Interpreter(WAVEFORMS, experimental_delegates=[object()])
    with pytest.raises(windrow.Error, match="use windrow.Model"):
        windrow.Interpreter(FIXTURES / "add_slice_reshape.armnn")
    interpreter = windrow.Interpreter(WAVEFORMS)
    interpreter.allocate_tensors()
    interpreter.invoke()
    with pytest.raises(windrow.Error, match="experimental_preserve_all_tensors"):
        interpreter.get_tensor(interpreter.get_output_details()[0]["index"] - 1)


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ({"model_path": WAVEFORMS.read_bytes()}, windrow.Error, "bytes go in model_content"),
        ({"model_path": ""}, windrow.Error, "give either"),
        ({"model_content": str(WAVEFORMS)}, TypeError, "model_content: expected a file's bytes"),
    ],
)
def test_a_wrong_source_is_named(arguments: Any, kind: Any, words: str) -> None:
    with pytest.raises(kind, match=words):
        windrow.Interpreter(**arguments)


def test_state_and_pickling_are_refused_by_name() -> None:
    interpreter = windrow.Interpreter(LSTM, experimental_preserve_all_tensors=True)
    interpreter.allocate_tensors()
    interpreter.invoke()
    with pytest.raises(windrow.Error, match="it is state"):
        interpreter.get_tensor(1)
    with pytest.raises(TypeError, match="cannot pickle an Interpreter"):
        pickle.dumps(interpreter)


def test_either_byte_order_gives_the_same() -> None:
    runner = windrow.Interpreter(SIGNATURES).get_signature_runner("scale")
    for order in "<>":
        got = runner(x=np.array([[1, 2]], f"{order}f4"), by=np.array(3, f"{order}f4"))
        assert got["y"].tolist() == [[13, 26]]


@pytest.mark.parametrize("preserves", [False, True])
def test_a_view_that_is_held_follows_each_run(preserves: bool) -> None:
    """TensorFlow Lite refuses to run while one is held."""
    held = windrow.Interpreter(WAVEFORMS, experimental_preserve_all_tensors=preserves)
    usual = windrow.Interpreter(WAVEFORMS)
    for rows in (1, 3):
        for interpreter in (held, usual):
            interpreter.resize_tensor_input(0, [rows, 1, 128, 1])
            interpreter.allocate_tensors()
        views = []
        for seed in range(3):
            views.append(held.tensor(held.get_output_details()[0]["index"])())
            x = noise((rows, 1, 128, 1), seed) >> 2 * seed
            infer(held, x)
            assert all(np.array_equal(view, infer(usual, x)) for view in views)


def test_a_view_outlives_its_interpreter() -> None:
    interpreter = windrow.Interpreter(WAVEFORMS)
    interpreter.allocate_tensors()
    interpreter.invoke()
    index = interpreter.get_output_details()[0]["index"]
    view, copy = interpreter.tensor(index)(), interpreter.get_tensor(index)
    del interpreter
    assert np.array_equal(view, copy) and copy.any()
