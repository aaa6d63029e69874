"""One subgraph of a file, whose tensors go by their indices as they do in TensorFlow Lite."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error, File, Model

Array: TypeAlias = NDArray[Any]
Details = dict[str, Any]

# By the file's code. Resources and variants are objects, and int4 is told as int8.
TYPES: list[type[np.generic]] = [
    *(np.float32, np.float16, np.int32, np.uint8, np.int64, np.bytes_, np.bool_, np.int16),
    *(np.complex64, np.int8, np.float64, np.complex128, np.uint64, np.object_, np.object_),
    *(np.uint32, np.uint16, np.int8),
]


class StoredTensor(NamedTuple):
    name: str
    type_code: int
    shape: list[int]
    shape_signature: list[int]
    scales: list[float]
    zero_points: list[int]
    quantized_dimension: int
    is_sparse: bool
    data: slice  # Of the file.

    @property
    def dtype(self) -> type[np.generic]:
        return TYPES[self.type_code] if self.type_code < len(TYPES) else np.object_


class Subgraph:
    """Keeps an array for each input and output. Without a model, it can only be described."""

    def __init__(
        self,
        file: File,
        content: bytes,
        keeps_tensors: bool,
        index: int,
        layout: tuple[int, list[int], list[int]],
    ) -> None:
        self._file, self._content, self._index = file, content, index
        self._keeps_tensors = keeps_tensors
        self.size, self.input_indices, self.output_indices = layout
        self.model: Model | None = None
        self.is_allocated = False
        self._shapes: dict[int, tuple[int, ...]] = {}  # Of the inputs that were resized.
        self._inputs: dict[int, Array] = {}
        self._results: dict[int, Array] = {}
        self._lent: dict[int, Array] = {}  # The results that a script may hold on to.
        self._arguments: list[Array] = []

    def stored(self, index: int) -> StoredTensor:
        if not 0 <= index < self.size:
            raise Error(f"there is no tensor {index}: the subgraph has {self.size}")
        return StoredTensor(*self._file.tensor(self._index, index))

    def details(self, index: int) -> Details:
        stored = self.stored(index)
        shape = self._shapes.get(index, stored.shape)
        if index in self._results and index not in self._shapes:
            shape = self._results[index].shape
        zero_points = (stored.zero_points + [0] * len(stored.scales))[: len(stored.scales)]
        return {
            "name": stored.name,
            "index": index,
            "shape": np.array(shape, np.int32),
            "shape_signature": np.array(stored.shape_signature or shape, np.int32),
            "dtype": stored.dtype,
            "quantization": (*stored.scales, *zero_points) if len(stored.scales) == 1 else (0.0, 0),
            "quantization_parameters": {
                "scales": np.array(stored.scales, np.float32),
                "zero_points": np.array(zero_points).astype(np.int32),
                "quantized_dimension": stored.quantized_dimension if stored.scales else 0,
            },
            "sparsity_parameters": {},
        }

    def resize(self, index: int, shape: tuple[int, ...]) -> None:
        """Scripts also resize outputs, to no effect: their shapes follow from the inputs'."""
        assert self.model is not None
        if index not in self.input_indices:
            if index in self.output_indices:
                return
            raise Error(f"tensor {index} is no input; the inputs are {self.input_indices}")
        if self.is_allocated and shape == self._inputs[index].shape:
            return
        self.model.resize(self.input_indices.index(index), shape)
        self._shapes[index] = shape
        self.is_allocated = False

    def allocate(self) -> None:
        """An input whose shape stays keeps its values."""
        assert self.model is not None
        if self.is_allocated:
            return
        outputs = zip(self.output_indices, self.model.outputs, strict=True)
        self._results = {index: np.zeros(port.shape, port.dtype) for index, port in outputs}
        for index, port in zip(self.input_indices, self.model.inputs, strict=True):
            if index not in self._inputs or self._inputs[index].shape != port.shape:
                self._inputs[index] = np.zeros(port.shape, port.dtype)
        self._arguments = [self._inputs[index] for index in self.input_indices]
        self._update_lent()
        self.is_allocated = True

    def write(self, index: int, value: ArrayLike) -> None:
        if not self.is_allocated:
            raise Error("cannot set a tensor before allocate_tensors()")
        if (held := self._inputs.get(index)) is None:
            raise Error(f"tensor {index} is no input; the inputs are {self.input_indices}")
        array = np.asarray(value)
        is_same_type = array.dtype == held.dtype or array.dtype == held.dtype.newbyteorder()
        if not is_same_type or array.shape != held.shape:
            raise Error(
                f"cannot set tensor {index}, {self.stored(index).name!r}: "
                f"expected {held.dtype} {held.shape}, got {array.dtype} {array.shape}"
            )
        held[...] = array

    def view(self, index: int) -> Array:
        if self.is_allocated:
            if index in self._inputs:
                return self._inputs[index]
            if index in self._results:
                return self._results[index]
        return self._constant(index)

    def lend(self, index: int) -> Array:
        """A view that later runs keep up to date, for as long as its shape stays."""
        array = self.view(index)
        if array is self._results.get(index):
            self._lent[index] = array
        return array

    def run(self) -> None:
        if not self.is_allocated or self.model is None:
            raise Error("cannot invoke before allocate_tensors()")
        if self._keeps_tensors:
            outputs = self.model._run_keeping_tensors(*self._arguments, tensors=self._results)
        else:
            outputs = self.model.run(*self._arguments)
        for position, index in enumerate(self.output_indices):
            self._results[index] = outputs[position]
        if self._lent:
            self._update_lent()

    def _update_lent(self) -> None:
        for index, lent in self._lent.items():
            if (result := self._results.get(index)) is not None and result.shape == lent.shape:
                lent[...] = result
                self._results[index] = lent

    def _constant(self, index: int) -> Array:
        stored = self.stored(index)
        data = memoryview(self._content)[stored.data]
        named = f"tensor {index}, {stored.name!r},"
        if not data and (index in self.input_indices or index in self.output_indices):
            raise Error(f"{named} has no values before allocate_tensors()")
        if not data and self._keeps_tensors:
            raise Error(f"{named} has no values: it is state, or invoke() has not computed it")
        if not data:
            raise Error(
                f"{named} is not kept; experimental_preserve_all_tensors=True keeps "
                "each tensor that invoke() computes"
            )
        if stored.is_sparse or len(data) != np.prod(stored.shape) * np.dtype(stored.dtype).itemsize:
            raise Error(f"{named} is not stored as a plain array")
        return np.frombuffer(data, stored.dtype).reshape(stored.shape)
