#!/usr/bin/env python3
"""Trains waveforms_int8.tflite, which names the shape of 128 noisy samples. Needs TensorFlow."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

CLASSES = ("sine", "square", "triangle", "sawtooth", "noise")
SAMPLES = 128

Signals: TypeAlias = NDArray[np.float32]
Labels: TypeAlias = NDArray[np.int64]


def synthesise(count: int, random: np.random.Generator) -> tuple[Signals, Labels]:
    """Signals of random class, period, phase, amplitude and noise level, within [-1, 1]."""

    def each(low: float, high: float) -> NDArray[np.float64]:
        return random.uniform(low, high, (count, 1))

    phase = (each(0, 1) + np.arange(SAMPLES) / each(12, 48)) % 1
    shapes = np.stack(
        [
            np.sin(2 * np.pi * phase),
            np.where(phase < 0.5, 1.0, -1.0),
            4 * np.abs(phase - 0.5) - 1,
            2 * phase - 1,
            random.uniform(-1, 1, phase.shape),
        ]
    )
    labels = random.integers(len(CLASSES), size=count)
    noise = random.normal(size=phase.shape) * each(0, 0.03)
    signals = np.clip(shapes[labels, np.arange(count)] * each(0.4, 1) + noise, -1, 1)
    return signals.astype(np.float32).reshape(count, 1, SAMPLES, 1), labels


def network(batch_size: int | None) -> tf.keras.Model:
    """A depthwise-separable network over a signal seen as an image of one row."""
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            layers.Input((1, SAMPLES, 1), batch_size=batch_size),
            layers.Conv2D(16, (1, 9), strides=(1, 2), padding="same", use_bias=False),
            layers.BatchNormalization(momentum=0.9),
            layers.ReLU(),
            layers.MaxPool2D((1, 2)),
            layers.DepthwiseConv2D((1, 5), padding="same", use_bias=False),
            layers.BatchNormalization(momentum=0.9),
            layers.ReLU(),
            layers.Conv2D(16, 1, use_bias=False),
            layers.BatchNormalization(momentum=0.9),
            layers.ReLU(),
            layers.AveragePooling2D((1, SAMPLES // 4)),
            layers.Flatten(),
            layers.Dense(len(CLASSES), activation="softmax"),
        ]
    )


def train(signals: Signals, labels: Labels) -> tf.keras.Model:
    """Returns the trained network with a batch of one, so that it converts with fixed shapes."""
    epochs, batch = 16, 64
    rate = tf.keras.optimizers.schedules.CosineDecay(0.02, epochs * len(signals) // batch)
    model = network(None)
    # Smoothing keeps the scores off their limits, where an error in a kernel would not show.
    loss = tf.keras.losses.CategoricalCrossentropy(label_smoothing=0.1)
    model.compile(tf.keras.optimizers.Adam(rate), loss)
    model.fit(signals, np.eye(len(CLASSES))[labels], batch_size=batch, epochs=epochs, verbose=0)
    fixed = network(1)
    fixed.set_weights(model.get_weights())
    return fixed


def convert(model: tf.keras.Model, calibration: Signals) -> bytes:
    def batches() -> Iterator[list[Signals]]:
        return ([signal[None]] for signal in calibration)

    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = batches
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def accuracy(model: bytes, signals: Signals, labels: Labels) -> float:
    interpreter = tf.lite.Interpreter(
        model_content=model,
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF,
    )
    interpreter.allocate_tensors()
    (samples,), (scores,) = interpreter.get_input_details(), interpreter.get_output_details()
    scale, zero_point = samples["quantization"]
    right = 0
    for signal, label in zip(signals, labels, strict=True):
        stored = np.clip(np.round(signal / scale) + zero_point, -128, 127).astype(np.int8)
        interpreter.set_tensor(samples["index"], stored[None])
        interpreter.invoke()
        right += int(interpreter.get_tensor(scores["index"]).argmax() == label)
    return right / len(labels)


def main() -> None:
    tf.keras.utils.set_random_seed(1)
    tf.config.experimental.enable_op_determinism()
    random = np.random.default_rng(1)
    signals, labels = synthesise(8192, random)
    model = convert(train(signals, labels), signals[:512])
    Path(__file__).with_name("waveforms_int8.tflite").write_bytes(model)
    print(f"int8 accuracy on 2,000 new signals: {accuracy(model, *synthesise(2000, random)):.1%}")


if __name__ == "__main__":
    main()
