"""The commands `recall`, `log`, `status` and `report`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from sintesis.api import count, one_line
from sintesis.cli.changes import change_fields, place_fields, show_steps
from sintesis.cli.command import Call, command
from sintesis.cli.console import can_print, emit, say

if TYPE_CHECKING:
    from sintesis.api import Calendar, Changed, Filed, Standing, Story

_OPEN_REPORTS, _FILES = 3, 4  # so that `status` fits a screen
_limit_option = click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="The most to show.")


@command("sintesis recall reverse proxy", any_words=True)
@click.argument("query", nargs=-1, required=True)
@click.option("--forgotten", is_flag=True, help="Include topics that you chose to forget.")
@_limit_option
def recall(call: Call, query: tuple[str, ...], forgotten: bool, limit: int) -> None:
    """Search what has left memory, and the diary. Each result says whether it is still true."""
    results, lines = [], []
    for found in call.sintesis.recall(" ".join(query), forgotten, limit):
        fields: dict[str, object] = {"text": found.text, "standing": found.standing}
        heading = f"[{found.standing}]"
        if (entry := found.entry) and found.step:
            day, reason = call.sintesis.calendar.day(entry.at), one_line(entry.reason)
            fields |= {
                "id": entry.id,
                "status": entry.fate,
                **place_fields(found.step),
                "date": day,
                "reason": reason,
            }
            heading = f"{entry.id}. {heading} left {found.step.where} on {day}"
            heading += f": {reason}" if reason else ""
        results.append(fields)
        lines += [heading, *(f"   {line}" for line in found.text.splitlines()[:30])]
    call.answer({"results": results}, *lines or ["Nothing in the archive or the diary matches."])


@command("sintesis log nginx", any_words=True)
@click.argument("query", nargs=-1)
@_limit_option
def log(call: Call, query: tuple[str, ...], limit: int) -> None:
    """Show the changes to memory. With words: also when each such entry came, from which words, and who removed it."""
    found, calendar = call.sintesis.log(" ".join(query), limit), call.sintesis.calendar
    changes = found.changes
    stories = [_story(story, calendar) + _verdict(story, found.audit, calendar) for story in found.stories]
    if call.as_json:
        listed = [change_fields(c) | {"kind": c.kind, "time": c.at, "notes": c.notes} for c in changes]
        entries = [{"text": story[0], "story": story[1:]} for story in stories]
        emit({"changes": listed, "entries": entries, "audit": _audit_fields(found.audit)})
        return
    if found.audit and not query:
        say(_last_checked(found.audit), "")
    for entry, *events in stories:
        say(entry, bold=True)
        say(*(f"  {event}" for event in events), "")
    for change in changes:
        note = f" (undone by change {change.undone_by})" if change.undone_by else ""
        say(f"Change {change.id}, {calendar.minute(change.at)}: {change.summary}{note}", colour="yellow")
        if change.kind == "first":
            say(count(len(change.steps), "entry", "entries"))
        else:
            show_steps(change.steps)
        say(*change.notes, "")
    if not changes:
        say("No change matches." if query else "No change is recorded yet.")


@command("sintesis status")
@click.option("--all", "in_full", is_flag=True, help="Also show how each week fared, every file and open report.")
def status(call: Call, in_full: bool) -> None:
    """Show how much of memory your words confirm, how full it is, and what is queued or undecided."""
    from sintesis.api import trust_lines

    now, calendar, lines = call.sintesis.status(), call.sintesis.calendar, []
    runs = [(outcome.run, outcome.prompts) for outcome in now.unfinished if outcome.run]
    for run, prompts in runs:
        since = f"the {run.kind} run of {calendar.minute(run.started)}, on the {run.lane} lane"
        if run.failure:
            lines += [f"Failed: {since}.", run.failure.problem, run.failure.remedy]
        else:
            so_far = f" {len(run.answers)} of {len(run.parts)} prompts are answered." if run.answers else ""
            lines += [f"Queued: {since}.{so_far}", *(f"  {path}" for path in prompts)]
    lines = lines or ["Nothing is queued."]
    due = "at its next call" if now.due is None else f"on {calendar.moment(now.due):%A %Y-%m-%d at %H:%M}"
    lines.append(f"`tick`, if you have scheduled it, starts the next run {due}.")
    never = f"Memory has not been checked against your whole history yet: {call.sintesis.places.command('audit')}"
    lines.append(_last_checked(now.audit) if now.audit else never)
    for filed, ids in now.open_reports[: None if in_full else _OPEN_REPORTS]:
        about = "" if filed.report.kind == "weekly" else f" ({filed.report.title})"
        lines.append(f"Awaiting your decision: {' '.join(ids)} in {filed.path}{about}")
    if not in_full and (more := now.open_reports[_OPEN_REPORTS:]):
        lines.append(f"And {sum(len(ids) for _, ids in more):,} in {count(len(more), 'older report')} (status --all)")
    if now.waiting:
        lines.append(
            f"Waiting for a place in a report: {now.waiting} ({call.sintesis.places.command('ratify', '--waiting')})"
        )
    lines += _sizes(now, in_full)
    if cut_off := [*map(str, now.cut_off)]:
        lines += [*cut_off[: None if in_full else 1], f"To make room: {call.sintesis.places.command('compact')}"]
    records = [asdict(record) for record in now.records]
    if records:
        lines += ["", *_table(records)] if in_full else ["How each week's candidates fared, by lane: status --all"]
    unfinished = [
        {"kind": run.kind, "status": run.status, "lane": run.lane, "tokens": [part.token for part in run.unanswered]}
        for run, _ in runs
    ]
    fields = {
        "runs": unfinished,
        "open": [{"report": filed.path, "ids": ids} for filed, ids in now.all_open],
        "waiting": now.waiting,
        "memory": {store: asdict(room) for store, room in now.space.items()},
        "cut_off": cut_off,
        "weeks": records,
        "audit": _audit_fields(now.audit),
        "trust": now.trust and {"entries": now.trust.entries, **asdict(now.trust)},
        "chart": [
            {"week": w.week, "fullness": w.fullness, "accepted": w.accepted, "rejected": w.rejected} for w in now.weeks
        ],
    }
    opening = trust_lines(now, only_ascii=not can_print("█░"))
    call.answer(fields, *opening, *now.unreadable, "", *lines)


@command("sintesis report 2026-W52")
@click.argument("name", required=False)
def report(call: Call, name: str | None) -> None:
    """Print the newest report, or a named one. One that was lost is written again."""
    path, text = call.sintesis.report(name)
    call.answer({"report": path, "text": text}, text.rstrip())


def _sizes(now: Standing, in_full: bool) -> list[str]:
    """Each project of an agent may have a file with a limit, so only the fullest are listed."""
    from sintesis.api import where

    shown = sorted(now.space, key=lambda store: -now.space[store].share)[: None if in_full else _FILES]
    lines = [f"{where(s, room.scope)}: {room} ({room.share:.0%})" for s, room in now.space.items() if s in shown]
    if more := len(now.space) - len(shown):
        lines.append(f"And {count(more, 'emptier file')} (status --all)")
    return lines


def _last_checked(audit: Filed) -> str:
    return f"Memory was last checked against your words on {audit.report.today}: {audit.report.tally}."


def _audit_fields(audit: Filed | None) -> dict[str, Any] | None:
    if not audit:
        return None
    counts = {name: len(audit.report.judged(name)) for name in ("overturned", "confirmed", "unmentioned")}
    return {"date": audit.report.today, "lane": audit.report.lane, "report": audit.path, **counts}


def _verdict(story: Story, audit: Filed | None, calendar: Calendar) -> list[str]:
    if not (audit and story.verdict):
        return []
    found = "no words of yours were found for or against it."
    if said := story.verdict.evidence:
        found = f"{story.verdict.name} by your words of {calendar.day(said.time or 0)}: “{one_line(said.shown, 400)}”"
    return [f"Checked on {audit.report.today}: {found}"]


def _table(records: list[dict[str, Any]]) -> list[str]:
    """The rare columns are left out while they are empty, so that it fits a terminal."""
    columns = []
    for name, first in records[0].items():
        if name not in ("undone", "overruled", "lapsed") or any(record[name] for record in records):
            cells = [name, *(str(record[name]) for record in records)]
            align = str.ljust if isinstance(first, str) else str.rjust
            columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return ["  ".join(row) for row in zip(*columns, strict=True)]


def _story(story: Story, calendar: Calendar) -> list[str]:
    """The entry, then what happened to it."""

    def by(change: Changed) -> str:
        others = {
            "outside": "an agent or someone else, noticed"
            if story.life.store.is_note
            else "Hermes or someone else, noticed",
            "interrupted": "a change of yours that was interrupted,",
            "recovery": "the roll-back of an interrupted change,",
        }
        who = others.get(change.kind, f"you ({change.kind}),")
        return f"by {who} on {calendar.day(change.at)}, in change {change.id}"

    life = story.life
    lines = [f"{story.where}: {one_line(life.text, 400)}"]
    lines.append(
        "Was there before the first run; its age is unknown."
        if story.came.kind == "first"
        else f"{'Brought back' if story.came.kind in ('undo', 'restore', 'recovery') else 'Added'} {by(story.came)}."
    )
    if life.quote:
        lines.append(f"From your words: “{one_line(life.quote, 400)}”")
    lines.append(f"Removed {by(story.went)}." if story.went else "Still in memory.")
    lines += [f"Followed by: {one_line(story.successor.text, 400)}"] if story.successor else []
    return lines
