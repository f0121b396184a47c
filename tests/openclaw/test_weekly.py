"""A week told to OpenClaw, through the real command."""

from datetime import date
from pathlib import Path

import pytest

from support.home import Home, monday, new, snapshot, stale
from support.openclaw import OpenClaw, entry, message


@pytest.fixture(params=["sqlite", "jsonl"])
def claw(request, tmp_path):
    return OpenClaw(tmp_path / "openclaw", request.param)


@pytest.fixture
def home(tmp_path, claw):
    home = Home(tmp_path, hermes=False)
    home.configure(f'[digest]\nsources = ["discord"]\n{claw.table}')
    return home


def test_a_correction_changes_the_entry_and_its_date_and_undo_gives_back_every_byte(home, claw):
    claw.remember("USER.md", "Lives in Leeds.", "Keeps bees.")
    claw.write("AGENTS.md", "The user lives in Leeds.\n")
    claw.say("I moved to Sheffield last week.", agent="Still in Leeds?")
    before = snapshot(claw.workspace)
    report = home.report(stale("Lives in Leeds", "I moved to Sheffield", "- Lives in Sheffield."))
    assert report["candidates"][0]["old_text"] == "- Lives in Leeds."
    home.cli("ratify", "B1")
    expected = "\n".join(["# USER.md\n", entry("Lives in Sheffield.", date.today()), entry("Keeps bees.")])
    assert snapshot(claw.workspace) == before | {"USER.md": expected.encode()}
    home.cli("undo")
    assert snapshot(claw.workspace) == before


def test_a_new_fact_about_the_person_goes_to_user_md_and_no_comment_reaches_the_prompt(home, claw):
    claw.write("MEMORY.md", entry("Has a kiln.") + "\n" + entry("Has no pets.", status="superseded"))
    claw.say("I keep goats now.")
    digest = home.digest()
    assert [each["text"] for each in digest["entries"]] == ["- Has a kiln."]
    assert [each["origin"] for each in digest["messages"]] == ["openclaw"]
    home.report(new("Keeps goats.", "I keep goats now"))
    home.cli("ratify", "A1")
    assert claw.text("USER.md") == entry("Keeps goats.", date.today())
    home.cli("undo")
    assert not (claw.workspace / "USER.md").exists()


def test_an_entry_that_openclaw_has_superseded_since_the_report_is_left_alone(home, claw):
    claw.remember("USER.md", "Lives in Leeds.")
    claw.say("I moved to Sheffield last week.")
    home.report(stale("Lives in Leeds", "I moved to Sheffield", "- Lives in Sheffield."))
    claw.write("USER.md", since := entry("Lives in Leeds.", status="superseded"))
    assert "has changed since" in home.cli("ratify", "B1", expect=1).err
    assert claw.text("USER.md") == since


def test_forget_reaches_superseded_entries_and_daily_notes_and_no_other_file(home, claw):
    kept = entry("Keeps bees.")
    claw.write("USER.md", f"{entry('Works at Zanzibar Logistics.', status='superseded')}\n{kept}")
    claw.write("memory/2026-10-01.md", "- Bought jars.\n- Met the boss of Zanzibar Logistics.\n")
    claw.write("AGENTS.md", "- Never mention Zanzibar Logistics.\n")
    before = snapshot(claw.workspace)
    found = home.cli("forget", "Zanzibar Logistics", "--json").json
    home.cli("ratify", *(each["id"] for each in found["candidates"]))
    after = snapshot(claw.workspace)
    assert after.pop("USER.md").strip() == kept.strip().encode()
    assert after == {"memory/2026-10-01.md": b"- Bought jars.\n", "AGENTS.md": before["AGENTS.md"]}
    home.cli("undo")
    assert snapshot(claw.workspace) == before


def test_a_removed_entry_is_restored_with_a_comment(home, claw):
    claw.remember("MEMORY.md", "Has a canoe.", "Keeps bees.")
    claw.say("I sold the canoe last week.")
    home.report(stale("Has a canoe", "I sold the canoe"))
    home.cli("ratify", "B1")
    assert claw.text("MEMORY.md") == (left := f"# MEMORY.md\n\n{entry('Keeps bees.')}")
    home.cli("restore", "1")
    assert claw.text("MEMORY.md") == f"{left}\n{entry('Has a canoe.', date.today())}"


def test_an_audit_reads_what_was_said_months_ago(home, claw):
    claw.remember("USER.md", "Lives in Leeds.")
    claw.say("I moved from Leeds to Sheffield.", week=-20)
    queued = home.cli("audit", "--lane", "manual", "--as-of", monday().isoformat(), "--json", expect=42).json
    assert "I moved from Leeds to Sheffield." in Path(queued["prompts"][0]).read_text(encoding="utf-8")


def test_an_unknown_format_fails_doctor_and_run_and_does_not_consume_the_week(home, claw):
    at = monday().timestamp() - 60
    claw.append(message("human", "I moved to Sheffield.", at), message("assistant", "Noted.", at + 1))
    assert "a form that we don't know" in " ".join(home.cli("doctor", expect=1).out.split())
    assert "a form that we don't know" in home.cli("run", "--as-of", monday().isoformat(), expect=1).err
    claw.say("I keep goats now.", at=at + 2)
    assert [each["text"] for each in home.digest()["messages"]] == ["I keep goats now."]


def test_broken_settings_fail_doctor_with_a_remedy(home, claw):
    (claw.home / "openclaw.json").write_text("{agents: ")
    assert "openclaw config validate" in home.cli("doctor", expect=1).out
