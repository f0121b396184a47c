"""The commands that change memory."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sintesis.cli import command as shared
from sintesis.cli.changes import tell_change
from sintesis.cli.command import Call, command
from sintesis.cli.console import say
from sintesis.cli.everything import left_out_fields, ratify_all
from sintesis.cli.outcomes import tell
from sintesis.cli.review import review

if TYPE_CHECKING:
    from sintesis.api import Ratified


class _Number(click.IntRange):
    name = "number from `sintesis recall` or `sintesis log`"


@command("sintesis ratify A1 B1-B3 --reject A2")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--reject", multiple=True, metavar="ID", help="Reject this id or range. Repeat it, or separate them by commas."
)
@click.option(
    "--all", "is_all", is_flag=True, help="Show all that is open, and ask once. Leaves out what has a Check line."
)
@click.option("--yes", is_flag=True, help="With --all: don't ask.")
@click.option(
    "--report", metavar="R", help="The report's name or path. Default: the newest; for ticks, every open one."
)
@click.option("--text", help="Write these words for the one id that you name. This is how to overrule a C.")
@click.option(
    "--target",
    help="Add that one id's text here: user, memory, facts, or AGENT[:PROJECT]. A B's old entry then stays.",
)
@shared.also_option
@shared.everywhere_option
@click.option("--only", is_flag=True, help="Change each candidate's own entry, and leave its copies in other places.")
@click.option("--waiting", is_flag=True, help="Write a report of the candidates that no report had room for.")
@shared.dry_run_option
@shared.reports_option
@shared.folder_option
def ratify(
    call: Call,
    ids: tuple[str, ...],
    reject: tuple[str, ...],
    is_all: bool,
    yes: bool,
    report: str | None,
    text: str | None,
    target: str | None,
    also: tuple[str, ...],
    everywhere: bool,
    only: bool,
    waiting: bool,
    dry_run: bool,
) -> int | None:
    """Apply what you accept: the ids or ranges that you name, else the ticked boxes, else one key at a time."""
    sintesis = call.sintesis
    if yes and not is_all:
        raise click.UsageError("--yes goes with --all. Naming ids needs no further yes.")
    if waiting:
        if ids or reject or dry_run or is_all:
            raise click.UsageError("--waiting only writes a report. Decide its candidates afterwards.")
        return tell(call, sintesis.report_waiting())
    if is_all:
        if text is not None or target or also or everywhere:
            raise click.UsageError("--text, --target, --also and --everywhere go with ids, and not with --all.")
        offer = sintesis.everything(ids, reject, report, only)
        _tell_ratified(call, ratify_all(call, offer, report, yes, dry_run), left_out=left_out_fields(offer))
        return None
    done = sintesis.ratify(ids, reject, report, text, target, dry_run, only, also, everywhere)
    for idle in done.idle_ticks:
        say(idle, to_errors=True)
    is_interactive = shared.is_terminal() and not call.as_json
    if not (done.change or done.repeated) and is_interactive and (pending := sintesis.pending(report)):
        done = sintesis.decide(review(sintesis, pending, sintesis.passed_over(report)), report, dry_run)
    _tell_ratified(call, done)
    return None


@command("sintesis undo 3")
@click.argument("change", required=False, type=_Number(1, 2**62))
@shared.dry_run_option
def undo(call: Call, change: int | None, dry_run: bool) -> None:
    """Take back the last change that still stands, or a named one. Later edits stay."""
    tell_change(call, call.sintesis.undo(change, dry_run))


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
    tell_change(call, call.sintesis.restore(numbers, text, trash, dry_run))


def _tell_ratified(call: Call, done: Ratified, **fields: Any) -> None:
    repeated, left = " ".join(choice.id for choice in done.repeated), ", ".join(done.still_open)
    if not done.change and repeated:
        which = f"{repeated} of {done.repeated[0].report}"
        call.answer(
            {"status": "unchanged", **fields}, f"{which}: decided already, or nothing to decide. Nothing changed."
        )
    elif not done.change:
        advice = f"Still open: {left}. Tick boxes in the report, or name ids." if left else "No candidate is open."
        call.answer(
            {"status": "unchanged", **fields}, f"Nothing new was accepted or rejected, so nothing changed. {advice}"
        )
    else:
        applied = {label for step in done.change.steps for label in step.label.split()}
        held = " ".join(choice.id for choice in done.accepted if choice.id not in applied)
        remarks = (
            (repeated, f"{repeated}: decided already, or nothing to decide."),
            (held, f"{held}: memory was like that already."),
            (left, f"Still open: {left}."),
        )
        ids = {name: [choice.id for choice in getattr(done, name)] for name in ("accepted", "rejected")}
        tell_change(call, done.change, *(remark for named, remark in remarks if named), **ids, **fields)
