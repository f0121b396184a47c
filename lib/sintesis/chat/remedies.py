"""An error in a chat, whose reader has no report to untick and may have no terminal at hand."""

import re
from collections.abc import Callable

from sintesis.api import Language, SintesisError
from sintesis.chat.inert import inert
from sintesis.chat.lines import NAME

_FOR_A_SHELL = re.compile(r"\bsintesis [a-z]|\s--[a-z]")


def told(error: SintesisError, _: Language, send: Callable[..., str], report: str) -> str:
    lines = [*map(inert, f"{NAME} {_.of(error.problem)}".strip().splitlines())]
    match error.reply:
        case ("edit", label):
            lines.append(_("Give it other words: {reply}", reply=send("edit", label, report, "…")))
        case ("no", label):
            lines.append(_("Send the others without it, or reject it: {reply}", reply=send("no", label, report)))
        case ("undo", number):
            lines.append(_("To do it again: {reply}", reply=send("undo", number)))
        case ("undo",):
            lines.append(_("To take back your last yes or no: {reply}", reply=send("undo")))
        case _:
            remedy = _.of(error.remedy)
            if _FOR_A_SHELL.search(error.remedy):
                remedy = _("At a terminal: {remedy}", remedy=remedy.replace("`", ""))
            lines += map(inert, remedy.splitlines())
    return "\n".join(lines)
