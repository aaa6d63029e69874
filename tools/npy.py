"""Tensors as the bytes that a board holds. It spares the firmware tools a need for NumPy."""

import ast
import itertools
import math
import random
import struct
from pathlib import Path
from typing import NamedTuple

from boards import Failure

# NumPy's code for each type, and `struct`'s.
TYPES = {
    "bool": ("b1", "?"),
    "float16": ("f2", "e"),
    "float32": ("f4", "f"),
    "complex64": ("c8", "ff"),
    **{
        f"int{8 * size}": (f"i{size}", code)
        for size, code in zip((1, 2, 4, 8), "bhiq", strict=True)
    },
    **{
        f"uint{8 * size}": (f"u{size}", code)
        for size, code in zip((1, 2, 4, 8), "BHIQ", strict=True)
    },
}


class Port(NamedTuple):
    type: str
    shape: list[int]

    def __str__(self) -> str:
        return f"{self.type}{self.shape}"

    @property
    def code(self) -> str:
        return "<" + TYPES[self.type][1]

    def read(self, path: Path) -> bytes:
        """A .npy file of this type and shape, but for axes of extent 1."""
        file = path.read_bytes()
        try:
            width = {b"\x93NUMPY\x01": 2, b"\x93NUMPY\x02": 4, b"\x93NUMPY\x03": 4}[file[:7]]
            start = 8 + width + int.from_bytes(file[8 : 8 + width], "little")
            header = ast.literal_eval(file[8 + width : start].decode())
            kind, by_columns = str(header["descr"]), header["fortran_order"]
            name = next((name for name in TYPES if TYPES[name][0] == kind[1:]), kind)
            given = Port(name, [int(extent) for extent in header["shape"]])
        except (KeyError, SyntaxError, TypeError, ValueError) as error:
            raise Failure(f"{path} is not a .npy file") from error
        extents = [extent for extent in given.shape if extent != 1]
        if given.type != self.type or extents != [extent for extent in self.shape if extent != 1]:
            raise Failure(f"{path} is {given}, but the model has {self}")
        if len(file) - start != math.prod(extents) * struct.calcsize(self.code):
            raise Failure(f"{path} is damaged: its length does not match its shape")
        order = ">" if kind[0] == ">" else "<"
        elements = list(struct.iter_unpack(order + self.code[1:], file[start:]))
        if by_columns:
            steps = [
                range(0, math.prod(extents[: i + 1]), math.prod(extents[:i]))
                for i in range(len(extents))
            ]
            elements = [elements[sum(offsets)] for offsets in itertools.product(*steps)]
        return b"".join(struct.pack(self.code, *element) for element in elements)

    def random(self, generator: random.Random) -> bytes:
        """Wider integers tend to be indices, so they are 0."""
        count, size = math.prod(self.shape), struct.calcsize(self.code)
        if self.type.startswith("float"):
            return b"".join(struct.pack(self.code, generator.uniform(-1, 1)) for _ in range(count))
        return (
            generator.randbytes(count * size)
            if size <= 2 and self.type != "bool"
            else bytes(count * size)
        )

    def agree(self, given: bytes, wanted: bytes) -> bool:
        """Integers exactly, and floats but for the order of their sums."""
        if not self.type.startswith(("float", "complex")) or len(given) != len(wanted):
            return given == wanted
        ours, theirs = (
            [x for (x,) in struct.iter_unpack(self.code[:2], each)] for each in (given, wanted)
        )
        floor = 1e-6 + 1e-4 * max((abs(x) for x in theirs if math.isfinite(x)), default=0)
        return all(
            math.isclose(a, b, rel_tol=1e-3, abs_tol=floor) or (math.isnan(a) and math.isnan(b))
            for a, b in zip(ours, theirs, strict=True)
        )
