"""How near a message comes to the entries, by the rare words that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from sintesis.records import Entry, Message
from sintesis.text.words import stems

_REPLY, _TURN_END = 80, 200  # characters: a reply this short takes its subject from the end of the agent's turn
_COMMON = 50  # a stem in more entries than this tells them apart no better than a filler
_HALF_WAY = 1.5  # the weight of shared words at which nearness is one half; a word that is never repeated weighs 1


class Nearness:
    """A word weighs less for each message of the sample that has it, and for each further entry."""

    def __init__(self, entries: Sequence[Entry], sample: Iterable[Message]) -> None:
        holders = defaultdict(list)
        for entry in entries:
            for stem in stems(entry.text):
                holders[stem].append(entry.ref)
        self._holders = {stem: refs for stem, refs in holders.items() if len(refs) <= _COMMON}
        shared = [self._shared(message) for message in sample]
        said, most = Counter(stem for found in shared for stem in found), math.log(len(shared) + 2)
        self._weights = {
            stem: (math.log((len(shared) + 2) / (said[stem] + 1)) / most) ** 2 / math.sqrt(len(refs))
            for stem, refs in self._holders.items()
        }

    def of(self, message: Message) -> dict[str, float]:
        """From 0 to 1, by ref, for each entry that shares a word with it."""
        weights: dict[str, float] = defaultdict(float)
        for stem in self._shared(message):
            for ref in self._holders[stem]:
                weights[ref] += self._weights[stem]
        return {ref: weight / (weight + _HALF_WAY) for ref, weight in weights.items()}

    def _shared(self, message: Message) -> list[str]:
        turn = message.agent[-_TURN_END:] if len(message.text) <= _REPLY else ""
        return sorted(stems(f"{message.text} {turn}") & self._holders.keys())
