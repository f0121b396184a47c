"""The facts that memory holds, and which one of an entry's a statement is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.rivals import rivals_of
from sintesis.lanes.local.statements import Statement
from sintesis.lanes.local.values import given_up, names_in, swaps
from sintesis.records import Entry
from sintesis.text.bare import bare_span
from sintesis.text.facts import parts, standalone
from sintesis.text.facts.finding import labelled_facts
from sintesis.text.first_person import first_person
from sintesis.text.languages import any_of, word_set
from sintesis.text.spans import Span
from sintesis.text.words import stem, words

_SHARED_STEM, _GIVEN_UP, _SWAPS = 0.15, 0.3, 0.2
_ASIDE = re.compile(r" ?\([^()]*\)")
_PREDICATE = re.compile(rf"^(?:{any_of('before_predicate')}\s){{0,3}}{any_of('predicates')}\s", re.IGNORECASE)
_DENYING = frozenset(map(stem, word_set("negators") | word_set("refusing") | word_set("excusing")))
_RESIDING, _MOVING_HOUSE = word_set("residing"), word_set("moving_house")
_CLEAR_LEAD = 0.08


@dataclass(frozen=True)
class Held:
    """One fact of an entry. `span` includes a label that is its alone, and `value` does not."""

    entry: Entry
    span: Span
    value: Span

    @cached_property
    def text(self) -> str:
        return standalone(self.entry.text, self.span)

    @cached_property
    def said(self) -> str:
        return self.value.of(self.entry.text)

    @cached_property
    def label(self) -> str:
        return self.entry.text[self.span.start : self.value.start]

    @cached_property
    def claim(self) -> str:
        """As the user would say it, without its asides."""
        return first_person(_ASIDE.sub("", self.text))

    @cached_property
    def names(self) -> set[str]:
        return key_words(" ".join(name.of(self.said) for name in names_in(self.said)))

    @cached_property
    def heralds(self) -> set[str]:
        """Key words that it lacks, and that a change to it may be told in: "moved", or the name of a rival tool."""
        moves = _MOVING_HOUSE if _RESIDING.intersection(words(self.text)) else ()
        return key_words(" ".join([*moves, rivals_of(self.said)])) - key_words(self.text)

    @property
    def is_denial(self) -> bool:
        """To give up what such a fact names is to agree with it."""
        return not _DENYING.isdisjoint(map(stem, words(self.text)))

    @property
    def is_about_the_user(self) -> bool:
        return bool(_PREDICATE.match(self.said))

    @cached_property
    def topics(self) -> list[set[str]]:
        """The key words of each thing that it is about: "death metal" in "Likes death metal"."""
        said = _ASIDE.sub("", self.said)
        found = (key_words(_PREDICATE.sub("", part.of(said))) for part in parts(said, Span(0, len(said))))
        return [topic for topic in found if topic]


def held_in(entry: Entry) -> list[Held]:
    """An agent's link or comment around a fact is no part of it."""
    said = bare_span(entry.text) if entry.scope else Span(0, len(entry.text))

    def placed(span: Span) -> Span:
        return span._replace(start=said.start + span.start, end=said.start + span.end)

    return [Held(entry, placed(fact.span), placed(fact.value)) for fact in labelled_facts(said.of(entry.text))]


def fact_meant(statement: Statement, facts: Sequence[Held], judge: Judge) -> Held | None:
    """Of one entry's facts, the one that the statement is about. None if it could as well be another."""
    text = statement.text
    named = given_up(text) & key_words(" ".join(name.of(text) for name in names_in(text)))
    if not facts or (named and not named & key_words(facts[0].entry.text)):
        return None
    if len(facts) == 1:
        return facts[0]
    [near] = judge.closeness([statement.text], [fact.text for fact in facts])
    scores = [closeness + pointers(statement, fact) for closeness, fact in zip(near, facts, strict=True)]
    second, best = sorted(scores)[-2:]
    return facts[scores.index(best)] if best - second >= _CLEAR_LEAD else None


def pointers(statement: Statement, fact: Held) -> float:
    """How much the wording adds to their closeness: shared words, and a value that is given up or succeeded."""
    shared = key_words(statement.text) & key_words(fact.text)
    return (
        _SHARED_STEM * min(len(shared), 3)
        + _GIVEN_UP * bool(given_up(statement.passage) & key_words(fact.said))
        + _SWAPS * bool(swaps(fact.said, fact.label, statement))
    )
