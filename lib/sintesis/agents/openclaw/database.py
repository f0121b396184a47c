"""Sessions in an agent's SQLite database. Every query for a week goes through one of OpenClaw's own indexes."""

import sqlite3
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from functools import partial
from math import inf

from sqlite_utils import Database

from sintesis.agents.database import columns, match_any_two, read_only
from sintesis.agents.openclaw import markers
from sintesis.agents.openclaw.compressed import ROW_BYTES, archived_events, unpacked_row
from sintesis.agents.openclaw.config import Persona, table
from sintesis.agents.openclaw.events import LATEST_STORED, LEAD_EVENTS, Session, Stretch, first_time
from sintesis.agents.transcripts.lines import Record, parsed
from sintesis.errors import SintesisError
from sintesis.records import AgentName, Window

UPDATE = "OpenClaw may have changed its format. Update Sintesis, or take [agents.openclaw] out of config.toml."
_REQUIRED = {
    "session_windows": {"session_id", "session_key", "chat_type", "channel", "spawned_by"},
    "transcript_events": {"session_id", "seq", "event_json", "created_at"},
}
_TABLES = {
    *_REQUIRED,
    "conversations",
    "session_transcript_archives",
    "session_transcript_cold_archives",
    "session_transcript_fts",
}
_SESSIONS = "SELECT session_id, session_key, channel, chat_type, spawned_by FROM session_windows"
_LAST_EVENT = """(SELECT created_at FROM transcript_events e
    WHERE e.session_id = session_windows.session_id ORDER BY seq DESC LIMIT 1)"""
_STRETCH_EVENTS = 5_000
_SAMPLE = 5  # events are only roughly in time order
_MOST_LISTED = 1_000


class Rows:
    """Each stretch is a transaction of its own, since a long one would keep OpenClaw's log from being emptied."""

    def __init__(self, persona: Persona) -> None:
        self._persona = persona
        self.path = persona.database
        self.schema = 0
        self._columns: dict[str, set[str]] = {}
        if self.path.exists():
            with self._opened() as database:
                (self.schema,) = database.execute("PRAGMA user_version").fetchone()
                # Only those that we use: another may need an extension of SQLite that we haven't loaded.
                self._columns = {name: columns(database, name) for name in _TABLES & set(database.table_names())}
        # Before it held conversations, the database held sign-ins and the index of memory.
        self.is_used = self.schema >= markers.FIRST_SCHEMA or "transcript_events" in self._columns
        for name, required in _REQUIRED.items() if self.is_used else ():
            if missing := ", ".join(sorted(required - self._columns.get(name, set()))):
                lack = f"its table {name} has no {missing}" if name in self._columns else f"it has no table {name}"
                raise SintesisError(f"{self.path} has a form that we don't know: {lack}.", UPDATE)
        self._updated = "updated_at" if "updated_at" in self._columns.get("session_windows", ()) else _LAST_EVENT

    def stretches(self, window: Window) -> Iterator[Stretch]:
        if not self.is_used:
            return
        found: list[Stretch] = []
        with self._opened() as database:
            # A session that is waiting to be reset has 0 for its time.
            updated = f"{_SESSIONS} WHERE {self._updated}"
            query = f"{updated} > :start UNION ALL {updated} = 0 AND :start >= 0"
            for row in database.execute(query, {"start": window.start * 1000}).fetchall():
                if not (session := self._session(*row)).is_machine:
                    found += self._stretches(database, session, window)
        yield from found

    def newest(self) -> Iterator[Stretch]:
        """The end of the session that was written last."""
        if not self.is_used:
            return
        with self._opened() as database:
            rows = database.execute(f"{_SESSIONS} ORDER BY {self._updated} DESC LIMIT {_MOST_LISTED}").fetchall()
            sessions = (session for row in rows if not (session := self._session(*row)).is_machine)
            last = next(((each, seqs) for each in sessions if (seqs := _seqs(database, each.id))), None)
        if last:
            yield Stretch(last[0], 0, partial(self._events, last[0], last[1][-LEAD_EVENTS:]))

    def has_older(self, time: float) -> bool:
        if not self.is_used:
            return False
        with self._opened() as database:
            rows = database.execute(f"{_SESSIONS} ORDER BY {self._updated} LIMIT {_MOST_LISTED}")
            names = [name for name, *_ in rows]
            return len(names) == _MOST_LISTED or any(
                min(_times(database, name, 0), default=0) <= time for name in names
            )

    def peers(self) -> list[tuple[str, str]]:
        """Those who have written in a private chat."""
        if not {"channel", "kind", "peer_id"} <= self._columns.get("conversations", set()):
            return []
        with self._opened() as database:
            query = f"SELECT channel, kind, peer_id FROM conversations ORDER BY updated_at DESC LIMIT {_MOST_LISTED}"
            return [(channel, peer) for channel, kind, peer in database.execute(query) if kind == "direct"]

    def key_of(self, archive: str) -> str:
        if not {"session_key", "archive_name"} <= self._columns.get("session_transcript_archives", set()):
            return ""
        with self._opened() as database:
            query = "SELECT session_key FROM session_transcript_archives WHERE archive_name = ?"
            return "".join(key for (key,) in database.execute(query, [archive]))

    def matching(self, roots: Collection[str], most: int) -> list[tuple[Session, Record]] | None:
        """The newest messages that OpenClaw's own index finds, as events. None if there is no index."""
        query = """SELECT w.session_id, session_key, channel, chat_type, spawned_by, f.timestamp, f.text
            FROM session_transcript_fts f CROSS JOIN session_windows w ON w.session_id = f.session_id
            WHERE session_transcript_fts MATCH ? AND f.role = 'user' ORDER BY f.rowid DESC LIMIT ?"""
        if "session_transcript_fts" not in self._columns:
            return None
        with self._opened() as database:
            try:
                rows = database.execute(query, [match_any_two(roots), most]).fetchall()
            except sqlite3.OperationalError:
                return None
        return [
            (self._session(*row), {"type": "message", "message": {"role": "user", "content": text, "timestamp": time}})
            for *row, time, text in rows
        ]

    def _opened(self) -> AbstractContextManager[Database]:
        return read_only(self.path, AgentName.OPENCLAW.brand)

    def _session(self, name: str, key: str, channel: str | None, chat: str | None, parent: str | None) -> Session:
        is_shared = chat in ("group", "channel")
        return Session(name, self.path, self._persona.project, key, channel or "", is_shared, bool(parent))

    def _stretches(self, database: Database, session: Session, window: Window) -> Iterator[Stretch]:
        if not (seqs := _seqs(database, session.id)):
            yield from self._cold(database, session)
            return
        start = _first_after(database, session.id, seqs, window.start, max)
        end = _first_after(database, session.id, seqs, window.end + LATEST_STORED, min)
        for at in range(start, end, _STRETCH_EVENTS):
            span = range(max(at - LEAD_EVENTS, seqs.start), min(at + _STRETCH_EVENTS, end))
            first = min(_times(database, session.id, span.start), default=0)
            yield Stretch(session, first, partial(self._events, session, span))

    def _cold(self, database: Database, session: Session) -> Iterator[Stretch]:
        """A session that has been idle for long is one compressed archive, in a file or in a row."""
        if "archive_blob" not in self._columns.get("session_transcript_cold_archives", set()):
            return
        query = "SELECT archive_name, storage FROM session_transcript_cold_archives WHERE session_id = ?"
        for name, storage in database.execute(query, [session.id]).fetchall():
            file = self._persona.sessions / "cold" / name.rpartition("/")[2]
            events = partial(archived_events, file) if storage == "file" else partial(self._cold_row, session)
            yield Stretch(session, first_time(events()), events)

    def _cold_row(self, session: Session) -> Iterator[Record | None]:
        with self._opened() as database:
            query = "SELECT archive_blob FROM session_transcript_cold_archives WHERE session_id = ?"
            blobs = [blob for (blob,) in database.execute(query, [session.id]) if isinstance(blob, bytes)]
        for blob in blobs:
            yield from archived_events(blob)

    def _events(self, session: Session, seqs: range) -> Iterator[Record | None]:
        present = self._columns["transcript_events"]
        packed, outline = (name if name in present else "NULL" for name in ("event_zstd", "navigation_json"))
        query = f"""SELECT substr(CAST(event_json AS BLOB), 1, {4 * ROW_BYTES}), {packed}, CAST({outline} AS BLOB)
            FROM transcript_events WHERE session_id = ? AND seq >= ? AND seq < ? ORDER BY seq"""
        with self._opened() as database:
            for row in database.execute(query, [session.id, seqs.start, seqs.stop]):
                yield _event(*row)


def _event(plain: bytes | None, packed: object, outline: bytes | None) -> Record | None:
    if plain is not None:
        return parsed(plain)
    # Tool output is most of the bytes, and its outline has all that we need of it.
    known = table(parsed(outline or b"") or {}, "navigation")
    if table(known, "message").get("role") == markers.TOOL_ROLE:
        return known
    return unpacked_row(packed) if isinstance(packed, bytes) else None


def _seqs(database: Database, session: str) -> range:
    one = "SELECT {}(seq) FROM transcript_events WHERE session_id = :id"
    first, last = database.execute(f"SELECT ({one.format('min')}), ({one.format('max')})", {"id": session}).fetchone()
    return range(0) if first is None else range(first, last + 1)


def _times(database: Database, session: str, seq: int) -> list[float]:
    query = f"SELECT created_at FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq LIMIT {_SAMPLE}"
    return [time / 1000 for (time,) in database.execute(query, [session, seq]) if isinstance(time, int | float)]


def _first_after(
    database: Database, session: str, seqs: range, time: float, dated: Callable[[list[float]], float]
) -> int:
    """Where the session passes that time, by bisection: no index has an event's time."""
    return seqs.start + bisect_right(seqs, time, key=lambda seq: dated(_times(database, session, seq) or [inf]))
