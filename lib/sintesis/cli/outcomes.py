"""Printing how a run stands. The summary holds none of the user's text, so it is fit for cron mail or a chat."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sintesis.cli.command import QUEUED, Call

if TYPE_CHECKING:
    from sintesis.api import Candidate, Outcome, Verdict

_NAME = "Sintesis Mingguan:"


def tell(call: Call, outcome: Outcome) -> int:
    call.answer(outcome_fields(outcome), *outcome_lines(outcome, call.sintesis.places.command))
    return QUEUED if outcome.status == "queued" else 0


def outcome_lines(outcome: Outcome, command: Callable[..., str]) -> list[str]:
    run, lines = outcome.run, []
    if filed := outcome.filed:
        report = filed.report
        others = {
            "discarded": len(report.discarded),
            "waiting": report.waiting,
            "lapsed": len(report.lapsed),
            "written by others": len(report.written),
            "left memory outside Sintesis": len(report.lost),
        }
        tally = ", ".join([report.tally, *(f"{number} {what}" for what, number in others.items() if number)])
        lines = [f"{_NAME} {filed.path.stem}: {tally}.", *(f"Warning: {warning}" for warning in report.warnings)]
        lines.append(f"Report: {filed.path}")
        lines += [f"Tick what you accept, then: {filed.ratify_command}"] if report.decisions else []
    elif run and outcome.status == "queued" and run.lane != "manual":
        lines = [f"{_NAME} queued on the {run.lane} lane. `{command('poll')}` fetches the answer."]
    elif outcome.status == "queued":
        each = "this prompt" if len(outcome.prompts) == 1 else "each of these prompts"
        lines = [f"{_NAME} queued. Paste {each} into a new chat:", *(f"  {path}" for path in outcome.prompts)]
        lines.append(f"Save the answer to a file, and run: {command('poll', '--answer', 'FILE')}")
    elif run and run.window:
        lines = [f"{_NAME} a quiet week. No unread message of yours was found (--again rereads the last window)."]
    return [*lines, *map(str, outcome.notes)]


def outcome_fields(outcome: Outcome) -> dict[str, Any]:
    fields: dict[str, Any] = {"status": outcome.status}
    if outcome.filed:
        report = outcome.filed.report
        return fields | {
            "report": outcome.report,
            "lane": report.lane or None,
            "candidates": [_candidate(candidate) for candidate in report.candidates if candidate.category != "D"],
            "diary": [_candidate(candidate) for candidate in report.candidates if candidate.category == "D"],
            "discarded": [{"category": d.category, "text": d.text, "reason": d.reason} for d in report.discarded],
            "lapsed": [{"category": d.category, "text": d.text, "reason": d.reason} for d in report.lapsed],
            "written": [{"target": w.store.target, "text": w.text, "reworded": w.reworded} for w in report.written],
            "waiting": report.waiting,
            "warnings": report.warnings,
            "notes": report.notes,
            **({"entries": [*map(_verdict, report.verdicts)]} if report.kind == "audit" else {}),
        }
    if outcome.status == "queued" and outcome.run:
        tokens = outcome.tokens
        return fields | {
            "token": "".join(tokens[:1]),
            "tokens": tokens,
            "prompts": outcome.prompts,
            "lane": outcome.run.lane,
            **({"notes": outcome.notes} if outcome.run.auditing else {}),
        }
    if outcome.status == "planned":
        return fields | {"planned": outcome.planned, "notes": outcome.notes}
    if outcome.status == "purged":
        return fields | {"still_in": outcome.still_in}
    if outcome.found_in:
        fields |= {"still_in": outcome.still_in, "found_in": outcome.found_in}
    if outcome.status == "failed":
        return fields | {"error": outcome.notes[0]}
    has_notes = outcome.run and (outcome.run.auditing or outcome.run.kind == "forget")  # mentions that were left
    return fields | ({"notes": outcome.notes} if outcome.is_news or has_notes else {})


def _verdict(verdict: Verdict) -> dict[str, Any]:
    entry, said = verdict.entry, verdict.evidence
    evidence = [{"message_id": said.message_id, "quote": said.quote, "time": said.time}] if said else []
    return {"ref": entry.ref, "target": entry.target, "text": entry.text, "verdict": verdict.name, "evidence": evidence}


def _candidate(candidate: Candidate) -> dict[str, Any]:
    evidence = [
        {"message_id": e.message_id, "quote": e.quote, "sentence": e.shown, "borrowed": e.borrowed or None}
        | ({"target": e.entry.target} if e.entry else {"time": e.time, "session": e.session, "source": e.source})
        | ({"agent": e.agent} if e.agent else {})
        for e in candidate.evidence
    ]
    others = {"also_removes": candidate.also, "twins": candidate.twins, "links": candidate.links}
    return {
        **{name: getattr(candidate, name) for name in ("id", "category", "kind", "action", "target", "text")},
        "old_text": candidate.old.text if candidate.old else "",
        "reason": candidate.reason,
        "evidence": evidence,
        **{name: [{"target": entry.target, "text": entry.text} for entry in each] for name, each in others.items()},
        "copies": [{"target": c.entry.target, "old_text": c.entry.text, "text": c.text} for c in candidate.copies],
        "warnings": candidate.warnings,
    }
