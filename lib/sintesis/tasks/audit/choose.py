"""Which messages an audit shows when they don't all fit in its budget."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from sintesis.digest.durability import pieces, shipped_cues
from sintesis.digest.shorten import shorten
from sintesis.digest.threads import takes_back
from sintesis.records import Entry, Message
from sintesis.tasks.audit.nearness import Nearness
from sintesis.tasks.audit.packing import packed, size

_LONGEST = 600  # characters kept of one message, once room is short
_SAMPLE = 5_000
_FOLLOW_UP_SHARE = 0.3


class _Ranked(NamedTuple):
    worth: float
    place: int  # of two that are worth the same, the later wins
    message: Message


class _Best:
    """The best messages so far that fit in the room. Of those that say the same, only the last is kept."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._heap: list[tuple[float, int, tuple[str, str]]] = []
        self._kept: dict[tuple[str, str], _Ranked] = {}

    def offer(self, ranked: _Ranked) -> None:
        words = ranked.message.whole or ranked.message.text, ranked.message.agent
        if words not in self._kept:
            heapq.heappush(self._heap, (ranked.worth, ranked.place, words))
            self._room -= size(ranked.message)
        self._kept[words] = ranked
        while self._room < 0 and len(self._heap) > 1:
            self._drop_the_worst()

    def within(self, parts: int, room: int) -> list[_Ranked]:
        """In time order. The end of each part may stay empty, so a few more may have to go."""
        while True:
            kept = sorted(self._kept.values(), key=lambda ranked: ranked.place)
            if not (over := list(islice(packed((ranked.message for ranked in kept), room), parts, None))):
                return kept
            for _ in over[-1]:
                self._drop_the_worst()

    def _drop_the_worst(self) -> None:
        self._room += size(self._kept.pop(heapq.heappop(self._heap)[2]).message)


def choose(
    history: Iterable[Message], groups: Sequence[Sequence[Entry]], parts: int | None, room: int
) -> list[dict[int, Message]]:
    """For each group of entries, its messages by their place in the history: at most `parts` prompts of `room`.

    None sets no limit. A message that was shortened has `whole` set.
    """
    messages = iter(history)
    head = list(messages) if parts is None else list(_until_full(messages, parts * room))
    if parts is None or (sum(map(size, head)) <= parts * room and len(list(packed(head, room))) <= parts):
        return [dict(enumerate(head))] * len(groups)
    group_of = {entry.ref: number for number, group in enumerate(groups) for entry in group}
    nearness = Nearness([entry for group in groups for entry in group], head[:_SAMPLE])
    best = [_Best(parts * room) for _ in groups]
    session, before = "", 0.0
    longest = min(_LONGEST, room // 2)
    for place, message in enumerate(chain(head, messages)):
        chance, near = _chance(message.text), [0.0] * len(groups)
        for ref, value in nearness.of(message).items():
            near[group_of[ref]] = max(near[group_of[ref]], value)
        # What follows a likely change may take it back, in words that say nothing by themselves.
        follows = before * (1 if takes_back(message.text) else _FOLLOW_UP_SHARE) if message.session == session else 0
        if len(message.text) > longest:  # only to reserve its room: most are left out, and a good cut takes time
            message = replace(message, text=message.text[:longest], whole=message.text)
        for each, value in zip(best, near, strict=True):
            each.offer(_Ranked(max(chance + 2 * value, follows), place, message))
        session, before = message.session, chance + 2 * max(near)
    return [{ranked.place: _shortened(ranked.message) for ranked in each.within(parts, room)} for each in best]


def _until_full(messages: Iterator[Message], room: int) -> Iterator[Message]:
    """Up to and including the first that doesn't fit."""
    for message in messages:
        yield message
        if (room := room - size(message)) < 0:
            return


def _shortened(message: Message) -> Message:
    if not message.whole:
        return message
    return replace(message, text=shorten(message.whole, pieces(message.whole, shipped_cues()), len(message.text))[0])


def _chance(text: str) -> float:
    """That it tells of something that lasts, as a change does."""
    return max((piece.chance for piece in pieces(text, shipped_cues())), default=0.0)
