"""One candidate at a terminal: its changed words, its proof and its Check lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sintesis.api import Language, one_line
from sintesis.cli.changes import show_diff, show_words
from sintesis.cli.console import say

if TYPE_CHECKING:
    from sintesis.api import Calendar, Choice


def show_candidate(choice: Choice, remarks: str, calendar: Calendar, _: Language) -> None:
    candidate = choice.candidate
    say("", f"{choice.id} ({remarks}): {_action(choice, _)}", bold=True)
    if len(candidate.retired) == 1 and choice.text:
        show_words(candidate.retired[0].text, choice.text)
    else:
        gone = (
            _("the whole file: {text}", text=one_line(e.text, 200)) if e.is_file else e.text for e in candidate.retired
        )
        show_diff(gone, [choice.text])
    speakers = {"": _("you"), "quoted": _("quoted in your message"), "pasted": _("pasted in your message")}
    for evidence in candidate.evidence:
        day = evidence.time and calendar.day(evidence.time)
        whose = f"{speakers[evidence.borrowed]}, {day}, {evidence.channel}" if day else _("another entry")
        if evidence.agent:
            say("  " + _("The agent: “{words}”", words=evidence.agent))
        say(f"  “{evidence.shown}” ({whose})")
    if choice.is_passed_over and candidate.reason:
        say("  " + _("Why not: {reason}", reason=candidate.reason))
    elif candidate.reason and candidate.category != "A":
        say("  " + _("Why: {reason}", reason=candidate.reason))
    for copy in candidate.copies:
        say("  " + _("With it, in {place}:", place=copy.entry.where))
        show_words(copy.entry.text, copy.text)
    for new in candidate.additions:
        say("  " + _("With it, added to {place}: “{text}”", place=new.where, text=one_line(new.text, 300)))
    for entry in candidate.mentions:
        say("  " + _("Not changed, in {place}: “{text}”", place=entry.where, text=one_line(entry.text, 120)))
    for entry in (*candidate.twins, *candidate.links):
        say("  " + _("With it, in {place}: {change}", place=entry.where, change=f"“{one_line(entry.text, 120)}”"))
    for warning in candidate.warnings if choice.text == candidate.text else []:
        say(f"  {_('Check:')} {_.of(warning)}", colour="yellow")


def _action(choice: Choice, _: Language) -> str:
    place = choice.candidate.where
    if choice.is_passed_over:
        return _("add to {place} after all?", place=place)
    if not choice.candidate.old:
        return _("add to {place}", place=place)
    return _("replace in {place}", place=place) if choice.text else _("remove from {place}", place=place)
