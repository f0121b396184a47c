"""Spending the digest's three caps on the text that is most likely to matter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sintesis.language.sentences import Span, runs
from sintesis.records import Message
from sintesis.settings.schema import DigestSettings

CUT = "[…]"


@dataclass(frozen=True)
class Selection:
    """The messages of each prompt. `promising` counts those from which the caps cut text that looked durable."""

    parts: list[list[Message]]
    shortened: int = 0
    dropped: int = 0
    promising: int = 0


def select(messages: Sequence[Message], caps: DigestSettings) -> Selection:
    parts: list[list[Message]] = []
    used = shortened = count = 0
    sessions: Counter[str] = Counter()
    for message in messages:
        text = message.text
        if caps.full:
            texts = (
                [text]
                if len(text) <= caps.total_chars
                else [run.of(text) for run in runs(text, Span(0, len(text)), caps.total_chars)]
            )
        else:
            room = min(caps.message_chars, caps.total_chars)
            texts = [text if len(text) <= room else text[: room - len(CUT)] + CUT]
            sessions[message.session] += 1
            if sessions[message.session] > caps.session_messages or used + len(texts[0]) > caps.total_chars:
                continue
            shortened += len(text) > room
        for kept in texts:
            if not parts or used + len(kept) > caps.total_chars:
                parts.append([])
                used = 0
            count += 1
            used += len(kept)
            parts[-1].append(replace(message, text=kept, ref=f"m{count}"))
    return Selection(parts, shortened, max(len(messages) - count, 0))
