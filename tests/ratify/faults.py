"""Runs the real command in a forked process, with an error, a full disk or a real SIGKILL at a chosen step."""

import errno
import os
import signal
import sqlite3
import sys
import traceback
from pathlib import Path

import pytest

UNHARMED, CRASHED = 77, 78
# sqlite's own transactions are atomic, so a statement is a step only if it commits or writes to the fact store.
_SQL_STEPS = ("COMMIT", "INSERT INTO facts (", "DELETE FROM facts ")
_SQL_WRITES = ("INSERT", "UPDATE", "DELETE")
_DISK_EVENTS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "subprocess.Popen")
FORKING = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


class Saboteur:
    """`error` strikes once, at the given step. `full disk` fails every step from there on but a deletion."""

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
        return self.left == 0 or (self.left < 0 and self.fault == "full disk")


class Killer:
    """Kills just before the given one of the calls that change what is on disk, or of those that `only` picks."""

    def __init__(self, step=1, only=lambda event, paths: True):
        self.left, self.only = step, only

    def install(self):
        connect = sqlite3.connect

        def traced(*args, **options):
            connection = connect(*args, **options)
            connection.set_trace_callback(lambda sql: self.on_statement(connection, sql))
            return connection

        sqlite3.connect = traced
        sys.addaudithook(self.on_event)

    def on_statement(self, connection, sql):
        is_own_transaction = not connection.in_transaction and sql.lstrip().upper().startswith(_SQL_WRITES)
        if sql.startswith("COMMIT") or is_own_transaction:
            self.step("commit", [])

    def on_event(self, event, args):
        is_writing = event == "open" and args[2] & os.O_CREAT and not str(args[0]).endswith(".lock")
        is_idle = event == "os.mkdir" and Path(args[0]).exists()
        if (event in _DISK_EVENTS or is_writing) and not is_idle and "__pycache__" not in str(args[0]):
            self.step(event, [str(path) for path in args[:2]])

    def step(self, event, paths):
        if self.only(event, paths):
            self.left -= 1
            if self.left == 0:
                os.kill(os.getpid(), signal.SIGKILL)


def before_rename(ending):
    return Killer(only=lambda event, paths: event == "os.rename" and paths[1].endswith(ending))


def killed(home, killer, *args):
    """Whether the command came as far as the kill."""
    code = sabotaged(home, killer, *args)
    assert code in (UNHARMED, -signal.SIGKILL)
    return code != UNHARMED


def sabotaged(home, saboteur, *args):
    """The exit status, or UNHARMED if the command has fewer steps."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = CRASHED
    try:
        saboteur.install()
        code = home.cli(*args, expect=None).code
        code = UNHARMED if saboteur.left > 0 else code
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)
