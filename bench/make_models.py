#!/usr/bin/env python3
"""Writes the models that bench/models.py times beside published ones, each as f32 and as int8.

    python bench/make_models.py FOLDER [PATTERN...]

Needs a Python with TensorFlow. FOLDER/networks gets well-known architectures with seeded random
weights, and FOLDER/views gets models of slices, adds and reshapes at several channel counts. The
networks end in logits: a softmax of random scores would round to zeros, and hide a wrong result.
"""

import argparse
import math
import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

Tensor: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
Function: TypeAlias = Callable[[Tensor], Tensor]

VIEW_CHANNELS = (1, 3, 4, 8, 16, 24, 40, 64)


class Layers:
    """Layers with biases, whose weights keep the activations near a variance of one."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(1)

    def normal(self, shape: Shape, deviation: float) -> Tensor:
        return self.random.standard_normal(shape, np.float32) * deviation

    def biased(self, x: Tensor) -> Tensor:
        return tf.nn.bias_add(x, self.normal((x.shape[-1],), 0.1))

    def conv(self, x: Tensor, filters: int, size: int, stride: int = 1, gain: float = 2) -> Tensor:
        """Over one axis or two, as `x` has."""
        shape = (size,) * (x.shape.rank - 2) + (x.shape[-1], filters)
        weights = self.normal(shape, math.sqrt(gain / math.prod(shape[:-1])))
        return self.biased(tf.nn.convolution(x, weights, stride, "SAME"))

    def depthwise(self, x: Tensor, stride: int) -> Tensor:
        weights = self.normal((3, 3, x.shape[-1], 1), math.sqrt(2 / 9))
        return self.biased(tf.nn.depthwise_conv2d(x, weights, (1, stride, stride, 1), "SAME"))

    def dense(self, x: Tensor, units: int) -> Tensor:
        return self.biased(x @ self.normal((x.shape[-1], units), math.sqrt(2 / x.shape[-1])))

    def classify(self, x: Tensor, classes: int) -> Tensor:
        return self.dense(tf.reduce_mean(x, range(1, x.shape.rank - 1)), classes)


def mobilenet_v1(x: Tensor, width: float) -> Tensor:
    layers = Layers()
    x = tf.nn.relu6(layers.conv(x, int(32 * width), 3, 2))
    for filters, repeats in ((64, 1), (128, 2), (256, 2), (512, 6), (1024, 2)):
        for index in range(repeats):
            x = tf.nn.relu6(layers.depthwise(x, 2 if index == 0 and filters > 64 else 1))
            x = tf.nn.relu6(layers.conv(x, int(filters * width), 1))
    return layers.classify(x, 1000)


def mobilenet_v2(x: Tensor, width: float) -> Tensor:
    def scaled(filters: int) -> int:
        return 8 * max(round(filters * width / 8), math.ceil(0.9 * filters * width / 8))

    layers = Layers()
    x = tf.nn.relu6(layers.conv(x, scaled(32), 3, 2))
    x = layers.conv(tf.nn.relu6(layers.depthwise(x, 1)), scaled(16), 1, gain=1)
    stages = ((24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1))
    for filters, repeats, stride in stages:
        for index in range(repeats):
            y = tf.nn.relu6(layers.conv(x, 6 * x.shape[-1], 1))
            y = tf.nn.relu6(layers.depthwise(y, stride if index == 0 else 1))
            y = layers.conv(y, scaled(filters), 1, gain=1 if index == 0 else 0.25)
            x = y if index == 0 else x + y
    return layers.classify(tf.nn.relu6(layers.conv(x, 1280, 1)), 1000)


def resnet_18(x: Tensor) -> Tensor:
    layers = Layers()
    x = tf.nn.max_pool2d(tf.nn.relu(layers.conv(x, 64, 7, 2)), 3, 2, "SAME")
    for filters in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = filters // x.shape[-1]
        y = layers.conv(tf.nn.relu(layers.conv(x, filters, 3, stride)), filters, 3, gain=0.25)
        x = tf.nn.relu(y + (x if stride == 1 else layers.conv(x, filters, 1, stride, gain=1)))
    return layers.classify(x, 1000)


def conv1d(x: Tensor) -> Tensor:
    layers = Layers()
    for filters, size, stride in ((32, 9, 2), (48, 5, 1), (64, 5, 2), (96, 3, 2), (96, 3, 1)):
        x = tf.nn.relu(layers.conv(x, filters, size, stride))
    return layers.classify(x, 12)


def perceptron(x: Tensor, units: Shape) -> Tensor:
    layers = Layers()
    for count in units[:-1]:
        x = tf.nn.relu(layers.dense(x, count))
    return layers.dense(x, units[-1])


def bin_2x2(x: Tensor) -> Tensor:
    top, bottom = x[:, ::2, ::2] + x[:, ::2, 1::2], x[:, 1::2, ::2] + x[:, 1::2, 1::2]
    return tf.reshape(top + bottom, (1, -1))


def crop_residual(x: Tensor) -> Tensor:
    return tf.reshape(x[:, 2:, 1:-1] + x[:, :-2, 1:-1], (1, -1))


def mirror_sum(x: Tensor) -> Tensor:
    return x + x[:, :, ::-1]


def catalogue() -> Iterator[tuple[str, Function, Shape]]:
    """Each model's path without its type, its function, and its input's shape."""
    for network, width, side in (
        (mobilenet_v1, 1.0, 224),
        (mobilenet_v1, 0.5, 160),
        (mobilenet_v1, 0.25, 128),
        (mobilenet_v2, 1.0, 224),
        (mobilenet_v2, 0.35, 96),
    ):
        name = f"networks/{network.__name__}_{width * 100:03.0f}_{side}"
        yield name, partial(network, width=width), (1, side, side, 3)
    yield "networks/resnet_18_224", resnet_18, (1, 224, 224, 3)
    yield "networks/conv1d", conv1d, (1, 512, 6)
    yield "networks/dense_large", partial(perceptron, units=(2048, 1024, 1000)), (1, 1024)
    yield "networks/dense_batch", partial(perceptron, units=(512, 256, 10)), (32, 784)
    yield "networks/dense_tiny", partial(perceptron, units=(32, 16, 4)), (1, 20)
    for view in (bin_2x2, crop_residual, mirror_sum):
        for channels in VIEW_CHANNELS:
            yield f"views/{view.__name__}_c{channels:02}", view, (1, 96, 96, channels)


def convert(function: Function, shape: Shape, kind: str) -> bytes:
    traced = tf.function(function, autograph=False).get_concrete_function(tf.TensorSpec(shape))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced], tf.Module())
    if kind == "int8":
        samples = np.random.default_rng(2).uniform(-1, 1, (2, 1, *shape)).astype(np.float32)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: (list(sample) for sample in samples)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as '*mobilenet*int8'")
    options = parser.parse_args()
    wanted = [
        (options.folder / f"{name}_{kind}.tflite", partial(convert, function, shape, kind))
        for name, function, shape in catalogue()
        for kind in ("f32", "int8")
        if any(fnmatch(f"{name}_{kind}", pattern) for pattern in options.patterns)
    ]
    if not wanted:
        parser.error("no model's name matches")
    for path, make in wanted:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(make())
        print(path, flush=True)


if __name__ == "__main__":
    main()
