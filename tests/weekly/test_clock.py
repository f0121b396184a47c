"""A clock that is ahead for a while, a mistyped --as-of, and messages that are stored late."""

import time
from pathlib import Path

import pytest

from sintesis.records import DAY
from support.home import empty_answer, monday, new, stale, tick
from support.model_server import ModelServer

MONDAY = monday().timestamp() + 300
LEASE = "Lease on the studio runs until 2027-06-30."


@pytest.fixture
def set_day(monkeypatch):
    def set_day(day):
        monkeypatch.setattr(time, "time", lambda: MONDAY + day * DAY)

    set_day(0)
    return set_day


@pytest.fixture
def server(home):
    with ModelServer(empty_answer) as server:
        home.use_model(server)
        yield server


def unread(home, *options):
    return [message["text"] for message in home.cli("digest", "--json", *options).json["messages"]]


def run(home, *options):
    return home.cli("run", "--json", *options).json


@pytest.mark.parametrize("ahead", [3, 9, 27, 365])
def test_after_a_tick_under_a_fast_clock_monday_still_reads_the_whole_week(home, server, set_day, ahead):
    home.cli("tick")
    home.say("before the fault", at=MONDAY + DAY)
    set_day(4 + ahead)
    home.cli("tick")
    home.say("after the fault", at=MONDAY + 5 * DAY)
    server.requests.clear()
    for day in (4.01, 6, 7, 7.01, 14, 21, 28, 35):
        set_day(day)
        home.cli("tick")
        assert len(server.chats) == (day >= 7)
    assert "before the fault" in server.chats[0].prompt and "after the fault" in server.chats[0].prompt
    assert server.chats[0].prompt.startswith("Today is 2026-11-09")


def test_a_fast_clock_that_nobody_saw_corrected_loses_no_message(home, server, set_day):
    home.cli("tick")
    set_day(7)
    home.cli("tick")
    home.say("on the real Saturday", at=MONDAY + 5 * DAY)
    for day in (7.01, 14, 21):
        set_day(day)
        home.cli("tick")
    assert ["on the real Saturday" in chat.prompt for chat in server.chats] == [True]


@pytest.mark.parametrize("command", [["tick"], ["run"]])
def test_a_prompt_that_was_queued_under_a_fast_clock_is_replaced(home, set_day, command):
    home.configure('lane = "manual"')
    home.say("I keep bees.", at=MONDAY - DAY)
    set_day(3)
    wrong = home.cli("tick", "--json").json
    set_day(0)
    right = home.cli(*command, "--json", expect=None).json
    assert right["token"] != wrong["token"]
    assert Path(right["prompts"][0]).read_text().startswith("Today is 2026-11-02")


@pytest.mark.parametrize("days", [3, 30, 365])
def test_a_mistyped_as_of_skips_no_day(home, server, set_day, days):
    run(home)
    home.say("I keep bees.", at=MONDAY + DAY)
    set_day(7)
    run(home, "--as-of", monday(1 + days / 7).isoformat())
    run(home)
    assert sum("I keep bees." in chat.prompt for chat in server.chats) == 1
    run(home, "--again")
    assert server.chats[-1].prompt.startswith("Today is 2026-11-09") and "I keep bees." in server.chats[-1].prompt


@pytest.fixture(params=["clock", "as-of"])
def premature(request, home, set_day):
    """A report from a year ahead, in which the lease has ended."""
    home.configure('lane = "manual"')
    home.remember("memory", LEASE, "Code freeze until 2026-10-01.")
    set_day(365 if request.param == "clock" else 0)
    report = run(home, *(["--as-of", "2027-11-02"] if request.param == "as-of" else []))
    assert [candidate["old_text"] for candidate in report["candidates"]] == home.entries("memory")
    set_day(0)
    return report


@pytest.mark.parametrize("premature", ["as-of"], indirect=True)
def test_a_date_that_the_person_gave_is_warned_of_and_stands(home, premature):
    assert "2027-11-02, which is still to come" in premature["warnings"][0]
    home.cli("ratify", "B1")
    assert LEASE not in home.entries("memory")


@pytest.mark.parametrize("premature", ["clock"], indirect=True)
def test_what_only_a_wrong_date_ended_cannot_be_accepted(home, premature):
    assert "2027-11-02" in home.cli("ratify", "B1", expect=1).err
    tick(premature, "B1")
    home.cli("ratify", expect=1)
    home.cli("ratify", "B2")
    assert home.entries("memory") == [LEASE]


@pytest.mark.parametrize("rejected", [False, True])
def test_what_only_a_wrong_date_ended_is_gone_until_its_date_comes(home, premature, set_day, rejected):
    home.cli("ratify", "B2", *(["--reject", "B1"] if rejected else []))
    home.say("The printer is called moth.", at=MONDAY - DAY)
    assert home.report()["candidates"] == []
    home.cli("ratify", "B1", "--report", premature["report"], expect=1)
    set_day(250)
    assert [candidate["old_text"] for candidate in run(home)["candidates"]] == [LEASE]


def test_the_persons_words_hold_whatever_the_date_and_can_be_said_anew(home, set_day):
    home.remember("user", "Lives in Porto.")
    home.say("I moved to Lisbon, and I keep bees.", at=MONDAY - DAY)
    home.report(stale("Lives in Porto", "I moved to Lisbon"), new("Keeps bees.", "I keep bees"), week=0.5)
    home.cli("ratify", "B1", "--reject", "A1")
    assert home.entries("user") == []
    home.say("Really, I keep bees.", at=MONDAY + DAY)
    set_day(1.1)
    assert len(home.report(new("Keeps bees.", "I keep bees"), week=0.16)["candidates"]) == 1


def test_an_age_that_was_noted_under_a_fast_clock_is_unknown(home, server, set_day):
    run(home)
    home.remember("memory", "The boiler was serviced.")
    set_day(365)
    run(home)
    home.say("I keep bees.", at=MONDAY + DAY)
    set_day(7)
    run(home)
    assert "[e1] The boiler was serviced." in server.chats[0].prompt


def test_a_late_message_is_read_once_by_a_run_or_by_its_repeat(home, server, set_day):
    home.say("on time", at=MONDAY - DAY)
    run(home)
    home.say("late", at=MONDAY - 40 * DAY)
    assert (unread(home), unread(home, "--as-of", monday(-1).isoformat())) == (["late"], [])
    run(home, "--as-of", monday(-1).isoformat())
    set_day(1)
    run(home)
    set_day(2)
    assert run(home) == {"status": "quiet"}
    home.say("later", at=MONDAY - 2 * DAY)
    assert unread(home, "--again") == ["late", "later"]
    run(home, "--again")
    assert unread(home) == []


def test_a_late_message_is_read_even_when_days_are_skipped(home, server, set_day):
    run(home)
    home.say("late", at=MONDAY - DAY)
    set_day(60)
    assert unread(home) == ["late"]
