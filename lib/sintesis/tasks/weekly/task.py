"""The Monday run, stage by stage."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from sintesis.agents.source import Source
from sintesis.agents.stores import Stores
from sintesis.deciding.sift import carry_over, share_places
from sintesis.errors import SintesisError
from sintesis.lanes import OpenLane
from sintesis.records import FACTS, Check, TaskName
from sintesis.records.candidates import CARRIED_OVER, Candidate, Status
from sintesis.records.notices.weekly import Weekly
from sintesis.records.report import Report, week_name
from sintesis.secrets.redactor import Redactor
from sintesis.state.runs import Material, Run
from sintesis.state.state import State
from sintesis.tasks.doctor import insist
from sintesis.tasks.entry_prompts import Checked
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.task import Round, Task
from sintesis.tasks.weekly import conclude, diary
from sintesis.tasks.weekly.gather import Gathered, gather
from sintesis.tasks.weekly.verify import Verifier
from sintesis.tasks.weekly.window import Period, Week, next_period
from sintesis.writing.memory import Memory

_REJECTIONS_TOLD = 20


@dataclass(frozen=True)
class WeeklyTask(Task[Week, Checked[Candidate]]):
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
        caps, runs, names = self.settings.digest, self.state.runs.find(self.name), [s.name for s in self.sources]
        period = next_period(request, names, runs, self.state.cursors, caps.days, self.calendar)
        memory = self.read_memory(self.settings.memory_dir)
        return period, memory, gather(period, self.sources, memory, caps, self.calendar, self.redactor)

    def prepare(self, request: Week) -> tuple[Run, Round]:
        period, memory, week = self.digest(request)
        run = self.new_run(bool(week.digests), period.as_of, window=period.window, stretches=week.stretches)
        run = replace(run, messages_in_window=week.messages_in_window, warnings=week.warnings, notes=week.notes)
        settings = self.settings.diary
        paragraphs = sorted(memory.diary, key=lambda entry: entry.text) if settings.enabled else []
        older = diary.to_merge(paragraphs, settings.chars)
        rejected = [c for c in self.state.candidates.having(Status.REJECTED) if c.category in CARRIED_OVER]
        context = {
            "space": memory.space,
            "left_out": len(week.shown.entries) < len(memory.entries),
            "facts_active": self.stores[FACTS].is_recommended,
            "rejected": rejected[-_REJECTIONS_TOLD:],
            "forgotten": [forgetting.topic for forgetting in self.decisions.forgotten() if not forgetting.purge],
            "wants_diary": settings.enabled,
            "diary": paragraphs,
            "diary_to_merge": older,
            "merge_chars": settings.chars // 4,
        }
        return run, Round(Material(week.digests, older), context)

    def verify(self, run: Run, material: Material) -> Checked[Candidate]:
        """Each answer puts its best first, so several answers take turns."""
        if not run.parts:
            return [], []
        offered = [store.id for store in self.stores.of_agents if store.is_offered]
        verifier = Verifier(material.digests, offered, self.calendar.zone, self.settings.checks.model)
        checked = [verifier.verify(answer["candidates"]) for answer in run.answers]
        passed = [
            candidate for turn in zip_longest(*(passed for passed, _ in checked)) for candidate in turn if candidate
        ]
        return passed, [failed for _, discarded in checked for failed in discarded]

    def conclude(self, run: Run, material: Material, verified: Checked[Candidate]) -> Outcome:
        """Add what code finds by itself and what is still undecided, and write the report."""
        proposed, unsupported = verified
        said = "\n".join(message.text for digest in material.digests for message in digest.messages)
        today, memory = self.calendar.day(run.as_of), self.read_memory(run.memory_dir)
        known = self.decisions.settled(memory)
        fresh, sifted = known.sift(proposed)
        fresh, carried, superseded = carry_over(fresh, self.decisions.still_applying(known, memory.space, run.as_of))
        self.state.candidates.lapse(superseded)
        housekeeping = conclude.housekeeping(memory, known, today, said, [*fresh, *carried])
        lost = conclude.lost(self.state.journal, self.redactor)
        if not (run.parts or housekeeping or any(not entry.reworded for entry in lost)):
            return self.publisher.close_quietly(run, *([Weekly.STILL_OPEN(candidates=len(carried))] if carried else []))
        shown, waiting = share_places(fresh, carried, housekeeping)
        shown = conclude.with_edits(conclude.in_answer_order(shown, proposed), self.decisions)
        if run.window and self.settings.diary.enabled:
            days = self.calendar.day(run.window.start), self.calendar.day(run.window.end)
            shown += diary.proposed(run.answers, days, memory.diary, material.diary_to_merge, known.forgotten, said)
        caveat = self.lane(run.lane).caveat() if run.lane else None
        report = Report(self.name, week_name(today), today, run.lane, shown, unsupported + sifted)
        report = replace(report, warnings=conclude.unfiltered(fresh), notes=[caveat] if caveat else [], lost=lost)
        return self.publisher.publish(run, replace(report, space=memory.space), memory, waiting)

    def report_waiting(self) -> Outcome:
        """A report of the candidates that no report has had room for."""
        with self.decisions.writer.changing():
            last = self.state.runs.latest(self.name, "reported")
            memory = self.read_memory(self.settings.memory_dir or (last.memory_dir if last else None))
            applying = self.decisions.still_applying(self.decisions.settled(memory), memory.space)
            shown, waiting = share_places(
                [], [c for c in applying if self.state.candidates.status(c) is Status.WAITING], []
            )
            if not shown or not last:
                return Outcome("idle", notes=["No candidate is waiting."])
            run = self.state.runs.add(self.new_run(False, last.as_of, status="quiet"), Material())
            today = self.calendar.day(last.as_of)
            report = Report(self.name, "candidates that waited", today, last.lane, shown, space=memory.space)
            return self.publisher.publish(replace(run, reports_dir=last.reports_dir), report, memory, waiting)
