"""What each released format stored must open, whole. Never edit a fixture to make these pass."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.home import Home, snapshot, tick
from support.packed import ENTRIES, type_over

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(params=["format-1", "format-2"])
def kept(request, tmp_path):
    folder = shutil.copytree(FIXTURES / request.param, tmp_path / "moved here")
    if (history := folder / "sintesis" / "history").exists():
        (history / "dot-git").rename(history / ".git")
    return Home(folder)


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


@pytest.mark.parametrize("kept", ["format-2"], indirect=True)
def test_its_pin_holds(kept):
    assert kept.cli("pin", "Moss", "--json").json == {"status": "unchanged"}


def test_its_trash_restores_the_folder(kept):
    kept.cli("restore", "--trash", kept.folder / "notes")
    assert snapshot(kept.folder / "notes") == {
        "MEMORY.md": b"- [Kiln](kiln.md) - a build\r\n- [Shed](shed.md) - tools",
        "kiln.md": b"---\nname: kiln\n---\nThe kiln needs 40 firebricks.\n",
        "shed.md": b"The shed has a lathe. The kiln will go there.\n",
    }
