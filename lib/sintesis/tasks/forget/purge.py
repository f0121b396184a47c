"""The order of a purge: out of memory by `ratify`, a list and a confirmation, the erasing, and a search."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from sintesis.agents.listed import ListedAgent
from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.places import Places
from sintesis.records import AgentName, TaskName
from sintesis.records.notices import Words
from sintesis.state.runs import Forgetting
from sintesis.state.state import State
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.queue import Queue
from sintesis.text.words import count
from sintesis.writing.purge import Erasure, Purge

_OUT_OF_REACH = (
    "Out of reach: the agent's own transcripts, backups, compressed files such as a browser's cache, and any chat "
    "site's copy. If it is a password or key, change it."
)


def purge(
    queue: Queue, state: State, places: Places, folder: Path | None, request: Forgetting, confirm: Callable[[str], bool]
) -> Outcome:
    def prepared() -> tuple[Purge, list[Erasure], list[str]]:
        work = Purge(queue.writer, state, places, request.topic, folder)
        erasures = work.erasures(queue.jobs.cancel)
        return work, erasures, [queue.jobs.redactor(work.secret.masked(each.what)) for each in erasures]

    if (outcome := queue.start(TaskName.FORGET, request)).filed:
        return replace(outcome, notes=["Nothing is erased yet. Ratify that report, then run this command again."])
    with queue.writer.changing():  # no lock is held while the person reads
        listed = prepared()[2]
    if not confirm("\n".join(["To erase:", *(f"  {what}" for what in listed), "This can't be undone. Erase?"])):
        raise SintesisError("The purge was not confirmed, so nothing was erased.", "Answer y, or add --yes.")
    with queue.locked(), hold(places.audit_lock, queue.writer.lock_seconds), queue.writer.changing():
        work, erasures, now = prepared()
        if not set(now) <= set(listed):
            raise SintesisError("More copies have turned up since that list was made.", "Run the command again.")
        work.erase(erasures)
        return _checked(work, queue.writer.planner.stores.agents)


def _checked(work: Purge, agents: Mapping[AgentName, ListedAgent]) -> Outcome:
    found, unread = work.remains()
    places = [work.secret.masked(str(path)) for path in found] + [f"{path} (can't be read)" for path in unread]
    still_in = [work.secret.masked(store) for store in work.still_in()]
    notes: list[Words] = []
    if places:
        notes += [f"The purge is not complete. The secret is still in {count(len(places), 'place')}:"]
        notes += [f"  {place}" for place in places]
        notes.append(
            "Take it out of the agent's files, and reject any pending approval that holds it; our copies of memory "
            "follow. If a database is named, stop the agent. Then run this command again."
        )
    elif work.missing:
        notes.append("The purge is not complete. No copy is left in the places that could be searched.")
    elif work.secret:
        notes.append("Erased. A search of every file of ours and of each store found no copy of it.")
    else:
        notes.append("Nothing gives a value for that label, so none could be searched for. Name the secret itself.")
    for folder in work.missing:
        places.append(f"{work.secret.masked(str(folder))} (not found)")
        notes.append(
            f"A memory folder whose trash may hold it was not searched: {places[-1]}. If it has moved, run this "
            "command again with --memory-dir. If it was deleted, nothing more is needed there."
        )
    if still_in and not places:
        notes.append(f"Its label is still in {', '.join(still_in)}.")
    if lookalikes := work.lookalikes():
        notes.append(
            f"It is also an ordinary word, which stays in {count(lookalikes, 'entry', 'entries')} of memory or the "
            "archive that lack its label. To purge those too, name the word itself."
        )
    for name, agent in agents.items():
        notes.append(f"{name.brand}'s transcripts, under {agent.home}, were not searched, and are never changed.")
    notes.append(_OUT_OF_REACH)
    return Outcome("failed" if places else "purged", notes=notes, still_in=still_in, found_in=places)
