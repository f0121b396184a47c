"""Installing `/sintesis`, what `doctor` says of it, and the plugin as Hermes loads it."""

import json
import sqlite3
import time
from contextlib import closing

import pexpect
import pytest
import yaml

from chat.rig import OWNER, SAID, WEEK
from support.home import SINTESIS
from support.real_hermes import VERSIONS, RealHermes


def faults(home):
    checks = home.cli("doctor", "--lane", "manual", "--json", expect=None).json["checks"]
    return {check["name"]: check["ok"] for check in checks if check["name"].startswith("chat") and check["remedy"]}


def writes_from(home, source, user):
    with closing(sqlite3.connect(home.hermes / "state.db")) as db, db:
        db.execute("INSERT INTO sessions (id, source, user_id, started_at) VALUES (?, ?, ?, 1)", (user, source, user))


def test_init_adds_an_owner_on_any_lane_and_grants_the_plugin_no_model(home):
    home.configure('lane = "manual"  # mine\n')
    home.cli("init", "--chat-owner", OWNER)
    assert "restart" in home.cli("init", "--chat-owner", "irc:ana", "--chat-owner", OWNER).out
    config = (home.ours / "config.toml").read_text()
    assert "# mine" in config and f'owners = ["{OWNER}", "irc:ana"]' in config
    assert yaml.safe_load((home.hermes / "config.yaml").read_text()) == {"plugins": {"enabled": ["sintesis"]}}
    assert "restart" not in home.cli("init").out


def test_an_owner_without_a_platform_is_refused_before_anything_is_written(home):
    assert "PLATFORM:ID" in home.cli("init", "--chat-owner", "4711", expect=2).err
    assert not home.ours.exists() and not (home.hermes / "plugins").exists()


def test_at_a_terminal_init_asks_which_of_hermess_people_is_the_owner(home):
    home.configure('lane = "manual"')
    writes_from(home, "telegram", "4711")
    child = pexpect.spawn(SINTESIS, ["init", "--lane", "manual", "--no-skill", "--no-cron"], env=home.env, timeout=120)
    for question, answer in [("1  telegram:4711.*Your numbers", "2"), ("from 1 to 1", "1 irc:ana"), ("Go ahead", "")]:
        child.expect(question)
        child.sendline(answer)
    child.expect(pexpect.EOF)
    assert f'owners = ["{OWNER}", "irc:ana"]' in (home.ours / "config.toml").read_text()


def test_init_offers_no_second_schedule_beside_hermess_job(chat):
    said = chat.cli("init", "--chat-owner", "telegram:99").out
    assert "already scheduled in Hermes" in said and "crontab" not in said


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: (folder / "chat.py").unlink(),
        lambda folder: (folder / "command.json").unlink(),
        lambda folder: (folder / "command.json").write_text('{"argv": ["/gone"], "env": {"SINTESIS_HOME": "/"}}'),
        lambda folder: (folder.parents[1] / "config.yaml").write_text("timezone: UTC\n"),
    ],
)
def test_doctor_fails_on_a_plugin_that_cannot_work_and_init_mends_it(chat, spoil):
    writes_from(chat, "telegram", "4711")
    spoil(chat.hermes / "plugins" / "sintesis")
    assert faults(chat) == {"chat plugin": False}
    chat.cli("init")
    assert faults(chat) == {}


@pytest.mark.parametrize("deliver", ["local", "discord"])
def test_doctor_warns_of_an_owner_never_seen_and_of_a_summary_that_reaches_no_owner(chat, deliver):
    chat.deliver_to(deliver)
    assert faults(chat) == {"chat owner": True, "chat summary": True}


def test_a_reply_loads_none_of_the_slow_libraries(chat):
    chat.week([WEEK[6]], [SAID[6]])
    done = chat.cli("chat", "--sender", OWNER, stdin="yes A1", env={"PYTHONPROFILEIMPORTTIME": "1"}, process=True)
    loaded = {line.rpartition("| ")[2].strip() for line in done.err.splitlines()}
    assert "Added to" in done.out and "pydantic" in loaded
    assert not loaded & {"numpy._core", "jinja2", "httpx", "rich", "playwright"}


def test_a_tick_tells_of_a_manual_prompt_at_once_and_once(home):
    home.say("I keep bees.", at=time.time() - 3600)
    assert "prompt.txt" in home.cli("tick", "--lane", "manual").out
    assert home.cli("tick", "--lane", "manual").out == ""


@pytest.mark.parametrize("version", VERSIONS)
def test_the_plugin_passes_on_the_sender_of_this_very_message_and_of_no_other(chat, version):
    chat.week([WEEK[1]], [SAID[1], SAID[2], SAID[6]])
    chat.send("no B1")
    chat.week([WEEK[2], WEEK[6]], [], ("run", "--again"))
    chat.send("")
    answers = RealHermes(chat.hermes, version).python(
        """
        import asyncio
        from datetime import datetime, timedelta
        from types import SimpleNamespace
        from hermes_cli.plugins import discover_plugins, get_plugin_command_handler, invoke_hook

        discover_plugins()
        handler = get_plugin_command_handler("sintesis")

        def arrives(hours_ago=0, **source):
            source = SimpleNamespace(**{"platform": "telegram", "chat_type": "dm", "chat_id": "1"} | source)
            event = SimpleNamespace(source=source, timestamp=datetime.now() - timedelta(hours=hours_ago))
            assert not invoke_hook("pre_gateway_dispatch", event=event)

        async def main():
            arrives(user_id="4711")
            yield await asyncio.create_task(handler("yes A1"))
            arrives(user_id="4711")
            yield await handler("why A1")
            for hours_ago in (1, 0):
                arrives(hours_ago, user_id="4711")
                yield await handler("yes B1")
            (home / "plugins/sintesis/command.json").unlink()
            yield await handler("")

        async def every():
            return [answer async for answer in main()]

        result = asyncio.run(every())
        """
    )
    expected = ["can't tell who", "Allergic to walnuts", "which report", "done.", "can't be started"]
    assert all(words in answer for words, answer in zip(expected, answers, strict=True)), json.dumps(answers)
