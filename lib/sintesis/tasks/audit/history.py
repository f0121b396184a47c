"""Everything that the person has typed, read as a stream so that a long history needn't fit in memory."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sintesis.agents.source import Source
from sintesis.records import Message, Window
from sintesis.records.notices import Notice
from sintesis.secrets.redactor import Redactor

_SHORT, _REPLY, _QUESTION_WITHIN = 40, 200, 200


class History:
    """Gives messages in time order, not yet redacted. Once it has been read, it knows what it held."""

    def __init__(self, sources: Sequence[Source], window: Window, redactor: Redactor, turns: bool) -> None:
        self._turns = turns
        self._sources, self._window, self._redactor = sources, window, redactor
        self._warnings: dict[tuple[str, str], Notice] = {}
        self.messages = 0
        self.first: float | None = None

    def __iter__(self) -> Iterator[Message]:
        for message in heapq.merge(*map(self._read, self._sources), key=lambda message: message.time):
            self.messages += 1
            self.first = self.first or message.time
            yield message if self._turns and _needs_agent(message) else replace(message, agent="")

    @property
    def warnings(self) -> list[Notice]:
        return list(self._warnings.values())

    def _read(self, source: Source) -> Iterator[Message]:
        for reading in source.history(self._window):
            # From every message, since one that is left out may give away a secret that another repeats.
            self._redactor.learn(message.text for message in reading.messages)
            for warning in reading.warnings:
                earlier = self._warnings.get((source.name, warning.code))
                self._warnings[source.name, warning.code] = _added(earlier, warning) if earlier else warning
            yield from reading.messages


def _needs_agent(message: Message) -> bool:
    asked = any(mark in message.agent[-_QUESTION_WITHIN:] for mark in "?？")
    return len(message.text) <= (_REPLY if asked else _SHORT)


def _added(earlier: Notice, later: Notice) -> Notice:
    """One warning for two readings, with their counts summed."""
    params = dict(later.params)
    for name in ("messages", "rows"):
        if isinstance(ours := earlier.params.get(name), int) and isinstance(theirs := params.get(name), int):
            params[name] = ours + theirs
    return replace(later, params=params)
