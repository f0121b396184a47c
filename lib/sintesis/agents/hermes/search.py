"""Looking for words in what the person said at other times, at a cost that doesn't grow with the history."""

import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path

from sqlite_utils import Database

from sintesis.agents.database import match_any_two, read_only
from sintesis.agents.hermes.conversations import is_read, require_schema
from sintesis.agents.hermes.rows import Rows
from sintesis.agents.hermes.sessions import Sessions
from sintesis.agents.source import Searched
from sintesis.records import Message, Window
from sintesis.text.words import is_unspaced

_RECENT = 1_000
_MOST_HITS = 100
# A hit in the agent's question counts for the reply to it.
_HITS = """SELECT CASE WHEN m.role != 'assistant' THEN m.id ELSE (
        SELECT id FROM messages r WHERE r.session_id = m.session_id AND r.timestamp >= m.timestamp AND r.id > m.id
        AND r.role = 'user' ORDER BY r.timestamp LIMIT 1) END
    FROM messages_fts JOIN messages m ON m.id = messages_fts.rowid WHERE messages_fts MATCH ?
    AND (m.role = 'user' OR m.role = 'assistant' AND instr(substr(m.content, -300), '?') OR m.tool_name = 'clarify')
    ORDER BY messages_fts.rowid DESC LIMIT ?"""


def search(path: Path, subjects: Sequence[Collection[str]], window: Window) -> Searched:
    """Anyone's messages on any platform count, since a find can only spare an entry."""
    with read_only(path) as database:
        require_schema(database, path)
        rows, sessions = Rows(database, with_answers=True), Sessions(database)
        recent = rows.newest_outside(window, _RECENT)
        hits = None if len(recent) < _RECENT else _indexed(database, subjects)
        ids = sorted({*recent, *(number for found in hits or [] for number in found)})
        messages = [
            Message(row.id, row.session, sessions[row.session].source, row.time, row.text, agent=rows.agent_turn(row))
            for row in rows.numbered(ids)
            if row.text and is_read(sessions[row.session], set())
        ]
    unsettled = {index for index, found in enumerate(hits or []) if len(found) >= _MOST_HITS}
    return Searched(messages, "all" if len(recent) < _RECENT else "recent" if hits is None else "index", unsettled)


def _indexed(database: Database, subjects: Sequence[Collection[str]]) -> list[list[int]] | None:
    """None if there is no index, or if it can't serve: it takes a run of Chinese for one word."""
    if any(is_unspaced(root) for roots in subjects for root in roots):
        return None
    try:
        return [[n for (n,) in database.execute(_HITS, [match_any_two(roots), _MOST_HITS]) if n] for roots in subjects]
    except sqlite3.OperationalError:
        return None
