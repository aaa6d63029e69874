#!/usr/bin/env python3
"""Times a training step against TensorFlow's compiled step, on one thread. Needs TensorFlow.

TensorFlow gets the model's own operators and weights, and counts with the best of its forms:
`tf.function` with and without XLA, called for each step or looping over the steps itself. Both
sides first train on the same batches, and must then agree on the model's outputs. windrow's
time is that of the whole command, with its loading and saving, over many steps.
"""

import argparse
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from tensorflow.lite.python import schema_py_generated as schema

Floats: TypeAlias = NDArray[np.float32]
Op = schema.BuiltinOperator

BATCHES = 8  # In an epoch.
RATE = 1e-6  # The autoencoder diverges on random samples at the usual rates.


class Network:
    """A float .tflite model as TensorFlow operations, up to any last SOFTMAX."""

    def __init__(self, path: Path) -> None:
        self.model = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
        self.graph = self.model.subgraphs[0]
        self.nodes = list(self.graph.operators)
        self.classifies = self.code(self.nodes[-1]) == Op.SOFTMAX
        if self.classifies:
            self.nodes.pop()
        self.weights = {
            index: tf.Variable(self.constant(index))
            for node in self.nodes
            if self.code(node) in (Op.CONV_2D, Op.FULLY_CONNECTED)
            for index in node.inputs[1:]
        }

    def code(self, node: Any) -> int:
        entry = self.model.operatorCodes[node.opcodeIndex]
        return int(max(entry.builtinCode, entry.deprecatedBuiltinCode))

    def shape(self, index: int) -> list[int]:
        return [int(extent) for extent in self.graph.tensors[index].shape]

    def constant(self, index: int) -> Floats:
        """With a filter's output channels last, as TensorFlow wants them."""
        data = self.model.buffers[self.graph.tensors[index].buffer].data
        return np.moveaxis(data.view(np.float32).reshape(self.shape(index)), 0, -1)

    def apply(self, node: Any, operands: list[tf.Tensor]) -> tf.Tensor:
        x, options = operands[0], node.builtinOptions
        if self.code(node) in (Op.CONV_2D, Op.AVERAGE_POOL_2D):
            window = (options.strideH, options.strideW), ("SAME", "VALID")[options.padding]
        match self.code(node):
            case Op.CONV_2D:
                y = tf.nn.bias_add(tf.nn.conv2d(x, operands[1], *window), operands[2])
            case Op.FULLY_CONNECTED:
                y = tf.nn.bias_add(tf.matmul(x, operands[1]), operands[2])
            case Op.AVERAGE_POOL_2D:
                y = tf.nn.avg_pool2d(x, (options.filterHeight, options.filterWidth), *window)
            case Op.ADD:
                y = x + operands[1]
            case Op.RESHAPE:
                return tf.reshape(x, [-1, *self.shape(node.outputs[0])[1:]])
            case other:
                raise SystemExit(f"the peer has no operator with the code {other}")
        return {0: tf.identity, 1: tf.nn.relu}[options.fusedActivationFunction](y)

    @tf.autograph.experimental.do_not_convert
    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        tensors = {self.graph.inputs[0]: x, **self.weights}
        for node in self.nodes:
            x = tensors[node.outputs[0]] = self.apply(node, [tensors.get(i) for i in node.inputs])
        return x

    def predict(self, x: Floats) -> Floats:
        return np.asarray(tf.nn.softmax(self(x)) if self.classifies else self(x))


@dataclass
class Job:
    model: Path
    optimizer: str
    x: Floats  # [BATCHES, batch size, ...]
    y: Floats
    classifies: bool


def make_job(model: Path, optimizer: str, batch: int) -> Job:
    network, random = Network(model), np.random.default_rng(1)
    x, y = (
        random.random((BATCHES, batch, *network.shape(port[0])[1:]), np.float32)
        for port in (network.graph.inputs, network.graph.outputs)
    )
    if network.classifies:
        y /= y.sum(-1, keepdims=True)
    return Job(model, optimizer, x, y, network.classifies)


def tensorflow_forms(job: Job, network: Network) -> Iterator[tuple[str, Callable[[], object]]]:
    """Ways to train for one epoch."""
    weights = list(network.weights.values())
    optimizer = {"sgd": tf.keras.optimizers.SGD, "adam": tf.keras.optimizers.Adam}[job.optimizer](
        RATE
    )
    optimizer.build(weights)
    xs, ys = tf.constant(job.x), tf.constant(job.y)
    batches = list(zip(xs, ys, strict=True))

    def step(x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            z = network(x)
            losses = (
                tf.nn.softmax_cross_entropy_with_logits(y, z) if job.classifies else (z - y) ** 2
            )
            loss = tf.reduce_mean(losses)
        optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
        return loss

    def each(compiled: Any) -> object:
        return [compiled(x, y) for x, y in batches][-1].numpy()

    def looped(x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        loss = tf.constant(0.0)
        for i in tf.range(BATCHES):
            loss = step(x[i], y[i])
        return loss

    for name, xla in ("graph", False), ("XLA", True):
        one = tf.function(step, jit_compile=xla).get_concrete_function(*batches[0])
        yield name, partial(each, one)
        yield f"{name}, looped", partial(tf.function(looped, jit_compile=xla), xs, ys)


def fastest(work: Callable[[], object], seconds: float) -> float:
    work()
    times: list[float] = []
    while len(times) < 2 or sum(times) < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


class Windrow:
    def __init__(self, program: list[str], job: Job, folder: Path) -> None:
        self.program, self.job, self.folder = program, job, folder
        for name, data in ("x", job.x), ("y", job.y):
            np.save(folder / name, data.reshape(-1, *data.shape[2:]))

    def call(self, *arguments: object) -> None:
        command = [*self.program, *map(str, arguments)]
        subprocess.run(command, check=True, cwd=self.folder, stdout=subprocess.DEVNULL)

    def train(self, epochs: int, output: str = "/dev/null") -> None:
        job = self.job
        self.call(
            *("train", job.model, "--input", "x.npy", "--expected", "y.npy", "--output", output),
            *("--loss", "cross-entropy" if job.classifies else "mse", "--epochs", epochs),
            *("--optimizer", job.optimizer, "--learning-rate", RATE),
            *("--batch-size", job.x.shape[1]),
        )

    def predict_after_an_epoch(self, x: Floats) -> Floats:
        self.train(1, "trained")
        np.save(self.folder / "samples", x[:, None])
        self.call("run", "trained", "--sequence", "--input", "samples.npy", "--output-dir", ".")
        return np.asarray(np.load(self.folder / "output_0.npy")[:, 0])


def compare(job: Job, program: list[str], seconds: float) -> str:
    network, samples = Network(job.model), job.x[:, 0]
    forms = dict(tensorflow_forms(job, network))
    before = network.predict(samples)
    forms["graph"]()
    after = network.predict(samples)
    peer = {name: fastest(form, seconds) for name, form in forms.items()}
    best = min(peer, key=peer.__getitem__)
    with tempfile.TemporaryDirectory() as folder:
        windrow = Windrow(program, job, Path(folder))
        error = np.abs(windrow.predict_after_an_epoch(samples) - after).max()
        if not error < 0.02 * np.abs(after - before).max():
            raise SystemExit(f"{job.model.name}: the trained models differ by {error}")
        epochs = max(4, round(1 / peer[best]))
        own = fastest(partial(windrow.train, epochs), seconds) / epochs
    cells = (f"{each / BATCHES * 1e6:,.0f}" for each in (own, peer[best]))
    return f"{' | '.join(cells)} | {best} | {peer[best] / own:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the windrow program")
    parser.add_argument("models", type=Path, nargs="+", help="float .tflite files")
    parser.add_argument("--back-end", help="windrow's kernels (default: the fastest)")
    parser.add_argument("--seconds", type=float, default=0.5, help="to time each form for")
    args = parser.parse_args()
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    program = [str(args.program.resolve()), *(["--back-end", args.back_end] * bool(args.back_end))]

    print("| Model | Optimiser | Batch | windrow, µs | TensorFlow, µs | Its best form | Speed-up |")
    print("|---|---|--:|--:|--:|---|--:|")
    for model, optimizer, batch in itertools.product(args.models, ("sgd", "adam"), (1, 32)):
        row = compare(make_job(model.resolve(), optimizer, batch), program, args.seconds)
        print(f"| {model.stem} | {optimizer} | {batch} | {row} |", flush=True)


if __name__ == "__main__":
    main()
