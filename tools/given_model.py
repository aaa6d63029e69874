"""Builds a user's model for a board, and compares its outputs with a file's or with the host's."""

import argparse
import json
import math
import random
import re
import sys
from pathlib import Path

from boards import ROOT, Failure, Figures, build, call, measure
from npy import Port

OUTGROWS = re.compile(r"region .(CODE|RAM). overflowed by (\d+) bytes")


class DoesNotFit(Failure):
    """The board is too small."""


def read_all(paths: list[Path], ports: list[Port], side: str) -> list[bytes]:
    if len(paths) != len(ports):
        raise Failure(f"the model has {len(ports)} {side}(s), but {len(paths)} file(s) were given")
    return [port.read(path) for path, port in zip(paths, ports, strict=True)]


def write_if_changed(path: Path, content: bytes) -> None:
    """So that nothing is rebuilt for the same model."""
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)


class GivenModel:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.windrow: Path = arguments.windrow.resolve()
        self.name: str = arguments.model.stem
        self.folder: Path = arguments.build_dir.resolve() / "given"
        self.folder.mkdir(parents=True, exist_ok=True)
        model = arguments.model.resolve()
        self.facts = json.loads(call(self.windrow, "inspect", model, "--json"))
        if model.is_dir():
            raise Failure(f"{arguments.model} is a package; give one model's file")
        if self.facts["needs_input_values"]:
            raise Failure(f"the shapes of {arguments.model} depend on its inputs' values")

        ports, self.outputs = (
            [Port(port["type"], port["shape"]) for port in self.facts[side]]
            for side in ("inputs", "outputs")
        )
        generator = random.Random(1)
        inputs = (
            read_all(arguments.input, ports, "input")
            if arguments.input
            else [port.random(generator) for port in ports]
        )
        expected = arguments.expect or self.run_on_host(model, inputs)
        self.wanted = read_all(expected, self.outputs, "output")
        elements = ",".join(map(str, b"".join(inputs)))
        array = f"inline constexpr unsigned char given_inputs[]{{{elements or 0}}};\n"
        write_if_changed(self.folder / "given_inputs.hpp", array.encode())
        header = call(self.windrow, "embed", model, "--name", "embedded_model")
        write_if_changed(self.folder / "given_model.hpp", header.encode())

    def run_on_host(self, model: Path, inputs: list[bytes]) -> list[Path]:
        paths = [self.folder / f"input_{index}.bin" for index in range(len(inputs))]
        for path, tensor in zip(paths, inputs, strict=True):
            path.write_bytes(tensor)
        call(self.windrow, "run", model, *(f"--input={path}" for path in paths), "-o", self.folder)
        return [self.folder / f"output_{index}.npy" for index in range(len(self.outputs))]

    def choose_operators(self, are_few: bool) -> None:
        """`are_few` gives the loader just the model's own, and int8 alone if that is all it has."""
        nodes = self.facts["operators"]
        tensors = [*self.facts["inputs"], *(node["result"] for node in nodes if node["result"])]
        is_int8 = all(tensor["type"] == "int8" for tensor in tensors)
        kinds = "windrow::types<std::int8_t>" if are_few and is_int8 else "windrow::TypeSet{}"
        names = " ".join(sorted({node["operator"] for node in nodes})) if are_few else ""
        text = f"#define GIVEN_TYPES {kinds}\n#define GIVEN_OPERATORS {json.dumps(names)}\n"
        text += f"#define FILE_FORMAT {self.facts['format'].capitalize()}\n"
        write_if_changed(self.folder / "given_operators.hpp", text.encode())

    def run(self, board: str, mode: str) -> tuple[Figures, Path]:
        if mode == "streamed" and len(self.facts["inputs"]) != 1:
            raise Failure("only a model with one input can stream it")
        self.choose_operators(True)
        try:
            return self.build_and_run(board, mode)
        except Failure as failure:
            if isinstance(failure, DoesNotFit) or "the model was refused" not in str(failure):
                raise
        print(f"{board}: the loader needs further types or operators; adding all", file=sys.stderr)
        self.choose_operators(False)
        return self.build_and_run(board, mode)

    def build_and_run(self, board: str, mode: str) -> tuple[Figures, Path]:
        folder = self.folder / board
        image, empty = f"measure/given.{mode}.elf", "measure/given.empty.elf"
        print(f"{board}: building the {mode} image", file=sys.stderr)
        options: dict[str, object] = {"windrow_program": self.windrow, "given": self.folder}
        options["measured_models"] = [str(ROOT / "examples/models/frame_mix_int8.tflite")]
        try:
            build(board, folder, [image, empty], options)
            figures, printed = measure(board, self.name, mode, folder / image, folder / empty)
        except Failure as failure:
            lacks = [
                f"{math.ceil(int(size) / 1024)} KiB more {'flash' if region == 'CODE' else region}"
                for region, size in dict(OUTGROWS.findall(str(failure))).items()
            ] + ["more RAM"] * ("too little RAM" in str(failure))
            if lacks:
                message = f"on {board}, the {mode} image needs {' and '.join(lacks)}"
                raise DoesNotFit(message) from failure
            raise
        results = zip(self.outputs, printed["output"], self.wanted, strict=True)
        figures.output_ok = all(
            port.agree(bytes.fromhex(text), wanted) for port, text, wanted in results
        )
        return figures, folder / image
