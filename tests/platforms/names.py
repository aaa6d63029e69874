"""Has the program read and write every kind of file, under names that no one code page holds."""

import json
import math
import shutil
from collections.abc import Callable
from pathlib import Path

from boards import Failure
from toolchains import ROOT

NAME = "Zoë 模型 🌾"


def write_zeros(path: Path, *shape: int) -> None:
    header = f"{{'descr': '|i1', 'fortran_order': False, 'shape': {shape}}}\n".encode()
    start = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little")
    path.write_bytes(start + header + bytes(math.prod(shape)))


def check(windrow: Callable[..., str], parent: Path) -> str:
    folder = parent / NAME
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "metadata").mkdir(parents=True)
    model, samples, labels = (folder / f"{NAME}{end}" for end in (".tflite", "=.npy", ".txt"))
    shutil.copy(ROOT / "examples/models/waveforms_tunable.tflite", model)
    write_zeros(samples, 1, 1, 128, 1)
    labels.write_text(f"{NAME}\n" * 6, encoding="utf-8")
    (folder / "metadata/MANIFEST").write_text(json.dumps({"models": [model.name]}))
    wanted = set(folder.rglob("*"))

    def new(name: str) -> Path:
        wanted.add(folder / name)
        return folder / name

    run = "run", folder, "-i", samples, "--labels", labels
    windrow(*run, "-o", new("é"), "--trace", new("é.json"), "--minmax", new("è.json"))
    windrow("inspect", model, "--memory-map", new("é.svg"))
    windrow("embed", model, "--c", "net", "-o", folder)
    wanted.update(folder / name for name in ("net.h", "net.cpp"))
    windrow("convert", ROOT / "examples/models/frame_mix_f32.tflite", new("é.armnn"))
    train = "train", model, "-i", samples, "--expected", new("é/output_0.npy"), "--train-last=1"
    windrow(*train, "-o", new("é.tflite"), "--checkpoint", new("ü"), "--loss-curve", new("è.svg"))
    windrow(*train, "-o", new("è.tflite"), "--resume", folder / "ü", "--epochs=2")
    if strays := wanted ^ set(folder.rglob("*")):
        raise Failure(f"missing or misnamed: {sorted(strays)}")

    for source in model, samples, labels:
        try:
            said = windrow(*run, "--trace", source)
        except Failure as refusal:
            said = str(refusal)
        if f"{source.name}: is " not in said:
            raise Failure(f"{source.name} was not protected by name: {said}")
    return ""
