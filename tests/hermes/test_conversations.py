"""Reading state.db. Real Hermes writes the databases; SQL adds only damage and what later releases store."""

import os
import sqlite3
from contextlib import closing

import pytest

from sintesis import limits
from sintesis.agents import database
from sintesis.agents.hermes import conversations
from sintesis.agents.hermes.conversations import check_database, read_messages
from sintesis.errors import SintesisError
from sintesis.records import DAY, Window
from support.real_hermes import FULL, VERSIONS, RealHermes

END = 1_780_000_000.0
WEEK = Window(END - 7 * DAY, END)
OLD, NOW = END - 20 * DAY, END - DAY


@pytest.fixture(params=VERSIONS)
def any_hermes(request, tmp_path):
    return RealHermes(tmp_path / "my hermes #1?%20", request.param)


@pytest.fixture
def hermes(tmp_path):
    return RealHermes(tmp_path / "hermes")


def read(hermes, sources=(), window=WEEK):
    return read_messages(hermes.home / "state.db", window, sources, [])


def texts(hermes, **options):
    return [message.text for message in read(hermes, **options).messages]


def session(name, *messages, source="cli", at=NOW, **details):
    return {"id": name, "source": source, "messages": [(at + n, text) for n, text in enumerate(messages)], **details}


def sql(hermes, script):
    with closing(sqlite3.connect(hermes.home / "state.db")) as connection:
        connection.executescript(script)


def test_the_window_goes_by_each_messages_time_and_leaves_the_file_alone(any_hermes):
    times = [OLD, WEEK.start, WEEK.start + 1, END, END + 1]
    ids = any_hermes.write_session("long", [(time, f"at {n}") for n, time in enumerate(times)], source="tui")
    between = any_hermes.write_session("short", [(NOW, "between")])
    before = (any_hermes.home / "state.db").read_bytes()
    assert [(m.id, m.session, m.source, m.time, m.text) for m in read(any_hermes).messages] == [
        (ids[2], "long", "tui", WEEK.start + 1, "at 2"),
        (between[0], "short", "cli", NOW, "between"),
        (ids[3], "long", "tui", END, "at 3"),
    ]
    assert "2 sessions, schema" in check_database(any_hermes.home / "state.db")
    assert (any_hermes.home / "state.db").read_bytes() == before


def test_machines_are_left_out_and_unknown_sources_are_read(any_hermes):
    sources = ["cron", "subagent", "sintesis-probe", "webhook", "Discord", "my-own-app"]
    any_hermes.write_sessions([session(name, f"from {name}", source=name) for name in sources])
    assert texts(any_hermes) == ["from Discord", "from my-own-app"]
    assert texts(any_hermes, sources=["discord", "tui"]) == ["from Discord"]
    assert texts(any_hermes, sources=["Webhook"]) == ["from webhook"]


def test_a_subagents_task_is_not_the_users_even_under_the_users_source(any_hermes):
    any_hermes.write_sessions(
        [
            session("main", "find me a flat"),
            session("marked", "Search listings", parent_session_id="main", model_config={"_delegate_from": "main"}),
            session("unmarked", "The user wants two rooms", parent_session_id="main"),
            session("rotated", "and near a park", parent_session_id="main", at=NOW + 60),
        ]
    )
    any_hermes.python(
        """
        from unittest import mock
        from hermes_state import SessionDB
        arguments = json.dumps({"tasks": [{"goal": "The user wants two rooms"}]})
        calls = [{"function": {"name": "delegate_task", "arguments": arguments}}]
        with mock.patch("time.time", return_value=given):
            SessionDB(home / "state.db").append_message("main", "assistant", "", tool_calls=calls)
        """,
        NOW + 30,
    )
    assert texts(any_hermes) == ["find me a flat", "and near a park"]


def test_a_photos_caption_is_read_however_large_the_photo(any_hermes):
    photo = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 2 * limits.MESSAGE_BYTES}}
    any_hermes.write_sessions([session("s", [{"type": "text", "text": "My dog Rex 🐕"}, photo], [photo])])
    assert texts(any_hermes) == ["My dog Rex 🐕"]


def test_a_message_stored_55_times_counts_once_at_its_first_date(any_hermes):
    copies = [f"[Tue 2026-05-26 13:40:{n:02} CEST] I am vegan" for n in range(55)]
    ids = any_hermes.write_sessions([session("s", *copies), session("another", "I am vegan", at=NOW + 99)])
    assert [(m.id, m.time) for m in read(any_hermes).messages] == [(ids[0], NOW), (ids[-1], NOW + 99)]


def test_copies_through_rotations_and_branches_are_not_this_weeks(any_hermes):
    any_hermes.write_sessions(
        [
            session("root", "first", "second", at=OLD),
            session("child", "first", "third", parent_session_id="root", at=OLD + DAY),
            session("grandchild", "first", "second", "third", "new", parent_session_id="child"),
            session("branch", "third", "new", "newer", parent_session_id="child", at=NOW + 60),
            session("reset", "first", parent_session_id="root", model_config={"_reset_from": "root"}, at=NOW + 99),
        ]
    )
    found = [(message.session, message.text) for message in read(any_hermes).messages]
    assert found == [("root", "new"), ("root", "newer"), ("reset", "first")]


def test_in_place_compaction_keeps_history_and_undo_does_not(hermes):
    hermes.write_session("s", [(OLD, "old"), (NOW, "summarised"), (NOW + 1, "carried")])
    hermes.python(
        """
        from unittest import mock
        from hermes_state import SessionDB
        db = SessionDB(home / "state.db")
        with mock.patch("time.time", return_value=given):
            kept = ["old", "[CONTEXT COMPACTION] The user lives in Oslo.", "carried"]
            db.archive_and_compact("s", [{"role": "user", "content": text} for text in kept])
            db.rewind_to_message("s", db.append_message("s", "user", "taken back"))
            db.append_message("s", "user", "chatter", observed=True)
            db.append_message("s", "user", "clean", api_content="clean, and recalled memory", timestamp=given + 9)
        """,
        NOW + 60,
    )
    assert [(m.text, m.time) for m in read(hermes).messages] == [
        ("summarised", NOW),
        ("carried", NOW + 1),
        ("clean", NOW + 69),
    ]


@pytest.mark.real
@pytest.mark.parametrize("how", ["in place", "rotation", "branch"])
def test_the_real_compressor_and_branch_command_add_no_message(tmp_path, how):
    hermes = RealHermes(tmp_path / "hermes", FULL)
    said = [(OLD + n * DAY, f"Fact number {n}. " + "More words. " * 400 + "End.") for n in range(18)]
    hermes.write_session("s", said)
    hermes.python(
        """
        from unittest import mock
        from agent.context_compressor import SUMMARY_PREFIX, ContextCompressor
        from hermes_cli.cli_commands_mixin import CLICommandsMixin
        from hermes_state import SessionDB

        how, now = given
        db = SessionDB(home / "state.db")
        history = [{"role": m["role"], "content": m["content"]} for m in db.get_messages("s")]
        compressor = ContextCompressor("scripted", protect_last_n=14, quiet_mode=True, config_context_length=64_000)
        compressor._generate_summary = lambda *_, **__: SUMMARY_PREFIX + "\\nThe user lives in Oslo."
        compressed = compressor.compress(history, current_tokens=60_000)
        assert len(compressed) < len(history)
        with mock.patch("time.time", return_value=now):
            if how == "in place":
                db.archive_and_compact("s", compressed)
            elif how == "rotation":
                db.end_session("s", "compression")
                db.create_session("child", "cli", parent_session_id="s")
                db.replace_messages("child", compressed)
            else:
                shell = mock.Mock(conversation_history=history, _session_db=db, session_id="s", agent=None)
                shell.configure_mock(model="scripted", max_turns=9, reasoning_config=None)
                CLICommandsMixin._handle_branch_command(shell, "/branch other")
        assert db.message_count() > len(history) + 4
        """,
        [how, NOW],
    )
    assert [(m.time, m.text) for m in read(hermes).messages] == [item for item in said if item[0] > WEEK.start]


def test_what_later_releases_store_is_understood(hermes):
    hermes.write_session("s", [(NOW, "carried"), (NOW + 1, "switched"), (NOW + 2, "steered"), (END + 9, "carried")])
    sql(
        hermes,
        f"""ALTER TABLE messages ADD COLUMN display_kind TEXT;
        UPDATE messages SET display_kind = 'model_switch' WHERE content = 'switched';
        UPDATE messages SET display_kind = 'steer' WHERE content = 'steered';
        UPDATE messages SET active = 0 WHERE timestamp = {NOW};""",
    )
    assert texts(hermes) == ["carried", "steered"]


def test_reading_while_hermes_writes_sees_a_whole_prefix_and_never_blocks_it(any_hermes):
    any_hermes.write_session("s", [(NOW, "message 0")])
    writer = any_hermes.start(
        """
        import itertools, time
        from hermes_state import SessionDB
        db = SessionDB(home / "state.db")
        for result in itertools.count(1):
            db.append_message("s", "user", f"message {result}")
            time.sleep(0.002)
            if (home / "stop").exists():
                break
        """
    )
    always, sizes = Window(OLD, 1e10), set()
    try:
        while len(sizes) < 20 and writer.poll() is None:
            found = texts(any_hermes, window=always)
            assert found == [f"message {n}" for n in range(len(found))]
            sizes.add(len(found))
    finally:
        (any_hermes.home / "stop").touch()
        output, errors = writer.communicate(timeout=60)
    assert writer.returncode == 0, errors
    assert len(texts(any_hermes, window=always)) == int(output) + 1


def test_bad_and_oversized_rows_are_counted_and_skipped(any_hermes):
    rows = ["good", "text time", "huge time", "bytes", "json", "half", "null", "é" * (limits.MESSAGE_BYTES // 2 + 1)]
    any_hermes.write_sessions([session("s", *rows, parent_session_id=None)])
    half = (b'\0json:[{"type": "text", "text": "half \\ud83d"}, 7, {"type": "text"}]').hex()
    sql(
        any_hermes,
        f"""UPDATE messages SET timestamp = 'yesterday' WHERE content = 'text time';
        UPDATE messages SET timestamp = 1e300 WHERE content = 'huge time';
        UPDATE messages SET content = CAST(x'fffe41' AS TEXT) WHERE content = 'bytes';
        UPDATE messages SET content = CAST(x'006a736f6e3a5b7b' AS TEXT) WHERE content = 'json';
        UPDATE messages SET content = CAST(x'{half}' AS TEXT) WHERE content = 'half';
        UPDATE messages SET content = NULL WHERE content = 'null';
        UPDATE sessions SET parent_session_id = id, model_config = '{{', started_at = 'once';""",
    )
    reading = read(any_hermes)
    assert ([m.text for m in reading.messages], reading.bad_rows, reading.oversized) == (["good", "half ?"], 4, 1)


@pytest.mark.parametrize("ask", [check_database, lambda path: read_messages(path, WEEK, [], [])], ids=["check", "read"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [("missing", "no database"), ("empty", "no table"), ("junk", "damaged"), ("cut", "damaged"), ("locked", "locked")],
)
def test_an_unusable_database_is_an_error_and_not_a_quiet_week(hermes, monkeypatch, ask, fault, cause):
    monkeypatch.setattr(database, "_READ_WAIT_SECONDS", 0.05)
    path = hermes.home / "state.db"
    if fault != "missing":
        hermes.write_sessions([session("s", "hello")])
        data = path.read_bytes()
        path.write_bytes({"empty": b"", "junk": b"not a database" * 99, "cut": data[: len(data) // 2]}.get(fault, data))
    with closing(sqlite3.connect(path if fault == "locked" else ":memory:")) as holder:
        holder.executescript("PRAGMA journal_mode = delete; BEGIN EXCLUSIVE")
        with pytest.raises(SintesisError) as caught:
            ask(path)
    assert str(path) in caught.value.problem
    assert cause in caught.value.problem
    assert path.exists() == (fault != "missing")


def test_a_folder_where_side_files_cant_be_made_is_still_read(hermes):
    hermes.write_sessions([session("s", "hello")])
    hermes.home.chmod(0o555)
    if os.access(hermes.home, os.W_OK):  # the superuser may write anywhere, so block the log's name instead
        (hermes.home / "state.db-wal").symlink_to(hermes.home / "no" / "such" / "folder")
    try:
        assert texts(hermes) == ["hello"]
    finally:
        hermes.home.chmod(0o755)


@pytest.mark.parametrize("sessions", [1, 20], ids=["one endless session", "many sessions"])
@pytest.mark.parametrize("source", ["cli", "telegram"])
def test_the_work_follows_the_week_and_not_the_history(any_hermes, monkeypatch, sessions, source):
    """Counts SQLite's steps, which unlike time are the same on every run."""
    names = [f"s{n}" for n in range(sessions)]
    any_hermes.write_sessions([session(name, "an opening", at=OLD - 99 * DAY) for name in names])
    any_hermes.write_session("s0", [(NOW, "an opening"), (NOW + 1, "old 1"), (NOW + 2, "new")])
    sql(any_hermes, f"UPDATE sessions SET source = '{source}', user_id = '7'")
    monkeypatch.setattr(conversations, "_SPARE_ROWS_IN_ALL", 100)
    steps, connect = [], database.connect

    def counting(*arguments):
        connection = connect(*arguments)
        connection.set_progress_handler(lambda: steps.append(1), 10)
        return connection

    monkeypatch.setattr(database, "connect", counting)
    costs = []
    for first, last in ((1, 3_000), (3_001, 30_000)):
        sql(
            any_hermes,
            f"""WITH RECURSIVE n(i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM n WHERE i < {last})
            INSERT INTO messages (session_id, role, content, timestamp)
            SELECT 's' || ((i - 1) % {sessions}), 'user', 'old ' || i, {OLD} - i FROM n""",
        )
        steps.clear()
        assert texts(any_hermes) == ["new"]
        costs.append(len(steps))
    assert 0 < costs[1] <= 1.1 * costs[0]
