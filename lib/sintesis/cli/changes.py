"""Showing a change as a diff."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from sintesis.api import count, difference
from sintesis.cli.command import Call
from sintesis.cli.console import emit, say, say_in_colours

if TYPE_CHECKING:
    from sintesis.api import Changed, Step

_MOVES_SHOWN = 5
_SHORT_CHARS = 60  # so short an entry is compared at a glance with the line below it
# The brackets are those of `git diff --word-diff`, so that colour is never the only sign.
_LOOKS = {"kept": ("{}", None), "elided": ("…", None), "cut": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def show_diff(old: Iterable[str], new: Iterable[str]) -> None:
    for sign, colour, texts in (("-", "red", old), ("+", "green", new)):
        for text in filter(None, texts):
            say(*(f"  {sign} {line}" for line in text.split("\n")), colour=colour)


def show_words(old: str, new: str, around: int | None = 8) -> None:
    """The entry once, with its changed words marked, unless nothing of it is kept."""
    pieces = difference(old, new, around, opening=6)
    kinds = {piece.kind for piece in pieces if any(map(str.isalnum, piece.text))}
    if "kept" not in kinds or not any(piece.text.strip() for piece in pieces if piece.kind in ("cut", "added")):
        show_diff([old], [new])
        return
    is_list = "\n" in old + new or old.lstrip().startswith(("- ", "+ "))
    margin = "  | " if is_list else "  "  # a list's own dash must not look like a removal
    parts: list[tuple[str, str | None]] = [(margin, None)]
    for kind, text in pieces:
        (pattern, colour), words = _LOOKS[kind], text.strip()
        before, _, after = text.partition(words) if words else (text, "", "")
        parts += [(before, None), (pattern.format(words) if words else "", colour), (after, None)]
    say_in_colours(*((text.replace("\n", f"\n{margin}"), colour) for text, colour in parts))


def show_steps(steps: Iterable[Step]) -> None:
    """What one candidate did to one note stands under one heading."""
    for _, together in groupby(steps, lambda step: (step.label, step.store) if step.store.is_note else id(step)):
        group = list(together)
        say(f"{group[0].label} {group[0].where}".strip(), bold=True)
        is_long_move = len(group) > 2 * _MOVES_SHOWN and all(s.fate in ("demoted", "undone") for s in group)
        for step in group[: _MOVES_SHOWN if is_long_move else None]:
            texts = [step.old or "", step.new or ""]
            if step.as_file:
                texts = [text and f"the whole file, {count(len(text.splitlines()), 'line')}" for text in texts]
            if all(texts) and len(texts[0]) > _SHORT_CHARS:
                show_words(texts[0], texts[1], around=None)
            else:
                show_diff(texts[:1], texts[1:])
        if is_long_move:
            say(f"  and {len(group) - _MOVES_SHOWN:,} more (--json lists them)")


def place_fields(step: Step) -> dict[str, Any]:
    """A note of the `memory_dir` is no known agent's, and the diary is ours."""
    is_of_hermes = not step.store.is_note and step.store != "diary"
    return {
        "target": step.store.target,
        "agent": step.scope.agent if step.scope else "hermes" if is_of_hermes else None,
        "project": step.scope.project if step.scope else "",
        "path": step.store if step.store.is_note else None,
    }


def change_fields(change: Changed) -> dict[str, Any]:
    steps = [{"id": s.label, **place_fields(s), "old_text": s.old or "", "text": s.new or ""} for s in change.steps]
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
        say(f"{room.where(store)}: {room}.")
    if change.id:
        undo = call.sintesis.places.command("undo", change.id)
        say(f"Change {change.id}: {change.summary}", f"To take it back: {undo}", *closing, *change.notes)
    else:
        say(f"Dry run of: {change.summary}", "Nothing was changed.")
