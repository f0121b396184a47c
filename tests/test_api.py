"""The one door, and what its parts promise each other: sources, stores, tasks and the queue."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from sintesis import Sintesis, SintesisError, services
from sintesis.agents.source import Reading
from sintesis.lanes.manual import ManualLane
from sintesis.records import Check, Message
from sintesis.tasks.compact.task import CompactTask
from sintesis.tasks.task import Round
from support.home import empty_answer, monday, new, stale, with_refs
from support.model_server import ModelServer


def test_the_calls_of_the_manual_run_a_week_and_take_it_back(home):
    home.remember("user", "Lives in Leeds.")
    home.say("I keep bees, and I moved to York.")
    with Sintesis() as s:
        queued = s.run(lane="manual", as_of="2026-11-02")
        prompt = queued.prompts[0].read_text()
        proposed = [new("Keeps bees.", "keep bees"), stale("Leeds", "moved to York", "Lives in York.")]
        answer = {"token": queued.tokens[0], "candidates": [with_refs(each, prompt) for each in proposed]}
        assert (queued.status, s.poll(answer=json.dumps(answer)).status) == ("queued", "reported")
        assert [choice.id for choice in s.pending()] == ["A1", "B1"]
        s.ratify(accept=["A1"], reject=["B1"])
        assert (home.entries("user"), s.pending()) == (["Lives in Leeds.", "Keeps bees."], [])
        s.undo()
    assert home.entries("user") == ["Lives in Leeds."]


def test_keywords_override_homes_and_settings_and_a_wrong_one_is_named(home, tmp_path):
    home.say("ten days ago", days_ago=10)
    assert Sintesis().digest(as_of=monday()).shown.messages == []
    assert len(Sintesis(digest={"days": 14}).digest(as_of=monday()).shown.messages) == 1
    Sintesis(home.hermes, tmp_path / "elsewhere").add("Keeps bees.")
    assert (tmp_path / "elsewhere" / "sintesis.db").exists() and not home.ours.exists()
    with pytest.raises(SintesisError, match=r"no setting digest\.dais"):
        Sintesis(digest={"dais": 14}).status()


def test_importing_the_package_loads_no_library():
    code = "import sys, sintesis.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "sintesis.api" in loaded and not {"click", "pydantic", "sqlite3", "sintesis.records"} & set(loaded)


def test_a_reason_of_ours_is_stored_as_a_code_and_worded_when_shown(home):
    home.remember("memory", "The lease runs until 2026-10-01.")
    [candidate] = Sintesis().run(as_of=monday()).candidates
    assert candidate.reason.code == "rot.expired" and "2026-10-01" in str(candidate.reason)
    with closing(sqlite3.connect(home.ours / "sintesis.db")) as db:
        [(stored,)] = db.execute("SELECT data FROM candidates")
    assert "rot.expired" in stored and "passed" not in stored


def test_a_note_called_user_md_is_not_hermess_file(home):
    (notes := home.folder / "notes").mkdir()
    (notes / "user.md").write_text("Likes tea.\n")
    home.say("I keep bees and I sing alto.")
    home.report(
        new("Keeps bees.", "keep bees", "user.md"), new("Sings alto.", "sing alto"), args=["--memory-dir", notes]
    )
    home.cli("ratify", "A1", "A2")
    assert ((notes / "user.md").read_text(), home.entries("user")) == ("Likes tea.\n\nKeeps bees.\n", ["Sings alto."])


def test_without_hermes_our_home_is_in_the_usual_place_and_stays_there(tmp_path, monkeypatch):
    for name in ("HERMES_HOME", "SINTESIS_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    (notes := tmp_path / "notes").mkdir()
    (notes / "shed.md").write_text("The kiln is blue.\n")
    report = Sintesis(memory_dir=notes).forget("kiln").report
    assert report.is_relative_to(Path.home() / ".local/share/sintesis") and not (Path.home() / ".hermes").exists()
    (Path.home() / ".hermes").mkdir()
    assert [choice.id for choice in Sintesis().pending()] == ["F1"]


def test_our_own_time_zone_wins_over_hermess(home):
    (home.hermes / "config.yaml").write_text("timezone: America/New_York\n")
    home.configure('timezone = "Asia/Jakarta"')
    assert "to 2026-11-02 14:00" in home.digest()["notes"][0]
    home.configure('timezone = "Asia/Djakarta"')
    assert "IANA" in home.cli("status", expect=1).err


def test_each_source_has_its_own_cursor(home, monkeypatch):
    @dataclass
    class Letters:
        name = "openclaw"
        asked: list

        def check(self):
            return Check(self.name, True, "")

        def read(self, window, mark):
            self.asked.append((window.start, mark))
            return Reading([Message(1, "s", "post", window.end - 1, "I keep bees.")], mark=f"after {len(self.asked)}")

    home.run(week=0)
    letters, built = Letters([]), services.Services.__init__
    monkeypatch.setattr(services.Services, "__init__", lambda s, *a: built(s, *a) or s.sources.append(letters))
    home.say("said a fortnight ago", week=1)
    assert [message["text"] for message in home.digest(week=2)["messages"]] == ["said a fortnight ago", "I keep bees."]
    home.report(week=2)
    home.digest(week=3)
    first, later = (monday(0).timestamp(), ""), (monday(2).timestamp(), "after 2")
    assert letters.asked == [first, first, later]


def test_an_answer_can_bring_a_further_round(home, monkeypatch):
    def once_more(task, run, verified):
        return Round(task.prepare(None)[1].material, {"space": {}}) if len(run.parts) == 1 else None

    monkeypatch.setattr(CompactTask, "next_round", once_more)
    home.remember("user", "Likes tea very much indeed.")
    home.configure('lane = "manual"')
    first = home.cli("compact", "--json", expect=42).json
    second = home.answer(first["token"], [], expect=42)
    assert second["token"] != first["token"] and "Likes tea" in Path(second["prompts"][0]).read_text()
    done = home.answer(second["token"], [{"entries": ["e1"], "text": "Likes tea very much."}])
    assert [candidate["text"] for candidate in done["candidates"]] == ["Likes tea very much."]


def test_waiting_returns_the_run_that_was_waited_for(home, monkeypatch):
    """An older run becomes ready while ours is pending."""
    from sintesis.lanes.api import ApiLane

    home.remember("user", "The kiln is blue.")
    home.say("I keep bees.")
    older = home.cli("forget", "kiln", "--lane", "manual", "--json", expect=42).json["token"]
    monkeypatch.setattr(ManualLane, "poll", lambda *_: json.dumps({"token": older, "candidates": []}))
    polls, answered = [], ApiLane.poll
    monkeypatch.setattr(ApiLane, "poll", lambda *args: polls.append(1) or (answered(*args) if polls[1:] else None))
    with ModelServer(empty_answer) as server:
        home.use_model(server)
        assert Path(home.run("--wait")["report"]).name == "2026-W45.md"
    assert len(polls) == 2
