"""The stronger judge: a pretrained multilingual encoder, with an adapter and heads of our own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sintesis.lanes.local.encoder import Encoder
from sintesis.lanes.local.inputs import message_tokens, pair_tokens
from sintesis.lanes.local.judge import KINDS, RELATIONS, Bars, Reading
from sintesis.lanes.local.lexical import LexicalJudge
from sintesis.models.layers import Floats, softmax

ADAPTER = Path(__file__).with_name("adapter.npz")


class PretrainedJudge:
    bars = Bars(durable=0.75, overturns=0.18, related=0.2, same_topic=0.45, same_fact=0.8)

    def __init__(self, folder: Path, adapter: Path = ADAPTER) -> None:
        self._encoder = Encoder(folder)
        with np.load(adapter) as stored:
            self._adapter: dict[str, Floats] = {name: stored[name].astype(np.float32) for name in stored.files}
        self._weights = self._encoder.adapted(self._adapter)
        self._lexical = LexicalJudge()
        self._vectors: dict[str, Floats] = {}

    def read(self, texts: Sequence[str]) -> list[Reading]:
        inputs = [message_tokens(self._encoder, text) for text in texts]
        readings = []
        every = self._encoder.states([tokens.ids for tokens in inputs], self._weights)
        for tokens, states, second in zip(inputs, every, self._lexical.read(texts), strict=True):
            words = self._head("word", states)[:, 0]
            kinds = softmax(self._head("kind", np.concatenate([states.mean(axis=0), softmax(words) @ states])))
            chances = [float(1 + np.tanh(words[place].mean() / 2)) / 2 for place in tokens.places]
            stretches = list(zip(tokens.words, chances, strict=True))
            reading = Reading(dict(zip(KINDS, kinds.tolist(), strict=True)), stretches)
            # The two judges make different mistakes.
            readings.append(reading.with_durable(_pooled(reading.durable, second.durable)))
        return readings

    def closeness(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        if not texts or not others:
            return [[] for _ in texts]
        new = [text for text in dict.fromkeys([*texts, *others]) if text not in self._vectors]
        self._vectors.update(zip(new, self._encoder.embed(new), strict=True))
        rows, columns = (np.array([self._vectors[text] for text in group]) for group in (texts, others))
        table: list[list[float]] = (rows @ columns.T).tolist()
        return table

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        inputs = [pair_tokens(self._encoder, entry, text) for entry, text in pairs]
        found = []
        every = self._encoder.states([ids for ids, _ in inputs], self._weights)
        for (_, border), states in zip(inputs, every, strict=True):
            entry, message = states[:border].mean(axis=0), states[border:].mean(axis=0)
            chances = softmax(self._head("relation", np.concatenate([entry, message, entry * message])))
            found.append(dict(zip(RELATIONS, chances.tolist(), strict=True)))
        return found

    def _head(self, name: str, x: Floats) -> Floats:
        return x @ self._adapter[f"{name}.weight"].T + self._adapter[f"{name}.bias"]


def _pooled(first: float, second: float) -> float:
    """The geometric mean of two odds, as a chance."""
    yes, no = first * second, max((1 - first) * (1 - second), 0.0)
    return float(yes**0.5 / (yes**0.5 + no**0.5))
