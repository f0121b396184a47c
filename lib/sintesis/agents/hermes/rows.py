"""The queries on Hermes's messages. Each names a session, so that it can use the only index."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlite_utils import Database

from sintesis import limits
from sintesis.agents.hermes import markers
from sintesis.agents.hermes.database import columns
from sintesis.agents.hermes.wrappers import unwrap
from sintesis.records import Window

# A row with pictures holds them in base64, so its size says little about its text.
_MULTIMODAL_BYTES = 20 * limits.MESSAGE_BYTES
_EARLIEST, _LATEST = 1e8, 1e11  # 1973 and 5138: a time outside these is damage


class Row(NamedTuple):
    """One typed message, its text unwrapped and never empty. Rows sort by time."""

    time: float
    id: int
    session: str
    text: str
    undone: bool


class Rows:
    """Reads rows that a person typed, and counts those in the window that can't be read."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.bad = 0
        self.oversized = 0
        present = columns(database, "messages")
        undone = "m.active IS 0" if "active" in present else "0"
        if "compacted" in present:
            undone += " AND m.compacted IS NOT 1"
        # As text, SQLite would stop at the NUL that opens a multimodal row.
        content = "CAST(m.content AS BLOB)"
        self._select = (
            f"SELECT m.timestamp, m.id, m.session_id, {undone}, length({content}),"
            f" CASE WHEN length({content}) <= {_MULTIMODAL_BYTES} THEN {content} END"
        )
        self._typed = "m.role = 'user' AND m.content IS NOT NULL"
        if "observed" in present:
            self._typed += " AND m.observed IS NOT 1"
        if "display_kind" in present:
            kinds = ", ".join(f"'{kind}'" for kind in sorted(markers.MACHINE_KINDS))
            self._typed += f" AND coalesce(m.display_kind, '') NOT IN ({kinds})"

    def active_sessions(self, window: Window) -> list[str]:
        """The sessions that have a message in the window. Sessions' own times can't be trusted."""
        query = (
            "SELECT id FROM sessions s WHERE EXISTS (SELECT 1 FROM messages m"
            " WHERE m.session_id = s.id AND m.timestamp > ? AND m.timestamp <= ?)"
        )
        return [name for (name,) in self._database.execute(query, [window.start, window.end])]

    def new_sessions(self, window: Window) -> list[str]:
        query = "SELECT id FROM sessions WHERE started_at > ? AND started_at <= ? AND id IS NOT NULL"
        return [name for (name,) in self._database.execute(query, [window.start, window.end])]

    def within(self, session: str, window: Window) -> Iterator[Row]:
        return self._read(session, "m.timestamp > ? AND m.timestamp <= ?", [window.start, window.end], count=True)

    def before(self, session: str, time: float, most: int, *, newest: bool) -> Iterator[Row]:
        order = "DESC" if newest else "ASC"
        return self._read(
            session, f"m.timestamp BETWEEN ? AND ? ORDER BY m.timestamp {order} LIMIT ?", [_EARLIEST, time, most]
        )

    def after(self, session: str, time: float, most: int) -> Iterator[Row]:
        return self._read(
            session, "m.timestamp > ? AND m.timestamp < ? ORDER BY m.timestamp LIMIT ?", [time, _LATEST, most]
        )

    def count_undated(self, sessions: Collection[str]) -> None:
        """Count as bad the rows with a damaged time. That includes text, which SQLite sorts after every number."""
        for damage in (f"> {_LATEST}", f"< {_EARLIEST}", "IS NULL"):
            query = (
                "SELECT count(*) FROM messages m WHERE m.session_id IN (SELECT value FROM json_each(?))"
                f" AND m.timestamp {damage} AND {self._typed}"
            )
            self.bad += self._database.execute(query, [json.dumps(list(sessions), default=str)]).fetchone()[0]

    def _read(self, session: str, condition: str, values: list[float], count: bool = False) -> Iterator[Row]:
        query = f"{self._select} FROM messages m WHERE m.session_id = ? AND {self._typed} AND {condition}"
        for time, row_id, session_id, undone, size, content in self._database.execute(query, [session, *values]):
            try:
                stored = _decode(content or b"")
            except (ValueError, RecursionError):
                self.bad += count
                continue
            if size > _MULTIMODAL_BYTES or (size > limits.MESSAGE_BYTES and _too_large(stored)):
                self.oversized += count
            elif text := unwrap(stored):
                yield Row(time, row_id, session_id, text, bool(undone))


def _too_large(text: str) -> bool:
    return len(text.encode()) > limits.MESSAGE_BYTES


def _decode(content: bytes) -> str:
    if not content.startswith(markers.MULTIMODAL):
        return content.decode().replace("\0", "")
    parts = json.loads(content.removeprefix(markers.MULTIMODAL))
    text = "\n".join(filter(None, map(_text_of, parts if isinstance(parts, list) else [parts])))
    return text.encode(errors="replace").decode().replace("\0", "")  # JSON can spell half a character


def _text_of(part: Any) -> str:
    match part:
        case str(text) | {"type": "text" | "input_text", "text": str(text)}:
            return text
    return ""
