"""Telling how a run stands. The summary holds none of the user's text, so it is fit for cron mail or a chat."""

from typing import Any

from sintesis.cli.command import QUEUED, Call
from sintesis.language.words import count
from sintesis.records import Entry
from sintesis.review.candidates import Candidate, Evidence
from sintesis.review.report import ratify_command
from sintesis.state.runs import Filed, Run
from sintesis.workflows.outcome import Outcome

_NAME = "Sintesis Mingguan:"


def tell(call: Call, outcome: Outcome) -> int:
    fields, lines = describe(outcome)
    call.answer(fields, *lines)
    return QUEUED if outcome.status == "queued" else 0


def describe(outcome: Outcome) -> tuple[dict[str, Any], list[str]]:
    fields: dict[str, Any] = {"status": outcome.status}
    if outcome.filed:
        return fields | _report_fields(outcome.filed), _summary(outcome.filed)
    if outcome.status == "queued" and outcome.run:
        tokens = [part.token for part in outcome.run.unanswered or outcome.run.parts]
        fields |= {
            "token": next(iter(tokens), ""),
            "tokens": tokens,
            "prompts": outcome.prompts,
            "lane": outcome.run.lane,
        }
        return fields, [*_queued(outcome.run, outcome), *outcome.notes]
    if outcome.run and outcome.run.kind == "weekly":
        skipped = [note for note in outcome.run.notes if note.startswith("Skipped")]
        notes = [*outcome.notes, *skipped]
        opening = f"{_NAME} a quiet week. No new message of yours was found, so no model was asked."
        return fields | ({"notes": notes} if outcome.run.warnings or skipped else {}), [opening, *notes]
    return fields, outcome.notes


def _queued(run: Run, outcome: Outcome) -> list[str]:
    if run.lane != "manual":
        return [f"{_NAME} queued on the {run.lane} lane. `sintesis poll` fetches the answer."]
    each = "this prompt" if len(outcome.prompts) == 1 else "each of these prompts"
    return [
        f"{_NAME} queued. Paste {each} into a new chat:",
        *(f"  {path}" for path in outcome.prompts),
        "Save the answer to a file, and run: sintesis poll --answer FILE",
    ]


def _summary(filed: Filed) -> list[str]:
    report = filed.report
    extras = [
        f", {len(report.discarded)} discarded" * bool(report.discarded),
        f", {report.waiting} waiting" * bool(report.waiting),
        f"; {count(len(report.lost), 'entry', 'entries')} left memory outside Sintesis" * bool(report.lost),
    ]
    return [
        f"{_NAME} {filed.path.stem}: {report.tally}{''.join(extras)}.",
        *(f"Warning: {warning}" for warning in report.warnings),
        f"Report: {filed.path}",
        *[f"Tick what you accept, then: {ratify_command(report, filed.path)}"] * bool(report.decisions),
    ]


def _report_fields(filed: Filed) -> dict[str, Any]:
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
