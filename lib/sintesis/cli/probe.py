"""The `probe` command."""

from __future__ import annotations

import io
import shutil
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from sintesis.api import one_line
from sintesis.cli.command import Call, command
from sintesis.cli.console import emit, say, working

if TYPE_CHECKING:
    from sintesis.api import Calendar, Comparison, Finding

_SHOWN_CHARS = 600
_NO_NUMBER = {
    "no_baseline": "There is no baseline, so drift can't be measured. Before a change, run `sintesis probe baseline`.",
    "too_few_samples": "Too few samples to know the noise, so drift can't be measured. "
    "Take a new baseline with --samples 3 or more.",
    "awaiting_changed": "Next: change memory, then run `sintesis probe changed`.",
    "within_noise": "The drift is within noise, so there is no share of it to measure.",
    "awaiting_restored": "Next: restore memory (`sintesis undo`), then run `sintesis probe restored`.",
}


@command('sintesis probe baseline --question "Where do I live?"')
@click.argument("stage", required=False, type=click.Choice(["baseline", "changed", "restored"], case_sensitive=False))
@click.option("--question", "questions", multiple=True, metavar="TEXT", help="A question to ask. May be repeated.")
@click.option("--samples", type=click.IntRange(1, 100), metavar="N", help="Answers for each question. Default: 3.")
@click.option("--series", type=click.IntRange(1), metavar="N", help="Show an earlier series, not the newest.")
def probe(call: Call, stage: str | None, questions: tuple[str, ...], samples: int | None, series: int | None) -> None:
    """Ask the agent fixed questions before a change, after it and after its undo, and compare the answers."""
    if stage and series:
        raise click.UsageError("--series only shows a series. Leave out the stage.")
    if not stage and (questions or samples):
        raise click.UsageError("Name the stage to ask at: baseline, changed or restored.")
    with working("Asking the agent"):
        comparison, calendar = call.sintesis.probe(stage, questions, samples, series), call.sintesis.calendar
    if call.as_json:
        emit(_fields(calendar, comparison))
        return
    if comparison.questions:
        say(f"Series {comparison.series}", "", *_tables(calendar, comparison))
    say(*_verdict(comparison.finding), bold=True)
    for warning in comparison.warnings:
        say(f"Warning: {warning}", colour="yellow")


def _fields(calendar: Calendar, comparison: Comparison) -> dict[str, Any]:
    questions = []
    for question, finding in comparison.questions:
        samples = {
            stage: [
                {"answer": sample.answer, "time": calendar.moment(sample.at).isoformat(timespec="seconds")}
                for sample in taken
                if sample.question == question
            ]
            for stage, taken in comparison.stages.items()
        }
        questions.append({"question": question, **_numbers(finding), "samples": samples})
    return _numbers(comparison.finding) | {
        "message": " ".join(_verdict(comparison.finding)),
        "series": comparison.series or None,
        "questions": questions,
        "warnings": comparison.warnings,
    }


def _numbers(finding: Finding) -> dict[str, Any]:
    numbers = {
        "noise": finding.noise,
        "drift": finding.changed.drift if finding.changed else None,
        "drift_after_restore": finding.restored.drift if finding.restored else None,
        "remaining": finding.remaining,
    }
    rounded = {name: None if value is None else round(value, 4) for name, value in numbers.items()}
    is_back = None if finding.restored is None else not finding.restored.is_beyond_noise
    return {"status": finding.status, **rounded, "restored_within_noise": is_back}


def _verdict(finding: Finding) -> list[str]:
    lines = []
    if finding.noise is not None:
        lines.append(f"Noise between baseline samples: {finding.noise:.2f} (0 is the same words, 1 is none in common).")
    if finding.changed:
        lines.append(f"Drift after the change: {finding.changed.drift:.2f} above the noise.")
    if not finding.restored:
        return [*lines, _NO_NUMBER[finding.status]]
    standing = "beyond" if finding.restored.is_beyond_noise else "within"
    return [*lines, f"After the restore, {finding.remaining:.0%} of the drift remained, which is {standing} noise."]


def _tables(calendar: Calendar, comparison: Comparison) -> list[str]:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    page = io.StringIO()
    width = max(shutil.get_terminal_size((110, 0)).columns, 60)
    console = Console(file=page, width=width, color_system=None, markup=False, emoji=False, highlight=False)
    for question, finding in comparison.questions:
        table, cells = Table(box=box.ASCII2, expand=True), []
        for stage, taken in comparison.stages.items():
            table.add_column(f"{stage}\n{calendar.minute(taken[0].at)}", ratio=1, overflow="fold")
            answers = Counter(sample.answer for sample in taken if sample.question == question)
            cells.append("\n\n".join(f"{n}x {one_line(answer, _SHOWN_CHARS)}" for answer, n in answers.items()))
        table.add_row(*cells)
        console.print(one_line(question), table)
        if len(comparison.questions) > 1 and finding.status in ("within_noise", "awaiting_restored", "measured"):
            console.print(_briefly(finding))
        console.print()
    return page.getvalue().splitlines()


def _briefly(finding: Finding) -> str:
    if not finding.changed:
        return "This question alone: within noise."
    left = "" if finding.remaining is None else f", of which {finding.remaining:.0%} remained"
    return f"This question alone: noise {finding.noise:.2f}, drift {finding.changed.drift:.2f}{left}."
