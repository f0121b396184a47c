"""`probe` puts its questions to the whole Hermes command, with a scripted model behind it."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from sintesis.agents.hermes.config import load_config
from sintesis.agents.hermes.facts import FactStore
from support.home import Home, snapshot, stale
from support.model_server import Completion, ModelServer, refusal
from support.real_hermes import FULL, RealHermes

pytestmark = pytest.mark.real
QUESTION = "--profile aside, where do I live?"
MOVED = "I moved to Lisbon last month."


@pytest.fixture
def hermes(tmp_path):
    return RealHermes(tmp_path / "hermes", FULL, numpy=True)


def from_memory(request):
    system = request.messages[0]["content"]
    city = next((city for city in ("Porto", "Lisbon") if f"Lives in {city}." in system), "no city that I know")
    return f"<think>Let me look at my notes.</think>You live in {city}."


def test_answers_follow_ratify_and_undo_and_the_questions_stay_out_of_the_digest(hermes, tmp_path):
    hermes.write_session("moving", [(datetime(2026, 10, 31, tzinfo=UTC).timestamp(), MOVED)])
    home = Home(tmp_path)
    home.remember("user", "Lives in Porto.")
    with ModelServer(from_memory) as server:
        hermes.use_model(server.base_url)
        home.cli("probe", "baseline", "--samples", "2", "--question", QUESTION, env=hermes.env)
        home.report(stale("Lives in Porto", "I moved to Lisbon", "Lives in Lisbon."))
        home.cli("ratify", "B1")
        home.cli("probe", "changed", "--samples", "2", env=hermes.env)
        home.cli("undo")
        result = home.cli("probe", "restored", "--samples", "1", "--json", env=hermes.env).json
    assert {stage: {s["answer"] for s in taken} for stage, taken in result["questions"][0]["samples"].items()} == {
        "baseline": {"You live in Porto."},
        "changed": {"You live in Lisbon."},
        "restored": {"You live in Porto."},
    }
    assert (result["status"], result["noise"], result["remaining"], result["warnings"]) == ("measured", 0, 0, [])
    assert sum(chat.prompt == QUESTION for chat in server.chats) == 5

    hermes.write_session("later", [(time.time() - 1, "I keep bees.")])
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()

    def digest(**env):
        return {m["text"] for m in home.cli("digest", "--as-of", tomorrow, "--json", env=env).json["messages"]}

    assert "I keep bees." in digest() and QUESTION not in digest()
    assert digest(SINTESIS_DIGEST_SOURCES="sintesis-probe") == {QUESTION}


def test_the_named_homes_memory_reaches_the_model_which_cannot_write_to_it(hermes, tmp_path):
    def try_to_write(request):
        if request.messages[-1]["role"] != "user":
            return "Done."
        path = str(home.file("user"))
        return Completion(
            tool_calls=[
                ("memory", {"action": "add", "target": "user", "content": "Is being probed."}),
                ("fact_store", {"action": "add", "content": "Is being probed."}),
                ("write_file", {"path": path, "content": "Is being probed."}),
            ]
        )

    hermes.python(
        """
        from plugins.memory.holographic.store import MemoryStore
        MemoryStore(str(home / "memory_store.db")).add_fact("The bees swarm in May.")
        """
    )
    hermes.write_session("first", [(time.time(), "Hello.")])
    home = Home(tmp_path)
    home.remember("user", "Lives in Porto.")
    home.remember("memory", "The hives stand on the roof.")
    (hermes.home / "profiles" / "work").mkdir(parents=True)
    (hermes.home / "active_profile").write_text("work")
    before = snapshot(hermes.home / "memories")
    with ModelServer(try_to_write) as server:
        hermes.use_model(server.base_url, memory={"provider": "holographic", "nudge_interval": 1})
        home.cli("probe", "baseline", "--samples", "1", "--question", "bees swarm", env=hermes.env)
    first, second, *_ = server.chats
    assert all(text in first.messages[0]["content"] for text in ("Lives in Porto.", "The hives stand on the roof."))
    assert "The bees swarm in May." in first.prompt
    assert [tool["function"]["name"] for tool in first.body["tools"]] == ["todo"]
    assert sum(message["role"] == "tool" for message in second.messages) == 3
    assert snapshot(hermes.home / "memories") == before
    config = load_config(hermes.home)
    facts = FactStore(config.fact_store, config.fact_trust, config.fact_dim).read()
    assert [fact.content for fact in facts] == ["The bees swarm in May."]


def test_a_model_that_refuses_is_an_error_and_not_an_answer(hermes, tmp_path):
    hermes.write_session("first", [(time.time(), "Hello.")])
    home = Home(tmp_path)
    with ModelServer(lambda request: refusal(401, "The key has expired.")) as server:
        hermes.use_model(server.base_url)
        error = home.cli("probe", "baseline", "--question", QUESTION, env=hermes.env, expect=1).err
    assert "The key has expired." in error
    assert home.cli("probe", "--json").json["questions"] == []
