"""Putting entries to a model and reading its verdicts on them, as `forget` and `compact` both do."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from sintesis.digest.nearest import size_in_prompt
from sintesis.records import Digest, Entry
from sintesis.records.candidates import Discarded
from sintesis.services import Workspace
from sintesis.state.runs import Run
from sintesis.writing.memory import with_refs

T = TypeVar("T")


def in_prompts(workspace: Workspace, entries: list[Entry]) -> list[Digest]:
    """As many prompts as the entries need."""
    digests: list[Digest] = []
    room = 0
    for entry in with_refs(entries):
        if not digests or size_in_prompt(entry) > room:
            digests.append(Digest(workspace.day(time.time())))
            room = workspace.settings.digest.total_chars
        digests[-1].entries.append(entry)
        room -= size_in_prompt(entry)
    return digests


def checked_answers(
    workspace: Workspace, run: Run, check: Callable[[list[Any], dict[str, Entry]], tuple[list[T], list[Discarded]]]
) -> tuple[list[T], list[Discarded]]:
    """What passed and what failed, over all of the run's answers."""
    shown = {entry.ref: entry for digest in workspace.runs.material(run).digests for entry in digest.entries}
    checked = [check(part.answer["candidates"], shown) for part in run.parts if part.answer]
    return [item for passed, _ in checked for item in passed], [item for _, failed in checked for item in failed]
