"""Hermes's sessions, and the lineages that compaction and branching make of them."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlite_utils import Database

from sintesis.agents.database import columns
from sintesis.agents.hermes import markers
from sintesis.records import DAY

_WANTED = (
    *("source", "user_id", "parent_session_id", "started_at", "model_config"),
    *("chat_type", "thread_id", "session_key", "origin_json"),  # from 0.18
    "created_source",  # later
)


@dataclass(frozen=True)
class Session:
    """One of Hermes's sessions. `shared` is whether several people can write in it, or None if unrecorded."""

    id: str
    root: str
    parent: str | None
    source: str
    started: float
    user_id: str
    user_name: str
    shared: bool | None
    delegated: bool


class Sessions:
    """Looks sessions up one at a time: there may be very many, and each row holds a whole system prompt."""

    def __init__(self, database: Database) -> None:
        self._database = database
        present = columns(database, "sessions")
        self._names = [name for name in _WANTED if name in present]
        self._has_tool_calls = "tool_calls" in columns(database, "messages")
        self._known: dict[str, Session] = {}

    def __getitem__(self, session_id: str) -> Session:
        unknown: dict[str, Session] = {}
        step: str | None = session_id
        while step is not None and step not in self._known and step not in unknown:
            unknown[step] = self._fetch(step)
            step = unknown[step].parent
        for session in reversed(unknown.values()):
            parent = self._known.get(session.parent or "")
            # In a damaged database parents can form a loop. It is cut here.
            self._known[session.id] = _inherit(session, parent) if parent else replace(session, parent=None)
        return self._known[session_id]

    def ancestry(self, session: Session) -> Iterator[Session]:
        """The session itself, then its parent, and so on up to the root."""
        yield session
        while session.parent is not None:
            session = self[session.parent]
            yield session

    def of_each_user(self, sources: Collection[str], until: float, besides: Collection[str]) -> list[Session]:
        """One session for each user id and kind of chat that these sources had by then. No message is read."""
        if not sources or "user_id" not in self._names:
            return []
        query = (
            "SELECT min(id) FROM sessions WHERE user_id != '' AND id NOT IN (SELECT value FROM json_each(?))"
            " AND lower(trim(source)) IN (SELECT value FROM json_each(?)) AND started_at <= ?"
            f" GROUP BY source, user_id{', chat_type' if 'chat_type' in self._names else ''}"
        )
        values = [json.dumps(list(besides), default=str), json.dumps(list(sources)), until]
        return [self[name] for (name,) in self._database.execute(query, values).fetchall()]

    def delegated_goals(self, session: Session) -> set[str]:
        """Tasks that the parent's agent handed out when this session began.

        Old releases store a subagent's session under the person's own source, with no mark but this.
        """
        if session.parent is None or not self._has_tool_calls:
            return set()
        rows = self._database.execute(
            "SELECT tool_calls FROM messages WHERE session_id = ? AND timestamp BETWEEN ? AND ?"
            " AND role = 'assistant' AND instr(tool_calls, 'delegate_task')",
            [session.parent, session.started - DAY, session.started + DAY],
        )
        return {goal for (calls,) in rows for goal in _goals(_parsed(calls))}

    def _fetch(self, session_id: str) -> Session:
        query = f"SELECT {', '.join(self._names)} FROM sessions WHERE id = ?"
        row = dict(zip(self._names, self._database.execute(query, [session_id]).fetchone() or (), strict=False))
        marks, origin = _table(row.get("model_config")), _table(row.get("origin_json"))
        user_id, started = str(row.get("user_id") or ""), row.get("started_at")
        return Session(
            id=session_id,
            root=session_id,
            parent=None if marks.get("_reset_from") else row.get("parent_session_id") or None,
            source=_source(row),
            started=started if isinstance(started, int | float) else 0.0,
            user_id=user_id,
            user_name=str(origin.get("user_name") or "") if str(origin.get("user_id", user_id)) == user_id else "",
            shared=_shared(row, user_id),
            delegated=bool(marks.get("_delegate_from")) or row.get("chat_type") == markers.BOT_ROOM,
        )


def _source(row: dict[str, Any]) -> str:
    source, first = (str(row.get(name) or "").strip().lower() for name in ("source", "created_source"))
    return first if source == markers.LOCAL and first else source


def _inherit(session: Session, parent: Session) -> Session:
    """The session with the gaps filled from its parent, since Hermes doesn't copy all into a child's row."""
    session = replace(session, root=parent.root, delegated=session.delegated or parent.delegated)
    if session.source != parent.source or session.user_id not in ("", parent.user_id):
        return session
    return replace(
        session,
        user_id=parent.user_id,
        user_name=session.user_name or parent.user_name,
        shared=parent.shared if session.shared is None else session.shared,
    )


def _shared(row: dict[str, Any], user_id: str) -> bool | None:
    kind, key = row.get("chat_type"), str(row.get("session_key") or "")
    if not kind:
        return None
    if kind == "dm" or (user_id and key.endswith(f":{user_id}")):
        return False
    return True if row.get("thread_id") or kind == "thread" else None


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError, RecursionError):
        return None


def _table(text: Any) -> dict[str, Any]:
    value = _parsed(text)
    return value if isinstance(value, dict) else {}


def _goals(calls: Any) -> Iterator[str]:
    for call in calls if isinstance(calls, list) else ():
        match call:
            case {"function": {"arguments": str(text)}} | {"arguments": str(text)}:
                arguments = _table(text)
                tasks = arguments.get("tasks")
                for task in [arguments, *(tasks if isinstance(tasks, list) else ())]:
                    if isinstance(task, dict) and isinstance(task.get("goal"), str):
                        yield task["goal"].strip()
