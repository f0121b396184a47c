"""The audit, stage by stage: sweep the history for quotes, judge each entry on its quotes, and report."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sintesis.agents.source import Source
from sintesis.deciding.topics import profiles_among
from sintesis.errors import UsageError
from sintesis.records import AgentName, Check, Digest, Entry, LaneName, TaskName, Window
from sintesis.records.candidates import Candidate, Category, Status
from sintesis.records.notices import Words
from sintesis.records.notices.audit import Audit
from sintesis.records.notices.reach import Reach
from sintesis.records.report import Report, Verdict
from sintesis.secrets.redactor import Redactor
from sintesis.state.runs import Auditing, Material, Run
from sintesis.state.state import State
from sintesis.tasks.audit import cases
from sintesis.tasks.audit.ages import Ages, Dated
from sintesis.tasks.audit.groups import grouped
from sintesis.tasks.audit.history import History
from sintesis.tasks.audit.sweep import Sweep, sweep
from sintesis.tasks.audit.verify import AuditVerifier, Findings
from sintesis.tasks.doctor import insist
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.task import Round, Task
from sintesis.writing.memory import Memory


@dataclass(frozen=True)
class AuditTask(Task[Auditing, Findings]):
    """Its run has no window, and so moves no cursor."""

    name = TaskName.AUDIT
    suits_local_lane = True

    sources: Sequence[Source]
    state: State
    redactor: Redactor
    check_setup: Callable[[], list[Check]]

    def check(self, request: Auditing) -> None:
        if request.since and request.since >= (request.as_of or time.time()):
            raise UsageError("--since must be earlier than --as-of, or than now.")
        insist(self.check_setup())

    def prepare(self, request: Auditing) -> tuple[Run, Round]:
        caps, is_local = self.settings.digest, self.settings.lane is LaneName.LOCAL
        memory, end = self.read_memory(self.settings.memory_dir), request.as_of or time.time()
        ages = self._ages(memory)
        # Each further group of entries costs another sweep, so memory gets at least a third of the messages' room.
        room = sys.maxsize if is_local else max(caps.memory_chars, caps.total_chars // 3)
        profiles = profiles_among(memory.notes.values())
        groups = grouped([*map(ages.dated, memory.entries)], profiles, self.calendar.day(end), room)
        if not groups:
            return self.new_run(False, end, auditing=request, notes=[Audit.NO_ENTRIES()]), Round(Material())
        history = History(self.sources, Window((request.since or 1) - 1e-3, end), self.redactor, caps)
        budget = None if request.full or request.since else self.settings.audit.prompts
        swept = sweep(history, groups, budget, caps.total_chars, in_one=is_local)
        run = replace(
            self.new_run(bool(swept.digests), end, auditing=request, notes=self._notes(history, swept, end)),
            sweeps=0 if swept.is_final else len(swept.digests),
            messages_in_window=history.messages,
            warnings=[*self.redactor.throughout(history.warnings), *_left_out(history, swept)],
        )
        context = _context([entry for group in groups for entry in group.digest.entries], ages)
        return run, Round(Material(swept.digests), context, "audit" if swept.is_final else "audit_sweep")

    def verify(self, run: Run, material: Material) -> Findings:
        if not run.parts:
            return Findings()
        first, answers = material.digests[: run.sweeps or None], [answer["candidates"] for answer in run.answers]
        memory = self.read_memory(run.memory_dir)
        ages, profiles = self._ages(memory), profiles_among(memory.notes.values())
        verifier = AuditVerifier(first, ages, self.calendar, self.settings.checks.model, profiles)
        for items in answers[: run.sweeps]:
            verifier.collect(items)
        if verifier.findings.doubted and len(answers) == run.sweeps:
            return replace(verifier.findings, to_judge=first)
        verifier.judge(answers[run.sweeps :])
        return verifier.findings

    def next_round(self, run: Run, verified: Findings) -> Round | None:
        if not verified.to_judge:
            return None
        room = self.settings.digest.total_chars
        found = cases.cases(verified.to_judge, {ref: verified.quotes[ref] for ref in verified.doubted}, room)
        context = _context([case.entry for case in found], self._ages(self.read_memory(run.memory_dir)))
        context["said"] = {case.entry.ref: case.messages for case in found}
        return Round(Material(cases.in_prompts(found, self.calendar.day(run.as_of), room)), context, "audit_judge")

    def conclude(self, run: Run, material: Material, verified: Findings) -> Outcome:
        if not run.parts:
            return self.publisher.close_quietly(run, *run.notes)
        memory, today = self.read_memory(run.memory_dir), self.calendar.day(run.as_of)
        known = self.decisions.settled(memory)
        shown, sifted = known.sift(verified.overturned)
        shown = [_on_older_copies(candidate) for candidate in shown]
        verdicts = _verdicts(material.digests, verified, shown, memory.blocks)
        confirmed = {verdict.entry.place for verdict in verdicts if verdict.name == "confirmed"}
        earlier = [c for c in self.state.candidates.having(Status.OPEN) if c.category is Category.AUDIT]
        self.state.candidates.lapse(c for c in earlier if known.obsolete(c) or (c.old and c.old.place in confirmed))
        notes: list[Words] = [Audit.LOCAL_MISSES()] if run.lane == LaneName.LOCAL else []
        notes += [Audit.AGE_UNKNOWN()] if any(c.old and c.old.since is None for c in shown) else []
        report = Report(self.name, f"audit of {today}", today, run.lane, shown, verified.discarded + sifted)
        return self.publisher.publish(run, replace(report, notes=notes, verdicts=verdicts, space=memory.space), memory)

    def _ages(self, memory: Memory) -> Ages:
        journal = self.state.journal
        looks = [run.started for run in self.state.runs.find() if run.window or run.auditing]
        return Ages(memory, journal.ledger.lives(), journal.done(), looks)

    def _notes(self, history: History, swept: Sweep, end: float) -> list[Words]:
        if history.first is None:
            return [Audit.NO_MESSAGES(), *self._reach(history)]
        entries = len({entry.ref for digest in swept.digests for entry in digest.entries})
        start, last = self.calendar.day(history.first), self.calendar.day(end)
        return [Audit.READ(entries=entries, messages=history.messages, start=start, end=last), *self._reach(history)]

    def _reach(self, history: History) -> Iterator[Words]:
        """How far back each agent's history went. Hermes's alone needs no line of its own."""
        for source in self.sources if [source.name for source in self.sources] != [AgentName.HERMES] else ():
            agent = AgentName(source.name).brand
            if start := history.starts.get(source.name):
                yield Reach.HISTORY_OF(
                    agent=agent, messages=history.counts[source.name], start=self.calendar.day(start)
                )
            else:
                yield Reach.NO_HISTORY_OF(agent=agent)
            if days := getattr(source, "kept_days", 0):
                yield Reach.TRANSCRIPTS_EXPIRE(agent=agent, days=days)


def _left_out(history: History, swept: Sweep) -> list[Words]:
    dropped = history.messages - swept.shown
    if not (dropped or swept.shortened):
        return []
    return [Audit.LEFT_OUT(dropped=dropped, messages=history.messages, shortened=swept.shortened)]


def _context(entries: Sequence[Entry], ages: Ages) -> dict[str, Any]:
    """For a reworded entry, the facts that are newer than the rest."""
    newer: dict[str, Dated] = {}
    for entry in entries:
        if found := {fact: time for fact, time in ages.of_facts(entry).items() if (time or 0) > (entry.since or 0)}:
            newer[entry.ref] = found
    return {"newer": {ref: list(found.items()) for ref, found in newer.items()}}


def _on_older_copies(candidate: Candidate) -> Candidate:
    """Words don't overturn another agent's copy that was written after them."""
    said = max(evidence.time or 0 for evidence in candidate.said)
    copies = [c for c in candidate.copies if c.entry.owner == candidate.owner or (c.entry.since or 0) <= said]
    return replace(candidate, copies=copies)


def _verdicts(
    digests: Sequence[Digest], findings: Findings, shown: Sequence[Candidate], notes: Sequence[Entry]
) -> list[Verdict]:
    """One for each entry that was judged. A copy that is corrected along with an entry is overturned too."""
    against = {
        entry.place: candidate.said[0]
        for candidate in (*findings.overturned, *shown)
        for entry in (*candidate.retired, *candidate.twins, *(copy.entry for copy in candidate.copies))
    }
    verdicts = []
    judged = {entry.ref: entry for digest in digests for entry in digest.entries}.values()
    places = {entry.place for entry in judged}
    # A project of which no message is left gets no prompt.
    for entry in (*judged, *(entry for entry in notes if entry.owner.project and entry.place not in places)):
        if entry.place in against:
            verdicts.append(Verdict(entry, "overturned", against[entry.place]))
        elif entry.ref in findings.confirmed:
            verdicts.append(Verdict(entry, "confirmed", findings.confirmed[entry.ref]))
        else:
            verdicts.append(Verdict(entry, "unmentioned"))
    return verdicts
