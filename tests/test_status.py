"""`status` counts as confirmed only what code has tied to the person's words, and charts only what it knows."""

import time
from datetime import UTC, datetime

import pytest

from sintesis import Sintesis
from sintesis.api import Language, trust_lines
from support.audits import audited, finding, overturned
from support.claude_home import ClaudeHome
from support.home import edited, monday, new, stale
from support.openclaw import OpenClaw

FLAT = "Lives in Leeds; works nights as a nurse; has a dog called Biscuit."
TEA, CELLO = "Drinks green tea.", "Plays the cello."
STILL_TEA = finding("confirmed", TEA, "Green tea is still all I drink")


@pytest.fixture
def life(home):
    home.remember("user", FLAT, TEA, CELLO)
    home.say("I live in York now.")
    home.say("Green tea is still all I drink.")
    home.say("I am allergic to walnuts.")
    home.say("I still work nights as a nurse, and my dog Biscuit hates it.")
    return home


def trust(home, **env):
    counts = home.cli("status", "--json", env=env).json["trust"]
    assert counts.pop("entries") == sum(counts.values())
    return {name: number for name, number in counts.items() if number}


def chart(home):
    return {week.pop("week"): week for week in home.cli("status", "--json").json["chart"]}


def test_before_any_run_all_is_unchecked_and_nothing_is_created(life):
    assert life.cli("status").out.startswith("Your words confirm 0 of 3 entries.\n3 are unchecked.\nNo audit has")
    assert not life.ours.exists()


def test_an_accepted_quote_confirms_until_it_is_undone(life):
    life.report(new("Is allergic to walnuts.", "I am allergic to walnuts"))
    assert trust(life) == {"unchecked": 3}
    life.cli("ratify", "A1")
    assert trust(life) == {"confirmed": 1, "unchecked": 3}
    life.cli("undo")
    assert trust(life) == {"unchecked": 3}
    life.cli("undo")
    assert trust(life) == {"confirmed": 1, "unchecked": 3}


def test_a_text_that_says_more_than_its_quote_is_not_confirmed_by_a_yes(life):
    life.report(new("Is allergic to walnuts since 2019 in Oslo.", "I am allergic to walnuts"))
    life.cli("ratify", "A1")
    assert trust(life) == {"unchecked": 4}


def test_correcting_one_fact_confirms_only_that_fact(life):
    life.report(edited("Lives in Leeds", "I live in York now", Leeds="York"))
    assert trust(life) == {"stale": 1, "unchecked": 2}
    life.cli("ratify", "B1")
    assert trust(life) == {"partly_confirmed": 1, "unchecked": 2}
    audited(life, finding("confirmed", "Lives in York", "I still work nights as a nurse, and my dog Biscuit hates it"))
    assert trust(life) == {"confirmed": 1, "unchecked": 2}


def test_words_added_beside_a_claim_do_not_confirm_it(life):
    life.cli("edit", "the cello", "--to", "the cello (update: gave it up in May)")
    assert trust(life) == {"partly_confirmed": 1, "unchecked": 2}


def test_a_stale_fact_stays_stale_when_its_neighbour_is_corrected(life):
    life.say("My dog is called Pretzel, not Biscuit.")
    moved = edited("Lives in Leeds", "I live in York now", Leeds="York")
    life.report(moved, edited("Lives in Leeds", "My dog is called Pretzel", Biscuit="Pretzel"))
    life.cli("ratify", "B1")
    assert trust(life) == {"stale": 1, "unchecked": 2}
    life.cli("ratify", "B2")
    assert trust(life) == {"partly_confirmed": 1, "unchecked": 2}


def test_cutting_a_fact_confirms_none_of_the_rest(life):
    life.report(stale("Lives in Leeds", "I live in York now", "Works nights as a nurse; has a dog called Biscuit."))
    life.cli("ratify", "B1")
    assert trust(life) == {"unchecked": 3}


def test_a_rejected_doubt_is_neither_stale_nor_confirmed(life):
    audited(life, overturned("Lives in Leeds", "I live in York now", "Leeds", "York"), STILL_TEA)
    assert trust(life) == {"confirmed": 1, "stale": 1, "unchecked": 1}
    life.cli("ratify", "--reject", "S1")
    assert trust(life) == {"confirmed": 1, "unchecked": 2}


def test_one_quote_does_not_confirm_a_packed_entry(life):
    audited(life, finding("confirmed", "Lives in Leeds", "I still work nights as a nurse"))
    assert trust(life) == {"partly_confirmed": 1, "unchecked": 2}


def test_a_verdict_outlasts_a_silent_audit_but_not_a_change_to_its_entry(life):
    audited(life, STILL_TEA)
    audited(life)
    assert trust(life) == {"confirmed": 1, "unchecked": 2}
    life.remember("user", FLAT, "Drinks black tea.", CELLO)
    assert trust(life) == {"unchecked": 3}


def test_what_was_retired_is_not_confirmed_when_the_agent_writes_it_again(life):
    audited(life, STILL_TEA)
    life.cli("edit", "green", "--to", "mint")
    assert trust(life) == {"confirmed": 1, "unchecked": 2}
    life.remember("user", FLAT, TEA, CELLO)
    assert trust(life) == {"unchecked": 3}
    life.cli("log")  # notes the agent's change
    assert trust(life) == {"unchecked": 3}


def test_what_the_agent_adds_to_your_entry_is_not_yours(life):
    life.cli("add", "Backups run on Sundays.")
    assert trust(life) == {"confirmed": 1, "unchecked": 3}
    life.remember("memory", "Backups run on Sundays. Restores are never tested.")
    assert trust(life) == {"partly_confirmed": 1, "unchecked": 3}
    life.cli("log")
    assert trust(life) == {"partly_confirmed": 1, "unchecked": 3}


def test_notes_are_counted_by_the_same_rules(life, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "work.md").write_text("- Standup is at 09:30; the office is in Hull.\n- The printer is called Gus.\n")
    life.cli("edit", "09:30", "--to", "09:00", "--memory-dir", notes)
    life.cli("add", "Lunch is at noon.", "--target", "work.md", "--memory-dir", notes)
    assert trust(life, SINTESIS_MEMORY_DIR=str(notes)) == {"confirmed": 1, "partly_confirmed": 1, "unchecked": 4}


def test_other_agents_memory_is_counted_and_charted(home, tmp_path):
    claude, claw = ClaudeHome(tmp_path / "claude"), OpenClaw(tmp_path / "openclaw")
    home.configure(claude.table + claw.table)
    claude.remember("kiln", "deploys", "Deploys go out on Fridays.")
    claw.remember("USER.md", "Plays the cello.")
    before = trust(home)["unchecked"]
    assert before >= 2
    claude.say("This project is tested with pytest only.")
    claw.say("I am allergic to walnuts.")
    home.report(
        new("Tested with pytest only.", "tested with pytest only", "memory"),
        new("Allergic to walnuts.", "I am allergic to walnuts"),
    )
    home.cli("ratify", "A1", "A2")
    after = trust(home)
    assert after["unchecked"] == before and after["confirmed"] >= 2, after
    shown = home.cli("status", "--all").out
    assert "Claude Code (kiln): MEMORY.md: 2 of 200 lines" in shown and "OpenClaw: USER.md" in shown
    assert chart(home)["2026-W45"]["fullness"] > 0


def test_memory_that_cannot_be_read_is_not_counted_as_empty(life, tmp_path):
    env = {"SINTESIS_MEMORY_DIR": str(tmp_path / "gone")}
    assert life.cli("status", "--json", env=env).json["trust"] is None
    assert "can't be read" in (out := life.cli("status", env=env).out) and "gone" in out


def test_the_chart_has_each_weeks_last_size_against_the_limit_of_that_time(life, monkeypatch):
    def share():
        return len(life.file("user").read_text()) / 1375

    monkeypatch.setattr(time, "time", lambda: monday(0).timestamp() + 60)
    moved = edited("Lives in Leeds", "I live in York now", Leeds="York")
    life.report(new("Is allergic to walnuts.", "I am allergic to walnuts"), moved)
    life.cli("ratify", "A1", "--reject", "B1")
    first = share()
    monkeypatch.setattr(time, "time", lambda: monday(1).timestamp() + 60)
    assert life.run(week=1)["status"] == "quiet"
    monkeypatch.setattr(time, "time", lambda: monday(3).timestamp())
    life.remember("user", "x" * 1000)
    (life.hermes / "config.yaml").write_text("memory:\n  user_char_limit: 2000\n")
    assert chart(life) == {
        "2026-W45": {"fullness": first, "accepted": 1, "rejected": 1},
        "2026-W46": {"fullness": first, "accepted": 0, "rejected": 0},
        "2026-W48": {"fullness": 0.5, "accepted": 0, "rejected": 0},  # no one looked in W47
    }
    assert "W45 █░░░░░░░  10%  +-        +1 -1\nW46 █░░░░░░░  10%\n...\nW48 ████░░░░  50%" in life.cli("status").out


def test_a_size_that_was_never_noted_is_unknown(home, tmp_path):
    claude = ClaudeHome(tmp_path / "claude")
    home.configure(f"[hermes]\nenabled = false\n{claude.table}")
    claude.remember("kiln", "deploys", "Deploys go out on Fridays.")
    assert home.run()["status"] == "quiet"
    assert chart(home)["2026-W45"]["fullness"] is None and "W45 not known\n" in home.cli("status").out


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "ascii"}])
def test_an_ascii_terminal_gets_an_ascii_chart(life, env):
    out = life.cli("status", env=env, process=True).out
    assert out.isascii() and "?" not in out and f"W{datetime.now(UTC):%V} #......." in out


@pytest.mark.parametrize("code", ["en", "id", "pt"])
def test_the_chart_fits_a_phone(life, code):
    audited(life, overturned("Lives in Leeds", "I live in York now", "Leeds", "York"), STILL_TEA)
    life.cli("ratify", "S1")
    lines = trust_lines(Sintesis().status(), Language(code))
    assert max(map(len, lines[lines.index("") :])) <= 38
