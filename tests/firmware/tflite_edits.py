"""Two edits of a .tflite file that leave all its other bytes where they are."""

import struct
from collections.abc import Iterator

# The slots of the schema's fields.
SUBGRAPHS, BUFFERS = 2, 4  # Model
TENSORS, OUTPUTS, OPERATORS = 0, 2, 3  # SubGraph
OPERANDS, RESULTS = 1, 2  # Operator
BUFFER = 2  # Tensor
DATA = 0  # Buffer


def word(file: bytes, at: int) -> int:
    return int(struct.unpack_from("<i", file, at)[0])


def follow(file: bytes, at: int) -> int:
    return at + word(file, at)


def field(file: bytes, table: int, slot: int) -> int:
    """Where a field that is present lies."""
    return table + int(struct.unpack_from("<H", file, table - word(file, table) + 4 + 2 * slot)[0])


def words(file: bytes, table: int, slot: int, item_bytes: int = 4) -> range:
    """Where each word of a vector lies."""
    vector = follow(file, field(file, table, slot))
    return range(vector + 4, vector + 4 + item_bytes * word(file, vector), 4)


def tables(file: bytes, table: int, slot: int) -> list[int]:
    return [follow(file, at) for at in words(file, table, slot)]


def with_every_result_an_output(file: bytes) -> bytes:
    """The outputs become the results of the operators, in their order."""
    graph = tables(file, follow(file, 0), SUBGRAPHS)[0]
    results = [word(file, words(file, node, RESULTS)[0]) for node in tables(file, graph, OPERATORS)]
    edited = bytearray(file + bytes(-len(file) % 4))
    outputs = field(file, graph, OUTPUTS)
    struct.pack_into("<i", edited, outputs, len(edited) - outputs)
    return bytes(edited) + struct.pack(f"<{1 + len(results)}i", len(results), *results)


def with_one_layer_biased(file: bytes, error: int) -> Iterator[tuple[int, bytes]]:
    """For each filter of an int8 network: its index, and a file whose biases there are wrong."""
    graph = tables(file, follow(file, 0), SUBGRAPHS)[0]
    buffers, tensors = tables(file, follow(file, 0), BUFFERS), tables(file, graph, TENSORS)
    for index, node in enumerate(tables(file, graph, OPERATORS)):
        operands = [word(file, at) for at in words(file, node, OPERANDS)]
        if len(operands) == 3 and operands[2] >= 0:
            bias = buffers[word(file, field(file, tensors[operands[2]], BUFFER))]
            edited = bytearray(file)
            for at in words(file, bias, DATA, 1):
                struct.pack_into("<i", edited, at, word(file, at) + error)
            yield index, bytes(edited)
