"""Spending the digest's three caps on the text that is most likely to matter."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sintesis.digest import threads
from sintesis.digest.durability import LONGEST_PIECE, pieces, shipped_cues
from sintesis.digest.shorten import longest_piece, shorten
from sintesis.records import Message
from sintesis.settings.schema import DigestSettings
from sintesis.text.spans import Span, runs

PROMISING = 0.5
_FOLLOW_UP_SHARE = 0.3
_LONGEST_KEPT_WHOLE = 20_000


@dataclass(frozen=True)
class Selection:
    """The messages of each prompt. `promising` counts those from which the caps cut text that looked durable."""

    parts: list[list[Message]]
    shortened: int = 0
    dropped: int = 0
    promising: int = 0


class _Fitted(NamedTuple):
    """A message under its own cap, with the best chance among the pieces that it keeps and among those cut."""

    text: str
    kept: float
    cut: float = 0.0


def select(messages: Sequence[Message], caps: DigestSettings) -> Selection:
    """Choose and shorten messages to fit the caps. They come redacted and in time order, and keep that order."""
    if caps.full or _within(messages, caps):
        return Selection(_numbered(_split(messages, caps.total_chars)))
    fitted = [_fit(message.text, min(caps.message_chars, caps.total_chars)) for message in messages]
    trivial = threads.trivial(messages)
    chosen = _choose(messages, fitted, trivial, caps)
    lost = (fit.cut if index in chosen else max(fit.kept, fit.cut) for index, fit in enumerate(fitted))
    return Selection(
        _numbered([[_shortened(messages[index], fitted[index].text) for index in sorted(chosen)]]),
        shortened=sum(fitted[index].text != messages[index].text for index in chosen),
        dropped=len(messages) - len(chosen),
        promising=sum(chance >= PROMISING and index not in trivial for index, chance in enumerate(lost)),
    )


def _shortened(message: Message, text: str) -> Message:
    is_kept = text != message.text and len(message.text) <= _LONGEST_KEPT_WHOLE
    return replace(message, text=text, whole=message.text if is_kept else "")


def _within(messages: Sequence[Message], caps: DigestSettings) -> bool:
    sizes = [len(message.text) for message in messages]
    return (
        sum(sizes) <= caps.total_chars
        and all(size <= caps.message_chars for size in sizes)
        and all(size <= caps.session_messages for size in Counter(message.session for message in messages).values())
    )


def _split(messages: Sequence[Message], room: int) -> list[list[Message]]:
    """Every message, in parts of at most `room` characters. Only one longer than a whole part is divided."""
    parts: list[list[Message]] = []
    used = 0
    for message in messages:
        text = message.text
        for piece in [text] if len(text) <= room else [run.of(text) for run in runs(text, Span(0, len(text)), room)]:
            if not parts or used + len(piece) > room:
                parts.append([])
                used = 0
            parts[-1].append(replace(message, text=piece))
            used += len(piece)
    return parts


def _numbered(parts: list[list[Message]]) -> list[list[Message]]:
    numbers = iter(range(1, sum(map(len, parts)) + 1))
    return [[replace(message, ref=f"m{next(numbers)}") for message in part] for part in parts]


def _fit(text: str, room: int) -> _Fitted:
    if len(text) <= room:
        return _Fitted(text, max((piece.chance for piece in pieces(text, shipped_cues())), default=0.0))
    found = pieces(text, shipped_cues(), min(LONGEST_PIECE, longest_piece(room)))
    short, kept = shorten(text, found, room)
    cut = set(range(len(found))).difference(kept)
    return _Fitted(short, *(max((found[index].chance for index in side), default=0.0) for side in (kept, cut)))


def _choose(messages: Sequence[Message], fitted: list[_Fitted], trivial: set[int], caps: DigestSettings) -> set[int]:
    """The indexes of the messages to keep: best first, each with its corrections and with what it corrects."""
    chosen: set[int] = set()
    sessions: Counter[str] = Counter()
    room = caps.total_chars

    def admit(group: set[int]) -> bool:
        nonlocal room
        group = group - chosen
        size = sum(len(fitted[index].text) for index in group)
        wanted = Counter(messages[index].session for index in group)
        if size > room or any(sessions[name] + more > caps.session_messages for name, more in wanted.items()):
            return False
        chosen.update(group)
        sessions.update(wanted)
        room -= size
        return True

    corrected = {later: earlier for later, earlier in threads.corrections(messages).items() if later not in trivial}
    corrected_by = defaultdict(set)
    for later, earlier in corrected.items():
        corrected_by[earlier].add(later)
    total_binds = False
    for index in _ranked(messages, fitted, trivial):
        group = {index} | corrected_by[index]
        # A correction without its subject is only obscure, but a subject without its correction misleads.
        if not (admit(group | {corrected.get(index, index)} - trivial) or admit(group)):
            total_binds |= sum(len(fitted[member].text) for member in group - chosen) > room
    for index in [] if total_binds else sorted(trivial):
        admit({index})
    return chosen or {len(messages) - 1}


def _ranked(messages: Sequence[Message], fitted: list[_Fitted], trivial: set[int]) -> list[int]:
    """Indexes, most durable first. Following a durable message counts too; a hash breaks ties, to favour no day."""
    before: dict[str, float] = {}
    worth = {}
    for index, (message, fit) in enumerate(zip(messages, fitted, strict=True)):
        if index not in trivial:
            tie = zlib.crc32(str(message.id).encode())
            worth[index] = (fit.kept + _FOLLOW_UP_SHARE * before.get(message.session, 0.0), tie)
        before[message.session] = fit.kept
    return sorted(worth, key=worth.__getitem__, reverse=True)
