"""Telling how a run stands. The summary holds none of the user's text, so it is fit for cron mail or a chat."""

from typing import Any

from sintesis.cli.command import QUEUED, Call
from sintesis.places import Places
from sintesis.records import Entry
from sintesis.records.candidates import Candidate, Evidence
from sintesis.render.report import ratify_command
from sintesis.state.runs import Filed, Run
from sintesis.tasks.task import Outcome

_NAME = "Sintesis Mingguan:"


def tell(call: Call, outcome: Outcome) -> int:
    fields, lines = describe(outcome, call.places)
    call.answer(fields, *lines)
    return QUEUED if outcome.status == "queued" else 0


def describe(outcome: Outcome, places: Places) -> tuple[dict[str, Any], list[str]]:
    fields: dict[str, Any] = {"status": outcome.status}
    if outcome.filed:
        return fields | report_fields(outcome.filed), _summary(outcome.filed)
    if outcome.status == "queued" and outcome.run:
        tokens = [part.token for part in outcome.run.unanswered or outcome.run.parts]
        fields |= {
            "token": next(iter(tokens), ""),
            "tokens": tokens,
            "prompts": outcome.prompts,
            "lane": outcome.run.lane,
        }
        return fields, [*_queued(outcome.run, outcome, places), *outcome.notes]
    if outcome.run and outcome.run.kind == "weekly":
        opening = f"{_NAME} a quiet week. No unread message of yours was found (--again rereads the last window)."
        return fields | ({"notes": outcome.notes} if outcome.run.warnings else {}), [opening, *outcome.notes]
    return fields, outcome.notes


def _queued(run: Run, outcome: Outcome, places: Places) -> list[str]:
    if run.lane != "manual":
        return [f"{_NAME} queued on the {run.lane} lane. `{places.command('poll')}` fetches the answer."]
    each = "this prompt" if len(outcome.prompts) == 1 else "each of these prompts"
    return [
        f"{_NAME} queued. Paste {each} into a new chat:",
        *(f"  {path}" for path in outcome.prompts),
        f"Save the answer to a file, and run: {places.command('poll', '--answer', 'FILE')}",
    ]


def _summary(filed: Filed) -> list[str]:
    report = filed.report
    others = {
        "discarded": len(report.discarded),
        "waiting": report.waiting,
        "left memory outside Sintesis": len(report.lost),
    }
    tally = ", ".join([report.tally, *(f"{number} {what}" for what, number in others.items() if number)])
    lines = [f"{_NAME} {filed.path.stem}: {tally}.", *(f"Warning: {warning}" for warning in report.warnings)]
    lines.append(f"Report: {filed.path}")
    if report.decisions:
        lines.append(f"Tick what you accept, then: {ratify_command(report, filed.path)}")
    return lines


def report_fields(filed: Filed) -> dict[str, Any]:
    report = filed.report
    return {
        "report": filed.path,
        "lane": report.lane or None,
        "candidates": [_candidate(candidate) for candidate in report.candidates if candidate.category != "D"],
        "diary": [_candidate(candidate) for candidate in report.of("D")],
        "discarded": [{"category": d.category, "text": d.text, "reason": d.reason} for d in report.discarded],
        "waiting": report.waiting,
        "warnings": report.warnings,
        "notes": report.notes,
    }


def _candidate(candidate: Candidate) -> dict[str, Any]:
    return {
        "id": candidate.id,
        "category": candidate.category,
        "kind": candidate.kind,
        "action": candidate.action,
        "target": candidate.target,
        "text": candidate.text,
        "old_text": candidate.old.text if candidate.old else "",
        "reason": candidate.reason,
        "evidence": [_evidence(evidence) for evidence in candidate.evidence],
        "also_removes": _entries(candidate.also),
        "twins": _entries(candidate.twins),
        "links": _entries(candidate.links),
        "warnings": candidate.warnings,
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    fields = {"message_id": evidence.message_id, "quote": evidence.quote}
    if evidence.entry:
        return fields | {"target": evidence.entry.target}
    return fields | {"time": evidence.time, "session": evidence.session, "source": evidence.source}


def _entries(entries: list[Entry]) -> list[dict[str, str]]:
    return [{"target": entry.target, "text": entry.text} for entry in entries]
