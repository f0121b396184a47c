"""The agent's turn before a message, answers to `clarify`, and a whole history read in slices."""

import json

import pytest

from sintesis.agents.hermes import history
from sintesis.agents.hermes.clarify import exchange
from sintesis.agents.hermes.conversations import read_messages
from sintesis.agents.hermes.rows import AGENT_CHARS
from sintesis.agents.hermes.source import Conversations
from sintesis.records import Window
from support.real_hermes import VERSIONS, RealHermes

START = 1_780_000_000.0
ALWAYS = Window(1e9, 2e9)
SUMMARY = "[CONTEXT COMPACTION] The user lives in Oslo."
_WRITE = """
    from unittest import mock
    from hermes_state import SessionDB
    from tools.clarify_tool import clarify_tool

    db, (rows, details, at, names_tools) = SessionDB(home / "state.db"), given
    db.create_session("s", **details)
    for role, *words in rows:
        at += 30
        with mock.patch("time.time", return_value=at):
            if role in ("user", "assistant"):
                db.append_message("s", role, *words)
            elif role == "undo":
                db.rewind_to_message("s", [row["id"] for row in db.get_messages("s") if row["role"] == "user"][-1])
            elif role == "compact":
                kept = [{k: v for k, v in row.items() if k != "timestamp"} for row in db.get_messages("s")]
                db.archive_and_compact("s", kept + [{"role": "user", "content": text} for text in words])
            else:
                db.append_message("s", "assistant", "", tool_calls=[{"id": f"c{at}", "function": {"name": role}}])
                answer = clarify_tool(words[0], words[1], lambda *_: words[2])
                db.append_message("s", "tool", answer, tool_call_id=f"c{at}", tool_name=role if names_tools else None)
"""


def write(tmp_path, *rows, version=VERSIONS[0], source="cli", **details):
    hermes = RealHermes(tmp_path / "hermes", version)
    hermes.python(_WRITE, [rows, {"source": source, **details}, START, version != "0.13.0"])
    return hermes.home / "state.db"


def pairs(path, owner=(), **options):
    return [(message.agent, message.text) for message in read_messages(path, ALWAYS, [], owner, **options).messages]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_message_has_what_the_agent_last_said_to_the_person(tmp_path, version):
    path = write(
        tmp_path,
        *[("user", "Book the dentist."), ("assistant", "Looking."), ("assistant", "<think>Hm.</think>Ana or Bo?")],
        *[("assistant", ""), ("assistant", "Operation interrupted."), ("assistant", SUMMARY), ("user", "the latter")],
        *[("user", "thanks"), ("assistant", "word " * AGENT_CHARS + "Weekly?"), ("user", "yes")],
        version=version,
    )
    assert pairs(path) == [
        ("", "Book the dentist."),
        ("Ana or Bo?", "the latter"),
        ("", "thanks"),
        (("word " * AGENT_CHARS + "Weekly?")[-AGENT_CHARS:], "yes"),
    ]


def test_an_undone_turn_is_not_the_one_that_was_answered(tmp_path):
    rows = [("user", "hi"), ("assistant", "Tea?"), ("user", "no"), ("assistant", "Coffee?"), ("undo",), ("user", "yes")]
    assert pairs(write(tmp_path, *rows)) == [("", "hi"), ("Tea?", "yes")]


@pytest.mark.parametrize("version", VERSIONS)
def test_an_answer_to_clarify_is_the_persons_and_no_other_tools_output_is(tmp_path, version):
    path = write(
        tmp_path,
        ("user", "Plan dinner."),
        ("clarify", "Diet?", ["Vegan", "Any"], "Vegan"),
        ("clarify", "Allergies?", None, "[user did not respond within 10m]"),
        ("web_extract", "Rich?", None, "Very"),
        version=version,
    )
    assert pairs(path) == [("", "Plan dinner."), ("Diet? (Vegan / Any)", "Vegan")]
    assert pairs(path, both_sides=False) == [("", "Plan dinner.")]


def test_compaction_copies_neither_answers_nor_short_replies(tmp_path):
    path = write(
        tmp_path,
        *[("assistant", "Tea?"), ("user", "yes"), ("assistant", "Milk?"), ("user", "yes")],
        *[("clarify", "Sugar?", None, "no"), ("clarify", "Lemon?", None, "no"), ("compact",)],
        *[("assistant", "Cake?"), ("compact", "please")],
    )
    assert pairs(path) == [("Tea?", "yes"), ("Milk?", "yes"), ("Sugar?", "no"), ("Lemon?", "no"), ("Cake?", "please")]


@pytest.mark.parametrize(("speakers", "expected"), [(["Sari", "Bob"], ["hi 0"]), ([], ["Steak"])])
def test_in_a_shared_chat_an_answer_may_be_anyones(tmp_path, speakers, expected):
    rows = [("user", f"[{name}] hi {n}") for n, name in enumerate(speakers)]
    path = write(tmp_path, *rows, ("clarify", "Dinner?", None, "Steak"), source="discord", user_id="9")
    assert [text for _, text in pairs(path, owner=["Sari", "9"])] == expected


def test_a_later_releases_several_questions_keep_their_answers_apart():
    responses = [
        {"question": "Days?", "choices_offered": ["Mon", "Tue"], "status": "answered", "user_response": ["Mon", "Tue"]},
        {"question": "Time?", "status": "skipped", "user_response": None},
        {"question": "Where?", "user_response": "Porto"},
    ]
    assert exchange(json.dumps({"responses": responses})) == (
        "1. Days? (Mon / Tue)\n2. Where?",
        "1. Mon, Tue\n2. Porto",
    )


@pytest.mark.parametrize("result", ["", "[clarify] asked user a question", "[]", '{"error": "x"}', '{"responses": 7}'])
def test_a_result_without_an_answer_gives_none(result):
    assert exchange(result) == ("", "")


@pytest.mark.parametrize("size", [7, 10, 13])
def test_a_history_in_slices_is_the_history(tmp_path, monkeypatch, size):
    turns = [row for n in range(6) for row in (("assistant", f"Question {n}?"), ("user", f"answer {n % 3}"))]
    path = write(tmp_path, *turns[:6], ("compact",), *turns[6:], *turns)
    monkeypatch.setattr(history, "_SLICE_ROWS", size)
    readings = list(Conversations(path.parent, [], [], both_sides=True).history(ALWAYS))
    assert len(readings) > 1
    found = [(message.agent, message.text) for reading in readings for message in reading.messages]
    assert found == pairs(path) == [(f"Question {n % 6}?", f"answer {n % 3}") for n in range(12)]
