"""The queries on Hermes's messages. Each names ids or a session, since no index starts with the time."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sqlite_utils import Database

from sintesis import limits
from sintesis.agents.database import columns
from sintesis.agents.hermes import markers
from sintesis.agents.hermes.clarify import exchange
from sintesis.agents.hermes.wrappers import agent_words, unwrap
from sintesis.records import Window

# A row with pictures holds them in base64, so its size says little about its text.
_MULTIMODAL_BYTES = 20 * limits.MESSAGE_BYTES
_EARLIEST, _LATEST = 1e8, 1e11  # 1973 and 5138: a time outside these is damage
# Hermes dates the rows of one transaction a microsecond apart. No two commits come that close.
_BATCH_SECONDS = 2e-5
# Far more than a digest shows, so that a long secret is still whole when it is looked for.
AGENT_CHARS = 4_000
_ROWS_WALKED_BACK = 50
# Any tool's output can look like an answer, so its name decides. 0.13 stores the name only with the call.
_FROM_CLARIFY = """CASE WHEN m.tool_name IS NOT NULL THEN m.tool_name = 'clarify'
    WHEN m.content LIKE '{"question"%' THEN (
        SELECT instr(c.tool_calls, '"clarify"') AND instr(c.tool_calls, m.tool_call_id) FROM messages c
        WHERE c.session_id = m.session_id AND c.timestamp <= m.timestamp AND c.id < m.id AND c.role = 'assistant'
        ORDER BY c.timestamp DESC, c.id DESC LIMIT 1
    ) END"""

Place = tuple[int, str, float]  # a row's id, session and time


class Row(NamedTuple):
    """A row with the role "user", or an answer to `clarify`. Rows sort by time."""

    time: float
    id: int
    session: str
    text: str  # unwrapped, and empty if the person typed none of it
    undone: bool
    live: bool  # neither undone nor archived by compaction
    batched: bool  # stored in one transaction with other rows, as compaction and rewriting do
    question: str | None = None  # only of an answer to `clarify`


class Rows:
    """Reads rows that a person typed, and counts those in the window that can't be read."""

    def __init__(self, database: Database, with_answers: bool = False) -> None:
        self._database = database
        self.bad = 0
        self.oversized = 0
        present = columns(database, "messages")
        live = "m.active IS NOT 0" if "active" in present else "1"
        undone = f"NOT {live}" + (" AND m.compacted IS NOT 1" if "compacted" in present else "")
        batched = (
            "EXISTS (SELECT 1 FROM messages n WHERE n.session_id = m.session_id AND n.timestamp != m.timestamp"
            f" AND n.timestamp BETWEEN m.timestamp - {_BATCH_SECONDS} AND m.timestamp + {_BATCH_SECONDS})"
        )
        self._by_person = "1"
        if "display_kind" in present:
            kinds = ", ".join(f"'{kind}'" for kind in sorted(markers.MACHINE_KINDS))
            self._by_person = f"coalesce(m.display_kind, '') NOT IN ({kinds})"
        # As text, SQLite would stop at the NUL that opens a multimodal row.
        content = f"CAST(CASE WHEN {self._by_person} THEN m.content ELSE '' END AS BLOB)"
        self._select = (
            f"SELECT m.timestamp, m.id, m.session_id, {undone}, {live}, {batched}, m.role, length({content}),"
            f" CASE WHEN length({content}) <= {_MULTIMODAL_BYTES} THEN {content} END"
        )
        self._undone = undone
        self._role = "m.role = 'user'"
        if with_answers and {"tool_name", "tool_call_id", "tool_calls"} <= present:
            self._role = f"({self._role} OR m.role = 'tool' AND {_FROM_CLARIFY})"
        self._heard = "m.content IS NOT NULL" + (" AND m.observed IS NOT 1" if "observed" in present else "")
        self._addressed = f"{self._role} AND {self._heard}"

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

    def at(self, session: str, time: float) -> Iterator[Row]:
        return self._read(session, "m.timestamp = ?", [time])

    def numbered(self, ids: Collection[int]) -> Iterator[Row]:
        return self._rows("m.id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))], count=True)

    def stored_after(self, row_id: int, until: float) -> Iterator[Place]:
        """The rows with a higher id that are dated no later than `until`."""
        query = (
            "SELECT id, session_id, timestamp FROM messages m NOT INDEXED"
            f" WHERE id > ? AND {self._role} AND session_id IS NOT NULL AND timestamp BETWEEN ? AND ?"
        )
        return self._database.execute(query, [row_id, _EARLIEST, until])

    def dated(self, window: Window) -> Iterator[Place]:
        query = (
            "SELECT m.id, m.session_id, m.timestamp FROM sessions s CROSS JOIN messages m ON m.session_id = s.id"
            " WHERE m.timestamp > ? AND m.timestamp <= ? AND m.role = 'user'"
        )
        return self._database.execute(query, [window.start, window.end])

    def times(self, window: Window) -> Iterator[float]:
        """Of every row in the window, in order. Only the index is read."""
        query = "SELECT timestamp FROM messages WHERE timestamp > ? AND timestamp <= ? ORDER BY timestamp"
        return (time for (time,) in self._database.execute(query, [window.start, window.end]))

    def newest_outside(self, window: Window, most: int) -> list[int]:
        """The ids of the last rows that are dated before or after the window."""
        query = (
            f"SELECT id FROM messages m NOT INDEXED WHERE {self._addressed}"
            " AND NOT (timestamp > ? AND timestamp <= ?) ORDER BY id DESC LIMIT ?"
        )
        return [number for (number,) in self._database.execute(query, [window.start, window.end, most])]

    def agent_turn(self, row: Row) -> str:
        """The end of what the agent last said before the row, unless the person spoke in between."""
        if row.question is not None:
            return row.question[-AGENT_CHARS:]
        # What was undone is no longer on the screen. But later releases mark a whole carried-over turn as undone.
        query = (
            f"SELECT m.role, CAST(m.content AS BLOB) FROM messages m WHERE m.session_id = :session AND {self._heard}"
            " AND m.timestamp <= :time AND (m.timestamp < :time OR m.id < :id) AND m.role IN ('user', 'assistant')"
            f" AND (NOT ({self._undone}) OR (SELECT {self._undone} FROM messages m WHERE m.id = :id))"
            f" ORDER BY m.timestamp DESC, m.id DESC LIMIT {_ROWS_WALKED_BACK}"
        )
        for role, content in self._database.execute(query, {"session": row.session, "time": row.time, "id": row.id}):
            if role == "user":
                break
            with suppress(ValueError, RecursionError):
                if said := agent_words(_decode(content)):
                    return said[-AGENT_CHARS:]
        return ""

    def last_rows(self, until: float, ignored: Collection[str], most: int) -> Iterator[Place]:
        """The last row by then of each of the sessions that were created last, but for those of `ignored` sources."""
        last = "FROM messages WHERE session_id = s.id AND timestamp BETWEEN :first AND :last ORDER BY timestamp DESC"
        query = (
            f"SELECT (SELECT id {last} LIMIT 1), s.id, (SELECT timestamp {last} LIMIT 1) FROM sessions s"
            " WHERE coalesce(s.source, '') NOT IN (SELECT value FROM json_each(:ignored))"
            f" AND EXISTS (SELECT 1 {last}) ORDER BY s.rowid DESC LIMIT :most"
        )
        values = {"first": _EARLIEST, "last": until, "ignored": json.dumps(list(ignored)), "most": most}
        return self._database.execute(query, values)

    def spaced_ids(self) -> list[int]:
        """The highest id, then ids at ever greater distances below it."""
        (top,) = self._database.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()
        query = "SELECT max(id) FROM messages WHERE id <= ?"
        found = (self._database.execute(query, [top + 1 - 2**n]).fetchone()[0] for n in range(top.bit_length()))
        return sorted(set(found) - {None}, reverse=True)

    def stamp(self, row_id: int) -> tuple[str, float] | None:
        """A row's session and time, if there is such a row."""
        query = "SELECT session_id, timestamp FROM messages WHERE id = ?"
        return next(self._database.execute(query, [row_id]), None)

    def has_any(self, session: str) -> bool:
        return any(self._database.execute("SELECT 1 FROM messages WHERE session_id = ? LIMIT 1", [session]))

    def count_undated(self, sessions: Collection[str]) -> None:
        """Count as bad the rows with a damaged time. That includes text, which SQLite sorts after every number."""
        for damage in (f"> {_LATEST}", f"< {_EARLIEST}", "IS NULL"):
            query = (
                "SELECT count(*) FROM messages m WHERE m.session_id IN (SELECT value FROM json_each(?))"
                f" AND m.timestamp {damage} AND {self._addressed} AND {self._by_person}"
            )
            self.bad += self._database.execute(query, [json.dumps(list(sessions), default=str)]).fetchone()[0]

    def _read(self, session: str, condition: str, values: list[float], count: bool = False) -> Iterator[Row]:
        return self._rows(f"m.session_id = ? AND {condition}", [session, *values], count)

    def _rows(self, condition: str, values: list[str | float], count: bool) -> Iterator[Row]:
        query = f"{self._select} FROM messages m WHERE {self._addressed} AND {condition}"
        for time, row_id, session, undone, live, batched, role, size, content in self._database.execute(query, values):
            try:
                stored = _decode(content or b"")
            except (ValueError, RecursionError):
                self.bad += count
                continue
            if size > _MULTIMODAL_BYTES or (size > limits.MESSAGE_BYTES and _too_large(stored)):
                self.oversized += count
            else:
                question, text = exchange(stored) if role == "tool" else (None, stored)
                yield Row(time, row_id, session, unwrap(text), bool(undone), bool(live), bool(batched), question)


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
