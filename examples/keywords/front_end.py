"""Writes a model of signal operators that turns 30 ms of sound into a log-mel spectrum."""

from typing import Any

import flatbuffers
import numpy as np
from flatbuffers import flexbuffers
from numpy.typing import NDArray
from tensorflow.lite.python import schema_py_generated as schema

RATE, WINDOW, TRANSFORM, BANDS = 16000, 480, 512, 32
LOWEST_HERTZ, HIGHEST_HERTZ = 125, 7000
ONE = 1 << 12  # In the window and in the filter bank.


class Graph:
    """Just enough of a writer of .tflite files."""

    def __init__(self) -> None:
        self.graph = schema.SubGraphT()
        self.graph.tensors, self.graph.operators = [], []
        self.model = schema.ModelT()
        self.model.version, self.model.subgraphs = 3, [self.graph]
        self.model.buffers, self.model.operatorCodes = [schema.BufferT()], []

    def tensor(self, dtype: str, *shape: int) -> int:
        tensor = schema.TensorT()
        tensor.type, tensor.shape = getattr(schema.TensorType, dtype.upper()), list(shape)
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def constant(self, values: NDArray[Any]) -> int:
        index = self.tensor(values.dtype.name, *values.shape)
        self.graph.tensors[index].buffer = len(self.model.buffers)
        self.model.buffers.append(schema.BufferT())
        self.model.buffers[-1].data = np.frombuffer(values.tobytes(), np.uint8)
        return index

    def add(self, name: str, inputs: list[int], *outputs: int, **options: int) -> int:
        """Gives the first output. A name that is not a builtin operator's is a custom one's."""
        code, node = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM)
        code.deprecatedBuiltinCode = code.builtinCode
        if code.builtinCode == schema.BuiltinOperator.CUSTOM:
            code.customCode, node.customOptions = name, list(flexbuffers.Dumps(options))
        node.opcodeIndex = len(self.model.operatorCodes)
        node.inputs, node.outputs = inputs, list(outputs)
        self.model.operatorCodes.append(code)
        self.graph.operators.append(node)
        return outputs[0]

    def finish(self, source: int, result: int) -> bytes:
        self.graph.inputs, self.graph.outputs = [source], [result]
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def mel_tables() -> list[NDArray[np.int16]]:
    """Between two centres, each bin falls for the band below and rises for the band above."""

    def mel(hertz: Any) -> Any:
        return np.log1p(hertz / 700)

    centres = np.linspace(mel(LOWEST_HERTZ), mel(HIGHEST_HERTZ), BANDS + 2)
    bins = mel(np.arange(TRANSFORM // 2 + 1) * RATE / TRANSFORM)
    edges = np.searchsorted(bins, centres)
    rising = np.round(np.interp(bins, centres, np.arange(BANDS + 2)) % 1 * ONE)
    tables = ONE - rising, rising, edges[:-1], edges[:-1], np.diff(edges)
    return [table.astype(np.int16) for table in tables]


def front_end() -> bytes:
    graph = Graph()
    add, tensor, constant = graph.add, graph.tensor, graph.constant
    bins = TRANSFORM // 2 + 1
    samples, shift = tensor("int16", WINDOW), tensor("int32")
    hann = constant(np.round(np.hanning(WINDOW) * ONE).astype(np.int16))

    x = add("SignalWindow", [samples, hann], tensor("int16", WINDOW), shift=12)
    x = add("SignalFftAutoScale", [x], tensor("int16", WINDOW), shift)
    int16 = schema.TensorType.INT16
    x = add("SignalRfft", [x], tensor("int16", 2 * bins), T=int16, fft_length=TRANSFORM)
    x = add("SignalEnergy", [x], tensor("uint32", bins), start_index=0, end_index=bins)
    tables = [constant(table) for table in mel_tables()]
    x = add("SignalFilterBank", [x, *tables], tensor("uint64", BANDS), num_channels=BANDS)
    x = add("SignalFilterBankSquareRoot", [x, shift], tensor("uint32", BANDS))
    # Sixteen steps to a factor of e keep the loudest sound within a byte.
    logarithm = {"input_correction_bits": 0, "output_scale": 16}
    x = add("SignalFilterBankLog", [x], tensor("int16", BANDS), **logarithm)
    x = add("CAST", [x], tensor("int32", BANDS))
    x = add("ADD", [x, constant(np.array([-128], np.int32))], tensor("int32", BANDS))
    return graph.finish(samples, add("CAST", [x], tensor("int8", BANDS)))
