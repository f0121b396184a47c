import re
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sintesis.digest.select import select
from sintesis.records import DAY, Message
from sintesis.settings.schema import DigestSettings

CUT = re.compile(r"\[…[^\]]*\]")
FACT = "my daughter is allergic to kiwi"
RAMBLE = "Make the heading bigger and move the picture to the left. Then check the links again and fix the typos. "
LOG = "\n".join(f"2026-03-01 10:00:{second:02} ERROR worker[7] job={second} failed" for second in range(14))


def week(*texts, session="one"):
    return [Message(number, session, "tui", float(number), text) for number, text in enumerate(texts, 1)]


def chores(count):
    return [f"rename file number {number} and run the export again" for number in range(count)]


def texts(selection):
    return [message.text for part in selection.parts for message in part]


def test_no_messages_make_no_parts():
    assert select([], DigestSettings()).parts == []


def test_a_week_within_the_caps_is_untouched_even_where_trivial():
    said = ["ok", "ok", "  spaced\n\nout  ", "$ ls -l\n$ pwd"]
    selection = select(week(*said), DigestSettings())
    assert texts(selection) == said
    assert [message.ref for message in selection.parts[0]] == ["m1", "m2", "m3", "m4"]
    assert (selection.shortened, selection.dropped, selection.promising) == (0, 0, 0)


@pytest.mark.parametrize("before", [0, 3, 6])
def test_a_long_message_keeps_its_fact_wherever_it_stands(before):
    selection = select(week(f"{RAMBLE * before}By the way, {FACT}. {RAMBLE * (6 - before)}"), DigestSettings())
    [text] = texts(selection)
    assert FACT in text
    assert "[…]" in text
    assert selection.shortened == 1


@pytest.mark.parametrize(("pasted", "note"), [(LOG, "14 lines of log"), (f"```\n{LOG}\n```", "16 lines of code")])
def test_pasted_lines_shrink_to_a_note(pasted, note):
    selection = select(week(f"look at this\n{pasted}\nwhy does it fail"), DigestSettings())
    assert texts(selection) == [f"look at this [… {note}] why does it fail"]


def test_a_long_session_keeps_a_late_fact_and_sheds_repeats_and_acknowledgements_first():
    said = ["ok", "Thanks!", *chores(24), chores(1)[0], FACT]
    selection = select(week(*said), DigestSettings())
    assert texts(selection) == [*chores(24)[1:], chores(1)[0], FACT]
    assert selection.dropped == 3


@pytest.mark.parametrize("room", [2, 3, 10])
def test_a_correction_that_is_taken_back_by_a_repeat_is_never_the_last_word(room):
    said = ["tabs", "Actually, I always want spaces in my code.", *chores(30), "tabs"]
    chosen = [text for text in texts(select(week(*said), DigestSettings(session_messages=room))) if text in said[:2]]
    assert chosen == [said[1], "tabs"]


def test_a_binding_session_costs_another_session_nothing():
    messages = [*week(*chores(30)), Message(99, "two", "tui", 99.0, "ok")]
    assert texts(select(messages, DigestSettings()))[-1] == "ok"


def test_a_correction_stays_with_what_it_corrects():
    said = [*chores(20), "my sister lives in Porto", "sorry, Braga", *chores(40)[20:]]
    assert texts(select(week(*said), DigestSettings(session_messages=2))) == said[20:22]


def test_a_retraction_on_another_day_stays_with_what_it_takes_back():
    said = ["I always take the ferry to work now", *chores(40), "scrap what i said about the ferry"]
    messages = [Message(number, f"s{number}", "tui", number, text) for number, text in enumerate(said)]
    assert texts(select(messages, DigestSettings(total_chars=100))) == [said[0], said[-1]]


def test_a_heavy_week_of_equal_messages_is_kept_from_every_day():
    messages = [Message(n, f"s{n}", "tui", n * DAY / 100, text) for n, text in enumerate(chores(700))]
    [part] = select(messages, DigestSettings(total_chars=5000)).parts
    assert {message.time // DAY for message in part} == set(range(7))


def test_cut_facts_are_counted_as_promising_and_cut_chores_are_not():
    facts = [FACT, "my wife is a vegetarian and my son has asthma", "I live in Tartu and I always cycle to work"]
    assert select(week(*facts), DigestSettings(session_messages=1)).promising == 2
    assert select(week(*chores(30)), DigestSettings()).promising == 0


def test_chinese_is_cut_between_sentences():
    [text] = texts(select(week("请把这个表格按日期排序。" * 40 + "我对花生过敏。"), DigestSettings()))
    assert "我对花生过敏。" in text
    assert all(piece.strip().endswith("。") for piece in CUT.split(text) if piece.strip())


def test_a_redaction_mark_is_never_cut_in_half():
    for shift in range(12):
        parts = texts(
            select(week("字" * (90 + shift) + "[REDACTED]" + "字" * 90), DigestSettings(full=True, total_chars=100))
        )
        assert any("[REDACTED]" in part for part in parts)


PIECES = st.sampled_from(
    ["ok", " ", "\n", ". ", ", ", "字" * 30, "x" * 70, "```", LOG[:90], FACT, "no, ", "scrap that"]
)
WEEKS = st.lists(
    st.tuples(st.sampled_from("ab"), st.lists(PIECES, max_size=25).map("".join).filter(str.strip)), max_size=9
)


def drawn(rows):
    return [Message(number, session, "tui", number, text) for number, (session, text) in enumerate(rows)]


@settings(deadline=None)
@given(WEEKS, st.integers(20, 400), st.integers(1, 5), st.integers(100, 900))
def test_the_caps_hold_and_kept_text_is_word_for_word(rows, message_chars, session_messages, total_chars):
    messages = drawn(rows)
    caps = DigestSettings(message_chars=message_chars, session_messages=session_messages, total_chars=total_chars)
    selection = select(messages, caps)
    kept = [message for part in selection.parts for message in part]
    assert len(selection.parts) == bool(messages)
    assert len(kept) + selection.dropped == len(messages)
    assert [message.id for message in kept] == sorted({message.id for message in kept})
    assert sum(len(message.text) for message in kept) <= total_chars
    assert all(count <= session_messages for count in Counter(message.session for message in kept).values())
    for message in kept:
        assert 0 < len(message.text) <= message_chars
        assert all(piece.strip() in messages[message.id].text for piece in CUT.split(message.text))


@settings(deadline=None)
@given(WEEKS, st.integers(100, 400))
def test_full_loses_nothing_and_numbers_its_refs_across_parts(rows, total_chars):
    selection = select(drawn(rows), DigestSettings(full=True, total_chars=total_chars, session_messages=1))
    refs = [message.ref for part in selection.parts for message in part]
    assert "".join("".join(texts(selection)).split()) == "".join("".join(text for _, text in rows).split())
    assert all(0 < sum(len(message.text) for message in part) <= total_chars for part in selection.parts)
    assert refs == [f"m{number + 1}" for number in range(len(refs))]


def test_selection_loads_no_numerical_library():
    code = "import sys, sintesis.digest.select; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
