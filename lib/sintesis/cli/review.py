"""Going through candidates at a terminal, one key at a time. Nothing is written until the end."""

import importlib.util
from collections.abc import Sequence
from dataclasses import replace

import click

from sintesis.cli.changes import show_diff
from sintesis.cli.console import say
from sintesis.errors import SintesisError
from sintesis.language.words import count, one_line
from sintesis.memory.plan import Plan
from sintesis.records import name_of
from sintesis.review.report import space_after
from sintesis.workflows.choices import Choice
from sintesis.workflows.ratify import edits_for
from sintesis.workflows.workspace import Workspace

_KEYS = "[a]ccept  [r]eject  [e]dit  [l]ater  [q]uit and apply"


def review(workspace: Workspace, undecided: Sequence[Choice], passed_over: Sequence[Choice]) -> list[Choice]:
    """Ctrl-C drops every decision made so far."""
    decided: list[Choice] = []
    for position, choice in enumerate(undecided, 1):
        made = _decide(workspace, choice, decided, f"{position} of {len(undecided)}")
        if made is None:
            break
        if made.accept is not None:
            decided.append(made)
    for choice in passed_over:
        say("", f"{choice.candidate.id} was judged not worth recording: “{one_line(choice.text, 200)}”")
    if passed_over:
        ids = " ".join(choice.candidate.id for choice in passed_over)
        say(f'To keep one of {ids} after all: sintesis ratify {passed_over[0].candidate.id} --text "your words"')
    say("")
    return decided


def _decide(workspace: Workspace, choice: Choice, decided: Sequence[Choice], place: str) -> Choice | None:
    """None to quit."""
    while True:
        _show(workspace, choice, decided, place)
        say(_KEYS)
        while (key := click.getchar().lower()) not in ("a", "r", "e", "l", "q"):
            say(_KEYS)
        if key == "q":
            return None
        if key == "e":
            choice = replace(
                choice, text=_edited(choice.text or (choice.candidate.old.text if choice.candidate.old else ""))
            )
        elif key != "a":
            return replace(choice, accept=False if key == "r" else None)
        elif problem := _obstacle(workspace, [*decided, replace(choice, accept=True)]):
            say(problem, colour="yellow")
        else:
            return replace(choice, accept=True)


def _show(workspace: Workspace, choice: Choice, decided: Sequence[Choice], place: str) -> None:
    candidate = choice.candidate
    action = "add to" if not candidate.old else "replace in" if choice.text else "remove from"
    say("", f"{candidate.id} ({place}, {choice.report or 'waiting'}): {action} {name_of(candidate.store)}", bold=True)
    show_diff([entry.text for entry in candidate.retired], [choice.text])
    for evidence in candidate.evidence:
        whose = f"you, {workspace.day(evidence.time)}, {evidence.source}" if evidence.time else "another entry"
        say(f"  “{one_line(evidence.quote, 600)}” ({whose})")
    if candidate.reason and candidate.category != "A":
        say(f"  Why: {candidate.reason}")
    for entry in (*candidate.twins, *candidate.links):
        say(f"  With it, in {name_of(entry.store)}: “{one_line(entry.text, 120)}”")
    for warning in candidate.warnings if choice.text == candidate.text else []:
        say(f"  Check: {warning}", colour="yellow")
    accepted = [replace(each.candidate, text=each.text) for each in (*decided, choice) if each.accept is not False]
    if room := space_after(workspace.stores.space(), accepted).get(candidate.store):
        left = count(abs(room.limit - room.used), "character")
        is_over = room.used > room.limit
        say(f"  Then {left} {'over' if is_over else 'left'} of {room.limit:,}.", colour="yellow" if is_over else None)


def _obstacle(workspace: Workspace, choices: Sequence[Choice]) -> str:
    """Room is not checked here, since a later removal may make some."""
    try:
        Plan(workspace.stores, edits_for([choice for choice in choices if choice.accept]))
    except SintesisError as error:
        return error.problem
    return ""


def _edited(text: str) -> str:
    if "\n" in text or not importlib.util.find_spec("readline"):
        return (click.edit(text, extension=".md") or text).strip()
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(text))
    try:
        return input("New text: ").strip()
    finally:
        readline.set_startup_hook()
