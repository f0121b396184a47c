"""The word that opens a prompt shows whether the model saw its start."""

import json
from pathlib import Path

import pytest

from sintesis.agents.echoes import without_echoes
from support.home import empty_answer, monday
from support.model_server import ModelServer, check_word

AS_OF = ["--as-of", monday().isoformat()]


def token_alone(request):
    return json.dumps({"token": request.token, "candidates": []})


@pytest.fixture
def server(home):
    home.remember("user", "Lives in Leeds.", "Has a cat called Moss.")
    home.say("I keep bees.")
    with ModelServer(token_alone) as server:
        home.use_model(server)
        yield server


@pytest.mark.parametrize("command", [["run", *AS_OF], ["audit", *AS_OF], ["forget", "Leeds"], ["compact"]])
def test_every_prompt_has_its_check_word_in_the_first_line_alone_and_is_known_when_pasted(home, server, command):
    prompt = Path(home.cli(*command, "--lane", "manual", "--json", expect=42).json["prompts"][0]).read_text()
    first, second, *_ = prompt.splitlines()
    assert first.startswith("Today is ") and second.startswith("You are ")
    assert check_word(first) and prompt.count(check_word(first)) == 1
    assert without_echoes(f"Look:\n{prompt}Odd, no?").split() == ["Look:", "Odd,", "no?"]


def test_an_answer_without_it_is_refused_and_the_week_is_read_again(home, server):
    failure = home.run(expect=1)
    assert "check word" in str(failure) and "OLLAMA_CONTEXT_LENGTH" in str(failure)
    server.script = empty_answer
    assert home.run()["status"] == "reported" and "I keep bees." in server.chats[-1].prompt


def test_it_counts_wherever_the_model_puts_it(home, server):
    server.script = lambda request: f"Check word: {check_word(request.prompt).title()}\n{token_alone(request)}"
    assert home.run()["status"] == "reported"


def test_a_repair_request_does_not_give_it_away(home, server):
    server.script = lambda request: token_alone(request) if len(request.messages) > 1 else "Sorry?"
    assert "check word" in str(home.run(expect=1))
    assert check_word(server.chats[0].prompt) not in server.chats[1].prompt


def test_it_is_still_asked_of_the_fallback_lane(home, server):
    home.use_model(server, 'fallback_lane = "api"\n[browser]\nchromium = "/nowhere"')
    assert "check word" in str(home.run("--lane", "browser", expect=1))


def test_a_pasted_answer_needs_only_its_token(home, server):
    home.run(expect=1)
    assert home.answer(server.chats[0].token, [])["status"] == "reported"


def test_a_template_that_shows_no_check_word_needs_none(home, server):
    (home.ours / "prompts").mkdir()
    (home.ours / "prompts/weekly.j2").write_text("Today is {{ today }}. Review the memory.")
    assert home.run()["status"] == "reported"
