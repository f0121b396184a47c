"""Installing our plugin, and the hermes lane's side of it. tests/real/ asks a model through the real Hermes."""

import json
import time

import pytest
import yaml

from sintesis.agents.hermes.installing import plan_plugin
from sintesis.agents.hermes.plugin.ask import MARK
from sintesis.errors import SintesisError

PINS = {"llm": {"allow_provider_override": True, "allow_model_override": True}}
MODEL = "model:\n  provider: custom  # cheap\n  default: 'big/model'\n"
CONFIGS = {
    "empty": "",
    "only comments": "# mine",
    "no plugins": MODEL + "notes: |\n  plugins:\n    # kept\n",
    "nothing under plugins": "plugins:   # none yet\n" + MODEL,
    "empty braces": "plugins: {}\n" + MODEL,
    "an empty list": "plugins:\n    enabled: []  # none\n    entries:\n",
    "a list in brackets": "plugins:\n  enabled: [a,\n     b]\n",
    "an indented list": "plugins:\n  # which\n  enabled:  # these\n    # first\n    - a\n  entries:\n    a: {x: on}\n",
    "a flush list": "plugins:\n  enabled:\n  - a\n  hermes-memory-store:\n    db_path: x.db\n" + MODEL,
    "half done": "plugins:\n  enabled: [sintesis]\n  entries:\n    sintesis:\n      llm: {allow_model_override: on}",
    "JSON": '{\n  "model": {"provider": "custom"},\n  "plugins": {"enabled": ["a"]}\n}',
    "Windows": "\ufeff# ação 😀\r\nplugins:\r\n  enabled:\r\n    - a\r\ntimezone: UTC\r\n",
}


def is_within(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize("old", CONFIGS.values(), ids=CONFIGS)
def test_the_plugin_is_turned_on_by_additions_alone_and_only_once(tmp_path, old):
    (path := tmp_path / "config.yaml").write_bytes(old.encode())
    path.chmod(0o640)
    plan_plugin(tmp_path).apply()
    new, wanted = path.read_bytes().decode(), yaml.safe_load(old) or {}
    plugins = wanted["plugins"] = wanted.get("plugins") or {}
    plugins["enabled"] = list(dict.fromkeys(["sintesis", *plugins.get("enabled", [])]))
    plugins["entries"] = (plugins.get("entries") or {}) | {"sintesis": PINS}
    assert yaml.safe_load(new) == wanted and is_within(old, new)
    assert new.count("\r\n") in (0, new.count("\n")) and path.stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "config.yaml.before-sintesis").read_bytes() == old.encode()
    assert plan_plugin(tmp_path).changes() == []


@pytest.mark.parametrize(
    "old", ["base: &b [a]\nplugins:\n  enabled: *b\n", "plugins: [a]\n", "plugins:\n  disabled: [sintesis]\n", "a: [\n"]
)
def test_a_file_that_cannot_be_edited_safely_is_left_alone(tmp_path, old):
    (tmp_path / "config.yaml").write_text(old)
    with pytest.raises(SintesisError, match=r"config\.yaml"):
        plan_plugin(tmp_path).apply()
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["config.yaml"]
    assert (tmp_path / "config.yaml").read_text() == old


def test_doctor_names_the_provider_and_model_and_each_thing_that_is_missing(home):
    home.configure('lane = "hermes"\n[hermes]\nprogram = "/bin/false"')
    (config := home.hermes / "config.yaml").write_text("model: {provider: auto, default: big/model}\n")
    told = home.cli("doctor", expect=1).out
    assert "init --lane hermes" in told and "`hermes model`" in told
    config.write_text(MODEL + "  base_url: https://ana:hunter22@models.example/v1\n")
    plan_plugin(home.hermes).apply()
    assert "big/model from the provider custom at models.example\n" in home.cli("doctor").out
    (home.hermes / "plugins/sintesis/ask.py").write_text("")
    assert "warn hermes plugin" in home.cli("doctor").out
    config.write_text(config.read_text().replace("allow_model_override: true", "allow_model_override: false"))
    assert "FAIL hermes plugin" in home.cli("doctor", expect=1).out
    plan_plugin(home.hermes).apply()
    assert "hermes plugin: " + str(home.hermes / "plugins/sintesis\n") in home.cli("doctor").out


@pytest.mark.parametrize(
    ("reply", "sends"),
    [
        ({"error": "Connection error.", "is_sent": False}, (2, 3)),
        ({"error": "API key not valid", "status": 400}, (2, 3)),
        ({"error": "The prompt is too long", "status": 400}, (1, 2)),
        ({"error": "Slow down", "status": 429, "retry_after": "600"}, (1, 1)),
        ({"error": "Invalid API key upstream", "status": 502}, (1, 1)),
        ({"text": ""}, (1, 1)),
    ],
)
def test_what_the_plugin_replies_decides_whether_a_tick_or_a_new_setting_sends_again(home, reply, sends):
    home.say("I keep bees in Porto.", at=time.time() - 3600)
    hermes, log = home.folder / "stand-in", home.folder / "sends"
    hermes.write_text(f"#!/bin/sh\necho >>'{log}'\necho A notice.\necho '{MARK}{json.dumps(reply)}'\n")
    hermes.chmod(0o755)
    (home.hermes / "config.yaml").write_text(MODEL)
    plan_plugin(home.hermes).apply()
    home.configure(config := f'lane = "hermes"\n[hermes]\nprogram = "{hermes}"\nwait_seconds = 60\n')
    assert reply.get("error", "empty answer") in home.cli("tick", expect=1).err
    home.cli("tick")
    after_a_tick = len(log.read_text())
    home.configure(f"{config}[digest]\ntotal_chars = 9000")
    home.cli("tick", expect=None)
    assert (after_a_tick, len(log.read_text())) == sends
