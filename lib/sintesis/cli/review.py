"""Going through candidates at a terminal, one key at a time. Nothing is written until the end."""

from __future__ import annotations

import importlib.util
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from sintesis.api import ENGLISH, Language, Phrase, Sintesis, SintesisError
from sintesis.cli.candidate import show_candidate
from sintesis.cli.console import say

if TYPE_CHECKING:
    from sintesis.api import Choice


def review(sintesis: Sintesis, undecided: Sequence[Choice], passed_over: Sequence[Choice]) -> list[Choice]:
    _ = sintesis.language()
    say(_("{n:#candidate} to decide. Nothing is written until the end; Ctrl-C drops it all.", n=len(undecided)))
    if passed_over:
        say(_("{n} more judged not worth recording: press c to look, and to keep any.", n=len(passed_over)))
    try:
        return _Review(sintesis, undecided, passed_over, _).run()
    except (KeyboardInterrupt, EOFError):
        say("")
        problem = Phrase("The review was interrupted. Nothing was changed.")
        raise SintesisError(problem, Phrase("Run it again at any time.")) from None


class _Review:
    """The Cs join the queue only when they are asked for, so they cost no key otherwise."""

    def __init__(
        self, sintesis: Sintesis, undecided: Sequence[Choice], passed_over: Sequence[Choice], language: Language
    ) -> None:
        self.language = language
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
        choice, _ = self._choices[position], self.language
        self._show(position)
        keys = self._keys(position)
        while (key := _ask(keys, _)) == "a":
            if not (problem := self._sintesis.obstacle(replace(choice, accept=True))):
                break
            say(_.of(problem), colour="yellow")
        match key:
            case "e":
                self._choices[position] = replace(choice, text=_edited(choice, _), accept=None)
                return position
            case "b":
                return position - 1
            case "c":
                self._choices[self._reached : self._reached] = self._passed_over
                self._passed_over = []
            case "q":
                self._reached = len(self._choices)
            case _:
                accept, verdict, colour = {
                    "a": (True, _("{id} accepted.", id=choice.id), "green"),
                    "r": (False, _("{id} rejected.", id=choice.id), "red"),
                    "l": (None, _("{id} later.", id=choice.id), None),
                }[key]
                self._choices[position] = replace(choice, accept=accept)
                self._reached = max(self._reached, position + 1)
                say(verdict, colour=colour)
        return self._reached

    def _show(self, position: int) -> None:
        choice, _ = self._choices[position], self.language
        remarks = [
            _("{position} of {total}", position=position + 1, total=len(self._choices)),
            choice.report or _("waiting"),
            {None: "", True: _("accepted so far"), False: _("rejected so far")}[choice.accept],
        ]
        show_candidate(choice, ", ".join(filter(None, remarks)), self._sintesis.calendar, _)
        with_it = [replace(each, accept=True) if each is choice else each for each in self._choices]
        if not (room := self._sintesis.space_after(with_it).get(choice.candidate.store)):
            return
        if (left := room.limit - room.used) < 0:
            outlook = _("If accepted: {n:#character} over the limit of {limit:,}.", n=-left, limit=room.limit)
        else:
            outlook = _("If accepted: {n:#character} left of {limit:,}.", n=left, limit=room.limit)
        say(f"  {outlook}", colour="yellow" if left < 0 else None)

    def _keys(self, position: int) -> dict[str, str]:
        """The keys are the same in every language."""
        choice, _ = self._choices[position], self.language
        offered = {
            "a": _("accept"),
            "r": not choice.is_passed_over and _("reject"),
            "e": choice.is_editable and _("edit"),
            "l": _("leave out") if choice.is_passed_over else _("later"),
            "b": position > 0 and _("back"),
            "c": bool(self._passed_over) and _("show Cs"),
            "q": _("quit and apply"),
        }
        return {key: meaning for key, meaning in offered.items() if meaning}

    def _last_check(self) -> int | None:
        """If the whole can't be applied, go back to what stands in the way, so that no other decision is lost."""
        if not (blocking := self._sintesis.blocking(self._choices)):
            return None
        position, problem = blocking
        self._choices[position] = replace(self._choices[position], accept=None)
        again = self.language("Decide {id} again.", id=self._choices[position].id)
        say("", f"{self.language.of(problem)} {again}", colour="yellow")
        return position


def _ask(keys: Mapping[str, str], _: Language) -> str:
    shown = (f"[{key}]{words[1:] if words.startswith(key) else ' ' + words}" for key, words in keys.items())
    question = _("Press one key: {keys}", keys="  ".join(shown))
    while True:
        say(question)
        if (pressed := click.getchar().lower()) in keys:
            return pressed


def _edited(choice: Choice, language: Language) -> str:
    """A removal starts from the old entry, and so can become a replacement. An empty answer changes nothing."""
    start = choice.text or (choice.candidate.old.text if choice.candidate.old else "")
    text = typed(start, language).strip()
    return choice.text if text in ("", start) else text


def typed(start: str, _: Language = ENGLISH) -> str:
    if "\n" in start or not importlib.util.find_spec("readline"):
        try:
            return click.edit(start, extension=".md") or ""
        except click.ClickException as error:
            say(_("{problem}. Set EDITOR, or edit the report.", problem=error.message), colour="yellow")
            return ""
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(start))
    try:
        return input(_("New text:") + " ")
    finally:
        readline.set_startup_hook()
