"""Where the parts are put together for one call of `Sintesis`. Each is built when it is first needed."""

import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sintesis.agents.hermes.config import load_config, no_config
from sintesis.agents.hermes.presence import presence
from sintesis.agents.listed import open_agent
from sintesis.agents.source import Source
from sintesis.agents.stores import Stores
from sintesis.deciding.service import Decisions
from sintesis.errors import SintesisError, UsageError
from sintesis.lanes import OpenLane, open_lane
from sintesis.lanes.lane import Lane
from sintesis.places import Places
from sintesis.records import DAY, LaneName, TaskName
from sintesis.records.calendar import Calendar, zone_named
from sintesis.records.changes import Change
from sintesis.secrets.redactor import Redactor
from sintesis.settings.schema import Settings
from sintesis.state.runs import Run
from sintesis.state.state import State
from sintesis.tasks.doctor import check_setup
from sintesis.tasks.publish import Publisher
from sintesis.translation import Language
from sintesis.writing.history import History
from sintesis.writing.memory import Memory, ReadMemory, read_memory
from sintesis.writing.moves import Moves
from sintesis.writing.plan import Planner
from sintesis.writing.writer import Writer

if TYPE_CHECKING:
    from sintesis.deciding.own import OwnChanges
    from sintesis.deciding.remote import Remote
    from sintesis.lanes.browser.lane import BrowserLane
    from sintesis.tasks.audit.auditor import Auditor
    from sintesis.tasks.queue import Queue
    from sintesis.tasks.task import Task
    from sintesis.tasks.tick import Scheduler
    from sintesis.tasks.weekly.task import WeeklyTask

T = TypeVar("T")


class Services:
    """Without `create`, a home that is absent stays so."""

    def __init__(self, places: Places, settings: Settings, create: bool, looks: bool = False) -> None:
        self.places, self.settings = places, settings
        hermes = load_config(places.hermes) if settings.hermes.enabled else no_config()
        self.calendar = Calendar(zone_named(settings.timezone) if settings.timezone else hermes.zone)
        self.language = Language(settings.language)
        if create:
            places.make_home()
        path = places.state if create or places.state.exists() else None
        self.state = State(path, places.home, settings.lock_seconds, may_upgrade=not looks)
        self.hermes = presence(places.hermes, hermes, settings, places.names_hermes, self.state.cursors.has_read)
        agents = {name: open_agent(name, table, settings.digest.owner) for name, table in settings.agents.items()}
        self.sources: list[Source] = [*self.hermes.sources, *(agent.source() for agent in agents.values())]
        self.stores = Stores(self.hermes.stores, places.diary, agents)
        self.lane: OpenLane = cache(partial(self._open_lane, hermes.env))
        self.check_setup = partial(check_setup, places, settings, self.sources, self.stores)
        prints = self.state.prints
        memory = partial(self.stores.all_text, settings.memory_dir, self.state.journal.last_seen)
        self.redactor = Redactor(memory, prints.known, prints.keep) if create else Redactor(memory, prints.known)
        planner, history = (
            Planner(self.stores, self.redactor, self.state.journal),
            History(places.history, self.redactor),
        )
        homes = [places.home, places.hermes, *(agent.home for agent in agents.values())]
        moves = Moves(self.state.journal, settings.memory_dir, homes)
        self.writer = Writer(planner, self.state.journal, history, moves, places.change_lock, settings.lock_seconds)
        self.decisions = Decisions(self.state.runs, self.state.candidates, self.writer, self.language)
        self.publisher = Publisher(self.state, planner, self.calendar, places, settings.reports_dir, self.language)

    def carry_out(self, work: Callable[["Services"], T]) -> T:
        """Finish off any change that was interrupted, do the work, and redact its result or its error."""
        try:
            if self.state.journal.needs_recovery():
                with self.writer.changing():
                    pass
            written = self.state.db.conn.total_changes
            result = self.redactor.throughout(work(self))
            if self.state.db.conn.total_changes > written:  # a command that only looks leaves no trace
                with suppress(sqlite3.Error):  # the work is done, and the next run learns them again
                    self.state.prints.keep(self.redactor.learned)
            return result
        except SintesisError as error:
            error.args = error.problem, error.remedy = self.redactor.throughout((error.problem, error.remedy))
            raise
        finally:
            self.state.db.close()

    @cached_property
    def queue(self) -> "Queue":
        from sintesis.render.prompt import Templates
        from sintesis.tasks.jobs import Jobs
        from sintesis.tasks.queue import Queue

        runs, templates = self.state.runs, Templates(self.places.prompts, self.calendar, self.redactor, self.language)
        jobs = Jobs(runs, self.places.jobs, self.lane, templates, self.redactor)
        kinds = set(TaskName) - {TaskName.AUDIT}
        return Queue(runs, jobs, self.writer, self.task, self.places.run_lock, self.settings.fallback_lane, kinds)

    @cached_property
    def auditor(self) -> "Auditor":
        from sintesis.tasks.audit.auditor import Auditor

        queue = replace(self.queue, lock=self.places.audit_lock, kinds={TaskName.AUDIT})
        return Auditor(queue, self.settings, self.calendar)

    @property
    def own(self) -> "OwnChanges":
        from sintesis.deciding.own import OwnChanges

        return OwnChanges(self.writer, self.state.candidates, self.settings.memory_dir)

    @property
    def remote(self) -> "Remote":
        from sintesis.deciding.referents import Referents
        from sintesis.deciding.remote import Remote
        from sintesis.state.exchanges import Exchanges

        referents = Referents(self.state.runs, self.state.candidates, Exchanges(self.places.home))
        return Remote(self.decisions, referents, self.undo)

    def undo(self, change: int | None, dry_run: bool = False) -> Change:
        from sintesis.writing.undo import undo

        return self.decisions.shown(undo(self.writer, self.state.candidates, self.places, change, dry_run))

    @cached_property
    def scheduler(self) -> "Scheduler":
        from sintesis.tasks.tick import Scheduler

        return Scheduler(self.queue, self.state.cursors, self.settings, self.calendar, self.auditor)

    @cached_property
    def weekly(self) -> "WeeklyTask":
        from sintesis.tasks.weekly.task import WeeklyTask

        return WeeklyTask(
            *self._for_any_task(), self.sources, self.stores, self.state, self.redactor, self.lane, self.check_setup
        )

    @property
    def browser(self) -> "BrowserLane":
        return cast("BrowserLane", self.lane(LaneName.BROWSER))

    def task(self, name: TaskName) -> "Task[Any, Any]":
        if name is TaskName.FORGET:
            from sintesis.tasks.forget.task import ForgetTask

            return ForgetTask(*self._for_any_task())
        if name is TaskName.COMPACT:
            from sintesis.tasks.compact.task import CompactTask

            return CompactTask(*self._for_any_task())
        if name is TaskName.AUDIT:
            from sintesis.tasks.audit.task import AuditTask

            return AuditTask(*self._for_any_task(), self.sources, self.state, self.redactor, self.check_setup)
        return self.weekly

    def cancel(self, task: str | None) -> list[Run]:
        if task is None:
            return self.auditor.cancel() + self.queue.cancel()
        if task not in list(TaskName):
            raise UsageError(f"There is no task {task!r}. The tasks are {', '.join(TaskName)}.")
        return self.auditor.cancel() if task == TaskName.AUDIT else replace(self.queue, kinds={TaskName(task)}).cancel()

    def require_askable(self) -> None:
        """With no command of the user's, `probe` starts Hermes, which would make itself a home."""
        if self.settings.agents and not self.hermes.stores and not self.places.names_hermes:
            raise SintesisError(
                "`probe` asks Hermes unless it is given a command, and Hermes is not in use here.",
                "Set `command` under [probe] in config.toml to a program that asks your agent and saves no session.",
            )
        self.places.require_hermes()

    def ask_agent(self, question: str) -> str:
        from sintesis.agents.hermes.agent import Agent

        agent = Agent(self.places.hermes, self.settings.probe.command, self.settings.probe.timeout_seconds)
        return self.redactor(agent.ask(question))

    def _open_lane(self, hermes_env: Mapping[str, str], name: str) -> Lane:
        if name == LaneName.HERMES:
            from sintesis.agents.hermes.lane import HermesLane

            if not (self.settings.hermes.enabled and self.places.hermes.is_dir()):
                raise SintesisError(
                    f"The hermes lane needs Hermes, and none is in use at {self.places.hermes}.",
                    "Choose another lane with `sintesis init` or --lane, or name Hermes's home with --hermes-home.",
                )
            return HermesLane(self.settings, self.places.home, hermes_env, self.places.hermes)
        return open_lane(name, self.settings, self.places.home, hermes_env)

    def _for_any_task(self) -> tuple[Settings, Calendar, ReadMemory, Decisions, Publisher]:
        return self.settings, self.calendar, self._read_memory, self.decisions, self.publisher

    def _read_memory(self, folder: Path | None) -> Memory:
        """A later release may see a secret in a note that an earlier one searched in vain.

        Daily notes pile up for years. What the older ones hold was learned in their own week, or is by `forget`.
        """
        memory = read_memory(self.stores, self.state.journal.ledger, folder)
        self.redactor.learn(note.content for note in memory.notes.values() if note.scope and note.has_secret)
        lately = time.time() - 31 * DAY
        self.redactor.learn(note.content for note in memory.logs.values() if (note.modified or 0) > lately)
        return memory
