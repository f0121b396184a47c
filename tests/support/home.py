"""A scratch Hermes home, and the real `sintesis` command run on it."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from support.command import SINTESIS as SINTESIS
from support.command import in_own_process, in_this_process

MONDAY = datetime(2026, 11, 2, 7, tzinfo=UTC)
SCHEMA = """
PRAGMA journal_mode = wal;
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, user_id TEXT, model_config TEXT,
    parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, end_reason TEXT);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL,
    content TEXT, timestamp REAL NOT NULL, observed INTEGER DEFAULT 0, active INTEGER DEFAULT 1,
    compacted INTEGER DEFAULT 0);
CREATE INDEX idx_messages_session ON messages (session_id, timestamp);
"""


def monday(week=0):
    return MONDAY + timedelta(weeks=week)


class Home:
    """Messages are dated from `monday(week)`, and `run` uses that as --as-of.

    With `hermes=False` there is no Hermes and none is named, so the test lists another agent with `configure`.
    """

    def __init__(self, folder, runner=in_this_process, hermes=True):
        self._has_hermes = hermes
        self._runner = runner
        self.folder = Path(folder)
        self.hermes = self.folder / "hermes"
        self.ours = self.folder / "sintesis"
        self._said = 0
        if not hermes:
            return
        (self.hermes / "memories").mkdir(parents=True, exist_ok=True)
        if not (self.hermes / "state.db").exists():
            with closing(sqlite3.connect(self.hermes / "state.db")) as db:
                db.executescript(SCHEMA)

    @property
    def env(self):
        return os.environ | {
            "HERMES_HOME": str(self.hermes) if self._has_hermes else "",
            "SINTESIS_HOME": str(self.ours),
        }

    def say(self, text, week=0, days_ago=2, source="tui", session=None, at=None, agent=None):
        """Returns the row's id. `agent` is what the agent said before it."""
        self._said += 1
        at = at or (monday(week) - timedelta(days=days_ago)).timestamp() + self._said
        session = session or f"{source}-{week}-{days_ago}"
        with closing(sqlite3.connect(self.hermes / "state.db")) as db, db:
            db.execute(
                "INSERT OR IGNORE INTO sessions (id, source, started_at) VALUES (?, ?, ?)", (session, source, at)
            )
            query = "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)"
            if agent:
                db.execute(query, (session, "assistant", agent, at - 0.5))
            return db.execute(query, (session, "user", text, at)).lastrowid

    def file(self, store):
        return self.hermes / "memories" / f"{store.upper()}.md"

    def remember(self, store, *entries):
        self.file(store).write_text("\n§\n".join(entries), encoding="utf-8")

    def entries(self, store):
        text = self.file(store).read_text(encoding="utf-8") if self.file(store).exists() else ""
        return text.split("\n§\n") if text else []

    def configure(self, toml):
        self.ours.mkdir(exist_ok=True)
        (self.ours / "config.toml").write_text(toml, encoding="utf-8")

    def use_model(self, server, settings=""):
        self.configure(f'lane = "api"\n{settings}\n[api]\nbase_url = "{server.base_url}"\nmodel = "{server.models[0]}"')

    def cli(self, *args, expect=0, stdin="", env=None, process=False):
        """`expect=None` accepts any exit status, but never a traceback. `process` starts a real process."""
        done = (in_own_process if process else self._runner)([*map(str, args)], self.env | (env or {}), stdin)
        assert "Traceback" not in done.err, done.err
        assert expect in (None, done.code), f"exit {done.code}\n{done.out}\n{done.err}"
        return done

    def run(self, *args, week=0, expect=0):
        return self.cli("run", "--as-of", monday(week).isoformat(), "--json", *args, expect=expect).json

    def digest(self, *args, week=0):
        return self.cli("digest", "--as-of", monday(week).isoformat(), "--json", *args).json

    def answer(self, token, candidates, expect=0, **more):
        text = json.dumps({"token": token, "candidates": candidates, **more})
        return self.cli("poll", "--answer", "-", "--json", stdin=text, expect=expect).json

    def report(self, *candidates, week=0, args=(), **more):
        """A week through the manual lane. Candidates come from `new`, `stale` and `passed_over`."""
        queued = self.run("--lane", "manual", *args, week=week, expect=42)
        prompt = Path(queued["prompts"][0]).read_text(encoding="utf-8")
        return self.answer(queued["token"], [with_refs(candidate, prompt) for candidate in candidates], **more)


def empty_answer(request):
    """A script for the model server."""
    return request.answer()


def ref_in(prompt, kind, words):
    """The ref of the first message ("m") or entry ("e") of the prompt that holds the words."""
    pieces = [piece for piece in prompt.split("\n[")[1:] if piece.startswith(kind) and words in piece.split("\n</")[0]]
    assert pieces, f"{words!r} is not in the prompt"
    return pieces[0].partition("]")[0]


def with_refs(candidate, prompt):
    candidate = dict(candidate)
    if "old" in candidate:
        candidate["entry"] = ref_in(prompt, "e", candidate.pop("old"))
    if quote := candidate.pop("quote", None):
        candidate["evidence"] = [{"message": ref_in(prompt, "m", quote), "quote": quote}]
    return candidate


def new(text, quote, target="user"):
    return {"category": "A", "target": target, "text": text, "quote": quote}


def stale(old, quote=None, text=None):
    return {"category": "B", "old": old, "quote": quote, "reason": "It has changed."} | ({"text": text} if text else {})


def edited(old, quote, **changes):
    return stale(old, quote) | {"edits": [{"old": before, "new": after} for before, after in changes.items()]}


def passed_over(quote):
    return {"category": "C", "reason": "Only for today.", "quote": quote}


def tick(report, *ids, mark="x"):
    path = Path(report["report"])
    text = path.read_text(encoding="utf-8")
    for label in ids:
        assert f"- [ ] **{label}**" in text
        text = text.replace(f"- [ ] **{label}**", f"- [{mark}] **{label}**")
    path.write_text(text, encoding="utf-8")


def snapshot(folder):
    """Every file's bytes, but for lock files and the trash."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {
        str(p.relative_to(folder)): p.read_bytes() for p in files if p.suffix != ".lock" and ".trash" not in p.parts
    }
