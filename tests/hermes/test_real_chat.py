"""The whole Hermes command, with a scripted model behind it, writes what we read."""

import time

import pytest

from sintesis.agents.hermes.config import load_config
from sintesis.agents.hermes.conversations import read_messages
from sintesis.agents.hermes.facts import FactStore
from sintesis.records import Window
from support.model_server import Completion, ModelServer
from support.real_hermes import FULL, RealHermes

pytestmark = pytest.mark.real
FACT = "The user keeps bees in Porto."


def remember_once(request):
    if request.body.get("tools") and request.messages[-1]["role"] == "user" and "I keep bees" in request.prompt:
        return Completion(tool_calls=[("memory", {"action": "add", "target": "user", "content": FACT})])
    return "Noted."


def test_a_real_chat_yields_the_typed_words_and_none_of_the_recalled_memory(tmp_path):
    hermes, start = RealHermes(tmp_path / "hermes", FULL), time.time()
    said = ["I keep bees in Porto.", "When do bees swarm?"]
    with ModelServer(remember_once) as server:
        hermes.use_model(server.base_url, memory={"provider": "holographic"})
        for text, source in [*((text, "cli") for text in said), ("What do I keep?", "sintesis-probe")]:
            done = hermes.cli("chat", "-Q", "-t", "memory", "--source", source, "-q", text)
            assert done.returncode == 0, done.stderr
    assert any(said[1] in chat.prompt and FACT in chat.prompt for chat in server.chats)
    reading = read_messages(hermes.home / "state.db", Window(start, time.time()), [], [])
    assert [message.text for message in reading.messages] == said
    config = load_config(hermes.home)
    assert config.fact_store_active
    assert [fact.content for fact in FactStore(config.fact_store, config.fact_trust, config.fact_dim).read()] == [FACT]


def test_skill_and_learn_prompts_built_by_hermes_unwrap_to_the_request(tmp_path):
    hermes = RealHermes(tmp_path / "hermes", FULL)
    for name in ("cook", "shop"):
        (hermes.home / "skills" / name).mkdir(parents=True)
        (hermes.home / "skills" / name / "SKILL.md").write_text(f"---\nname: {name}\ndescription: x\n---\nUse butter.")
    rows = hermes.python(
        """
        from agent import learn_prompt, skill_commands as skills
        result = [
            skills.build_skill_invocation_message("/cook", "I am vegan", runtime_note="be brief"),
            skills.build_skill_invocation_message("/cook"),
            skills.build_stacked_skill_invocation_message(["/cook", "/shop"], "I shop on Fridays")[0],
            learn_prompt.build_learn_prompt("how I bake\\n\\nwith rye"),
            learn_prompt.build_learn_prompt(""),
        ]
        """
    )
    hermes.write_session("s", list(enumerate(rows, start=1_780_000_000)))
    reading = read_messages(hermes.home / "state.db", Window(1e9, 2e9), [], [])
    assert [message.text for message in reading.messages] == [
        "I am vegan",
        "I shop on Fridays",
        "how I bake\n\nwith rye",
    ]
