"""Each interface, taken into another project from a package or a git URL, runs a model."""

import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from boards import M4, run
from images import BOARDS, GCC, build, cpu_flags
from installed import CXX, HERE, PREFIX, ROOT, WAVEFORMS, call, embed, pkg_config

HEARD = "square: 91%"
PIP = ["env", f"PATH={Path(sys.executable).parent}:{os.environ['PATH']}", "pip"]
OFFLINE = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
# One table shows as much about packaging as four.
QUICK = ["-Csetup-args=-Dtables=best", "-Ccompile-args=-j1"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The working tree, as one commit."""
    folder = tmp_path_factory.mktemp("repository")
    call("git", "init", "-q", "-b", "main", folder)
    call("git", f"--work-tree={ROOT}", "add", "-A", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    call("git", *author, "commit", "-qm", "Snapshot", cwd=folder)
    call("git", "checkout", "-q", ".", cwd=folder)
    return folder


@pytest.fixture
def project(tmp_path: Path) -> Path:
    shutil.copytree(HERE / "consumer", tmp_path, dirs_exist_ok=True)
    for example in ("tflm/main.cpp", "c/host.c", "python/waveforms.py"):
        shutil.copy(ROOT / "examples" / example, tmp_path)
    embed(WAVEFORMS, "waveforms_int8_tflite", tmp_path / "waveforms_int8.hpp")
    return tmp_path


def run_python(project: Path) -> None:
    python = ["env", "PYTHONPATH=site", sys.executable]
    assert call(*python, "waveforms.py", WAVEFORMS, cwd=project).strip() == HEARD
    assert {each.name.split("-")[0] for each in (project / "site").iterdir()} == {"windrow"}


def test_pip_from_a_git_url(repository: Path, project: Path) -> None:
    url = f"git+{repository.as_uri()}"
    call(*PIP, "install", *OFFLINE, *QUICK, "--target", "site", url, cwd=project)
    run_python(project)


def test_pip_from_a_wheel_of_a_checkout(repository: Path, project: Path) -> None:
    call(*PIP, "wheel", *OFFLINE, *QUICK, repository, cwd=project)
    call(*PIP, "install", *OFFLINE, "--target", "site", *project.glob("*.whl"), cwd=project)
    run_python(project)


def test_meson_from_a_git_url(repository: Path, project: Path) -> None:
    (project / "subprojects").mkdir()
    (project / "subprojects/windrow.wrap").write_text(
        f"[wrap-git]\nurl = {repository.as_uri()}\nrevision = main\n"
        "[provide]\ndependency_names = windrow-tflm, windrow-c\n"
    )
    options = ["-Dwindrow:shared_library=enabled", "-Dwindrow:tables=best", "-Doptimization=1"]
    call("meson", "setup", "build", "--wrap-mode=forcefallback", *options, cwd=project)
    call("ninja", "-j1", "-C", project / "build")
    assert call(project / "build/application").strip() == HEARD
    assert call(project / "build/host", WAVEFORMS).strip() == HEARD


@pytest.mark.parametrize("variable", ["CMAKE_PREFIX_PATH", "WINDROW_CHECKOUT"])
def test_cmake(variable: str, repository: Path, project: Path) -> None:
    place = PREFIX if variable == "CMAKE_PREFIX_PATH" else repository
    call("cmake", "-B", "build", f"-D{variable}={place}", cwd=project)
    call("cmake", "--build", "build", cwd=project)
    assert call(project / "build/application").strip() == HEARD


def test_pkg_config(project: Path) -> None:
    call(*CXX, *pkg_config("--cflags", "windrow-tflm"), "main.cpp", cwd=project)
    assert call(project / "a.out").strip() == HEARD


def test_one_path_into_a_checkout(repository: Path, project: Path) -> None:
    call("clang++", *CXX[1:], f"-I{repository / 'tflm'}", "main.cpp", cwd=project)
    assert call(project / "a.out").strip() == HEARD


def test_the_embedded_library(repository: Path, project: Path) -> None:
    archive = call(repository / "tools/pack_embedded.py", project).strip()
    offline = [f"PLATFORMIO_CORE_DIR={project / 'pio'}", "PLATFORMIO_SETTING_ENABLE_TELEMETRY=no"]
    call(
        "env",
        *offline,
        sys.executable,
        "-m",
        "platformio",
        "pkg",
        "pack",
        archive,
        "-o",
        project / "packed.tar.gz",
    )
    with tarfile.open(project / "packed.tar.gz") as packed:
        packed.extractall(project / "library", filter="data")

    sketch = project / "library/examples/Waveforms/Waveforms.ino"
    source = sketch.with_suffix(".cpp")
    source.write_text(f"#include <Arduino.h>\n{sketch.read_text()}")
    flags = [f"-I{project / 'library/src'}", f"-I{HERE / 'firmware/arduino'}"]
    image = build(M4, GCC, ["-Os", *flags], source, project, HERE / "firmware/start_sketch.cpp")
    assert run(M4, image) == [HEARD]

    flags += ["-std=gnu++20", f"-I{BOARDS}", "-include", "TensorFlowLite.h", "-fsyntax-only"]
    call(GCC, *cpu_flags(M4), *flags, project / "main.cpp")
