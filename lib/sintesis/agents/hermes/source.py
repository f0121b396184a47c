"""Hermes's database as a source."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sintesis import limits
from sintesis.agents.hermes.conversations import check_database, read_messages
from sintesis.agents.source import Reading
from sintesis.records import Check, Window
from sintesis.records.notices.unread import Unread
from sintesis.secrets.redact import redact
from sintesis.text.words import one_line

# A row can bear a time before a run that it missed: Hermes stores it when the turn ends, or the clock was set back.
_LATE_SECONDS = 6 * 3600


@dataclass
class Conversations:
    home: Path
    platforms: Sequence[str]
    owner: Sequence[str]
    name: str = "hermes"

    def check(self) -> Check:
        return Check.of("database", lambda: check_database(self.home / "state.db"))

    def read(self, window: Window, mark: str) -> Reading:
        """The mark lists the messages of the previous window's last hours, so that any others there are new."""
        last = json.loads(mark or "{}")
        seen = set(last["seen"]) if last.get("end") == window.start else None
        start = window.start if seen is None else window.start - _LATE_SECONDS
        found = read_messages(self.home / "state.db", Window(start, window.end), self.platforms, self.owner)
        recent = [message.time for message in found.messages if message.time > window.end - _LATE_SECONDS]
        follows_the_clock = abs(time.time() - window.end) < _LATE_SECONDS
        people = one_line(redact(", ".join(found.people)), 120)
        warnings = (
            (found.doubtful, Unread.OTHERS(messages=found.doubtful, people=people)),
            (found.bad_rows, Unread.DAMAGED(rows=found.bad_rows, agent="Hermes")),
            (found.oversized, Unread.OVERSIZED(messages=found.oversized, limit=limits.MESSAGE_BYTES)),
        )
        return Reading(
            [message for message in found.messages if message.time > window.start or message.time not in (seen or ())],
            found.doubtful,
            [warning for number, warning in warnings if number],
            json.dumps({"end": window.end, "seen": recent}) if follows_the_clock else "",
        )
