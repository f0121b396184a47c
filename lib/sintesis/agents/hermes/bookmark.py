"""How far Hermes's database has been read, so that a message stored late is read once.

A row can bear a time that an earlier run has covered: it waited in a queue, or a clock was wrong. Its id shows that it
is new. Ids alone would mislead, though. Hermes rewrites a session under new ids, and a restored database uses ids
again. So a bookmark also notes a few rows by which to know the database, and the last row read of each recent session.
"""

import json
import time
import zlib
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from sintesis.agents.hermes.rows import Row, Rows
from sintesis.records import Window

_MOST_SESSIONS = 300
_FIRST_RELEASE_SECONDS = 6 * 3600


class LastRead(NamedTuple):
    """The last row stored of those read in a session, and the latest time among them."""

    id: int
    stamp: int  # a checksum of the row's session and time
    time: float
    words: int | None = None  # a checksum of its text, too short to give the text away


@dataclass(frozen=True)
class Bookmark:
    """Every message dated up to `end` that the database then held has been dealt with."""

    end: float
    # The id and checksum of the newest row, then of ever older ones.
    landmarks: list[tuple[int, int]] = field(default_factory=list)
    sessions: dict[str, LastRead] = field(default_factory=dict)
    # The first release noted only this: the times of the messages that it read in the six hours before `end`.
    seen: list[float] | None = None

    @classmethod
    def parse(cls, mark: str) -> "Bookmark | None":
        """None for a first run, and for a note that isn't ours."""
        try:
            note = json.loads(mark)
            return cls(
                float(note["end"]),
                [(int(row), int(checksum)) for row, checksum in note.get("landmarks", ())],
                {name: LastRead(*last) for name, last in note.get("sessions", {}).items()},
                None if note.get("seen") is None else [float(moment) for moment in note["seen"]],
            )
        except (ValueError, TypeError, KeyError, AttributeError):
            return None

    def __str__(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))


def late_rows(rows: Rows, bookmark: Bookmark, window: Window) -> dict[str, list[int]]:
    """For each session, the ids of rows that are dated before the window and that no run has seen."""
    until = min(bookmark.end, window.start)
    if bookmark.seen is not None:
        stored = rows.dated(Window(bookmark.end - _FIRST_RELEASE_SECONDS, until))
        return _by_session((row, session) for row, session, moment in stored if moment not in bookmark.seen)
    standing = [row for row, checksum in bookmark.landmarks if _stands(rows, row, checksum)]
    if bookmark.landmarks and not standing and not any(map(rows.has_any, bookmark.sessions)):
        return {}  # another database, whose past is no more ours to read than a first run's
    forgotten_until = 0.0
    if len(bookmark.sessions) >= _MOST_SESSIONS and standing[:1] != [row for row, _ in bookmark.landmarks[:1]]:
        forgotten_until = min(last.time for last in bookmark.sessions.values())
    rewritten = {name for name, last in bookmark.sessions.items() if not _stands(rows, last.id, last.stamp)}

    def is_new(row: int, session: str, moment: float) -> bool:
        if not (last := bookmark.sessions.get(session)):
            return moment > forgotten_until
        return moment > last.time if session in rewritten else row > last.id

    stored = rows.stored_after(max(standing, default=0), until)
    return _by_session((row, session) for row, session, moment in stored if is_new(row, session, moment))


def redated(rows: Rows, bookmark: Bookmark, session: str, found: list[Row]) -> list[Row]:
    """Those of a session's rows that were read before Hermes deleted them and stored them again with new times."""
    last = bookmark.sessions.get(session)
    if not last or _stands(rows, last.id, last.stamp):
        return []
    batch = [row for row in found if row.batched]
    return next((batch[: at + 1] for at, row in enumerate(batch) if _words(row) == last.words), [])


def advance(
    rows: Rows, old: Bookmark | None, window: Window, read: Iterable[Row], ignored: Collection[str]
) -> Bookmark:
    """The bookmark after a reading. `ignored` are the sources that are never read."""
    sessions = dict(old.sessions) if old else {}
    if not old or not any(_stands(rows, *landmark) for landmark in old.landmarks):
        for row_id, name, moment in rows.last_rows(window.end, ignored, _MOST_SESSIONS):
            sessions.setdefault(name, LastRead(row_id, _checksum((name, moment)), moment))
    for row in sorted((row for row in read if row.text), key=lambda row: row.id):
        latest = max(row.time, sessions[row.session].time) if row.session in sessions else row.time
        sessions[row.session] = LastRead(row.id, _checksum((row.session, row.time)), latest, _words(row))
    recent = sorted(sessions.items(), key=lambda item: item[1].time, reverse=True)[:_MOST_SESSIONS]
    landmarks = [(row_id, _checksum(rows.stamp(row_id))) for row_id in rows.spaced_ids()]
    return Bookmark(min(window.end, time.time()), landmarks, dict(recent))


def _by_session(found: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    sessions: dict[str, list[int]] = {}
    for row, session in found:
        sessions.setdefault(session, []).append(row)
    return sessions


def _stands(rows: Rows, row_id: int, checksum: int) -> bool:
    return _checksum(rows.stamp(row_id)) == checksum


def _words(row: Row) -> int:
    return _checksum(row.text) & 0xFFFFFF


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())
