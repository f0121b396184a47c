"""Making room costs as little as it can, and never happens unasked. Everything here is invented."""

import re

import pytest

from support.claude_home import ClaudeHome
from support.home import edited, new

PACKED = "Reads crime fiction; sings alto in a choir; treasurer of the allotment society. Does the cryptic crossword."
BEES = new("Keeps two hives of bees.", "I keep two hives of bees")
SAID = "I uninstalled Docker Desktop, podman for all my projects now"
RULES = {"user": "Never skip " + "the long warm-up " * 200, "memory": "Always lock " + "every garden gate " * 200}


def fill(home, store, *entries, spare):
    """With a standing rule that leaves so many characters."""
    left = {"user": 1375, "memory": 2200}[store] - spare - sum(len(entry) + 3 for entry in entries)
    home.remember(store, *entries, RULES[store][: left - 1] + ".")


def kinds(report):
    return [candidate["kind"] for candidate in report["candidates"]]


class TestCourtesy:
    @pytest.fixture
    def claude(self, home):
        claude = ClaudeHome(home.folder)
        home.configure(claude.table)
        claude.instructions.write_text("- Run containers with Docker Desktop.\n")
        home.say(SAID)
        return claude

    def correction(self):
        return edited("Run containers", SAID, **{"Docker Desktop": "Podman"})

    def test_it_gives_way_to_the_weeks_new_facts(self, home, claude):
        fill(home, "user", PACKED, spare=40)
        home.say("I keep two hives of bees")
        assert kinds(home.report(BEES, self.correction())) == ["new", "contradicted"]
        home.cli("ratify", "A1", "B1")
        assert "Podman" in claude.instructions.read_text() and PACKED in home.file("user").read_text()

    @pytest.mark.parametrize("fills_up", [False, True])
    def test_it_is_left_out_if_memory_fills_up_after_the_report(self, home, claude, fills_up):
        fill(home, "user", PACKED, spare=40)
        home.report(self.correction())
        if fills_up:
            home.cli("add", BEES["text"], "--target", "user")
        told = home.cli("ratify", "B1").out
        assert "Podman" in claude.instructions.read_text()
        assert ("Podman" not in home.file("user").read_text()) == ("B1 was not added to" in told) == fills_up


class TestDemotion:
    @pytest.fixture
    def home(self, home):
        fill(home, "user", PACKED, spare=10)
        fill(home, "memory", spare=10)
        home.say("I keep two hives of bees. The van is green.")
        return home

    def test_one_fact_of_a_packed_entry_goes_and_can_be_brought_back(self, home):
        _, demotion = home.report(BEES)["candidates"]
        assert demotion["text"] == PACKED.replace("sings alto in a choir; ", "")
        told = home.cli("ratify", "A1", "B1").out
        assert "alto" not in home.file("user").read_text()
        assert home.cli("recall", "alto").out.count("may still be true") == 1
        fill(home, "user", demotion["text"], spare=200)
        home.cli("restore", re.search(r"Archived, .* sintesis restore (\d+)", told)[1])
        memory = home.file("user").read_text()
        assert PACKED in memory and memory.count("crime fiction") == 1

    def test_all_leaves_it_out_with_the_addition_that_needs_it(self, home):
        home.report(BEES, diary="Talked about the bees.")
        done = home.cli("ratify", "--all", "--yes", "--json").json
        assert done["accepted"] == ["D1"] and {each["id"] for each in done["left_out"]} == {"A1", "B1"}
        assert PACKED in home.file("user").read_text()
        assert home.cli("ratify", "--all", "B1", "--yes", "--json").json["accepted"] == ["A1", "B1"]


def test_a_new_fact_goes_to_the_other_file_before_a_preference_is_offered(home):
    fill(home, "user", "Likes history podcasts and cryptic crosswords.", spare=10)
    home.say("I keep two hives of bees")
    (candidate,) = home.report(BEES)["candidates"]
    assert candidate["target"] == "memory"
    home.cli("ratify", "A1")
    assert "bees" in home.file("memory").read_text()


def test_an_old_weeks_diary_is_not_brought_up_but_can_be_accepted(home):
    reports = []
    for week in range(2):
        home.say("I keep two hives of bees", week=week)
        reports.append(home.report(week=week, diary=f"Talked about the bees{' again' * week}.")["report"])
    assert [f"D1 in {report}" in home.cli("status").out for report in reports] == [False, True]
    assert "Still open" not in home.cli("ratify", "D1").out
    assert [each["report"] for each in home.cli("status", "--json").json["open"]] == reports[:1]
    assert home.cli("ratify", "D1", "--report", reports[0], "--json").json["accepted"] == ["D1"]
