"""From a digest's messages to statements: the stretch of each that might last, in the user's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sintesis.lanes.local.inputs import typed
from sintesis.lanes.local.judge import Judge, Reading
from sintesis.lanes.local.key_words import key_words
from sintesis.records import Message
from sintesis.text.languages import any_of
from sintesis.text.names import find_names
from sintesis.text.quoting import setting_of
from sintesis.text.replies import Need, after_the_opening, need_of
from sintesis.text.spans import Span, clauses, runs
from sintesis.text.words import words

_LONGEST_PASSAGE, _LONGEST_STATEMENT, _FEWEST_WORDS = 500, 260, 4
_JOINS = 0.7  # of the best clause's chance
_FAINT, _REPLY = 0.1, 0.83
_FEWEST_IN_A_REPLY = 3  # key words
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
    is_reply: bool = False  # the text is the agent's, and the whole message agrees to it
    passed_over: str = ""  # the option that such a reply did not choose

    @property
    def cited(self) -> list[dict[str, str]]:
        return [{"message": self.message.ref, "quote": self.message.text if self.is_reply else self.text}]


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
        if len(words(text := durable_text(passage, reading))) >= 2:
            durable = reading.durable * (1 - doubt) * (_credit(text, message) if reading.durable > _FAINT else 1)
            found.append(Statement(message, place, passage, text, reading, durable))
    return found


def _credit(text: str, message: Message) -> float:
    """None for quoted or pasted words. Less for a reply to the agent, which is mostly about the task in hand."""
    if setting_of(text, message.whole or message.text).borrowed:
        return 0
    need = need_of(message.agent, message.text)
    says_little = len(key_words(text[after_the_opening(text) :])) < _FEWEST_IN_A_REPLY and not find_names(text)
    return 0 if need is Need.ANSWER and says_little else _REPLY if need else 1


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


def durable_text(text: str, reading: Reading) -> str:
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
