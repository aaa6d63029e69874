#!/usr/bin/env python3
"""Checks that misuse does not compile, and that the compiler says why.

usage: check.py COMPILER [FLAG...]

Every .cpp file in this folder must compile as it is. With MISUSE defined, the line under each
`// error: WORDS` must be named by a diagnostic, and some error must contain WORDS. The WORDS of
each `// first lines: WORDS` must come no later than an error's own line: not only in its notes.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["-std=c++20", "-fsyntax-only", "-ftemplate-backtrace-limit=0", f"-I{HERE}/../../include"]


def compile_source(compiler: list[str], source: Path, *flags: str) -> tuple[bool, str]:
    done = subprocess.run([*compiler, *FLAGS, *flags, source], capture_output=True, text=True)
    return done.returncode == 0, done.stderr


def outcomes(compiler: list[str], source: Path) -> Iterator[str]:
    """Gives one string for each check: empty if it passed."""
    compiles, diagnostics = compile_source(compiler, source)
    yield "" if compiles else f"{source.name} does not compile without MISUSE:\n{diagnostics}"

    version = subprocess.run([*compiler, "--version"], capture_output=True, text=True).stdout
    no_limit = "-ferror-limit=0" if "clang" in version else "-fmax-errors=0"
    _, diagnostics = compile_source(compiler, source, "-DMISUSE", no_limit)
    errors = "\n".join(re.findall(r"error: .*", diagnostics))
    headlines = "\n".join(re.findall(r"(?:error: |In instantiation of).*", diagnostics))
    for number, line in enumerate(source.read_text().splitlines(), start=1):
        if wanted := re.fullmatch(r"\s*// first lines: (.*)", line):
            found = wanted[1] in headlines
            yield "" if found else f"{source.name}:{number}: no error starts with: {wanted[1]}"
        if wanted := re.fullmatch(r"\s*// error: (.*)", line):
            place = f"{source.name}:{number + 1}:"
            found = wanted[1] in errors and place in diagnostics
            yield "" if found else f"{place} was not refused with: {wanted[1]}"


def main() -> int:
    compiler = sys.argv[1:] or ["c++"]
    results = [result for source in HERE.glob("*.cpp") for result in outcomes(compiler, source)]
    faults = [result for result in results if result]
    print(*faults, f"{len(results) - len(faults)} passed, {len(faults)} failed", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
