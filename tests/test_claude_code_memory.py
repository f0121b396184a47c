"""Claude Code's auto-memory folders and CLAUDE.md as stores."""

import json
import re
import shutil

import pytest
import yaml

from sintesis.agents.claude_code.agent import Agent
from sintesis.settings.agents import AgentSettings
from support.claude_home import ClaudeHome
from support.home import Home, edited, new, snapshot


@pytest.fixture
def claude(tmp_path):
    return ClaudeHome(tmp_path)


@pytest.fixture
def home(tmp_path, claude):
    home = Home(tmp_path, hermes=False)
    home.configure(claude.table)
    return home


def folders(claude, **settings):
    return Agent(AgentSettings(home=claude.path, **settings)).folders()


def entries(claude, **settings):
    return {text: entry.scope.project for folder in folders(claude, **settings) for entry, text in folder.entries()}


def everything(folder):
    return snapshot(folder), sorted(path for path in folder.rglob("*") if ".trash" not in path.parts)


def add(home, claude, text, expect=0):
    return home.cli("add", text, "--target", f"claude-code:{claude.project()}", expect=expect)


def test_a_new_fact_is_a_topic_file_and_an_index_line_that_undo_takes_back_with_their_folder(home, claude):
    claude.say("The staging database is Postgres 16")
    before = everything(claude.path)
    home.report(new("The staging database is Postgres 16.", "staging database is Postgres 16", "memory"))
    home.cli("ratify", "A1")
    assert claude.index() == "- [Staging database](staging-database.md) — The staging database is Postgres 16.\n"
    assert (claude.memory() / "staging-database.md").read_text() == (
        "---\nname: staging-database\ndescription: The staging database is Postgres 16.\nmetadata:\n  type: project\n"
        "---\n\nThe staging database is Postgres 16.\n"
    )
    home.cli("undo")
    assert everything(claude.path) == before


@pytest.mark.parametrize(
    "fact",
    ["测试数据库是 Postgres", "परीक्षण डेटाबेस बड़ा है", "Memory: 16 GB # at least",
     "../../etc [x](y) \"z\"", "🎉", "claude",
     "yes", "Ends in a colon:", "A long one " * 60 + "ends.", "Two\nlines"],
)  # fmt: skip
def test_any_fact_gets_a_file_of_its_own_with_valid_front_matter(home, claude, fact):
    claude.remember("kiln", "Note", "Another.")
    add(home, claude, fact)
    [_, name] = re.findall(r"^- \[[^\]]+\]\(([^)/ ]+)\) — ", claude.index(), re.MULTILINE)
    _, head, body = (claude.memory() / name).read_text().split("---\n")
    assert name.lower() not in ("memory.md", "claude.md", "note.md") and claude.index().count("\n") == 2
    assert " ".join(fact.split()).startswith(yaml.safe_load(head)["description"].removesuffix("…"))
    assert body.split() == fact.split()


def test_facts_with_one_title_get_a_file_each_and_a_repeat_gets_none(home, claude):
    theirs = claude.remember("kiln", "staging_database", "Backed up nightly.")
    facts = ["The staging database is Postgres 16", "The staging database is in Frankfurt"]
    for fact in facts:
        claude.say(fact)
    home.report(*(new(fact, fact, "memory") for fact in facts))
    home.cli("ratify", "A1", "A2")
    add(home, claude, facts[0], expect=None)
    assert re.findall(r"\((.*)\)", claude.index()) == [theirs.name, "staging-database-2.md", "staging-database-3.md"]


def test_a_correction_changes_the_file_its_description_and_its_index_line(home, claude):
    topic = claude.remember(
        "kiln", "infra/database", "The staging database is Postgres 14.", "staging runs Postgres 14"
    )
    claude.say("We upgraded the staging database to Postgres 16")
    before = snapshot(claude.path)
    home.report(
        edited("The staging database is Postgres 14", "upgraded the staging database to Postgres 16", **{"14": "16"})
    )
    home.cli("ratify", "B1")
    assert (topic.read_text() + claude.index()).count("Postgres 16") == 3
    home.cli("undo")
    assert snapshot(claude.path) == before


@pytest.mark.parametrize("index", ["- [A](a.md) — a\n" * 200, f"- [A](a.md) — {'a' * 230}\n" * 102])
def test_nothing_is_put_where_it_would_not_be_read(home, claude, index):
    claude.remember("kiln", "a", "a")
    (claude.memory() / "MEMORY.md").write_text(index)
    before = snapshot(claude.path)
    assert "sintesis compact" in add(home, claude, "Deploys go out on Tuesday", expect=1).err
    assert snapshot(claude.path) == before


def test_a_fact_about_the_person_goes_where_every_project_sees_it(home, claude):
    claude.say("I live in Sheffield")
    home.report(new("Lives in Sheffield.", "I live in Sheffield"))
    home.cli("ratify", "A1")
    assert (claude.instructions.read_text(), claude.index()) == ("- Lives in Sheffield.\n", "")
    home.cli("undo")
    assert not claude.instructions.exists()


@pytest.mark.parametrize("ending", ["", "\n", "\n\n"])
def test_a_linked_claude_md_stays_a_link_and_new_facts_stay_out_of_its_sections(home, claude, tmp_path, ending):
    (real := tmp_path / "dotfile.md").write_text(f"## Python\n- Use uv.{ending}")
    claude.instructions.symlink_to(real)
    for fact in ("Keeps bees.", "Notes are in @~/private.md."):
        home.cli("add", fact, "--target", "claude-code")
    assert claude.instructions.is_symlink()
    assert real.read_text() == (
        "## Python\n- Use uv.\n\n## Also remember\n\n- Keeps bees.\n- Notes are in `@~/private.md`.\n"
    )
    home.cli("undo")
    home.cli("undo")
    assert real.read_text() == f"## Python\n- Use uv.{ending}"


def test_comments_are_no_entries(claude):
    claude.instructions.write_text("- One\n<!--\n- Lives in Hull\n\nOld\n-->\n- Two\n\n```\n<!-- code -->\n```\n")
    assert list(entries(claude)) == ["- One", "- Two", "```\n<!-- code -->\n```"]


@pytest.mark.parametrize(
    "comment",
    [
        "<!-- Worked at Zorbo -->",
        "<!--\n- Worked at Zorbo.\n- Lives in Hull.\n-->",
        "<!-- Worked at Zorbo. Lives in Hull. -->",
        "<!-- Lives in Hull. Worked at Zorbo -->",
    ],
)
def test_forget_reaches_a_comment_and_brings_none_of_it_to_life(home, claude, comment):
    claude.instructions.write_text(f"- One\n{comment}\n- Two\n")
    home.cli("forget", "Zorbo")
    home.cli("ratify", "F1")
    assert "Zorbo" not in claude.instructions.read_text() and list(entries(claude)) == ["- One", "- Two"]


def test_nothing_else_is_memory_and_a_projects_file_only_if_named(claude):
    (shared := claude.project() / "CLAUDE.md").write_text("Run make.\n")
    (claude.project() / "README.md").write_text("A readme.\n")
    (claude.path / "plan.md").write_text("A plan.\n")
    claude.say("Hello")
    assert entries(claude) == {}
    assert entries(claude, files=[shared, shared]) == {"Run make.": str(claude.project())}
    assert [folder.place_for("x", True) for folder in folders(claude, files=[shared])].count(str(shared)) == 0


def test_a_named_file_that_is_missing_is_reported_and_a_looping_link_is_no_crash(home, claude):
    claude.instructions.symlink_to(claude.instructions)
    home.configure(f'{claude.table}files = ["{claude.project()}/CLAUDE.mb"]')
    assert "CLAUDE.mb is no file" in home.cli("doctor", "--lane", "manual", expect=None).out


def test_a_memory_knows_its_project_after_the_transcripts_are_deleted(claude):
    claude.remember("my-app.v2", "a", "Here.")
    claude.remember("gone", "b", "Gone.")
    shutil.rmtree(claude.folder / "code" / "gone")
    found = entries(claude)
    assert found["Here."] == str(claude.project("my-app.v2")) and found["Gone."].endswith("-code-gone")


def test_a_moved_memory_folder_is_followed_but_not_on_a_repositorys_word(home, claude, tmp_path):
    (settings := claude.project() / ".claude").mkdir()
    claude.say("Hello")
    facts = iter(["Deploys go out on Tuesday", "The logo is green", "Tests need Docker"])
    for file, name in (
        (claude.path / "settings.json", "shared"),
        (settings / "settings.json", "shared"),
        (settings / "settings.local.json", "own"),
    ):
        asked = "elsewhere" if file == settings / "settings.json" else name
        file.write_text(json.dumps({"autoMemoryDirectory": str(tmp_path / asked)}))
        add(home, claude, fact := next(facts))
        assert fact in (tmp_path / name / "MEMORY.md").read_text()
    assert not claude.memory().exists() and not (tmp_path / "elsewhere").exists()


def test_with_auto_memory_off_a_projects_fact_is_refused(home, claude):
    (claude.path / "settings.json").write_text('{"autoMemoryEnabled": false}')
    assert add(home, claude, "Deploys go out on Tuesday", expect=None).code
    assert not claude.memory().exists()


@pytest.mark.parametrize(
    ("fact", "title"),
    [
        ("Team rule: every migration needs two reviewers.", "Team rule: every migration"),
        ("Committee rule: new members are only ever offered a half plot first.", "Committee rule: new members"),
        ("/v1 is frozen for good: security fixes only.", "V1 is frozen"),
        ("Run the linter before every commit.", "Run the linter"),
        ("We use Redis for the job queue.", "Job queue"),
        ("Hosting: Fly, in the London region.", "Hosting"),
    ],
)
def test_a_title_ends_on_a_telling_word(home, claude, fact, title):
    add(home, claude, fact)
    assert claude.index() == f"- [{title}]({'-'.join(title.lower().replace(':', '').split())}.md) — {fact}\n"


def test_a_note_whose_title_has_a_label_is_corrected_whole(home, claude):
    add(home, claude, "Team rule: every migration needs two reviewers.")
    claude.say(said := "every migration needs three reviewers now")
    home.report(edited("two reviewers", said, two="three"))
    home.cli("ratify", "B1")
    assert "two" not in claude.index() + (claude.memory() / "team-rule-every-migration.md").read_text()
