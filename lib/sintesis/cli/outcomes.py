"""Printing how a run stands. A report's summary is made in `chat`, since that is where most are read."""

from __future__ import annotations

import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sintesis.cli.command import QUEUED, Call

if TYPE_CHECKING:
    from sintesis.api import Candidate, Evidence, Filed, Outcome, Sintesis, Verdict

_NAME = "Sintesis Mingguan:"
_RATIFY = re.compile(r"sintesis ratify$")  # ends the note that earlier candidates are open


def tell(call: Call, outcome: Outcome, is_scheduled: bool = False) -> int:
    call.answer(outcome_fields(outcome), *([] if call.as_json else _lines(call.sintesis, outcome, is_scheduled)))
    return QUEUED if outcome.status == "queued" else 0


def _lines(sintesis: Sintesis, outcome: Outcome, is_scheduled: bool) -> list[str]:
    _, run, command, lines = sintesis.language(), outcome.run, sintesis.places.command, []
    notes = [_.of(note) for note in outcome.notes]
    if outcome.filed:
        return [_summary(sintesis, outcome.filed, is_scheduled, notes)]
    if is_scheduled and (chat := sintesis.chat_command() if any(map(_RATIFY.search, notes)) else ""):
        notes = [_RATIFY.sub(f"`{chat}`", note) for note in notes]
    if run and outcome.status == "queued" and run.lane != "manual":
        queued = _("queued on the {lane} lane. `{command}` fetches the answer.", lane=run.lane, command=command("poll"))
        lines = [f"{_NAME} {queued}"]
    elif outcome.status == "queued":
        paste = _.ngettext(
            "queued. Paste this prompt into a new chat:",
            "queued. Paste each of these prompts into a new chat:",
            len(outcome.prompts),
        )
        quote = "`" * is_scheduled  # or a chat may attach the file
        lines = [f"{_NAME} {paste}", *(f"  {quote}{path}{quote}" for path in outcome.prompts)]
        lines.append(_("Save the answer to a file, and run: {command}", command=command("poll", "--answer", "FILE")))
    elif run and run.window:
        quiet = _("a quiet week. No unread message of yours was found (--again rereads the last window).")
        lines = [f"{_NAME} {quiet}"]
    return [*lines, *notes]


def _summary(sintesis: Sintesis, filed: Filed, is_scheduled: bool, notes: list[str]) -> str:
    """What is to be forgotten is not repeated, and only a terminal is sure to take every character as text."""
    from sintesis.api import Namer
    from sintesis.chat.inert import inert
    from sintesis.chat.lines import Lines
    from sintesis.chat.summary import Summary

    reach, choices = sintesis.reach(filed, is_scheduled)
    reach = reach if filed.report.kind in ("weekly", "audit") else replace(reach, shows_words=False)
    namer = Namer(reach.shows_words and bool(choices) and len(sintesis.agents()) > 1)
    lines = Lines(sintesis.language(), str if sys.stdout.isatty() else inert, bool(reach.command), namer)
    return Summary(filed, reach, lines, sintesis.blocking, notes, filed.report.waiting).of(choices)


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
            "written": [
                {"target": w.store.target, "text": w.text, "reworded": w.reworded} | whose(w) for w in report.written
            ],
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
    evidence = [{"message_id": said.message_id, "quote": said.quote, "time": said.time} | _told(said)] if said else []
    fields = {"ref": entry.ref, "target": entry.target, "text": entry.text, "verdict": verdict.name}
    return fields | {"evidence": evidence} | whose(entry)


def whose(held: Any) -> dict[str, Any]:
    """Where something with a `store` and a `scope` lies in a listed agent's memory. Hermes's have no such fields."""
    scope = held.scope
    return {"agent": scope.agent, "project": scope.project or None, "path": held.store} if scope else {}


def _told(said: Evidence) -> dict[str, Any]:
    """The key "agent" is taken, for the turn that the words answer."""
    if said.entry:
        return {"origin" if key == "agent" else key: value for key, value in whose(said.entry).items()}
    return {"origin": said.origin} | ({"project": said.project} if said.project else {})


def _candidate(candidate: Candidate) -> dict[str, Any]:
    evidence = [
        {"message_id": e.message_id, "quote": e.quote, "sentence": e.shown, "borrowed": e.borrowed or None}
        | ({"target": e.entry.target} if e.entry else {"time": e.time, "session": e.session, "source": e.source})
        | ({"agent": e.agent} if e.agent else {})
        | _told(e)
        for e in candidate.evidence
    ]
    others = {"also_removes": candidate.also, "twins": candidate.twins, "links": candidate.links}
    return {
        **{name: getattr(candidate, name) for name in ("id", "category", "kind", "action", "target", "text")},
        "old_text": candidate.old.text if candidate.old else "",
        "reason": candidate.reason,
        "evidence": evidence,
        **{
            name: [{"target": entry.target, "text": entry.text} | whose(entry) for entry in each]
            for name, each in others.items()
        },
        "copies": [
            {"target": c.entry.target, "old_text": c.entry.text, "text": c.text} | whose(c.entry)
            for c in candidate.copies
        ],
        "additions": [{"target": new.store.target, "text": new.text} | whose(new) for new in candidate.additions],
        **whose(candidate.old or candidate),
        "warnings": candidate.warnings,
    }
