"""The git repository, what others changed, and `log`."""

import re
import shutil
from datetime import date
from pathlib import Path

from ratify.rig import A1, MEMORY, PEANUTS, SURABAYA, USER
from support.home import stale


def test_each_change_has_a_commit_before_and_after_that_grep_finds_by_what_and_why(week):
    before = week.file("user").read_text(encoding="utf-8")
    week.cli("ratify", "B1")
    assert week.git("show", "HEAD~1:USER.md") == before
    assert week.git("show", "HEAD:USER.md") == week.file("user").read_text(encoding="utf-8")
    assert week.git("log", "-1", "--format=%s", "HEAD~1").startswith("Before change 2")
    for words in (SURABAYA, "I moved to Surabaya", "It has changed"):
        assert week.git("log", "--format=%s", "--grep", words) == "Change 2: ratify 2026-W45: accept B1\n"


def test_the_users_own_git_setup_is_neither_needed_nor_obeyed(week, tmp_path):
    config = Path.home() / ".config" / "git"
    config.mkdir(parents=True)
    (config / "config").write_text("[commit]\ngpgsign = true\n[user]\nuseConfigOnly = true\n")
    (config / "ignore").write_text("*.md\n")
    (config / "attributes").write_text("* text=auto\n")
    week.file("memory").write_bytes(crlf := "\r\n§\r\n".join(MEMORY).encode())
    shutil.rmtree(week.ours / "history")
    elsewhere = {"GIT_DIR": str(tmp_path / "other"), "GIT_INDEX_FILE": str(tmp_path / "other"), "PATH": "/nowhere"}
    assert week.cli("ratify", "A1", env=elsewhere | {"XDG_CONFIG_HOME": str(config.parent)}).err == ""
    assert week.git("show", "HEAD:MEMORY.md").encode() == crlf
    assert not (tmp_path / "other").exists()


def test_a_damaged_repository_does_not_stop_a_change_and_is_rebuilt_once_deleted(week):
    (week.ours / "history" / ".git" / "HEAD").write_text("rubbish")
    assert "delete that folder" in week.cli("ratify", "A1").err
    shutil.rmtree(week.ours / "history")
    week.cli("status")
    assert PEANUTS in week.git("show", "HEAD:USER.md") and "Change 1:" in week.git("log")


def test_an_entry_that_others_added_gets_an_age_in_the_prompt_and_an_older_one_does_not(week):
    week.remember("user", *USER, "Has a cat.")
    week.say("Thanks, that helps.", week=1)
    prompt = Path(week.run("--lane", "manual", week=1, expect=42)["prompts"][0]).read_text(encoding="utf-8")
    noticed = date.fromisoformat(re.search(r"\(since (\S+).*\) Has a cat", prompt)[1])
    assert abs(noticed - date.today()).days <= 1 and f"] {USER[0]}" in prompt
    assert "Has a cat." in week.git("show", "HEAD:USER.md")


def test_entries_that_vanished_are_archived_reported_once_and_can_be_restored(home):
    home.propose()
    home.remember("user", USER[0])
    report = Path(home.run(week=1)["report"]).read_text(encoding="utf-8")
    [found] = home.recalled("bakery")
    assert (found["text"], found["status"]) == (USER[1], "vanished")
    assert USER[2] in report and f"{USER[1]}” (`sintesis restore {found['id']}`)" in report
    home.cli("restore", found["id"])
    assert home.entries("user") == USER[:2]
    assert USER[2] not in Path(home.propose(week=2)["report"]).read_text(encoding="utf-8")


def test_a_wiped_file_comes_back_whole_by_undoing_the_outside_change(week):
    before = week.memory()
    week.file("user").unlink()
    wipe = week.cli("log", "--json").json["changes"][0]
    assert wipe["kind"] == "outside"
    week.cli("undo", wipe["change"])
    assert week.memory() == before


def test_a_removal_between_the_report_and_ratify_is_archived_too(week):
    week.remember("user", *USER[:2])
    week.cli("ratify", "A1")
    assert [found["text"] for found in week.recalled("short answers")] == [USER[2]]


def test_log_tells_when_an_entry_came_from_which_words_and_who_removed_it(home):
    home.propose(A1)
    home.cli("ratify", "A1")
    home.remember("user", *USER)
    told = home.cli("log", "peanut").out
    assert "Added by you (ratify), on 20" in told and "From your words: “I am allergic to peanuts”" in told
    assert "Removed by Hermes or someone else" in told and "Bandung" not in told


def test_log_lists_changes_newest_first_and_marks_the_undone(week):
    week.cli("ratify", "A1")
    week.cli("undo")
    headings = [line for line in week.cli("log").out.splitlines() if line.startswith("Change ")]
    assert [line[:8] for line in headings] == ["Change 3", "Change 2", "Change 1"]
    assert headings[1].endswith("(undone by change 3)")


def test_a_secret_in_an_entry_is_never_printed_and_yet_comes_back_word_for_word(home):
    secret = "ghp_" + "a1B2c3D4e5" * 4
    home.remember("memory", f"The deploy token is {secret}")
    before = home.memory()
    home.propose(stale("deploy token", "I revoked the deploy token"))
    printed = [home.cli("ratify", "B1").out, home.git("log")]
    printed += [home.cli(*args).out for args in (["log", "deploy"], ["recall", "deploy"], ["restore", 1])]
    assert not any(secret in text for text in printed)
    assert home.memory() == before
