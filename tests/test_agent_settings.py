"""The [agents.NAME] tables, and `init`'s way to them. Every program on PATH is a stand-in that must not be started."""

import os
import tomllib
from pathlib import Path

import pytest

from sintesis import Sintesis, SintesisError
from sintesis.settings.load import load_settings
from test_init_choices import converse, machine, settings  # noqa: F401


@pytest.fixture
def claude():
    (folder := Path.home() / ".claude" / "projects").mkdir(parents=True)
    return folder.parent


@pytest.fixture
def openclaw():
    (folder := Path.home() / ".openclaw" / "workspace").mkdir(parents=True)
    return folder.parent


def homes(home):
    return {name: table.home for name, table in settings(home).agents.items()}


def test_a_home_may_be_left_out_or_begin_with_a_tilde_or_count_from_our_home(home, claude):
    home.configure('[agents.claude-code]\n[agents.openclaw]\nhome = "../claw"')
    assert Sintesis().agent_homes() == {"hermes": home.hermes, "claude-code": claude, "openclaw": home.folder / "claw"}
    home.configure('[agents.claude-code]\nhome = "~/work"\n[agents.openclaw]\nhome = ""')
    assert homes(home) == {"claude-code": Path.home() / "work", "openclaw": None}


@pytest.mark.parametrize(
    ("toml", "told"),
    [
        ("[agents.claude]", "Did you mean claude-code?"),
        ("[agents.claude_code]", "Did you mean claude-code?"),
        ("[agents.OpenClaw]", "Did you mean openclaw?"),
        ("[agents.hermes]", "--hermes-home"),
        ("[agents.gemini]", "claude-code and openclaw"),
        ("[claude-code]", "[agents.claude-code]"),
        ("[agent.openclaw]", "Did you mean agents?"),
        ('agents = ["openclaw"]', "a table of its own"),
        ("[agents]\nopenclaw = true", "a table of its own"),
        ('[agents.openclaw]\npath = "x"', "takes only: home"),
        ('[agents.openclaw]\nlane = "api"', "above the first [section]"),
        ("[agents.openclaw]\nhome = 3", "agents.openclaw.home"),
    ],
)
def test_a_wrong_table_is_named_with_its_remedy(home, toml, told):
    home.configure(toml)
    error = home.cli("status", expect=1).err
    assert told in error and "config.toml" in error


def test_python_lists_agents_beside_those_of_the_file(home, monkeypatch):
    home.configure('[agents.openclaw]\nhome = "/srv/claw"')
    monkeypatch.chdir(home.folder)
    found = Sintesis(agents={"claude-code": {"home": "here"}, "openclaw": {}}).agent_homes()
    assert (found["claude-code"], found["openclaw"]) == (home.folder / "here", Path("/srv/claw"))
    for wrong in ({"claude": {}}, ["openclaw"], {"openclaw": "~/.openclaw"}, {"openclaw": {"path": "x"}}):
        with pytest.raises(SintesisError, match="The keyword agents"):
            Sintesis(agents=wrong).status()


@pytest.mark.parametrize("name", ["claude-code", "openclaw"])
def test_a_listed_home_that_is_missing_fails_doctor_and_the_run_and_is_not_made(home, name):
    home.configure(f'lane = "manual"\n[agents.{name}]\nhome = "~/typo"')
    (failed,) = [check for check in home.cli("doctor", "--json", expect=1).json["checks"] if not check["ok"]]
    assert "typo" in failed["detail"] and f"[agents.{name}]" in failed["remedy"]
    assert "typo" in home.run(expect=1)["error"] and not (Path.home() / "typo").exists()


def test_without_a_terminal_nothing_is_listed_unasked_and_what_was_found_is_said(home, claude, openclaw):
    assert home.cli("init", "--json").json["unlisted"] == {"claude-code": str(claude), "openclaw": str(openclaw)}
    assert homes(home) == {}
    for command in (["init"], ["doctor", "--lane", "manual"]):
        assert "sintesis init --agent openclaw" in home.cli(*command).out


def test_nothing_of_an_agent_is_opened_before_the_yes(home, claude, openclaw):
    """To open a named pipe would block, and the process would time out."""
    for path in ("projects/-p/s.jsonl", "settings.json", "CLAUDE.md"):
        (claude / path).parent.mkdir(exist_ok=True)
        os.mkfifo(claude / path)
    for path in ("openclaw.json", "workspace/MEMORY.md"):
        os.mkfifo(openclaw / path)
    questions = ("Claude Code's memory?", "OpenClaw's memory?", "Lane (", "a skill)?", "an audit)?")
    converse(home, *((question, "") for question in questions))
    assert homes(home) == {}


def test_it_asks_for_each_agent_and_says_who_will_get_its_text(home, machine, claude, openclaw):  # noqa: F811
    machine.has("hermes", "claude", "openclaw")
    agents = [("Claude Code's memory?", "y"), ("OpenClaw's memory?", "n")]
    shown = converse(home, *agents, ("Lane (", "manual"), ("a skill)?", ""), ("an audit)?", ""), ("Schedule (", "none"))
    assert all(words in shown.partition("memory?")[0] for words in ("Would read", "CLAUDE.md", "choose next will get"))
    assert "What you told Claude Code would go there too" in shown.partition("  claude ")[0]
    assert homes(home) == {"claude-code": claude}
    again = converse(home, ("OpenClaw's memory?", "y"), ("another?", ""), ("a skill)?", ""), ("Schedule (", "none"))
    assert "The manual lane's model" in again.partition("memory?")[0] and "Found Claude Code" not in again
    assert homes(home) == {"claude-code": claude, "openclaw": openclaw}


@pytest.mark.parametrize(
    "toml",
    [
        '# Mine.\nlane = "manual"  # by hand\n[digest]\ndays = 9  # longer',
        '[agents.openclaw]  # mine\nhome = "/srv"\n\n[digest]\n# Mine.\ndays = 9\n',
        "# Mine.\nagents = {openclaw = {}}\n",
        '# Mine.\nagents.openclaw.home = "/srv"\nlane = "manual"\n[digest]\ndays = 9\n',
        "[agents]\nopenclaw = {}  # mine\n",
        "[agents.claude-code]  # mine\n[digest]\ndays = 9\n[agents.openclaw]\n",
    ],
)
def test_an_agent_is_added_to_any_config_and_the_rest_stays(home, claude, toml):
    home.configure(toml)
    home.cli("init", "--agent", "claude-code")
    after, expected = (home.ours / "config.toml").read_text(), tomllib.loads(toml)
    expected.setdefault("agents", {})["claude-code"] = {"home": str(claude)}
    assert tomllib.loads(after) == expected
    assert all(line[line.index("#") :] in after for line in toml.splitlines() if "#" in line)


@pytest.mark.parametrize(
    ("name", "variable"), [("claude-code", "CLAUDE_CONFIG_DIR"), ("openclaw", "OPENCLAW_STATE_DIR")]
)
def test_a_home_that_a_variable_moves_is_written_out_for_cron(home, name, variable):
    (moved := home.folder / "moved").mkdir()
    home.configure(f'lane = "manual"\n[agents.{name}]')
    assert f"{variable}, which cron lacks" in home.cli("doctor", env={variable: str(moved)}, expect=None).out
    home.cli("init", "--agent", name, env={variable: str(moved)})
    assert load_settings(home.ours / "config.toml").agents[name].home == moved


def test_the_schedule_keeps_the_sign_in_of_claude_code_as_a_lane_and_openclaws_workspace(home):
    variables = {"CLAUDE_CONFIG_DIR": "/srv/claude", "OPENCLAW_WORKSPACE_DIR": "/srv/work"}
    assert "/srv" not in home.cli("init", "--json", env=variables).json["schedule"]
    home.configure('[command]\nargv = ["/opt/claude", "-p"]\n[agents.openclaw]')
    line = home.cli("init", "--json", env=variables).json["schedule"]
    assert all(f" {name}={value} " in line for name, value in variables.items())


@pytest.mark.parametrize(
    ("option", "status", "told"),
    [("claude", 2, "Did you mean claude-code?"), ("openclaw", 1, "openclaw=DIR"), ("openclaw=~/typo", 1, "typo")],
)
def test_a_wrong_agent_option_sets_nothing_up(home, option, status, told):
    assert told in home.cli("init", "--agent", option, expect=status).err and not home.ours.exists()
