"""An invented week to decide."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from support.home import Home, new, passed_over, snapshot, stale

USER = ["Lives in Bandung.", "Works at a bakery.", "Prefers short answers."]
MEMORY = ["The reverse proxy is nginx.", "Backups run nightly to the NAS."]
PEANUTS, VIOLIN, SURABAYA = "Is allergic to peanuts.", "Sister Dewi teaches violin.", "Lives in Surabaya."
A1 = new(PEANUTS, "I am allergic to peanuts")
A2 = new(VIOLIN, "My sister Dewi teaches violin")
B1 = stale("Bandung", "I moved to Surabaya", SURABAYA)
B2 = stale("nginx", "We replaced nginx with Caddy")
C1 = passed_over("I am having noodles for lunch")
WEEK = (A1, A2, B1, B2, C1)

FILES = """
    from tools.memory_tool import MemoryStore
    files = MemoryStore(100_000, 100_000)
    files.load_from_disk()
"""
FACTS = """
    from plugins.memory.holographic.retrieval import FactRetriever
    from plugins.memory.holographic.store import MemoryStore as FactStore
    facts = FactStore(home / "memory_store.db")
    retriever = FactRetriever(store=facts)
"""


class Scene(Home):
    def propose(self, *candidates, week=0):
        """The user says each quote, and the model answers with these candidates."""
        for quote in dict.fromkeys(candidate["quote"] for candidate in candidates if candidate.get("quote")):
            self.say(f"{quote}.", week=week)
        self.say("Thanks, that helps.", week=week)
        return self.report(*candidates, week=week)

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True, dirs_exist_ok=True)
        return Scene(folder)

    def limit(self, **limits):
        lines = [f"  {store}_char_limit: {limit}" for store, limit in limits.items()]
        (self.hermes / "config.yaml").write_text("\n".join(["memory:", *lines]))

    @property
    def first(self):
        """The first week's report, in the form that `tick` takes."""
        return {"report": self.ours / "reports" / "2026-W45.md"}

    def memory(self):
        """All of the agent's memory, to the byte."""
        return snapshot(self.hermes / "memories"), self.fact_rows()

    def fact_rows(self):
        if not (self.hermes / "memory_store.db").exists():
            return None
        with closing(sqlite3.connect(self.hermes / "memory_store.db")) as db:
            db.execute("INSERT INTO facts_fts (facts_fts, rank) VALUES ('integrity-check', 1)")
            return [db.execute(f"SELECT * FROM {name} ORDER BY 1, 2").fetchall() for name in ("facts", "fact_entities")]

    def facts(self):
        return [row[1] for row in self.fact_rows()[0]]

    def open_ids(self):
        return [label for report in self.cli("status", "--json").json["open"] for label in report["ids"]]

    def recalled(self, *query):
        return self.cli("recall", "--json", *query).json["results"]

    def git(self, *args):
        command = ["git", "-C", self.ours / "history", *args]
        return subprocess.run(command, env=os.environ, check=True, capture_output=True).stdout.decode()


def edit(report, old, replacement):
    path = Path(report["report"])
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, replacement, 1), encoding="utf-8")
