"""The entities and the vector that Hermes's holographic store derives from a fact. Checked against 0.19.0.

Where Hermes has numpy, its probe skips a fact that has no vector.
"""

import cmath
import hashlib
import math
import re
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

Phases = list[float]

LARGEST_DIM = 65_536
_COMPACT_PREFIX = b"HRR1"
_NAME = re.compile(r"\b[A-Z][a-z]++(?>(?:\s++[A-Z][a-z]++\b)+)")
_QUOTED = (re.compile(r'"([^"]++)"'), re.compile(r"'([^']++)'"))
_WORDS = re.compile(r"\w++(?>(?:\s++\w++)*)")
_ALIAS = re.compile(r"(?<=\s)(?:aka|also known as)(?=\s)", re.IGNORECASE)
_EDGE_PUNCTUATION = ".,!?;:\"'()[]{}"


def entities_of(content: str) -> list[str]:
    """Runs of capitalised words, quoted terms and both sides of "aka", each once whatever its case."""
    found = [*_NAME.findall(content), *(term for quoted in _QUOTED for term in quoted.findall(content))]
    for words in _WORDS.findall(content):
        if aliases := list(_ALIAS.finditer(words)):
            found += [words[: aliases[-1].start()], words[aliases[-1].end() :]]
    names: dict[str, str] = {}
    for name in filter(None, map(str.strip, found)):
        names.setdefault(name.lower(), name)
    return list(names.values())


class Layout(NamedTuple):
    """How a store keeps its vectors. Hermes fails on a store that mixes sizes."""

    dim: int
    compact: bool = False  # later releases write float32 after a prefix, and still read raw float64

    @classmethod
    def of(cls, start: bytes, size: int) -> "Layout | None":
        """From a stored vector's first bytes and length. None if it is damaged."""
        compact = start.startswith(_COMPACT_PREFIX)
        dim, rest = divmod(size - len(_COMPACT_PREFIX), 4) if compact else divmod(size, 8)
        return cls(dim, compact) if 0 < dim <= LARGEST_DIM and not rest else None

    def pack(self, phases: Phases) -> bytes:
        if self.compact:
            return _COMPACT_PREFIX + struct.pack(f"={self.dim}f", *phases)
        return struct.pack(f"={self.dim}d", *phases)


def fact_vector(content: str, entities: Iterable[str], layout: Layout) -> bytes:
    dim = layout.dim
    words = [word for token in content.lower().split() if (word := token.strip(_EDGE_PUNCTUATION))]
    text = _bundle((_atom(word, dim) for word in words or ["__hrr_empty__"]), dim)
    role = _atom("__hrr_role_entity__", dim)
    parts = [_bind(text, _atom("__hrr_role_content__", dim))]
    parts += (_bind(_atom(entity.lower(), dim), role) for entity in entities)
    return layout.pack(_bundle(parts, dim))


def _atom(word: str, dim: int) -> Phases:
    blocks: Iterator[bytes] = (hashlib.sha256(f"{word}:{n}".encode()).digest() for n in range(math.ceil(dim / 16)))
    return [value * math.tau / 65_536 for value in struct.unpack_from(f"<{dim}H", b"".join(blocks))]


def _bind(one: Phases, other: Phases) -> Phases:
    return [(a + b) % math.tau for a, b in zip(one, other, strict=True)]


def _bundle(vectors: Iterable[Phases], dim: int) -> Phases:
    """The circular mean."""
    sums = [0j] * dim
    for vector in vectors:
        sums = [total + cmath.rect(1, phase) for total, phase in zip(sums, vector, strict=True)]
    return [cmath.phase(total) % math.tau for total in sums]
