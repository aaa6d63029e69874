"""`tf.lite.Interpreter`'s interface, over `Model`."""

from collections.abc import Callable, Sequence
from operator import index as as_index
from os import PathLike, fsdecode
from pathlib import Path
from typing import SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._core import Error, File, Model
from ._subgraph import Array, Details, Subgraph

AnyPath: TypeAlias = str | bytes | PathLike[str]

MAX_BYTES = 1 << 32  # TensorFlow Lite has no cap, and a file can hold half of this.


class Interpreter:
    """Stands in for `tf.lite.Interpreter`. The integers are those of its reference kernels.

    The choice of kernels is accepted and has no effect. There are no delegates.
    """

    def __init__(
        self,
        model_path: AnyPath | None = None,
        model_content: bytes | bytearray | memoryview | None = None,
        experimental_delegates: Sequence[object] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: object = None,
        experimental_preserve_all_tensors: bool = False,
        experimental_disable_delegate_clustering: bool = False,
        experimental_default_delegate_latest_features: bool = False,
    ) -> None:
        if experimental_delegates:
            raise Error("windrow has no delegates")
        if num_threads is not None and not isinstance(num_threads, int):
            raise Error(f"num_threads must be an int, and not {num_threads!r}")
        self._threads = 1 if num_threads is None else num_threads
        self._content = content_of(model_path, model_content)
        try:
            model = self._load(None)
        except Error as error:
            raise Error(f"{fsdecode(model_path)}: {error}" if model_path else error) from None

        file = File(self._content)
        self._signatures = file.signatures()
        self._subgraphs = [
            Subgraph(file, self._content, experimental_preserve_all_tensors, *each)
            for each in enumerate(file.subgraphs())
        ]
        self._first = self._subgraphs[0]
        self._first.model = model
        self._ran: list[Subgraph] = []  # The latest last.

    def allocate_tensors(self) -> None:
        self._first.allocate()

    def get_input_details(self) -> list[Details]:
        return [self._first.details(index) for index in self._first.input_indices]

    def get_output_details(self) -> list[Details]:
        return [self._first.details(index) for index in self._first.output_indices]

    def get_tensor_details(self, subgraph_index: int = 0) -> list[Details]:
        subgraph = self._subgraph(subgraph_index)
        return [subgraph.details(index) for index in range(subgraph.size)]

    def num_subgraphs(self) -> int:
        return len(self._subgraphs)

    def resize_tensor_input(
        self, input_index: SupportsIndex, tensor_size: ArrayLike, strict: bool = False
    ) -> None:
        """With `strict`, only the axes that the file leaves open may change."""
        index, extents = as_index(input_index), np.array(tensor_size, np.int64)
        if extents.ndim != 1:
            raise Error(f"expected a list of extents, got {tensor_size!r}")
        if strict:
            allowed = self._first.details(index)["shape_signature"]
            if len(allowed) != len(extents) or any((allowed != -1) & (allowed != extents)):
                raise Error(f"tensor {index} must be {allowed.tolist()}, got {extents.tolist()}")
        self._first.resize(index, tuple(extents.tolist()))

    def set_tensor(self, tensor_index: SupportsIndex, value: ArrayLike) -> None:
        """Copies a value of just the input's type and shape."""
        self._first.write(as_index(tensor_index), value)

    def invoke(self) -> None:
        self._run(self._first)

    def get_tensor(self, tensor_index: SupportsIndex, subgraph_index: int = 0) -> Array:
        """A copy of an input, an output, a constant, or a tensor that was preserved."""
        subgraph = self._subgraph(subgraph_index) if subgraph_index else self._first
        return subgraph.view(as_index(tensor_index)).copy()

    def tensor(self, tensor_index: SupportsIndex) -> Callable[[], Array]:
        """A function that gives the tensor with no copy. Call it anew after a resize."""
        return lambda: self._first.lend(as_index(tensor_index))

    def reset_all_variables(self) -> None:
        """Has the next run begin from the starting state, resource variables included."""
        for subgraph in self._ran:
            assert subgraph.model is not None
            subgraph.model.reset()

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        return {
            key: {"inputs": sorted(inputs), "outputs": sorted(outputs)}
            for key, (_, inputs, outputs) in self._signatures.items()
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        """The key may be left out if the model has just one signature."""
        keys = list(self._signatures)
        if signature_key is None and len(keys) == 1:
            signature_key = keys[0]
        if signature_key is None or signature_key not in keys:
            raise Error(f"expected one of the model's signatures, {keys}, got {signature_key!r}")
        index, inputs, outputs = self._signatures[signature_key]
        subgraph = self._subgraph(index)
        subgraph.model = subgraph.model or self._load(signature_key)
        return SignatureRunner(self._run, subgraph, inputs, outputs)

    def _load(self, signature: str | None) -> Model:
        return Model(self._content, signature=signature, threads=self._threads, max_bytes=MAX_BYTES)

    def _subgraph(self, index: int) -> Subgraph:
        if not 0 <= index < len(self._subgraphs):
            raise Error(f"there is no subgraph {index}: the model has {len(self._subgraphs)}")
        return self._subgraphs[index]

    def _run(self, subgraph: Subgraph) -> None:
        if subgraph.is_allocated and not (self._ran and self._ran[-1] is subgraph):
            self._turn_to(subgraph)
        subgraph.run()

    def _turn_to(self, subgraph: Subgraph) -> None:
        """Signatures share variables, so it takes those of all that have run since it did."""
        since = self._ran.index(subgraph) + 1 if subgraph in self._ran else 0
        for other in self._ran[since:]:
            assert subgraph.model is not None and other.model is not None
            subgraph.model._take_variables(other.model)
        self._ran = [*(other for other in self._ran if other is not subgraph), subgraph]


class SignatureRunner:
    """Runs one signature: `runner(x=array)["y"]`. Made by `get_signature_runner`."""

    def __init__(
        self,
        run: Callable[[Subgraph], None],
        subgraph: Subgraph,
        inputs: dict[str, int],
        outputs: dict[str, int],
    ) -> None:
        self._run, self._subgraph = run, subgraph
        self._inputs, self._outputs = dict(sorted(inputs.items())), dict(sorted(outputs.items()))

    def __call__(self, /, **inputs: ArrayLike) -> dict[str, Array]:
        """Resizes each input to its array."""
        if inputs.keys() != self._inputs.keys():
            raise Error(f"expected the inputs {list(self._inputs)}, got {list(inputs)}")
        subgraph = self._subgraph
        arrays = {self._inputs[name]: np.asarray(value) for name, value in inputs.items()}
        for index, array in arrays.items():
            subgraph.resize(index, array.shape)
        subgraph.allocate()
        for index, array in arrays.items():
            subgraph.write(index, array)
        self._run(subgraph)
        return {name: subgraph.view(index).copy() for name, index in self._outputs.items()}

    def get_input_details(self) -> dict[str, Details]:
        return {name: self._subgraph.details(index) for name, index in self._inputs.items()}

    def get_output_details(self) -> dict[str, Details]:
        return {name: self._subgraph.details(index) for name, index in self._outputs.items()}


def content_of(path: AnyPath | None, content: bytes | bytearray | memoryview | None) -> bytes:
    """As in TensorFlow Lite, the one that is left out may be empty instead."""
    if content is not None and not isinstance(content, bytes):
        try:
            content = bytes(memoryview(content))
        except TypeError:
            kind = type(content).__name__
            raise TypeError(f"model_content: expected a file's bytes, got {kind}") from None
    if not path and content is not None:
        return content
    if not path or content:
        raise Error("give either model_path or model_content")
    name = fsdecode(path)
    if "\0" in name:
        raise Error("model_path holds a null byte; a file's bytes go in model_content")
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise Error(f"{name}: cannot read: {error.strerror}") from None
