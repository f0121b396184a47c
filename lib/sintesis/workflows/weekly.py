"""The Monday run: from Hermes's database to a report."""

import time
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from sintesis.digest.redact import redact
from sintesis.errors import SintesisError
from sintesis.language.words import count, one_line
from sintesis.locks import LockHeld
from sintesis.records import FACTS, MEMORY, USER, Fate
from sintesis.review import diary
from sintesis.review.candidates import Candidate, Discarded, Kind, Status
from sintesis.review.report import Lost, Report
from sintesis.review.rot import demotions, find_rot
from sintesis.review.sift import Settled, carry_over, share_places
from sintesis.review.verify import Verifier
from sintesis.state.runs import Material, Run
from sintesis.workflows import queue
from sintesis.workflows.current import Memory, forgotten, read_memory, settled
from sintesis.workflows.doctor import check_setup, insist
from sintesis.workflows.outcome import Outcome
from sintesis.workflows.publish import close_quietly, publish
from sintesis.workflows.week import Week, gather, next_period
from sintesis.workflows.workspace import Workspace

_REJECTIONS_TOLD = 20
_ALREADY_QUEUED = "It was queued before, so nothing was sent again."


def run(workspace: Workspace, as_of: float | None = None, again: bool = False) -> Outcome:
    """Start the week's run, unless one is queued."""
    try:
        if again or not workspace.runs.latest("weekly", "queued"):
            with queue.run_lock(workspace):
                if again or not workspace.runs.latest("weekly", "queued"):
                    return start(workspace, as_of, again)
    except LockHeld:
        if again or not workspace.runs.latest("weekly", "queued"):
            raise
    return queue.queued(workspace, workspace.runs.find("weekly")[0], _ALREADY_QUEUED)


def start(workspace: Workspace, as_of: float | None = None, again: bool = False) -> Outcome:
    """Call it under the run lock."""
    insist(check_setup(workspace))
    if not again:
        _respect_limit(workspace)
    period = next_period(workspace, as_of, again)
    with workspace.changing() as writer:
        writer.observe(min(period.as_of, time.time()))
    return queue.proceed(workspace, _enqueue(workspace, gather(workspace, period)), conclude)


def conclude(workspace: Workspace, run: Run) -> Outcome:
    """Verify the answers, add what code finds by itself, and write the report."""
    material = workspace.runs.material(run)
    said = "\n".join(message.text for digest in material.digests for message in digest.messages)
    with workspace.changing():
        memory = read_memory(workspace, run.memory_dir)
        known = settled(workspace, memory)
        proposed, unsupported = _verified(workspace, run, material)
        fresh, sifted = known.sift(proposed)
        fresh, carried = carry_over(fresh, undecided(workspace, known))
        housekeeping = _housekeeping(workspace, run, memory, known, said, [*fresh, *carried])
        lost = _lost(workspace)
        if not (run.parts or housekeeping or any(not entry.reworded for entry in lost)):
            still_open = f"{count(len(carried), 'earlier candidate')} still to decide: sintesis ratify"
            return close_quietly(workspace, run, *[still_open] * bool(carried))
        from_messages = [candidate for candidate in fresh if candidate.said]
        ranked = [*from_messages, *carried, *(c for c in fresh if not c.said), *housekeeping]
        shown, waiting = share_places(ranked)
        # Ids follow the answer's order, whatever decided who got a place.
        order = {(c.old, c.text, c.category): position for position, c in enumerate(proposed)}
        shown.sort(key=lambda c: order.get((c.old, c.text, c.category), len(order)))
        today, caveat = workspace.day(run.as_of), workspace.lane(run.lane).caveat() if run.lane else ""
        report = Report(
            kind="weekly",
            title="{}-W{:02}".format(*today.isocalendar()),
            today=today,
            lane=run.lane,
            candidates=shown + _diary(workspace, run, material, memory, known, said),
            discarded=unsupported + sifted,
            warnings=_unfiltered(fresh),
            notes=[caveat] if caveat else [],
            lost=lost,
            space=memory.space,
        )
        return publish(workspace, run, report, memory, waiting)


def undecided(workspace: Workspace, known: Settled) -> list[Candidate]:
    """Earlier weekly candidates that still apply. The others lapse."""
    applying = []
    crowded = {store for store, room in workspace.stores.space().items() if room.is_crowded}
    for candidate in workspace.candidates.having(Status.OPEN, Status.WAITING):
        if candidate.category not in ("A", "B") or candidate.number is None:
            continue
        if known.objection(candidate) or (candidate.kind is Kind.DEMOTION and candidate.store not in crowded):
            workspace.candidates.set_status(candidate.number, Status.LAPSED, time.time())
        else:
            applying.append(known.with_twins(candidate))
    return applying


def report_waiting(workspace: Workspace) -> Outcome:
    """A report of the candidates that no report has had room for."""
    with workspace.changing():
        last = workspace.runs.latest("weekly", "reported")
        memory = read_memory(workspace, workspace.settings.memory_dir or (last.memory_dir if last else None))
        applying = undecided(workspace, settled(workspace, memory))
        shown, waiting = share_places([c for c in applying if workspace.candidates.status(c) is Status.WAITING])
        if not shown or not last:
            return Outcome("idle", notes=["No candidate is waiting."])
        run = workspace.runs.add(
            replace(queue.new_run(workspace, "weekly", "", last.as_of), status="quiet"), Material()
        )
        report = Report(
            "weekly", "candidates that waited", workspace.day(last.as_of), last.lane, shown, space=memory.space
        )
        return publish(
            workspace, replace(run, reports_dir=run.reports_dir or last.reports_dir), report, memory, waiting
        )


def _respect_limit(workspace: Workspace) -> None:
    last = workspace.runs.latest("weekly", "failed")
    failure = last.failure if last and last.lane == workspace.settings.lane else None
    if failure and failure.is_limit and failure.retry_at and time.time() < failure.retry_at:
        until = workspace.moment(failure.retry_at)
        raise SintesisError(
            f"The {workspace.settings.lane} lane's usage limit lasts until {until:%Y-%m-%d %H:%M}. Nothing was sent.",
            "Run it again then, or use another lane. If the limit has been lifted: sintesis run --again",
        )


def _enqueue(workspace: Workspace, week: Week) -> Run:
    lane = workspace.settings.lane if week.digests else ""
    run = replace(
        queue.new_run(workspace, "weekly", lane, week.period.as_of),
        window=week.period.window,
        heard=week.heard,
        last_times=week.last_times,
        warnings=week.warnings,
        notes=week.notes,
    )
    paragraphs = sorted(week.memory.diary, key=lambda entry: entry.text) if workspace.settings.diary.enabled else []
    older = diary.to_merge(paragraphs, workspace.settings.diary.chars)
    rejected = [candidate for candidate in workspace.candidates.having(Status.REJECTED) if candidate.category in "AB"]
    return queue.enqueue(
        workspace,
        run,
        Material(week.digests, older),
        space=week.memory.space,
        left_out=len(week.shown.entries) < len(week.memory.entries),
        facts_active=bool(workspace.hermes.fact_store and workspace.hermes.fact_store_active),
        rejected=rejected[-_REJECTIONS_TOLD:],
        forgotten=[forgetting.topic for forgetting in forgotten(workspace) if not forgetting.purge],
        wants_diary=workspace.settings.diary.enabled,
        diary=paragraphs,
        diary_to_merge=older,
        merge_chars=workspace.settings.diary.chars // 4,
    )


def _verified(workspace: Workspace, run: Run, material: Material) -> tuple[list[Candidate], list[Discarded]]:
    """Each answer puts its best first, so several answers take turns."""
    if not run.parts:
        return [], []
    enabled = {
        MEMORY: workspace.hermes.memory_enabled,
        USER: workspace.hermes.user_enabled,
        FACTS: workspace.hermes.fact_store,
    }
    verifier = Verifier(material.digests, [store for store, is_on in enabled.items() if is_on], workspace.hermes.zone)
    checked = [verifier.verify(answer["candidates"]) for answer in _answers(run)]
    passed = [candidate for turn in zip_longest(*(passed for passed, _ in checked)) for candidate in turn if candidate]
    return passed, [failed for _, discarded in checked for failed in discarded]


def _housekeeping(
    workspace: Workspace, run: Run, memory: Memory, known: Settled, said: str, others: list[Candidate]
) -> list[Candidate]:
    def news(found: list[Candidate], earlier: list[Candidate]) -> list[Candidate]:
        return known.sift([candidate for candidate in found if not any(map(candidate.repeats, earlier))])[0]

    rot = news(find_rot(memory.entries, memory.notes, workspace.day(run.as_of), said), others)
    taken = {entry.place for c in (*others, *rot, *known.rejected) for entry in (*c.retired, *c.witnesses)}
    offered = {candidate.store for candidate in others if candidate.kind is Kind.DEMOTION}
    free = [entry for entry in memory.loaded if entry.place not in taken and entry.store not in offered]
    return rot + list(demotions(free, memory.space, said))


def _diary(
    workspace: Workspace, run: Run, material: Material, memory: Memory, known: Settled, said: str
) -> list[Candidate]:
    if not run.window or not workspace.settings.diary.enabled:
        return []
    answers, days = _answers(run), (workspace.day(run.window.start), workspace.day(run.window.end))
    narrative = next((answer["diary_merge"] for answer in answers if answer.get("diary_merge")), None)
    return [
        *diary.week_entry([answer.get("diary") for answer in answers], days, memory.diary, known.forgotten, said),
        *diary.merged_entry(narrative, material.diary_to_merge, known.forgotten),
    ]


def _lost(workspace: Workspace) -> list[Lost]:
    present = {(life.store, life.text) for life in workspace.journal.ledger.lives(only_current=True)}
    return [
        Lost(entry.id, entry.change, entry.store, one_line(redact(entry.text), 200), entry.fate is Fate.REWORDED)
        for entry in workspace.journal.archive.unmentioned()
        if (entry.store, entry.text) not in present
    ]


def _unfiltered(fresh: list[Candidate]) -> list[str]:
    categories = {candidate.category for candidate in fresh}
    warning = (
        "C is empty while A is not: nothing was turned down, so the model may not have filtered. Read A with care."
    )
    return [warning] if "A" in categories and "C" not in categories else []


def _answers(run: Run) -> list[dict[str, Any]]:
    return [part.answer for part in run.parts if part.answer]
