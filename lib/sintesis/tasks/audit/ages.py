"""How early each fact of an entry can have been written, so that older words don't overturn it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sintesis.records import Entry
from sintesis.records.changes import Change
from sintesis.state.ledger import Life
from sintesis.text.facts import facts
from sintesis.text.words import find_quote
from sintesis.writing.memory import Memory

Dated = dict[str, float | None]  # each fact with its time, which is None if its age is unknown


class Ages:
    """`looks` are the times of runs, each of which compared memory with what we had last seen."""

    def __init__(self, memory: Memory, lives: Sequence[Life], changes: Sequence[Change], looks: Iterable[float]):
        self._texts = {entry.place: text for entry, text in memory.stored.items()}
        self._entries = {entry.place: entry for entry in memory.entries}
        self._current = {(life.store, life.text): life for life in lives if life.went is None}
        self._predecessors = {life.successor: life for life in lives if life.successor}
        self._noticed = {change.at for change in changes if change.kind == "outside"}
        self._looks = sorted([*looks, *(change.at for change in changes)])

    def of_facts(self, entry: Entry) -> Dated:
        """A fact that outlasted a rewording of its entry is as old as it was before."""
        (_, newest), *earlier = self._wordings(entry)
        if not earlier:
            return {entry.text: newest}
        dated: Dated = dict.fromkeys([span.of(entry.text) for span in facts(entry.text)] or [entry.text], newest)
        for fact in dated:
            for text, time in earlier:
                if not find_quote(fact, text):
                    break
                dated[fact] = _earliest([time, dated[fact]])
        return dated

    def dated(self, entry: Entry) -> Entry:
        """The entry as old as its oldest fact."""
        return replace(entry, since=_earliest(self.of_facts(entry).values()))

    def of_change(self, entry: Entry, new: str) -> float | None:
        """When the newest of the facts that this wording takes away was written."""
        times = [time for fact, time in self.of_facts(entry).items() if time and not find_quote(fact, new)]
        return max(times, default=self.dated(entry).since)

    def _wordings(self, entry: Entry) -> Iterator[tuple[str, float | None]]:
        """The entry's text and those that went before it, newest first, each with its time."""
        life = self._current.get((entry.store, self._texts.get(entry.place, entry.text)))
        yield entry.text, self._no_later_than(self._entries.get(entry.place, entry).since)
        while life and (life := self._predecessors.get(life.id)):
            yield life.text, self._no_later_than(life.since)

    def _no_later_than(self, since: float | None) -> float | None:
        """What we merely noticed was written at any time after the look before."""
        if since is None or since not in self._noticed:
            return since
        position = bisect_left(self._looks, since)
        return self._looks[position - 1] if position else None


def _earliest(times: Iterable[float | None]) -> float | None:
    return min(times, key=lambda time: time or 0)
