"""Accepting everything at once: what one yes covers, and what it must leave for a closer look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sintesis.deciding.choices import Choice, Chooser
from sintesis.records.notices import Words


@dataclass(frozen=True)
class LeftOut:
    choice: Choice
    obstacle: str = ""  # why it can't be applied; empty if its Check lines are the reason


@dataclass(frozen=True)
class Everything:
    choices: list[Choice]  # for `decide`
    left_out: list[LeftOut]
    warnings: list[Words]  # those of the reports that the choices are from


def everything(
    chooser: Chooser, accept: Sequence[str], reject: Sequence[str], obstacle: Callable[[Choice], str]
) -> Everything:
    """The open candidates. An id or a marked box is the person's own word, and outranks a Check line."""
    named = {choice.candidate.number: choice for choice in chooser.by_id(accept, reject)}
    listed = chooser.in_reports(but=named)
    marked = {choice.candidate.number: choice for choice in chooser.ticked(but=named)}
    choices, left_out = list(named.values()), []
    for choice in listed:
        if choice.candidate.number in marked:
            choices.append(marked[choice.candidate.number])
        elif chooser.is_set_aside(choice):
            continue
        elif choice.candidate.warnings:
            left_out.append(LeftOut(choice))
        elif why := obstacle(replace(choice, accept=True)):
            left_out.append(LeftOut(choice, why))
        else:
            choices.append(replace(choice, accept=True))
    choices.sort(key=lambda choice: (choice.report, choice.id[0], len(choice.id), choice.id))
    return Everything(choices, left_out, chooser.warnings({choice.report for choice in choices if choice.accept}))
