"""An audit whose history fits in one prompt: its verdicts, its report, and deciding it."""

import time
from pathlib import Path

import pytest

from sintesis import Sintesis
from support.audits import answer_round, audit, audited, finding, overturned, prompts_of, verdicts
from support.home import monday, stale
from support.packed import PACKED

FLAT = "Lives in Leeds; works nights as a nurse; has a dog called Biscuit."
TEA, CELLO = "Drinks green tea.", "Plays the cello."
MOVED = overturned("Lives in Leeds", "I moved to York for good", "Leeds", "York")


@pytest.fixture
def life(home):
    home.remember("user", FLAT, TEA, CELLO)
    home.say("I moved to York for good. Find me a vet.", days_ago=150)
    home.say("Green tea is still all I drink.", days_ago=40)
    return home


def test_one_prompt_gives_a_correction_and_a_verdict_on_every_entry(life):
    queued = audit(life, "--lane", "manual", expect=42)
    assert len(queued["prompts"]) == 1 and "It takes 1 prompt." in queued["notes"]
    report = answer_round(life, queued, MOVED, finding("confirmed", TEA, "Green tea is still all I drink"))
    [candidate] = report["candidates"]
    assert (candidate["id"], candidate["category"], candidate["action"]) == ("S1", "S", "replace")
    assert (candidate["old_text"], candidate["text"]) == (FLAT, FLAT.replace("Leeds", "York"))
    assert verdicts(report) == {FLAT: "overturned", TEA: "confirmed", CELLO: "unmentioned"}
    decide, confirmed, unmentioned = Path(report["report"]).read_text().split("\n## ")[1:4]
    assert "- [ ] **S1**" in decide and "2026-06-05" in decide
    assert TEA in confirmed and "2026-09-23" in confirmed
    assert CELLO in unmentioned and "doesn't make them false" in unmentioned


def test_ratify_and_undo_work_and_a_weekly_report_does_not_hide_the_ids(life):
    audited(life, MOVED)
    life.say("What is the time in Lima?")
    life.report()
    life.cli("ratify", "S1")
    assert life.entries("user") == [FLAT.replace("Leeds", "York"), TEA, CELLO]
    life.cli("undo")
    assert life.entries("user") == [FLAT, TEA, CELLO]


def test_the_weekly_cursor_stays(life):
    life.say("I have taken up fencing.")
    audited(life, MOVED)
    assert [message["text"] for message in life.digest()["messages"]] == ["I have taken up fencing."]


def test_nothing_is_confirmed_or_overturned_on_a_quote_that_was_not_said(life):
    invented = {"quote": "I play the cello daily", "cites": "Green tea is still"}
    report = audited(life, finding("confirmed", CELLO, "") | invented, overturned(TEA, "") | invented)
    assert set(verdicts(report).values()) == {"unmentioned"}
    assert not report["candidates"] and len(report["discarded"]) == 2


def test_it_proposes_only_corrections_that_rest_on_the_persons_words(life):
    queued = audit(life, "--lane", "manual", expect=42)
    new = {"category": "A", "text": "Needs a vet.", "evidence": [{"message": "m1", "quote": "Find me a vet"}]}
    witnessed = {"category": "B", "entry": "e2", "evidence": [{"entry": "e3", "quote": CELLO}]}
    report = life.answer(queued["token"], [new, witnessed, 7, {"entry": "e1", "verdict": "perhaps"}])
    assert not report["candidates"] and len(report["discarded"]) == 3


def test_edits_to_one_entry_that_come_apart_become_one_candidate(life):
    life.say("I work days now, no more nights.", days_ago=30)
    [candidate] = audited(life, MOVED, overturned("Lives in", "I work days now", "nights", "days"))["candidates"]
    assert candidate["text"] == "Lives in York; works days as a nurse; has a dog called Biscuit."
    assert [each["quote"] for each in candidate["evidence"]] == ["I work days now", "I moved to York for good"]


def test_a_reply_comes_with_the_agents_question_which_is_itself_no_evidence(life):
    question = "Is the cello only lent out, or have you sold it for good?"
    life.say("the latter, sadly", agent=question, days_ago=20)
    queued = audit(life, "--lane", "manual", expect=42)
    assert f"(agent, context for m3: {question})\n[m3] the latter, sadly" in prompts_of(queued)[0]
    by_agent = overturned(TEA, "sold it for good") | {"cites": "the latter"}
    report = answer_round(life, queued, overturned(CELLO, "the latter, sadly"), by_agent)
    assert [(c["old_text"], c["action"]) for c in report["candidates"]] == [(CELLO, "remove")]


def test_the_agents_side_can_be_turned_off(life):
    life.say("yes I have", agent="Have you sold the cello?", days_ago=20)
    life.configure("[digest]\nagent_turns = false")
    assert "sold the cello" not in prompts_of(audit(life, "--lane", "manual", expect=42))[0]


def test_secrets_are_hidden_on_agent_turns(life):
    life.say("The wifi password is Tr0ub4dor&3x", days_ago=60)
    life.say("yes do", agent="Shall I still use Tr0ub4dor&3x for the printer?", days_ago=20)
    life.say("k9#Lm2vQ", agent="What is the router's password?", days_ago=10)
    [prompt] = prompts_of(audit(life, "--lane", "manual", expect=42))
    assert "for the printer?" in prompt and "Tr0ub4dor" not in prompt and "k9#Lm2vQ" not in prompt


def test_a_rejected_correction_is_not_proposed_again(life):
    audited(life, MOVED)
    life.cli("ratify", "--reject", "S1")
    report = audited(life, MOVED)
    assert not report["candidates"] and "you rejected it before" in report["discarded"][0]["reason"]


def test_a_later_audit_takes_the_place_of_an_undecided_one(life):
    audited(life, MOVED)
    audited(life, MOVED)
    assert len(Sintesis().pending()) == 1
    life.say("I am back in Leeds to stay.")
    audited(life, finding("confirmed", "Lives in", "I am back in Leeds to stay"))
    assert not Sintesis().pending()


def test_status_and_log_say_when_memory_was_last_checked(life):
    assert life.cli("status", "--json").json["audit"] is None
    assert "sintesis audit" in life.cli("status").out
    audited(life, MOVED, finding("confirmed", TEA, "Green tea is still all I drink"))
    for command in ("status", "log"):
        assert "last checked against your words on 2026-11-02: 1 entry overturned" in life.cli(command).out
        assert life.cli(command, "--json").json["audit"]["date"] == "2026-11-02"
    assert "Checked on 2026-11-02: confirmed by your words of 2026-09-23" in life.cli("log", "tea").out


def test_only_a_first_report_points_to_the_audit(life):
    for week in (0, 1):
        life.say("What is the time in Lima?", week=week)
        assert ("sintesis audit" in Path(life.report(week=week)["report"]).read_text()) is (week == 0)


def test_with_nothing_to_compare_it_is_quiet_and_says_why(home):
    assert "Memory is empty" in home.cli("audit", "--lane", "manual").out
    home.remember("user", TEA)
    assert "No message of yours" in home.cli("audit", "--lane", "manual").out
    assert home.cli("status", "--json").json["audit"] is None


@pytest.mark.parametrize("since", ["last spring", "2026-11-03"])
def test_a_since_that_is_no_date_or_too_late_is_wrong_usage(life, since):
    assert "--since" in life.cli("audit", "--as-of", monday().isoformat(), "--since", since, expect=2).err


class TestAges:
    """The clock is set to the days of the story."""

    @pytest.fixture(autouse=True)
    def clock(self, monkeypatch):
        self.set_week = lambda week: monkeypatch.setattr(time, "time", lambda: monday(week).timestamp() + 60)

    def look(self, home, week, *candidates):
        self.set_week(week)
        home.say("What is the time in Lima?", week=week, days_ago=1)
        return home.report(*candidates, week=week)

    def test_our_first_sight_of_an_entry_is_not_its_age(self, life):
        self.look(life, -1)
        assert len(audited(life, MOVED)["candidates"]) == 1

    def test_words_from_before_an_entry_do_not_overturn_it(self, life):
        life.remember("user", TEA)
        self.look(life, -4)
        life.remember("user", TEA, FLAT)
        self.set_week(0)
        report = audited(life, MOVED)
        assert not report["candidates"] and verdicts(report)[FLAT] == "unmentioned"
        assert "not written before 2026-10-05" in report["discarded"][0]["reason"]

    def test_words_from_before_we_noticed_an_entry_may_still_be_later_than_it(self, home):
        home.remember("user", TEA)
        self.look(home, -4)
        home.remember("user", TEA, FLAT)
        home.say("I moved to York for good.", week=-3)
        self.look(home, -3)
        assert len(audited(home, MOVED)["candidates"]) == 1

    @pytest.mark.parametrize(("old", "new", "stands"), [("Leeds", "York", True), ("days", "nights", False)])
    def test_correcting_one_fact_leaves_the_others_as_old_as_they_were(self, life, old, new, stands):
        life.say("I work nights, and I moved to York for good.", days_ago=160)
        life.say("I work days from here on.", week=-2)
        self.look(life, -2, stale("Lives in", "I work days from here on", FLAT.replace("nights", "days")))
        life.cli("ratify", "B1")
        self.set_week(0)
        queued = audit(life, "--lane", "manual", expect=42)
        assert '(of this, "works days as a nurse" was written 2026-10-19' in prompts_of(queued)[0]
        report = answer_round(life, queued, overturned("Lives in", "I work nights, and I moved to York", old, new))
        assert len(report["candidates"]) == stands


def test_forty_corrections_come_first_each_shown_once_and_are_accepted_by_a_range(home):
    entries = [f"Box{n}x listens on port {7000 + n}; {PACKED[n % 10][0]}" for n in range(40)]
    home.remember("memory", *entries, TEA)
    (home.hermes / "config.yaml").write_text("memory:\n  memory_char_limit: 9000")
    for n in range(40):
        home.say(f"Box{n}x listens on port {9000 + n} now.", days_ago=50 + n)
    moved = (
        overturned(f"Box{n}x", f"Box{n}x listens on port {9000 + n}", str(7000 + n), str(9000 + n)) for n in range(40)
    )
    unfolded, _, folded = Path(audited(home, *moved)["report"]).read_text(encoding="utf-8").partition("<details>")
    assert unfolded.count("- [ ] **S") == 40 and "Kopi" not in unfolded and len(unfolded.split()) < 40 * 50
    assert TEA in folded and "1 not mentioned</summary>" in folded
    home.cli("ratify", "S1-40")
    assert home.entries("memory") == [*(entry.replace("port 70", "port 90") for entry in entries), TEA]
