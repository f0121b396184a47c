"""An invented OpenClaw home, in either of its formats.

claw = OpenClaw(tmp_path / "openclaw")  # or form="jsonl"
claw.say("I moved to Sheffield.", agent="Still in Leeds?")
claw.remember("USER.md", "Lives in Leeds.")
home.configure(claw.table)
"""

import json
import os
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from sintesis.agents.openclaw.compressed import zstd
from support.home import monday

MAIN = "agent:main:main"
# The columns and indexes that we use. The real tests hold them to those of the real database.
SCHEMA = """
PRAGMA journal_mode = wal;
PRAGMA user_version = 23;
CREATE TABLE session_windows (session_id TEXT NOT NULL PRIMARY KEY, session_key TEXT NOT NULL,
    updated_at INTEGER NOT NULL, chat_type TEXT, channel TEXT, spawned_by TEXT);
CREATE INDEX idx_agent_session_windows_updated_at ON session_windows (updated_at DESC, session_id);
CREATE TABLE transcript_events (session_id TEXT NOT NULL, seq INTEGER NOT NULL, event_json TEXT,
    created_at INTEGER NOT NULL, event_zstd BLOB, navigation_json TEXT, PRIMARY KEY (session_id, seq));
CREATE TABLE conversations (channel TEXT, kind TEXT, peer_id TEXT, updated_at INTEGER, conversation_id TEXT);
CREATE INDEX idx_agent_conversations_updated ON conversations (updated_at DESC, conversation_id);
CREATE TABLE session_transcript_archives (session_key TEXT, archive_name TEXT UNIQUE);
CREATE TABLE session_transcript_cold_archives (session_id TEXT PRIMARY KEY, archive_name TEXT, storage TEXT,
    archive_blob BLOB);
CREATE VIRTUAL TABLE session_transcript_fts USING fts5 (text, session_id UNINDEXED, message_id UNINDEXED,
    role UNINDEXED, timestamp UNINDEXED, tokenize = 'unicode61 remove_diacritics 2');
"""
_numbers = count(1)


def iso(at):
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def message(role, content, at, **more):
    if role != "user" and isinstance(content, str):
        content, more = [{"type": "text", "text": content}], {"stopReason": "stop"} | more
    body = {"role": role, "content": content, "timestamp": round(at * 1000), **more}
    return {"type": "message", "id": f"{next(_numbers):08x}", "timestamp": iso(at), "message": body}


def entry(text, observed="2026-01-05", status="active"):
    return f"<!-- observed: {observed} | status: {status} -->\n\n- {text}\n"


class OpenClaw:
    """Messages are dated as `Home.say` dates them. A session's id is its key's last part, unless one is given."""

    def __init__(self, home, form="sqlite", agent="main"):
        self.home, self.form = Path(home), form
        self.workspace = self.home / ("workspace" if agent == "main" else f"workspace-{agent}")
        self.sessions = self.home / "agents" / agent / "sessions"
        self.database = self.home / "agents" / agent / "agent" / "openclaw-agent.sqlite"
        self.table = f"[agents.openclaw]\nhome = {json.dumps(str(self.home))}\n"
        self._said, self._last = 0, {}
        for folder in (self.workspace, self.sessions, self.database.parent):
            folder.mkdir(parents=True, exist_ok=True)
        if form == "sqlite" and not self.database.exists():
            with self.connected() as db:
                db.executescript(SCHEMA)

    @contextmanager
    def connected(self):
        with closing(sqlite3.connect(self.database)) as db, db:
            db.execute("PRAGMA synchronous = off")
            yield db

    def configure(self, **settings):
        (self.home / "openclaw.json").write_text(json.dumps(settings), encoding="utf-8")

    def say(self, text, week=0, days_ago=2, at=None, agent=None, key=MAIN, session=None, sender=None, **more):
        """Returns the event. `agent` is what the agent said before it, and `sender` is its `__openclaw`."""
        self._said += 1
        at = at or (monday(week) - timedelta(days=days_ago)).timestamp() + self._said
        said = message("user", text, at, **more, **({"__openclaw": sender} if sender else {}))
        self.append(*([message("assistant", agent, at - 0.5)] if agent else []), said, key=key, session=session)
        return said

    def append(self, *events, key=MAIN, session=None):
        session = session or key.rpartition(":")[2]
        if session not in self._last:
            version = 4 if self.form == "sqlite" else 3
            events = [
                {"type": "session", "version": version, "id": session, "timestamp": events[0]["timestamp"]},
                *events,
            ]
        for event in events:
            event.setdefault("parentId", self._last.get(session))
            self._last[session] = event.get("id")
        (self._insert if self.form == "sqlite" else self._write)(events, key, session)

    def remember(self, name, *facts, observed="2026-01-05"):
        """Writes MEMORY.md or USER.md anew."""
        return self.write(name, "\n".join([f"# {name}\n", *(entry(fact, observed) for fact in facts)]))

    def write(self, name, content):
        (path := self.workspace / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode())
        return path

    def text(self, name):
        return (self.workspace / name).read_bytes().decode()

    def _write(self, events, key, session):
        with (path := self.sessions / f"{session}.jsonl").open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(event) + "\n" for event in events)
        written = max(path.stat().st_mtime, _milliseconds(events[-1]) / 1000)
        os.utime(path, (written, written))
        index = self.sessions / "sessions.json"
        listed = json.loads(index.read_text()) if index.exists() else {}
        index.write_text(json.dumps(listed | {key: {"sessionId": session}}))

    def _insert(self, events, key, session):
        with self.connected() as db:
            query = "SELECT coalesce(max(seq) + 1, 0) FROM transcript_events WHERE session_id = ?"
            for seq, event in enumerate(events, db.execute(query, [session]).fetchone()[0]):
                text, at, body = json.dumps(event), _milliseconds(event), event.get("message", {})
                row = [text, at, None, None]
                if len(text) >= 1024:
                    outline = {"navigation": event | {"message": {"role": body.get("role")}}}
                    row = [None, at, zstd.compress(text.encode()), json.dumps(outline)]
                db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?)", [session, seq, *row])
                if body.get("role") == "user" and isinstance(body.get("content"), str):
                    indexed = [body["content"], session, event["id"], at]
                    db.execute("INSERT INTO session_transcript_fts VALUES (?, ?, ?, 'user', ?)", indexed)
            query = "INSERT OR REPLACE INTO session_windows (session_id, session_key, updated_at) VALUES (?, ?, ?)"
            db.execute(query, [session, key, at])


def _milliseconds(event):
    return round(datetime.fromisoformat(event["timestamp"]).timestamp() * 1000)
