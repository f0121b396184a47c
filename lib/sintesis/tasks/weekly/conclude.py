"""The second half of the Monday run: from the answers to the week's report."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from sintesis.deciding.choices import Chooser
from sintesis.deciding.sift import Settled, carry_over, share_places
from sintesis.errors import SintesisError
from sintesis.records import FACTS, MEMORY, USER, Fate
from sintesis.records.candidates import Candidate, Discarded, Kind, Status
from sintesis.records.report import Lost, Report, week_name
from sintesis.secrets.redact import redact
from sintesis.services import Workspace
from sintesis.state.runs import Material, Run
from sintesis.tasks import queue
from sintesis.tasks.publish import close_quietly, publish
from sintesis.tasks.rot import demotions, find_rot
from sintesis.tasks.task import Outcome
from sintesis.tasks.weekly import diary
from sintesis.tasks.weekly.verify import Verifier
from sintesis.text.words import count, one_line
from sintesis.writing.memory import Memory, read_memory, settled


def conclude(workspace: Workspace, run: Run) -> Outcome:
    """Verify the answers, add what code finds by itself, and write the report."""
    material = workspace.runs.material(run)
    said = "\n".join(message.text for digest in material.digests for message in digest.messages)
    with workspace.changing():
        memory = read_memory(workspace, run.memory_dir)
        known = settled(workspace, memory)
        proposed, unsupported = _verified(workspace, run, material)
        fresh, sifted = known.sift(proposed)
        fresh, carried, superseded = carry_over(fresh, _undecided(workspace, known))
        workspace.candidates.lapse(superseded)
        housekeeping = _housekeeping(workspace, run, memory, known, said, [*fresh, *carried])
        lost = _lost(workspace)
        if not (run.parts or housekeeping or any(not entry.reworded for entry in lost)):
            still_open = f"{count(len(carried), 'earlier candidate')} still to decide: sintesis ratify"
            return close_quietly(workspace, run, still_open) if carried else close_quietly(workspace, run)
        shown, waiting = share_places(fresh, carried, housekeeping)
        shown = _with_edits(workspace, _in_answer_order(shown, proposed))
        today, caveat = workspace.day(run.as_of), workspace.lane(run.lane).caveat() if run.lane else ""
        report = Report(
            kind="weekly",
            title=week_name(today),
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


def _undecided(workspace: Workspace, known: Settled) -> list[Candidate]:
    """Earlier weekly candidates that still apply. The others lapse."""
    applying = []
    crowded = {store for store, room in workspace.stores.space().items() if room.is_crowded}
    for candidate in workspace.candidates.having(Status.OPEN, Status.WAITING):
        if candidate.category not in ("A", "B"):
            continue
        if known.obsolete(candidate) or (candidate.kind is Kind.DEMOTION and candidate.store not in crowded):
            workspace.candidates.lapse([candidate])
        else:
            applying.append(known.with_twins(candidate))
    return applying


def report_waiting(workspace: Workspace) -> Outcome:
    """A report of the candidates that no report has had room for."""
    with workspace.changing():
        last = workspace.runs.latest("weekly", "reported")
        memory = read_memory(workspace, workspace.settings.memory_dir or (last.memory_dir if last else None))
        applying = _undecided(workspace, settled(workspace, memory))
        shown, waiting = share_places([], [c for c in applying if workspace.candidates.status(c) is Status.WAITING], [])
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


def _with_edits(workspace: Workspace, shown: list[Candidate]) -> list[Candidate]:
    """An edit in an earlier report counts, so this one has to show it."""
    try:
        choices = Chooser(workspace, None).undecided()
    except SintesisError:  # a damaged report is for `ratify` to complain of, and must not hold up this one
        return shown
    edits = {choice.candidate.number: choice.text for choice in choices if choice.text != choice.candidate.text}
    return [replace(c, text=edits[c.number], is_edited=True, warnings=[]) if edits.get(c.number) else c for c in shown]


def _in_answer_order(shown: list[Candidate], proposed: list[Candidate]) -> list[Candidate]:
    """Ids follow the answer's order, whatever decided who got a place."""
    order = {(c.old, c.text, c.category): position for position, c in enumerate(proposed)}
    return sorted(shown, key=lambda c: order.get((c.old, c.text, c.category), len(order)))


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
    rot, _ = known.sift(find_rot(memory.entries, memory.notes, workspace.day(run.as_of), said), others)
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
