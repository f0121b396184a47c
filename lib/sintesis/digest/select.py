"""Spending the digest's three caps on the text that is most likely to matter."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from sintesis.digest import threads
from sintesis.digest.durability import LONGEST_PIECE, pieces, shipped_cues
from sintesis.digest.shares import in_turns
from sintesis.digest.shorten import longest_piece, shorten
from sintesis.records import Message
from sintesis.settings.schema import DigestSettings
from sintesis.text.replies import Need, as_stated, need_of
from sintesis.text.spans import Span, runs

PROMISING = 0.5
_FOLLOW_UP_SHARE = 0.3
_ANY_ANSWER = 0.2  # the cues were not fitted on questions, so even a low score puts an answer before plain task talk
_TURNS_SHARE = 0.1  # of a prompt that the user's own words would fill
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
    choice = _Choice(messages, fitted, caps)
    chosen, trivial = choice.chosen, choice.trivial
    lost = (fit.cut if index in chosen else max(fit.kept, fit.cut) for index, fit in enumerate(fitted))
    return Selection(
        _numbered([[_shortened(messages[i], fitted[i].text, i in choice.with_turn) for i in sorted(chosen)]]),
        shortened=sum(fitted[index].text != messages[index].text for index in chosen),
        dropped=len(messages) - len(chosen),
        promising=sum(chance >= PROMISING and index not in trivial for index, chance in enumerate(lost)),
    )


def _shortened(message: Message, text: str, with_turn: bool) -> Message:
    is_kept = text != message.text and len(message.text) <= _LONGEST_KEPT_WHOLE
    return replace(message, text=text, whole=message.text if is_kept else "", agent=message.agent if with_turn else "")


def _within(messages: Sequence[Message], caps: DigestSettings) -> bool:
    return (
        sum(message.size for message in messages) <= caps.total_chars
        and all(len(message.text) <= caps.message_chars for message in messages)
        and all(size <= caps.session_messages for size in Counter(m.conversation for m in messages).values())
    )


def _split(messages: Sequence[Message], room: int) -> list[list[Message]]:
    """Every message, in parts of at most `room` characters. Only one longer than a whole part is divided."""
    parts: list[list[Message]] = []
    used = 0
    for message in messages:
        text, most = message.text, room - len(message.agent)
        texts = [text] if len(text) <= most else [run.of(text) for run in runs(text, Span(0, len(text)), most)]
        for number, each in enumerate(texts):
            piece = replace(message, text=each, agent="" if number else message.agent)
            if not parts or used + piece.size > room:
                parts.append([])
                used = 0
            parts[-1].append(piece)
            used += piece.size
    return parts


def _numbered(parts: list[list[Message]]) -> list[list[Message]]:
    numbers = iter(range(1, sum(map(len, parts)) + 1))
    return [[replace(message, ref=f"m{next(numbers)}") for message in part] for part in parts]


def _fit(text: str, room: int) -> _Fitted:
    if len(text) <= room:
        return _Fitted(text, _best_chance(text))
    found = pieces(text, shipped_cues(), min(LONGEST_PIECE, longest_piece(room)))
    short, kept = shorten(text, found, room)
    cut = set(range(len(found))).difference(kept)
    return _Fitted(short, *(max((found[index].chance for index in side), default=0.0) for side in (kept, cut)))


def _best_chance(text: str) -> float:
    return max((piece.chance for piece in pieces(text, shipped_cues())), default=0.0)


def _answers(messages: Sequence[Message]) -> dict[int, float]:
    """For the index of each message that can't be read without its turn, the chance that the question's fact lasts."""
    return {
        index: _ANY_ANSWER + (1 - _ANY_ANSWER) * _best_chance(as_stated(message.agent))
        for index, message in enumerate(messages)
        if need_of(message.agent, message.text) is Need.ANSWER
    }


class _Choice:
    """The indexes of the messages to keep, and of those that keep their turns."""

    def __init__(self, messages: Sequence[Message], fitted: list[_Fitted], caps: DigestSettings) -> None:
        self._messages, self._fitted, self._caps = messages, fitted, caps
        self._sessions: Counter[tuple[str, str]] = Counter()
        self._used: Counter[str] = Counter()  # by each agent's messages
        self._room = caps.total_chars
        self._total_binds = False
        self.chosen: set[int] = set()
        self.with_turn: set[int] = set()
        answers = _answers(messages)
        self.trivial = threads.trivial(messages, answers)
        self._corrected = {
            later: at for later, at in threads.corrections(messages).items() if later not in self.trivial
        }
        self._corrected_by = defaultdict(set)
        for later, earlier in self._corrected.items():
            self._corrected_by[earlier].add(later)
        self._fill({index: chance for index, chance in answers.items() if index not in self.trivial})

    def _fill(self, answers: dict[int, float]) -> None:
        """The user's words come first: until they are all in, only the likeliest answers get a turn."""
        likeliest = self._likeliest(answers)
        bare = threads.trivial(self._messages) - likeliest.keys()
        ranked = _ranked(self._messages, self._fitted, likeliest)
        telling = [index for index in ranked if index not in bare and index not in self.trivial]
        # Each agent's messages first get an equal share. What is left goes to the best of the rest.
        if (agents := len({message.origin for message in self._messages})) > 1:
            for index in telling:
                if self._used[self._messages[index].origin] < self._caps.total_chars // agents:
                    self._take(index, with_turn=index in likeliest)
        for index in telling:
            self._take(index, with_turn=index in likeliest)
        for index in sorted(answers, key=answers.__getitem__, reverse=True):
            self._take(index, with_turn=True)
        for index in ranked:
            if index in self.chosen and self._messages[index].agent:
                self._admit({index}, {index})
        for index in [] if self._total_binds else sorted(self.trivial):
            self._admit({index}, set())
        self.chosen = self.chosen or {len(self._messages) - 1}

    def _likeliest(self, answers: dict[int, float]) -> dict[int, float]:
        ranked = sorted(answers, key=answers.__getitem__, reverse=True)
        ranked = in_turns(ranked, lambda index: self._messages[index].origin)
        sizes = accumulate(len(self._messages[index].agent) for index in ranked)
        room = max(_TURNS_SHARE * self._caps.total_chars, self._room - sum(len(fit.text) for fit in self._fitted))
        return {index: answers[index] for index, size in zip(ranked, sizes, strict=True) if size <= room}

    def _take(self, index: int, with_turn: bool) -> None:
        """A correction without its subject is only obscure, but a subject without its correction misleads."""
        group, turns = {index} | self._corrected_by[index], {index} if with_turn else set()
        wider = group | {self._corrected.get(index, index)} - self.trivial
        room = self._room
        if not (self._admit(wider, turns) or self._admit(group, turns)):
            self._total_binds |= self._size(group, turns) > self._room
        self._used[self._messages[index].origin] += room - self._room

    def _size(self, group: set[int], turns: set[int]) -> int:
        texts = sum(len(self._fitted[index].text) for index in group - self.chosen)
        return texts + sum(len(self._messages[index].agent) for index in turns - self.with_turn)

    def _admit(self, group: set[int], turns: set[int]) -> bool:
        size, wanted = self._size(group, turns), Counter(self._messages[i].conversation for i in group - self.chosen)
        most = self._caps.session_messages
        if size > self._room or any(self._sessions[name] + more > most for name, more in wanted.items()):
            return False
        self.chosen |= group
        self.with_turn |= turns
        self._sessions.update(wanted)
        self._room -= size
        return True


def _ranked(messages: Sequence[Message], fitted: list[_Fitted], answers: dict[int, float]) -> list[int]:
    """Indexes, most durable first. Following a durable message counts too; a hash breaks ties, to favour no day."""
    before: dict[tuple[str, str], float] = {}
    worth = {}
    for index, (message, fit) in enumerate(zip(messages, fitted, strict=True)):
        own, tie = max(fit.kept, answers.get(index, 0.0)), zlib.crc32(str(message.id).encode())
        worth[index] = (own + _FOLLOW_UP_SHARE * before.get(message.conversation, 0.0), tie)
        before[message.conversation] = fit.kept
    return sorted(worth, key=worth.__getitem__, reverse=True)
