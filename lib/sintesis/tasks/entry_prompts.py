"""Putting entries to a model and reading its verdicts on them, as `forget` and `compact` both do."""

from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar

from sintesis.digest.nearest import size_in_prompt
from sintesis.records import Digest, Entry
from sintesis.records.candidates import Discarded
from sintesis.state.runs import Material, Run
from sintesis.writing.memory import with_refs

T = TypeVar("T")
Checked = tuple[list[T], list[Discarded]]  # what passed, and what failed


def in_prompts(entries: list[Entry], today: date, chars: int) -> list[Digest]:
    """As many prompts as the entries need."""
    digests: list[Digest] = []
    room = 0
    for entry in with_refs(entries):
        if not digests or size_in_prompt(entry) > room:
            digests.append(Digest(today))
            room = chars
        digests[-1].entries.append(entry)
        room -= size_in_prompt(entry)
    return digests


def check_answers(
    run: Run, material: Material, check: Callable[[list[Any], dict[str, Entry]], Checked[T]]
) -> Checked[T]:
    shown = {entry.ref: entry for digest in material.digests for entry in digest.entries}
    checked = [check(answer["candidates"], shown) for answer in run.answers]
    return [item for passed, _ in checked for item in passed], [item for _, failed in checked for item in failed]
