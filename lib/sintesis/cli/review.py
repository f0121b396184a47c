"""Going through candidates at a terminal, one key at a time. Nothing is written until the end."""

import importlib.util
from collections.abc import Sequence
from dataclasses import replace

import click

from sintesis.cli.changes import show_diff
from sintesis.cli.console import say
from sintesis.deciding.choices import Choice
from sintesis.deciding.service import obstacle
from sintesis.errors import SintesisError
from sintesis.records import name_of
from sintesis.records.candidates import Kind
from sintesis.render.report import space_after
from sintesis.services import Workspace
from sintesis.text.words import count, one_line

_VERDICTS = {"a": (True, "accepted", "green"), "r": (False, "rejected", "red"), "l": (None, "later", None)}


def review(workspace: Workspace, undecided: Sequence[Choice], passed_over: Sequence[Choice]) -> list[Choice]:
    say(f"{count(len(undecided), 'candidate')} to decide. Nothing is written until the end; Ctrl-C drops it all.")
    if passed_over:
        say(f"{len(passed_over)} more judged not worth recording: press c to look, and to keep any.")
    try:
        return _Review(workspace, undecided, passed_over).run()
    except (KeyboardInterrupt, EOFError):
        say("")
        raise SintesisError("The review was interrupted. Nothing was changed.", "Run it again at any time.") from None


class _Review:
    """The Cs join the queue only when they are asked for, so they cost no key otherwise."""

    def __init__(self, workspace: Workspace, undecided: Sequence[Choice], passed_over: Sequence[Choice]) -> None:
        self._workspace = workspace
        self._choices = list(undecided)
        self._passed_over = list(passed_over)
        self._reached = 0  # all before it have been answered

    def run(self) -> list[Choice]:
        position: int | None = 0
        while position is not None:
            position = self._visit(position) if position < len(self._choices) else self._last_check()
        say("")
        return [choice for choice in self._choices if choice.accept is not None]

    def _visit(self, position: int) -> int:
        """Returns the position to visit next."""
        choice = self._choices[position]
        others = self._choices[:position] + self._choices[position + 1 :]
        _show(self._workspace, choice, others, f"{position + 1} of {len(self._choices)}")
        keys = self._keys(position)
        while (key := _ask(keys)) == "a":
            # Room is checked at the end, since a later removal may make some.
            if not (problem := obstacle(self._workspace, [replace(choice, accept=True)], with_room=False)):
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
                say(f"{choice.candidate.id} {verdict}.", colour=colour)
        return self._reached

    def _keys(self, position: int) -> list[str]:
        candidate = self._choices[position].candidate
        is_c = candidate.kind is Kind.PASSED_OVER
        offered = {
            "accept": True,
            "reject": not is_c,
            "edit": not (candidate.old and candidate.old.is_file),
            "leave out" if is_c else "later": True,
            "back": position > 0,
            "c show Cs": bool(self._passed_over),
            "quit and apply": True,
        }
        return [key for key, is_offered in offered.items() if is_offered]

    def _last_check(self) -> int | None:
        """If the whole can't be applied, go back to what stands in the way, so that no other decision is lost."""
        if not (problem := obstacle(self._workspace, self._choices)):
            return None
        accepted = [position for position, choice in enumerate(self._choices) if choice.accept][::-1]
        clearing = (p for p in accepted if not obstacle(self._workspace, self._choices[:p] + self._choices[p + 1 :]))
        position = next(clearing, accepted[0])
        self._choices[position] = replace(self._choices[position], accept=None)
        say("", f"{problem} Decide {self._choices[position].candidate.id} again.", colour="yellow")
        return position


def _ask(keys: Sequence[str]) -> str:
    while True:
        say("Press one key: " + "  ".join(f"[{key[0]}]{key[1:]}" for key in keys))
        if (pressed := click.getchar().lower()) in [key[0] for key in keys]:
            return pressed


def _show(workspace: Workspace, choice: Choice, others: Sequence[Choice], place: str) -> None:
    candidate = choice.candidate
    action = "add to" if not candidate.old else "replace in" if choice.text else "remove from"
    so_far = "" if choice.accept is None else f", {'accepted' if choice.accept else 'rejected'} so far"
    heading = f"{candidate.id} ({place}, {choice.report or 'waiting'}{so_far}): {action} {name_of(candidate.store)}"
    say("", f"{heading} after all?" if candidate.kind is Kind.PASSED_OVER else heading, bold=True)
    gone = [f"the whole file: {one_line(e.text, 200)}" if e.is_file else e.text for e in candidate.retired]
    show_diff(gone, [choice.text])
    for evidence in candidate.evidence:
        whose = f"you, {workspace.day(evidence.time)}, {evidence.source}" if evidence.time else "another entry"
        say(f"  “{one_line(evidence.quote, 600)}” ({whose})")
    if candidate.reason and candidate.category != "A":
        say(f"  Why{' not' * (candidate.kind is Kind.PASSED_OVER)}: {candidate.reason}")
    for entry in (*candidate.twins, *candidate.links):
        say(f"  With it, in {name_of(entry.store)}: “{one_line(entry.text, 120)}”")
    for warning in candidate.warnings if choice.text == candidate.text else []:
        say(f"  Check: {warning}", colour="yellow")
    accepted = [replace(each.candidate, text=each.text) for each in (*others, choice) if each.accept or each is choice]
    if room := space_after(workspace.stores.space(), accepted).get(candidate.store):
        left, is_over = count(abs(room.limit - room.used), "character"), room.used > room.limit
        outlook = f"{left} over the limit of" if is_over else f"{left} left of"
        say(f"  If accepted: {outlook} {room.limit:,}.", colour="yellow" if is_over else None)


def _edited(choice: Choice) -> str:
    """A removal starts from the old entry, and so can become a replacement. An empty answer changes nothing."""
    start = choice.text or (choice.candidate.old.text if choice.candidate.old else "")
    text = _typed(start).strip()
    return choice.text if text in ("", start) else text


def _typed(start: str) -> str:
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
