"""`windrow.Model`."""

import gc
import os
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from cases import Array, Case, Refused, Runs, every_case
from installed import FIXTURES, HERE, ROOT, SEEDS, WAVEFORMS, call

import windrow

FRAME_MIX = ROOT / "examples/models/frame_mix_f32.tflite"


def frames(seed: int = 0) -> Array:
    return np.random.default_rng(seed).standard_normal((1, 64, 40), np.float32)


def mixed(x: Array) -> Array:
    """What the frame-mix model computes."""
    return (x[:, 0::2] + x[:, 1::2]).reshape(1, -1)


def run_case(case: Case, runs: Runs) -> Runs:
    try:
        model = windrow.Model(case.model, signature=case.signature)
        for index, array in enumerate(runs[0]):
            model.resize(index, array.shape)
        return [list(model.run(*inputs)) for inputs in runs]
    except (windrow.Error, TypeError) as error:
        raise Refused(error) from error


@every_case()
def test_conformance(case: Case) -> None:
    case.check(run_case)


def test_the_example() -> None:
    assert call(sys.executable, ROOT / "examples/python/waveforms.py", WAVEFORMS) == "square: 91%\n"


def test_the_package_is_typed(tmp_path: Path) -> None:
    script = tmp_path / "script.py"
    script.write_text("import windrow\nsize: str = windrow.Model('a').inputs[0].shape[0]\n")
    said = call(
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        script,
        ROOT / "examples/python/waveforms.py",
        status=1,
        cwd=tmp_path,
    )
    assert 'script.py:2: error: Incompatible types in assignment (expression has type "int"' in said
    assert "Found 1 error" in said


def test_ports_are_described() -> None:
    model = windrow.Model(WAVEFORMS)
    (given,), (got,) = model.inputs, model.outputs
    assert (given.dtype, given.shape, given.zero_point) == (np.int8, (1, 1, 128, 1), -1)
    assert repr(got) == (
        "Tensor(name='output_0', dtype=int8, shape=(1, 5), scale=0.00390625, zero_point=-128)"
    )


@pytest.mark.parametrize(
    "form",
    [
        str,
        Path,
        Path.read_bytes,
        lambda path: bytearray(path.read_bytes()),
        lambda path: memoryview(b"." + path.read_bytes())[1:],
    ],
)
def test_any_source(form: Any) -> None:
    assert np.array_equal(windrow.Model(form(FRAME_MIX)).run(frames())[0], mixed(frames()))


def test_each_back_end_and_thread_count_gives_the_same_integers() -> None:
    x = np.random.default_rng(1).integers(-128, 128, (1, 1, 128, 1), np.int8)
    (wanted,) = windrow.Model(WAVEFORMS).run(x)
    for name in windrow.back_ends():
        model = windrow.Model(WAVEFORMS, back_end=name, threads=3)
        assert model.back_end == name
        assert np.array_equal(model.run(x)[0], wanted)


def test_outputs_outlive_the_model_its_bytes_and_later_runs() -> None:
    content = bytearray(FRAME_MIX.read_bytes())
    model = windrow.Model(content)
    content[:] = bytes(len(content))
    outputs = [model.run(frames(seed))[0] for seed in range(3)]
    port = model.outputs[0]
    del model
    gc.collect()
    assert all(np.array_equal(each, mixed(frames(seed))) for seed, each in enumerate(outputs))
    assert port.shape == (1, 1280)


def test_out_is_written_in_place_and_inputs_are_left_alone() -> None:
    model, x, y = windrow.Model(FRAME_MIX), frames(), np.empty((1, 1280), np.float32)
    x.flags.writeable = False
    assert model.run(x, out=y)[0] is y and model.run(x, out=[y])[0] is y
    assert np.array_equal(y, mixed(frames())) and np.array_equal(x, frames())


def test_dense_inputs_are_not_copied() -> None:
    """A copy could not overlap the output."""
    x = frames()
    with pytest.raises(windrow.Error, match="output 0.*overlap"):
        windrow.Model(FRAME_MIX).run(x, out=x.reshape(1, -1)[:, :1280])


def test_any_layout_of_an_input_gives_the_same() -> None:
    model, rng = windrow.Model(FRAME_MIX), np.random.default_rng(2)
    wide = rng.standard_normal((1, 200, 130), np.float32)
    steps = rng.choice([-3, -2, -1, 1, 2, 3], (30, 2))
    views = [wide[:, ::rows, ::columns][:, :64, :40] for rows, columns in steps]
    misaligned = np.frombuffer(b"." + frames().tobytes(), np.float32, offset=1).reshape(1, 64, 40)
    views += [np.asfortranarray(frames()), frames().astype(">f4"), misaligned]
    for x in [*views, np.broadcast_to(np.float32(2), (1, 64, 40))]:
        assert np.array_equal(model.run(x)[0], mixed(x))


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("inputs", "out", "kind", "words"),
    [
        ([], None, TypeError, "expected 1 input array, got 0"),
        ([frames(), frames()], None, TypeError, "got 2"),
        ([None], None, TypeError, "got object"),
        (["text"], None, TypeError, "expected float32"),
        ([frames().astype(float)], None, TypeError, r"float32 \(1, 64, 40\), got float64"),
        ([frames()[0]], None, windrow.Error, r"got float32 \(64, 40\)"),
        ([frames()[:, 1:]], None, windrow.Error, r"got float32 \(1, 63, 40\)"),
        ([np.zeros([1] * 12, np.float32)], None, windrow.Error, "input 0"),
        ([frames()], 3, TypeError, "not iterable"),
        ([frames()], [[0.0]], TypeError, "NumPy arrays"),
        ([frames()], [], TypeError, "expected 1 output"),
        ([frames()], np.zeros((1, 1280)), TypeError, "got float64"),
        ([frames()], np.zeros((1, 1279), np.float32), windrow.Error, "1279"),
        ([frames()], np.zeros((1, 2560), np.float32)[:, ::2], windrow.Error, "contiguous"),
        ([frames()], np.zeros((1, 1280), ">f4"), windrow.Error, "byte order"),
        ([frames()], read_only(np.zeros((1, 1280), np.float32)), windrow.Error, "writable"),
    ],
)
def test_a_wrong_argument_is_named(inputs: Any, out: Any, kind: Any, words: str) -> None:
    model = windrow.Model(FRAME_MIX)
    with pytest.raises(kind, match=words):
        model.run(*inputs, out=out)
    assert np.array_equal(model.run(frames())[0], mixed(frames()))


@pytest.mark.parametrize(
    ("source", "options", "kind", "words"),
    [
        (None, {}, TypeError, "incompatible|expected a path"),
        (7, {}, TypeError, "expected a path or a file's bytes, got int"),
        (b"", {}, windrow.Error, "empty"),
        ("no such file", {}, windrow.Error, "no such file: cannot read"),
        (os.fsdecode(b"caf\xe9"), {}, windrow.Error, "cannot read"),
        ("", {}, windrow.Error, "the path is empty"),
        (f"{FRAME_MIX}\0", {}, windrow.Error, "the path holds a null"),
        (FIXTURES / "unsupported.tflite", {}, windrow.Error, "unsupported"),
        (FRAME_MIX, {"threads": 0}, windrow.Error, "threads: expected 1 to"),
        (FRAME_MIX, {"back_end": "z80"}, windrow.Error, 'no back end is named "z80"'),
        (FRAME_MIX, {"signature": "x"}, windrow.Error, 'no signature is named "x"'),
        (FRAME_MIX, {"max_bytes": 100}, windrow.Error, "memory cap"),
        (FRAME_MIX, {"max_bytes": -1}, TypeError, "incompatible"),
    ],
)
def test_a_wrong_source_is_named(source: Any, options: Any, kind: Any, words: str) -> None:
    with pytest.raises(kind, match=words):
        windrow.Model(source, **options)


@pytest.mark.parametrize(
    ("index", "shape"), [(1, [1]), (-1, [1]), (0, [-2]), (0, [1] * 9), (0, [2**40] * 2)]
)
def test_a_wrong_resize_changes_nothing(index: int, shape: list[int]) -> None:
    model = windrow.Model(FRAME_MIX)
    with pytest.raises(windrow.Error):
        model.resize(index, shape)
    assert model.inputs[0].shape == (1, 64, 40)


def test_an_open_axis_follows_the_array() -> None:
    model = windrow.Model(HERE / "two_signatures.tflite", signature="scale")
    for rows in (4, 1, 0, 7):
        given = {"x": np.arange(rows * 2, dtype=np.float32).reshape(rows, 2), "by": np.float32(3)}
        outputs = model.run(*(given[port.name] for port in model.inputs))
        got = {port.name: array for port, array in zip(model.outputs, outputs, strict=True)}
        assert np.array_equal(got["y"], given["x"] * 3 + [10, 20])
        assert model.outputs[0].shape == (rows, 2)


def test_reset_starts_a_stream_again() -> None:
    model = windrow.Model(SEEDS / "variable_ring_buffer_int8.tflite")
    x = np.full(model.inputs[0].shape, 50, np.int8)
    first, second = model.run(x)[0], model.run(x)[0]
    model.reset()
    assert not np.array_equal(first, second) and np.array_equal(model.run(x)[0], first)


def test_threads_may_share_a_model() -> None:
    model = windrow.Model(FRAME_MIX)

    def is_right(seed: int) -> bool:
        x = frames(seed)
        return all(np.array_equal(model.run(x)[0], mixed(x)) for _ in range(200))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, range(8)))


@pytest.mark.parametrize("runs", [0, 3])
def test_a_forked_child_may_run_and_drop_a_model_with_threads(runs: int) -> None:
    model = windrow.Model(WAVEFORMS, threads=3)
    x = np.random.default_rng(3).integers(-128, 128, (500, 1, 128, 1), np.int8)
    model.resize(0, x.shape)
    (wanted,) = model.run(x)
    time.sleep(0.05)  # For the workers to fall asleep.
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.alarm(30)
            for _ in range(runs):
                assert np.array_equal(model.run(x)[0], wanted)
            del model
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_the_lock_is_released_while_running() -> None:
    """With no forced switches, the other thread gets a turn only if a run gives it one."""
    model, x = windrow.Model(WAVEFORMS), np.zeros((2000, 1, 128, 1), np.int8)
    model.resize(0, x.shape)
    go, turns, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: turns.append(go.wait()))
    other.start()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(model.run(x) and turns for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_damaged_files_run_or_raise() -> None:
    rng, outcomes = random.Random(4), set()
    seeds = [path.read_bytes() for path in sorted(SEEDS.glob("*.tflite"))]
    for _ in range(1500):
        content = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(content))] = rng.randrange(256)
        try:
            model = windrow.Model(content, max_bytes=1 << 20)
            assert all(repr(port) for port in model.inputs + model.outputs)
            if all(np.prod(port.shape, dtype=float) < 1e6 for port in model.inputs + model.outputs):
                model.run(*(np.ones(port.shape, port.dtype) for port in model.inputs))
                outcomes.add("ran")
            windrow.Interpreter(model_content=content).get_tensor_details()
        except windrow.Error:
            outcomes.add("refused")
    assert outcomes == {"ran", "refused"}
