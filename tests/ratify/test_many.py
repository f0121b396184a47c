"""Deciding many at once: ranges, and --all."""

import pytest

from ratify.rig import A1, A2, B1, MEMORY, PEANUTS, SURABAYA, USER, VIOLIN
from support.home import new, tick

DOUBTFUL = new("Has 12 hives in Whitby.", "I keep bees")


@pytest.fixture
def report(home):
    report = home.propose(A1, DOUBTFUL, A2, B1)
    assert [c["id"] for c in report["candidates"] if c["warnings"]] == ["A2"]
    return report


@pytest.mark.parametrize(
    ("args", "accepted", "rejected"),
    [
        (["A1-A3"], "A1 A2 A3", ""),
        (["a1-2,b1"], "A1 A2 B1", ""),
        (["A2", "–", "A3"], "A2 A3", ""),
        (["B1", "--reject", "A1-3"], "B1", "A1 A2 A3"),
        (["A1-A3", "--reject", "A2"], "A1 A3", "A2"),
    ],
)
def test_a_range_names_each_id_in_it(home, report, args, accepted, rejected):
    done = home.cli("ratify", *args, "--json").json
    assert (done["accepted"], done["rejected"]) == (accepted.split(), rejected.split())


@pytest.mark.parametrize(
    ("args", "told"),
    [
        (["A3-A1"], "not a range"),
        (["A1-B1"], "not a range"),
        (["A1-A4"], "no candidate A4"),
        (["A1-2", "--reject", "A2-3"], "both accepted and rejected"),
    ],
)
def test_a_faulty_range_applies_none_of_it(home, report, args, told):
    assert told in home.cli("ratify", *args, expect=1).err
    assert home.entries("user") == USER


def test_all_shows_everything_asks_once_and_leaves_out_what_has_a_check_line(home, report):
    done = home.cli("ratify", "--all", stdin="y\n")
    assert (done.out + done.err).count("[y/N]") == 1 and "Accept A1 A3 B1?" in done.out + done.err
    assert "Lives in [-Bandung-]{+Surabaya+}." in done.out and "Left out for a Check line: A2." in done.out
    assert (home.entries("user"), home.open_ids()) == ([SURABAYA, *USER[1:], PEANUTS, VIOLIN], ["A2"])
    assert home.cli("ratify", "--all", "--yes", "--json").json["status"] == "unchanged"


@pytest.mark.parametrize(("args", "stdin"), [([], ""), ([], "n\n"), (["--json"], "y\n")])
def test_all_changes_nothing_without_a_yes(home, report, args, stdin):
    assert "add --yes" in home.cli("ratify", "--all", *args, stdin=stdin, expect=1).err
    assert home.entries("user") == USER


def test_a_dry_run_of_all_asks_nothing_and_says_what_is_left_out_and_why(home, report):
    done = home.cli("ratify", "--all", "--dry-run", "--json", "--reject", "A3").json
    assert (done["status"], done["accepted"], done["rejected"]) == ("dry-run", ["A1", "B1"], ["A3"])
    assert done["left_out"] == [{"id": "A2", "report": "2026-W45", "reasons": report["candidates"][1]["warnings"]}]
    assert home.entries("user") == USER


def test_all_follows_the_persons_own_marks(home, report):
    tick(report, "A2")
    tick(report, "B1", mark="-")
    done = home.cli("ratify", "--all", "--yes", "--json").json
    assert (done["accepted"], done["rejected"]) == (["A1", "A2", "A3"], ["B1"])


def test_all_leaves_out_an_entry_that_changed_since_and_keeps_to_a_named_report(home, report):
    home.cli("forget", "nginx")
    home.remember("user", "Lives in Bandung, by the river.")
    done = home.cli("ratify", "--all", "--yes", "--json", "--report", "2026-W45").json
    assert (done["accepted"], home.entries("memory")) == (["A1", "A3"], MEMORY)
    assert "has changed since" in done["left_out"][1]["reasons"][0]


@pytest.mark.parametrize("args", [["--yes"], ["--all", "--text", "x"], ["--all", "--waiting"]])
def test_options_that_do_not_go_together_are_wrong_usage(home, args):
    home.cli("ratify", *args, expect=2)


def test_all_takes_in_a_forget_report_only_while_it_is_the_newest(home, report):
    def accepted():
        return home.cli("ratify", "--all", "--dry-run", "--json").json["accepted"]

    home.cli("forget", "nginx")
    assert "F1" in accepted()
    home.cli("forget", "Bandung")
    assert accepted().count("F1") == 1
    home.say("I have taken up the oboe.", week=1)
    home.report(new("Plays the oboe.", "I have taken up the oboe"), week=1)
    assert "F1" not in accepted() and "F1 of" in home.cli("ratify", "--all", "--yes").out
    assert home.entries("memory") == MEMORY
