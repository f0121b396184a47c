"""Which entries of a large store earn a place in the prompt."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from sintesis.records import Entry
from sintesis.text.words import stems

_FRAME = 30  # characters that the prompt spends around each entry
_COMMON = 30  # a stem in more texts than this tells them apart no better than a filler


def size_in_prompt(entry: Entry) -> int:
    return len(entry.text) + _FRAME


def nearest(entries: Sequence[Entry], texts: Sequence[str], room: int) -> list[Entry]:
    """The entries that fit in `room` characters, preferring those that share rare words with one of the texts."""
    if sum(map(size_in_prompt, entries)) <= room:
        return list(entries)
    holders: dict[str, list[int]] = defaultdict(list)
    for number, text in enumerate(texts):
        for word in stems(text):
            holders[word].append(number)
    own = [stems(entry.text) for entry in entries]
    frequency = Counter(word for found in own for word in found)

    def closeness(position: int) -> float:
        shared: dict[int, float] = defaultdict(float)
        for word in sorted(own[position] & holders.keys()):
            if len(holders[word]) <= _COMMON:
                for number in holders[word]:
                    shared[number] += math.log(1 + len(entries) / frequency[word]) / math.sqrt(len(holders[word]))
        return max(shared.values(), default=0) / math.sqrt(len(own[position]) + 5)

    chosen = []
    for position in sorted(range(len(entries)), key=closeness, reverse=True):
        if (size := size_in_prompt(entries[position])) <= room:
            chosen.append(position)
            room -= size
    return [entries[position] for position in sorted(chosen)]
