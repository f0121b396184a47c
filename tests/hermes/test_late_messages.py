"""Each message is read once, whenever Hermes stores it and whatever it does to its rows afterwards."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from sintesis.agents import database
from sintesis.agents.hermes import bookmark
from sintesis.agents.hermes.conversations import read_messages
from sintesis.records import DAY, Window
from support.home import SCHEMA
from support.real_hermes import VERSIONS, RealHermes

END = 1_780_000_000.0
WEEK = 7 * DAY


class Reader:
    """Reads week after week, handing each reading's mark to the next."""

    def __init__(self, path):
        self.path, self.end, self.mark = path, END - WEEK, ""

    def next(self, days=7):
        window = Window(self.end, self.end + days * DAY)
        reading = read_messages(self.path, window, [], [], self.mark)
        self.end, self.mark = window.end, reading.mark
        return [message.text for message in reading.messages]

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.path)) as db, db:
            return db.execute(query, values).fetchall()

    def say(self, text, at, session=None, source="cli"):
        session = session or text
        self.sql("INSERT OR IGNORE INTO sessions (id, source, started_at) VALUES (?, ?, ?)", session, source, at)
        self.sql(
            "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, 'user', ?, ?)", session, text, at
        )

    def create(self):
        self.path.unlink(missing_ok=True)
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript(SCHEMA.replace("wal", "off"))
        return self


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path / "state.db").create()


@pytest.mark.parametrize("days", [0.01, 3, 40, 400])
@pytest.mark.parametrize("session", ["read", "old", "new"])
def test_a_message_stored_late_is_read_once(reader, days, session):
    reader.say("before the first run", END - 30 * DAY, "old")
    reader.say("on time", END - DAY, "read")
    assert reader.next() == ["on time"]
    reader.say("late", END - days * DAY, session)
    reader.say("a job's", END - days * DAY, source="cron")
    reader.say("next week", END + DAY)
    assert [reader.next(), reader.next()] == [["late", "next week"], []]


def test_an_empty_database_is_a_start_like_any_other(reader):
    assert reader.next() == []
    reader.say("late", END - DAY)
    assert [reader.next(), reader.next()] == [["late"], []]


def test_a_reading_of_the_past_consumes_no_later_row(reader):
    reader.say("first", END - DAY)
    reader.say("second", END + DAY, "first")
    assert reader.next() == ["first"]
    reader.say("late", END - 2 * DAY)
    back = read_messages(reader.path, Window(END - 3 * DAY, END - 3 * DAY), [], [], reader.mark)
    assert (back.messages, back.mark) == ([], reader.mark)
    assert reader.next() == ["late", "second"]


def test_days_that_a_run_skips_are_not_late(reader):
    reader.next()
    reader.say("skipped", END + DAY)
    reader.end += 10 * WEEK
    assert reader.next() == []


@pytest.mark.parametrize("mark", ["[]", "{", '{"end": null}', '{"end": 1, "sessions": 7}'])
def test_a_mark_that_makes_no_sense_means_a_first_run(reader, mark):
    reader.say("old", END - 30 * DAY)
    reader.say("new", END - DAY)
    reader.mark = mark
    assert reader.next() == ["new"]


def test_the_first_releases_mark_finds_what_came_in_its_six_hours(reader):
    for text, hours in (("earlier", 7), ("seen", 2), ("late", 1)):
        reader.say(text, END - hours * 3600)
    reader.end, reader.mark = END, json.dumps({"end": END, "seen": [END - 2 * 3600]})
    assert reader.next() == ["late"]
    reader.say("later still", END - 3 * DAY)
    assert [reader.next(), reader.next()] == [["later still"], []]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_session_that_hermes_rewrites_is_not_read_again(tmp_path, version):
    """0.19 keeps the rows' times, and 0.13 gives them new ones."""
    hermes = RealHermes(tmp_path / "hermes", version)
    reader = Reader(hermes.home / "state.db")
    hermes.write_session("s", [(END - 30 * DAY, "before the first run"), (END - DAY, "read")])
    assert reader.next() == ["read"]
    hermes.write_sessions(
        [
            {"id": "s", "source": "cli", "messages": [(END - 60, "late"), (END + DAY, "new")]},
            {"id": "t", "source": "cli", "messages": [(END - 20 * DAY, "very late")]},
        ]
    )
    hermes.python(
        """
        from unittest import mock
        from hermes_state import SessionDB
        db = SessionDB(home / "state.db")
        with mock.patch("time.time", return_value=given):
            db.replace_messages("s", db.get_messages_as_conversation("s"))
        """,
        END + 2 * DAY,
    )
    assert [reader.next(), reader.next()] == [["very late", "late", "new"], []]


@pytest.mark.parametrize("how", ["in place", "rotation"])
def test_copies_that_keep_their_old_times_are_not_late(tmp_path, how):
    hermes = RealHermes(tmp_path / "hermes")
    reader = Reader(hermes.home / "state.db")
    hermes.write_session("s", [(END - 300 * DAY, "opening"), (END - DAY, "read")])
    assert reader.next() == ["read"]
    hermes.write_session("s", [(END - 60, "late")])
    hermes.python(
        """
        from hermes_state import SessionDB
        db = SessionDB(home / "state.db")
        history = db.get_messages_as_conversation("s")
        if given == "in place":
            db.archive_and_compact("s", history)
        else:
            db.create_session("child", "cli", parent_session_id="s")
            db.replace_messages("child", history)
        """,
        how,
    )
    assert [reader.next(), reader.next()] == [["late"], []]


def test_a_restored_database_uses_ids_again_and_loses_nothing(reader, tmp_path):
    reader.say("backed up", END - 3 * DAY, "s")
    shutil.copy(reader.path, tmp_path / "backup")
    for n in range(5):
        reader.say(f"lost {n}", END - 2 * DAY + 60 * n, "s")
    assert len(reader.next()) == 6
    shutil.copy(tmp_path / "backup", reader.path)
    reader.say("late", END - 60, "s")
    reader.say("new", END + DAY)
    assert [reader.next(), reader.next()] == [["late", "new"], []]


def test_another_database_is_not_backfilled(reader):
    reader.say("ours", END - DAY)
    reader.next()
    reader.create()
    for n in range(9):
        reader.say(f"its past {n}", END - (n + 1) * DAY)
    reader.say("new", END + DAY)
    assert reader.next() == ["new"]
    reader.say("late", END + 2 * DAY)
    assert reader.next() == ["late"]


def test_renumbered_rows_are_not_read_again_even_in_sessions_that_the_mark_has_forgotten(reader, monkeypatch):
    monkeypatch.setattr(bookmark, "_MOST_SESSIONS", 3)
    for n in range(9):
        reader.say(f"said {n}", END - DAY + 60 * n)
    reader.next()
    reader.sql("UPDATE messages SET id = id + 100")
    reader.say("late", END - 60)
    assert reader.next() == ["late"]


@pytest.mark.parametrize("seed", range(10))
def test_any_mix_of_late_rows_rewrites_and_pruning_reads_each_message_once(reader, seed):
    chance, said, read = random.Random(seed), [], []
    reader.next()
    for week in range(6):
        for _ in range(chance.randrange(6)):
            said.append(f"message {len(said)}")
            if chance.random() < 0.3:
                reader.say(said[-1], reader.end - chance.uniform(0, 60 * DAY))
            else:
                reader.say(said[-1], reader.end + 600 * len(said), f"{week // 3}-{chance.randrange(3)}")
        sessions = [name for (name,) in reader.sql("SELECT id FROM sessions ORDER BY id")]
        for name in chance.sample(sessions, len(sessions) // 2):
            for (row,) in reader.sql("SELECT id FROM messages WHERE session_id = ? ORDER BY id", name):
                reader.sql("UPDATE messages SET id = (SELECT max(id) + 1 FROM messages) WHERE id = ?", row)
        read += reader.next()
        for name in chance.sample(sessions, len(sessions) // 4):
            reader.sql("DELETE FROM messages WHERE session_id = ?", name)
    assert sorted(read) == sorted(said)


def test_looking_for_late_rows_costs_the_same_after_a_long_history(reader, monkeypatch):
    steps, connect = [], database.connect

    def counting(*arguments):
        connection = connect(*arguments)
        connection.set_progress_handler(lambda: steps.append(1), 10)
        return connection

    monkeypatch.setattr(database, "connect", counting)
    costs = []
    for size in (6_000, 60_000):
        reader = Reader(reader.path).create()
        reader.say("opening", END - 99 * DAY, "s")
        reader.sql(
            f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {size})
            INSERT INTO messages (session_id, role, content, timestamp)
            SELECT 's', 'user', 'old ' || i, {END - 90 * DAY} + 60 * i FROM n"""
        )
        reader.next()
        reader.say("opening", END - 99 * DAY, "s")
        reader.say("late", END - DAY, "s")
        steps.clear()
        assert reader.next() == ["late"]
        costs.append(len(steps))
    assert 0 < costs[1] <= 1.1 * costs[0]
