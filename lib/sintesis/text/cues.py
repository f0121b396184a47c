"""A linear model over words, word pairs and parts of words: small, quick to load, and free of any library."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

SCALE = 100  # weights are stored as whole hundredths
_TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]{1,30}|\d+|[?!,:\"“？]")
_HURRIED = str.maketrans("áàâãäéèêíóôõöúüçñ", "aaaaaeeeioooouucn", "'’")
_PART = 4


def tokens(text: str) -> list[str]:
    """The text's tokens, in lower case and without accents or apostrophes. Every number becomes "0"."""
    return ["0" if token[0].isdigit() else token for token in _TOKEN.findall(text.lower().translate(_HURRIED))]


def features(text: str) -> Iterator[str]:
    found = tokens(text)
    for token in set(found):
        yield from _of_token(token)
    yield from _pairs(found)


def damping(text: str) -> float:
    return _damping(len(tokens(text)))


class Cues:
    """A trained model that gives a text's chance of belonging to one class. The empty feature holds the bias."""

    def __init__(self, weights: Mapping[str, int]) -> None:
        self._weights = weights
        self._of_token = lru_cache(maxsize=50_000)(lambda token: sum(weights.get(f, 0) for f in _of_token(token)))

    @classmethod
    def load(cls, path: Path) -> "Cues":
        return cls(json.loads(path.read_bytes()))

    def chance(self, text: str) -> float:
        found, weight = tokens(text), self._weights.get
        total = sum(map(self._of_token, set(found))) + sum([weight(pair, 0) for pair in _pairs(found)])
        return (1 + math.tanh((total * _damping(len(found)) + self._weights[""]) / SCALE / 2)) / 2


def _of_token(token: str) -> list[str]:
    edged = f"<{token}>"
    return [token, *(f"#{edged[start : start + _PART]}" for start in range(len(edged) - _PART + 1))]


def _pairs(found: list[str]) -> set[str]:
    return set(map(" ".join, pairwise(["^", *found, "$"])))


def _damping(count: int) -> float:
    """A factor that shrinks a long text's score, so that length alone can't make it look certain."""
    return 1 / math.sqrt(count + 2)
