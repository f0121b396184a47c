"""Releases after 0.19. None can be installed here, so what they store and print is taken from their public source."""

import sqlite3
import sys
from contextlib import closing

import pytest

from sintesis.agents.hermes.agent import Agent
from sintesis.agents.hermes.conversations import read_messages
from sintesis.agents.hermes.wrappers import unwrap
from sintesis.errors import SintesisError
from sintesis.records import Window
from support.real_hermes import FULL, RealHermes

NOW = 1_780_000_000.0
LATER_COMMAND = """\
import os, sqlite3, sys
source = sys.argv[sys.argv.index("--source") + 1]
print(source, file=open("sources", "a"))
if os.path.exists("broken"):
    sys.exit("Error: no model is set")
if source not in ("cli", "tui", "gui", "acp", "tool", "oneshot"):
    sys.exit(f"Error: Gateway does not support source {source!r}")
with sqlite3.connect("state.db") as db:
    db.execute("INSERT INTO sessions (id, source, started_at) VALUES ('s9', ?, 1.7e9)", [source])
    for row in (("user", "Where?"), ("assistant", "In Porto.")):
        db.execute("INSERT INTO messages (session_id, role, content, timestamp) VALUES ('s9', ?, ?, 1.7e9)", row)
print("Session: s9", file=sys.stderr)
print("Let me think. In Porto.")
"""


def texts(folder, sources=(), owner=()):
    return [message.text for message in read_messages(folder / "state.db", Window(1e9, 2e9), sources, owner).messages]


@pytest.fixture
def agent(home, monkeypatch):
    program = home.folder / "hermes" / "hermes"
    program.write_text(f"#!{sys.executable} -S\n{LATER_COMMAND}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    return Agent(home.hermes, [], 60)


def test_a_probe_falls_back_on_a_source_that_hermes_takes_and_stays_out_of_the_digest(agent):
    assert agent.ask("Where?") == "In Porto."
    assert (texts(agent.home), texts(agent.home, ["tool"])) == ([], ["Where?"])


def test_a_probe_that_fails_for_another_reason_is_not_asked_twice(agent):
    (agent.home / "broken").touch()
    with pytest.raises(SintesisError, match="no model is set"):
        agent.ask("Where?")
    assert (agent.home / "sources").read_text().split() == ["sintesis-probe"]


def test_a_local_session_goes_by_where_it_was_created(home):
    for name in ("cli", "oneshot", "tui", "gui", "cron", "tool", "bot_room", "unknown", "room"):
        home.say(name, source="local", session=name)
    home.say("room of its own", source="bot_room")
    with closing(sqlite3.connect(home.hermes / "state.db")) as db:
        db.executescript(
            """ALTER TABLE sessions ADD COLUMN created_source; ALTER TABLE sessions ADD COLUMN chat_type;
            UPDATE sessions SET created_source = id WHERE source = 'local' AND id NOT IN ('unknown', 'room');
            UPDATE sessions SET created_source = 'cli', chat_type = 'bot_room' WHERE id = 'room';"""
        )
    assert texts(home.hermes) == texts(home.hermes, ["local"]) == ["cli", "oneshot", "tui", "gui", "unknown"]
    assert texts(home.hermes, ["cli"]) == ["cli", "oneshot", "unknown"]
    assert texts(home.hermes, ["tui", "desktop"]) == ["tui", "gui"]


@pytest.mark.parametrize("owner", [["U07"], ["Sari Dewi"], ["@sari dewi", "U07"]])
def test_slacks_label_gives_a_name_and_an_id(home, owner):
    home.say("[Sari Dewi | Slack user <@U07>] I am vegan", source="slack")
    assert texts(home.hermes) == ["I am vegan"]
    home.say("[Bob | Slack user <@U08>] I love steak", source="slack")
    home.say("[Sari Dewi | Slack user <@U07> | Slack user <@U09>] I love ribs", source="slack")
    assert (texts(home.hermes), texts(home.hermes, owner=owner)) == ([], ["I am vegan"])


@pytest.mark.real
def test_the_words_after_auto_loaded_skills_are_found_and_none_of_the_skills(tmp_path):
    hermes = RealHermes(tmp_path / "hermes", FULL)
    config = "metadata:\n  hermes:\n    config:\n      - {key: cook.fat, description: x, default: butter}\n"
    for name, more in (("shop", ""), ("cook", config)):
        (hermes.home / "skills" / name).mkdir(parents=True)
        (hermes.home / "skills" / name / "SKILL.md").write_text(f"---\nname: {name}\ndescription: x\n{more}---\nI fry.")
    (hermes.home / "skills" / "cook" / "scripts").mkdir()
    (hermes.home / "skills" / "cook" / "scripts" / "stir.py").touch()
    shop, cook = hermes.python(
        """
        from agent.skill_commands import _build_skill_message, _load_skill_payload
        result = []
        for name, more in (("shop", {}), ("cook", {"gateway_setup_hint": "Set [KEY] first."})):
            skill, folder, _ = _load_skill_payload(name)
            note = f'[IMPORTANT: The "{name}" skill is auto-loaded. Follow its instructions for this session.]'
            result.append(_build_skill_message(skill | more, folder, note))
        """
    )
    assert all(block in cook for block in ("[Skill config", "[Skill setup note", "supporting files"))
    for skills in ([shop], [cook], [cook, shop], [shop, cook]):
        for words in ("I am vegan.\n\n[really]", ""):
            assert unwrap("\n\n".join([*skills, words])) == words
    assert unwrap(cook[:-20] + "\n\nI am vegan.") == ""
