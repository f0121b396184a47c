"""The one module that changes memory.

A change is journalled in our database, then written, then marked done. One that is found still pending, after an
error or a kill, is rolled back.
"""

import logging
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from sintesis.agents.hermes.facts import FactWriter
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.records import FACTS, MEMORY, USER
from sintesis.records.changes import Change, Rewrite, Step
from sintesis.state.journal import Journal
from sintesis.textfile import write_atomically
from sintesis.writing.history import History
from sintesis.writing.outside import outside_change
from sintesis.writing.revert import reverted

log = logging.getLogger(__name__)


class Writer:
    """Its methods are called under the change lock, which keeps our own processes apart."""

    def __init__(self, stores: Stores, journal: Journal, history: History, lock_seconds: float) -> None:
        self._stores = stores
        self._journal = journal
        self._history = history
        self._lock_seconds = lock_seconds

    def apply(self, touches: Collection[str], plan: Callable[[], Change]) -> Change:
        """Call `plan` once Hermes's locks are held, so that it reads what Hermes last wrote, and carry it out."""
        pending = None
        for store in {MEMORY, USER}.intersection(touches):  # before a lock file could create a mistyped home
            self._stores.require(store)
        with self._file_locks(touches):
            try:
                with self._facts(touches) as facts:
                    change = _with_rows(plan(), facts)
                    self._observe()
                    pending = self._journal.begin(change, time.time())
                    for rewrite in pending.trash + pending.rewrites:
                        self._write(rewrite, rewrite.after)
                    for step in pending.steps:
                        _write_fact(step, facts)
                self._journal.finish(pending)
            except BaseException as error:
                if pending:
                    self._abandon(pending, error)
                raise
        self.update_history()
        return pending

    def observe(self) -> None:
        """Record what others have changed since we last looked."""
        self._observe()
        self.update_history()

    def recover(self) -> None:
        for change in self._journal.pending():
            with self._file_locks(change.stores):
                self._roll_back(change)
            log.warning("An interrupted change (%s) was rolled back. Run that command again.", change.summary)
        self.update_history()

    def update_history(self) -> None:
        """The change itself is safe by now, so a failure here only delays its commit."""
        try:
            if not self._history.exists:
                self._journal.mark_all_uncommitted()
            for change in self._journal.uncommitted():
                self._history.record(change)
                self._journal.mark_committed(change)
        except (SintesisError, OSError, sqlite3.Error) as error:
            log.warning("The git history is not up to date; the next command tries again. %s", error)

    def _observe(self) -> None:
        if change := outside_change(self._stores, self._journal):
            self._journal.record(change, time.time())

    def _abandon(self, change: Change, error: BaseException) -> None:
        outcome = "Nothing was changed."
        try:
            if change.id not in (pending.id for pending in self._journal.pending()):
                return
            self._roll_back(change)
        except (SintesisError, OSError, sqlite3.Error):
            outcome = "The next command will roll the change back."
        if isinstance(error, SintesisError):
            raise SintesisError(f"{error.problem} {outcome}", error.remedy) from error
        if isinstance(error, OSError | sqlite3.Error):
            raise SintesisError(
                f"The change could not be written: {error}. {outcome}",
                "Free some disk space, check the folder's permissions, and run the command again.",
            ) from error

    def _roll_back(self, change: Change) -> None:
        for rewrite in change.rewrites:
            current = self._stores.read(rewrite.store)
            if (old := reverted(rewrite, current, strict=False)) != current:
                self._write(rewrite, old)
        with self._facts(change.stores) as facts:
            for step in reversed(change.steps):
                _write_fact(step.reversed(""), facts)
        for rewrite in change.trash:
            self._write(rewrite, None)
        for rewrite in change.trash + change.rewrites:
            for staged in self._stores.path(rewrite.store).resolve().parent.glob(".sintesis-*.tmp"):
                staged.unlink()
        for bundle in {Path(rewrite.store).parent for rewrite in change.trash}:
            with suppress(OSError):  # the trash stays if it holds anything else
                bundle.rmdir()
                bundle.parent.rmdir()
        self._journal.drop(change)

    def _write(self, rewrite: Rewrite, content: str | None) -> None:
        path = self._stores.path(rewrite.store)
        if content is None:
            path.resolve().unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content, rewrite.mode)

    @contextmanager
    def _file_locks(self, touches: Collection[str]) -> Iterator[None]:
        with ExitStack() as locks:
            for path in (self._stores.path(store) for store in (MEMORY, USER) if store in touches):
                locks.enter_context(hold(path.with_name(path.name + ".lock"), self._lock_seconds))
            yield

    def _facts(self, touches: Collection[str]) -> AbstractContextManager[FactWriter | None]:
        store = self._stores.fact_store
        return store.transaction(self._lock_seconds) if store and FACTS in touches else nullcontext()


def _with_rows(change: Change, facts: FactWriter | None) -> Change:
    """Keep the whole row of each fact that will go, so that it can come back as it was."""
    steps = [
        replace(step, row=facts.snapshot(step.old)) if facts and step.store == FACTS and step.old else step
        for step in change.steps
    ]
    return replace(change, steps=steps)


def _write_fact(step: Step, facts: FactWriter | None) -> None:
    """Safe to repeat, as a roll-back may have to."""
    if step.store != FACTS or not facts:
        return
    if step.old:
        facts.remove(step.old)
    if step.new and step.new_row:
        facts.restore(step.new_row)
    elif step.new:
        facts.add(step.new, (step.row["row"].get("category") if step.row else None) or "general")
