"""Which messages an audit shows when they don't all fit in its budget."""

import heapq
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from sintesis.digest.durability import LONGEST_PIECE, pieces, shipped_cues
from sintesis.digest.shares import in_turns
from sintesis.digest.shorten import shorten
from sintesis.digest.threads import takes_back
from sintesis.records import Entry, Message
from sintesis.tasks.audit.groups import Group
from sintesis.tasks.audit.nearness import Nearness
from sintesis.tasks.audit.packing import least_size, packed, size

_LONGEST = 600  # characters kept of one message, once room is short
_ORDINARY = 300
_SAMPLE = _BATCH = 5_000
_NEARNESS_WEIGHT, _FOLLOW_UP_SHARE = 2, 0.3

Show = Callable[[Sequence[Message]], list[Message]]
Placed = dict[int, Message]  # by place in the history, in that order


class _Ranked(NamedTuple):
    worth: float
    place: int  # of two that are worth the same, the later wins
    message: Message


class _Best:
    """The best messages so far, as many as could possibly fit. Of those that say the same, only the last is kept."""

    def __init__(self, room: int, longest: int) -> None:
        self._room, self._longest = room, longest
        self._heap: list[tuple[float, int, tuple[str, ...]]] = []
        self._kept: dict[tuple[str, ...], _Ranked] = {}

    def offer(self, ranked: _Ranked) -> None:
        words = ranked.message.text, ranked.message.agent, ranked.message.project
        if words not in self._kept:
            heapq.heappush(self._heap, (ranked.worth, ranked.place, words))
            self._room -= least_size(ranked.message, self._longest)
        self._kept[words] = ranked
        while self._room < 0 and len(self._heap) > 1:
            self._room += least_size(self._kept.pop(heapq.heappop(self._heap)[2]).message, self._longest)

    def best_first(self) -> list[_Ranked]:
        return sorted(self._kept.values(), key=lambda ranked: ranked[:2], reverse=True)


def choose(
    history: Iterable[Message], groups: Sequence[Group], parts: Sequence[int] | None, room: int, show: Show
) -> list[Placed]:
    """For each group of entries, its messages: at most its `parts` prompts of `room` characters. None sets no limit.

    `show` makes messages fit to be sent. It is slow, so only those that may be chosen are put to it.
    """
    messages = iter(history)
    if parts is None:
        batches = iter(lambda: list(islice(messages, _BATCH)), [])
        return _admitted(list(chain.from_iterable(map(show, batches))), groups)
    most = max(parts) * room
    head = list(_until_full(messages, most))
    if sum(map(least_size, head)) <= most:
        whole = _admitted(show(head), groups)
        if not any(_overflows(each.values(), own, room) for each, own in zip(whole, parts, strict=True)):
            return whole
    longest = min(_LONGEST, room // 2)
    best: list[dict[str, _Best]] = [defaultdict(partial(_Best, own * room, longest)) for own in parts]
    for place, message, worths in _weighed(chain(head, messages), [g.digest.entries for g in groups], head[:_SAMPLE]):
        for group, by_agent, worth in zip(groups, best, worths, strict=True):
            if group.admits(message):
                by_agent[message.origin].offer(_Ranked(worth, place, message))
    fitted = cache(lambda message: _shortened(show([message])[0], longest))
    return [_filled(_shared(each.values(), longest), fitted, own, room) for each, own in zip(best, parts, strict=True)]


def _admitted(messages: Sequence[Message], groups: Sequence[Group]) -> list[Placed]:
    every = dict(enumerate(messages))
    return [{place: m for place, m in every.items() if g.admits(m)} if g.projects else every for g in groups]


def _shared(by_agent: Iterable[_Best], longest: int) -> list[_Ranked]:
    """Each agent's best messages get as much room as any other's, for as long as it has some."""
    ranked = chain.from_iterable(best.best_first() for best in by_agent)
    return in_turns(ranked, lambda each: each.message.origin, lambda each: least_size(each.message, longest))


def _weighed(
    messages: Iterable[Message], groups: Sequence[Sequence[Entry]], sample: Sequence[Message]
) -> Iterator[tuple[int, Message, list[float]]]:
    """Each message with its worth to each group: the likelihood of a change, and nearness to one of its entries."""
    group_of = {entry.ref: number for number, group in enumerate(groups) for entry in group}
    nearness = Nearness([entry for group in groups for entry in group], sample)
    last: dict[str, tuple[str, float]] = {}  # of each agent, the session and the worth
    for place, message in enumerate(messages):
        session, before = last.get(message.origin, ("", 0.0))
        chance, near = _chance(message.text), [0.0] * len(groups)
        for ref, value in nearness.of(message).items():
            near[group_of[ref]] = max(near[group_of[ref]], _NEARNESS_WEIGHT * value)
        # What follows a likely change may take it back, in words that say nothing by themselves.
        follows = before * (1 if takes_back(message.text) else _FOLLOW_UP_SHARE) if message.session == session else 0
        # A long message takes the room of several, and has more clauses that may look right by chance.
        cost = math.sqrt(max(least_size(message, _LONGEST) / _ORDINARY, 1))
        yield place, message, [max(chance + value, follows) / cost for value in near]
        last[message.origin] = message.session, chance + max(near)


def _chance(text: str) -> float:
    """That it tells of something that lasts, as a change does."""
    if len(text) <= LONGEST_PIECE:
        return shipped_cues().chance(text)
    return max((piece.chance for piece in pieces(text, shipped_cues())), default=0.0)


def _until_full(messages: Iterator[Message], room: int) -> Iterator[Message]:
    """Up to and including the first that can't fit."""
    for message in messages:
        yield message
        if (room := room - least_size(message)) < 0:
            return


def _shortened(message: Message, room: int) -> Message:
    if len(text := message.text) <= room:
        return message
    return replace(message, text=shorten(text, pieces(text, shipped_cues()), room)[0], whole=text)


def _filled(ranked: Iterable[_Ranked], show: Callable[[Message], Message], parts: int, room: int) -> Placed:
    """As many of the first as fit. The end of each prompt may stay empty, so their sizes alone don't tell."""
    shown: list[tuple[int, Message]] = []
    left = parts * room
    for each in ranked:
        shown.append((each.place, show(each.message)))
        if (left := left - size(shown[-1][1])) < 0:
            break

    def best(number: int) -> Placed:
        return dict(sorted(shown[:number], key=lambda each: each[0]))

    numbers = range(1, len(shown) + 1)
    return best(bisect_left(numbers, True, key=lambda number: _overflows(best(number).values(), parts, room)))


def _overflows(messages: Iterable[Message], parts: int, room: int) -> bool:
    return any(islice(packed(messages, room), parts, None))
