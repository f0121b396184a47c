"""Accepting everything at once: what one yes covers, and what it must leave for a closer look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sintesis.deciding.choices import Choice, Chooser
from sintesis.records.candidates import Kind
from sintesis.records.notices import Words


@dataclass(frozen=True)
class LeftOut:
    choice: Choice
    obstacle: str = ""  # why it can't be applied; empty if it has Check lines, or is a demotion


@dataclass(frozen=True)
class Everything:
    choices: list[Choice]  # for `decide`
    left_out: list[LeftOut]
    warnings: list[Words]  # those of the reports that the choices are from


def everything(
    chooser: Chooser,
    accept: Sequence[str],
    reject: Sequence[str],
    obstacle: Callable[[Choice], str],
    blocking: Callable[[list[Choice]], tuple[int, str] | None],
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
        elif choice.candidate.warnings or choice.candidate.kind is Kind.DEMOTION:
            left_out.append(LeftOut(choice))
        elif why := obstacle(replace(choice, accept=True)):
            left_out.append(LeftOut(choice, why))
        else:
            choices.append(replace(choice, accept=True))
    # What needed a demotion's room waits with it.
    while any(each.choice.candidate.kind is Kind.DEMOTION for each in left_out) and (found := blocking(choices)):
        if choices[found[0]].candidate.number in (*named, *marked):
            break
        left_out.append(LeftOut(replace(choices.pop(found[0]), accept=None), found[1]))
    choices.sort(key=lambda choice: (choice.report, choice.id[0], len(choice.id), choice.id))
    return Everything(choices, left_out, chooser.warnings({choice.report for choice in choices if choice.accept}))
