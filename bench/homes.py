"""Scratch Hermes homes made from labelled weeks, and the real `sintesis` command run on them.

A week has `today`, entries under `memory`, `user` and optionally `facts` (labelled keep, contradicted or expired), and
`sessions` of messages (labelled fact, update, covered, trap or noise; the first two carry their `evidence`).
"""

import json
import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sintesis.records import DAY

Json = dict[str, Any]

WEEKS = Path(__file__).parent / "weeks"
SINTESIS = [sys.executable, str(Path(__file__).parents[1] / "sintesis_mingguan.py")]
ADD_SESSION = "INSERT INTO sessions (id, source, started_at) VALUES (?, ?, ?)"
ADD_MESSAGE = "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)"
_QUEUED = 42
_STATE = """
PRAGMA journal_mode = wal;
CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO schema_version VALUES (22);
CREATE TABLE sessions (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, user_id TEXT, model_config TEXT, parent_session_id TEXT,
    started_at REAL NOT NULL, ended_at REAL, end_reason TEXT, title TEXT
);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
    timestamp REAL NOT NULL, observed INTEGER DEFAULT 0, active INTEGER NOT NULL DEFAULT 1,
    compacted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX idx_sessions_parent ON sessions (parent_session_id);
CREATE INDEX idx_sessions_started ON sessions (started_at DESC);
CREATE INDEX idx_messages_session ON messages (session_id, timestamp);
"""
_FACTS = """
CREATE TABLE facts (
    fact_id INTEGER PRIMARY KEY AUTOINCREMENT, content TEXT NOT NULL UNIQUE, category TEXT DEFAULT 'general',
    tags TEXT DEFAULT '', trust_score REAL DEFAULT 0.5, created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP, hrr_vector BLOB
);
CREATE TABLE entities (entity_id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, aliases TEXT DEFAULT '');
CREATE TABLE fact_entities (fact_id INTEGER, entity_id INTEGER, PRIMARY KEY (fact_id, entity_id));
"""


@dataclass(frozen=True)
class Home:
    """`messages` holds the week's labelled messages by their row ids."""

    week: Json
    folder: Path
    messages: dict[int, Json]

    @property
    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SINTESIS_", "HERMES_"))}
        return inherited | {"HERMES_HOME": str(self.folder), "TZ": "UTC"}

    @property
    def as_of(self) -> list[str]:
        return ["--as-of", end_of(self.week).isoformat()]

    def ask(self, *arguments: str, **variables: str) -> Json:
        """Run one command with --json."""
        command = [*SINTESIS, *arguments, "--json"]
        done = subprocess.run(command, env=self.environment | variables, capture_output=True, text=True, check=False)
        if done.returncode not in (0, _QUEUED):
            raise RuntimeError(f"{self.week['id']}: `sintesis {arguments[0]}` exited {done.returncode}: {done.stderr}")
        answer: Json = json.loads(done.stdout)
        return answer


def load_weeks(folder: Path) -> list[Json]:
    return [json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))]


def end_of(week: Json) -> datetime:
    return datetime.fromisoformat(week["today"]).replace(hour=7, tzinfo=UTC)


def timed_messages(week: Json) -> Iterator[tuple[float, int, Json]]:
    """Each message with its time and the number of its session."""
    for number, session in enumerate(week["sessions"]):
        start = end_of(week).timestamp() - session["days_ago"] * DAY + 60 + number * 200 % (DAY / 2)
        for turn, message in enumerate(session["messages"]):
            yield start + 2 * turn, number, message


def build_home(week: Json, folder: Path) -> Home:
    (folder / "memories").mkdir(parents=True)
    for store in ("memory", "user"):
        text = "\n§\n".join(entry["text"] for entry in week[store])
        (folder / "memories" / f"{store.upper()}.md").write_text(text, encoding="utf-8")
    if week.get("facts"):
        (folder / "config.yaml").write_text("memory:\n  provider: holographic\n", encoding="utf-8")
        with closing(sqlite3.connect(folder / "memory_store.db")) as store_file, store_file:
            store_file.executescript(_FACTS)
            store_file.executemany("INSERT INTO facts (content) VALUES (:text)", week["facts"])
    messages, started = {}, set()
    with closing(sqlite3.connect(folder / "state.db")) as state, state:
        state.executescript(_STATE)
        for time, number, message in timed_messages(week):
            if number not in started:
                state.execute(ADD_SESSION, (f"s{number}", week["sessions"][number]["source"], time))
                started.add(number)
            messages[state.execute(ADD_MESSAGE, (f"s{number}", "user", message["text"], time)).lastrowid or 0] = message
            state.execute(ADD_MESSAGE, (f"s{number}", "assistant", "Done.", time + 1))
    return Home(week, folder, messages)
