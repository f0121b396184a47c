"""A memory file that the user has turned off in Hermes is neither sent nor written."""

from pathlib import Path

import pytest

from support.home import new, stale

SWITCHES = {"user": "user_profile_enabled", "memory": "memory_enabled"}


def turn_off(home, store):
    (home.hermes / "config.yaml").write_text(f"memory:\n  {SWITCHES[store]}: false\n")


@pytest.mark.parametrize(("off", "on"), [("user", "memory"), ("memory", "user")])
def test_no_prompt_shows_it_and_a_new_entry_goes_to_the_other_file(home, off, on):
    home.remember(off, "Lives in Porto.", "Code freeze is on.")
    home.remember(on, "Lives near the river.")
    home.say("I moved to Lisbon, and the ban is lifted.")
    home.report(stale("Lives in Porto", "I moved to Lisbon"), stale("Code freeze", "the ban is lifted"))
    home.cli("ratify", "--reject", "B1")
    turn_off(home, off)
    before = home.file(off).read_bytes()
    home.say("I keep bees.", week=1)
    (candidate,) = home.report(new("Keeps bees.", "I keep bees", target=off), week=1)["candidates"]
    home.cli("ratify", "A1")
    assert (candidate["target"], home.entries(on)) == (on, ["Lives near the river.", "Keeps bees."])
    prompts = [path.read_text() for path in home.ours.glob("jobs/*/prompt.txt") if "I keep bees" in path.read_text()]
    for command in (["forget", "where I live"], ["compact"]):
        queued = home.cli(*command, "--lane", "manual", "--json", expect=42).json
        prompts.append(Path(queued["prompts"][0]).read_text())
    assert [("river" in prompt, "Porto" in prompt, "freeze" in prompt) for prompt in prompts] == [
        (True, False, False)
    ] * 3
    assert home.file(off).read_bytes() == before
    assert "turned off" in home.cli("doctor", "--lane", "manual").out


def test_nothing_that_was_open_or_done_before_writes_to_it(home):
    home.remember("user", "Lives in Porto.", "Drinks tea.")
    home.say("I moved to Lisbon. I gave up tea. I keep bees.")
    home.report(new("Keeps bees.", "I keep bees"), stale("Porto", "I moved to Lisbon"), stale("tea", "I gave up tea"))
    home.cli("ratify", "B1")
    turn_off(home, "user")
    for command in (["ratify", "A1"], ["ratify", "B2"], ["ratify", "B2", "--dry-run"], ["undo"], ["restore", "1"]):
        assert "USER.md is turned off" in home.cli(*command, expect=1).err
    home.cli("ratify", "A1", "--target", "memory")
    assert (home.entries("user"), home.entries("memory")) == (["Drinks tea."], ["Keeps bees."])


def test_a_secret_in_it_is_still_hidden_elsewhere(home):
    home.remember("user", "Home wifi password is Tulip-Rain-8841.")
    turn_off(home, "user")
    home.say("guests keep mistyping Tulip-Rain-8841")
    assert home.digest()["messages"][0]["text"] == "guests keep mistyping [REDACTED]"
