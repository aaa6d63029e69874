#!/usr/bin/env python3
"""Checks the rules of the source tree that no compiler checks."""

import re
import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include" / "windrow"

# What each folder stands on. It may also include whatever those stand on.
STANDS_ON = {
    "core": [],
    "tensor": ["core"],
    "simd": ["core"],
    "flatbuffers": ["core"],
    "kernels": ["tensor", "simd"],
    "graph": ["tensor"],
    "formats": ["flatbuffers", "graph"],
    "ops": ["formats", "kernels"],
    "exec": ["ops"],
    "interop": ["tensor"],
    "train": ["exec"],
    "tflm": ["exec"],
    "c": ["exec"],
    "host": ["exec", "train"],
}
NEEDS_A_HOST = re.compile(
    r"#include <(cstdio|filesystem|\w*stream|map|memory|mutex|set|string|thread|vector)>"
)
NAMES_A_BACK_END = re.compile(
    r"xsimd(::|/)|\b_mm\d*_[a-z]|<(immintrin|arm_\w+)\.h>|\b__(ARM_|AVX|SSE|aarch64|x86_64)|\basm\b"
)
TESTS_A_FEATURE = re.compile(r"\b__(ARM_|AVX|SSE|FMA|F16C|BMI|FP_FAST|aarch64|x86_64)\w*")
MAY_TEST_FEATURES = ("simd/isa.hpp", "simd/cpu.hpp")
CODE_SAMPLE = re.compile(
    r"^(?:<!-- sample: (\S+) -->\n)?```([\w+]*)\n(.*?)^```", re.MULTILINE | re.DOTALL
)


def reachable(folder: str) -> set[str]:
    return {folder}.union(*(reachable(below) for below in STANDS_ON[folder]))


def header_faults() -> Iterator[str]:
    for header in sorted(HEADERS.glob("*/**/*.hpp")):
        name = header.relative_to(HEADERS)
        folder, text = name.parts[0], header.read_text()
        code = re.sub(r"//.*", "", text)
        if not text.startswith("/// \\file\n"):
            yield f"{name} does not open with its promise"
        for included in re.findall(r"#\s*include <windrow/(\w+)", code):
            if included not in reachable(folder):
                yield f"{name} includes {included}, which is above it"
        may_need_a_host = folder == "host" or name.as_posix() == "tflm/port.hpp"  # It prints.
        if not may_need_a_host and (found := NEEDS_A_HOST.search(code)):
            yield f"{name} has {found[0]}, which belongs in host/"
        if folder != "simd" and (found := NAMES_A_BACK_END.search(code)):
            yield f"{name} has {found[0]}, which belongs in simd/"
        if name.as_posix() not in MAY_TEST_FEATURES and (found := TESTS_A_FEATURE.search(code)):
            yield f"{name} tests {found[0]}: name it in simd/isa.hpp, so that the namespace does"


def macro_clashes() -> Iterator[str]:
    """Reads every branch of every header, which no one compiler does."""
    hostile = (ROOT / "tests" / "packaging" / "hostile_macros.h").read_text()
    macros = re.findall(r"#define (\w+)(\(?)", hostile)
    use = re.compile("|".join(rf"\b{name}\b" + (r"\s*\(" if call else "") for name, call in macros))
    for header in sorted(HEADERS.rglob("*.hpp")):
        code = re.sub(r'//.*|/\*.*?\*/|"(\\.|[^"\\\n])*"', "", header.read_text())
        code = re.sub(r"#ifndef [a-z]+\b.*?#endif|#undef \w+", "", code, flags=re.DOTALL)
        for name in sorted(set(use.findall(code))):
            yield f"{header.relative_to(HEADERS)} has `{name}`, a macro in Arduino, Windows or Qt"


def hidden_names() -> Iterator[str]:
    """Code in `detail` would find one name or the other, by the order of the includes."""
    names: dict[str, set[str]] = {"windrow": set(), "windrow::detail": set()}
    for header in HEADERS.rglob("*.hpp"):
        opened = []
        for line in header.read_text().splitlines():
            if found := re.match(r"namespace ([\w:]+) \{", line):
                opened.append(found[1])
            elif line.startswith("}  // namespace") and "WINDROW_ISA" not in line:
                opened.pop()
            elif found := re.match(r"(?:struct|class|using|concept|enum class) (\w+)", line):
                names.get("::".join(opened), set()).add(found[1])
    for name in sorted(names["windrow"] & names["windrow::detail"]):
        yield f"detail::{name} hides the public {name}"


def lost_headers() -> Iterator[str]:
    for released in sorted((ROOT / "tests" / "api").glob("headers_*.txt")):
        for path in released.read_text().split():
            if not (HEADERS.parent / path).is_file():
                yield f"{path} is in {released.name}, so it must stay"


def edited_records() -> Iterator[str]:
    """A release's examples and tests show that its users' code still builds, if left unedited."""
    for record in sorted((ROOT / "tests" / "api").glob("unedited_*.sha256")):
        for digest, path in map(str.split, record.read_text().splitlines()):
            file = ROOT / path
            if not file.is_file() or sha256(file.read_bytes()).hexdigest() != digest:
                yield f"{path} is in {record.name}, so it must stay as it was: add a file instead"


def unindented(text: str) -> str:
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


def page_faults() -> Iterator[str]:
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        name, text = page.relative_to(ROOT), page.read_text()
        for source, language, sample in CODE_SAMPLE.findall(text):
            first_line = sample.partition("\n")[0]
            if not source:
                if language in ("cpp", "c++"):
                    yield f"{name}: no source is named for the sample `{first_line}`"
            elif not (ROOT / source).is_file():
                yield f"{name}: {source} does not exist"
            elif unindented(sample) not in unindented((ROOT / source).read_text()):
                yield f"{name}: {source} does not hold the sample `{first_line}`"
        prose = re.sub(r"`[^`]*`", "", CODE_SAMPLE.sub("", text))
        for link in re.findall(r"\]\(([^):#]+)[#)]", prose):
            if not (page.parent / link).exists():
                yield f"{name} links to {link}, which does not exist"


def unbuilt_files() -> Iterator[str]:
    for folder, pattern in [("tests", "**/*_test.cpp"), ("examples", "*.cpp"), ("bench", "*.cpp")]:
        listed = re.findall(r"'([\w/]+)(?:\.cpp)?'", (ROOT / folder / "meson.build").read_text())
        for source in sorted((ROOT / folder).glob(pattern)):
            if source.relative_to(ROOT / folder).with_suffix("").as_posix() not in listed:
                yield f"{source.relative_to(ROOT)} is not in {folder}/meson.build"


if __name__ == "__main__":
    of_headers = header_faults, macro_clashes, hidden_names, lost_headers
    checks = *of_headers, edited_records, page_faults, unbuilt_files
    faults = [fault for check in checks for fault in check()]
    sys.exit("\n".join(faults) or None)
