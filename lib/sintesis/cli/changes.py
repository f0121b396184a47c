"""Showing a change as a diff."""

from collections.abc import Iterable
from typing import Any

from sintesis.cli.command import Call
from sintesis.cli.console import emit, say
from sintesis.records import name_of, target_of
from sintesis.records.changes import Change, Step
from sintesis.secrets.redact import redact
from sintesis.services import Workspace
from sintesis.text import entry_file
from sintesis.text.words import count


def show_diff(old: Iterable[str], new: Iterable[str]) -> None:
    for sign, colour, texts in (("-", "red", old), ("+", "green", new)):
        for text in filter(None, texts):
            say(*(f"  {sign} {line}" for line in redact(text).split("\n")), colour=colour)


def show_steps(steps: Iterable[Step]) -> None:
    for step in steps:
        say(f"{step.label} {name_of(step.store)}".strip(), bold=True)
        texts = [step.old or "", step.new or ""]
        if step.as_file:
            texts = [text and f"the whole file, {count(len(text.splitlines()), 'line')}" for text in texts]
        show_diff(texts[:1], texts[1:])


def change_fields(change: Change) -> dict[str, Any]:
    steps = [
        {"id": s.label, "target": target_of(s.store), "old_text": redact(s.old or ""), "text": redact(s.new or "")}
        for s in change.steps
    ]
    return {"change": change.id or None, "summary": redact(change.summary), "steps": steps}


def tell_change(call: Call, workspace: Workspace, change: Change, *closing: str, **fields: Any) -> None:
    """A change with no number is a dry run."""
    if call.as_json:
        emit({"status": "applied" if change.id else "dry-run", **change_fields(change), **fields})
        return
    show_steps(change.steps)
    for rewrite in change.rewrites:
        if limit := workspace.stores.limits.get(rewrite.store):
            used = len(entry_file.join(entry_file.parse(rewrite.after)))
            say(f"{name_of(rewrite.store)}: {used:,} of {limit:,} characters.")
    if change.id:
        undo = workspace.places.command("undo", change.id)
        say(f"Change {change.id}: {redact(change.summary)}", f"To take it back: {undo}", *closing)
    else:
        say(f"Dry run of: {redact(change.summary)}", "Nothing was changed.")
