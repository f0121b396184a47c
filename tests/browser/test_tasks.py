"""`forget`, `compact` and `audit` through the browser and api lanes, from the command to the changed memory."""

import json

import pytest

from support.audits import SMALL_PROMPTS, answer_to, chatter, finding, overturned
from support.home import Home, monday, ref_in
from support.model_server import ModelServer, check_word

pytestmark = pytest.mark.slow

RATE, OVEN, WORDY = "Charges 28 an hour.", "The big oven needs 40 firebricks.", "It is worth knowing that Ana is vegan."
RAISED = "My rate is 32 from today"


def answer(prompt, candidate):
    return json.dumps({"check": check_word(prompt), "token": prompt.split()[-1], "candidates": [candidate]})


@pytest.fixture
def home(rig):
    home = Home(rig.folder)
    home.remember("user", RATE, OVEN, WORDY)
    return home


@pytest.fixture(params=["browser", "api"])
def carry_out(request, home, rig, site):
    """Runs a command on a model that is a function of the prompt, ratifies its candidate, and counts the sends."""

    def carry_out(model, *command):
        site.script = lambda token, turn: [f"```json\n{model(site.received[-1])}\n```"]
        with ModelServer(lambda chat: model(chat.prompt)) as server:
            home.use_model(server, SMALL_PROMPTS + rig.toml)
            (home.hermes / ".env").write_text("".join(f"{name}={value}\n" for name, value in rig.hermes_env.items()))
            outcome = home.cli(*command, "--lane", request.param, "--json", expect=None).json
            if outcome["status"] == "queued":
                outcome = home.cli("poll", "--wait", "--json").json
        (candidate,) = outcome["candidates"]
        home.cli("ratify", candidate["id"])
        return len(site.received if request.param == "browser" else server.chats)

    return carry_out


def test_forget_removes_what_only_the_model_could_link_to_the_topic(home, carry_out):
    def model(prompt):
        return answer(prompt, {"entry": ref_in(prompt, "e", OVEN), "verdict": "about", "quote": "big oven"})

    assert carry_out(model, "forget", "pottery") == 1
    assert home.entries("user") == [RATE, WORDY]


def test_compact_takes_the_models_shorter_wording(home, carry_out):
    def model(prompt):
        return answer(prompt, {"entries": [ref_in(prompt, "e", WORDY)], "text": "Ana is vegan."})

    assert carry_out(model, "compact") == 1
    assert home.entries("user") == [RATE, OVEN, "Ana is vegan."]


def test_an_audit_goes_through_both_its_rounds(home, carry_out):
    home.say(RAISED, days_ago=150)
    chatter(home, 15, 100)

    def model(prompt):
        is_judging = "entries in doubt" in prompt
        return answer_to(
            prompt, [overturned(RATE, RAISED, "28", "32") if is_judging else finding("differs", RATE, RAISED)]
        )

    assert carry_out(model, "audit", "--as-of", monday().isoformat()) == 3
    assert home.entries("user") == ["Charges 32 an hour.", OVEN, WORDY]
