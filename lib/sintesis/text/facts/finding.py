"""Where an entry's facts stand, and under which labels."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sintesis.text.facts.clauses import Part
from sintesis.text.facts.outline import outline
from sintesis.text.spans import Span

_LABEL_MARKUP = re.compile(r"\*\*|^[*_]++|[:：]?(?<![*_])[*_]*+[:：]?\Z")


class Fact(NamedTuple):
    """`span` includes a label that only this fact has, as in "Role: nurse"; `value` never does."""

    span: Span
    value: Span
    labels: tuple[Span, ...]  # all that it stands under, the outermost first


def facts(entry: str) -> list[Span]:
    """The separate facts, in order, without joiners, list marks, headings or a label that several share."""
    return [fact.span for fact in labelled_facts(entry)]


@lru_cache(maxsize=4096)
def labelled_facts(entry: str) -> tuple[Fact, ...]:
    return tuple(_facts_in(outline(entry), ()))


def label_of(entry: str, span: Span) -> str:
    """The headings and labels over a span, as in "Kit > Laptop". One inside the span is not repeated."""
    fact = next((fact for fact in labelled_facts(entry) if fact.span.end > span.start), None)
    labels = [label for label in fact.labels if label.end <= span.start] if fact else []
    return " > ".join(filter(None, (plain_label(label.of(entry)) for label in labels)))


def standalone(entry: str, span: Span) -> str:
    """A fact on one line, after its label, so that it can be read alone."""
    return ": ".join(filter(None, (label_of(entry, span), " ".join(span.of(entry).split()))))


def plain_label(label: str) -> str:
    return " ".join(_LABEL_MARKUP.sub("", label).split())


def _facts_in(part: Part, labels: tuple[Span, ...]) -> Iterator[Fact]:
    if not part.parts:
        if not part.is_markup:
            yield Fact(part.span, part.span, labels)
        return
    labels += (part.label,) if part.label else ()
    found = [fact for inner in part.parts for fact in _facts_in(inner, labels)]
    if part.is_inline and len(found) == 1:
        found = [found[0]._replace(span=Span(part.span.start, found[0].span.end))]
    yield from found
