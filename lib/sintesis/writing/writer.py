"""The one module that changes memory.

A change is journalled in our database, then written, then marked done. One that is found still pending, after an
error or a kill, is rolled back.
"""

import logging
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis.agents.store import write_file
from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.records import StoreId
from sintesis.records.changes import Change, Plan
from sintesis.state.journal import Journal
from sintesis.writing.history import History
from sintesis.writing.outside import outside_change
from sintesis.writing.plan import Planner

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Writer:
    """Call its methods inside `changing`."""

    planner: Planner
    journal: Journal
    history: History
    lock: Path
    lock_seconds: float

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keep our other processes away from memory and from decisions. Never hold it while waiting for a person."""
        with hold(self.lock, self.lock_seconds):
            for change in self.journal.pending():
                with self._locked(change.stores):
                    self._roll_back(change)
                summary = self.planner.redactor(change.summary)
                log.warning("An interrupted change (%s) was rolled back. Run that command again.", summary)
            self.update_history()
            yield

    def apply(self, touches: Collection[StoreId], plan: Callable[[], Change]) -> Change:
        """Call `plan` once the agents' locks are held, so that it reads what they last wrote, and carry it out."""
        with self._locked(touches):
            change = plan()
            for store in change.stores:
                self.planner.stores[store].require_enabled()
            self._record_outside()
            change = self.journal.begin(change, time.time())
            try:
                for file in change.trash:
                    write_file(Path(file.store), file)
                self._write(Plan(change.steps, change.rewrites))
                self.journal.finish(change)
            except BaseException as error:
                self._abandon(change, error)
                raise
        self.update_history()
        return change

    def observe(self) -> None:
        """Record what others have changed since we last looked."""
        self._record_outside()
        self.update_history()

    def update_history(self) -> None:
        """The change itself is safe by now, so a failure here only delays its commit."""
        try:
            if not self.history.exists:
                self.journal.mark_all_uncommitted()
            for change in self.journal.uncommitted():
                self.history.record(change)
                self.journal.mark_committed(change)
        except (SintesisError, OSError, sqlite3.Error) as error:
            log.warning("The git history is not up to date; the next command tries again. %s", error)

    def _record_outside(self) -> None:
        if change := outside_change(self.planner.stores, self.journal):
            self.journal.record(change, time.time())

    def _abandon(self, change: Change, error: BaseException) -> None:
        outcome = "Nothing was changed."
        try:
            if change.id not in (pending.id for pending in self.journal.pending()):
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
        self._write(self.planner.revert(change, "", strict=False))
        for file in change.trash:
            write_file(Path(file.store), replace(file, after=None))
        for bundle in {Path(file.store).parent for file in change.trash}:
            with suppress(OSError):  # the trash stays if it holds anything else
                bundle.rmdir()
                bundle.parent.rmdir()
        self.journal.drop(change)

    def _write(self, plan: Plan) -> None:
        for store, part in self.planner.divide(plan).items():
            store.write(part)

    @contextmanager
    def _locked(self, touches: Collection[StoreId]) -> Iterator[None]:
        """In the order of the stores, so that two processes can't each hold what the other waits for."""
        stores = self.planner.stores
        with ExitStack() as locks:
            for store in dict.fromkeys(stores[name] for name in (*stores.lists, *sorted(touches)) if name in touches):
                locks.enter_context(store.locked(self.lock_seconds))
            yield
