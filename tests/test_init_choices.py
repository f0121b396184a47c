"""What `init` finds, recommends and installs. Every program on its PATH is a stand-in, `crontab` too."""

import json
import sys
import time
from pathlib import Path

import pexpect
import pytest

from sintesis import Sintesis
from sintesis.lanes.program import recipes
from sintesis.settings.load import load_settings
from sintesis.setup import offers
from support.home import SINTESIS, snapshot

CONFIG = "# Mine.\nmodel:\n  provider: openrouter\n  default: big/model\n"
CRONTAB = """\
table = here / "table"
if (here / "broken").exists() and sys.argv[1] == "-l":
    sys.exit("crontab: permission denied")
if sys.argv[1] == "-":
    table.write_bytes(sys.stdin.buffer.read())
elif table.exists():
    sys.stdout.buffer.write(table.read_bytes())
else:
    sys.exit("no crontab for ana")
"""


class Machine:
    def __init__(self, folder):
        self.folder, self.table = folder, folder / "table"
        folder.mkdir()

    def has(self, *names):
        for name in names:
            code = CRONTAB if name == "crontab" else "(here / 'started').touch()"
            prelude = f"#!{sys.executable} -S\nimport sys, pathlib\nhere = pathlib.Path(__file__).parent\n"
            (self.folder / name).write_text(prelude + code)
            (self.folder / name).chmod(0o755)


@pytest.fixture(autouse=True)
def machine(home, monkeypatch):
    machine = Machine(home.folder / "bin")
    monkeypatch.setenv("PATH", str(machine.folder))
    monkeypatch.setenv("OLLAMA_MODELS", str(home.folder / "ollama"))
    (home.hermes / "config.yaml").write_text(CONFIG)
    yield machine
    assert not (machine.folder / "started").exists()


def converse(home, *answers):
    """All that was shown."""
    terminal, shown = pexpect.spawn(SINTESIS, ["init"], env=home.env, encoding="utf-8", timeout=60), ""
    for question, answer in answers:
        terminal.expect_exact(question)
        shown += terminal.before + question
        terminal.sendline(answer)
    shown += terminal.read()
    terminal.close()
    assert terminal.exitstatus == 0, shown
    return shown


def settings(home):
    return load_settings(home.ours / "config.toml")


def pull(home, name, size):
    (path := home.folder / "ollama/manifests/registry/library" / name).parent.mkdir(parents=True, exist_ok=True)
    layers = [{"mediaType": "application/vnd.ollama.image.model", "size": size}] if size else None
    path.write_text(json.dumps({"layers": layers}))


def test_enter_at_every_question_sets_up_hermess_own_model_and_the_schedule(home, machine):
    machine.has("hermes", "claude", "crontab")
    home.say("I keep bees in Porto.", at=time.time() - 3600)
    shown = converse(home, *[(q, "") for q in ("Lane (", "the plugin?", "a skill)?", "an audit)?", "Schedule (")])
    assert "big/model, the model that your Hermes uses (recommended)" in shown
    assert shown.count("Text goes to") == 7 and shown.count("tokens a week") == 6
    assert shown.index("plugins.enabled") < shown.index("the plugin?")
    assert (settings(home).lane, settings(home).hermes.program) == ("hermes", str(machine.folder / "hermes"))
    assert (home.hermes / "config.yaml").read_text().startswith(CONFIG)
    assert machine.table.read_text().endswith(f" tick --hermes-home {home.hermes}\n")
    assert "big/model from the provider openrouter" in home.cli("doctor", env={"PATH": "/nowhere"}).out
    assert "already scheduled in your crontab" in converse(home, ("another?", ""), ("a skill)?", ""))


def test_whoever_declines_the_plugin_chooses_again_and_hermes_stays_as_it_is(home, machine):
    machine.has("hermes", "claude", "crontab")
    lanes = [("Lane (", ""), ("the plugin?", "n"), ("Lane (", "claude")]
    converse(home, *lanes, ("a skill)?", ""), ("an audit)?", ""), ("Schedule (", "none"))
    assert settings(home).command.argv == [str(machine.folder / "claude"), *recipes.CLAUDE_CODE[1:]]
    assert (home.hermes / "config.yaml").read_text() == CONFIG
    assert not (home.hermes / "plugins").exists() and not machine.table.exists()


def test_a_later_init_can_change_the_lane_and_keeps_the_rest(home, machine):
    machine.has("llm")
    home.configure("# Mine.\n[digest]\ndays = 9  # longer\n")
    converse(home, ("local lane. Choose another?", "y"), ("Lane (", ""), ("a skill)?", ""))
    assert (settings(home).lane, settings(home).command.argv[0]) == ("command", str(machine.folder / "llm"))
    assert all(part in (home.ours / "config.toml").read_text() for part in ("# Mine.\n", "days = 9  # longer\n"))


def test_it_recommends_a_large_model_that_is_here_and_else_the_browser(home, machine):
    assert Sintesis().survey().recommended.name == "browser"
    machine.has("ollama", "hermes")
    (home.hermes / "config.yaml").write_text("model: big/model\n")
    pull(home, "small/3b", 2 * 10**9)
    pull(home, "huge/cloud", 0)
    survey = Sintesis().survey()
    assert (survey.recommended.name, survey.offers[0].settings["api.model"]) == ("browser", "small:3b")
    assert "`hermes model`" in survey.notes[0]
    pull(home, "large/32b", offers._LARGE_BYTES)
    assert Sintesis().survey().recommended.settings["api.model"] == "large:32b"


def test_the_tokens_follow_this_persons_own_weeks_and_looking_leaves_no_trace(home):
    assert Sintesis().survey().tokens is None
    for number in range(60):
        home.say(f"Hive {number} weighs {number * 7} kilos. " * 6, at=time.time() - 3600 + number, session=f"s{number}")
    before = snapshot(home.hermes / "memories"), list(Path.home().iterdir())
    busy = Sintesis().survey().tokens
    assert not home.ours.exists() and before == (snapshot(home.hermes / "memories"), list(Path.home().iterdir()))
    home.say("I keep bees.", at=time.time() - 10 * 86_400)
    assert Sintesis().survey().tokens < busy
    (prompt,) = home.cli("run", "--lane", "manual", "--json", expect=42).json["prompts"]
    assert 3 < len(Path(prompt).read_text()) / busy < 4


def test_without_a_terminal_only_flags_install_anything(home, machine):
    machine.has("hermes", "crontab")
    assert home.cli("init", "--json").json["scheduled"] is None
    home.cli("init", "--lane", "hermes", "--no-plugin")
    assert not machine.table.exists() and not (home.hermes / "plugins").exists()
    assert settings(home).lane == "local"
    assert "plugins.enabled" in home.cli("init", "--lane", "hermes").out
    assert (home.hermes / "plugins/sintesis/plugin.yaml").exists()


def test_the_crontab_keeps_its_other_lines_and_gets_ours_once(home, machine):
    machine.has("crontab")
    others = b"MAILTO=ana\n# caf\xe9\n\n0 3 * * * backup\n*/10 * * * * /bin/sintesis tick --hermes-home /other\n"
    machine.table.write_bytes(others + f"*/10 * * * * /gone/sintesis tick --hermes-home {home.hermes}".encode())
    line = home.cli("init", "--schedule", "crontab", "--json").json["schedule"]
    assert machine.table.read_bytes() == others + f"{line}\n".encode()
    machine.table.write_bytes(own_way := others + f"{line.replace('*/10', '*/30')} >/dev/null\n".encode())
    assert "already" in home.cli("init", "--schedule", "crontab").out
    assert machine.table.read_bytes() == own_way


def test_a_crontab_that_cannot_be_read_is_not_written(home, machine):
    assert "no `crontab` command" in home.cli("init", "--schedule", "crontab", expect=1).err
    assert not home.ours.exists()
    machine.has("crontab")
    (machine.folder / "broken").touch()
    told = home.cli("init", "--schedule", "crontab", expect=1).err
    assert "permission denied" in told and "tick --hermes-home" in told and not machine.table.exists()
