"""The conformance cases, whose outputs other runtimes recorded."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pytest
from installed import ROOT
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Runs = list[list[Array]]  # For each run, its inputs or its outputs.

FOLDER = Path(os.environ.get("WINDROW_CONFORMANCE", ROOT.parent / "shared/conformance")).resolve()
# All but the folder of shared models, and those about the program's own flags and files.
SUITES = {folder.name for folder in FOLDER.glob("*/") if folder.is_dir()} - {
    "models",
    "npy-forms",
    "training",
}

needs_cases = pytest.mark.skipif(not FOLDER.is_dir(), reason=f"there are no cases in {FOLDER}")


class Refused(Exception):
    """What an interface under test raises for a refusal, with its message."""


@dataclass
class Case:
    folder: Path
    spec: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.folder.parent.name}/{self.folder.name}"

    @property
    def model(self) -> Path:
        return self.folder / (self.spec.get("model") or next(self.folder.glob("model.*")).name)

    @property
    def signature(self) -> str | None:
        flags: list[str] = self.spec.get("flags", [])
        return flags[flags.index("--signature") + 1] if "--signature" in flags else None

    @property
    def is_refusal(self) -> bool:
        return self.spec.get("expect") == "refusal"

    def runs(self, side: str) -> Runs:
        paths = sorted(
            self.folder.glob(f"{side}_*.npy"), key=lambda path: int(path.stem.split("_")[1])
        )
        arrays = [np.load(path) for path in paths]
        if "--sequence" not in self.spec.get("flags", []):
            return [arrays]
        return [[np.asarray(each) for each in run] for run in zip(*arrays, strict=True)]

    def check(self, run: Callable[["Case", Runs], Runs]) -> None:
        if self.is_refusal:
            with pytest.raises(Refused) as refusal:
                run(self, self.runs("input"))
            message = str(refusal.value).replace(str(self.folder), "").lower()
            assert any(word.lower() in message for word in self.spec.get("mentions") or [""]), (
                message
            )
            return
        tolerance = {"atol": self.spec.get("abs", 0), "rtol": self.spec.get("rel", 0)}
        for got, wanted in zip(run(self, self.runs("input")), self.runs("output"), strict=True):
            for one, other in zip(got, wanted, strict=True):
                assert (one.dtype, one.shape) == (other.dtype, other.shape)
                if any(tolerance.values()):
                    np.testing.assert_allclose(one, other, **tolerance)
                else:
                    np.testing.assert_array_equal(one, other)


def named(name: str) -> Case:
    return Case(FOLDER / name, json.loads((FOLDER / name / "case.json").read_text()))


def every_case(wanted: Callable[[Case], bool] = lambda _: True) -> pytest.MarkDecorator:
    """Gives a test each wanted case in turn, as `case`."""
    paths = sorted(path.parent for suite in SUITES for path in FOLDER.glob(f"{suite}/*/case.json"))
    cases = (named(str(path.relative_to(FOLDER))) for path in paths)
    return pytest.mark.parametrize("case", list(filter(wanted, cases)), ids=str)
