"""`/sintesis`: who is answered, what changes, and which report or change a late reply means."""

import re
import time

import pytest

from chat.rig import OWNER, PACKED, SAID, WEEK, last_reply
from support.claude_home import ClaudeHome
from support.home import edited, new

AGAIN = ("run", "--again")
CAT = edited("Miso", "the cat is called Tofu", Miso="Tofu")


def next_week(chat, monkeypatch, candidates=(CAT,), command=("tick",)):
    later = time.time() + 7 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    return chat.week(candidates, ["Actually the cat is called Tofu."], command)


def test_yes_and_no_are_one_change_that_is_told_and_that_undo_takes_back_byte_for_byte(chat):
    before, _ = chat.memory(), chat.week()
    told = chat.send("Yes b2-b3, no A1.")
    assert "[Leeds → Sheffield]" in told and "[Dropbox → Backblaze]" in told and "Rejected: A1" in told
    assert "B2" not in chat.send("") and "Decided already" in chat.send("yes B2")
    assert "[Sheffield → Leeds]" in chat.send("undo") and chat.memory() == before


@pytest.mark.parametrize("text", ["yes B2 maybe", "yes all", "yes B2 B9", "yes B2 no B2", "yes B2 2020-W01", "edit B2"])
def test_what_cannot_be_done_whole_changes_nothing_and_says_so(chat, text):
    before, _ = chat.memory(), chat.week()
    assert "othing was changed" in chat.send(text) and chat.memory() == before


def test_before_any_report_every_command_has_an_answer(chat):
    assert "nothing is open" in chat.send("") and "no report with B1" in chat.send("yes B1")
    assert "nothing left to undo" in chat.send("undo") and "`/sintesis why B1`" in chat.send("help")
    assert "unchecked" in chat.send("status")


def test_an_edit_keeps_the_other_facts_and_a_doubtful_one_offers_replies_that_work(chat):
    chat.week()
    assert "[09:30 → 09:15]" in chat.send("Edit b1 standup is at 09:15 on weekdays.")
    assert PACKED.replace("09:30", "09:15") in chat.entries("user")
    asked = chat.send("edit B2 New York")
    assert "Lives in a flat in Leeds." in chat.entries("user")
    chat.send(re.findall(r"`/sintesis (.*)`", asked)[0])
    assert "Lives in a flat in New York." in chat.entries("user")


def test_why_shows_the_whole_entry_the_whole_sentence_and_the_reason(chat):
    chat.week()
    told = chat.send("why B1")
    assert all(words in told for words in (PACKED, SAID[0], "telegram", "It has changed."))


def test_a_new_fact_can_be_sent_to_every_agent(chat):
    claude = ClaudeHome(chat.folder)
    chat.configure(f'[chat]\nowners = "{OWNER}"\n{claude.table}')
    chat.week([WEEK[6]], [SAID[6]])
    assert "Claude Code" in chat.send("yes A1 everywhere") and "walnuts" in claude.instructions.read_text()


@pytest.mark.parametrize(
    ("sender", "options"),
    [("telegram:99", ()), ("discord:4711", ()), ("", ()), ("telegram:", ()), (OWNER, ("--room", "-100"))],
)
def test_anyone_else_and_any_shared_chat_is_refused_for_reading_too(chat, sender, options):
    before, _ = chat.memory(), chat.week()
    answers = {chat.send(text, *options, sender=sender) for text in ("", "why B2", "yes B2", "status", "undo", "x")}
    assert len(answers) == 1 and "\n" not in answers.pop() and chat.memory() == before


def test_nobody_is_answered_without_an_owner_or_with_unreadable_settings(chat):
    chat.week()
    chat.configure("")
    assert f"--chat-owner {OWNER}" in chat.send("")
    chat.configure('lane = "my-private-words"')
    assert "my-private-words" not in chat.send("")


def test_the_owner_is_answered_in_a_listed_room_and_its_threads(chat):
    chat.week()
    chat.configure(f'[chat]\nowners = ["{OWNER}"]\nrooms = ["telegram:-100"]')
    assert "Sheffield" in chat.send("", "--room=7", "--room=-100")
    assert "Sheffield" not in chat.send("", "--room=-100", sender="telegram:99")


@pytest.mark.parametrize("command", [("tick",), ("run",)], ids=["delivered", "only written"])
def test_a_late_reply_never_lands_on_the_newer_report(chat, monkeypatch, command):
    first = chat.week([WEEK[1]], [SAID[1]])
    next_week(chat, monkeypatch, command=command)
    before = chat.memory()
    for text in ("yes B1", "yes B1", "no b1", "edit B1 Hull"):
        asked = chat.send(text)
        assert "which report" in asked and "Tofu" in asked and "Sheffield" in asked and chat.memory() == before
    assert "[Leeds → Sheffield]" in chat.send(last_reply(first)) and "Has a cat called Miso." in chat.entries("user")
    assert "which report" in chat.send("yes B1")  # they have just been answering the older one


def test_a_reply_that_is_sent_twice_does_not_land_on_a_report_made_in_between(chat):
    chat.week([WEEK[1]], [SAID[1], "Actually the cat is called Tofu."])
    assert "done." in chat.send("yes B1")
    chat.week([CAT], [], AGAIN)
    assert "which report" in chat.send("yes B1") and "whole name" in chat.send(f"yes B1 W{time.strftime('%V')}")
    assert "Tofu" in chat.send("") and "[Miso → Tofu]" in chat.send("yes B1")


@pytest.mark.parametrize("decided", ["yes B1", "no B1"])
@pytest.mark.parametrize("text", ["yes B1", "no B1", "edit B1 Hull", "why B1", "yes B1-B1"])
def test_a_late_reply_is_questioned_however_long_ago_its_id_was_decided(chat, monkeypatch, decided, text):
    chat.week([WEEK[1]], [SAID[1]])
    chat.send(decided)
    next_week(chat, monkeypatch)
    before = chat.memory()
    assert "which report" in chat.send(text) and chat.memory() == before


def test_bare_ids_work_once_a_reply_has_named_the_report(chat, monkeypatch):
    chat.week([WEEK[1]], [SAID[1]])
    chat.send("yes B1")
    chat.send(re.search(r"why B1 [\w-]+", next_week(chat, monkeypatch))[0])
    assert "[Miso → Tofu]" in chat.send("yes B1")


def test_an_id_that_both_reports_share_does_not_clear_the_way_for_one_that_was_renumbered(chat, monkeypatch):
    chat.week([WEEK[1], WEEK[6]], [SAID[1], SAID[6]])
    assert re.search(r"B1 .*Tofu(?s:.*)B2 .*Sheffield", next_week(chat, monkeypatch))
    assert "walnuts" in chat.send("yes A1")
    assert "which report" in chat.send("yes B1") and "Has a cat called Miso." in chat.entries("user")


def test_a_reply_that_waited_behind_a_listing_does_not_mean_what_that_listed(chat, monkeypatch):
    chat.week([WEEK[1]], [SAID[1]])
    sent = f"--sent={time.time()}"
    next_week(chat, monkeypatch)
    assert "Tofu" in chat.send("", sent) and "which report" in chat.send("yes B1", sent)
    assert "[Miso → Tofu]" in chat.send("yes B1", f"--sent={time.time() + 5}")


def test_a_bare_id_works_if_both_reports_mean_the_same_by_it(chat, monkeypatch):
    chat.week([WEEK[1]], [SAID[1]])
    next_week(chat, monkeypatch, [])
    assert "[Leeds → Sheffield]" in chat.send("yes B1")


def test_without_its_notes_it_asks(chat, monkeypatch):
    chat.week([WEEK[1]], [SAID[1]])
    chat.send("yes B1")
    next_week(chat, monkeypatch)
    chat.send("")
    (chat.ours / "chat.json").write_text("{")
    assert "which report" in chat.send("yes B1")


def test_a_late_yes_to_what_has_been_overtaken_is_refused(chat):
    first = chat.week([WEEK[1]], [SAID[1]])
    chat.week([edited("Leeds", "I live in Hull", Leeds="Hull")], ["I live in Hull after all."], AGAIN)
    assert "no longer applies" in chat.send(last_reply(first)) and "Lives in a flat in Leeds." in chat.entries("user")


def test_undo_sent_twice_undoes_one_change(chat):
    chat.week()
    chat.send("yes B2")
    after_one = chat.memory()
    chat.send("yes B3")
    chat.send("undo")
    asked = chat.send("undo")
    assert chat.memory() == after_one and "[Leeds → Sheffield]" in asked
    assert "undone." in chat.send(last_reply(asked)) and "undone already" in chat.send(last_reply(asked))


@pytest.mark.parametrize("by", ["terminal", "agent"])
def test_undo_asks_when_the_last_change_is_someone_elses(chat, by):
    chat.week()
    chat.send("yes B2")
    if by == "terminal":
        chat.cli("add", "The kiln is electric.")
    else:
        chat.remember("memory", *chat.entries("memory"), "The kiln is electric.")
    before, asked = chat.memory(), chat.send("undo")
    assert chat.memory() == before and "kiln" in asked and "Sheffield" in asked
    chat.send(re.findall(r"`/sintesis (.*)`", asked)[0])
    assert "Lives in a flat in Leeds." in chat.entries("user") and "The kiln is electric." in chat.entries("memory")


def test_the_hint_names_only_the_personal_facts_that_an_agent_lacks(chat):
    claude = ClaudeHome(chat.folder)
    chat.configure(f'[chat]\nowners = "{OWNER}"\n{claude.table}')
    claude.instructions.write_text("- Wants temperatures in Celsius.\n")
    claude.say(rule := "In this repo every migration needs two reviewers", at=time.time() - 3600)
    summary = chat.week([new(f"{rule}.", rule, "memory"), WEEK[6], WEEK[7]], SAID[6:])
    assert re.search(r"yes A2 everywhere \d{4}-W\d\d", summary) and " A1 A2 A3 " in last_reply(summary)
    assert " A2 --everywhere" in next(chat.folder.rglob("reports/*.md")).read_text()


def test_a_demotion_is_left_out_of_the_reply_and_its_receipt_says_how_to_get_it_back(chat):
    shed = "The shed is green; it holds forty jam jars and a ladder; the key is under the pot."
    chat.remember("user", shed, "Never skip " + "x" * (1355 - len(shed)))
    summary = chat.week([WEEK[2], WEEK[6]], [SAID[2], SAID[6]])
    assert last_reply(summary).split()[:-1] == ["yes", "B1"]
    assert "No room for A1 unless you accept B2 too" in summary and "sintesis compact" in summary
    receipt = chat.send("yes A1 B2")
    assert "B2 Archived from" in receipt and "sintesis restore 1" in receipt
    assert "jam jars" in chat.file("user").read_text()
