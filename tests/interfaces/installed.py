"""The installation that `run` made, and the ways to build against it."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PREFIX = Path(os.environ["WINDROW_PREFIX"])
WINDROW = PREFIX / "bin/windrow"
WAVEFORMS = ROOT / "examples/models/waveforms_int8.tflite"
FIXTURES = ROOT / "tests/fixtures/models"
SEEDS = ROOT / "tests/fuzz/seeds"
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
C99 = ["-std=c99", "-pedantic", *WARNINGS]
CXX = ["g++", "-std=c++20", "-Wconversion", *WARNINGS]


def call(*command: str | Path, status: int = 0, cwd: Path | None = None) -> str:
    """What the command printed, on either stream."""
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=900
    )
    printed = done.stdout.decode(errors="replace")
    assert done.returncode == status, printed[-4000:]
    return printed


def pkg_config(*arguments: str) -> list[str]:
    folders = [f"--with-path={each}" for each in PREFIX.rglob("pkgconfig")]
    return call("pkg-config", *folders, f"--define-variable=prefix={PREFIX}", *arguments).split()


def embed(model: Path, name: str, header: Path) -> None:
    header.write_text(call(WINDROW, "embed", model, "--name", name))
