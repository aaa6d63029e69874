#!/usr/bin/env python3
"""Makes waveforms_tunable.tflite from waveforms_int8.tflite. Needs TensorFlow.

All before the last layer stays int8. That layer and the SOFTMAX become float, and get one more
class, which never wins until a device has taught it.
"""

from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from numpy.typing import NDArray
from tensorflow.lite.python import schema_py_generated as schema

HERE = Path(__file__).parent


def real_values(model: Any, index: int, stored: type) -> NDArray[np.float32]:
    tensor = model.subgraphs[0].tensors[index]
    values = model.buffers[tensor.buffer].data.view(stored).reshape(tensor.shape)
    return np.asarray((values.T * tensor.quantization.scale).T, np.float32)


def make_float(model: Any, index: int, shape: tuple[int, ...], values: Any = None) -> None:
    tensor = model.subgraphs[0].tensors[index]
    tensor.type, tensor.shape, tensor.quantization = schema.TensorType.FLOAT32, shape, None
    if values is not None:
        model.buffers[tensor.buffer].data = values.astype(np.float32).ravel().view(np.uint8)


def dequantize_input(model: Any, layer: Any) -> None:
    graph = model.subgraphs[0]
    code, tensor, node = schema.OperatorCodeT(), schema.TensorT(), schema.OperatorT()
    code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.DEQUANTIZE
    code.version = 2
    tensor.name, tensor.shape = "features", graph.tensors[layer.inputs[0]].shape
    node.opcodeIndex = len(model.operatorCodes)
    node.inputs, node.outputs = [layer.inputs[0]], [len(graph.tensors)]
    layer.inputs = [*node.outputs, *layer.inputs[1:]]
    model.operatorCodes.append(code)
    graph.tensors.append(tensor)
    graph.operators.insert(graph.operators.index(layer), node)


def main() -> None:
    model = schema.ModelT.InitFromPackedBuf((HERE / "waveforms_int8.tflite").read_bytes(), 0)
    layer, softmax = model.subgraphs[0].operators[-2:]
    weights = real_values(model, layer.inputs[1], np.int8)
    biases = real_values(model, layer.inputs[2], np.int32)
    # The spare class starts as the mean of the others, which is never the largest.
    for index, known in (layer.inputs[1], weights), (layer.inputs[2], biases):
        values = np.concatenate([known, known.mean(0, keepdims=True)])
        make_float(model, index, values.shape, values)
    for node in layer, softmax:
        make_float(model, node.outputs[0], (1, len(biases) + 1))
    dequantize_input(model, layer)

    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    (HERE / "waveforms_tunable.tflite").write_bytes(builder.Output())


if __name__ == "__main__":
    main()
