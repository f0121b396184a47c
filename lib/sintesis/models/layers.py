"""The arithmetic that our transformers have in common."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def softmax(x: Floats) -> Floats:
    raised = np.exp(x - x.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def layer_norm(x: Floats, weight: Floats, bias: Floats, epsilon: float) -> Floats:
    """In place."""
    x -= x.mean(axis=1, keepdims=True)
    x /= np.sqrt((x * x).mean(axis=1, keepdims=True) + epsilon)
    x *= weight
    x += bias
    return x


def gelu(x: Floats) -> Floats:
    """The tanh form, since NumPy has no error function. It makes one array only, as these are the widest."""
    gate = x * x
    gate *= 0.0356774
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
