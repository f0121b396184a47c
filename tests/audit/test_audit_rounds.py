"""An audit of a long history or a large memory: the sweep, the judging round and the budget."""

import re

import pytest

from support.audits import (
    SMALL_PROMPTS,
    answer_round,
    audit,
    chatter,
    finding,
    overturned,
    prompts_of,
    verdicts,
)

RATE, DNS, TEA = "Charges 28 an hour.", "The resolver is AdGuard.", "Drinks green tea."
RAISED, RAISED_AGAIN = "My rate is 32 from today", "Make that 34, for good"
LEFT, BACK = "I replaced AdGuard with Technitium", "the old shield is on again"


@pytest.fixture
def life(home):
    home.configure('lane = "manual"\n' + SMALL_PROMPTS)
    home.remember("user", RATE, DNS, TEA)
    for days_ago, text in ((150, RAISED), (120, LEFT), (90, BACK), (60, RAISED_AGAIN), (30, "Green tea suits me")):
        home.say(text, days_ago=days_ago)
        chatter(home, 10, days_ago - 5)
    return home


def test_quotes_from_all_the_prompts_are_judged_together(life):
    queued = audit(life, expect=42)
    assert len(queued["prompts"]) == 5 and "It takes 5 prompts" in " ".join(queued["notes"])
    found = [("differs", RATE, RAISED), ("differs", RATE, RAISED_AGAIN), ("differs", DNS, LEFT), ("unsure", DNS, BACK)]
    judging = answer_round(life, queued, *(finding(*each) for each in found), finding("agrees", TEA, "tea suits me"))
    [prompt] = prompts_of(judging)
    assert re.search(f"{RATE}.*2026-06-05.*{RAISED}.*2026-09-03.*{RAISED_AGAIN}.*{DNS}.*{LEFT}.*{BACK}", prompt, re.S)
    assert TEA not in prompt and "build output" not in prompt
    report = answer_round(life, judging, overturned(RATE, RAISED_AGAIN, "28", "34"), finding("confirmed", DNS, BACK))
    assert [candidate["text"] for candidate in report["candidates"]] == ["Charges 34 an hour."]
    assert verdicts(report) == {RATE: "overturned", DNS: "confirmed", TEA: "confirmed"}


def test_a_sweep_alone_overturns_nothing(life):
    judging = answer_round(life, audit(life, expect=42), overturned(DNS, LEFT), finding("agrees", DNS, BACK))
    report = answer_round(life, judging)
    assert not report["candidates"] and verdicts(report)[DNS] == "unmentioned"


def test_the_judge_also_sees_the_next_message_and_a_later_one_that_names_the_entry(life):
    life.say("No, scrap that.", days_ago=120)
    life.say("AdGuard is the resolver again.", days_ago=10)
    [prompt] = prompts_of(answer_round(life, audit(life, expect=42), finding("differs", DNS, LEFT)))
    assert "scrap that" in prompt and "resolver again" in prompt


def test_a_sweep_with_no_checked_doubt_needs_no_judging(life):
    report = answer_round(life, audit(life, expect=42), finding("differs", DNS, "I gave up DNS", cites=LEFT))
    assert report["status"] == "reported" and "is not in" in report["discarded"][0]["reason"]


def test_past_the_budget_it_keeps_likely_changes_and_says_what_it_left_out(life):
    life.configure('lane = "manual"\n' + SMALL_PROMPTS + "[audit]\nprompts = 3")
    life.say("Please look this over. " * 40 + "I have given up green tea for coffee. " + "And this too. " * 40)
    queued = audit(life, expect=42)
    shown = "".join(prompts_of(queued))
    assert len(queued["prompts"]) == 2 and LEFT in shown and RAISED in shown and "given up green tea" in shown
    left_out = 56 - len(re.findall(r"^\[m\d+\]", shown, re.M))
    [warning] = answer_round(life, queued)["warnings"]
    assert left_out > 20 and f"({left_out} of 56)" in warning and "--full" in warning


def test_a_secret_that_only_a_message_left_out_gives_away_is_still_hidden(life):
    life.configure('lane = "manual"\n' + SMALL_PROMPTS + "[audit]\nprompts = 1")
    life.say("k9#Lm2vQ", agent="Hm. " * 70 + "What is the router's password?", days_ago=170)
    for number in range(12):
        life.say(f"I drink green tea, and my resolver is AdGuard {number}.", days_ago=20 + number)
    life.say("I still drink green tea, I charge 28 an hour, my resolver is AdGuard, and k9#Lm2vQ opens it.")
    [prompt] = prompts_of(audit(life, expect=42))
    assert "opens it" in prompt and "router" not in prompt and "k9#Lm2vQ" not in prompt


@pytest.mark.parametrize(("flags", "messages"), [(["--full"], 55), (["--since", "2026-07-01"], 44)])
def test_full_and_since_read_everything_whatever_the_budget(life, flags, messages):
    life.configure('lane = "manual"\n' + SMALL_PROMPTS + "[audit]\nprompts = 1")
    assert len(audit(life, expect=42)["prompts"]) == 1
    assert len(re.findall(r"^\[m\d+\]", "".join(prompts_of(audit(life, *flags, expect=42))), re.M)) == messages


def test_a_dry_run_counts_the_prompts_and_stores_nothing(life):
    planned = audit(life, "--dry-run")
    assert (planned["status"], planned["planned"]) == ("planned", 5)
    assert [path.name for path in life.ours.iterdir()] == ["config.toml"]


def test_every_entry_of_a_large_folder_is_judged_even_past_the_budget(home, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    entries = [f"The shelf {name}{number} holds jars." for name in "abc" for number in range(10)]
    (folder / "shelves.md").write_text("\n\n".join(entries))
    home.configure('lane = "manual"\n' + SMALL_PROMPTS + "memory_chars = 0\n[audit]\nprompts = 2")
    chatter(home, 30, 100)
    home.say("Shelf c9 has tins in place of jars.", days_ago=90)
    queued = audit(home, "--memory-dir", folder, expect=42)
    assert len(queued["prompts"]) > 2
    report = answer_round(home, queued, overturned("shelf c9", "has tins in place of jars", "jars", "tins"))
    assert verdicts(report) == dict.fromkeys(entries, "unmentioned") | {entries[-1]: "overturned"}
    home.cli("ratify", "S1")
    assert (folder / "shelves.md").read_text().endswith("The shelf c9 holds tins.")


def test_the_local_lane_takes_a_long_history_at_once(life):
    life.say("The loans database is now backed up to Backblaze B2 instead of Dropbox.", days_ago=100)
    life.remember("memory", "The loans database is backed up to Dropbox every night.")
    report = audit(life, "--lane", "local")
    assert "Backblaze" in next(c["text"] for c in report["candidates"] if c["target"] == "memory")
    assert len(list((life.ours / "jobs").iterdir())) == 1
