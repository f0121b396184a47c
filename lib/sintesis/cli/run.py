"""The commands that make the weekly report."""

import sqlite3
import sys

import click

from sintesis import idle, limits
from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import say, working
from sintesis.errors import SintesisError
from sintesis.userpath import user_path


@command("sintesis run --lane browser")
@shared.lane_option
@shared.as_of_option
@shared.full_option
@click.option("--again", is_flag=True, help="Read the last window anew, into a new report. Replaces a queued run.")
@shared.wait_option
@shared.reports_option
@shared.folder_option
def run(call: Call, as_of: str | None, again: bool, wait: bool) -> int:
    """Digest the week and put it to the lane. Reports at once if the lane answers at once."""
    from sintesis.cli.outcomes import tell
    from sintesis.tasks import poll
    from sintesis.tasks.weekly import task as weekly

    call.places.require_hermes()
    workspace = call.workspace(create=True)
    with working("Reviewing the week"):
        outcome = weekly.run(workspace, shared.moment(as_of, workspace.hermes.zone), again)
        outcome = poll.wait(workspace, outcome) if wait else outcome
    return tell(call, outcome)


@command("sintesis poll --answer answer.txt")
@shared.wait_option
@click.option("--answer", metavar="FILE", help="Take this pasted answer instead; - reads standard input.")
@shared.reports_option
def poll(call: Call, wait: bool, answer: str | None) -> int:
    """Fetch the queued answer, or take a pasted one, and write the report."""
    from sintesis.cli.outcomes import tell
    from sintesis.tasks import poll
    from sintesis.textfile import decode, read_text, within

    pasted = None
    if answer == "-":
        name = "Standard input"
        pasted = decode(within(sys.stdin.buffer.read(limits.ANSWER_BYTES + 1), limits.ANSWER_BYTES, name), name)
    elif answer is not None:
        pasted = read_text(user_path(answer), limits.ANSWER_BYTES)
    workspace = call.workspace()
    with working("Waiting for the answer"):
        outcome = poll.poll(workspace, pasted)
        outcome = poll.wait(workspace, outcome) if wait else outcome
    return tell(call, outcome)


@command("sintesis cancel")
def cancel(call: Call) -> None:
    """Drop every run that is queued or has failed. Its week stays unconsumed."""
    from sintesis.tasks import poll

    runs = poll.cancel(call.workspace())
    lines = [f"Cancelled the {run.kind} run." for run in runs] or ["Nothing is queued."]
    if any(run.window for run in runs):
        lines.append("Its days stay unconsumed: `sintesis run` reads them now, or else next week's run does.")
    call.answer({"status": "cancelled" if runs else "idle"}, *lines)


@command("sintesis tick")
@shared.lane_option
@shared.reports_option
def tick(call: Call) -> int:
    """For schedulers: start the week's run if it is due, poll if one is queued, else do nothing."""
    from sintesis.cli.outcomes import describe
    from sintesis.tasks import tick

    inputs = idle.inputs(call.places, sys.argv[2:])
    try:
        ticked = tick.tick(call.workspace(create=True))
    except (SintesisError, OSError, sqlite3.Error) as error:
        if idle.should_tell(call.places, str(error)):
            raise
        call.answer({"status": "failed", "error": str(error)})
        return 0
    has_finished = ticked.outcome.status in ("reported", "quiet")
    idle.note_success(call.places, ticked.idle, inputs, has_finished)
    fields, lines = describe(ticked.outcome, call.places)
    has_news = ticked.outcome.filed or (ticked.outcome.status == "quiet" and "notes" in fields)
    call.answer(fields, *(lines if has_news else []))
    return 0


@command("sintesis digest --as-of 2026-12-21")
@shared.as_of_option
@shared.full_option
@click.option("--again", is_flag=True, help="Show the last window instead of the next.")
@shared.folder_option
def digest(call: Call, as_of: str | None, again: bool) -> None:
    """Show what would be sent. Changes nothing."""
    from sintesis.records import name_of
    from sintesis.tasks.weekly.window import gather, next_period

    workspace = call.workspace()
    with working("Reading the week"):
        week = gather(workspace, next_period(workspace, shared.moment(as_of, workspace.hermes.zone), again))
    messages, entries = week.shown.messages, week.shown.entries
    chars = sum(len(message.text) for message in messages)
    if call.as_json:
        return call.answer(
            {
                "chars": chars,
                "messages": [
                    {
                        "ref": m.ref,
                        "message_id": m.id,
                        "text": m.text,
                        "time": m.time,
                        "session": m.session,
                        "source": m.source,
                    }
                    for m in messages
                ],
                "entries": [{"ref": entry.ref, "target": entry.target, "text": entry.text} for entry in entries],
                "parts": len(week.digests),
                "notes": week.warnings + week.notes,
            }
        )
    say("Memory", bold=True)
    say(*(f"[{entry.ref}] {name_of(entry.store)}: {entry.text}" for entry in entries), "")
    say("Messages", bold=True)
    say(*(f"[{m.ref}] {workspace.day(m.time)}, {m.source}: {m.text}" for m in messages), "")
    return say(*week.warnings, *week.notes, f"{chars:,} characters of messages. Nothing was sent or changed.")
