"""The messages of many transcripts in time order, each once, without holding them all."""

from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import TypeVar

from sintesis.records import Message

T = TypeVar("T")
_BATCH_CHARS = 2_000_000


def once_each(messages: Iterable[Message]) -> list[Message]:
    """In time order. A fork's copy has its original's id and time, and the first of the two is kept."""
    first: dict[object, Message] = {}
    for message in messages:
        first.setdefault((message.id, message.time), message)
    return sorted(first.values(), key=lambda message: message.time)


def in_batches(files: Iterable[tuple[float, T]], read: Callable[[T], Iterable[Message]]) -> Iterator[list[Message]]:
    """`files` come with the time of their first record. Only messages of sessions that overlap are held together."""
    ordered = sorted(files, key=lambda file: file[0])
    held: list[Message] = []
    added = 0
    for (_, file), following in zip(ordered, [*(first for first, _ in ordered[1:]), inf], strict=False):
        for message in read(file):
            held.append(message)
            added += message.size + 300
        if added >= _BATCH_CHARS or following == inf:
            held, added = once_each(held), 0
            yield [message for message in held if message.time < following]
            held = [message for message in held if message.time >= following]
