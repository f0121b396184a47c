"""A decision shows in the report, whichever way it was made, and harms nothing that the person wrote there."""

import re
import shutil
from dataclasses import replace

import pytest

from ratify.rig import PEANUTS, USER, VIOLIN, edit
from sintesis import Sintesis
from sintesis.records.chat import Answer
from support.home import tick


def heads(path):
    """Each id's line, as far as its box and its stamp."""
    text = path.read_text(encoding="utf-8")
    return {m[2]: (m[1] or "") + (m[3] or "") for m in re.finditer(r"(?m)^- (\[.\])? ?\*\*(\w+)\*\*( \(.*?\))?", text)}


@pytest.fixture
def path(week):
    return week.first["report"]


def test_decisions_by_id_fill_the_boxes_in_and_undo_empties_them(week, path):
    week.cli("ratify", "A1", "C1", "--reject", "A2")
    assert heads(path) == {
        "A1": "[x] (✓ accepted)",
        "A2": "[-] (✗ rejected)",
        "B1": "[ ]",
        "B2": "[ ]",
        "C1": " (✓ accepted as edited)",
    }
    week.cli("undo")
    assert (heads(path)["A1"], heads(path)["A2"]) == ("[ ] (↩ undone)", "[ ]")
    again = week.cli("ratify", "--json")
    assert (again.json["status"], again.err, week.entries("user")) == ("unchanged", "", USER)
    week.cli("undo", "3")
    assert (heads(path)["A1"], heads(path)["A2"]) == ("[x] (✓ accepted)", "[-] (✗ rejected)")


def test_choices_from_a_review_show_too_and_a_dry_run_does_not(week, path):
    sintesis, before = Sintesis(week.hermes, week.ours), path.read_bytes()
    chosen = [replace(sintesis.pending()[0], accept=True, text="No peanuts.")]
    sintesis.decide(chosen, dry_run=True)
    assert path.read_bytes() == before
    sintesis.decide(chosen)
    assert heads(path)["A1"] == "[x] (✓ accepted as edited)"


def test_an_answer_from_a_chat_and_its_undo_show(week, path):
    sintesis = Sintesis(week.hermes, week.ours)
    sintesis.answer(Answer(accept=["A1-2"]))
    assert heads(path)["A2"] == "[x] (✓ accepted)"
    sintesis.take_back()
    assert heads(path)["A2"] == "[ ] (↩ undone)"


def test_the_persons_own_marks_stay_and_are_not_applied_again_after_undo(week, path):
    tick(week.first, "A1")
    tick(week.first, "A2", mark="-")
    week.cli("ratify")
    assert (heads(path)["A1"], heads(path)["A2"]) == ("[x] (☑ accepted)", "[-] (☒ rejected)")
    week.cli("undo")
    assert (heads(path)["A1"], heads(path)["A2"]) == ("[x] (↩ undone)", "[-] (↩ undone)")
    again = week.cli("ratify", "--json")
    assert again.json["status"] == "unchanged" and "--reject A2" in again.err
    edit(week.first, "[-] **A2**", "[x] **A2**")
    week.cli("ratify")
    assert week.entries("user") == [*USER, VIOLIN]


def test_every_other_byte_of_the_file_and_its_mode_stay(week, path):
    tick(week.first, "B1")
    edit(week.first, VIOLIN, "Dewi teaches viola.")
    edit(week.first, "characters)", "characters) ask Dewi (really)\x0c\u2028\n\nA note:\n- A1 seems right")
    path.write_bytes(mine := ("\ufeff" + path.read_text(encoding="utf-8").replace("\n", "\r\n")).encode())
    path.chmod(0o640)
    week.cli("ratify", "A1")
    assert path.read_bytes() == mine.replace(b"[ ] **A1**", "[x] **A1** (✓ accepted)".encode())
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_candidate_that_was_carried_over_shows_its_decision_in_both_reports(week, path):
    later = week.propose(week=1)
    label = next(c["id"] for c in later["candidates"] if c["text"] == PEANUTS)
    week.cli("ratify", label)
    assert heads(path)["A1"] == heads(path.with_name("2026-W46.md"))[label] == "[x] (✓ accepted)"


def test_a_moved_report_and_a_lost_one_show_it(week, path, tmp_path):
    moved = shutil.move(path, tmp_path / "moved.md")
    week.cli("ratify", "A1", "--report", moved)
    assert heads(moved)["A1"] == "[x] (✓ accepted)" and not path.exists()
    assert week.cli("report").out == moved.read_text(encoding="utf-8")


def test_a_report_that_cannot_be_written_fails_no_decision_and_its_stale_marks_do_nothing(week, path):
    week.cli("ratify", "A1", "--reject", "A2")
    path.chmod(0o400)
    before = path.read_bytes()
    week.cli("undo")
    assert week.cli("ratify", "--json").json["status"] == "unchanged"
    assert "could not be updated" in week.cli("ratify", "A2", process=True).err
    assert (week.entries("user"), path.read_bytes()) == ([*USER, VIOLIN], before)


def test_what_is_read_back_does_not_depend_on_the_language(week, path):
    week.cli("ratify", "--reject", "A2", env={"SINTESIS_LANGUAGE": "pt"})
    edit(week.first, heads(path)["A2"][4:], "(✗ ditolak)")
    week.cli("undo")
    assert heads(path)["A2"] == "[ ]"
