"""`doctor` fails wherever `run` would, and a full disk is told once a day."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest

from sintesis.locks import hold
from support.home import empty_answer, snapshot
from support.model_server import ModelServer, refusal


@pytest.fixture
def home(home):
    """One run has been made, and there is more to read."""
    home.configure('lane = "manual"\nlock_seconds = 0.05')
    home.remember("memory", "Code freeze until 2020-01-05.")
    assert home.cli("run", "--json").json["status"] == "reported"
    home.say("I keep bees.", at=time.time())
    return home


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def spoil_page_with(path, words):
    data = bytearray(path.read_bytes())
    start = data.index(words) // 4096 * 4096
    data[start : start + 4096] = b"\x07" * 4096
    path.write_bytes(data)


def damaged_messages(home, _):
    for number in range(30):
        home.say(f"note {number} " + "about the garden " * 40, at=time.time())
    spoil_page_with(home.hermes / "state.db", b"note 12 ")


def template(text):
    def write(home, _):
        (home.ours / "prompts").mkdir()
        (home.ours / "prompts" / "weekly.j2").write_text(text)

    return write


def locked_state(home, stack):
    stack.enter_context(closing(sqlite3.connect(home.ours / "sintesis.db"))).execute("BEGIN IMMEDIATE")


FAULTS = {
    "Hermes's messages": ("database", damaged_messages),
    "a page of ours": ("state", lambda home, _: spoil_page_with(home.ours / "sintesis.db", b'"category":"B"')),
    "a run of ours": ("state", lambda home, _: sql(home.ours / "sintesis.db", "UPDATE runs SET data = '{'")),
    "our database is held": ("state", locked_state),
    "a template's syntax": ("next run", template("{% for %}")),
    "a template's names": ("next run", template("{% for m in messages %}{{ m.words }}{% endfor %}")),
    "the diary": ("next run", lambda home, _: (home.ours / "diary.md").write_bytes(b"\xff\xfe")),
    "the run lock": ("next run", lambda home, stack: stack.enter_context(hold(home.ours / "run.lock", 0))),
    "the change lock": ("next run", lambda home, stack: stack.enter_context(hold(home.ours / "change.lock", 0))),
    "the jobs' folder": ("home", lambda home, _: (home.ours / "jobs").symlink_to(home.folder / "unmounted")),
}


def failures(home):
    return [check["name"] for check in home.cli("doctor", "--json", expect=1).json["checks"] if not check["ok"]]


@pytest.mark.parametrize("fault", FAULTS)
def test_what_stops_a_run_fails_a_check(home, fault):
    name, cause = FAULTS[fault]
    with ExitStack() as stack:
        cause(home, stack)
        assert failures(home) == [name]
        home.cli("run", expect=1)


def test_a_broken_template_is_found_in_a_quiet_week(home):
    sql(home.hermes / "state.db", "DELETE FROM messages")
    FAULTS["a template's names"][1](home, None)
    assert failures(home) == ["next run"]


def test_a_usage_limit_fails_it(home):
    with ModelServer(lambda request: refusal(429, "slow down", Retry_After=5 * 3600)) as server:
        home.use_model(server)
        home.cli("run", expect=1)
        assert failures(home) == ["next run"]


def test_a_sound_home_passes_and_is_left_as_it_was(home):
    before = snapshot(home.ours)
    assert "would read 1 message" in home.cli("doctor").out
    assert snapshot(home.ours) == before


# With a file size limit of nothing, every write fails as on a full disk, while empty files can still be made.
TICKS = """
import json, resource, sys, time
from sintesis import Sintesis
from sintesis.errors import SintesisError
start, told = time.time(), []
for hour in [*range(0, 52, 4), None]:
    time.time = lambda: start + 3600 * (hour if hour is not None else 53)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0 if hour is not None else -1, -1))
    try:
        status = Sintesis().tick().status
    except SintesisError:
        told.append(hour)
print(json.dumps([told, status]))
"""


def test_on_a_full_disk_a_tick_complains_once_a_day_and_then_catches_up(home):
    sql(home.ours / "sintesis.db", "DELETE FROM cursors; UPDATE runs SET data = json_set(data, '$.started', 1)")
    with ModelServer(empty_answer) as server:
        home.use_model(server)
        done = subprocess.run([sys.executable, "-B", "-c", TICKS], env=home.env, capture_output=True, text=True)
        assert (done.stderr, json.loads(done.stdout)) == ("", [[0, 24, 48], "reported"])
        assert ["I keep bees." in chat.prompt for chat in server.chats] == [True]
