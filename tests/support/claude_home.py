"""An invented Claude Code home, with records in the form that 2.1.358 writes.

claude = ClaudeHome(tmp_path)
home.configure(claude.table)
claude.remember("kiln", "editor", "Uses Vim for everything.")
claude.say("I switched to Helix", project="kiln", agent="Shall I open it in Vim?")
"""

import json
import os
import re
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from support.home import monday

VERSION = "2.1.358"


def stamp(at):
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def slug(path):
    return re.sub(r"[^a-zA-Z0-9]", "-", str(path))


class Session:
    """Each method appends a record whose parent is the one before, a second later, and returns its uuid."""

    def __init__(self, path, cwd, at):
        self.path, self.cwd, self.at, self.last = path, cwd, at, None
        path.parent.mkdir(parents=True, exist_ok=True)

    def write(self, data):
        with self.path.open("ab") as file:
            file.write(data if isinstance(data, bytes) else json.dumps(data, separators=(",", ":")).encode() + b"\n")
        if self.at > time.time():
            os.utime(self.path, (self.at, self.at))

    def made(self, kind, **fields):
        """The next record, not yet written. A field given as None is left out."""
        self.at += 1
        parent, self.last = self.last, str(uuid.uuid4())
        common = {"isSidechain": False, "type": kind, "uuid": self.last, "timestamp": stamp(self.at)}
        common |= {"entrypoint": "cli", "cwd": str(self.cwd), "sessionId": self.path.stem, "version": VERSION}
        return {"parentUuid": parent} | {key: value for key, value in (common | fields).items() if value is not None}

    def record(self, kind, **fields):
        self.write(self.made(kind, **fields))
        return self.last

    def user(self, content, **fields):
        """With no origin, as the program's own records and those of old versions are."""
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def typed(self, content, **fields):
        return self.user(content, **{"origin": {"kind": "human"}, "promptSource": "typed"} | fields)

    def mid_turn(self, text, **fields):
        self.write({"type": "queue-operation", "operation": "enqueue", "timestamp": stamp(self.at), "content": text})
        queued = {"type": "queued_command", "prompt": text, "commandMode": "prompt", "origin": {"kind": "human"}}
        return self.record("attachment", attachment=queued | fields)

    def agent(self, content, model="invented", **fields):
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        return self.record("assistant", message={"role": "assistant", "model": model, "content": blocks}, **fields)

    def tool(self, output, name="Bash", result=None):
        call = f"toolu_{uuid.uuid4().hex}"
        self.agent([{"type": "tool_use", "id": call, "name": name, "input": {}}])
        return self.user([{"type": "tool_result", "tool_use_id": call, "content": output}], toolUseResult=result)


class ClaudeHome:
    """Projects are git repositories under `folder`/code, known by name. Times are as in `Home.say`."""

    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.path = self.folder / "claude"
        (self.path / "projects").mkdir(parents=True, exist_ok=True)
        self.instructions = self.path / "CLAUDE.md"
        self.table = f"\n[agents.claude-code]\nhome = {json.dumps(str(self.path))}\n"
        self._sessions = {}

    def project(self, name="kiln"):
        (self.folder / "code" / name / ".git").mkdir(parents=True, exist_ok=True)
        return self.folder / "code" / name

    def session(self, project="kiln", week=0, days_ago=2, at=None, cwd=None):
        cwd = cwd or self.project(project)
        at = at or (monday(week) - timedelta(days=days_ago)).timestamp()
        return Session(self.path / "projects" / slug(cwd) / f"{uuid.uuid4()}.jsonl", cwd, at)

    def say(self, text, project="kiln", week=0, days_ago=2, at=None, agent=None):
        """Returns the message's id. `agent` is what the agent said before it."""
        if (key := (project, week, days_ago, at)) not in self._sessions:
            self._sessions[key] = self.session(project, week, days_ago, at and at - 1 - bool(agent))
        session = self._sessions[key]
        if agent:
            session.agent(agent)
        said = session.typed(text)
        session.tool("Invented output.")
        return said

    def memory(self, project="kiln"):
        """The project's memory folder, which may not exist."""
        return self.path / "projects" / slug(self.project(project)) / "memory"

    def index(self, project="kiln"):
        file = self.memory(project) / "MEMORY.md"
        return file.read_text(encoding="utf-8") if file.exists() else ""

    def remember(self, project, name, text, hook=None, kind="project"):
        """A topic file and its index line. `name` may have a subfolder. Returns the file."""
        file, hook = self.memory(project) / f"{name}.md", hook or text
        file.parent.mkdir(parents=True, exist_ok=True)
        head = f"name: {file.stem}\ndescription: {hook}\nmetadata:\n  type: {kind}"
        file.write_text(f"---\n{head}\n---\n\n{text}\n", encoding="utf-8")
        line = f"- [{file.stem.capitalize()}]({name}.md) — {hook}\n"
        (self.memory(project) / "MEMORY.md").write_text(self.index(project) + line, encoding="utf-8")
        return file
