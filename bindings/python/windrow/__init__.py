"""Runs .tflite, .circle and .armnn models, with the integers that a microcontroller gives.

`Model` is windrow's own interface. `Interpreter` stands in for `tf.lite.Interpreter`.
"""

from ._core import Error, Model, Tensor, __version__, back_ends
from ._interpreter import Interpreter, SignatureRunner

__all__ = ["Error", "Interpreter", "Model", "SignatureRunner", "Tensor", "__version__", "back_ends"]
