"""Dividing messages among prompts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sintesis.digest.durability import pieces, shipped_cues
from sintesis.digest.shorten import CUT, shorten
from sintesis.records import Message
from sintesis.secrets.redactor import Redactor
from sintesis.text.spans import Span, runs
from sintesis.text.words import one_line

AGENT_CHARS = 300
_FRAME = 14  # a ref, and a share of the line that dates the conversation


def size(message: Message) -> int:
    """The characters that it takes in a prompt."""
    return _FRAME + len(message.text) + (_FRAME + min(len(message.agent), AGENT_CHARS) if message.agent else 0)


def as_shown(message: Message, redactor: Redactor) -> Message:
    """Redacted before anything is cut, since a cut could part a secret from the words that give it away."""
    agent = one_line(redactor(message.agent))
    if len(agent) > AGENT_CHARS:
        agent = f"{CUT} {agent[len(CUT) + 1 - AGENT_CHARS :]}"
    whole = redactor(message.whole)
    text = shorten(whole, pieces(whole, shipped_cues()), len(message.text))[0] if whole else redactor(message.text)
    return replace(message, text=text, whole=whole, agent=agent)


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
