"""The order of a purge: out of memory by `ratify`, then a confirmation, and only then out of our own copies."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import TaskName
from sintesis.state.runs import Forgetting
from sintesis.state.state import State
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.queue import Queue
from sintesis.writing import purge as erasing

_CONFIRM = (
    "This erases the topic from our archive, trash, history, reports and prompts. It can't be undone, and neither can "
    "the changes that held it. Erase?"
)
_OUT_OF_REACH = (
    "Out of reach: the agent's own transcripts, backups, our browser profile's cache, and any chat site's copy. "
    "If it is a password or key, change it."
)


def purge(
    queue: Queue, state: State, places: Places, folder: Path | None, request: Forgetting, confirm: Callable[[str], bool]
) -> Outcome:
    if (outcome := queue.start(TaskName.FORGET, request)).filed:
        return replace(outcome, notes=["Nothing is erased yet. Ratify that report, then run this command again."])
    if not confirm(_CONFIRM):
        raise SintesisError("The purge was not confirmed, so nothing was erased.", "Answer y, or add --yes.")
    with queue.locked():
        holding = erasing.purge(queue.writer, state, places, request.topic, folder, queue.jobs.cancel)
    notes = ["Erased from our archive, trash, history, reports and prompts."]
    if holding:
        notes.append(f"Memory still holds it, or its label, in {', '.join(holding)}; so does our copy of those lines.")
    return Outcome("purged", notes=[*notes, _OUT_OF_REACH], still_in=holding)
