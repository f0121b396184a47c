"""What each released format stored must open, whole. Never edit a fixture to make these pass."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from support.home import Home, snapshot, tick
from support.openclaw import OpenClaw
from support.packed import ENTRIES, type_over

FIXTURES = Path(__file__).parent / "fixtures"
FORMATS = sorted(path.name for path in FIXTURES.glob("format-*"))


def unpacked(source, folder):
    shutil.copytree(source, folder)
    if (history := folder / "sintesis" / "history").exists():
        (history / "dot-git").rename(history / ".git")
    return folder


@pytest.fixture(params=FORMATS)
def kept(request, tmp_path):
    return Home(unpacked(FIXTURES / request.param, tmp_path / "moved here"))


@pytest.fixture(params=FORMATS[2:])
def listed(request, tmp_path):
    """Its stored paths are changed to where it now is, as if it had been made there."""
    folder = unpacked(FIXTURES / request.param / "agents", tmp_path / "agents")
    paths = [(folder / "made-in").read_text(), str(folder)]
    with closing(sqlite3.connect(folder / "sintesis" / "sintesis.db")) as db, db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%fts%'").fetchall()
        for (table,) in tables:
            for (column,) in [*db.execute("SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'", [table])]:
                db.execute(f'UPDATE "{table}" SET "{column}" = replace("{column}", ?, ?)', paths)
    return Home(folder, hermes=False)


def notes_of(home):
    """Claude Code's memory of the project, and OpenClaw's of the person."""
    files = (home.folder / "claude/projects/-invented-shed/memory").rglob("*.md")
    return "".join(path.read_text() for path in files), (home.folder / "openclaw/workspace/USER.md").read_text()


def test_its_decisions_archive_and_diary_are_all_there(kept):
    (week,) = kept.cli("status", "--json").json["weeks"]
    assert (week["week"], week["accepted"], week["rejected"], week["undecided"]) == ("2026-W45", 2, 1, 1)
    assert "no longer true" in kept.cli("recall", "Leeds").out
    assert "tended the hives" in kept.cli("recall", "hives").out
    assert "moved to York" in kept.cli("log", "York").out


def test_its_open_report_can_be_ticked_and_its_history_goes_on(kept):
    tick({"report": kept.ours / "reports" / "2026-W45.md"}, "A3")
    kept.cli("ratify")
    assert kept.entries("user")[-1] == "Owns a kayak."
    history = subprocess.run(["git", "-C", kept.ours / "history", "log"], capture_output=True, text=True).stdout
    assert "Keeps bees." in history and "Owns a kayak." in history


@pytest.mark.parametrize("kept", FORMATS[:2], indirect=True)
def test_its_report_shows_a_decision_and_keeps_every_other_byte(kept):
    path = kept.ours / "reports" / "2026-W45.md"
    kept.cli("ratify", "A3")
    before = path.read_text(encoding="utf-8")
    assert "format=1" in before and "- [x] **A3** (✓ accepted) Add to" in before
    kept.cli("undo")
    assert path.read_text(encoding="utf-8") == before.replace("[x] **A3** (✓ accepted)", "[ ] **A3** (↩ undone)")


@pytest.mark.parametrize("kept", ["report-format-2"], indirect=True)
def test_a_report_of_format_2_is_read_by_its_stored_excerpts_and_its_stamps(kept):
    report = {"report": kept.ours / "reports" / "2026-W45.md"}
    tick(report, "B1")
    type_over(report, "B1", "standup is at 08:45")
    done = kept.cli("ratify", "--json").json
    assert (done["accepted"], done["rejected"]) == (["B1"], [])
    assert kept.entries("user") == [ENTRIES[0].replace("09:30 on weekdays", "08:45"), *ENTRIES[1:3]]


def test_its_change_can_be_undone(kept):
    kept.cli("undo")
    assert kept.entries("user") == ["Lives in Leeds.", "Has a cat called Moss."]


def test_its_queued_run_can_be_answered_and_its_cursor_holds(kept):
    cited = [{"message": "m1", "quote": "replaced nginx"}]
    done = kept.answer(
        kept.cli("poll", "--json", expect=42).json["token"], [{"category": "B", "entry": "e1", "evidence": cited}]
    )
    assert [c["old_text"] or c["text"] for c in done["candidates"]] == ["Owns a kayak.", "The reverse proxy is nginx."]
    assert "Sings alto." in Path(done["report"]).read_text()
    kept.say("already read", week=1)
    kept.say("in a missed week", week=2)
    assert [message["text"] for message in kept.digest(week=3)["messages"]] == ["in a missed week"]


@pytest.mark.parametrize("kept", FORMATS[1:], indirect=True)
def test_its_pin_holds(kept):
    assert kept.cli("pin", "Moss", "--json").json == {"status": "unchanged"}


def test_its_trash_restores_the_folder(kept):
    kept.cli("restore", "--trash", kept.folder / "notes")
    assert snapshot(kept.folder / "notes") == {
        "MEMORY.md": b"- [Kiln](kiln.md) - a build\r\n- [Shed](shed.md) - tools",
        "kiln.md": b"---\nname: kiln\n---\nThe kiln needs 40 firebricks.\n",
        "shed.md": b"The shed has a lathe. The kiln will go there.\n",
    }


def test_its_correction_in_two_agents_is_told_and_undone(listed):
    assert all("York" in text and "Leeds" not in text for text in notes_of(listed))
    assert all(words in listed.cli("log", "York").out for words in ("moved to York", "Claude Code (shed)", "OpenClaw"))
    listed.cli("undo")
    assert all("Leeds" in text and "York" not in text for text in notes_of(listed))


def test_its_open_candidate_keeps_its_project_and_its_pin_holds(listed):
    tick({"report": listed.ours / "reports" / "2026-W45.md"}, "A1")
    listed.cli("ratify")
    assert ["Meson" in text for text in notes_of(listed)] == [True, False]
    assert listed.cli("pin", "Moss", "--json").json == {"status": "unchanged"}


def test_its_queued_run_keeps_its_message_ids_and_each_agents_cursor_holds(listed):
    bees = {"category": "A", "text": "Keeps bees.", "evidence": [{"message": "m1", "quote": "I keep bees"}]}
    done = listed.answer(listed.cli("poll", "--json", expect=42).json["token"], [bees])
    ids = [candidate["evidence"][0]["message_id"] for candidate in done["candidates"]]
    transcripts = "".join(path.read_text() for path in (listed.folder / "claude").rglob("*.jsonl"))
    assert len(ids) == 2 and all(f'"uuid":"{each}"' in transcripts for each in ids)
    OpenClaw(listed.folder / "openclaw", form="jsonl").say("in a missed week", week=2, session="later")
    assert [message["text"] for message in listed.digest(week=3)["messages"]] == ["in a missed week"]


def test_its_trash_restores_a_note_in_a_subfolder(listed):
    folder = listed.folder / "claude/projects/-invented-shed/memory"
    listed.cli("restore", "--trash", min((folder / ".trash").iterdir()))
    assert "40 firebricks" in (folder / "old/kiln.md").read_text() and "old/kiln.md" in notes_of(listed)[0]
