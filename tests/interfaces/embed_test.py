"""`windrow embed --c`, called from C99 on the Cortex-M4 and on the host."""

from pathlib import Path

import pytest
from boards import M4, run
from cases import Array, named, needs_cases
from images import GCC, build, cpu_flags
from installed import C99, CXX, FIXTURES, HERE, PREFIX, ROOT, SEEDS, WAVEFORMS, WINDROW, call

import windrow


def run_on_m4(main: Path, generated: Path) -> None:
    """The image must succeed, and link no heap, exceptions or static constructor."""
    folder, made = generated.parent, generated.with_name("main.o")
    flags = [*cpu_flags(M4), *C99, "-Dmain=c_main", f"-I{folder}"]
    call("arm-none-eabi-gcc", *flags, "-c", main, "-o", made)
    options = ["-O2", f"-I{PREFIX / 'include'}", f"-Wl,{made}"]
    run(M4, build(M4, GCC, options, HERE / "firmware/start_c.cpp", folder, generated))


def test_the_example_on_the_m4(tmp_path: Path) -> None:
    call(WINDROW, "embed", WAVEFORMS, "--c", "waveforms", cwd=tmp_path)
    run_on_m4(ROOT / "examples/c/firmware.c", tmp_path / "waveforms.cpp")


def braces(runs: list[list[Array]]) -> str:
    return str([run[0].ravel().tolist() for run in runs]).replace("[", "{").replace("]", "}")


@needs_cases
def test_a_stream_is_exact_on_the_m4_and_starts_again(tmp_path: Path) -> None:
    case = named("tflite-state/streaming-int8")
    call(WINDROW, "embed", case.model, "--c", "stream", "--output-dir", tmp_path / "new")
    (tmp_path / "main.c").write_text(f"""
        #include "stream.h"
        const stream_input_0 inputs[][STREAM_INPUT_0_SIZE] = {braces(case.runs("input"))};
        const stream_output_0 wanted[][STREAM_OUTPUT_0_SIZE] = {braces(case.runs("output"))};
        int main(void) {{
          stream_output_0 got[STREAM_OUTPUT_0_SIZE];
          for (int pass = 0; pass < 2; ++pass, stream_reset())
            for (size_t run = 0; run < sizeof inputs / sizeof *inputs; ++run) {{
              if (stream_run(inputs[run], got) != STREAM_OK) return 1;
              for (int i = 0; i < STREAM_OUTPUT_0_SIZE; ++i)
                if (got[i] != wanted[run][i]) return 2;
            }}
          return 0;
        }}
    """)
    run_on_m4(tmp_path / "main.c", tmp_path / "new/stream.cpp")


def test_wrong_arguments_get_codes_and_names_stay_text(tmp_path: Path) -> None:
    content = (SEEDS / "gather_nd_i32_int64_indices.tflite").read_bytes()
    name = windrow.Model(content).inputs[0].name.encode()
    stored = len(name).to_bytes(4, "little") + name
    awkward = '"\\\né1??/*/'.encode()[: len(name)]
    (tmp_path / "model").write_bytes(content.replace(stored, stored[:4] + awkward.ljust(len(name))))
    call(WINDROW, "embed", "model", "--c", "gather", cwd=tmp_path)
    call(*CXX, f"-I{PREFIX / 'include'}", "-O1", "-c", "gather.cpp", cwd=tmp_path)
    call("gcc", *C99, "-I.", HERE / "c/embedded_arguments.c", "gather.o", cwd=tmp_path)
    assert call(tmp_path / "a.out").rstrip(" ") == awkward.decode()


def test_a_signature_can_be_chosen(tmp_path: Path) -> None:
    model = HERE / "two_signatures.tflite"
    call(WINDROW, "embed", model, "--c", "scale", "--signature", "scale", cwd=tmp_path)
    assert '_NAME "doubled"' in (tmp_path / "scale.h").read_text()
    call(*CXX, f"-I{PREFIX / 'include'}", "-fsyntax-only", "scale.cpp", cwd=tmp_path)


def test_it_replaces_only_its_own_files(tmp_path: Path) -> None:
    (tmp_path / "app.cpp").write_text("int main() {}\n")
    assert "app.cpp: exists" in call(
        WINDROW, "embed", WAVEFORMS, "--c", "app", status=1, cwd=tmp_path
    )
    assert [each.read_text() for each in tmp_path.iterdir()] == ["int main() {}\n"]
    for _ in range(2):
        call(WINDROW, "embed", WAVEFORMS, "--c", "net", cwd=tmp_path)


@pytest.mark.parametrize(
    ("model", "name", "status", "words"),
    [
        (WAVEFORMS, "my-net", 2, "identifier"),
        (WAVEFORMS, "../net", 2, "identifier"),
        (WAVEFORMS, "", 2, "identifier"),
        (WAVEFORMS, "features", 1, "features.h would hide the C library's header"),
        (WAVEFORMS, "Signal", 1, "would hide"),
        (FIXTURES / "unsupported.tflite", "net", 1, "unsupported"),
        (FIXTURES / "runtime_slice.tflite", "net", 1, "shapes depend on its inputs"),
    ],
)
def test_a_refusal_writes_nothing(
    tmp_path: Path, model: Path, name: str, status: int, words: str
) -> None:
    assert words in call(WINDROW, "embed", model, "--c", name, status=status, cwd=tmp_path)
    assert not any(tmp_path.iterdir())
