#!/usr/bin/env python3
"""Groups source files into a few translation units, and prints the units' paths.

Parsing the library's headers is most of the cost of linting or compiling a small test, so the
builds and the lint run pay it once for many files. Each file goes inside a namespace of its own,
after all the files' includes. One that cannot is left a unit by itself.
"""

import argparse
import re
from pathlib import Path

INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
NEEDS_GLOBAL_SCOPE = re.compile(
    r"^#define|^#if.*\n#include"  # What it includes depends on macros.
    r"|^namespace [\w:]+ \{|^\w[^(=\n]* \w+::\w+\("  # It defines what is declared elsewhere.
    r'|^extern "C"[^;]*\{|operator new\(|TYPE_TO_STRING',
    re.MULTILINE,
)


def includes(source: Path) -> list[str]:
    """The file's includes, spelled so that they are found from anywhere."""
    lines = INCLUDE.findall(source.read_text())
    for index, line in enumerate(lines):
        if '"' in line and (beside := source.parent / line.split('"')[1]).exists():
            lines[index] = f'#include "{beside.resolve()}"'
    return lines


def unit_text(sources: list[Path]) -> str:
    lines = list(dict.fromkeys(line for source in sources for line in includes(source)))
    for index, source in enumerate(sources):
        lines += [f"namespace file_{index} {{", f'#include "{source.resolve()}"', "}"]
    return "\n".join(lines) + "\n"


def shares(sources: list[Path], count: int) -> list[list[Path]]:
    """Runs of about equal size. Neighbours stay together, since they instantiate the same code."""
    total = sum(source.stat().st_size for source in sources)
    groups: list[list[Path]] = [[] for _ in range(count)]
    before = 0
    for source in sources:
        groups[before * count // total].append(source)
        before += source.stat().st_size
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="print nothing, and leave no file alone")
    parser.add_argument("prefix", help="the units are PREFIX_0.cpp and so on")
    parser.add_argument("count", type=int, help="how many units to share the files among")
    parser.add_argument("sources", type=Path, nargs="+")
    args = parser.parse_args()

    alone = [source for source in args.sources if NEEDS_GLOBAL_SCOPE.search(source.read_text())]
    if alone and args.all:
        parser.error(f"{alone[0]} needs the global scope, so it must be built by itself")
    grouped = sorted(source for source in args.sources if source not in alone)
    for index, group in enumerate(shares(grouped, args.count)):
        unit, text = Path(f"{args.prefix}_{index}.cpp"), unit_text(group)
        unit.parent.mkdir(parents=True, exist_ok=True)
        if not unit.exists() or unit.read_text() != text:
            unit.write_text(text)
        if not args.all:
            print(unit)
    for source in alone:
        print(source)


if __name__ == "__main__":
    main()
