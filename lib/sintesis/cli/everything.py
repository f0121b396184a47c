"""`ratify --all`: showing everything, and asking once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from sintesis.api import SintesisError
from sintesis.cli.candidate import show_candidate
from sintesis.cli.command import Call, is_terminal
from sintesis.cli.console import say

if TYPE_CHECKING:
    from sintesis.api import Everything, Ratified

_ARCHIVES = "It archives what may still be true."


def ratify_all(call: Call, offer: Everything, report: str | None, yes: bool, dry_run: bool) -> Ratified:
    sintesis = call.sintesis
    if not call.as_json:
        _show(call, offer)
    if offer.choices and not (yes or dry_run):
        sintesis.decide(offer.choices, report, dry_run=True)  # what would be refused is not worth a question
        _confirm(call, offer)
    return sintesis.decide(offer.choices, report, dry_run)


def left_out_fields(offer: Everything) -> list[dict[str, Any]]:
    return [
        {
            "id": each.choice.id,
            "report": each.choice.report,
            "reasons": [each.obstacle] if each.obstacle else [*map(str, each.choice.candidate.warnings)] or [_ARCHIVES],
        }
        for each in offer.left_out
    ]


def _show(call: Call, offer: Everything) -> None:
    _ = call.sintesis.language()
    for choice in (choice for choice in offer.choices if choice.accept):
        show_candidate(choice, choice.report, call.sintesis.calendar, _)
    for each in offer.left_out:
        remarks = _("{report}, left out", report=each.choice.report)
        show_candidate(each.choice, remarks, call.sintesis.calendar, _)
        if each.obstacle:
            say(f"  {_.of(each.obstacle)}", colour="yellow")
    if not (offer.choices or offer.left_out):
        return
    say("")
    for warning in offer.warnings:
        say(f"{_('Warning:')} {_.of(warning)}", colour="yellow")
    held = [each.choice for each in offer.left_out if not each.obstacle]
    if demotions := " ".join(choice.id for choice in held if choice.candidate.kind == "demotion"):
        line = _(
            "Left out, since it archives what may still be true: {ids}. To accept one, name its id.", ids=demotions
        )
        say(line, colour="yellow")
    if checked := " ".join(choice.id for choice in held if choice.candidate.kind != "demotion"):
        say(_("Left out for a Check line: {ids}. To accept one, name its id.", ids=checked), colour="yellow")
    if stuck := " ".join(each.choice.id for each in offer.left_out if each.obstacle):
        say(_("Left out, since memory can't take the change: {ids}.", ids=stuck), colour="yellow")


def _confirm(call: Call, offer: Everything) -> None:
    _ = call.sintesis.language()
    accepted, rejected = (" ".join(c.id for c in offer.choices if c.accept is side) for side in (True, False))
    if accepted and rejected:
        question = _("Accept {accepted}, and reject {rejected}?", accepted=accepted, rejected=rejected)
    else:
        question = _("Accept {ids}?", ids=accepted) if accepted else _("Reject {ids}?", ids=rejected)
    try:
        # With --json nothing was shown, so there is nothing to say yes to.
        if not call.as_json and click.confirm(question, err=True):
            return
    except click.Abort:
        say("", to_errors=True)
    is_asked = is_terminal() and not call.as_json
    raise SintesisError(
        "That was not confirmed, so nothing was changed.",
        "To decide one at a time, run `sintesis ratify`."
        if is_asked
        else "With no terminal to ask at, add --yes. To look first, add --dry-run.",
    )
