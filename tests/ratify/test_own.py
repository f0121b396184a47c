"""`add`, `edit` and `pin`."""

import pexpect
import pytest

from ratify.rig import MEMORY, USER
from support.home import SINTESIS, new, stale

LEASE = "The lease runs until 2026-10-01."


@pytest.mark.parametrize(
    ("command", "user"),
    [
        (["add", "Keeps", "bees.", "--target", "user"], [*USER, "Keeps bees."]),
        (["edit", "bandung", "--to", "Bogor"], ["Lives in Bogor.", *USER[1:]]),
        (["edit", "a bakery", "--text", "Is retired."], [USER[0], "Is retired.", USER[2]]),
        (["edit", "bakery", "--text", ""], [USER[0], USER[2]]),
    ],
)
def test_it_is_written_logged_and_undone_to_the_byte(home, command, user):
    before = home.memory()
    assert home.cli(*command, "--dry-run", "--json").json["status"] == "dry-run" and home.memory() == before
    home.cli(*command)
    assert home.entries("user") == user
    assert home.cli("log", "--json").json["changes"][0]["kind"] == command[0]
    home.cli("undo")
    assert home.memory() == before


@pytest.mark.parametrize(
    ("command", "status", "told"),
    [
        (["add", "The wifi password is Tr0ub4dor-x91"], 1, "looks like a secret"),
        (["add", "x " * 1200], 1, "over its limit"),
        (["add", "One\n§\nTwo"], 1, "split it"),
        (["add", "Bees", "--target", "diary"], 1, "one of: memory, user"),
        (["add", " "], 2, "Give the text"),
        (["edit", "the", "--to", "a"], 1, "2 entries hold"),
        (["edit", "Jakarta", "--to", "Bogor"], 1, "No entry holds"),
        (["edit", "Bandung"], 2, "Give --to"),
        (["pin", "Jakarta"], 1, "No entry holds"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(home, command, status, told):
    before = home.memory()
    assert told in home.cli(*command, expect=status).err and home.memory() == before


def test_adding_what_memory_holds_changes_nothing(home):
    assert home.cli("add", MEMORY[0], "--json").json == {"status": "unchanged"}


def test_an_edit_reaches_an_exact_copy_and_keeps_a_secret(home):
    entry = "Router is in the hall; its password is Tr0ub4dor-x91"
    home.remember("user", entry)
    home.remember("memory", entry)
    assert "Tr0ub4dor" not in home.cli("edit", "hall", "--to", "attic").out
    assert home.entries("user") == home.entries("memory") == [entry.replace("hall", "attic")]


def test_at_a_terminal_the_entry_is_edited_in_place(home):
    child = pexpect.spawn(SINTESIS, ["edit", "Bandung"], env=home.env, timeout=120)
    child.expect("New text: Lives in Bandung.")
    child.sendline(" Has a cat.")
    child.expect(pexpect.EOF)
    assert home.entries("user")[0] == "Lives in Bandung. Has a cat."


def test_a_pinned_entry_is_no_rot_until_the_pin_is_undone(home):
    home.remember("memory", LEASE)
    assert home.run()["candidates"][0]["kind"] == "expired"
    home.cli("pin", "lease")
    assert home.open_ids() == [] and home.cli("pin", "lease", "--json").json == {"status": "unchanged"}
    assert home.propose(stale("lease"), week=1)["candidates"] == []
    home.cli("undo")
    assert home.open_ids() == ["B1"]


def test_a_pin_follows_a_rewording_and_can_be_taken_off(home):
    home.remember("memory", LEASE)
    home.cli("pin", "lease")
    home.cli("edit", "The lease", "--to", "The studio's lease")
    assert home.run()["status"] == "quiet"
    home.cli("pin", "lease", "--off")
    assert home.run(week=1)["candidates"][0]["kind"] == "expired"


def test_a_pinned_entry_can_be_contradicted_but_is_not_demoted(home):
    home.limit(memory=len("\n§\n".join(MEMORY)) + 1)
    for words in ("nginx", "NAS"):
        home.cli("pin", words)
    done = home.propose(
        new("The lab printer is called moth, and stands by the door.", "printer is called moth", "memory")
    )
    assert [candidate["kind"] for candidate in done["candidates"]] == ["new"]
    assert home.propose(stale("nginx", "We replaced nginx"), week=1)["candidates"][-1]["kind"] == "contradicted"


def test_a_fact_with_an_end_comes_back_when_that_has_passed(home):
    home.propose(new("On leave until 2026-11-12.", "I am on leave until 12 November"))
    home.cli("ratify", "A1")
    assert home.run(week=1)["status"] == "quiet"
    assert [(c["kind"], c["old_text"]) for c in home.run(week=2)["candidates"]] == [
        ("expired", "On leave until 2026-11-12.")
    ]
