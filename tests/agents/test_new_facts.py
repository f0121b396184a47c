"""A new fact goes to the agent that was told, and the person can send it on."""

import pytest

from support.claude_home import ClaudeHome
from support.home import Home, new, passed_over
from support.three import PNPM, decisions

VEGETARIAN = new("Is vegetarian.", "I'm vegetarian now")
EVERYWHERE = {"hermes/USER.md", "CLAUDE.md", "claw/USER.md"}


@pytest.mark.parametrize("target", ["user", "memory", "MEMORY.md", "nowhere"])
def test_the_evidence_decides_the_place_whatever_the_model_names(three, target):
    three.uses_npm()
    three.claude.say("releases are cut on Tuesdays in this repo", "loom")
    three.claude.say("I'm vegetarian now, so change the demo menu", "kiln")
    three.claw.say("the bins go out on Wednesdays")
    three.home.say("the boiler is serviced each May")
    facts = [
        new("Releases are cut on Tuesdays.", "releases are cut on Tuesdays", target),
        VEGETARIAN | {"target": target},
        new("Bins go out on Wednesdays.", "bins go out on Wednesdays", target),
        new("Boiler is serviced each May.", "boiler is serviced each May", target),
    ]
    three.home.report(*facts)
    three.home.cli("ratify", "A1-A4")
    assert {name.partition("/")[0] for name in three.holding("Tuesdays")} == {"loom"}
    assert len(three.holding("Tuesdays")) == 2  # a topic file, and its line in the index
    assert three.holding("vegetarian") == {"CLAUDE.md"}
    assert [name.partition("/")[0] for words in ("Bins", "Boiler") for name in three.holding(words)] == [
        "claw",
        "hermes",
    ]


def test_a_projects_fact_stays_there_though_the_model_calls_it_personal(three):
    three.claude.say(PNPM, "kiln")
    three.claude.say(PNPM, "loom", days_ago=1)
    assert len(three.home.digest()["messages"]) == 2
    (candidate,) = decisions(three.home.report(new("Uses pnpm.", PNPM) | {"about": "user"}))
    assert candidate["project"] == str(three.claude.project("kiln"))


def test_that_another_agent_knows_it_is_no_reason_to_drop_it(three):
    three.home.remember("user", "Is vegetarian.")
    three.claw.remember("USER.md", "Allergic to walnuts.")
    three.claw.say("I'm vegetarian now, and I'm allergic to walnuts")
    report = three.home.report(VEGETARIAN, new("Allergic to walnuts.", "I'm allergic to walnuts"))
    assert [(c["agent"], c["text"]) for c in decisions(report)] == [("openclaw", "Is vegetarian.")]
    assert report["discarded"][0]["reason"] == "OpenClaw: USER.md already holds it"


def test_a_fact_told_to_two_agents_is_one_decision(three):
    three.home.say("I'm vegetarian now")
    three.claw.say("note that I've gone vegetarian")
    assert len(decisions(three.home.report(VEGETARIAN, new("Is vegetarian.", "I've gone vegetarian")))) == 1
    three.home.cli("ratify", "A1")
    assert three.holding("vegetarian") == {"hermes/USER.md", "claw/USER.md"}


@pytest.mark.parametrize(
    ("flags", "holders"),
    [
        (["--everywhere"], EVERYWHERE),
        (["--also", "openclaw"], {"hermes/USER.md", "claw/USER.md"}),
        (["--target", "claude-code"], {"CLAUDE.md"}),
    ],
)
def test_the_person_sends_a_fact_to_other_agents(three, flags, holders):
    three.home.say("I'm vegetarian now")
    three.home.report(VEGETARIAN)
    three.home.cli("ratify", "A1", *flags)
    assert three.holding("vegetarian") == holders
    three.home.cli("undo")
    assert three.holding("vegetarian") == set()


def test_it_can_be_sent_afterwards_and_only_once(three):
    three.home.say("I'm vegetarian now")
    three.home.report(VEGETARIAN)
    three.home.cli("ratify", "A1")
    for _ in range(2):
        three.home.cli("ratify", "A1", "--everywhere")
        assert (three.holding("vegetarian"), len(three.lines_with("vegetarian"))) == (EVERYWHERE, 3)
    three.home.cli("undo")
    assert three.holding("vegetarian") == {"hermes/USER.md"}


def test_words_that_were_changed_on_acceptance_are_not_sent_in_their_old_form(three):
    three.home.say("I'm vegetarian now")
    three.home.report(VEGETARIAN)
    three.home.cli("ratify", "A1", "--text", "Is vegan.")
    assert "--text" in three.home.cli("ratify", "A1", "--everywhere", expect=2).err
    three.home.cli("ratify", "A1", "--everywhere", "--text", "Is vegan.")
    assert three.holding("vegan") == EVERYWHERE


def test_a_projects_fact_that_is_sent_on_names_its_project(three):
    three.claude.say(PNPM, "kiln")
    three.home.report(new("Uses pnpm.", PNPM))
    three.home.cli("ratify", "A1", "--everywhere")
    assert three.home.entries("memory") == ["kiln: Uses pnpm."]
    assert "CLAUDE.md" not in three.holding("pnpm")


def test_a_c_that_is_kept_goes_to_the_agent_that_was_told(three):
    three.claw.say("the bins go out on Wednesdays")
    three.home.report(passed_over("the bins go out on Wednesdays"))
    three.home.cli("ratify", "C1")
    assert three.holding("bins") == {"claw/MEMORY.md"}


def test_add_takes_agents_and_projects_and_names_those_in_use(three):
    three.uses_npm()
    three.home.cli("add", "Is vegetarian.", "--target", "user", "--everywhere")
    three.home.cli("add", "Releases are cut on Tuesdays.", "--target", "claude-code:loom")
    assert three.holding("vegetarian") == EVERYWHERE
    assert "Tuesdays" in three.claude.index("loom")
    before = three.files()
    assert "hermes, claude-code, openclaw" in three.home.cli("add", "Hm.", "--also", "codex", expect=2).err
    assert "kiln" in three.home.cli("add", "Hm.", "--target", "claude-code:shed", expect=2).err
    assert three.files() == before


def test_without_hermes_add_goes_to_the_listed_agent(tmp_path, monkeypatch):
    monkeypatch.delenv("HERMES_HOME")
    home, claude = Home(tmp_path, hermes=False), ClaudeHome(tmp_path)
    home.configure(claude.table)
    home.cli("add", "Is vegetarian.")
    assert "Is vegetarian." in claude.instructions.read_text()
