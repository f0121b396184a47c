"""Everything that the person has typed, read as a stream so that a long history needn't fit in memory."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sintesis.agents.source import Source
from sintesis.digest.turns import with_turns
from sintesis.records import Message, Window
from sintesis.records.notices import Notice
from sintesis.secrets.passwords import names_a_secret
from sintesis.secrets.redactor import Redactor
from sintesis.settings.schema import DigestSettings


class History:
    """Gives messages in time order, not yet redacted. Once it has been read, it knows what it held."""

    def __init__(self, sources: Sequence[Source], window: Window, redactor: Redactor, caps: DigestSettings) -> None:
        self._sources, self._window, self._redactor, self._caps = sources, window, redactor, caps
        self._warnings: dict[tuple[str, str], Notice] = {}
        self.messages = 0
        self.first: float | None = None
        self.counts: Counter[str] = Counter()  # this and `starts` are by source
        self.starts: dict[str, float] = {}

    def __iter__(self) -> Iterator[Message]:
        for message in heapq.merge(*map(self._read, self._sources), key=lambda message: message.time):
            self.messages += 1
            self.first = self.first or message.time
            self.counts[message.origin] += 1
            self.starts.setdefault(message.origin, message.time)
            yield message

    @property
    def warnings(self) -> list[Notice]:
        return list(self._warnings.values())

    def shown(self, messages: Sequence[Message]) -> list[Message]:
        """Redacted, and with the agent's turn only where it is needed."""
        return with_turns(messages, self._redactor, self._caps)

    def _read(self, source: Source) -> Iterator[Message]:
        for reading in source.history(self._window):
            self._redactor.drop_texts()
            for warning in reading.warnings:
                earlier = self._warnings.get((source.name, warning.code))
                self._warnings[source.name, warning.code] = _added(earlier, warning) if earlier else warning
            # From every message, since one that is left out may give away a secret that another repeats.
            self._redactor.learn(message.text for message in reading.messages)
            self.shown([message for message in reading.messages if names_a_secret(message.agent)])
            yield from (m if m.origin == source.name else replace(m, origin=source.name) for m in reading.messages)


def _added(earlier: Notice, later: Notice) -> Notice:
    """One warning for two readings, with their counts summed."""
    params = dict(later.params)
    for name in ("messages", "rows"):
        if isinstance(ours := earlier.params.get(name), int) and isinstance(theirs := params.get(name), int):
            params[name] = ours + theirs
    return replace(later, params=params)
