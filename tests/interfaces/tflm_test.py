"""TensorFlow Lite Micro's interface on the host, and its example on the Cortex-M4."""

import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
import tflm_cases
from boards import M4, run, symbols
from cases import Case, every_case, named, needs_cases
from images import GCC, build
from installed import C99, CXX, HERE, PREFIX, ROOT, WAVEFORMS, call, embed

INCLUDE = f"-I{PREFIX / 'include/windrow-tflm'}"  # The one path that an application adds.
# The kernel tables have their own tests, and the scalar ones are quickest to compile.
QUICK = [*CXX, INCLUDE, "-DWINDROW_NO_SIMD"]


@pytest.fixture(scope="module")
def every_operator(tmp_path_factory: pytest.TempPathFactory) -> Path:
    made = tmp_path_factory.mktemp("tflm") / "every_operator.o"
    call(*QUICK, "-Wdouble-promotion", "-Og", "-c", HERE / "tflm/every_operator.cpp", "-o", made)
    return made


def test_clang_is_silent_under_that_projects_warnings() -> None:
    warnings = ["-Wall", "-Wextra", "-Wdouble-promotion", "-Wshadow", "-Wvla", "-Werror"]
    source = HERE / "tflm/every_operator.cpp"
    call("clang++-19", "-std=c++20", INCLUDE, *warnings, "-fsyntax-only", source)


def runner(program: Path) -> Callable[[bytes], str]:
    return lambda request: subprocess.run(
        program, input=request, capture_output=True, check=True, timeout=120
    ).stderr.decode()


@pytest.fixture(scope="module")
def on_host(every_operator: Path) -> Callable[[bytes], str]:
    program = every_operator.with_name("run_on_host")
    call(*QUICK, HERE / "tflm/run_on_host.cpp", every_operator, "-o", program)
    return runner(program)


@every_case(tflm_cases.is_for_firmware)
def test_conformance(case: Case, on_host: Callable[[bytes], str]) -> None:
    tflm_cases.check(case, on_host)


@needs_cases
@pytest.mark.parametrize(("name", "arena"), tflm_cases.ARENAS)
def test_the_examples_arenas_suffice(
    name: str, arena: int, on_host: Callable[[bytes], str]
) -> None:
    tflm_cases.check(named(name), on_host, arena)


@needs_cases
def test_they_suffice_with_this_cpus_vectors(tmp_path: Path) -> None:
    sources = f"-include{HERE}/tflm/example_operators.cpp", HERE / "tflm/run_on_host.cpp"
    call(*CXX, INCLUDE, "-march=native", *sources, cwd=tmp_path)
    for name, arena in tflm_cases.ARENAS:
        if re.search("speech|person", name):
            for size in (arena, 0):
                tflm_cases.check(named(name), runner(tmp_path / "a.out"), size)


def test_behaviour(every_operator: Path) -> None:
    program, source = every_operator.with_name("behaviour"), HERE / "tflm/behaviour.cpp"
    call(*QUICK, "-fsanitize=address", source, every_operator, "-o", program)
    assert "Status: SUCCESS" in call(program, cwd=ROOT)


def test_an_application_keeps_its_own_port(tmp_path: Path) -> None:
    call(*QUICK, HERE / "tflm/own_port.cpp", cwd=tmp_path)
    lines = call(tmp_path / "a.out", status=1).replace(f"{HERE}/", "").split("<\r\n")
    assert lines[:3] == ["<100% %s", "<Testing Clock", "<Testing Wrong"]
    assert lines[3].startswith("<(1) > (2) failed at tflm/own_port.cpp:")
    assert lines[4:] == ["<1/2 tests passed", "<~~~SOME TESTS FAILED~~~\n", ""]


@pytest.mark.parametrize(
    ("flags", "percent"),
    [
        ([], "%%"),
        (["-DWINDROW_TFLM_PLAIN_DEBUG_LOG", "-includetensorflow/lite/micro/debug_log.h"], "%"),
    ],
)
def test_an_older_port_gets_finished_text(tmp_path: Path, flags: list[str], percent: str) -> None:
    (tmp_path / "port.cpp").write_text("""
        #include <cstdio>
        extern "C" void DebugLog(const char* text) { std::fputs(text, stdout); }
    """)
    (tmp_path / "main.cpp").write_text("""
        #include "tensorflow/lite/micro/micro_log.h"
        int main() { MicroPrintf("%s %247.1f%%", "score", 2.5); }
    """)
    call(*QUICK, *flags, "port.cpp", "main.cpp", cwd=tmp_path)
    assert call(tmp_path / "a.out") == f"score {2.5:247}{percent}\r\n"


def test_a_suite_tells_each_check_that_fails(tmp_path: Path) -> None:
    call(*QUICK, HERE / "tflm/test_suite.cpp", cwd=tmp_path)
    said = re.sub(r" failed at .*test_suite.cpp:\d+", ":", call(tmp_path / "a.out", status=1))
    assert said.replace("\r\n  with", "").splitlines() == [
        *("[ RUN      ] Counted.Expected", "counted to 4", "[       OK ] Counted.Expected"),
        *("[ RUN      ] Counted.Stopped", "kTfLiteError == kTfLiteOk: 1 0", "counted to 1"),
        *("[  FAILED  ] Counted.Stopped", "[ RUN      ] Checks.Wrong", "nothing:", "!(1):"),
        *("INT8_MIN == 3: -128 3", "4U != 4U: 4 4", "5 < 5: 5 5", "7 <= 6: 7 6", "8 > 8: 8 8"),
        *("8 >= 9: 8 9", 'yes == "ye": yes ye', "nothing != nothing: null null"),
        *("1.0F near 1.5F: 1 1.5 0.25", "0.0F near 0x1p-20F: 0 9.53674316e-07 4.76837158e-07"),
        *("added:", "last:", "[  FAILED  ] Checks.Wrong"),
        *("[ RUN      ] Counted.Asserted", "counted to 4", "[       OK ] Counted.Asserted"),
        *("2/4 tests passed", "~~~SOME TESTS FAILED~~~", ""),
    ]


def test_every_path_compiles_with_clang_and_without_text(tmp_path: Path) -> None:
    folder = PREFIX / "include/windrow-tflm"
    paths = sorted(each.relative_to(folder) for each in (folder / "tensorflow").rglob("*.h"))
    (tmp_path / "all.cpp").write_text("".join(f'#include "{each}"\n' for each in paths))
    flags = [
        "-DTF_LITE_STRIP_ERROR_STRINGS",
        "-DTF_LITE_STATIC_MEMORY",
        "-DNDEBUG",
        "-DWINDROW_TFLM_WORKSPACE_BYTES=0",
        "-fsyntax-only",
    ]
    call("clang++", *QUICK[1:], *flags, tmp_path / "all.cpp")
    (tmp_path / "plain.c").write_text(
        '#include "tensorflow/lite/c/common.h"\nTfLiteTensor tensor;\n'
    )
    call("gcc", *C99, INCLUDE, "-fsyntax-only", tmp_path / "plain.c")


def test_the_example_on_the_m4_links_only_what_it_adds(tmp_path: Path) -> None:
    embed(WAVEFORMS, "waveforms_int8_tflite", tmp_path / "waveforms_int8.hpp")
    flags = ["-Os", "-fdata-sections", "-Dmain=application_main", INCLUDE, f"-I{tmp_path}"]
    sources = ROOT / "examples/tflm/main.cpp", HERE / "firmware/start_tflm.cpp"
    image = build(M4, GCC, flags, sources[0], tmp_path, sources[1])
    assert run(M4, image) == ["square: 91%"]
    names = " ".join(name for name, _ in symbols(image))
    assert set(re.findall(r"(\w+)::signature", names)) == {
        *("Conv2d", "DepthwiseConv2d", "MaxPool2d", "AveragePool2d", "FullyConnected", "Softmax")
    }
    assert not re.search("Inliner|ObservedRun|armnn::Reader", names)
