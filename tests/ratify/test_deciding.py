"""Ticks and ids, edited words, and what becomes of a candidate in later weeks."""

from pathlib import Path

import pytest

from ratify.rig import A1, A2, B1, MEMORY, PEANUTS, SURABAYA, USER, VIOLIN, WEEK, edit
from support.home import new, passed_over, stale, tick


def texts(report):
    return [candidate["text"] for candidate in report["candidates"]]


def test_a_report_changes_nothing_and_neither_does_a_ratify_with_nothing_ticked(home):
    before = home.memory()
    home.propose(*WEEK)
    assert "Still open: A1, A2, B1, B2" in home.cli("ratify", stdin="a\na\n").out
    assert home.memory() == before


def test_ticks_and_ids_give_one_result(week, tmp_path_factory):
    by_id = week.copy_to(tmp_path_factory.mktemp("copy"))
    tick(week.first, "A1", "B1")
    tick(week.first, "A2", mark="-")
    printed = week.cli("ratify").out
    assert by_id.cli("ratify", "a1,", "B1", "--reject", "a2").out == printed
    assert week.memory() == by_id.memory()
    assert week.entries("user") == [SURABAYA, *USER[1:], PEANUTS]
    assert f"- {USER[0]}\n  + {SURABAYA}" in printed
    assert week.open_ids() == by_id.open_ids() == ["B2"]


@pytest.mark.parametrize("ids", [(), ("A1",)])
def test_wording_edited_in_the_report_is_what_gets_written(week, ids):
    edit(week.first, PEANUTS, "No *peanuts* & <nuts>,\never.")
    tick(week.first, "A1")
    week.cli("ratify", *ids)
    assert week.entries("user") == [*USER, "No *peanuts* & <nuts>,\never."]


def test_naming_ids_leaves_other_ticks_alone(week):
    tick(week.first, "B2")
    week.cli("ratify", "A1")
    assert week.entries("memory") == MEMORY


def test_a_dry_run_shows_the_diff_and_decides_nothing(week):
    before = week.memory()
    assert f"- {USER[0]}\n  + {SURABAYA}" in week.cli("ratify", "B1", "--reject", "A1", "--dry-run").out
    assert (week.memory(), week.open_ids()) == (before, ["A1", "A2", "B1", "B2"])


@pytest.mark.parametrize("args", [(), ("A1", "B1", "--reject", "A2")])
def test_ratifying_twice_changes_nothing_more(week, args):
    tick(week.first, "A1", "B1")
    week.cli("ratify", *args)
    before = week.memory(), week.git("log")
    assert week.cli("ratify", *args, "--json").json == {"status": "unchanged"}
    assert (week.memory(), week.git("log")) == before


@pytest.mark.parametrize(
    ("args", "code", "told"),
    [
        (("A1", "A9"), 1, "no candidate A9"),
        (("A1", "--reject", "A1"), 1, "both accepted and rejected"),
        (("A1", "--report", "2020-W01"), 1, "no report 2020-W01"),
        (("A1", "--text", " "), 1, "no text"),
        (("A1", "A2", "--text", "Both."), 2, "exactly one id"),
        (("--most",), 2, "No such option"),
    ],
)
def test_a_command_that_is_unclear_applies_none_of_it(week, args, code, told):
    before = week.memory()
    assert told in week.cli("ratify", *args, expect=code).err
    assert week.memory() == before


def test_an_accepted_candidate_is_taken_back_by_undo_not_by_rejecting_it(week):
    week.cli("ratify", "A1")
    assert "sintesis undo" in week.cli("ratify", "--reject", "A1", expect=1).err


def test_a_c_is_overruled_in_the_users_own_words(week):
    week.cli("ratify", "C1", "--text", "Likes noodles.", "--target", "memory")
    assert week.entries("memory") == [*MEMORY, "Likes noodles."]


def test_a_c_overruled_without_words_is_written_as_the_user_said_it(week):
    week.cli("ratify", "C1")
    assert week.entries("user") == [*USER, "I am having noodles for lunch."]


def test_a_c_overruled_without_words_is_never_a_cropped_quote(home):
    home.say("Hello. If I moved to Berlin would I need a visa?")
    home.say("Look at this:\n> I own three boats")
    home.report(passed_over("I moved to Berlin"), passed_over("I own three boats"))
    home.cli("ratify", "C1")
    assert "--text" in home.cli("ratify", "C2", expect=1).err
    assert home.entries("user")[-1] == "If I moved to Berlin would I need a visa?"


def test_undecided_candidates_come_back_while_they_still_apply(week):
    week.cli("ratify", "A1")
    week.remember("memory", MEMORY[1])
    later = week.propose(week=1)
    assert texts(later) == [VIOLIN, SURABAYA]
    week.cli("ratify", "A1")
    assert week.entries("user")[-1] == VIOLIN


def test_an_id_never_falls_through_to_an_older_report_unless_that_is_named(week):
    week.cli("ratify", "A1")
    week.propose(week=1)
    assert "2026-W46.md has no candidate A2" in week.cli("ratify", "A2", expect=1).err
    week.cli("ratify", "A2", "--report", "2026-w45")
    assert week.entries("user")[-1] == VIOLIN


def test_a_tick_and_an_edit_in_last_weeks_report_still_count_and_count_once(week):
    later = week.propose(week=1)
    edit(week.first, PEANUTS, "No peanuts.")
    tick(week.first, "A1", "A2")
    tick(later, "A1")
    week.cli("ratify")
    assert week.entries("user") == [*USER, "No peanuts.", VIOLIN]


def test_a_report_is_read_from_wherever_it_was_moved(week, tmp_path):
    tick(week.first, "A1")
    moved = week.first["report"].rename(tmp_path / "my notes #1.md")
    week.cli("ratify", "--report", moved)
    assert week.entries("user") == [*USER, PEANUTS]


def test_a_lost_report_can_still_be_ratified_by_id(week):
    week.first["report"].unlink()
    week.cli("ratify", "A1")
    assert week.entries("user") == [*USER, PEANUTS]


def test_a_tick_that_can_do_nothing_is_explained(week):
    week.cli("ratify", "--reject", "A1,A2,B1")
    week.remember("memory", MEMORY[1])
    week.propose(week=1)
    tick(week.first, "B2")
    edit(week.first, "[-] **A1**", "[x] **A1**")
    told = week.cli("ratify").err
    assert "A1 of 2026-W45 is ticked, but you rejected it" in told
    assert "B2 of 2026-W45 is ticked, but no longer applies" in told


def test_the_model_is_told_of_rejections(week):
    week.cli("ratify", "--reject", "A1", "--reject", "B2")
    week.say("Thanks, that helps.", week=1)
    prompt = Path(week.run("--lane", "manual", week=1, expect=42)["prompts"][0]).read_text(encoding="utf-8")
    refused = prompt.partition("<refused-")[2].partition("</refused-")[0]
    assert PEANUTS in refused and MEMORY[0] in refused and VIOLIN not in refused


def test_a_rejected_candidate_is_not_proposed_again_reworded_or_not(week):
    week.cli("ratify", "--reject", "A1,A2,B1,B2")
    reworded = [A1 | {"text": "Must avoid groundnuts."}, A2, B1 | {"text": "Home is Surabaya now."}]
    again = week.report(*reworded, args=["--again"])
    assert texts(again) == []
    assert ["rejected it before" in discarded["reason"] for discarded in again["discarded"]] == [True] * 3


def test_a_rejected_candidate_does_not_return_on_an_unrelated_quote(week):
    week.cli("ratify", "--reject", "A1,A2,B1,B2")
    assert texts(week.propose(new("Allergic to peanuts.", "Please book the usual table"), week=1)) == []


def test_a_rejected_candidate_returns_when_the_user_says_it_anew(week):
    week.cli("ratify", "--reject", "A1,A2,B1,B2")
    anew = [new(PEANUTS, "Remember that I am allergic to peanuts"), stale("Bandung", "I live in Surabaya", SURABAYA)]
    assert texts(week.propose(*anew, week=1)) == [PEANUTS, SURABAYA]


def test_status_shows_the_queue_the_open_ids_the_space_and_each_weeks_record(home):
    home.say("Dinner is at eight.")
    invented = new("Owns a yacht.", None) | {"evidence": [{"message": "m1", "quote": "I own a yacht"}]}
    home.propose(*WEEK, invented)
    edit(home.first, VIOLIN, "Dewi teaches violin.")
    home.cli("ratify", "A1", "A2", "--reject", "B1")
    home.cli("ratify", "C1", "--text", "Likes noodles.")
    home.say("Thanks, that helps.", week=1)
    home.run("--lane", "manual", week=1, expect=42)
    lines = home.cli("status", "--all").out.split("\n\n", 2)[2].splitlines()
    assert lines[0].startswith("Queued: the weekly run") and "manual lane" in lines[0]
    assert lines[1].endswith("prompt.txt") and "starts the next run" in lines[2]
    assert "not been checked" in lines[3] and lines[4] == f"Awaiting your decision: B2 in {home.first['report']}"
    assert f"USER.md: {len(home.file('user').read_text(encoding='utf-8'))} of 1,375 characters (9%)" in lines
    counts = dict.fromkeys(("accepted", "edited", "rejected", "undecided", "overruled", "unsupported"), "1")
    assert dict(zip(*map(str.split, lines[-2:]), strict=True)) == {"week": "2026-W45", "lane": "manual"} | counts


def test_commands_that_only_look_leave_no_home_behind(home):
    for command in (["status"], ["log"], ["recall", "nginx"], ["ratify"]):
        home.cli(*command)
    assert "no change to undo" in home.cli("undo", expect=1).err
    assert not (home.ours / "sintesis.db").exists()
