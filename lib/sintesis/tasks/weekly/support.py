"""Whether anything that the person said could be the ground of a fact. It errs towards yes."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from sintesis.digest.durability import pieces, shipped_cues
from sintesis.records import Message
from sintesis.tasks.weekly.likeness import Likeness
from sintesis.text.gist import gist
from sintesis.text.personal import is_about_conduct, is_foreign, is_wish, key_roots, may_be_wish
from sintesis.text.replies import as_stated, need_of
from sintesis.text.spans import segments
from sintesis.text.words import fold

# Chosen on the development half of bench/unsupported.py.
_THIS_WEEK, _EARLIER, _LEEWAY = 0.36, 0.6, 0.07
_DURABLE = 0.3
_MOSTLY = 0.75
_MOST_COMPARED, _MOST_SHARING = 300, 20
_LONGEST_READ = 20_000


class Ground(IntEnum):
    NONE = 0
    SHOWN = 1  # only in words that the prompt shows, so a model can tell
    POSSIBLE = 2
    SAID = 3


@dataclass(frozen=True)
class _Saying:
    """A sentence, or a reply with its question."""

    text: str
    roots: frozenset[str]
    is_this_weeks: bool
    is_shown: bool

    @cached_property
    def chance(self) -> float:
        return max((piece.chance for piece in pieces(self.text, shipped_cues())), default=0.0)


class Sayings:
    """`shown` is the prompts' text, and `lost` the facts that left memory, of which a new one may be a rewording."""

    def __init__(
        self, week: Sequence[Message], earlier: Sequence[Message], shown: str, lost: Sequence[str], likeness: Likeness
    ) -> None:
        shown = fold(shown)
        self._lost = [_Saying(text, frozenset(gist(text)), True, False) for text in lost]
        found = [saying for message in week for saying in _sayings(message, True, shown)]
        found += [saying for message in earlier for saying in _sayings(message, False, "")]
        self._all = list(dict.fromkeys(found))
        self._likeness = likeness

    def ground(self, fact: str, memory: Sequence[str]) -> Ground:
        """`memory` has the facts that entries hold: words that one of them records are no ground for another."""
        key = key_roots(fact)
        holding = (saying for saying in (*self._all, *self._lost) if key & saying.roots)
        sharing = heapq.nlargest(_MOST_SHARING, holding, key=lambda s: (_share(key, s), s.is_this_weeks))
        if any(_share(key, saying) >= _MOSTLY for saying in sharing):
            return Ground.SAID
        near = [saying for saying in sharing if _share(key, saying) >= (0.5 if saying.is_this_weeks else 0.6)]
        compared = [*self._telling, *self._lost, *sharing]
        if (alike := self._likeness.of(fact, [saying.text for saying in compared])) is not None:
            near += [saying for saying, value in zip(compared, alike, strict=True) if value >= _bar(key, saying)]
            # The model seldom sees that "stop waffling" asks for concise answers.
            unsure = [saying for saying in self._telling if is_about_conduct(fact) and _is_order(saying)]
        else:
            near += [saying for saying in sharing if saying.is_this_weeks or _share(key, saying) >= 0.5] + self._lost
            unsure = [s for s in self._all if s.is_this_weeks and (_sounds_like(s, fact) or is_foreign(s.text, fact))]
        held = [roots for roots in map(key_roots, memory) if roots and roots != key]
        near += [saying for saying in unsure if not any(_share(roots, saying) >= 0.5 for roots in held)]
        return Ground.NONE if not near else Ground.SHOWN if all(saying.is_shown for saying in near) else Ground.POSSIBLE

    @cached_property
    def _telling(self) -> list[_Saying]:
        """An agent writes from the conversation that it is in, so the week comes first."""
        return heapq.nlargest(_MOST_COMPARED, self._all, key=lambda saying: saying.chance + 0.3 * saying.is_this_weeks)


def _bar(key: set[str], saying: _Saying) -> float:
    """How alike it has to be to raise a doubt."""
    is_telling = saying.chance >= _DURABLE or bool(key & saying.roots)
    return (_THIS_WEEK if saying.is_this_weeks else _EARLIER) - _LEEWAY * is_telling


def _is_order(saying: _Saying) -> bool:
    return saying.is_this_weeks and saying.chance >= _DURABLE and may_be_wish(saying.text)


def _sounds_like(saying: _Saying, fact: str) -> bool:
    if is_wish(fact) and may_be_wish(saying.text):
        return True
    return saying.chance >= _DURABLE and (is_about_conduct(fact) or not is_wish(fact))


def _share(key: set[str], saying: _Saying) -> float:
    return len(key & saying.roots) / max(len(key), 1)


def _sayings(message: Message, is_this_weeks: bool, shown: str) -> list[_Saying]:
    text = message.text if is_this_weeks else message.text[:_LONGEST_READ]
    sentences = [span.of(text) for span in segments(text)]
    found = [_Saying(each, frozenset(gist(each)), is_this_weeks, fold(each) in shown) for each in sentences]
    if need_of(message.agent, text):
        both = f"{as_stated(message.agent)[-300:]} {text[:300]}"
        is_shown = fold(f"{message.agent[-20:]} {text[:20]}") in shown
        found.append(_Saying(both, frozenset(gist(both)), is_this_weeks, is_shown))
    return found
