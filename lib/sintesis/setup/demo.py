"""`demo`: the real pipeline on an invented week, in a home of its own."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sintesis.places import Places
from sintesis.services import Workspace
from sintesis.settings.schema import Settings
from sintesis.tasks.task import Outcome
from sintesis.tasks.weekly import task as weekly
from sintesis.text import entry_file

_SCHEMA = """
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, parent_session_id TEXT, started_at REAL);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, timestamp REAL);
CREATE INDEX idx_messages_session ON messages (session_id, timestamp);
"""


@contextmanager
def demo(settings: Settings) -> Iterator[Outcome]:
    """Its report lasts as long as the context, unless the settings name a folder for it."""
    week = json.loads(files("sintesis.setup").joinpath("week.json").read_text(encoding="utf-8"))
    monday = datetime.fromisoformat(week["today"]).replace(hour=7, tzinfo=UTC)
    with TemporaryDirectory(prefix="sintesis-demo-") as folder:
        places = Places(Path(folder), Path(folder, "sintesis"))
        _write_home(places, week, monday)
        with Workspace(places, settings, create=True) as workspace:
            yield weekly.run(workspace, monday.timestamp())


def _write_home(places: Places, week: dict[str, Any], monday: datetime) -> None:
    (places.hermes / "config.yaml").write_text("timezone: UTC\n", encoding="utf-8")
    (places.hermes / "memories").mkdir()
    for store in ("memory", "user"):
        text = entry_file.join([entry["text"] for entry in week[store]])
        (places.hermes / "memories" / f"{store.upper()}.md").write_text(text, encoding="utf-8")
    with closing(sqlite3.connect(places.conversations)) as db, db:
        db.executescript(_SCHEMA)
        for number, session in enumerate(week["sessions"]):
            start = (monday - timedelta(days=session["days_ago"], hours=-number)).timestamp()
            db.execute("INSERT INTO sessions VALUES (?, ?, NULL, NULL, ?)", (f"s{number}", session["source"], start))
            rows = [
                (f"s{number}", message["text"], start + 60 * turn) for turn, message in enumerate(session["messages"])
            ]
            db.executemany("INSERT INTO messages VALUES (NULL, ?, 'user', ?, ?)", rows)
