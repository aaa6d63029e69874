"""`windrow.Interpreter`, against what `tf.lite.Interpreter` answered."""

import json
from typing import Any

import numpy as np
import pytest
from cases import Case, Refused, Runs, every_case
from installed import FIXTURES, WAVEFORMS
from interpreter_script import RECORD, SCRIPTS, plain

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


def test_a_view_outlives_its_interpreter() -> None:
    interpreter = windrow.Interpreter(WAVEFORMS)
    interpreter.allocate_tensors()
    interpreter.invoke()
    index = interpreter.get_output_details()[0]["index"]
    view, copy = interpreter.tensor(index)(), interpreter.get_tensor(index)
    del interpreter
    assert np.array_equal(view, copy) and copy.any()
