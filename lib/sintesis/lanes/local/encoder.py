"""A BERT encoder's forward pass in NumPy, which spares users a deep-learning runtime."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from sintesis.models.layers import Floats, gelu, layer_norm, softmax

WEIGHTS_FILE, VOCABULARY_FILE = "model.safetensors", "sentencepiece.bpe.model"
LAYERS, HEADS, WIDTH = 12, 12, 384
START, END, UNKNOWN = 0, 2, 3
WORD_TABLE = "embeddings.word_embeddings.weight"
_BATCH_TOKENS = 1024


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_file=str(folder / VOCABULARY_FILE))
        file = cast(Any, safe_open(folder / WEIGHTS_FILE, framework="numpy"))  # its methods are untyped
        # The word table is four fifths of the file, and a week needs few of its rows.
        table = file.get_slice(WORD_TABLE)
        self.row = lru_cache(maxsize=50_000)(lambda token: table[token : token + 1][0])
        names = file.keys()
        self.weights: dict[str, Floats] = {name: file.get_tensor(name) for name in names if name != WORD_TABLE}

    def tokens(self, text: str) -> list[int]:
        """The model's ids are SentencePiece's shifted by one, as in XLM-R."""
        return [piece + 1 if piece else UNKNOWN for piece in self._pieces.encode(text.encode(errors="replace"))]

    def adapted(self, adapter: Mapping[str, Floats]) -> dict[str, Floats]:
        """The weights with a low-rank adapter merged in."""
        return {
            name: weight + adapter[f"{name}.up"] @ adapter[f"{name}.down"] if f"{name}.up" in adapter else weight
            for name, weight in self.weights.items()
        }

    def states(self, sequences: Sequence[Sequence[int]], weights: Mapping[str, Floats]) -> list[Floats]:
        """The last layer's vector for each token of each sequence."""
        found: list[Floats] = []
        batch: list[Sequence[int]] = []
        for number, sequence in enumerate(sequences, 1):
            batch.append(sequence)
            if number == len(sequences) or sum(map(len, batch)) >= _BATCH_TOKENS:
                found += self._forward(batch, weights)
                batch = []
        return found

    def embed(self, texts: Sequence[str], longest: int = 96) -> Floats:
        """Unit vectors from the model as published: texts that mean the same lie close, in any of its languages."""
        states = self.states([[START, *self.tokens(text)[:longest], END] for text in texts], self.weights)
        means = np.array([state.mean(axis=0) for state in states], dtype=np.float32).reshape(-1, WIDTH)
        unit: Floats = means / np.linalg.norm(means, axis=1, keepdims=True)
        return unit

    def _forward(self, batch: Sequence[Sequence[int]], weights: Mapping[str, Floats]) -> list[Floats]:
        """Sequences lie end to end without padding; only attention tells them apart."""

        def dense(x: Floats, name: str) -> Floats:
            return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

        def normal(x: Floats, name: str) -> Floats:
            return layer_norm(x, weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"], 1e-12)

        borders = np.cumsum([len(sequence) for sequence in batch])[:-1]
        places = [place for sequence in batch for place in range(len(sequence))]
        x = np.array([self.row(token) for sequence in batch for token in sequence])
        x += weights["embeddings.position_embeddings.weight"][places]
        x = normal(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            views = (
                np.split(dense(x, f"{layer}.attention.self.{view}"), borders) for view in ("query", "key", "value")
            )
            mixed = np.concatenate([_attend(*each) for each in zip(*views, strict=True)])
            x = normal(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
            wide = gelu(dense(x, f"{layer}.intermediate.dense"))
            x = normal(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return np.split(x, borders)


def _attend(query: Floats, key: Floats, value: Floats) -> Floats:
    query, key, value = (x.reshape(len(x), HEADS, -1).swapaxes(0, 1) for x in (query, key, value))
    attention = softmax(query @ key.swapaxes(1, 2) * (WIDTH // HEADS) ** -0.5)
    return (attention @ value).swapaxes(0, 1).reshape(-1, WIDTH)
