"""`forget`, purge, `undo`, `log`, `recall` and `restore` across agents, projects and subfolders."""

import itertools
import shutil

import pytest

from folders.rig import text_of, write
from ratify.faults import FORKING, Killer, killed
from sintesis.agents.files import FileStore
from support.home import snapshot

SECRET = "Zq8-v41Lm-77xKp"


@pytest.fixture
def zorbo(agents):
    agents.remember("memory", "Zorbo runs nightly.", "Bins go out on Tuesday.")
    agents.claude.instructions.write_text("- Zorbo logs to syslog.\n")
    agents.claude.remember("kiln", "tools/setup", "Zorbo is installed with pip.", hook="Zorbo setup")
    agents.claude.remember("kiln", "setup", "The wheel is on the left.")
    agents.claude.remember("loom", "tools/setup", "The shuttle is in the drawer.")
    agents.claw.remember("MEMORY.md", "Zorbo is paid for yearly.", "The van is blue.")
    agents.claw.write("memory/2026-03-02.md", "- Set up Zorbo today.\n- Walked the dog.\n")
    return agents


def test_forget_reaches_every_agent_spares_files_of_the_same_name_and_is_undone_to_the_byte(zorbo):
    before = zorbo.memory()
    said = zorbo.accept_all(zorbo.ask("forget", "Zorbo")).out
    assert zorbo.holding("Zorbo") == [] and zorbo.claude.instructions.exists()
    assert "(setup.md)" in zorbo.claude.index() and "(tools/setup.md)" in zorbo.claude.index("loom")
    assert "Walked the dog" in zorbo.claw.text("memory/2026-03-02.md")
    assert not (zorbo.claude.path / ".trash").exists()
    places = ["Claude Code (kiln): tools/setup.md", "Claude Code: CLAUDE.md", "OpenClaw: memory/2026-03-02.md"]
    for out in (said, zorbo.cli("log").out, zorbo.cli("recall", "--forgotten", "Zorbo").out, zorbo.cli("undo").out):
        assert all(place in out for place in places), out
    assert zorbo.memory() == before


def test_json_keeps_the_target_and_says_whose_file_it_is(zorbo):
    zorbo.accept_all(zorbo.ask("forget", "Zorbo"))
    for found in (zorbo.ask("log")["changes"][0]["steps"], zorbo.ask("recall", "--forgotten", "Zorbo")["results"]):
        places = {(each["target"], each["agent"], each["path"]) for each in found}
        assert {("memory", "hermes", None), ("MEMORY.md", "openclaw", str(zorbo.claw.workspace / "MEMORY.md"))} < places


def test_the_history_keeps_files_of_one_name_apart(zorbo):
    zorbo.accept_all(zorbo.ask("forget", "Zorbo"))
    kept = [path.read_text() for path in (zorbo.ours / "history/folders").glob("*/MEMORY.md")]
    assert sorted(kept) == sorted([zorbo.claude.index(), zorbo.claw.text("MEMORY.md")])


def test_one_trash_puts_back_a_folder_with_its_subfolders_wherever_it_has_moved(zorbo):
    before = snapshot(zorbo.claude.memory())
    zorbo.accept_all(zorbo.ask("forget", "Zorbo"))
    moved = zorbo.claude.memory().rename(zorbo.folder / "moved")
    (moved / "tools").rmdir()
    zorbo.cli("restore", "--trash", moved)
    assert snapshot(moved) == before


def test_a_folder_that_is_gone_is_not_taken_for_another_that_the_same_change_touched(zorbo):
    notes = write(zorbo.folder / "notes", {"MEMORY.md": "- Zorbo is old.\n- Tea is at four.\n"})
    zorbo.accept_all(zorbo.ask("forget", "Zorbo", "--memory-dir", notes))
    shutil.rmtree(zorbo.claude.memory())
    before, env = snapshot(notes), {"SINTESIS_MEMORY_DIR": str(notes)}
    assert "is gone" in zorbo.cli("undo", expect=1, env=env).err and snapshot(notes) == before


def test_each_memory_that_held_the_topic_gets_a_gravestone_in_its_own_form(zorbo):
    zorbo.accept_all(zorbo.ask("forget", "Zorbo", "--gravestone"))
    held = [zorbo.entries("memory")[-1], zorbo.claude.instructions.read_text(), zorbo.claw.text("MEMORY.md")]
    assert all("Zorbo: abandoned" in text for text in (*held, zorbo.claude.index()))
    assert "Zorbo" not in zorbo.claude.index("loom")


def test_a_file_that_is_loaded_by_name_is_not_about_that_name(agents):
    agents.claude.instructions.write_text("- Indent with tabs.\n")
    assert agents.ask("forget", "Claude")["status"] == "quiet"


def test_a_memory_dir_that_is_an_agents_folder_is_read_once(zorbo):
    alone = len(zorbo.ask("forget", "Zorbo")["candidates"])
    (link := zorbo.folder / "link").symlink_to(zorbo.claude.memory())
    for folder in (zorbo.claude.memory(), link, zorbo.claw.workspace):
        report = zorbo.ask("forget", "Zorbo", "--memory-dir", folder)
        assert len(report["candidates"]) == alone and "were not read" not in text_of(report)


def test_a_memory_dir_includes_the_subfolder_notes_that_its_index_lists_and_its_daily_notes(home):
    files = {"MEMORY.md": "- [Zorbo](tools/zorbo.md) — set-up\n- [Tea](tea.md) — when\n", "tea.md": "At four.\n"}
    files |= {"tools/zorbo.md": "Runs nightly.\n", "memory/2026-03-02.md": "- Set up Zorbo.\n- Rain.\n"}
    notes = write(home.folder / "notes", files | {"vendor/zorbo.md": "Not memory.\n"})
    assert "were not read: vendor/." in home.cli("forget", "Zorbo", "--memory-dir", notes).out
    home.cli("ratify", "F1", "F2")
    assert [name for name, data in snapshot(notes).items() if b"zorbo" in data.lower() + name.encode()] == [
        "vendor/zorbo.md"
    ]


def test_the_same_fact_in_two_memories_is_no_duplicate_and_no_conflict(agents):
    fact = "The release notes for the deploy are written by Marta before every launch."
    for project, said in (("kiln", fact), ("loom", fact), ("lathe", fact.replace("are", "are not"))):
        agents.claude.remember(project, "deploy", said, hook="who")
    agents.claude.remember("kiln", "other", fact, hook="what")
    agents.claude.instructions.write_text(f"- {fact}\n")
    agents.claw.remember("MEMORY.md", fact)
    assert [c["target"] for c in agents.ask("compact")["candidates"]] == ["other.md"]


def test_an_unreadable_note_is_named_and_holds_up_nothing_else(zorbo):
    (bad := zorbo.claude.memory("loom") / "old.md").write_bytes(b"Zorbo caf\xe9\n")
    report = zorbo.ask("forget", "Zorbo")
    zorbo.accept_all(report)
    zorbo.say("Thanks, that helps a lot.")
    for told in (text_of(report), zorbo.cli("forget", "Zorbo").out, text_of(zorbo.report())):
        assert f"{bad} is not UTF-8" in told
    assert "old.md is not UTF-8" in zorbo.cli("doctor", "--lane", "manual").out


def test_a_folder_that_a_new_fact_needs_comes_and_goes_with_it(agents):
    agents.claude.say("Hello there")
    before = agents.memory()
    agents.cli("add", "The kiln fires at cone 6.", "--target", "claude-code:kiln")
    after = agents.memory()
    assert "cone 6" in agents.claude.index()
    agents.cli("undo")
    assert agents.memory() == before
    agents.cli("undo")
    assert agents.memory() == after


@pytest.mark.parametrize("name", ["MEMORY.md", "kiln.md"], ids=["replaced", "new"])
def test_what_an_agent_writes_at_the_last_moment_is_kept(agents, monkeypatch, name):
    agents.claude.remember("kiln", "wheel", "The wheel is on the left.")
    before, write_staged = snapshot(agents.claude.memory()), FileStore.write

    def agent_first(store, plan, token):
        if name in [rewrite.store.target for rewrite in plan.rewrites if rewrite.after != rewrite.before]:
            (agents.claude.memory() / name).write_text("Claude wrote this.\n")
        write_staged(store, plan, token)

    monkeypatch.setattr(FileStore, "write", agent_first)
    failed = agents.cli("add", "Kiln: cone 6.", "--target", "claude-code:kiln", expect=1)
    assert f"just written to Claude Code (kiln): {name}" in failed.err
    assert snapshot(agents.claude.memory()) == before | {name: b"Claude wrote this.\n"}


def test_a_purge_reaches_every_agents_notes_and_names_the_transcripts(agents):
    agents.claude.remember("kiln", "ops/router", f"The router is in the hall. The router password is {SECRET}.", "it")
    agents.claude.say(f"the router password is {SECRET}")
    agents.claw.write("memory/2026-03-02.md", f"- Rain.\n- Typed {SECRET} twice.\n")
    report = agents.ask("forget", "router password", "--purge")
    assert SECRET not in text_of(report)
    agents.accept_all(report)
    said = agents.cli("forget", "router password", "--purge", "--yes").out
    assert "Erased." in said and "Claude Code's transcripts" in said
    left = [path for path in agents.folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]
    assert [path.suffix for path in left] == [".jsonl"]


def test_a_secret_that_one_agent_labels_is_hidden_in_anothers_messages(agents):
    agents.claude.remember("kiln", "router", f"The router password is {SECRET}.", hook="it")
    agents.say(f"I typed {SECRET} and it worked at last")
    assert SECRET not in str(agents.digest())
    agents.report()  # the note is not searched again after this
    assert "looks like a secret" in agents.cli("add", f"Typed {SECRET} once.", expect=1).err


def test_what_an_agents_clean_up_deletes_is_reported_and_can_be_brought_back(agents):
    wheel = agents.claude.remember("kiln", "wheel", "The wheel is on the left.", hook="where")
    clay = agents.claude.remember("kiln", "clay", "- Clay comes from Potclays.\n- Slip is mixed on Fridays.", "both")
    agents.say("Thanks, that helps a lot.")
    agents.report()
    was, index = wheel.read_text(), agents.claude.index()
    wheel.unlink()
    clay.write_text(clay.read_text().replace("- Slip is mixed on Fridays.", "- Kiln shelves are new."))
    clay.write_text(clay.read_text().replace("Potclays.", "Potclays, by van."))
    agents.say("Thanks again for all that.", week=1)
    told = text_of(agents.report(week=1))
    assert "Gone from Claude Code (kiln): wheel.md: “The wheel is on the left.”" in told and "Slip is" in told
    assert "Reworded" not in told
    agents.cli("undo", agents.ask("log")["changes"][0]["change"])
    assert (wheel.read_text(), agents.claude.index()) == (was, index)
    assert all(words in clay.read_text() for words in ("Slip is mixed", "Kiln shelves", "by van"))


@FORKING
@pytest.mark.slow
def test_a_kill_at_any_step_of_making_a_folder_leaves_all_of_the_fact_or_nothing(agents):
    agents.claude.say("Hello there")
    agents.cli("add", "Bins go out on Tuesday.")
    before = agents.memory()
    for step in itertools.count(1):
        was_killed = killed(agents, Killer(step), "add", "Kiln: cone 6.", "--target", "claude-code:kiln")
        agents.cli("status")
        if agents.memory() != before:
            break
        assert was_killed
    assert step > 8 and sorted(snapshot(agents.claude.memory())) == ["MEMORY.md", "kiln.md"]


def test_a_secret_that_a_daily_note_labels_is_hidden_in_the_weeks_messages(agents):
    agents.claw.write("memory/2026-11-01.md", f"- The router password is {SECRET}.\n")
    agents.say(f"I typed {SECRET} and it worked at last")
    assert "I typed [REDACTED]" in str(agents.digest())
