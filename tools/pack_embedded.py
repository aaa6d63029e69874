#!/usr/bin/env python3
"""Packs windrow as one library for PlatformIO and Arduino, and prints the archive's path."""

import argparse
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"^  version: '(.+)'", (ROOT / "meson.build").read_text(), re.MULTILINE)[0]
SENTENCE = "Runs .tflite models with no heap, exactly and fast."
PARAGRAPH = "Header-only, for C++20. Sketches for TensorFlow Lite Micro build unedited."
AUTHOR = "The windrow authors"


def manifests(url: str) -> Iterator[tuple[str, str]]:
    arduino = {
        "name": "Windrow",
        "version": VERSION,
        "author": AUTHOR,
        "maintainer": AUTHOR,
        "sentence": SENTENCE,
        "paragraph": PARAGRAPH,
        "category": "Data Processing",
        "url": url,
        "architectures": "*",
        "includes": "Windrow.h",
    }
    yield "library.properties", "".join(f"{key}={value}\n" for key, value in arduino.items())
    # It names no licence, since `pio pkg pack` would go online to check the name.
    platformio = {
        "name": "Windrow",
        "version": VERSION,
        "description": f"{SENTENCE} {PARAGRAPH}",
        "keywords": ["tflite", "inference", "neural network"],
        "frameworks": "*",
        "platforms": "*",
        "headers": ["Windrow.h", "TensorFlowLite.h"],
        **({"homepage": url} if url else {}),
    }
    yield "library.json", json.dumps(platformio, indent=2) + "\n"


def model_header(model: Path) -> str:
    """As `windrow embed` writes it, so that packing needs no build."""
    content = model.read_bytes()
    rows = (content[start : start + 16] for start in range(0, len(content), 16))
    lines = "".join("   " + "".join(f" 0x{byte:02x}," for byte in row) + "\n" for row in rows)
    array = f"alignas(16) inline constexpr unsigned char {model.stem}_tflite[]"
    return f"#pragma once\n\n{array} = {{\n{lines}}};\n"


def files_of(source: str, target: str) -> Iterator[tuple[str, str]]:
    for path in sorted((ROOT / source).rglob("*")):
        name = path.relative_to(ROOT / source).as_posix()
        if path.suffix in (".h", ".hpp", ".ino") and not name.startswith(("host/", "host.")):
            yield f"{target}/{name}", path.read_text(encoding="utf-8")


def contents(url: str) -> Iterator[tuple[str, str]]:
    yield from manifests(url)
    yield "LICENSE", (ROOT / "LICENSE").read_text()
    yield from files_of("include/windrow", "src/windrow")
    yield from files_of("tflm/tensorflow", "src/tensorflow")
    yield from files_of("tools/packaging/embedded", "src")
    yield from files_of("examples/arduino", "examples")
    model = ROOT / "examples/models/waveforms_int8.tflite"
    yield "examples/Waveforms/waveforms_int8.h", model_header(model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", default=ROOT / "build", help="default: build/"
    )
    parser.add_argument("--url", default="", help="the project's page, which a registry asks for")
    arguments = parser.parse_args()
    if not arguments.url.isprintable():
        parser.error("the URL must be one line")

    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in contents(arguments.url):
            entry = zipfile.ZipInfo(f"Windrow/{name}")  # With a fixed date, so it is reproducible.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)

    path = arguments.folder / f"Windrow-{VERSION}.zip"
    draft = path.with_suffix(".tmp")
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(packed.getvalue())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        sys.exit(f"cannot write {path}: {error.strerror}")
    print(path)


if __name__ == "__main__":
    main()
