"""Undecided candidates age, and give way to what the person says later."""

from pathlib import Path

import pytest

from support.home import new, ref_in


@pytest.fixture
def home(home):
    home.say("I live in Leeds.")
    home.report(new("Lives in Leeds.", "live in Leeds"))
    return home


def texts(done):
    return [candidate["text"] for candidate in done["candidates"]]


def week(home, number, *candidates, said="thanks", **more):
    home.say(said, week=number)
    return home.report(*candidates, week=number, **more)


def test_it_lapses_after_eight_weeks_and_the_report_says_so(home):
    assert texts(week(home, 7)) == ["Lives in Leeds."]
    done = week(home, 8)
    assert texts(done) == [] and "“Lives in Leeds.”: it has waited for 8 weeks" in Path(done["report"]).read_text()
    assert week(home, 9)["lapsed"] == []
    home.cli("ratify", "--report", "2026-W45", "A1")
    assert home.entries("user") == ["Lives in Leeds."]


def test_a_quiet_week_says_so_too(home):
    assert [lapsed["text"] for lapsed in home.run(week=8)["lapsed"]] == ["Lives in Leeds."]


def test_what_aged_under_a_wrong_date_comes_back(home):
    assert home.run(week=60)["lapsed"]
    assert texts(week(home, 1, args=["--again"])) == ["Lives in Leeds."]


def test_a_later_denial_overtakes_it(home):
    left = new("Has left Leeds; home is Sheffield.", "left Leeds for good")
    done = week(home, 1, left, said="I left Leeds for good, home is Sheffield.")
    assert texts(done) == [left["text"]] and "left Leeds for good" in done["lapsed"][0]["reason"]


def test_a_later_word_on_its_subject_that_code_cannot_judge_is_a_check_line(home):
    done = week(home, 1, new("Lives in a barge on the Don.", "I live in a barge"), said="I live in a barge on the Don.")
    assert "said more on this since" in done["candidates"][1]["warnings"][0]


@pytest.mark.parametrize(("quote", "lapses"), [("all settled in Sheffield", True), ("moved to Mars", False)])
def test_a_model_can_show_it_overtaken_but_only_by_a_true_quote(home, quote, lapses):
    home.say("We are all settled in Sheffield.", week=1)
    queued = home.run("--lane", "manual", week=1, expect=42)
    prompt = Path(queued["prompts"][0]).read_text()
    overtaken = {"proposal": ref_in(prompt, "p", "Lives in Leeds"), "message": "m1", "quote": quote}
    done = home.answer(queued["token"], [], overtaken=[overtaken])
    assert (bool(done["lapsed"]), texts(done)) == (lapses, [] if lapses else ["Lives in Leeds."])


def test_old_candidates_never_crowd_out_an_expired_entry(home):
    things = (
        "bike",
        "kettle",
        "tent",
        "piano",
        "canoe",
        "ladder",
        "drone",
        "scanner",
        "violin",
        "hammock",
        "sledge",
        "banjo",
    )
    said = [f"my {thing} is called {thing[::-1]}" for thing in things]
    home.remember("memory", "The lease runs until 2026-11-12.")
    week(home, 1, *(new(words.capitalize(), words, "memory") for words in said), said=". ".join(said), args=["--full"])
    done = week(home, 2)
    assert "expired" in [candidate["kind"] for candidate in done["candidates"]] and done["waiting"] == 2


def test_status_fits_a_screen_and_its_json_keeps_every_week(home):
    for number in range(1, 13):
        week(
            home,
            number,
            new(f"Owns kite {number * 1111}.", f"own kite {number * 1111}"),
            said=f"I own kite {number * 1111}",
            diary="Kites.",
        )
    assert len(home.cli("status").out.splitlines()) <= 24
    assert len(home.cli("status", "--json").json["weeks"]) == 13 and "2026-W45" in home.cli("status", "--all").out
