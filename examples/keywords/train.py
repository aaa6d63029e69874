#!/usr/bin/env python3
"""Trains a streaming model that hears "lights on" and "lights off", on synthetic speech.

    python examples/keywords/train.py build/tools/windrow

Needs TensorFlow and espeak-ng. It writes features.tflite, spotter.tflite and speech.wav beside
itself. windrow computes the features, so the model learns from the very bytes that a chip gives it.
"""

import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import tensorflow as tf
from front_end import BANDS, RATE, WINDOW, front_end
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

HERE = Path(__file__).resolve().parent
KEYWORDS = ("lights on", "lights off")  # Classes 1 and 2. Class 0 is anything else.
OTHERS = """lights, on, off, right on, nights, coffee, carry on, take off, light, lighter, flights,
    hello, good morning, what time is it, open the door, yes, no, seven, stop, play some music,
    lights out, it is on, switch, like song, the weather, thank you, nice one, a lot of, louder,
    close the window, one two three, later on, sounds good, lie down, likes, often"""
ACCENTS = ("en-gb", "en-us", "en-gb-scotland", "en-gb-x-rp", "en-029")
SPEAKERS = ("m1", "m2", "m3", "m4", "m5", "m6", "f1", "f2", "f3", "f4", "klatt", "klatt2")
UNHEARD_SPEAKERS = ("m7", "f5")
HOP, CLIP = 320, 100  # In samples, and in hops.
TAPS, CHANNELS = (3, 9, 13, 17), 32
STEP = 1 / 32  # The real value of one step of a feature.
THRESHOLD, RUN = 0.8, 3  # A detection is a score above this for so many hops.


def say(text: str, voice: str, random: np.random.Generator, folder: Path) -> Array:
    speed, pitch = random.integers(130, 200), random.integers(25, 75)
    command = ["espeak-ng", "-v", voice, f"-s{speed}", f"-p{pitch}", "-w", "said.wav", text]
    subprocess.run(command, cwd=folder, check=True)
    with wave.open(str(folder / "said.wav")) as file:
        said, rate = np.frombuffer(file.readframes(-1), np.int16), file.getframerate()
    said = np.trim_zeros(np.where(np.abs(said) > 30, said, 0))
    resampled = np.fft.irfft(np.fft.rfft(said), len(said) * RATE // rate)
    return np.asarray(resampled / np.abs(resampled).max())


def noise(length: int, random: np.random.Generator) -> Array:
    """From white to brown."""
    spectrum = np.fft.rfft(random.normal(size=length))
    tilted = np.fft.irfft(
        spectrum / (20 + np.arange(len(spectrum))) ** random.uniform(0, 1), length
    )
    return np.asarray(tilted / tilted.std())


def record(
    count: int, speakers: tuple[str, ...], random: np.random.Generator, folder: Path
) -> tuple[Array, Array, Array]:
    """Clips of one phrase each in noise; their classes; and the hop at which each phrase ends."""
    voices = ["+".join(pair) for pair in product(ACCENTS, speakers)]
    classes = random.choice(3, count, p=(0.6, 0.2, 0.2))
    clips, ends = [], []
    for kind in classes:
        text = KEYWORDS[kind - 1] if kind else random.choice(OTHERS.split(","))
        said = say(text, random.choice(voices), random, folder)[: (CLIP - 30) * HOP]
        start = random.integers(10 * HOP, (CLIP - 15) * HOP - len(said))
        clip = noise(CLIP * HOP, random) * 10 ** random.uniform(-3.5, -1.5)
        clip[start : start + len(said)] += said
        clips.append(clip * 10 ** random.uniform(3.2, 4.4))
        ends.append((start + len(said)) // HOP)
    return np.array(clips), classes, np.array(ends)


def save_wav(path: Path, samples: Array) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.clip(samples, -32768, 32767).astype("<i2").tobytes())


def stream(clips: Array, folder: Path, *model: str | Path) -> Array:
    """A model's output for each hop of each clip."""
    save_wav(folder / "all.wav", np.append(clips, np.zeros(WINDOW - HOP)))
    flags = ["--input", folder / "all.wav", f"--hop={HOP}", "--max-memory=4GB", "-o", folder]
    subprocess.run([sys.argv[1], "run", *model, *map(str, flags)], check=True)
    return np.asarray(np.load(folder / "output_0.npy").reshape(len(clips), CLIP, -1))


class Spotter(tf.Module):
    """Separable convolutions over time, which see only the past."""

    def __init__(self) -> None:
        self.weights: list[tuple[Any, Any, Any]] = []
        for taps, depth in zip(TAPS, (BANDS, *[CHANNELS] * (len(TAPS) - 1)), strict=True):
            each = tf.Variable(tf.random.normal((taps, 1, depth, 1), stddev=taps**-0.5))
            mix = tf.Variable(tf.random.normal((1, 1, depth, CHANNELS), stddev=(2 / depth) ** 0.5))
            self.weights.append((each, mix, tf.Variable(tf.zeros(CHANNELS))))
        self.dense = tf.Variable(tf.random.normal((1, 1, CHANNELS, 3), stddev=0.05))
        self.bias = tf.Variable(tf.zeros(3))

    def logits(self, x: Any, with_past: Any, weights: Any = lambda variable: variable) -> Any:
        """`x` is [clips, hops, 1, bands]. `with_past(x, layer)` puts earlier hops before it."""
        for layer, (each, mix, bias) in enumerate(self.weights):
            x = tf.nn.depthwise_conv2d(with_past(x, layer), weights(each), [1] * 4, "VALID")
            x = tf.nn.relu(tf.nn.conv2d(x, weights(mix), 1, "VALID") + weights(bias))
        return tf.nn.conv2d(x, weights(self.dense), 1, "VALID") + weights(self.bias)


def train(features: Array, classes: Array, ends: Array, random: np.random.Generator) -> Spotter:
    """A keyword is wanted for eight hops from its end, and either answer will do near them."""
    since = np.arange(CLIP) - ends[:, None]
    wanted = (since >= 0) & (since < 8)
    labels = np.where(wanted, classes[:, None], 0)
    weights = np.where((labels > 0), 4, (classes[:, None] == 0) | (since < -8) | (since > 16))
    spotter, steps = Spotter(), 4000
    optimiser = tf.keras.optimizers.Adam(tf.keras.optimizers.schedules.CosineDecay(0.01, steps))

    def after_silence(x: Any, layer: int) -> Any:
        return tf.pad(x, [(0, 0), (TAPS[layer] - 1, 0), (0, 0), (0, 0)])

    def step(x: Any, y: Any, weight: Any) -> None:
        with tf.GradientTape() as tape:
            logits = spotter.logits(x[:, :, None], after_silence)[:, :, 0]
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits)
            loss = tf.reduce_mean(losses * tf.cast(weight, tf.float32))
        variables = spotter.trainable_variables
        optimiser.apply_gradients(zip(tape.gradient(loss, variables), variables, strict=True))

    compiled = tf.function(step)
    for _ in range(steps):
        batch = random.integers(len(features), size=16)
        compiled(features[batch], labels[batch], weights[batch])
    return spotter


def convert(spotter: Spotter, features: Array) -> bytes:
    """One hop a run. Each layer keeps its past in a variable."""
    module = tf.Module()
    module.past = [
        tf.Variable(tf.zeros((1, taps - 1, 1, each.shape[2])), trainable=False)
        for taps, (each, _, _) in zip(TAPS, spotter.weights, strict=True)
    ]
    frozen = {variable.ref(): variable.numpy() for variable in spotter.trainable_variables}

    def remember(x: Any, layer: int) -> Any:
        window = tf.concat([module.past[layer], x], 1)
        module.past[layer].assign(window[:, 1:])
        return window

    def hop(frame: Any) -> Any:
        logits = spotter.logits(frame, remember, lambda variable: frozen[variable.ref()])
        return tf.nn.softmax(tf.reshape(logits, [3]))

    def frames() -> Iterator[list[Array]]:
        # The two extremes give the input the front end's own scale and zero point.
        extremes = np.array([[-128], [127]], np.float32).repeat(BANDS, 1) * STEP
        for frame in (*extremes, *features[:40].reshape(-1, BANDS)):
            yield [frame.reshape(1, 1, 1, BANDS)]

    function = tf.function(hop).get_concrete_function(tf.TensorSpec((1, 1, 1, BANDS)))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function], module)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = frames
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    converter._experimental_variable_quantization = True
    return bytes(converter.convert())


def report(scores: Array, classes: Array) -> None:
    sure = (scores[..., 1:] + 128.0) / 256 > THRESHOLD
    heard = np.lib.stride_tricks.sliding_window_view(sure, RUN, axis=1).all(-1).any(1)
    said = classes[:, None] == (1, 2)
    print(f"{(heard & said).sum()} of {said.sum()} keywords heard,", end=" ")
    print(f"and {(heard & ~said).sum()} false alarms in {len(classes)} phrases")


def main(folder: Path) -> None:
    tf.keras.utils.set_random_seed(1)
    tf.config.experimental.enable_op_determinism()
    random = np.random.default_rng(1)
    front, model = HERE / "features.tflite", HERE / "spotter.tflite"
    front.write_bytes(front_end())
    clips, classes, ends = record(2500, SPEAKERS, random, folder)
    features = stream(clips, folder, front).astype(np.float32) * STEP
    model.write_bytes(convert(train(features, classes, ends, random), features))

    clips, classes, _ = record(400, UNHEARD_SPEAKERS, random, folder)
    report(stream(clips, folder, model, "--front-end", front), classes)
    phrases = (KEYWORDS[0], "coffee", KEYWORDS[1])
    gap = np.zeros(RATE // 3)
    parts = [part for text in phrases for part in (say(text, "en-us+f5", random, folder), gap)]
    speech = np.concatenate([gap, *parts])
    save_wav(HERE / "speech.wav", 12000 * speech + 60 * noise(len(speech), random))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
