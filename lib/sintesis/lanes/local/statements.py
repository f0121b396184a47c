"""From a digest's messages to statements: the stretch of each that might last, in the user's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sintesis.lanes.local.inputs import typed
from sintesis.lanes.local.judge import Judge, Reading
from sintesis.records import Message
from sintesis.text.languages import any_of
from sintesis.text.quoting import setting_of
from sintesis.text.spans import Span, clauses, runs
from sintesis.text.words import words

_LONGEST_PASSAGE, _LONGEST_STATEMENT, _FEWEST_WORDS = 500, 260, 4
_JOINS = 0.7  # of the best clause's chance
_FAINT = 0.1
_SOMEONE_ELSES = ("pasted", "roleplay")
_LEAD_IN = re.compile(rf"(?:{any_of('lead_ins')}\b[,:]?\s+){{1,3}}", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """Words of the user's that might last: `text`, cut from the `passage` that the judge read at `place`."""

    message: Message
    place: int
    passage: str
    text: str
    reading: Reading
    durable: float

    @property
    def cited(self) -> list[dict[str, str]]:
        return [{"message": self.message.ref, "quote": self.text}]


def statements(messages: Sequence[Message], judge: Judge) -> list[Statement]:
    """A statement for each passage that has typed words, however unlikely it is to last."""
    passages = [(message, passage) for message in messages for passage in _passages(message.text)]
    found: list[Statement] = []
    borrowed = 0.0
    readings = judge.read([passage for _, passage in passages])
    for place, ((message, passage), reading) in enumerate(zip(passages, readings, strict=True)):
        # A long paste says only at its start whose words it holds.
        if not place or passages[place - 1][0] is not message:
            borrowed, doubt = sum(reading.kinds[kind] for kind in _SOMEONE_ELSES), 0.0
        else:
            doubt = borrowed
        if len(words(text := _durable_text(passage, reading))) >= 2:
            if reading.durable > _FAINT and setting_of(text, message.whole or message.text).borrowed:
                doubt = 1.0
            found.append(Statement(message, place, passage, text, reading, reading.durable * (1 - doubt)))
    return found


def _passages(text: str) -> Iterator[str]:
    """The message, in parts that the judge can read whole."""
    spans = [
        run
        for sentence in typed(text)
        for run in (runs(text, sentence, _LONGEST_PASSAGE) if sentence.kind == "prose" else [sentence])
    ]
    start = size = 0
    for span in spans:
        length = span.end - span.start if span.kind == "prose" else 0
        if size + length > _LONGEST_PASSAGE:
            yield text[start : span.start]
            start, size = span.start, 0
        size += length
    if size:
        yield text[start:]


def _durable_text(text: str, reading: Reading) -> str:
    """The best clause, with the neighbours that belong to it or that it needs to be understood."""
    spans = [
        run
        for sentence in typed(text)
        if sentence.kind == "prose"
        for clause in clauses(text, sentence)
        for run in runs(text, clause, _LONGEST_STATEMENT)
    ]
    if not spans:
        return ""
    chances = [_chance(span, reading) for span in spans]
    first = last = max(range(len(spans)), key=lambda index: chances[index] * min(len(words(spans[index].of(text))), 4))
    best = chances[first]
    while True:
        start, end = spans[first].start, spans[last].end
        beside = [
            index
            for index, gap in ((first - 1, first - 1), (last + 1, last))
            if 0 <= index < len(spans)
            and not text[spans[gap].end : spans[gap + 1].start].strip(" ")
            and max(end, spans[index].end) - min(start, spans[index].start) <= _LONGEST_STATEMENT
            and (
                chances[index] >= _JOINS * best or (len(words(text[start:end])) < 3 and spans[gap].of(text)[-1] == ",")
            )
        ]
        if not beside:
            return _tidy(text[start:end])
        joined = max(beside, key=chances.__getitem__)
        first, last = min(first, joined), max(last, joined)


def _chance(span: Span, reading: Reading) -> float:
    """A clause's chance of being durable: the mean of its better half, since it may hold a request as well."""
    inside = sorted(chance for part, chance in reading.stretches if part.start < span.end and span.start < part.end)
    better = inside[len(inside) // 2 :]
    return sum(better) / max(len(better), 1)


def _tidy(text: str) -> str:
    text = re.sub(r"^\d{1,3}\. +", "", text)  # a list item's number
    lead_in = _LEAD_IN.match(text)
    if lead_in and len(words(text[lead_in.end() :])) >= _FEWEST_WORDS:
        text = text[lead_in.end() :]
    return text.rstrip(",;:，、；：-–— ")
