"""The first round's prompts: every entry, beside as much of the history as the budget allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from sintesis.records import Digest
from sintesis.tasks.audit.choose import choose
from sintesis.tasks.audit.groups import Group, budgets
from sintesis.tasks.audit.history import History
from sintesis.tasks.audit.packing import divided, packed


@dataclass(frozen=True)
class Sweep:
    digests: list[Digest]
    is_final: bool  # each entry meets all its messages in one prompt, and so is judged there
    shown: int  # the fewest messages that an entry is checked against, unless it is one project's alone
    shortened: int


def sweep(history: History, groups: Sequence[Group], budget: int | None, room: int, in_one: bool = False) -> Sweep:
    """`groups` hold the entries. Each gets a prompt even past the budget, of which one is kept for judging.

    `in_one` is for a lane that reads no prompt, and so takes any amount at once.
    """
    parts = None if budget is None else budgets(groups, budget - 1)
    choice = choose(history, groups, parts, room, history.shown)
    chosen = {place: message for messages in choice for place, message in messages.items()}
    numbers = count(1)
    shown = {
        place: [replace(piece, ref=f"m{next(numbers)}") for piece in divided(chosen[place], room)]
        for place in sorted(chosen)
    }
    digests: list[Digest] = []
    is_final = True
    for group, places in zip(groups, choice, strict=True):
        messages = [piece for place in places for piece in shown[place]]
        own = [part for part in ([messages] if in_one else packed(messages, room)) if part]
        digests += [replace(group.digest, messages=part) for part in own]
        is_final &= len(own) <= 1
    return Sweep(
        digests,
        is_final,
        min((len(own) for own, group in zip(choice, groups, strict=True) if not group.projects), default=len(chosen)),
        sum(bool(message.whole) for message in chosen.values()),
    )
