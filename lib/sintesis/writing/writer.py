"""The one module that changes memory.

A change is journalled in our database, then staged, then written, then marked done. One that is found still pending,
after an error or a kill, is recovered: the writes that it had made, and only those, are taken back.
"""

import logging
import secrets
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.records import StoreId
from sintesis.records.changes import Change, Landed, Plan, Progress
from sintesis.state.journal import Journal
from sintesis.translation import Phrase
from sintesis.writing import trash
from sintesis.writing.history import History
from sintesis.writing.losses import look_at_notes
from sintesis.writing.moves import Moves
from sintesis.writing.outside import outside_change
from sintesis.writing.plan import Planner
from sintesis.writing.recovery import find_landed, in_doubt, recovery_for, written_part

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Writer:
    """Call its methods inside `changing`."""

    planner: Planner
    journal: Journal
    history: History
    moves: Moves
    lock: Path
    lock_seconds: float

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keep our other processes away from memory and from decisions. Never hold it while waiting for a person."""
        with hold(self.lock, self.lock_seconds):
            for change in self.journal.pending():
                recovery = self._recover(change)
                told = [
                    f"{recovery.summary}.",
                    *map(str, recovery.notes),
                    "Run that command again if you still want it.",
                ]
                log.warning("%s", self.planner.redactor(" ".join(told)))
            self.update_history()
            yield

    def apply(self, touches: Collection[StoreId], plan: Callable[[], Change]) -> Change:
        """Call `plan` once the agents' locks are held, so that it reads what they last wrote, and carry it out."""
        begun = None
        try:
            with self._locked(touches):
                change = plan()
                change = replace(change, trash=[f for f in change.trash if self._keeps_trash(Path(f.store).parents[2])])
                for store in change.stores:
                    self.planner.stores[store].require_enabled()
                self._record_outside()
                self._record_losses(change.stores)
                begun = self._begin(change)
                change = self._carry_out(begun)
        except BaseException as error:
            if begun:  # the locks are released by now, and with them whatever a database had not committed
                self._abandon(error)
            raise
        self.update_history()
        return change

    def observe(self) -> None:
        """Record what others have changed since we last looked."""
        self._record_outside()
        self._record_losses(None)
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

    def _keeps_trash(self, folder: Path) -> bool:
        owners = [each for each in self.planner.stores.agent_folders if each.path == folder]
        return not owners or any(each.keeps_trash for each in owners)

    def _record_outside(self, only: Collection[StoreId] | None = None) -> None:
        if change := outside_change(self.planner.stores, self.journal, only):
            self.journal.record(change, time.time())

    def _record_losses(self, only: Collection[StoreId] | None) -> None:
        """A change looks only at its own notes, since there may be thousands."""
        if (found := look_at_notes(self.planner.stores, self.journal, only)).contents:
            # A note that has been seen is not searched for secrets again, so their prints are kept first.
            self.planner.redactor.learn(filter(None, found.contents.values()))
            with self.journal.atomic():
                for change in found.changes:
                    self.journal.record(change, time.time())
                self.journal.see(found.contents)

    def _begin(self, change: Change) -> Change:
        progress = Progress(secrets.token_hex(7), dict.fromkeys(change.stores, False))
        return self.journal.begin(replace(change, progress=progress), time.time())

    def _carry_out(self, change: Change) -> Change:
        """At every moment, either the journal or the stores know which of its writes were made."""
        token = change.progress.token if change.progress else ""
        parts = self.planner.divide(Plan(change.steps, change.rewrites))
        is_recovery = change.kind == "recovery"
        if parts:
            staged = [store.stage(part, token) for store, part in parts.items()]
            steps = [step for part in staged for step in part.steps]
            rewrites = [rewrite for part in staged for rewrite in part.rewrites]
            trash.fill([] if is_recovery else change.trash)
            self.journal.save(
                pending := replace(change, steps=steps, rewrites=rewrites, progress=Progress(token, None))
            )
            for store, part in parts.items():
                store.write(part, token)
            self._close_evidence(pending, dict.fromkeys(change.stores, True))
        trash.discard(change.trash if is_recovery else [])
        self.journal.finish(done := replace(change, progress=None, trash=[] if is_recovery else change.trash))
        return done

    def _close_evidence(self, change: Change, landed: Landed) -> None:
        """Move what the stores know into the journal, so that nothing of ours need stay in them."""
        progress = Progress(change.progress.token if change.progress else "", landed)
        if progress != change.progress:
            self.journal.save(replace(change, progress=progress))
        for store, part in self.planner.divide(Plan(change.steps, change.rewrites)).items():
            with suppress(SintesisError, OSError):  # a leftover misleads no one, and the next change removes it
                store.tidy(part)

    def _recover(self, change: Change, was_killed: bool = True) -> Change:
        change = self.moves.follow(change)
        with self._locked(change.stores):
            self._close_evidence(change, landed := find_landed(self.planner, change))
        with self._locked(change.stores):  # anew, since tidying a database gives up its lock
            doubtful = in_doubt(self.planner, change, landed)
            recovery, written = recovery_for(self.planner, change, landed, doubtful), written_part(change, landed)
            has_left_traces = bool(written.stores or doubtful)
            if not (has_left_traces or was_killed):  # an error that changed nothing is no event for the log
                trash.discard(change.trash)
                self.journal.drop(change)
                return recovery
            with self.journal.atomic():
                if has_left_traces:
                    self.journal.finish(written)
                    # What left any other store is archived with the outside change.
                    self.journal.archive.keep(replace(written, steps=[s for s in doubtful if s.store.is_note]))
                else:
                    self.journal.drop(change)
                    recovery = replace(recovery, undoes=change.undoes if change.kind == "recovery" else None)
                self._record_outside(change.stores)
                self._record_losses(change.stores)
                recovery = self._begin(recovery)
            return self._carry_out(recovery)

    def _abandon(self, error: BaseException) -> None:
        try:
            if not (pending := self.journal.pending()):
                return
            outcome = " ".join(map(str, self._recover(pending[0], was_killed=False).notes)) or Phrase(
                "Nothing was changed."
            )
        except (SintesisError, OSError, sqlite3.Error):
            outcome = Phrase("The next command will roll the change back.")
        if isinstance(error, SintesisError):
            raise SintesisError(
                Phrase("{problem} {outcome}", problem=error.problem, outcome=outcome), error.remedy
            ) from error
        if isinstance(error, OSError | sqlite3.Error):
            raise SintesisError(
                Phrase("The change could not be written: {error}. {outcome}", error=error, outcome=outcome),
                Phrase("Free some disk space, check the folder's permissions, and run the command again."),
            ) from error

    @contextmanager
    def _locked(self, touches: Collection[StoreId]) -> Iterator[None]:
        """In the order of the stores, so that two processes can't each hold what the other waits for."""
        stores = self.planner.stores
        with ExitStack() as locks:
            for store in dict.fromkeys(stores[name] for name in (*stores.lists, *sorted(touches)) if name in touches):
                locks.enter_context(store.locked(self.lock_seconds))
            yield
