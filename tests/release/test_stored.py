"""What the release stored opens whole: it leaves work half done, and today's code takes over."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from release.released import TEMPLATES
from release.scene import DIARY, MEMORY, NOTES, USER, WEEK, set_scene
from support.home import new, snapshot, stale, tick, with_refs
from support.packed import ENTRIES, type_over

AFTER_THE_CHANGE = ["Lives in York.", USER[1], "Keeps bees."]


@pytest.fixture
def notes(old):
    """The release leaves change 'A1 B1 D1', a tick on A3, a forgotten topic with its trash, and a queued run."""
    notes = set_scene(old)
    old.cli("init", "--lane", "manual")
    report = old.report(*WEEK, diary=DIARY)
    old.cli("ratify", "A1", "B1", "D1", "--reject", "A2")
    old.cli("forget", "kiln", "--lane", "local", "--memory-dir", notes)
    old.cli("ratify", "F1", "F2")
    tick(report, "A3")
    old.say("I replaced nginx with Caddy.", week=1)
    old.run(week=1, expect=42)
    assert old.entries("user") == AFTER_THE_CHANGE and not (notes / "kiln.md").exists()
    return notes


def prompt_of(queued):
    return Path(queued["prompts"][0]).read_text(encoding="utf-8")


def test_its_queued_run_is_finished_ratified_and_undone_and_its_cursor_holds(home, notes):
    before = snapshot(home.hermes / "memories")
    queued = home.cli("poll", "--json", expect=42).json
    caddy = with_refs(stale("nginx", "replaced nginx with Caddy", "The reverse proxy is Caddy."), prompt_of(queued))
    report = home.answer(queued["token"], [caddy])
    [found] = [candidate for candidate in report["candidates"] if candidate["old_text"] == MEMORY[0]]
    assert Path(report["report"]).name == "2026-W46.md"
    home.cli("ratify", found["id"])
    assert home.entries("memory") == ["The reverse proxy is Caddy.", MEMORY[1]]
    home.cli("undo")
    assert snapshot(home.hermes / "memories") == before
    home.say("in the week after", week=2)
    assert [message["text"] for message in home.digest(week=2)["messages"]] == ["in the week after"]


def test_its_ticked_report_is_ratified_and_its_history_goes_on(home, notes):
    assert home.cli("ratify", "--json").json["accepted"] == ["A3"]
    assert home.entries("user") == [*AFTER_THE_CHANGE, "Owns a kayak."]
    log = ["git", "-C", home.ours / "history", "log", "--patch"]
    history = subprocess.run(log, capture_output=True, text=True, check=True).stdout
    assert "+Keeps bees." in history and "+Owns a kayak." in history


@pytest.mark.parametrize(
    ("query", "words"),
    [(["Leeds"], "Lives in Leeds."), (["hives"], DIARY), (["firebricks", "--forgotten"], "40 firebricks")],
)
def test_its_archive_and_diary_are_recalled_as_it_recalls_them(home, old, notes, query, words):
    [then] = old.cli("recall", "--json", *query).json["results"]
    [now] = home.cli("recall", "--json", *query).json["results"]
    assert words in now["text"]
    assert {name: now[name] for name in then} == then


def test_its_changes_are_undone_to_the_byte(home, notes):
    home.cli("undo")
    assert snapshot(notes) == NOTES
    home.cli("undo")
    assert home.file("user").read_bytes() == "\n§\n".join(USER).encode()
    assert [found["status"] for found in home.cli("recall", "hives", "--json").json["results"]] == ["undone"]


def test_its_archived_entry_is_restored(home, notes):
    [found] = home.cli("recall", "Leeds", "--json").json["results"]
    home.cli("restore", found["id"])
    assert USER[0] in home.entries("user")


def test_its_trash_restores_the_folder_with_no_state_to_help(home, notes):
    shutil.rmtree(home.ours)
    home.cli("restore", "--trash", notes)
    assert snapshot(notes) == NOTES


def test_its_decisions_are_counted_as_it_counts_them(home, old, notes):
    then, now = (each.cli("status", "--json").json for each in (old, home))
    for name in ("weeks", "runs", "open"):
        assert then[name]
        assert [{key: b[key] for key in a} for a, b in zip(then[name], now[name], strict=True)] == then[name]


def test_its_lost_report_is_written_again(home, notes):
    (home.ours / "reports" / "2026-W45.md").unlink()
    text = home.cli("report", "2026-W45", "--json").json["text"]
    assert all(words in text for words in ("Owns a kayak.", "own a kayak", "Only for today.", DIARY))


def override(home, *names):
    """The release's own templates, each with a line of the user's at the top."""
    (home.ours / "prompts").mkdir()
    for name in names:
        text = (TEMPLATES / name).read_text(encoding="utf-8")
        (home.ours / "prompts" / name).write_text(f"My own {name}.\n{text}", encoding="utf-8")


def test_its_overridden_templates_are_given_all_that_they_show(home, old, notes):
    override(home, "weekly.j2", "entries.j2")
    old.say("I sold the lathe from the shed.", week=1)
    old.say("Backups are hourly now.", week=1)
    old.report(stale("Backups", "Backups are hourly"), week=1, args=["--again"], diary="Swapped the proxy.")
    old.cli("ratify", "D1", "--reject", "B1")
    (notes / "lathe.md").write_text("---\nname: lathe\n---\nThe lathe is a Myford.\n")
    home.say("I bought a loom for the shed, in place of the lathe.", week=2)
    with (home.ours / "diary.md").open("a", encoding="utf-8") as diary:
        diary.write("\n§\n2026-11-09 to 2026-11-10:" + " Swept the shed." * 8)
    home.configure("[diary]\nchars = 200")
    queued = home.run("--lane", "manual", "--memory-dir", notes, week=2, expect=42)
    prompt = prompt_of(queued)
    expected = [
        r"\AMy own weekly\.j2\.\nToday is 2026-11-16 \(Monday\)\.",
        r"My own entries\.j2\.\n<memory-\w+>",
        r'## USER\.md \(target "user"\): \d+ of 1375 characters used',
        r'## MEMORY\.md \(target "memory"\): \d+ of 2200 characters used',
        r"\[e\d+\] \(since \d{4}-\d\d-\d\d \w{3}\) Keeps bees\.",
        r'## \S*shed\.md \(target "shed\.md"\)\n\[e\d+\] .*The shed has a lathe\.',
        rf"<diary-\w+>\n2026-10-26 to 2026-11-02: {DIARY}\n2026-11-02 to 2026-11-09: Swapped the proxy\.",
        r'Rejected: adding "Plays the oboe\."',
        rf'Rejected: changing "{MEMORY[1]}"',
        r"Forgotten on purpose: kiln",
        r"\[m\d+\] 2026-11-14 Sat, tui: I bought a loom",
        r'And write "diary_merge": the oldest \d paragraphs .* at most \d+ characters',
        rf"token: {queued['token']}\Z",
    ]
    assert [pattern for pattern in expected if not re.search(pattern, prompt.rstrip())] == [], prompt
    report = home.answer(queued["token"], [with_refs(new("Owns a loom.", "bought a loom"), prompt)])
    assert "Owns a loom." in [candidate["text"] for candidate in report["candidates"]]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("weekly.j2", ["run", "--as-of", "2026-11-02"]),
        ("entries.j2", ["run", "--as-of", "2026-11-02"]),
        ("forget.j2", ["forget", "nginx"]),
        ("compact.j2", ["compact"]),
    ],
)
def test_each_of_its_templates_works_among_todays(home, name, command):
    set_scene(home)
    home.configure('lane = "manual"')
    override(home, name)
    prompt = prompt_of(home.cli(*command, "--json", expect=42).json)
    assert f"My own {name}." in prompt and MEMORY[0] in prompt


def test_a_block_of_its_report_is_the_whole_entry_however_long(home, old):
    old.remember("user", ENTRIES[0])
    old.say("Standup moved to 09:00.")
    report = old.report(stale("Kopi", "Standup moved to 09:00", ENTRIES[0].replace("09:30", "09:00")))
    type_over(report, "B1", "Standup is at 08:45.")
    home.cli("ratify", "B1")
    assert home.entries("user") == ["Standup is at 08:45."]


def test_the_copy_from_before_the_upgrade_takes_one_back_to_the_release(home, old, notes):
    before = old.cli("status", "--json").json["weeks"]
    home.cli("status")
    assert "later version" in old.cli("status", expect=1).err
    (home.ours / "sintesis.m001.backup").replace(home.ours / "sintesis.db")
    assert old.cli("status", "--json").json["weeks"] == before


def test_doctor_says_that_its_weekly_template_is_behind_and_that_all_of_them_render(home):
    shutil.copytree(TEMPLATES, home.ours / "prompts")
    told = home.cli("doctor", "--lane", "manual").out
    assert re.search(r"warn templates: \S+weekly.j2 lacks .*check_word", told) and "can't be used" not in told
