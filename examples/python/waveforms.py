"""Plays a square wave to a model, in each of the package's two ways. Give it the model's path."""

import sys

import numpy as np

import windrow

wave = np.where(np.arange(128) % 32 < 16, 100, -100).astype(np.int8)

model = windrow.Model(sys.argv[1])
(scores,) = model.run(wave.reshape(model.inputs[0].shape))
output = model.outputs[0]
probabilities = output.scale * (scores.astype(int) - output.zero_point)

interpreter = windrow.Interpreter(model_path=sys.argv[1])
interpreter.allocate_tensors()
details = interpreter.get_input_details()[0]
interpreter.set_tensor(details["index"], wave.reshape(details["shape"]))
interpreter.invoke()
same_scores = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])

print(f"square: {int(probabilities[0, 1] * 100)}%")
sys.exit(0 if np.array_equal(scores, same_scores) else 1)
