"""The forward pass of a DeBERTa-v3 classifier of base size."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from sintesis.models.layers import Floats, gelu, layer_norm, softmax

LONGEST = 512
_LAYERS, _HEADS, _WIDTH = 12, 12, 768
_EXACT_REACH, _MIDDLE_BUCKET = 128, 256
_EPSILON = 1e-7
_BATCH_TOKENS = 1024


class Deberta:
    """Holds one layer's weights at a time, 28 MB in place of 340. Each call reads them anew, so pass all at once."""

    def __init__(self, weights: Path) -> None:
        self._file = cast(Any, safe_open(weights, framework="numpy"))  # its methods are untyped

    def classify(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """A row of chances for each sequence of token ids."""
        shared = _Weights(self._file, "")
        table = self._file.get_slice("deberta.embeddings.word_embeddings.weight")
        batches = list(_batches(sequences))
        borders = [np.cumsum([len(sequence) for sequence in batch])[:-1] for batch in batches]
        rows = ([table[token : token + 1][0] for sequence in batch for token in sequence] for batch in batches)
        states = [shared.normal(np.array(each, dtype=np.float32), "deberta.embeddings") for each in rows]
        buckets = _buckets(max(map(len, sequences)))
        distances = shared["deberta.encoder.rel_embeddings.weight"][buckets.min() : buckets.max() + 1]
        distances = shared.normal(distances, "deberta.encoder")
        for number in range(_LAYERS):
            layer = _Layer(_Weights(self._file, f"deberta.encoder.layer.{number}."), distances, buckets - buckets.min())
            states = [layer.forward(x, ends) for x, ends in zip(states, borders, strict=True)]
        openings = np.concatenate([x[[0, *ends]] for x, ends in zip(states, borders, strict=True)])
        return softmax(shared.dense(gelu(shared.dense(openings, "pooler.dense")), "classifier"))


class _Weights(dict[str, Floats]):
    """The tensors under one prefix, widened from half precision when first used."""

    def __init__(self, file: Any, prefix: str) -> None:
        self._file, self._prefix = file, prefix

    def __missing__(self, name: str) -> Floats:
        self[name] = self._file.get_tensor(self._prefix + name).astype(np.float32)
        return self[name]

    def dense(self, x: Floats, name: str) -> Floats:
        return x @ self[f"{name}.weight"].T + self[f"{name}.bias"]

    def normal(self, x: Floats, name: str) -> Floats:
        return layer_norm(x, self[f"{name}.LayerNorm.weight"], self[f"{name}.LayerNorm.bias"], _EPSILON)


class _Layer:
    """`buckets[i, j]` is the row of `distances` that stands for the way from token j to token i."""

    def __init__(self, weights: _Weights, distances: Floats, buckets: NDArray[np.intp]) -> None:
        self._weights, self._buckets = weights, buckets
        self._distance_query = _by_head(weights.dense(distances, "attention.self.query_proj"))
        self._distance_key = _by_head(weights.dense(distances, "attention.self.key_proj"))

    def forward(self, x: Floats, borders: NDArray[np.intp]) -> Floats:
        """Sequences lie end to end without padding; only attention tells them apart."""
        dense, normal = self._weights.dense, self._weights.normal
        views = (np.split(dense(x, f"attention.self.{view}_proj"), borders) for view in ("query", "key", "value"))
        mixed = np.concatenate([self._attend(*map(_by_head, each)) for each in zip(*views, strict=True)])
        x = normal(x + dense(mixed, "attention.output.dense"), "attention.output")
        return normal(x + dense(gelu(dense(x, "intermediate.dense")), "output.dense"), "output")

    def _attend(self, query: Floats, key: Floats, value: Floats) -> Floats:
        """A score has three terms: word to word, word to distance, and distance to word."""
        length = query.shape[1]
        buckets, places = self._buckets[:length, :length], np.arange(length)
        used = slice(buckets.min(), buckets.max() + 1)
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ self._distance_key[:, used].swapaxes(1, 2))[:, places[:, None], buckets - used.start]
        scores += (key @ self._distance_query[:, used].swapaxes(1, 2))[:, places[None, :], buckets - used.start]
        attention = softmax(scores * (3 * _WIDTH // _HEADS) ** -0.5)
        return (attention @ value).swapaxes(0, 1).reshape(length, _WIDTH)


def _by_head(x: Floats) -> Floats:
    return x.reshape(len(x), _HEADS, -1).swapaxes(0, 1)


def _buckets(length: int) -> NDArray[np.intp]:
    """Near distances each have a bucket, and far ones share them on a logarithmic scale."""
    offsets = np.subtract.outer(np.arange(length), np.arange(length))
    far = np.log(np.maximum(abs(offsets), _EXACT_REACH) / _EXACT_REACH) / np.log((LONGEST - 1) / _EXACT_REACH)
    steps = np.minimum(abs(offsets), _EXACT_REACH) + np.ceil(far * (_EXACT_REACH - 1)).astype(np.intp)
    buckets: NDArray[np.intp] = _MIDDLE_BUCKET + np.sign(offsets) * steps
    return buckets


def _batches(sequences: Sequence[Sequence[int]]) -> Iterator[Sequence[Sequence[int]]]:
    start = size = 0
    for end, sequence in enumerate(sequences, 1):
        size += len(sequence)
        if size >= _BATCH_TOKENS or end == len(sequences):
            yield sequences[start:end]
            start, size = end, 0
