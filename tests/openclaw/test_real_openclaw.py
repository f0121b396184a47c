"""Real OpenClaw writes the transcripts, and loads the memory that we have corrected. Two turns for each release."""

import re
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from sintesis.agents.openclaw.agent import Agent
from sintesis.records import DAY, Window
from sintesis.settings.agents import AgentSettings
from support.home import Home, new, snapshot, stale
from support.model_server import ModelServer
from support.openclaw import SCHEMA, entry
from support.real_openclaw import RELEASES, RealOpenClaw

pytestmark = pytest.mark.real

LONG = "I moved to Sheffield, and I keep goats now. " + " ".join(f"Hive {n} came along in a van." for n in range(60))
SHORT, ASKED = "No, never.", "Do you miss the old place?"


@pytest.mark.parametrize("form", RELEASES)
def test_what_is_typed_is_read_and_a_ratified_correction_reaches_the_next_prompt(form, tmp_path, monkeypatch):
    home = Home(tmp_path, hermes=False)
    home.configure("[digest]\nmessage_chars = 5000\n[agents.openclaw]\n")
    with ModelServer(lambda request: ASKED) as server:
        claw = RealOpenClaw(Path.home(), form, server)
        filler = "".join(f"- Shelf {number} of the 🐝 shed holds jars and frames.\n" for number in range(600))
        (claw.workspace / "MEMORY.md").write_text(f"# Memory\n\n{entry('Lives in Leeds.')}\n{filler}")
        first = claw.say(LONG)
        assert "- Lives in Leeds." in first

        (workspace,) = Agent(AgentSettings()).folders()
        shelves = [(each, text) for each, text in workspace.entries() if "Shelf" in text]
        assert workspace.unread() == [each for each, text in shelves if text not in first] != []
        blank = [text for each, text in workspace.entries() if each.target == "USER.md"]
        assert blank and all(text.startswith(("#", "---")) for text in blank)

        before = snapshot(claw.workspace)
        correction = stale("Lives in Leeds", "I moved to Sheffield", "- Lives in Sheffield.")
        now = datetime.now(UTC).isoformat()
        home.report(correction, new("Keeps goats.", "I keep goats now"), args=("--as-of", now))
        home.cli("ratify", "A1", "B1")
        changed = {name for name, content in snapshot(claw.workspace).items() if content != before.get(name)}
        assert changed == {"MEMORY.md", "USER.md"}

        second = claw.say(SHORT)
    assert "- Lives in Sheffield." in second and "Leeds" not in second
    assert re.search(r"<!-- observed: [\d-]+ \| status: active -->\n\n- Keeps goats\.", second)

    source, week = Agent(AgentSettings()).source(), Window(time.time() - 7 * DAY, time.time())
    reading = source.read(week, "")
    assert [(each.text, each.agent) for each in reading.messages] == [(LONG, ""), (SHORT, ASKED)]
    assert not reading.warnings
    assert (check := source.check()).ok and not check.remedy
    database = claw.home / "agents/main/agent/openclaw-agent.sqlite"
    assert database.exists() == (form == "sqlite")
    if form == "sqlite":
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as real:
            _is_compressed_and_as_we_invent_it(real)
            _scans_no_table(real, source, week, monkeypatch)


def _is_compressed_and_as_we_invent_it(real):
    plain = "".join(text for (text,) in real.execute("SELECT coalesce(event_json, '') FROM transcript_events"))
    assert SHORT in plain and "Hive 59" not in plain
    shape = """SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.name = :name
        UNION SELECT :name, seqno || name FROM pragma_index_info(:name)"""
    with closing(sqlite3.connect(":memory:")) as invented:
        invented.executescript(SCHEMA)
        for (name,) in invented.execute("SELECT name FROM sqlite_master WHERE sql IS NOT NULL").fetchall():
            assert set(invented.execute(shape, {"name": name})) <= set(real.execute(shape, {"name": name}))


def _scans_no_table(real, source, week, monkeypatch):
    queries, connect = set(), sqlite3.connect

    def tracing(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(queries.add)
        return connection

    monkeypatch.setattr(sqlite3, "connect", tracing)
    source.check()
    source.read(week, "")
    found = source.search([{"goat", "sheffield"}], Window(week.end + 60 * DAY, week.end + 67 * DAY))
    assert (found.reach, [each.text for each in found.messages]) == ("index", [LONG])
    ours = [query for query in queries if re.match(r"SELECT.*FROM (session_|transcript_|conversations)", query, re.S)]
    assert len(ours) >= 8
    for query in ours:
        for *_, step in real.execute(f"EXPLAIN QUERY PLAN {query}"):
            is_bounded = "LIMIT" in query and "INDEX" in step
            assert "TEMP B-TREE" not in step, query
            assert not step.startswith("SCAN") or is_bounded or "CONSTANT ROW" in step, (step, query)
