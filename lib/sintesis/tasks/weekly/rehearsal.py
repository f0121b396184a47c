"""For `doctor`: all that a weekly run does before it sends, with nothing stored. So it fails where a run would."""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sintesis.agents.source import Source
from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.records import Check, Message, Window
from sintesis.records.candidates import Status
from sintesis.state.database import database_fault
from sintesis.state.state import State
from sintesis.tasks.queue import Queue
from sintesis.tasks.weekly.task import WeeklyTask
from sintesis.tasks.weekly.window import Period, Week, next_period
from sintesis.text.words import count
from sintesis.writing.outside import outside_change


def rehearse(task: WeeklyTask, queue: Queue, database: Path) -> list[Check]:
    """The checks of the setup, with each source really read, and then those of our own state and of the prompt."""

    def attempt(name: str, work: Callable[[], str]) -> Check:
        try:
            return Check.of(name, work)
        except sqlite3.Error as error:
            fault = database_fault(database, error)
            return Check(name, False, fault.problem, fault.remedy)
        except OSError as error:
            return Check(name, False, f"Can't use {error.filename}: {error.strerror}.", "Check it and its permissions.")

    checks, state = task.check_setup(), attempt("state", lambda: _check_state(task.state, database))
    if state.ok:
        names, runs = [source.name for source in task.sources], task.state.runs.find(task.name)
        period = next_period(Week(), names, runs, task.state.cursors, task.settings.digest.days, task.calendar)
        faults = {check.name: check for source in task.sources if not (check := _read(source, period)).ok}
        checks = [faults.get(check.name, check) for check in checks]
    checks.append(state)
    if all(check.ok for check in checks):
        checks.append(attempt("next run", lambda: _dry_run(task, queue)))
    return checks


def _check_state(state: State, database: Path) -> str:
    if not database.exists():
        return "none yet"
    (verdict,) = state.db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.rpartition("\n")[2])
    state.db.conn.execute("BEGIN IMMEDIATE")  # fails if the file is read-only, or another program holds it
    state.db.conn.rollback()
    state.runs.filed()
    state.candidates.having(*Status)
    state.journal.archive.unmentioned()
    return f"{database}: {count(len(state.runs.find()), 'run')}"


def _read(source: Source, period: Period) -> Check:
    """Reading the week finds just the damage that would stop a run, and costs the same however large the file is."""
    check, stretch = source.check(), period.stretches[source.name]
    try:
        if check.ok:
            source.read(Window(stretch.start, period.end), stretch.mark_before)
    except SintesisError as error:
        return Check(check.name, False, error.problem, error.remedy)
    return check


def _dry_run(task: WeeklyTask, queue: Queue) -> str:
    is_queued = task.state.runs.latest(task.name, "queued")  # then a lane may rightly hold the run lock
    for lock in [queue.writer.lock] if is_queued else [queue.lock, queue.writer.lock]:
        if lock.exists():
            with hold(lock, queue.writer.lock_seconds):
                pass
    task.check(Week())
    outside_change(task.stores, task.state.journal)
    run, asked = task.prepare(Week())
    digests = asked.material.digests
    if not digests:  # a broken template would show only in the first week that has a message
        sample = Message(0, "sample", "cli", time.time(), "A sample message.", "m1")
        digests = [replace(task.digest(Week())[2].shown, messages=[sample])]
    for number, digest in enumerate(digests, 1):
        queue.jobs.templates.render(task.name, digest, "sample", part=number, parts=len(digests), **asked.context)
    return f"would read {count(run.messages_in_window, 'message')}"
