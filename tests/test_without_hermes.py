"""A machine with another agent and no Hermes, where nothing names a home; and Hermes coming and going."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from sintesis import Sintesis
from sintesis.cli.app import app
from support.claude_home import ClaudeHome
from support.home import Home, empty_answer, new, stale
from support.model_server import ModelServer
from support.openclaw import OpenClaw
from test_init import as_cron_runs_it, in_bare_shell
from test_init_choices import Machine, converse


class Person(Home):
    def __init__(self, name):
        super().__init__(Path.home(), hermes=False)
        self.hermes, self.ours = Path.home() / ".hermes", Path.home() / ".local/share/sintesis"
        self.name, self.used = name, set()
        facts = {"town": "Lives in Leeds.", "cat": "Has a cat called Moss.", "kiln": "Is building a canoe."}
        if name == "claude-code":
            self.agent = ClaudeHome(Path.home())
            for topic, fact in facts.items():
                self.agent.remember("shed", topic, fact, hook=f"about the {topic}", kind="user")
        else:
            self.agent = OpenClaw(Path.home() / ".openclaw")
            self.agent.remember("MEMORY.md", *facts.values())
        self.path = self.agent.path if name == "claude-code" else self.agent.home
        self.option = f"--agent={name}={self.path}"

    @property
    def env(self):
        return dict(os.environ)

    def cli(self, *args, **options):
        self.used.add(args[0])
        return super().cli(*args, **options)

    def memory(self):
        files = (path for path in self.path.rglob("*.md") if ".trash" not in path.parts)
        return "\n".join(path.read_text() for path in files)

    def install_hermes(self, folder=None):
        made = Home(self.folder / "new")
        made.say("I sing alto.")
        (folder or self.hermes).parent.mkdir(parents=True, exist_ok=True)
        return made.hermes.rename(folder or self.hermes)

    def origins(self, **options):
        shown = self.cli("digest", "--as-of", "2026-11-02", "--json", **options).json
        return {message["origin"] for message in shown["messages"]}


@pytest.fixture(autouse=True)
def nothing_is_named(monkeypatch):
    monkeypatch.delenv("HERMES_HOME")
    monkeypatch.delenv("SINTESIS_HOME")


@pytest.fixture
def person(request):
    return Person(getattr(request, "param", "claude-code"))


@pytest.fixture
def listed(person):
    person.cli("init", person.option, "--lane", "manual")
    person.agent.say("I keep bees.")
    return person


both = pytest.mark.parametrize("person", ["claude-code", "openclaw"], indirect=True)


@both
def test_every_command_works_and_none_makes_a_hermes_home(person):
    cli = person.cli
    person.agent.say("We moved to York. I keep bees.")
    cli("init", person.option, "--lane", "manual")
    assert "Hermes" not in cli("doctor").out + cli("status").out + cli("digest", "--as-of", "2026-11-02").out
    person.run(expect=42)
    assert "weekly" in cli("cancel").out
    person.report(new("Keeps bees.", "I keep bees"), stale("Leeds", "moved to York", "Lives in York."))
    assert "Hermes" not in cli("report").out
    cli("ratify", "A1", "B1")
    assert "Keeps bees." in person.memory() and "Leeds" not in person.memory()
    assert "Leeds" in cli("recall", "Leeds").out and "York" in cli("log").out
    cli("undo")
    assert "Leeds" in person.memory() and "bees" not in person.memory()

    cli("add", "Plays the oboe.")
    cli("edit", "called Moss", "--to", "called Fern")
    cli("pin", "called Fern")
    assert "Plays the oboe." in person.memory() and "called Fern" in person.memory()
    cli("ratify", *(c["id"] for c in cli("forget", "canoe", "--lane", "local", "--json").json["candidates"]))
    assert "canoe" not in person.memory()
    cli("restore", cli("recall", "canoe", "--forgotten", "--json").json["results"][0]["id"])
    assert "canoe" in person.memory()
    assert cli("forget", "Zx9kq27Lm44", "--purge", "--yes", "--json").json["status"] == "purged"
    for task in (["compact"], ["audit", "--as-of", "2026-11-02"]):
        assert "Leeds" in Path(cli(*task, "--json", expect=42).json["prompts"][0]).read_text()
        cli("cancel", task[0])
    cli("tick")
    assert "[probe]" in cli("probe", "baseline", "--question", "Where?", expect=1).err
    echo = {"SINTESIS_PROBE_COMMAND": "echo Leeds", "SINTESIS_PROBE_SAMPLES": "1"}
    assert "Leeds" in cli("probe", "baseline", "--question", "Where?", env=echo).out
    login = cli("login", env={"SINTESIS_BROWSER_CHROMIUM": "/nowhere"}, expect=None)  # so that no site is opened
    assert str(person.ours / "browser") in login.out or "/nowhere" in login.err
    cli("completion", "bash")
    assert "Leeds" not in cli("chat", "--sender", "telegram:1", stdin="status", expect=None).out
    assert set(app.commands) - person.used == {"demo"}  # which has a slow test of its own
    assert (person.ours / "sintesis.db").exists() and not person.hermes.exists()


@pytest.mark.slow
@both
def test_the_demo_and_the_local_lane_need_no_hermes(listed):
    listed.agent.say("I am allergic to peanuts.")
    listed.cli("demo")
    assert "peanuts" in json.dumps(listed.run("--lane", "local")["candidates"]) and not listed.hermes.exists()


@pytest.mark.parametrize("command", ["init", "run", "tick", "status", "audit", "doctor", "digest"])
def test_with_no_agent_at_all_the_error_points_to_init(person, command):
    if command == "init":
        (Path.home() / ".claude").mkdir()
    told = person.cli(command, expect=1, env={"SINTESIS_LANE": "manual"})
    assert "sintesis init" in told.out + told.err and "USER.md" not in told.out
    assert not person.hermes.exists() and not (person.ours / "config.toml").exists()


@pytest.mark.parametrize("option", ["--lane=hermes", "--plugin", "--skill", "--cron", "--schedule=hermes"])
def test_what_needs_hermes_is_refused_before_anything_is_set_up(person, option):
    assert "needs Hermes" in person.cli("init", person.option, option, expect=1).err
    assert not person.hermes.exists() and not person.ours.exists()


def test_the_hermes_lane_is_refused(listed):
    assert "needs Hermes" in listed.run("--lane", "hermes", expect=1)["error"] and not listed.hermes.exists()


def test_enter_at_every_question_sets_up_claude_code_as_agent_and_lane(person, monkeypatch):
    (machine := Machine(person.folder / "bin")).has("claude", "crontab")
    monkeypatch.setenv("PATH", str(machine.folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(person.agent.path))
    person.agent.say("I keep bees.", at=time.time() - 3600)
    shown = converse(person, *((question, "") for question in ("memory?", "Lane (", "an audit)?", "Schedule (")))
    assert "saved session (recommended)" in shown and "from your last four weeks" in shown and "Hermes" not in shown
    assert machine.table.read_text().endswith(" tick\n") and not (machine.folder / "started").exists()
    assert list(Sintesis().agent_homes()) == ["claude-code"] and not person.hermes.exists()


def test_the_crontab_line_finds_a_home_that_a_variable_placed_and_the_next_tick_is_idle(person, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(person.folder / "data"))
    person.agent.say("I keep bees.", at=time.time() - 3600)
    line = as_cron_runs_it(person.cli("init", person.option, "--json").json["schedule"])
    with ModelServer(empty_answer) as server:
        person.ours = person.folder / "data/sintesis"
        person.use_model(server, f"[checks]\nmodel = false\n{person.agent.table}")
        in_bare_shell(f"HOME={person.folder} {line}")
        assert "I keep bees." in server.chats[0].prompt
    in_bare_shell(f"HOME={person.folder} {line}")
    monkeypatch.delenv("TZ")
    assert Sintesis().is_idle() and not person.hermes.exists() and not (person.folder / ".local").exists()


def test_the_time_zone_is_the_systems(listed):
    done = listed.cli("run", "--as-of", "2026-11-01T20:00Z", "--json", env={"TZ": "Asia/Jakarta"}, expect=42)
    assert Path(done.json["prompts"][0]).read_text().startswith("Today is 2026-11-02")


def test_on_macos_our_home_is_in_application_support(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert Sintesis().places.home == Path.home() / "Library/Application Support/sintesis"


def test_a_mistyped_hermes_is_an_error_beside_another_agent_too(listed):
    typo, ours = listed.folder / "typo", {"SINTESIS_HOME": str(listed.ours)}
    for command in ("run", "tick", "doctor"):
        for env in ({}, ours):
            by_flag = listed.cli(command, "--hermes-home", typo, "--json", env=env, expect=None)
            by_variable = listed.cli(command, "--json", env=env | {"HERMES_HOME": str(typo)}, expect=None)
            assert all(done.json["status"] == "failed" and "typo" in done.out for done in (by_flag, by_variable))
    assert not typo.exists()


def test_a_hermes_that_was_never_talked_to_holds_nothing_up(listed):
    listed.hermes.mkdir()
    (listed.hermes / "config.yaml").write_text("timezone: UTC\n")
    for flags in ([], ["--hermes-home", listed.hermes]):
        assert "no conversations yet" in listed.cli("doctor", *flags).out
    listed.report(new("Keeps bees.", "I keep bees"))
    listed.cli("ratify", "A1")
    assert "Keeps bees." in listed.memory() and [path.name for path in listed.hermes.iterdir()] == ["config.yaml"]
    (listed.hermes / "memories").mkdir()
    listed.remember("user", "Was brought along.")
    assert "Was brought along." in [entry["text"] for entry in listed.digest()["entries"]]


@pytest.mark.parametrize("place", [".hermes", ".hermes/profiles/work", "elsewhere"])
def test_a_hermes_that_comes_later_is_read_and_our_home_stays(listed, monkeypatch, place):
    listed.cli("add", "Plays the oboe.")
    hermes = listed.install_hermes(listed.folder / place)
    if "profiles" in place:
        (listed.hermes / "active_profile").write_text("work")
    elif place == "elsewhere":
        monkeypatch.setenv("HERMES_HOME", str(hermes))
    assert listed.origins() == {"hermes", "claude-code"}
    listed.run(expect=42)
    assert "oboe" in listed.cli("log").out and not (hermes / "sintesis").exists()

    # The schedule names only our home, and finds that Hermes. Another profile gets a home of its own.
    other = listed.install_hermes(listed.hermes / "profiles/other")
    (listed.hermes / "active_profile").write_text("other")
    monkeypatch.delenv("HERMES_HOME", raising=False)
    assert (Sintesis(home=listed.ours).places.hermes, Sintesis().places.home) == (hermes, other / "sintesis")


def test_a_hermes_that_was_read_and_is_gone_fails_until_the_person_says_they_have_left(listed):
    listed.install_hermes()
    listed.report(new("Sings alto.", "I sing alto"), new("Is an alto.", "sing alto"))
    listed.cli("ratify", "A1")
    shutil.rmtree(listed.hermes)
    assert "enabled = false" in listed.run(week=1, expect=1)["remedy"]
    assert "enabled = false" in listed.cli("doctor", expect=1).out
    listed.configure(f'lane = "manual"\n[hermes]\nenabled = false\n{listed.agent.table}')
    assert "not in use" in listed.cli("undo", expect=1).err
    for command in (["doctor"], ["status"], ["log"], ["report"], ["recall", "alto"]):
        listed.cli(*command)
    listed.agent.say("I play the oboe.", week=1)
    assert "Plays the oboe." in json.dumps(listed.report(new("Plays the oboe.", "play the oboe"), week=1))
    assert not listed.hermes.exists()


def test_a_hermes_that_is_turned_off_is_not_read(listed):
    listed.install_hermes()
    (listed.hermes / "config.yaml").write_text("not: [yaml")
    off = {"SINTESIS_HERMES_ENABLED": "false"}
    assert listed.origins(env=off) == {"claude-code"}
    listed.agent.say("I play the oboe.", at=time.time() - 3600)
    with ModelServer(empty_answer) as server:
        listed.use_model(server, listed.agent.table)
        assert "Report:" in listed.cli("tick", env=off).out
