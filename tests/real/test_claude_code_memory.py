"""The real Claude Code writes the transcripts, and loads the memory that `ratify` has changed."""

import json
import re
import subprocess
import threading
from pathlib import Path

import pytest

from sintesis.agents.claude_code.agent import Agent
from sintesis.agents.claude_code.projects import slug
from sintesis.settings.agents import AgentSettings
from support.home import Home, edited, new, with_refs
from support.real_claude import MessagesServer, Program

pytestmark = pytest.mark.real
ESCAPE, CLEAR_LINE, DOWN = "\x1b", "\x15", "\x1b[B"
PASTE = "I am a dentist in Oslo.\n" * 40
QUESTION = {
    "question": "Which queue?",
    "header": "Queue",
    "multiSelect": False,
    "options": [{"label": "Redis", "description": "One"}, {"label": "NATS", "description": "Another"}],
}


class Model:
    """It holds back some answers, so that there is a turn to type into or to cancel."""

    def __init__(self, file):
        self.file, self.is_waiting, self.may_answer = file, threading.Event(), threading.Event()

    def __call__(self, request):
        if not request.body.get("tools"):
            return "A title"
        if "Take your time" in request.prompt or "in Hull" in request.prompt:
            self.is_waiting.set()
            self.may_answer.wait(90)
            return "Read", {"file_path": str(self.file)}
        if "Ask me" in request.prompt:
            return "AskUserQuestion", {"questions": [QUESTION]}
        if "Write it down" in request.prompt:
            return "Write", {"file_path": f"{self.file}.new", "content": "x"}
        return "Anything else?"

    def hold(self):
        self.is_waiting.clear()
        self.may_answer.clear()


def git(*arguments):
    person = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *person, *map(str, arguments)], check=True, capture_output=True)


@pytest.fixture
def kiln(tmp_path):
    (kiln := tmp_path.resolve() / "kiln" / "src").mkdir(parents=True)
    (kiln / "a.txt").write_text("I am a file.")
    git("init", kiln.parent)
    return kiln.parent


@pytest.fixture
def claude(kiln):
    with MessagesServer(Model(kiln / "src" / "a.txt")) as server:
        yield Program(Path.home(), server)


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path, hermes=False)
    home.configure('lane = "manual"\n[digest]\nmessage_chars = 2000\n[agents.claude-code]\n')
    return home


def test_exactly_the_typed_texts_are_read(home, claude, kiln):
    model = claude.server.script
    (claude.home / "commands").mkdir()
    (claude.home / "commands" / "note.md").write_text("The command's own text: $ARGUMENTS")
    with claude.terminal(kiln / "src", "--permission-mode", "default") as terminal:
        terminal.enter("I moved to Sheffield")
        terminal.stores("Anything else?")
        terminal.enter("Take your time")
        terminal.until(model.is_waiting.is_set)
        terminal.enter("I use Helix now")
        model.may_answer.set()
        terminal.stores("queued_command")
        terminal.press(f"\x1b[200~{PASTE}\x1b[201~")
        terminal.enter("Who wrote this?")
        terminal.stores("pasted_content id")
        terminal.enter("/note I keep bees")
        terminal.stores("own text: I keep bees")
        model.hold()
        terminal.enter("I was born in Hull")
        terminal.until(model.is_waiting.is_set)
        terminal.press(ESCAPE)
        model.may_answer.set()
        terminal.press(CLEAR_LINE)
        terminal.enter("I was born in York")
        terminal.stores("born in York")
        terminal.enter("Ask me")
        terminal.shows("NATS")
        terminal.press("\r")
        terminal.stores('"answers"')
        terminal.enter("Write it down")
        terminal.shows("a.txt.new")
        for key in (DOWN, DOWN, "\t"):
            terminal.press(key)
        terminal.enter("Notes go in the wiki")
        terminal.stores("userFeedback")
        terminal.press("!")
        terminal.enter("echo I am a shell")
        terminal.stores("<bash-stdout>I am a shell")
    with claude.terminal(kiln / "src", "-c", "--fork-session") as terminal:
        terminal.enter("Yes, in a fork")
        terminal.stores("Yes, in a fork")
        terminal.enter("/compact")
        terminal.stores("isCompactSummary")
    claude.scripted(kiln, "I am a script")
    stored = claude.stored()
    assert (
        "born in Hull" in stored and "I am a script" in stored and stored.count('"content":"I moved to Sheffield"') > 1
    )

    digest = home.cli("digest", "--json").json
    assert [message["text"] for message in digest["messages"]] == [
        "I moved to Sheffield",
        "Take your time",
        "I use Helix now",
        f"```\n{PASTE}```\nWho wrote this?",
        "I keep bees",
        "I was born in York",
        "Ask me",
        "Redis",
        "Write it down",
        "Notes go in the wiki",
        "Yes, in a fork",
    ]
    asked = {message["text"]: message.get("agent") for message in digest["messages"]}
    assert (asked["Redis"], asked["Yes, in a fork"]) == ("Which queue? (Redis / NATS)", "Anything else?")
    assert "Skipped" not in json.dumps(digest)


def test_after_ratify_the_true_facts_reach_the_next_prompt_and_the_stale_one_does_not(home, claude, kiln, tmp_path):
    (memory := claude.home / "projects" / slug(kiln) / "memory").mkdir(parents=True)
    (memory / "MEMORY.md").write_text("- [Database](database.md) — staging runs Postgres 14\n")
    head = "name: database\ndescription: staging runs Postgres 14\nmetadata:\n  type: project"
    (memory / "database.md").write_text(f"---\n{head}\n---\n\nThe staging database is Postgres 14.\n")
    assert "Postgres 14" in claude.scripted(kiln)
    git("-C", kiln, "commit", "--allow-empty", "-m", "First")
    git("-C", kiln, "worktree", "add", worktree := tmp_path.resolve() / "branch")
    said = ["The staging database is on Postgres 16 now", "Deploys go out on Tuesdays", "I live in Sheffield"]
    with claude.terminal(worktree) as terminal:
        for text in said:
            terminal.enter(text)
            terminal.stores(text)
    git("-C", kiln, "worktree", "remove", worktree)

    queued = home.cli("run", "--json", expect=42).json
    candidates = [
        edited("The staging database is Postgres 14", said[0], **{"14": "16"}),
        new("Deploys go out on Tuesdays.", said[1], "memory"),
        new("Lives in Sheffield.", said[2]),
    ]
    prompt = Path(queued["prompts"][0]).read_text()
    home.answer(queued["token"], [with_refs(candidate, prompt) for candidate in candidates])
    home.cli("ratify", "B1", "A1", "A2")

    (other := tmp_path / "other").mkdir()
    facts = re.compile("Postgres 1[46]|go out on Tuesdays|Lives in Sheffield")
    assert set(facts.findall(claude.scripted(kiln / "src"))) == {
        "Postgres 16",
        "go out on Tuesdays",
        "Lives in Sheffield",
    }
    assert set(facts.findall(claude.scripted(other))) == {"Lives in Sheffield"}
    home.cli("undo")
    assert set(facts.findall(claude.scripted(kiln))) == {"Postgres 14"}


@pytest.mark.parametrize("filler", ["a", "é🎉" * 70], ids=["by lines", "by characters"])
def test_what_we_call_unread_is_what_it_does_not_load(claude, tmp_path, filler):
    (project := tmp_path.resolve() / "café 🎉" / ("long" * 50)).mkdir(parents=True)
    (folder := Agent(AgentSettings()).folder_for(str(project))).path.mkdir(parents=True)
    (folder.path / "MEMORY.md").write_text("".join(f"- [T](t.md) — {filler} line-{n}.\n" for n in range(230)))
    (claude.home / "CLAUDE.md").write_text("- line-900.\n<!--\n- line-901.\n-->\n- line-902.\n")
    loaded = set(re.findall(r"line-(\d+)\.\\n", claude.scripted(project)))  # its warning quotes the first cut line
    folders = Agent(AgentSettings()).folders()
    read = [entry for each in folders for entry, _ in each.entries() if entry not in each.unread()]
    assert loaded == {re.search(r"line-(\d+)", entry.text)[1] for entry in read} and 50 < len(loaded) < 230


def test_a_moved_memory_folder_is_the_one_that_it_loads(home, claude, kiln, tmp_path):
    (kiln / ".claude").mkdir()
    for file, fact in (
        (claude.home / "settings.json", "Logos are green"),
        (kiln / ".claude/settings.local.json", "Tests need Docker"),
    ):
        file.write_text(json.dumps({"autoMemoryDirectory": f"~/{file.stem}"}))
        claude.scripted(kiln)
        home.cli("add", fact, "--target", f"claude-code:{kiln}")
        assert fact in claude.scripted(kiln) and (Path.home() / file.stem / "MEMORY.md").exists()
