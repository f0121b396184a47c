"""Hermes's database as a source."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sintesis import limits
from sintesis.agents.hermes import conversations
from sintesis.agents.hermes.conversations import check_database, read_messages
from sintesis.agents.hermes.history import read_history
from sintesis.agents.hermes.search import search
from sintesis.agents.source import Reading, Searched
from sintesis.records import Check, Window
from sintesis.records.notices.unread import Unread
from sintesis.secrets.redact import redact
from sintesis.text.words import one_line


@dataclass
class Conversations:
    home: Path
    platforms: Sequence[str]
    owner: Sequence[str]
    both_sides: bool = False  # also give the answers to `clarify`, which mean nothing without their questions
    name: str = "hermes"

    def check(self) -> Check:
        return Check.of("database", lambda: check_database(self.home / "state.db"))

    def read(self, window: Window, mark: str) -> Reading:
        path = self.home / "state.db"
        return _reading(read_messages(path, window, self.platforms, self.owner, mark, both_sides=self.both_sides))

    def history(self, window: Window) -> Iterator[Reading]:
        path = self.home / "state.db"
        return map(_reading, read_history(path, window, self.platforms, self.owner, both_sides=self.both_sides))

    def search(self, subjects: Sequence[Collection[str]], window: Window) -> Searched:
        return search(self.home / "state.db", subjects, window)


def _reading(found: conversations.Reading) -> Reading:
    people = one_line(redact(", ".join(found.people)), 120)
    warnings = (
        (found.doubtful, Unread.OTHERS(messages=found.doubtful, people=people)),
        (found.bad_rows, Unread.DAMAGED(rows=found.bad_rows, agent="Hermes")),
        (found.oversized, Unread.OVERSIZED(messages=found.oversized, limit=limits.MESSAGE_BYTES)),
    )
    return Reading(found.messages, found.doubtful, [warning for number, warning in warnings if number], found.mark)
