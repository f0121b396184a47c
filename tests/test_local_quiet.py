"""The local lane prefers silence to junk. All messages are invented."""

from datetime import date
from functools import cache

import pytest

from bench.prompts import prompts_in, weeks_of
from sintesis.lanes.local import hub
from sintesis.lanes.local.lexical import LexicalJudge
from sintesis.lanes.local.own_words import is_own
from sintesis.lanes.local.pretrained import PretrainedJudge
from sintesis.lanes.local.propose import propose
from sintesis.lanes.local.whole import whole
from sintesis.records import Digest, Entry, Message

either = pytest.mark.parametrize("pretrained", [True, False])
SPEC = """Build the booking service.

Requirements:
- Every booking has a guest and a room
- We never open on Sundays
- Staff never see card numbers"""


@cache
def judge(pretrained):
    return PretrainedJudge(hub.fetch()) if pretrained else LexicalJudge()


def proposed(said, pretrained, entries=()):
    messages = [Message(n, "s", "tui", n, text, f"m{n}") for n, text in enumerate(said, 1)]
    memory = [Entry("user", text, str(n), None, f"e{n}") for n, text in enumerate(entries, 1)]
    candidates = propose(Digest(date(2026, 3, 2), messages, memory), judge(pretrained))
    return [candidate for candidate in candidates if candidate["category"] != "C"]


@either
def test_work_talk_and_pasted_text_give_nothing_and_a_fact_among_them_is_found(pretrained):
    said = [
        SPEC,
        "I am getting sent to the wrong page after I log in",
        "I've changed the permissions on all the files now",
        "The daemon is no longer supported on older kernels.",
        'git commit -m "we moved the backups to a new server"',
        "Each enzyme always binds only one substrate.",
        "my son is allergic to sesame",
    ]
    assert [candidate["text"] for candidate in proposed(said, pretrained)] == ["my son is allergic to sesame"]


def test_a_week_of_task_talk_keeps_only_what_is_plainly_personal():
    facts = ["the furnace takes a 16x25x4 merv 11", "my son is allergic to sesame"]
    tasks = [f"rename the function in module {number}" for number in range(20)]
    assert {candidate["text"] for candidate in proposed(facts + tasks[:3], pretrained=True)} == set(facts)
    assert [candidate["text"] for candidate in proposed(facts + tasks, pretrained=True)] == facts[1:]


def test_in_a_week_of_task_talk_an_impression_alone_overturns_nothing(monkeypatch):
    monkeypatch.setattr("sintesis.lanes.local.propose.is_plainly_personal", lambda quote: False)
    said, entries = ["The backups go to a drive at the office now."], ["Backups: nightly, kept for a month on the NAS."]
    tasks = [f"rename the function in module {number}" for number in range(20)]
    assert "(update:" in proposed(said, True, entries)[0]["edits"][0]["new"]
    assert proposed(said + tasks, True, entries) == []


@either
@pytest.mark.parametrize("request_", ["Polish this: ", "make it sound better\n\n", "tidy up my update. ", ""])
def test_a_teams_progress_does_not_replace_the_names_of_teammates(pretrained, request_):
    said = request_ + "Our team has now finished the migration and moved on to the reporting module."
    assert proposed([said], pretrained, ["User's team: Ines (backend), Kofi (design) and Mara (QA)."]) == []


def test_a_change_that_reads_like_a_manual_counts_only_if_memory_names_what_it_leaves():
    said = ["The loans database is now backed up to Backblaze B2 instead of Dropbox."]
    [found] = proposed(said, True, ["The loans database is backed up to Dropbox every night."])
    assert found["category"] == "B"
    assert proposed(said, True, ["Lives in Leeds."]) == []


def test_a_rule_in_a_spec_is_not_the_persons_but_typed_alone_it_is():
    rule = "We never open on Sundays"
    assert not is_own(rule, SPEC)
    assert is_own(rule, rule)


def test_a_command_is_not_a_statement_but_a_rule_about_an_option_is():
    command, rule = "ping -c 4 mama", "i always run rsync with -av"
    assert not is_own(command, command)
    assert is_own(rule, rule)


def test_a_list_about_oneself_is_ones_own():
    assert is_own("allergic to shellfish", "some things about me:\n- night nurse\n- allergic to shellfish\n- two kids")


def test_a_first_person_aside_in_a_spec_is_ones_own():
    assert is_own("I'm colourblind", f"{SPEC}\n\nNo red and green, I'm colourblind")


def test_a_stretch_that_leans_on_the_sentence_before_takes_it_along():
    fact = "he has judo every friday"
    assert whole(fact, f"Thanks. Find a bag for my son. {fact}") == f"Find a bag for my son. {fact}"
    assert whole(fact, f"Remind me to fetch Timo, {fact}") == f"Timo, {fact}"


def test_a_secret_is_not_taken_along():
    assert whole("it is the garage door", "the code is [REDACTED]. it is the garage door") == ""


@pytest.mark.parametrize(
    "scrap",
    ["she has judo every friday", "we keep three copies (e.g.", "our stack is as follows:", "make && make install"],
)
def test_a_scrap_is_no_statement(scrap):
    assert whole(scrap, scrap) == ""


def test_the_bench_reads_a_history_without_aiders_own_commands():
    typed = ["y", "/add a.py", "/ask why?", "fix it\n+\n+# now", "/ask why?"]
    assert prompts_in("".join(f"\n# 2026-01-01 10:00:00\n+{text}\n" for text in typed)) == ["why?", "fix it\n\n# now"]


def test_the_bench_puts_every_prompt_into_one_week():
    prompts = [f"prompt {n}" for n in range(230)]
    weeks = list(weeks_of(prompts))
    assert len(weeks) == 2
    assert [m["text"] for week in weeks for session in week["sessions"] for m in session["messages"]] == prompts
