"""`demo`: the real pipeline on an invented week, in a home of its own."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from sintesis.places import Places
from sintesis.records import TaskName
from sintesis.services import Services
from sintesis.settings.load import load_settings
from sintesis.settings.schema import Settings
from sintesis.state.runs import Auditing
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.weekly.window import Week
from sintesis.text import entry_file

_SCHEMA = """
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, parent_session_id TEXT, started_at REAL);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, timestamp REAL);
CREATE INDEX idx_messages_session ON messages (session_id, timestamp);
"""


def demo(reports_dir: Path | None) -> tuple[Outcome, str]:
    return _shown(lambda s, monday: s.queue.start(TaskName.WEEKLY, Week(monday)), reports_dir)


def demo_audit() -> tuple[Outcome, str]:
    return _shown(lambda s, monday: s.auditor.start(Auditing(monday)), None)


def _shown(task: Callable[[Services, float], Outcome], reports_dir: Path | None) -> tuple[Outcome, str]:
    chosen = load_settings(None)
    settings = Settings(reports_dir=reports_dir, local=chosen.local, checks=chosen.checks, language=chosen.language)
    with TemporaryDirectory(prefix="sintesis-demo-") as folder:
        monday, places = _write_home(Path(folder)).timestamp(), Places(Path(folder), Path(folder, "sintesis"))
        outcome = Services(places, settings, create=True).carry_out(lambda s: task(s, monday))
        return outcome, outcome.report.read_text(encoding="utf-8") if outcome.report else ""


def _write_home(home: Path) -> datetime:
    """Returns the Monday on which the week ends."""
    week = json.loads(files("sintesis.setup").joinpath("week.json").read_text(encoding="utf-8"))
    monday = datetime.fromisoformat(week["today"]).replace(hour=7, tzinfo=UTC)
    (home / "config.yaml").write_text("timezone: UTC\n", encoding="utf-8")
    (home / "memories").mkdir()
    for store in ("memory", "user"):
        text = entry_file.join([entry["text"] for entry in week[store]])
        (home / "memories" / f"{store.upper()}.md").write_text(text, encoding="utf-8")
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.executescript(_SCHEMA)
        for number, session in enumerate(week["sessions"]):
            start = (monday - timedelta(days=session["days_ago"], hours=-number)).timestamp()
            db.execute("INSERT INTO sessions VALUES (?, ?, NULL, NULL, ?)", (f"s{number}", session["source"], start))
            rows = [
                (f"s{number}", message["text"], start + 60 * turn) for turn, message in enumerate(session["messages"])
            ]
            db.executemany("INSERT INTO messages VALUES (NULL, ?, 'user', ?, ?)", rows)
    return monday
