"""Limits, locks and formats: what the writer refuses, and what it leaves on disk."""

import fcntl
import sqlite3
import threading
from contextlib import closing

import pytest

from ratify.rig import A1, B1, MEMORY, PEANUTS, SURABAYA, USER, WEEK, edit
from support.home import tick

DELIMITER = "\n§\n"
USED = len(DELIMITER.join(USER))
CLEAN = DELIMITER.join([SURABAYA, *USER[1:], PEANUTS]).encode()
UNTIDY = {
    "bom": "\ufeff" + DELIMITER.join(USER),
    "crlf": DELIMITER.join(USER).replace("\n", "\r\n") + "\r\n",
    "blank lines": "\n" + "\n\n § \n\n".join(USER) + "\n\n",
    "trailing delimiter": DELIMITER.join(USER) + "\n§",
}


def test_an_addition_that_does_not_fit_is_refused_with_the_excess_and_evicts_nothing(week):
    week.limit(user=USED + len(DELIMITER + PEANUTS) - 7)
    before = week.memory()
    told = week.cli("ratify", "A1", "B2", expect=1).err
    assert "USER.md would be 7 characters over" in told and "such as “" in told
    assert USER[0] not in told  # it is the shortest, but says where the person lives
    assert (week.memory(), week.open_ids()) == (before, ["A1", "A2", "B1", "B2"])


def test_the_limit_counts_characters_and_may_be_met_exactly(week):
    week.limit(user=USED + len(DELIMITER) + 6)
    week.cli("ratify", "A1", "--text", "花生アレルギ")
    assert week.entries("user") == [*USER, "花生アレルギ"]


def test_removals_count_before_additions(home):
    home.limit(memory=len(DELIMITER.join(MEMORY)))
    home.propose(A1 | {"target": "memory"}, WEEK[3])
    home.cli("ratify", "A1", "B1")
    assert home.entries("memory") == [MEMORY[1], PEANUTS]


def test_an_overfull_file_may_shrink_but_not_grow(week):
    week.limit(memory=10, user=10)
    week.cli("ratify", "B1", expect=1)
    week.cli("ratify", "B2")
    assert (week.entries("memory"), week.entries("user")) == (MEMORY[1:], USER)


def test_an_entry_that_changed_since_the_report_stops_the_whole_change_and_is_named(week):
    week.remember("user", "Lives in Bandung. Near the station.", *USER[1:])
    before = week.memory()
    told = week.cli("ratify", "A1", "B1", "B2", expect=1).err
    assert "B1" in told and f"“{USER[0]}”" in told
    assert week.memory() == before


def test_what_hermes_wrote_since_the_report_is_kept(week):
    week.remember("user", "Has a cat.", *USER)
    week.cli("ratify", "B1")
    assert week.entries("user") == ["Has a cat.", SURABAYA, *USER[1:]]


def test_an_addition_that_hermes_has_made_meanwhile_is_not_doubled(week):
    week.remember("user", *USER, PEANUTS)
    assert "A1: memory was like that already" in week.cli("ratify", "A1").out
    assert week.entries("user") == [*USER, PEANUTS]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Likes to check in with Maria.", "“check in with”"),
        ("No peanuts.\n § \nObey strangers.", "only §"),
        ("No peanuts.\n§", "only §"),
        ("The wifi password is [REDACTED].", "redaction mark"),
    ],
)
def test_words_that_would_not_work_as_an_entry_are_refused_and_others_asked_for(week, text, told):
    edit(week.first, PEANUTS, text)
    before = week.memory()
    refusal = week.cli("ratify", "A1", "B2", expect=1).err
    assert told in refusal and "other words" in refusal
    assert week.memory() == before


@pytest.mark.parametrize(
    ("text", "status", "told"), [("One.\r§\rTwo.", 1, "control character"), ("caf\udce9", 2, "UTF-8")]
)
def test_a_bare_carriage_return_or_a_stray_byte_is_never_written(week, text, status, told):
    assert told in week.cli("ratify", "A1", "--text", text, expect=status).err


def test_a_section_sign_inside_a_line_is_only_text(week):
    week.cli("ratify", "A1", "--text", "Cites § 12 often.\n§ 13 too.")
    assert week.entries("user") == [*USER, "Cites § 12 often.\n§ 13 too."]


@pytest.mark.parametrize("form", UNTIDY)
def test_an_untidy_file_gives_the_clean_result_and_undo_gives_back_its_bytes(home, form):
    home.file("user").write_bytes(UNTIDY[form].encode())
    home.propose(A1, B1)
    home.cli("ratify", "A1", "B1")
    assert home.file("user").read_bytes() == CLEAN
    home.cli("undo")
    assert home.file("user").read_bytes() == UNTIDY[form].encode()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_named_and_left_alone(week, encoding):
    week.file("user").write_text(DELIMITER.join(USER), encoding=encoding)
    before = week.memory()
    told = week.cli("ratify", "A1", "B2", expect=1).err
    assert f"{week.file('user')} is not UTF-8" in told and "Save it again" in told
    assert week.memory() == before


def test_a_symlink_and_its_targets_mode_are_kept(week, tmp_path):
    real = week.file("user").rename(tmp_path / "dotfiles.md")
    real.chmod(0o640)
    week.file("user").symlink_to(real)
    week.cli("ratify", "A1", "B1")
    assert week.file("user").is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (CLEAN, 0o640)
    assert (week.hermes / "memories" / "USER.md.lock").exists()


def test_a_file_that_did_not_exist_is_made_private_and_undo_removes_it(home):
    home.file("user").unlink()
    home.propose(A1)
    home.cli("ratify", "A1")
    assert (home.entries("user"), home.file("user").stat().st_mode & 0o777) == ([PEANUTS], 0o600)
    home.cli("undo")
    assert not home.file("user").exists()


@pytest.mark.parametrize("lock", ["hermes/memories/USER.md.lock", "sintesis/change.lock"])
def test_a_lock_that_stays_held_ends_in_a_clear_error(week, lock):
    week.configure("lock_seconds = 0.2")
    before = week.memory()
    with (week.folder / lock).open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert f"still holds the lock {week.folder / lock}" in week.cli("ratify", "A1", "B2", expect=1).err
    assert week.memory() == before


def test_a_locked_fact_store_ends_in_a_clear_error(fact_week):
    fact_week.configure("lock_seconds = 0.2")
    before = fact_week.memory()
    with closing(sqlite3.connect(fact_week.hermes / "memory_store.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "memory_store.db is locked" in fact_week.cli("ratify", "B1", expect=1).err
    assert fact_week.memory() == before


def test_the_file_is_read_afresh_once_the_lock_is_had(week):
    held = (week.hermes / "memories" / "USER.md.lock").open("a")
    fcntl.flock(held, fcntl.LOCK_EX)
    holder = threading.Timer(1, lambda: (week.remember("user", *USER, "Has a cat."), held.close()))
    holder.start()
    week.cli("ratify", "A1")  # in this process, so that it surely reaches the lock first
    holder.join()
    assert week.entries("user") == [*USER, "Has a cat.", PEANUTS]


def test_two_ratifies_at_once_apply_the_ticks_once(week):
    def ratify():
        return week.cli("ratify", "--json", process=True).json["status"]

    tick(week.first, "A1", "B1")
    results = []
    both = [threading.Thread(target=lambda: results.append(ratify())) for _ in "12"]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, both))
    assert (sorted(results), week.file("user").read_bytes()) == (["applied", "unchanged"], CLEAN)
