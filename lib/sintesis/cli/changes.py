"""Showing a change as a diff."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sintesis.api import count
from sintesis.cli.command import Call
from sintesis.cli.console import emit, say

if TYPE_CHECKING:
    from sintesis.api import Changed, Step


def show_diff(old: Iterable[str], new: Iterable[str]) -> None:
    for sign, colour, texts in (("-", "red", old), ("+", "green", new)):
        for text in filter(None, texts):
            say(*(f"  {sign} {line}" for line in text.split("\n")), colour=colour)


def show_steps(steps: Iterable[Step]) -> None:
    for step in steps:
        say(f"{step.label} {step.store.name}".strip(), bold=True)
        texts = [step.old or "", step.new or ""]
        if step.as_file:
            texts = [text and f"the whole file, {count(len(text.splitlines()), 'line')}" for text in texts]
        show_diff(texts[:1], texts[1:])


def change_fields(change: Changed) -> dict[str, Any]:
    steps = [
        {"id": s.label, "target": s.store.target, "old_text": s.old or "", "text": s.new or ""} for s in change.steps
    ]
    return {"change": change.id or None, "summary": change.summary, "steps": steps}


def tell_change(call: Call, change: Changed | None, *closing: str, **fields: Any) -> None:
    if not change:
        call.answer({"status": "unchanged"}, "Memory holds that already, so nothing changed.")
        return
    if call.as_json:
        emit({"status": "applied" if change.id else "dry-run", **change_fields(change), **fields})
        return
    show_steps(change.steps)
    for store, room in change.space.items():
        say(f"{store.name}: {room.used:,} of {room.limit:,} characters.")
    if change.id:
        undo = call.sintesis.places.command("undo", change.id)
        say(f"Change {change.id}: {change.summary}", f"To take it back: {undo}", *closing, *change.notes)
    else:
        say(f"Dry run of: {change.summary}", "Nothing was changed.")
