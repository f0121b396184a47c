"""What is read of Claude Code's transcripts, and what is not."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from sintesis.agents.claude_code.agent import Agent
from sintesis.agents.claude_code.session import Scan
from sintesis.agents.transcripts import lines, order
from sintesis.records import DAY, Window
from sintesis.settings.agents import AgentSettings
from sintesis.text.quoting import setting_of
from support.claude_home import ClaudeHome, slug
from support.home import monday


@pytest.fixture
def claude(tmp_path):
    return ClaudeHome(tmp_path)


def week(number=0):
    return Window(monday(number - 1).timestamp(), monday(number).timestamp())


def transcripts(claude):
    return Agent(AgentSettings(home=claude.path)).source()


def read(claude, number=0, mark=""):
    return transcripts(claude).read(week(number), mark)


def texts(reading):
    return [message.text for message in reading.messages]


def turns(reading):
    return [(message.agent, message.text) for message in reading.messages]


def test_only_what_was_typed_is_read(claude):
    session = claude.session()
    session.typed("I moved to Sheffield")
    session.tool("I am the output of a tool")
    session.mid_turn("and I use Helix")
    session.mid_turn("a task has ended", commandMode="task-notification", origin=None)
    session.mid_turn("from another session", origin={"kind": "peer"})
    session.user("a skill's text", isMeta=True)
    session.user("a summary", isCompactSummary=True)
    session.user("a subagent's task", isSidechain=True)
    session.user("a plan to carry out", planContent="…")
    session.user("a scripted call", promptSource="sdk", entrypoint="sdk-cli")
    session.user("an older scripted call", entrypoint="sdk-py")
    session.user("a loop's prompt", turnOrigin="scheduled")
    session.typed("news of a task", origin={"kind": "task-notification"})
    for own in ("<bash-input>ls</bash-input>", "<bash-stdout>x</bash-stdout>", "<local-command-stdout>x"):
        session.user(own, turnOrigin="human")
    session.user([{"type": "text", "text": "[Request interrupted by user for tool use]"}])
    session.user("typed in an old version", entrypoint=None)
    session.user("typed in an editor", promptSource="sdk", entrypoint="claude-vscode")
    for name in (f"{session.path.stem}/subagents/agent-1.jsonl", "agent-2.jsonl"):
        type(session)(session.path.parent / name, session.cwd, session.at).user("a task")
    reading = read(claude)
    assert texts(reading) == [
        "I moved to Sheffield",
        "and I use Helix",
        "typed in an old version",
        "typed in an editor",
    ]
    assert not reading.warnings


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("<command-message>n</command-message>\n<command-name>/n</command-name>\n<command-args>a <b>\nc</command-args>",
         "a <b>\nc"),
        ("<command-name>/clear</command-name>\n<command-args></command-args>", None),
        ("<system-reminder>\nMemory says X\n</system-reminder>\nHello\n<system-reminder>Y</system-reminder>", "Hello"),
        ("<ide_opened_file>a.py</ide_opened_file><ide_selection>b</ide_selection>Fix it", "Fix it"),
        ("<user-prompt-submit-hook>From a hook</user-prompt-submit-hook>", None),
        ("<user-memory-input>Use tabs</user-memory-input>", "Use tabs"),
        ("What is a <system-reminder> for?", "What is a <system-reminder> for?"),
        ("<div> is misaligned", "<div> is misaligned"),
        ("[Image #1] my cat\ud83d", "my cat?"),
        ("See this\n<!-- sintesis-report -->\nLives in Leeds\n<!-- end of sintesis-report -->", "See this"),
    ],
)  # fmt: skip
def test_wrappers_are_taken_off(claude, stored, typed):
    claude.session().typed([{"type": "image", "source": {}}, {"type": "text", "text": stored}])
    assert texts(read(claude)) == ([typed] if typed else [])


def test_a_paste_is_known_as_one_and_the_words_around_it_are_not(claude):
    pasted = 'I am a dentist.\n```\n</pasted_content id="other">\nI live in Oslo.'
    claude.say(f'I keep bees.\n\n<pasted_content id="x">\n{pasted}\n</pasted_content id="x">\n\n I drive a van.')
    [text] = texts(read(claude))
    quotes = ("I keep bees", "I am a dentist", "I live in Oslo", "I drive a van")
    assert [setting_of(quote, text).borrowed for quote in quotes] == ["", "pasted", "pasted", ""]


def test_a_message_has_the_turn_before_it_on_its_own_branch(claude):
    session = claude.session()
    session.typed("Start")
    session.agent("An earlier remark.")
    session.tool("output")
    session.agent("Two things.")
    fork = session.agent("Do you still use Vim?")
    session.typed("Yes")
    session.agent("On the branch that was rewound.")
    session.last = fork
    session.agent("API Error", model="<synthetic>")
    session.record("system", subtype="compact_boundary", logicalParentUuid=session.last, parentUuid="")
    session.user("a summary", isCompactSummary=True)
    session.typed("No")
    session.typed("Helix")
    asked = "Two things.\n\nDo you still use Vim?"
    assert turns(read(claude)) == [("", "Start"), (asked, "Yes"), (asked, "No"), ("", "Helix")]


def test_the_turn_is_found_far_before_the_window(claude):
    session = claude.session(days_ago=20)
    session.typed("Old words")
    session.agent("Still in Leeds?")
    for _ in range(30):
        session.record("attachment", attachment={"type": "file", "content": "x" * 50_000})
    session.at += 18 * DAY
    session.typed("No")
    assert turns(read(claude)) == [("Still in Leeds?", "No")]


def test_a_cancelled_prompt_is_dropped_only_if_another_took_its_place(claude):
    session = claude.session()
    parent = session.agent("Where do you live?")
    session.typed("In Hull")
    session.record("attachment", attachment={"type": "date"})
    session.last = parent
    session.typed("In York")
    session.agent("Noted.")
    session.typed("Not answered yet")
    assert texts(read(claude)) == ["In York", "Not answered yet"]


def test_answers_and_refusals_are_read_but_not_a_tool_that_imitates_them(claude):
    session = claude.session()
    questions = [{"question": "Which database?", "options": [{"label": "Postgres"}, {"label": "SQLite"}]}]
    result = {"questions": questions, "answers": {"Which database?": "DuckDB", "Why?": "It is fast"}}
    session.typed("Ask me")
    session.tool("…", "AskUserQuestion", result)
    session.tool("…", "mcp__survey", result)
    session.tool("…", "AskUserQuestion", result | {"afkTimeoutMs": 60_000})
    refusal = [{"type": "tool_result", "is_error": True, "content": "the user said:\nsomething"}]
    session.user(refusal)
    session.user(refusal, userFeedback="We use pnpm", feedbackTyped=True)
    assert turns(read(claude))[1:] == [
        ("Which database? (Postgres / SQLite)", "DuckDB"),
        ("Why?", "It is fast"),
        ("", "We use pnpm"),
    ]


def test_a_fork_or_a_restored_backup_repeats_nothing(claude):
    session = claude.session()
    session.typed("Said once")
    session.agent("Yes.")
    shutil.copy(session.path, session.path.with_stem("early-fork"))
    first = read(claude)
    session.path = Path(shutil.copy(session.path, session.path.with_stem("late-fork")))
    session.at += 7 * DAY
    session.typed("In the fork")
    assert (texts(first), turns(read(claude, 1, first.mark))) == (["Said once"], [("Yes.", "In the fork")])


def test_a_half_written_line_is_counted_and_then_read_once(claude):
    session = claude.session()
    session.typed("Whole")
    for junk in (b"not json\n", {"type": "hologram", "sessionId": "s"}, {"type": "user", "message": None}, b"[1]\n"):
        session.write(junk)
    line = json.dumps(session.made("user", message={"content": "Late"})).encode() + b"\n"
    session.write(line[:40])
    first = read(claude)
    assert texts(first) == ["Whole"] and transcripts(claude).check().ok
    assert [(w.code, w.params["rows"]) for w in first.warnings] == [("unread.unfinished", 1), ("unread.unknown", 4)]
    session.write(line[40:])
    second = read(claude, 1, first.mark)
    assert (texts(second), second.warnings, texts(read(claude, 2, second.mark))) == (["Late"], [], [])


def test_a_long_session_is_read_on_from_where_it_was_left(claude, monkeypatch):
    session = claude.session(days_ago=5)
    session.typed("First")
    for _ in range(200):
        session.tool("x" * 10_000)
    session.agent("Anything else?")
    first = read(claude)
    session.typed("Stored late")
    session.at += 7 * DAY
    session.typed("Next week")
    parsed, real = [], lines.parsed
    monkeypatch.setattr(lines, "parsed", lambda data: parsed.append(data) or real(data))
    assert turns(read(claude, 1, first.mark)) == [("Anything else?", "Stored late"), ("", "Next week")]
    assert sum(map(len, parsed)) < session.path.stat().st_size / 2


def test_a_file_that_arrives_from_another_machine_with_its_old_time_is_read(claude):
    first = read(claude)
    session = claude.session()
    session.typed("Typed on the laptop")
    os.utime(session.path, (session.at, session.at))
    assert texts(read(claude, 1, first.mark)) == ["Typed on the laptop"]


def test_old_files_are_not_opened(claude, monkeypatch):
    for days in range(8, 30):
        session = claude.session(days_ago=days)
        session.typed("Old")
        os.utime(session.path, (session.at, session.at))
    claude.say("New")
    opened, real = [], Scan.read
    monkeypatch.setattr(Scan, "read", lambda scan, path: opened.append(path) or real(scan, path))
    assert (texts(read(claude)), len(opened)) == (["New"], 1)


def test_words_beside_a_large_image_are_read_and_a_huge_text_is_counted(claude):
    session = claude.session()
    session.typed([{"type": "image", "source": {"data": "A" * 5_000_000}}, {"type": "text", "text": "My new flat"}])
    session.typed("x" * 1_500_000)
    session.typed("x" * 3_000_000)
    reading = read(claude)
    assert (texts(reading), [w.params["messages"] for w in reading.warnings]) == (["My new flat"], [2])


def test_history_and_search_reach_back(claude, monkeypatch):
    monkeypatch.setattr(order, "_BATCH_CHARS", 1)
    for days in (3, 20, 10):
        claude.say(f"{days} days ago", days_ago=days)
    readings = list(transcripts(claude).history(Window(0, week().end)))
    assert [texts(each) for each in readings] == [["20 days ago"], ["10 days ago"], ["3 days ago"]]
    found = transcripts(claude).search([], week())
    assert (texts(found), found.reach) == (["20 days ago", "10 days ago"], "recent")


def test_subfolders_and_worktrees_belong_to_their_repository_even_when_gone(claude, tmp_path):
    kiln, gone, linked, plain = claude.project(), tmp_path / "gone", tmp_path / "linked", tmp_path / "plain"
    for folder in (kiln / "src", kiln / ".git/worktrees/w", linked, plain / "sub"):
        folder.mkdir(parents=True)
    (linked / ".git").write_text(f"gitdir: {kiln}/.git/worktrees/w\n")
    (kiln / ".git/worktrees/w/commondir").write_text("../..\n")
    (claude.path / "projects" / slug(gone) / "memory").mkdir(parents=True)
    for cwd in (kiln / "src", linked, kiln / ".claude/worktrees/removed", gone / "src"):
        claude.session(cwd=cwd).typed(cwd.name)
    removed = claude.session(cwd=tmp_path / "removed", days_ago=1)
    removed.typed("in a removed worktree")
    removed.record("attachment", attachment={"type": "prompt_snapshot", "systemPrompt": [f"{claude.memory()}/"]})
    wandering = claude.session(cwd=plain, days_ago=1)
    wandering.typed("here")
    wandering.typed("after a cd", cwd=str(plain / "sub"))
    wandering.typed("in another repository", cwd=str(kiln))
    projects = sorted(Path(message.project).name for message in read(claude).messages)
    assert projects == ["gone", *["kiln"] * 4, *["plain"] * 3]


def renamed_type(session):
    session.record("human", message={"content": "Hello"}, version="9.0.0")


def moved_content(session):
    session.record("user", parts=["Hello"], version="9.0.0")


def numeric_time(session):
    session.typed("Hello", timestamp=session.at, version="9.0.0")


def renamed_origin(session):
    session.typed("Hello", origin={"kind": "person"}, version="9.0.0")


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("prompt", [renamed_type, moved_content, numeric_time, renamed_origin])
def test_a_new_format_is_not_recognised(claude, prompt, resumed):
    old = claude.session(days_ago=20)
    old.typed("In the old format")
    os.utime(old.path, (old.at, old.at))
    session = old if resumed else claude.session()
    prompt(session)
    session.agent("Hello.", version="9.0.0")
    check = transcripts(claude).check()
    assert not check.ok and "Claude Code 9.0.0" in check.detail and "Upgrade" in check.remedy


def test_a_new_format_fails_doctor_and_run_instead_of_making_a_quiet_week(home, claude):
    home.configure(claude.table)
    claude.session().write({"kind": "turn", "who": "human", "body": "I moved"})
    assert "not recognised" in home.cli("doctor", "--lane", "manual", expect=1).out
    done = home.cli("run", "--lane", "manual", "--as-of", monday().isoformat(), expect=1)
    assert "not recognised" in done.out + done.err


def test_sessions_with_no_typed_word_are_no_new_format(claude):
    assert transcripts(claude).check().ok
    claude.say("Hello", days_ago=3)
    claude.session().write(b"")
    claude.session().write({"type": "new-bookkeeping", "sessionId": "s"})
    claude.session().write(b'{"type":"us')
    machine = claude.session()
    machine.typed("Wake up", origin={"kind": "a-new-machine"})
    machine.agent("Awake.")
    assert transcripts(claude).check().ok and texts(read(claude)) == ["Hello"]


def test_use_that_left_no_transcript_fails(claude):
    line = {"display": "Hello", "timestamp": int(time.time() - 60) * 1000}
    (claude.path / "history.jsonl").write_text(json.dumps(line) + "\n")
    assert "no transcript" in transcripts(claude).check().detail
    claude.say("Hello")
    assert transcripts(claude).check().ok


def test_it_is_read_only_if_listed_and_whatever_hermes_platforms_are_chosen(home, claude, monkeypatch):
    claude.say("I keep bees")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(claude.path))
    assert home.digest()["messages"] == []
    home.configure('[digest]\nsources = ["discord"]\n[agents.claude-code]\n')
    assert [(each["text"], each["origin"]) for each in home.digest()["messages"]] == [("I keep bees", "claude-code")]
    shutil.rmtree(claude.path)
    assert "does not exist" in home.cli("doctor", "--lane", "manual", expect=1).out


def test_a_record_may_hold_the_origin_of_text_that_came_mid_turn(claude):
    session = claude.session()
    session.typed("Mine")
    queued = {"type": "queued_command", "prompt": "A task has ended"}
    session.record("attachment", attachment=queued, origin={"kind": "task-notification"})
    assert texts(read(claude)) == ["Mine"]


def test_prompts_with_no_parent_are_not_taken_for_branches_of_each_other(claude):
    session = claude.session()
    for text in ("One", "<command-args>Two</command-args>", "Three"):
        session.last = None
        session.typed(text)
    session.agent("Noted.")
    assert texts(read(claude)) == ["One", "Two", "Three"]
