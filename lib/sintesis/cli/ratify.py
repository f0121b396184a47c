"""The commands that change memory."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import say
from sintesis.userpath import user_path

if TYPE_CHECKING:
    from sintesis.deciding.choices import Choice
    from sintesis.deciding.service import Ratified
    from sintesis.services import Workspace


class _Number(click.IntRange):
    name = "number from `sintesis recall` or `sintesis log`"


@command("sintesis ratify A1 B2 --reject A3")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--reject", multiple=True, metavar="ID", help="Reject this candidate. Repeat it, or separate ids by commas."
)
@click.option(
    "--report", metavar="R", help="The report's name or path. Default: the newest; for ticks, every open one."
)
@click.option("--text", help="Write these words for the one id that you name. This is how to overrule a C.")
@click.option(
    "--target",
    type=click.Choice(["user", "memory", "facts"], False),
    help="Add that one id's text here. A B's old entry then stays.",
)
@click.option("--waiting", is_flag=True, help="Write a report of the candidates that no report had room for.")
@shared.dry_run_option
@shared.reports_option
@shared.folder_option
def ratify(
    call: Call,
    ids: tuple[str, ...],
    reject: tuple[str, ...],
    report: str | None,
    text: str | None,
    target: str | None,
    waiting: bool,
    dry_run: bool,
) -> int | None:
    """Apply what you accept: the ids that you name, else the ticked boxes, else one key at a time."""
    from sintesis.cli.outcomes import tell
    from sintesis.cli.review import review
    from sintesis.deciding import service as ratify
    from sintesis.deciding.choices import Chooser
    from sintesis.tasks.weekly import conclude as weekly_report

    workspace = call.workspace()
    if waiting:
        if ids or reject or dry_run:
            raise click.UsageError("--waiting only writes a report. Decide its candidates afterwards.")
        return tell(call, weekly_report.report_waiting(workspace))
    chooser = Chooser(workspace, report)
    choices = chooser.by_id(ids, reject) if ids or reject else chooser.ticked()
    if text is not None or target:
        choices = _reworded(choices if ids else [], text, target)
    if not (ids or reject):
        for idle in chooser.idle_ticks():
            say(idle, to_errors=True)
        if not choices and shared.is_terminal() and not call.as_json and (undecided := chooser.undecided()):
            choices = review(workspace, undecided, chooser.passed_over())
    if not choices:
        left = ", ".join(chooser.open_ids())
        advice = f"Still open: {left}. Tick boxes in the report, or name ids." if left else "No candidate is open."
        call.answer({"status": "unchanged"}, f"Nothing new was accepted or rejected, so nothing changed. {advice}")
        return None
    done = ratify.ratify(workspace, choices, dry_run)
    _tell_ratified(call, workspace, done, chooser.open_ids())
    return None


@command("sintesis undo 3")
@click.argument("change", required=False, type=_Number(1, 2**62))
@shared.dry_run_option
def undo(call: Call, change: int | None, dry_run: bool) -> None:
    """Take back the last change that still stands, or a named one. Later edits stay."""
    from sintesis.cli.changes import tell_change
    from sintesis.writing import undo

    workspace = call.workspace()
    done = undo.undo(workspace, change, dry_run)
    closing = ["Its candidates are not open again. To accept one after all, name its id to `ratify`."]
    tell_change(call, workspace, done, *(closing if any(d.after == "undone" for d in done.decisions) else []))


@command("sintesis restore 12")
@click.argument("numbers", nargs=-1, type=_Number(1, 2**62), metavar="[NUMBER]...")
@click.option("--text", help="Bring the one entry back in these words.")
@click.option(
    "--trash",
    "--memory-dir",
    "trash",
    type=click.Path(path_type=Path),
    help="Put a memory folder back from its .trash/ alone: name the folder, or one manifest.",
)
@shared.dry_run_option
def restore(call: Call, numbers: tuple[int, ...], text: str | None, trash: Path | None, dry_run: bool) -> None:
    """Bring back archived entries, by the numbers that `recall` shows."""
    from sintesis.cli.changes import tell_change
    from sintesis.writing import restore

    if bool(numbers) == bool(trash) or (text and len(numbers) != 1):
        raise click.UsageError("Give numbers from `sintesis recall`, or --trash. --text goes with one number.")
    workspace = call.workspace(create=bool(trash), needs_hermes=not trash)
    if trash:
        change = restore.restore_from_trash(workspace, user_path(trash), dry_run)
    else:
        change = restore.restore(workspace, numbers, text and text.strip(), dry_run)
    if change:
        tell_change(call, workspace, change)
    else:
        call.answer({"status": "unchanged"}, "Memory holds that already, so nothing changed.")


def _reworded(choices: list["Choice"], text: str | None, target: str | None) -> list["Choice"]:
    accepted = [choice for choice in choices if choice.accept]
    if len(accepted) != 1 or (target and accepted[0].candidate.category not in ("A", "B", "C")):
        raise click.UsageError("--text and --target go with exactly one id, and --target only with an A, B or C.")
    choice = accepted[0]
    candidate = choice.candidate.added_to(target) if target else choice.candidate
    reworded = replace(choice, candidate=candidate, text=choice.text if text is None else text.strip())
    return [reworded if other is choice else other for other in choices]


def _tell_ratified(call: Call, workspace: "Workspace", done: "Ratified", left: list[str]) -> None:
    from sintesis.cli.changes import tell_change
    from sintesis.tasks.forget.task import closing_words

    repeated = " ".join(choice.candidate.id for choice in done.repeated)
    if not done.change:
        which = f"{repeated} of {done.repeated[0].report}"
        call.answer({"status": "unchanged"}, f"{which}: decided already, or nothing to decide. Nothing changed.")
        return
    applied = {step.label for step in done.change.steps}
    held = " ".join(choice.candidate.id for choice in done.accepted if choice.candidate.id not in applied)
    remarks = (
        (repeated, f"{repeated}: decided already, or nothing to decide."),
        (held, f"{held}: memory was like that already."),
        (left, f"Still open: {', '.join(left)}."),
    )
    closing = [remark for named, remark in remarks if named]
    ids = {name: [choice.candidate.id for choice in getattr(done, name)] for name in ("accepted", "rejected")}
    tell_change(call, workspace, done.change, *closing, *closing_words(workspace, done.change), **ids)
