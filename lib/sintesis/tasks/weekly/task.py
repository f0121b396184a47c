"""The Monday run, stage by stage."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from sintesis.agents.source import Source
from sintesis.agents.stores import Stores
from sintesis.deciding.backlog import Backlog
from sintesis.deciding.destinations import Destinations
from sintesis.deciding.sift import share_places
from sintesis.deciding.topics import profiles_among
from sintesis.errors import SintesisError
from sintesis.lanes import OpenLane
from sintesis.records import FACTS, Check, LaneName, TaskName, Window
from sintesis.records.candidates import CARRIED_OVER, Candidate, Discarded, Evidence, Kind, Status, Suspect
from sintesis.records.notices.audit import Audit
from sintesis.records.notices.weekly import Weekly
from sintesis.records.report import Report, week_name
from sintesis.secrets.redactor import Redactor
from sintesis.state.runs import Material, Run, Unseen
from sintesis.state.state import State
from sintesis.tasks.doctor import insist
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.rot import find_rot
from sintesis.tasks.task import Round, Task
from sintesis.tasks.weekly import conclude, diary
from sintesis.tasks.weekly.arrivals import Arrivals, mark_seen, unseen
from sintesis.tasks.weekly.gather import Gathered, gather
from sintesis.tasks.weekly.likeness import Likeness
from sintesis.tasks.weekly.routing import routed, with_the_told
from sintesis.tasks.weekly.unsupported import searched, unsupported
from sintesis.tasks.weekly.verify import Verifier
from sintesis.tasks.weekly.window import Period, Week, next_period
from sintesis.translation import Phrase
from sintesis.writing.memory import Memory

_EARLIER_TOLD = 20  # rejected candidates in the prompt, and undecided ones


@dataclass(frozen=True)
class Answered:
    proposed: list[Candidate]
    unsupported: list[Discarded]
    overtaken: dict[int, Evidence]  # by the number of an undecided candidate
    verdicts: list[bool | None]  # on the material's suspects


@dataclass(frozen=True)
class WeeklyTask(Task[Week, Answered]):
    name = TaskName.WEEKLY
    suits_local_lane = True

    sources: Sequence[Source]
    stores: Stores
    state: State
    redactor: Redactor
    lane: OpenLane
    check_setup: Callable[[], list[Check]]

    def check(self, request: Week) -> None:
        insist(self.check_setup())
        last, lane = self.state.runs.latest(self.name, "failed"), self.settings.lane
        failure = last.failure if last and last.lane == lane and not request.again else None
        if failure and failure.is_limit and failure.retry_at and time.time() < failure.retry_at:
            raise SintesisError(
                f"The {lane} lane's usage limit lasts until {self.calendar.minute(failure.retry_at)}. "
                "Nothing was sent.",
                "Run it again then, or use another lane. If the limit has been lifted: sintesis run --again",
            )

    def digest(self, request: Week) -> tuple[Period, Memory, Gathered]:
        period, memory, week = self._read(request)
        return period, memory, replace(week, uncut=[])

    def _read(self, request: Week) -> tuple[Period, Memory, Gathered]:
        caps, runs, names = self.settings.digest, self.state.runs.find(self.name), [s.name for s in self.sources]
        period = next_period(request, names, runs, self.state.cursors, caps.days, self.calendar)
        memory = self.read_memory(self.settings.memory_dir)
        return period, memory, gather(period, self.sources, memory, caps, self.calendar, self.redactor)

    def prepare(self, request: Week) -> tuple[Run, Round]:
        period, memory, week = self._read(request)
        run = self.new_run(bool(week.digests), period.as_of, window=period.window, stretches=week.stretches)
        run = replace(run, messages_in_window=week.messages_in_window, warnings=week.warnings, notes=week.notes)
        run = replace(run, last_change=self.state.journal.ledger.last_change())
        untold = unseen(self.state, memory, run, request.again)
        suspects = self._suspects(run, self._arrivals(run, memory, untold), week, period.window)
        settings = self.settings.diary
        paragraphs = sorted(memory.diary, key=lambda entry: entry.text) if settings.enabled else []
        older = diary.to_merge(paragraphs, settings.chars)
        rejected, undecided = (
            [
                c
                for c in self.state.candidates.having(*statuses)
                if c.category in CARRIED_OVER and c.kind is not Kind.DEMOTION and self.stores[c.store].is_enabled
            ]
            for statuses in ([Status.REJECTED], [Status.OPEN, Status.WAITING])
        )
        undecided = [candidate for candidate in undecided if candidate.said][-_EARLIER_TOLD:]
        context = {
            "space": memory.whole,
            "left_out": len(week.shown.entries) < len(memory.entries),
            "facts_active": self.stores[FACTS].is_recommended,
            "rejected": rejected[-_EARLIER_TOLD:],
            "undecided": undecided,
            "suspects": suspects,
            "forgotten": [forgetting.topic for forgetting in self.decisions.forgotten() if not forgetting.purge],
            "wants_diary": settings.enabled,
            "diary": paragraphs,
            "diary_to_merge": older,
            "merge_chars": settings.chars // 4,
        }
        numbers, profiles = [c.number or 0 for c in undecided], sorted(profiles_among(memory.notes.values()))
        return run, Round(Material(week.digests, older, numbers, suspects, untold, profiles), context)

    def _arrivals(self, run: Run, memory: Memory, untold: Unseen) -> Arrivals:
        return Arrivals(self.state.journal.ledger, memory, self.redactor, untold, run.last_change)

    def _suspects(self, run: Run, arrivals: Arrivals, week: Gathered, window: Window) -> list[Suspect]:
        rejected = (c for c in self.state.candidates.having(Status.REJECTED) if c.kind is Kind.UNSUPPORTED)
        suspects = arrivals.suspects([fact for candidate in rejected for fact in candidate.outdated])
        if run.lane in ("", LaneName.LOCAL):
            suspects = [suspect for suspect in suspects if suspect.is_claim]
        return searched(suspects, arrivals, week, window, self.sources, Likeness(self.settings.local.pretrained))

    def verify(self, run: Run, material: Material) -> Answered:
        """Each answer puts its best first, so several answers take turns."""
        if not run.parts:
            return Answered([], [], {}, [None] * len(material.suspects))
        offered = [store.id for store in self.stores.of_agents if store.is_offered]
        verifier = Verifier(
            material.digests, offered, self.calendar.zone, self.settings.checks.model, material.profiles
        )
        checked = [verifier.verify(answer["candidates"]) for answer in run.answers]
        overtaken = (verifier.overtaken(answer.get("overtaken"), material.undecided) for answer in run.answers)
        verdicts = (verifier.verdicts(answer.get("written"), len(material.suspects)) for answer in run.answers)
        turns = zip_longest(*(passed for passed, _ in checked))
        proposed, homeless = routed([c for turn in turns for c in turn if c], Destinations(self.stores))
        return Answered(
            proposed,
            [*(failed for _, discarded in checked for failed in discarded), *homeless],
            {number: evidence for found in overtaken for number, evidence in found.items()},
            [False if False in each else all(each) or None for each in zip(*verdicts, strict=True)],
        )

    def conclude(self, run: Run, material: Material, verified: Answered) -> Outcome:
        """Add what code finds by itself and what is still undecided, and write the report."""
        said = "\n".join(message.text for digest in material.digests for message in digest.messages)
        today, memory = self.calendar.day(run.as_of), self.read_memory(run.memory_dir)
        known = self.decisions.settled(memory)
        backlog = Backlog(self.state.candidates, self.decisions.writer.planner, known, run.as_of)
        fresh, sifted = known.sift(verified.proposed)
        fresh = with_the_told(fresh, Destinations(self.stores), memory)
        fresh, carried = backlog.carry_over(fresh, verified.overtaken)
        carried = backlog.not_said_since(carried, [m for digest in material.digests for m in digest.messages])
        unsaid = known.sift(unsupported(material.suspects, verified.verdicts), fresh)[0]
        unsaid, carried, surplus, later = conclude.at_most_three(unsaid, carried)
        rot = unsaid + known.sift(find_rot(memory.entries, memory.notes, today, said), [*fresh, *carried, *unsaid])[0]
        written = self._arrivals(run, memory, material.unseen).listed(surplus)
        mark_seen(self.state, run, material.unseen)
        lost = conclude.lost(self.state.journal, self.redactor)
        if not (run.parts or rot or written or backlog.lapsed or any(not entry.reworded for entry in lost)):
            return self.publisher.close_quietly(run, *([Weekly.STILL_OPEN(candidates=len(carried))] if carried else []))
        cherished = self.decisions.cherished(memory, run.as_of)
        shown, waiting = conclude.with_room(*share_places(fresh, carried, rot), memory, known, cherished, said)
        shown = conclude.in_answer_order(backlog.renew_demotions(shown), verified.proposed)
        shown, lapsed = conclude.with_edits(shown, self.decisions), backlog.told([*shown, *waiting])
        if run.window and self.settings.diary.enabled:
            days = self.calendar.day(run.window.start), self.calendar.day(run.window.end)
            shown += diary.proposed(run.answers, days, memory.diary, material.diary_to_merge, known.forgotten, said)
        caveat = self.lane(run.lane).caveat() if run.lane else None
        report = Report(
            self.name, week_name(today), today, run.lane, shown, verified.unsupported + sifted, lapsed=lapsed
        )
        report = replace(report, warnings=conclude.unfiltered(fresh), notes=[caveat] if caveat else [], lost=lost)
        if not (self.state.runs.newest_report(self.name) or self.state.runs.latest(TaskName.AUDIT)):
            report = replace(report, notes=[*report.notes, Audit.FIRST_REPORT()])
        return self.publisher.publish(
            run, replace(report, space=memory.space, written=written), memory, waiting + later
        )

    def report_waiting(self) -> Outcome:
        """A report of the candidates that no report has had room for."""
        with self.decisions.writer.changing():
            last = self.state.runs.latest(self.name, "reported")
            memory = self.read_memory(self.settings.memory_dir or (last.memory_dir if last else None))
            known, planner = self.decisions.settled(memory), self.decisions.writer.planner
            applying = Backlog(self.state.candidates, planner, known, last.as_of).still_applying() if last else []
            shown, waiting = share_places(
                [], [c for c in applying if self.state.candidates.status(c) is Status.WAITING], []
            )
            if not shown or not last:
                return Outcome("idle", notes=[Phrase("No candidate is waiting.")])
            run = self.state.runs.add(self.new_run(False, last.as_of, status="quiet"), Material())
            today = self.calendar.day(last.as_of)
            report = Report(self.name, "candidates that waited", today, last.lane, shown, space=memory.space)
            return self.publisher.publish(replace(run, reports_dir=last.reports_dir), report, memory, waiting)
