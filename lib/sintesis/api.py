"""The one door. The command line, and any other program, does everything through `Sintesis`.

An idle tick pays for importing this module, so everything else is imported where it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

from sintesis import idle, limits
from sintesis.errors import SintesisError as SintesisError
from sintesis.errors import UsageError as UsageError
from sintesis.places import Places
from sintesis.translation import ENGLISH as ENGLISH
from sintesis.translation import Language as Language
from sintesis.translation import Phrase as Phrase
from sintesis.userpath import user_path

if TYPE_CHECKING:
    from datetime import date

    from sintesis.deciding.choices import Choice as Choice
    from sintesis.deciding.everything import Everything as Everything
    from sintesis.deciding.remote import Agenda
    from sintesis.deciding.remote import WhichChange as WhichChange
    from sintesis.deciding.remote import WhichReport as WhichReport
    from sintesis.deciding.remote import WhichWords as WhichWords
    from sintesis.deciding.service import Ratified as Ratified
    from sintesis.overview.answer import trust_lines as trust_lines
    from sintesis.overview.log import Log
    from sintesis.overview.log import Story as Story
    from sintesis.overview.recall import Recalled
    from sintesis.overview.status import Standing as Standing
    from sintesis.probe.series import Comparison as Comparison
    from sintesis.probe.series import Finding as Finding
    from sintesis.records import AgentName, Space, StoreId
    from sintesis.records import Check as Check
    from sintesis.records import LaneName as LaneName
    from sintesis.records import where as where
    from sintesis.records.calendar import Calendar as Calendar
    from sintesis.records.candidates import Candidate as Candidate
    from sintesis.records.candidates import Evidence as Evidence
    from sintesis.records.candidates import Status
    from sintesis.records.changes import Step as Step
    from sintesis.records.chat import Answer as Answer
    from sintesis.records.chat import Reach as Reach
    from sintesis.records.chat import Sender as Sender
    from sintesis.records.chat import slash_command as slash_command
    from sintesis.records.report import Filed as Filed
    from sintesis.records.report import Verdict as Verdict
    from sintesis.services import Services
    from sintesis.setup.agents import Found as Found
    from sintesis.setup.chat import Person
    from sintesis.setup.init import Installed as Installed
    from sintesis.setup.init import Survey as Survey
    from sintesis.setup.offers import Offer as Offer
    from sintesis.state.runs import Run
    from sintesis.tasks.outcome import Outcome as Outcome
    from sintesis.tasks.weekly.gather import Gathered
    from sintesis.text.difference import Piece as Piece
    from sintesis.text.difference import difference as difference
    from sintesis.text.difference import marked as marked
    from sintesis.text.words import count as count
    from sintesis.text.words import one_line as one_line
    from sintesis.text.words import printable as printable
    from sintesis.writing.summary import Changed as Changed

T = TypeVar("T")
_FOR_FRONT_ENDS = {"LaneName": "records", "count": "text.words", "one_line": "text.words", "printable": "text.words"}
_FOR_FRONT_ENDS |= dict.fromkeys(("Piece", "difference", "marked"), "text.difference")
_FOR_FRONT_ENDS |= {"trust_lines": "overview.answer", "where": "records"}
_FOR_FRONT_ENDS |= dict.fromkeys(("Answer", "Reach", "Sender", "slash_command"), "records.chat")
_FOR_FRONT_ENDS |= dict.fromkeys(("WhichChange", "WhichReport", "WhichWords"), "deciding.remote")


def __getattr__(name: str) -> Any:
    if name not in _FOR_FRONT_ENDS:
        raise AttributeError(name)
    return getattr(import_module(f"sintesis.{_FOR_FRONT_ENDS[name]}"), name)


class Sintesis:
    """Finds homes and settings as the command does. A keyword overrides a setting; a dictionary, some of a table.

    Each call reads the settings anew and leaves nothing open. Results are redacted, and failures are SintesisError.
    """

    calendar: Calendar  # the user's time zone, as of the last call

    def __init__(self, hermes_home: str | Path | None = None, home: str | Path | None = None, **settings: Any) -> None:
        self._homes = hermes_home, home
        self._settings = settings

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        return

    @cached_property
    def places(self) -> Places:
        return Places.find(*self._homes)

    def run(
        self,
        lane: str | None = None,
        as_of: str | date | None = None,
        full: bool = False,
        again: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """Digest the week and put it to the lane, unless a run is queued already."""
        from sintesis.tasks.weekly.window import Week

        def start(s: Services) -> Outcome:
            s.scheduler.set_aside_misdated()
            return s.queue.start(s.weekly.name, Week(s.calendar.time_of(as_of), again), keep_queued=not again)

        return self._call(_waited(start, wait), create=True, reads=True, lane=lane, digest={"full": full or None})

    def audit(
        self,
        lane: str | None = None,
        as_of: str | date | None = None,
        since: str | date | None = None,
        full: bool = False,
        again: bool = False,
        wait: bool = False,
        dry_run: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> Outcome:
        """Check every entry against the whole history, or go on with an unfinished audit. `progress` is given lines."""
        from sintesis.state.runs import Auditing

        def start(s: Services) -> Outcome:
            request = Auditing(s.calendar.time_of(as_of), s.calendar.time_of(since, "--since"), full)
            auditor = s.auditor.telling(progress)
            outcome = auditor.plan(request) if dry_run else auditor.start(request, again)
            return auditor.queue.wait(outcome) if wait else outcome

        return self._call(start, create=not dry_run, reads=True, lane=lane)

    def poll(self, answer: str | Path | IO[bytes] | None = None, wait: bool = False) -> Outcome:
        """Fetch the queued answer, or take one as text, a file or a stream."""
        from sintesis.textfile import decode, read_text, within

        def poll(s: Services) -> Outcome:
            if answer is None:
                s.scheduler.set_aside_misdated()
            if isinstance(answer, Path):
                return s.auditor.poll(s.queue, read_text(user_path(answer), limits.ANSWER_BYTES))
            if answer is None or isinstance(answer, str):
                return s.auditor.poll(s.queue, answer)
            data = within(answer.read(limits.ANSWER_BYTES + 1), limits.ANSWER_BYTES, "Standard input")
            return s.auditor.poll(s.queue, decode(data, "Standard input"))

        return self._call(_waited(poll, wait))

    def cancel(self, task: str | None = None) -> list[Run]:
        """Drop the unfinished runs: all, or those of "weekly", "audit", "forget" or "compact"."""
        return self._call(lambda s: s.cancel(task))

    def tick(self, arguments: Sequence[str] = ()) -> Outcome:
        """Do whatever is due. A failure that lasts is raised once a day. `arguments` are those for `is_idle`."""
        from sintesis.tasks.outcome import Outcome

        inputs = idle.inputs(self.places, arguments)
        try:
            outcome, idle_span = self._call(lambda s: s.scheduler.tick(), create=True)
        except SintesisError as error:
            if idle.should_tell(self.places, error.problem):
                raise
            return Outcome("failed", notes=[str(error)])
        idle.note_success(self.places, idle_span, inputs, has_finished=outcome.status in ("reported", "quiet"))
        return outcome

    def is_idle(self, arguments: Sequence[str] = ()) -> bool:
        """Whether the last tick with these arguments left word that there is nothing to do. It loads no library."""
        try:
            return idle.is_idle(self.places, arguments)
        except (SintesisError, OSError):
            return False  # the tick itself says what is wrong

    def digest(self, as_of: str | date | None = None, full: bool = False, again: bool = False) -> Gathered:
        from sintesis.tasks.weekly.window import Week

        return self._call(
            lambda s: s.weekly.digest(Week(s.calendar.time_of(as_of), again))[2],
            looks=True,
            digest={"full": full or None},
        )

    def forget(self, topic: str, gravestone: bool = False, lane: str | None = None, wait: bool = False) -> Outcome:
        from sintesis.records import TaskName
        from sintesis.state.runs import Forgetting

        request = Forgetting(topic.strip(), gravestone)
        return self._call(_waited(lambda s: s.queue.start(TaskName.FORGET, request), wait), create=True, lane=lane)

    def purge(self, secret: str, confirm: Callable[[str], bool]) -> Outcome:
        """Propose to take a secret out of memory. Once it is out, put a question to `confirm`, and erase our copies."""
        from sintesis.state.runs import Forgetting
        from sintesis.tasks.forget.purge import purge

        request = Forgetting(secret.strip(), purge=True)
        return self._call(
            lambda s: purge(s.queue, s.state, s.places, s.settings.memory_dir, request, confirm), create=True
        )

    def compact(self, lane: str | None = None, wait: bool = False) -> Outcome:
        from sintesis.records import TaskName

        return self._call(_waited(lambda s: s.queue.start(TaskName.COMPACT, None), wait), create=True, lane=lane)

    def pending(self, report: str | None = None) -> list[Choice]:
        """Every undecided candidate: those of open reports, newest first, then those that wait for a place."""
        return self._call(lambda s: s.decisions.chooser(report).undecided())

    def passed_over(self, report: str | None = None) -> list[Choice]:
        """The Cs that could still be kept."""
        return self._call(lambda s: s.decisions.chooser(report).passed_over())

    def ratify(
        self,
        accept: Sequence[str] = (),
        reject: Sequence[str] = (),
        report: str | None = None,
        text: str | None = None,
        target: str | None = None,
        dry_run: bool = False,
        only: bool = False,
        also: Sequence[str] = (),
        everywhere: bool = False,
    ) -> Ratified:
        """Decide the named ids, or else the ticked boxes. With `only`, copies in other places stay as they are.

        The accepted facts go to the agents in `also` too, or with `everywhere` to all, even if accepted earlier.
        """
        yes, no, to = ([each] if isinstance(each, str) else each for each in (accept, reject, also))
        return self._call(lambda s: s.decisions.ratify(yes, no, report, text, target, dry_run, only, to, everywhere))

    def agents(self) -> list[str]:
        """The names of the agents that can take a new fact."""
        from sintesis.deciding.destinations import Destinations

        return self._call(lambda s: [*map(str, Destinations(s.stores).agents)])

    def everything(
        self, accept: Sequence[str] = (), reject: Sequence[str] = (), report: str | None = None, only: bool = False
    ) -> Everything:
        """The choices that accept all that is open and has no Check line. Nothing changes until `decide` gets them."""
        ids = [[each] if isinstance(each, str) else each for each in (accept, reject)]
        return self._call(lambda s: s.decisions.everything(ids[0], ids[1], report, only))

    def decide(self, choices: Sequence[Choice], report: str | None = None, dry_run: bool = False) -> Ratified:
        """Apply choices from `pending`, each with its `accept` set."""
        return self._call(lambda s: s.decisions.apply([c for c in choices if c.accept is not None], dry_run, report))

    def obstacle(self, choice: Choice) -> str:
        """Why it can't be accepted, or nothing. Room is left aside, since another choice may make some."""
        return self._call(lambda s: s.decisions.obstacle([choice], with_room=False))

    def blocking(self, choices: list[Choice]) -> tuple[int, str] | None:
        """If the choices can't be applied together: the position of the one that stands in the way, and why."""
        return self._call(lambda s: s.decisions.blocking(choices))

    def space_after(self, choices: Sequence[Choice]) -> dict[StoreId, Space]:
        return self._call(lambda s: s.decisions.space_after(choices))

    def reach(self, filed: Filed, is_scheduled: bool = False) -> tuple[Reach, list[Choice]]:
        """What the summary of a new report may show and offer, and its open candidates. Call it to print one."""
        from sintesis.setup.chat import reach

        def work(s: Services) -> tuple[Reach, list[Choice]]:
            found = reach(s.places, s.settings.chat, is_scheduled and s.settings.hermes.enabled)
            return found, s.remote.summarised(filed, found)

        return self._call(work)

    def refusal(self, sender: Sender | None) -> str:
        """Why they may not use the calls for a chat, which follow; or nothing."""
        from sintesis.deciding.admission import refusal
        from sintesis.settings.load import load_settings

        return _explained(lambda: refusal(sender, load_settings(self.places.config, self._settings).chat), None)

    def agenda(self, report: str = "") -> Agenda:
        return self._call(lambda s: s.remote.agenda(report))

    def explain(self, ids: Sequence[str], report: str = "") -> list[tuple[Choice, Status]] | WhichReport:
        return self._call(lambda s: s.remote.explain(ids, report))

    def answer(self, answer: Answer) -> Ratified | WhichReport | WhichWords:
        """`ratify`, except that it asks where the answer could be to an earlier report."""
        return self._call(lambda s: s.remote.decide(answer))

    def take_back(self, change: int | None = None) -> Changed | WhichChange:
        """`undo`, except that it asks unless the last change is the last that `answer` made."""
        return self._call(lambda s: s.remote.take_back(change))

    def report_waiting(self) -> Outcome:
        return self._call(lambda s: s.weekly.report_waiting())

    def add(
        self,
        text: str,
        target: str = "memory",
        dry_run: bool = False,
        also: Sequence[str] = (),
        everywhere: bool = False,
    ) -> Changed | None:
        """This, `edit` and `pin` return None if memory was like that already."""
        to = [also] if isinstance(also, str) else also
        return self._call(lambda s: s.own.add(text, target, dry_run, to, everywhere), create=not dry_run)

    def entry(self, words: str, within: str = "") -> str:
        """The text of the one entry that holds the words."""
        return self._call(lambda s: s.own.find(words, within)[0].text)

    def edit(
        self, words: str, text: str | None = None, to: str | None = None, dry_run: bool = False, within: str = ""
    ) -> Changed | None:
        """In the one entry that holds the words, put `to` in their place; or put `text` in the entry's."""
        return self._call(lambda s: s.own.edit(words, text, to, dry_run, within), create=not dry_run)

    def pin(self, words: str, off: bool = False, dry_run: bool = False, within: str = "") -> Changed | None:
        return self._call(lambda s: s.own.pin(words, not off, dry_run, within), create=not dry_run)

    def undo(self, change: int | None = None, dry_run: bool = False) -> Changed:
        from sintesis.writing.summary import summarise

        return self._call(lambda s: summarise(s.undo(change, dry_run), s.stores))

    def restore(
        self, numbers: Sequence[int] = (), text: str | None = None, trash: Path | None = None, dry_run: bool = False
    ) -> Changed | None:
        """Bring back archived entries, or a folder from its trash. None if memory holds that already."""
        from sintesis.writing.restore import restore, restore_from_trash
        from sintesis.writing.summary import summarise

        def work(s: Services) -> Changed | None:
            if trash:
                change = restore_from_trash(s.writer, s.state.candidates, user_path(trash), dry_run)
            else:
                change = restore(s.writer, numbers, text and text.strip(), dry_run)
            return summarise(s.decisions.shown(change), s.stores) if change else None

        if bool(numbers) == bool(trash) or (text and len(numbers) != 1):
            raise UsageError("Give numbers from `sintesis recall`, or --trash. --text goes with one number.")
        return self._call(work, create=bool(trash), needs_agent=not trash)

    def recall(self, query: str, forgotten: bool = False, limit: int = 20) -> list[Recalled]:
        from sintesis.overview.recall import recall

        def work(s: Services) -> list[Recalled]:
            topics = [forgetting.topic for forgetting in s.decisions.forgotten()]
            return recall(s.state.journal.archive, s.stores, s.writer.moves, query, topics, forgotten)[:limit]

        return self._call(work)

    def log(self, query: str = "", limit: int = 20) -> Log:
        from sintesis.overview.log import read_log
        from sintesis.records import TaskName

        return self._call(lambda s: read_log(s.writer, s.state.runs.newest_report(TaskName.AUDIT), query, limit))

    def status(self) -> Standing:
        from sintesis.overview.status import standing
        from sintesis.writing.memory import read_memory

        def work(s: Services) -> Standing:
            memory = partial(read_memory, s.stores, s.state.journal.ledger, s.settings.memory_dir)
            return standing(s.queue, s.state, s.stores, memory, s.calendar, s.scheduler.next_start())

        return self._call(work)

    def report(self, name: str | None = None) -> tuple[Path, str]:
        """The newest report or a named one, and its text. One that was lost is written again."""
        from sintesis.deciding.choices import find_report

        return self._call(
            lambda s: s.publisher.read(find_report(s.state.runs, name) if name else s.state.runs.newest_report())
        )

    def probe(
        self,
        stage: str | None = None,
        questions: Sequence[str] = (),
        samples: int | None = None,
        series: int | None = None,
    ) -> Comparison:
        """Ask the agent at a stage, if one is named, and compare the answers of the series."""
        from sintesis.probe.series import compare, take

        def work(s: Services) -> Comparison:
            asked = stage and take(
                s.state.samples, s.writer, s.ask_agent, s.settings.probe, s.settings.memory_dir, stage, questions
            )
            return compare(s.state.samples, asked or series)

        if stage and not self._call(lambda s: s.settings.probe.command):
            self._call(lambda s: s.require_askable())  # first, since making our home inside Hermes's would make that
        return self._call(work, create=bool(stage), probe={"samples": samples})

    def doctor(self, live: bool = False) -> list[Check]:
        from sintesis.setup.advice import advice
        from sintesis.tasks.doctor import check_lane
        from sintesis.tasks.weekly.rehearsal import rehearse

        def work(s: Services) -> list[Check]:
            if live and s.settings.lane != "browser":
                raise UsageError("--live tests the browser lane. Add --lane browser.")
            checks = rehearse(s.weekly, s.queue, s.places.state) + advice(s)
            checks += self.check_chat() if s.settings.hermes.enabled else []
            return checks + (s.browser.live_check() if live else check_lane(s.lane, s.settings.lane))

        return self._call(work, needs_agent=False, looks=True)

    def login(self, wait: Callable[[str], None]) -> str:
        """`wait` shows instructions, and returns when the person has signed in."""
        return self._call(lambda s: s.browser.login(wait), create=True, needs_agent=False)

    def lane(self) -> str:
        """The lane that a run would use."""
        from sintesis.settings.load import load_settings

        return load_settings(self.places.config, self._settings).lane

    def language(self) -> Language:
        """The person's language. English if the settings can't be read, so that this can be said."""
        from sintesis.settings.load import load_settings

        try:
            return Language(load_settings(self.places.config, self._settings).language)
        except (SintesisError, OSError):
            return ENGLISH

    def agent_homes(self) -> dict[AgentName, Path]:
        """The agents that are looked after, each with its home."""
        from sintesis.settings.load import load_settings
        from sintesis.setup.agents import in_use

        return _explained(lambda: in_use(self.places, load_settings(self.places.config, self._settings)), self.places)

    def unlisted_agents(self) -> list[Found]:
        """The agents that are on this machine and are not read, known by their folders alone."""
        from sintesis.settings.load import load_settings
        from sintesis.setup.agents import unlisted

        return _explained(lambda: unlisted(load_settings(self.places.config, self._settings)), self.places)

    def proposed_language(
        self, agents: Mapping[str, str | Path | None] | None = None, unless_set: bool = False
    ) -> str | None:
        """The language of the last messages, to these `agents` too. With `unless_set`, None if one is set."""
        from sintesis.setup.language import language_in, propose

        def told(tables: dict[str, object]) -> str:
            return self._call(lambda s: language_in(s.sources), needs_agent=False, looks=True, agents=tables)

        return _explained(lambda: propose(self.places, agents or {}, unless_set, told), self.places)

    def survey(self, agents: Mapping[str, str | Path | None] | None = None) -> Survey:
        """The models at hand, and the size of a week's prompt with these `agents` too. It starts and sends nothing."""
        from sintesis.setup.init import survey
        from sintesis.tasks.weekly.size import weekly_tokens

        def tokens(tables: dict[str, object]) -> int | None:
            return self._call(lambda s: weekly_tokens(s.weekly, s.queue.jobs.templates), looks=True, agents=tables)

        return survey(self.places, agents or {}, tokens)

    def schedulers(self) -> list[str]:
        """Where `init` could install the schedule: "crontab", "hermes", both or neither."""
        from sintesis.setup.init import schedulers

        return schedulers(self.places)

    def scheduled_in(self) -> str | None:
        """The one of those that runs us already."""
        from sintesis.setup.init import scheduled_in

        return scheduled_in(self.places)

    def plugin_changes(self) -> list[str]:
        """What `init(plugin=True)` would change in Hermes's home."""
        from sintesis.setup.init import plugin_changes

        return _explained(lambda: plugin_changes(self.places), self.places)

    def init(
        self,
        lane: str = "local",
        skill: bool = False,
        cron: bool = False,
        audit_weeks: int = 0,
        settings: dict[str, object] | None = None,
        change_config: bool = False,
        plugin: bool = False,
        schedule: str | None = None,
        agents: Mapping[str, str | Path | None] | None = None,
        language: str | None = None,
    ) -> Installed:
        """`settings` are more to write, by dotted name. An existing config.toml changes only with `change_config`.

        But `agents` are always listed there, each with its home, or with its usual one for None. So is `language`.
        """
        from sintesis.setup.init import Wishes, init

        chosen = {"lane": str(lane), **({"audit.every_weeks": audit_weeks} if audit_weeks else {}), **(settings or {})}
        wishes = Wishes(chosen, change_config, skill, cron, plugin, schedule, agents or {}, language)
        return _explained(lambda: init(self.places, wishes), self.places)

    def possible_owners(self) -> list[Person]:
        """Who has written to Hermes from a chat, for `init_chat`."""
        from sintesis.setup.chat import possible_owners

        return _explained(lambda: possible_owners(self.places), self.places)

    def init_chat(self, owners: Sequence[str] = (), dry_run: bool = False) -> list[str]:
        """Let each `platform:id` use /sintesis, and install or update the plugin. Gives what changed."""
        from sintesis.setup.chat import set_up

        return _explained(lambda: set_up(self.places, owners, dry_run), self.places)

    def check_chat(self) -> list[Check]:
        from sintesis.settings.load import load_settings
        from sintesis.setup.chat import checks

        settings = partial(load_settings, self.places.config, self._settings)
        return _explained(lambda: list(checks(self.places, settings().chat)), self.places)

    @staticmethod
    def demo(reports_dir: Path | None = None) -> tuple[Outcome, str]:
        """Review an invented week in a home of its own. Gives the report's text too, since that home is gone."""
        from sintesis.setup.demo import demo

        return _explained(lambda: demo(reports_dir), None)

    @staticmethod
    def demo_audit() -> tuple[Outcome, str]:
        """Audit that invented week and the months before it."""
        from sintesis.setup.demo import demo_audit

        return _explained(demo_audit, None)

    @staticmethod
    def program() -> str:
        """What the user types to start us."""
        from sintesis.setup.init import program

        return program()

    def _call(
        self,
        work: Callable[[Services], T],
        create: bool = False,
        needs_agent: bool = True,
        reads: bool = False,
        looks: bool = False,
        **settings: Any,
    ) -> T:
        """A mistyped home is an error, and is never made. A memory folder is enough unless it `reads` messages.

        Work that only `looks` leaves an earlier version's database as it is.
        """
        from sintesis.services import Services
        from sintesis.settings.load import load_settings

        def opened() -> T:
            chosen = load_settings(self.places.config, self._settings, settings)
            if reads or (needs_agent and not (chosen.memory_dir or self.places.state.exists())):
                self.places.require_agent(bool(chosen.agents), chosen.hermes.enabled)
            services = Services(self.places, chosen, create, looks)
            self.calendar = services.calendar
            return services.carry_out(work)

        return _explained(opened, self.places)


def _waited(start: Callable[[Services], Outcome], wait: bool) -> Callable[[Services], Outcome]:
    def waited(s: Services) -> Outcome:
        outcome = start(s)
        return (s.auditor.queue if outcome.run and outcome.run.auditing else s.queue).wait(outcome)

    return waited if wait else start


def _explained(work: Callable[[], T], places: Places | None) -> T:
    import sqlite3

    try:
        return work()
    except OSError as error:
        problem = f"Can't use {error.filename or 'a file'}: {error.strerror or error}."
        raise SintesisError(problem, "Check the path, its permissions and the free disk space.") from error
    except sqlite3.Error as error:
        from sintesis.state.database import database_fault

        raise database_fault(places.state if places else None, error) from error
