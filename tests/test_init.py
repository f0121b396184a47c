"""`init`, and what it writes and prints."""

import re
import subprocess
import time
from pathlib import Path

import pexpect
import pytest

from sintesis.settings.load import every_setting, load_settings
from sintesis.settings.schema import Settings
from support.home import SINTESIS, Home

SKILL = "skills/sintesis-recall/SKILL.md"
SCRIPT = "scripts/sintesis-tick.sh"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("SINTESIS_CHECKS_MODEL")  # these tests compare settings with the defaults
    return Home(tmp_path)


@pytest.fixture
def awkward(tmp_path):
    """A home whose path a shell, or cron, would split."""
    home = Home(tmp_path / "Ana's 100% own \\% $files")
    home.say("I keep bees in Porto.", at=time.time() - 3600)
    return home


def settings(home):
    return load_settings(home.ours / "config.toml", {})


def installed(home):
    return [name for name in (SKILL, SCRIPT) if (home.hermes / name).exists()]


def in_bare_shell(line):
    done = subprocess.run(["env", "-i", "/bin/sh", "-c", line], capture_output=True, text=True, cwd="/", timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def as_cron_runs_it(line):
    """Five fields of time, then a command that ends at the first % with no backslash."""
    return re.split(r"(?<!\\)%", line.split(maxsplit=5)[5])[0].replace(r"\%", "%")


def at_terminal(home, *arguments):
    """With nothing on PATH, so that no answer can reach this machine's crontab."""
    return pexpect.spawn(
        SINTESIS, ["init", *arguments], env=home.env | {"PATH": "/nowhere"}, encoding="utf-8", timeout=60
    )


def ends_well(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    return terminal.exitstatus == 0


def test_without_a_terminal_it_asks_nothing_and_installs_nothing(home):
    shown = home.cli("init", stdin="browser\ny\ny\n").out
    assert "?" not in shown and "crontab -e" in shown
    assert (settings(home), installed(home)) == (Settings(), [])
    assert not any(path.stat().st_mode & 0o077 for path in (home.ours, home.ours / "config.toml"))


def test_flags_choose_the_lane_and_what_is_installed(home):
    shown = home.cli("init", "--lane", "manual", "--skill", "--cron").out
    assert (settings(home).lane, installed(home)) == ("manual", [SKILL, SCRIPT])
    assert "hermes cron create" in shown


def test_at_a_terminal_it_asks_and_asks_again_after_a_wrong_answer(home):
    terminal = at_terminal(home)
    lanes = [("Lane (", "qwen"), ("Lane (", "api"), ("address", ""), ("name", "big")]
    for question, answer in [*lanes, ("a skill)?", "y"), ("an audit)?", "y")]:
        terminal.expect_exact(question)
        terminal.sendline(answer)
    assert ends_well(terminal)
    assert (settings(home).lane, installed(home)) == ("api", [SKILL])
    assert (settings(home).audit.every_weeks, settings(home).api.model) == (8, "big")


def test_at_a_terminal_it_does_not_ask_what_flags_have_answered(home):
    assert ends_well(at_terminal(home, "--lane", "manual", "--no-skill", "--cron", "--audit-every", "0"))
    assert (settings(home).lane, installed(home)) == ("manual", [SCRIPT])


def test_leaving_at_a_question_writes_nothing(home):
    terminal = at_terminal(home, "--lane", "api")
    terminal.expect_exact("a skill)?")
    terminal.sendeof()
    assert not ends_well(terminal)
    assert not home.ours.exists()


def test_any_one_setting_can_be_uncommented_and_is_its_default(home):
    home.cli("init")
    path = home.ours / "config.toml"
    plain, _, site = path.read_text(encoding="utf-8").partition("# [sites.mine]")
    commented = list(re.finditer(r"^# (?=\w+ = )", plain, re.MULTILINE))
    assert len(commented) == len(list(every_setting())) - 1  # the lane is set
    for mark in commented:
        path.write_text(plain[: mark.start()] + plain[mark.end() :], encoding="utf-8")
        assert settings(home) == Settings(), plain[mark.end() :].splitlines()[0]
    path.write_text(plain + "[sites.mine]" + site.replace("\n# ", "\n"), encoding="utf-8")
    assert settings(home).sites["mine"].input == ["textarea"]


def test_an_existing_config_is_kept(home):
    home.configure('lane = "manual"  # mine\n')
    shown = home.cli("init", "--lane", "api", "--cron").out
    assert (home.ours / "config.toml").read_text() == 'lane = "manual"  # mine\n'
    assert "Kept" in shown and installed(home) == [SCRIPT]


def test_a_missing_hermes_is_named_and_nothing_is_made(home):
    assert "--hermes-home" in home.cli("init", "--hermes-home", home.folder / "mistyped", expect=1).err
    assert not home.ours.exists() and not (home.folder / "mistyped").exists()


def test_the_crontab_line_starts_the_week_in_crons_bare_environment(awkward):
    line = awkward.cli("init", "--lane", "manual").out.split("\n  ")[1].splitlines()[0]
    assert "Paste this prompt" in in_bare_shell(as_cron_runs_it(line))
    assert [run["status"] for run in awkward.cli("status", "--json").json["runs"]] == ["queued"]


def test_the_script_and_the_skills_command_work_in_a_bare_environment(awkward):
    awkward.cli("init", "--lane", "manual", "--cron", "--skill")
    subprocess.run(["env", "-i", "/bin/bash", awkward.hermes / SCRIPT], check=True, cwd="/", timeout=120)
    assert [run["status"] for run in awkward.cli("status", "--json").json["runs"]] == ["queued"]
    (awkward.ours / "diary.md").write_text("2026-10-26: Sorted the key words for the index.", encoding="utf-8")
    line = (awkward.hermes / SKILL).read_text(encoding="utf-8").split("```sh\n")[1].splitlines()[0]
    assert "Sorted the key words" in in_bare_shell(line)


def test_each_profile_has_its_own_state(home):
    root = Path.home() / ".hermes"
    unset = {"HERMES_HOME": "", "SINTESIS_HOME": ""}
    (root / "profiles").mkdir(parents=True)
    lines = {}
    for name in ("work", "play"):
        made = Home(home.folder / name)
        made.say(f"I like {name}.", at=time.time() - 3600)
        made.hermes.rename(root / "profiles" / name)
        (root / "active_profile").write_text(name)
        result = home.cli("init", "--lane", "manual", "--json", env=unset).json
        assert result["config"] == str(root / "profiles" / name / "sintesis" / "config.toml")
        lines[name] = result["schedule"]
    in_bare_shell(as_cron_runs_it(lines["work"]))
    assert home.cli("status", "--json", env=unset).json["runs"] == []
    (root / "active_profile").write_text("work")
    assert len(home.cli("status", "--json", env=unset).json["runs"]) == 1
    assert not (root / "sintesis").exists()
