"""An error, a full disk or a real SIGKILL at each write step, in a forked process."""

import errno
import itertools
import os
import shutil
import signal
import sqlite3
import sys
import traceback
from contextlib import closing

import pytest

from ratify.rig import MEMORY, USER

RATIFY = ("ratify", "A1", "A3", "B1", "B2", "--reject", "A2")
UNHARMED, CRASHED = 77, 78
# sqlite's own transactions are atomic, so a statement is a step only if it commits or writes to the fact store.
_SQL_STEPS = ("COMMIT", "INSERT INTO facts (", "DELETE FROM facts ")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


class Saboteur:
    """`kill` and `error` strike once, at the given step. `full disk` fails every step from there on but a deletion."""

    def __init__(self, fault, step):
        self.fault, self.left = fault, step

    def install(self):
        saboteur, connect, fsync = self, sqlite3.connect, os.fsync

        class Connection(sqlite3.Connection):
            def execute(self, sql, *values):
                is_step = sql.startswith(_SQL_STEPS) and self.total_changes + (sql != "COMMIT")
                if is_step and saboteur.strikes():
                    raise sqlite3.OperationalError("database or disk is full")
                return super().execute(sql, *values)

        def audit(event, _):
            if event in ("tempfile.mkstemp", "os.rename", "subprocess.Popen"):
                self.step()

        sqlite3.connect = lambda *args, **options: connect(*args, **options, factory=Connection)
        os.fsync = lambda handle: self.step() or fsync(handle)
        sys.addaudithook(audit)

    def step(self):
        if self.strikes():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def strikes(self):
        self.left -= 1
        if self.left == 0 and self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        return self.left == 0 or (self.left < 0 and self.fault == "full disk")


def sabotaged(home, fault, step, *args):
    """The exit status, or UNHARMED if the command has fewer steps."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = CRASHED
    try:
        (saboteur := Saboteur(fault, step)).install()
        code = home.cli(*args, expect=None).code
        code = UNHARMED if saboteur.left > 0 else code
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def everything(home):
    """Both files, the fact store and our state, once the next command has run."""
    record = home.cli("status", "--json").json["weeks"]
    with closing(sqlite3.connect(home.ours / "sintesis.db")) as db:
        queries = ("id, status FROM changes", "text, fate FROM archive", "store, text, went FROM entries")
        state = [db.execute(f"SELECT {query}").fetchall() for query in queries]
    commits = [line for line in home.git("log", "--format=%s").splitlines() if line.startswith("Change")]
    return home.memory()[0], sorted(home.facts()), record, state, commits, home.git("show", "HEAD:USER.md")


def stop_between_the_files(home, folder):
    for step in itertools.count(1):
        shutil.rmtree(folder, ignore_errors=True)
        copy = home.copy_to(folder)
        assert sabotaged(copy, "kill", step, *RATIFY) == -signal.SIGKILL
        if copy.entries("user") != USER:
            break
    assert copy.entries("memory") == MEMORY
    return copy


@pytest.mark.parametrize(
    ("command", "fault"), [(RATIFY, "kill"), (RATIFY, "error"), (RATIFY, "full disk"), (("undo",), "kill")]
)
def test_a_fault_at_any_write_step_leaves_everything_old_or_everything_new(fact_week, tmp_path_factory, command, fault):
    if command != RATIFY:
        fact_week.cli(*RATIFY)
    old, rows = everything(fact_week), fact_week.fact_rows()
    finished = fact_week.copy_to(tmp_path_factory.mktemp("finished"))
    finished.cli(*command)
    new, outcomes = everything(finished), []
    for step in itertools.count(1):
        home = fact_week.copy_to(tmp_path_factory.mktemp("fault"))
        if (code := sabotaged(home, fault, step, *command)) == UNHARMED:
            break
        if fault == "error" and code:
            assert home.memory() == fact_week.memory(), f"step {step} was not rolled back at once"
        now = everything(home)
        assert now in {0: [new], 1: [old], -signal.SIGKILL: [old, new]}[code], f"step {step}"
        assert now == new or home.fact_rows() == rows
        outcomes.append(now == new)
        shutil.rmtree(home.folder)
    assert outcomes.count(False) >= 12 and outcomes.count(True) >= 2


def test_a_kill_during_the_roll_back_is_survived_too(fact_week, tmp_path_factory):
    old = everything(fact_week)
    stopped = stop_between_the_files(fact_week, tmp_path_factory.mktemp("stopped"))
    for step in itertools.count(1):
        home = stopped.copy_to(tmp_path_factory.mktemp("fault"))
        if sabotaged(home, "kill", step, "status") == UNHARMED:
            break
        assert everything(home) == old, f"step {step}"
    assert step > 4


def test_the_roll_back_says_so_keeps_what_hermes_wrote_since_and_allows_a_retry(fact_week, tmp_path_factory):
    home = stop_between_the_files(fact_week, tmp_path_factory.mktemp("stopped"))
    home.remember("user", *home.entries("user"), "Has a cat.")
    assert "was rolled back" in home.cli("status").err
    assert home.entries("user") == [*USER, "Has a cat."]
    assert home.cli(*RATIFY, "--json").json["status"] == "applied"


def test_a_fact_store_that_has_gone_does_not_block_the_roll_back(fact_week, tmp_path_factory):
    home = stop_between_the_files(fact_week, tmp_path_factory.mktemp("stopped"))
    for path in home.hermes.glob("memory_store.db*"):
        path.unlink()
    home.cli("status")
    assert home.entries("user") == USER
