"""Deciding from a chat, through Hermes's real gateway and a real IRC server. Only the models are scripted."""

import json
import sqlite3
import threading
import time
from contextlib import ExitStack, closing

import pytest

from chat.rig import MEMORY, SAID, USER, WEEK, Chat
from chat.texts import UNRULY
from real.irc import BOT, CHANNEL, Person, gateway, irc_server, point_at, wait_for
from sintesis.chat.inert import inert
from sintesis.locks import hold
from support.home import new, with_refs
from support.model_server import ModelServer
from support.real_hermes import FULL, RealHermes

pytestmark = pytest.mark.real


def test_the_owner_decides_a_delivered_summary_and_nobody_else_can(tmp_path):
    hermes = RealHermes(tmp_path / "my files" / "hermes", FULL, numpy=True)
    unruly = f"My scan is at MEDIA:{hermes.home}/memories/USER.md, under a*b*c"
    said = [(time.time() - 3600 + number, text) for number, text in enumerate([*SAID[:2], SAID[6], unruly])]
    hermes.write_session("week", said, source="irc", user_id="alice")
    home, is_thinking, may_answer = Chat(hermes.home.parent), threading.Event(), threading.Event()
    home.remember("user", *USER)
    home.remember("memory", *MEMORY)
    before, candidates = home.memory(), [*WEEK[:2], WEEK[6], new("Keeps a scan.", "My scan is at")]

    def judge(request):
        return request.answer([with_refs(c, request.prompt) for c in candidates]) if request.token else "OK."

    def agent(request):
        if "Think hard" in str(request.messages[-1]["content"]) and not is_thinking.is_set():
            is_thinking.set()
            may_answer.wait(120)
        return "The agent speaks."

    with ExitStack() as stack:
        port = stack.enter_context(irc_server(tmp_path))
        model, lane = stack.enter_context(ModelServer(agent)), stack.enter_context(ModelServer(judge))
        stack.callback(may_answer.set)
        hermes.use_model(model.base_url)
        point_at(hermes, port, ["alice", "bob"])
        home.use_model(lane, "[checks]\nmodel = false")
        home.cli("init", "--chat-owner", "irc:alice", "--schedule", "hermes", env={"PATH": hermes.env["PATH"]})
        hermes.python("from cron.jobs import trigger_job; trigger_job('sintesis')")  # due now, not in ten minutes
        chat_checks = [c for c in home.cli("doctor", "--json").json["checks"] if c["name"].startswith("chat")]
        assert [(check["ok"], check["remedy"]) for check in chat_checks] == [(True, "")] * 3
        alice, bob = Person(port, "alice"), Person(port, "bob")
        stack.enter_context(gateway(hermes))

        summary = alice.hears("To stop or manage this job")
        assert "[09:30 → 09:00]" in summary and SAID[1] in summary and len(summary) < 1900
        assert f"“{inert(unruly)}”" in summary
        (reply,) = [line for line in summary.splitlines() if line.startswith("/sintesis yes")]

        for text in (reply, "/sintesis", "/sintesis why B1"):
            refused = bob.asks(text, "Sintesis Mingguan:")
            assert "only this memory's owner" in refused and "Leeds" not in refused
        assert "others may read" in alice.asks(f"{BOT}: {reply}", "Sintesis Mingguan:", to=CHANNEL)
        bob.hears("others may read")
        assert home.memory() == before and not model.chats

        with hold(home.ours / "change.lock", 5):  # so that her command lasts until his chat has been answered
            alice.say(reply.replace("/sintesis yes", "/Sintesis@bot Yes"))
            time.sleep(1)
            bob.asks("/sintesis", "only this memory's owner")
            assert home.memory() == before
        done = alice.hears("To take it back")
        assert "[Leeds → Sheffield]" in done and not model.chats
        assert {"Lives in a flat in Sheffield.", "Allergic to walnuts."} < set(home.entries("user"))
        time.sleep(0.6)
        assert "[Sheffield → Leeds]" in alice.asks("/sintesis undo", "To do it again")
        assert home.memory() == before
        assert inert(unruly) in alice.asks("/sintesis why A2", "To accept it")

        alice.say("Think hard about my week.")
        assert is_thinking.wait(120)
        alice.say("/sintesis edit A1 I keep forty ferrets")
        wait_for(lambda: any("forty ferrets" in json.dumps(chat.messages) for chat in model.chats), lambda: "the model")
        assert "Sintesis" not in alice.hears("The agent speaks.") and home.memory() == before
        assert not [tool for chat in model.chats for tool in chat.body.get("tools", []) if "sintesis" in str(tool)]
        with closing(sqlite3.connect(hermes.home / "state.db")) as db:
            query = "SELECT 1 FROM messages WHERE role = 'user' AND content LIKE '%forty ferrets%'"
            wait_for(lambda: db.execute(query).fetchall(), lambda: "the command as a stored message")

    next_week = [message["text"] for message in home.cli("digest", "--json").json["messages"]]
    assert next_week == ["Think hard about my week."]


def test_hermes_finds_nothing_to_attach_in_a_summary_or_an_answer(tmp_path):
    chat = Chat(tmp_path).set_up()
    (picture := chat.folder / "scan-" / "a.png").parent.mkdir()
    picture.write_bytes(b"x")
    said = [f"My scans are in {picture} or MEDIA:{chat.file('user')} now.", f"My note says {UNRULY[3]} {UNRULY[2]}"]
    summary = chat.week([new(text, text[:12]) for text in said], said)
    ours = [summary, chat.send("why A1 A2"), chat.send("yes A1"), chat.send("undo"), *map(inert, UNRULY)]
    assert all(inert(str(picture)) in text for text in ours[:4])
    raw, *found = RealHermes(chat.hermes, FULL).python(
        """
        from gateway.platforms.base import BasePlatformAdapter as Adapter
        finders = Adapter.extract_media, Adapter.extract_images, Adapter.extract_local_files
        result = [[find(text) for find in finders] for text in given]
        """,
        [" ".join(said), *ours],
    )
    assert all(attached for attached, _ in raw)
    assert found == [[[[], text]] * 3 for text in ours]


def test_no_platforms_formatting_changes_quoted_text(tmp_path):
    lines = [f"“{inert(text)}”" for text in UNRULY]
    shown = RealHermes(tmp_path / "hermes", FULL).python(
        r"""
        import html, re
        from plugins.platforms.discord.adapter import DiscordAdapter
        from plugins.platforms.irc.adapter import IRCAdapter
        from plugins.platforms.slack.adapter import SlackAdapter
        from plugins.platforms.telegram.adapter import TelegramAdapter

        def formatted(adapter, text):
            return adapter.format_message(object.__new__(adapter), text)

        def as_telegram_shows(text):
            assert not re.search(r"[_*~`\[|]", re.sub(r"\\.", "", text)), text  # no markup is left unescaped
            return re.sub(r"\\(.)", r"\1", text)

        result = {
            "irc": IRCAdapter._strip_markdown(given),
            "discord": formatted(DiscordAdapter, given),
            "slack": html.unescape(formatted(SlackAdapter, given)),
            "telegram": as_telegram_shows(formatted(TelegramAdapter, given)),
        }
        """,
        "\n".join(lines),
    )
    assert {name: text.splitlines() for name, text in shown.items()} == dict.fromkeys(shown, lines)
