"""The commands that make the weekly report."""

import sys
from pathlib import Path

import click

from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import emit, say, working
from sintesis.cli.outcomes import outcome_fields, tell, whose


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
    with working("Reviewing the week"):
        outcome = call.sintesis.run(as_of=as_of, again=again, wait=wait)
    return tell(call, outcome)


@command("sintesis poll --answer answer.txt")
@shared.wait_option
@click.option("--answer", metavar="FILE", help="Take this pasted answer instead; - reads standard input.")
@shared.reports_option
def poll(call: Call, wait: bool, answer: str | None) -> int:
    """Fetch the queued answer, or take a pasted one, and write the report."""
    with working("Waiting for the answer"):
        outcome = call.sintesis.poll(
            None if answer is None else sys.stdin.buffer if answer == "-" else Path(answer), wait
        )
    return tell(call, outcome)


@command("sintesis cancel weekly")
@click.argument("task", type=click.Choice(["weekly", "audit", "forget", "compact"], False), required=False)
def cancel(call: Call, task: str | None) -> None:
    """Drop every run that is queued or has failed, or only the named task's. Its week stays unconsumed."""
    runs = call.sintesis.cancel(task)
    nothing = f"No {task} run is queued." if task else "Nothing is queued."
    lines = [f"Cancelled the {run.kind} run." for run in runs] or [nothing]
    if any(run.window for run in runs):
        lines.append("Its days stay unconsumed: `sintesis run` reads them now, or else next week's run does.")
    call.answer({"status": "cancelled" if runs else "idle"}, *lines)


@command("sintesis tick")
@shared.lane_option
@shared.reports_option
def tick(call: Call) -> None:
    """For schedulers: start the week's run if it is due, poll if one is queued, else do nothing."""
    if (outcome := call.sintesis.tick(sys.argv[2:])).is_news:
        tell(call, outcome, is_scheduled=True)
    else:
        call.answer(outcome_fields(outcome))


@command("sintesis digest --as-of 2026-12-21")
@shared.as_of_option
@shared.full_option
@click.option("--again", is_flag=True, help="Show the last window instead of the next.")
@shared.folder_option
def digest(call: Call, as_of: str | None, again: bool) -> None:
    """Show what would be sent. Changes nothing."""
    with working("Reading the week"):
        week = call.sintesis.digest(as_of, again=again)
    messages, entries, notes = week.shown.messages, week.shown.entries, [*map(str, week.warnings + week.notes)]
    chars = sum(message.size for message in messages)
    if call.as_json:
        typed = [
            {"ref": m.ref, "message_id": m.id, "text": m.text, "time": m.time, "session": m.session, "source": m.source}
            | {"origin": m.origin}
            | ({"project": m.project} if m.project else {})
            | ({"agent": m.agent} if m.agent else {})
            for m in messages
        ]
        held = [{"ref": entry.ref, "target": entry.target, "text": entry.text} | whose(entry) for entry in entries]
        emit({"chars": chars, "messages": typed, "entries": held, "parts": len(week.digests), "notes": notes})
        return
    say("Memory", bold=True)
    say(*(f"[{entry.ref}] {entry.where}: {entry.text}" for entry in entries), "")
    say("Messages", bold=True)
    for m in messages:
        if m.agent:
            say(f"(agent, context for {m.ref}: {m.agent})")
        channel = m.source if m.origin == "hermes" else m.told
        say(f"[{m.ref}] {call.sintesis.calendar.day(m.time)}, {channel}: {m.text}")
    say("", *notes, f"{chars:,} characters of messages. Nothing was sent or changed.")
