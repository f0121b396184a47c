"""Taking changes back."""

import random

import pytest

from ratify.rig import MEMORY, PEANUTS, SURABAYA, USER, VIOLIN, Scene
from support.home import new, stale, tick


def ratified(home, *args):
    return home.cli("ratify", *args, "--json").json["change"]


def test_undo_restores_both_files_exactly(week):
    before = week.memory()
    ratified(week, "A1", "B1", "B2")
    assert f"- {SURABAYA}\n  + {USER[0]}" in week.cli("undo").out
    assert week.memory() == before


def test_a_dry_run_of_undo_changes_nothing(week):
    ratified(week, "A1")
    assert f"- {PEANUTS}" in week.cli("undo", "--dry-run").out
    assert week.entries("user") == [*USER, PEANUTS]


def test_undo_keeps_later_edits_and_puts_an_entry_back_in_its_place(week):
    ratified(week, "A1", "B1")
    week.remember("user", SURABAYA, "Works at a large bakery.", PEANUTS, "Has a cat.")
    week.cli("undo")
    assert week.entries("user") == [USER[0], "Works at a large bakery.", "Has a cat."]


def test_an_earlier_change_can_be_named(week):
    first = ratified(week, "A1")
    ratified(week, "A2")
    week.cli("undo", first)
    assert week.entries("user") == [*USER, VIOLIN]


def test_a_true_conflict_is_refused_with_its_reason(week):
    ratified(week, "B1", "B2")
    week.remember("user", "Lives in Surabaya, by the port.", *USER[1:])
    before = week.memory()
    assert f"“{SURABAYA}” has been changed or removed since" in week.cli("undo", expect=1).err
    assert week.memory() == before


def test_an_undo_that_no_longer_fits_beside_later_entries_is_refused(week):
    week.limit(memory=70)
    ratified(week, "B2")
    week.remember("memory", MEMORY[1], "The printer is in the hall.")
    assert "over its limit of 70" in week.cli("undo", expect=1).err


def test_repeating_undo_walks_back_and_then_takes_back_the_last_undo(week):
    ratified(week, "A1")
    ratified(week, "A2")
    for added in ([PEANUTS], [], [PEANUTS]):
        week.cli("undo")
        assert week.entries("user") == USER + added


def test_an_undo_can_be_undone_and_the_archive_keeps_the_first_reason(week):
    ratified(week, "A1", "B2")
    after = week.memory()
    week.cli("undo", week.cli("undo", "--json").json["change"])
    assert week.memory() == after
    assert [(found["status"], found["reason"]) for found in week.recalled("nginx")] == [("stale", "It has changed.")]


@pytest.mark.parametrize(("number", "told"), [(2, "undone already, by change 3"), (1, "first seen"), (9, "no change")])
def test_a_change_that_cannot_be_undone_is_named(week, number, told):
    ratified(week, "A1")
    week.cli("undo")
    assert told in week.cli("undo", number, expect=1).err


def test_an_undone_candidate_is_not_redone_by_its_old_tick_but_can_be_named_again(week):
    tick(week.first, "A1")
    ratified(week)
    week.cli("undo")
    assert "you undid it" in week.cli("ratify").err
    assert week.entries("user") == USER
    ratified(week, "A1")
    assert week.entries("user") == [*USER, PEANUTS]


def test_undoing_a_rejection_reopens_it_unless_it_was_accepted_since(week):
    rejection = ratified(week, "--reject", "A1,A2")
    ratified(week, "A1")
    week.cli("undo", rejection)
    assert week.open_ids() == ["A2", "B1", "B2"]


def test_an_entry_that_was_restored_meanwhile_is_not_brought_back_twice(week):
    change = ratified(week, "A1", "B2")
    week.cli("restore", week.recalled("nginx")[0]["id"])
    assert [step["id"] for step in week.cli("undo", change, "--json").json["steps"]] == ["A1"]
    assert sorted(week.entries("memory")) == sorted(MEMORY)


def untidy(rng, entries):
    text = rng.choice(["\n§\n", "\n\n§\n\n", "\n § \n"]).join(entries) + rng.choice(["", "\n", "\n§\n", "\n§"])
    return (rng.choice(["", "\ufeff", "\n"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))).encode()


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_changes_undone_gives_the_original_bytes(tmp_path, seed):
    rng, home, names = random.Random(seed), Scene(tmp_path), (f"item{number}x" for number in range(1000))

    def entry():
        return next(names) + rng.choice([".", " § 3", "\n\n  second line", " 東京 😀", " ```", "\tcafé"])

    for store in ("user", "memory"):
        entries = [entry() for _ in range(rng.choice([0, 3, 5]))]
        if entries or rng.random() < 0.5:
            home.file(store).write_bytes(untidy(rng, entries + entries[: rng.randrange(2)]))
    states, changes = [home.memory()], []

    def do(*args):
        if change := home.cli(*args, "--json", expect=None).json.get("change"):
            changes.append(change)
            states.append(home.memory())

    for week in range(3):
        held = sorted({shown["text"].split("x")[0] + "x" for shown in home.digest(week=week)["entries"]})
        proposed = [new(entry(), f"I have {next(names)}", rng.choice(["user", "memory"])) for _ in range(3)]
        proposed += [
            stale(old, f"No more {old}", rng.choice([None, entry()])) for old in rng.sample(held, len(held) // 2)
        ]
        ids = [candidate["id"] for candidate in home.propose(*proposed, week=week)["candidates"]]
        rng.shuffle(ids)
        for chosen in (ids[:2], ids[2:5]):
            do("ratify", *chosen)
            do(*rng.choice([["undo"], ["undo", rng.choice(changes)], ["restore", rng.randint(1, 4)]]))
    assert len(changes) >= 6
    for change, before in zip(reversed(changes), reversed(states[:-1]), strict=True):
        home.cli("undo", change)
        assert home.memory() == before
