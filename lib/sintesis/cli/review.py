"""Going through candidates at a terminal, one key at a time. Nothing is written until the end."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from sintesis.api import Sintesis, SintesisError, count, one_line
from sintesis.cli.changes import show_diff
from sintesis.cli.console import say

if TYPE_CHECKING:
    from sintesis.api import Choice

_VERDICTS = {"a": (True, "accepted", "green"), "r": (False, "rejected", "red"), "l": (None, "later", None)}


def review(sintesis: Sintesis, undecided: Sequence[Choice], passed_over: Sequence[Choice]) -> list[Choice]:
    say(f"{count(len(undecided), 'candidate')} to decide. Nothing is written until the end; Ctrl-C drops it all.")
    if passed_over:
        say(f"{len(passed_over)} more judged not worth recording: press c to look, and to keep any.")
    try:
        return _Review(sintesis, undecided, passed_over).run()
    except (KeyboardInterrupt, EOFError):
        say("")
        raise SintesisError("The review was interrupted. Nothing was changed.", "Run it again at any time.") from None


class _Review:
    """The Cs join the queue only when they are asked for, so they cost no key otherwise."""

    def __init__(self, sintesis: Sintesis, undecided: Sequence[Choice], passed_over: Sequence[Choice]) -> None:
        self._sintesis = sintesis
        self._choices = list(undecided)
        self._passed_over = list(passed_over)
        self._reached = 0  # all before it have been answered

    def run(self) -> list[Choice]:
        position: int | None = 0
        while position is not None:
            position = self._visit(position) if position < len(self._choices) else self._last_check()
        say("")
        return self._choices

    def _visit(self, position: int) -> int:
        """Returns the position to visit next."""
        choice = self._choices[position]
        others = self._choices[:position] + self._choices[position + 1 :]
        _show(self._sintesis, choice, others, f"{position + 1} of {len(self._choices)}")
        keys = self._keys(position)
        while (key := _ask(keys)) == "a":
            if not (problem := self._sintesis.obstacle(replace(choice, accept=True))):
                break
            say(problem, colour="yellow")
        match key:
            case "e":
                self._choices[position] = replace(choice, text=_edited(choice), accept=None)
                return position
            case "b":
                return position - 1
            case "c":
                self._choices[self._reached : self._reached] = self._passed_over
                self._passed_over = []
            case "q":
                self._reached = len(self._choices)
            case _:
                accept, verdict, colour = _VERDICTS[key]
                self._choices[position] = replace(choice, accept=accept)
                self._reached = max(self._reached, position + 1)
                say(f"{choice.id} {verdict}.", colour=colour)
        return self._reached

    def _keys(self, position: int) -> list[str]:
        is_c = self._choices[position].is_passed_over
        offered = {
            "accept": True,
            "reject": not is_c,
            "edit": self._choices[position].is_editable,
            "leave out" if is_c else "later": True,
            "back": position > 0,
            "c show Cs": bool(self._passed_over),
            "quit and apply": True,
        }
        return [key for key, is_offered in offered.items() if is_offered]

    def _last_check(self) -> int | None:
        """If the whole can't be applied, go back to what stands in the way, so that no other decision is lost."""
        if not (blocking := self._sintesis.blocking(self._choices)):
            return None
        position, problem = blocking
        self._choices[position] = replace(self._choices[position], accept=None)
        say("", f"{problem} Decide {self._choices[position].id} again.", colour="yellow")
        return position


def _ask(keys: Sequence[str]) -> str:
    while True:
        say("Press one key: " + "  ".join(f"[{key[0]}]{key[1:]}" for key in keys))
        if (pressed := click.getchar().lower()) in [key[0] for key in keys]:
            return pressed


def _show(sintesis: Sintesis, choice: Choice, others: Sequence[Choice], place: str) -> None:
    candidate = choice.candidate
    action = "add to" if not candidate.old else "replace in" if choice.text else "remove from"
    so_far = "" if choice.accept is None else f", {'accepted' if choice.accept else 'rejected'} so far"
    heading = f"{candidate.id} ({place}, {choice.report or 'waiting'}{so_far}): {action} {candidate.store.name}"
    say("", f"{heading} after all?" if choice.is_passed_over else heading, bold=True)
    gone = [f"the whole file: {one_line(e.text, 200)}" if e.is_file else e.text for e in candidate.retired]
    show_diff(gone, [choice.text])
    for evidence in candidate.evidence:
        day = evidence.time and sintesis.calendar.day(evidence.time)
        whose = f"{evidence.speaker}, {day}, {evidence.source}" if day else "another entry"
        if evidence.agent:
            say(f"  The agent: “{evidence.agent}”")
        say(f"  “{evidence.shown}” ({whose})")
    if candidate.reason and candidate.category != "A":
        say(f"  Why{' not' * (choice.is_passed_over)}: {candidate.reason}")
    for copy in candidate.copies:
        say(f"  With it, in {copy.entry.store.name}:")
        show_diff([copy.entry.text], [copy.text])
    for entry in candidate.mentions:
        say(f"  Not changed, in {entry.store.name}: “{one_line(entry.text, 120)}”")
    for entry in (*candidate.twins, *candidate.links):
        say(f"  With it, in {entry.store.name}: “{one_line(entry.text, 120)}”")
    for warning in candidate.warnings if choice.text == candidate.text else []:
        say(f"  Check: {warning}", colour="yellow")
    if room := sintesis.space_after([*others, replace(choice, accept=True)]).get(candidate.store):
        left, is_over = count(abs(room.limit - room.used), "character"), room.used > room.limit
        outlook = f"{left} over the limit of" if is_over else f"{left} left of"
        say(f"  If accepted: {outlook} {room.limit:,}.", colour="yellow" if is_over else None)


def _edited(choice: Choice) -> str:
    """A removal starts from the old entry, and so can become a replacement. An empty answer changes nothing."""
    start = choice.text or (choice.candidate.old.text if choice.candidate.old else "")
    text = typed(start).strip()
    return choice.text if text in ("", start) else text


def typed(start: str) -> str:
    if "\n" in start or not importlib.util.find_spec("readline"):
        try:
            return click.edit(start, extension=".md") or ""
        except click.ClickException as error:
            say(f"{error.message}. Set EDITOR, or edit the report.", colour="yellow")
            return ""
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(start))
    try:
        return input("New text: ")
    finally:
        readline.set_startup_hook()
