"""Dividing messages among prompts."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sintesis.records import Message
from sintesis.text.spans import Span, runs

_FRAME = 14  # a ref, and a share of the line that dates the conversation
_TURN_FRAME = 30


def size(message: Message) -> int:
    """The characters that it takes in a prompt."""
    return message.size + _FRAME + _TURN_FRAME * bool(message.agent)


def least_size(message: Message, longest: int = sys.maxsize) -> int:
    """What it takes if it needs no turn of the agent's, and is shortened to `longest`."""
    return min(len(message.text), longest) + _FRAME


def divided(message: Message, room: int) -> list[Message]:
    """The message, in pieces if it is longer than a whole prompt."""
    if len(text := message.text) <= room:
        return [message]
    return [replace(message, text=run.of(text), agent="") for run in runs(text, Span(0, len(text)), room)]


def packed(messages: Iterable[Message], room: int) -> Iterator[list[Message]]:
    """The messages in their order, in parts of at most `room` characters."""
    part: list[Message] = []
    used = 0
    for message in messages:
        if part and used + size(message) > room:
            yield part
            part, used = [], 0
        part.append(message)
        used += size(message)
    if part:
        yield part
