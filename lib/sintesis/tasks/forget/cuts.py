"""Which facts of one entry go with the topic.

A cut is made only if what goes is plainly about the topic, and what stays plainly stands without it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sintesis.tasks.forget.items import is_about, items_to_cut, other_clauses
from sintesis.tasks.forget.leaning import Tie, is_personal, opening_of, tie
from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts import splice, without
from sintesis.text.facts.enclosures import Stretch
from sintesis.text.facts.finding import Fact, labelled_facts, plain_label
from sintesis.text.facts.outline import lead_of
from sintesis.text.languages import cue
from sintesis.text.markdown import opens_fence
from sintesis.text.spans import Span
from sintesis.text.topic import is_aspect, is_undertaking

_PREDICATE = cue("predicates")
_NAME_ENDS = re.compile(r"\s[—–=-]\s|\s?[(（]|\s\S{0,9}\s?`?(?:~|\.{0,2})/[\w.]|(?<=\])\s")
_OPENS_SUMMARY = re.compile(r":\s|：|\s[—–-]\s")
_LONGEST_NAME = 2  # words beside the topic's own


class Cut(NamedTuple):
    rest: str
    others: Sequence[str] = ()  # what would go too, though it doesn't name the topic
    is_lesson: bool = False
    stranded: str = ""  # what stays, but may have leaned on what a model said should go


def cut_entry(text: str, subject: Subject) -> Cut:
    """An entry whose lesson is about the topic stays whole, since a lesson needs its story."""
    found = labelled_facts(text)
    titled = {*_titled(text, found, subject), *(fact for fact in found if _is_under_title(text, fact, subject))}
    named = {fact for fact in found if fact in titled or subject.is_in(fact.span.of(text))}
    if any(
        subject.is_lesson(text[opening_of(fact) : after.span.end]) for fact, after in _with_next(found) if fact in named
    ):
        return Cut(text, is_lesson=True)
    spans: list[Span] = []
    stranded: list[str] = []
    for passage in _passages(text, found):
        going = {
            fact: [fact.span] if fact in titled else _spans_to_cut(text, fact, subject)
            for fact in passage
            if fact in named
        }
        doubts = _follow(text, found, going, titled, subject) if going else []
        # A passage is settled as a whole, since half a cut would leave the person two things to mend.
        if subject.quotes or (all(going.values()) and not doubts):
            spans += [span for cuts in going.values() for span in cuts]
            stranded += doubts
    plain = {fact.span for fact in found if _is_under_title(text, fact, subject, alone=True)}
    others = [other for span in sorted(set(spans) - plain) for other in _others(span.of(text), subject)]
    return Cut(_without_label_items(without(text, spans), subject), others, stranded="".join(stranded[:1]))


def cut_whole(text: str, subject: Subject) -> Cut:
    """For an entry that a model says is all about the topic."""
    said = [fact.span.of(text) for fact in labelled_facts(text)]
    return Cut("", [fact for fact in said if len(said) > 1 and not subject.is_in(fact)])


def cut_heading(heading: str, subject: Subject) -> Cut:
    """One that names other things beside the topic only loses its name."""
    lead = lead_of(heading)
    title = heading.removeprefix(lead)
    rest = cut_summary(title, subject).rest if "(" not in title else ""  # a bracket limits all that is under it
    return Cut("" if subject.is_title(title) else lead + (rest or title))


def cut_summary(summary: str, subject: Subject) -> Cut:
    """For a title, a file's description or its line in the index, which are lists more often than sentences."""
    spans: list[Span] = []
    for fact in labelled_facts(summary):
        said = Stretch.of(fact.span.of(summary), fact.span.start)
        if subject.is_in(said.text):
            opening = _OPENS_SUMMARY.search(said.shape)
            listed = said.cut(opening.end() if opening else 0)
            is_all = subject.quotes or is_about(said, subject)
            spans += items_to_cut(listed, subject, label=":") or ([fact.span] if is_all else [])
    rest = without(summary, spans)
    if subject.is_in(rest):
        return Cut(summary)
    return Cut(rest, [other for span in spans for other in _others(span.of(summary), subject)])


def _others(cut: str, subject: Subject) -> list[str]:
    return other_clauses(cut, subject) if subject.is_in(cut) else [cut]


def _passages(text: str, found: Sequence[Fact]) -> Iterator[list[Fact]]:
    """The facts of each line, or of each field of a line."""
    passage = list(found[:1])
    for before, fact in pairwise(found):
        if {"\n", "|"} & set(text[before.span.end : fact.span.start]):
            yield passage
            passage = []
        passage.append(fact)
    yield passage


def _follow(
    text: str, found: Sequence[Fact], going: dict[Fact, list[Span]], titled: set[Fact], subject: Subject
) -> list[str]:
    """Adds to `going` the facts that lean on one that goes, and returns those that may."""
    doubts = []
    is_opening = going.get(found[0]) == [found[0].span]
    for before, fact in pairwise(found[found.index(next(iter(going))) :]):
        cut = before if going.get(before) == [before.span] else None
        is_opening &= bool(cut)
        if not cut or fact in titled or going.get(fact) == [fact.span]:
            continue
        bond = tie(text, cut, fact, text[before.span.end : opening_of(fact, before)], subject, is_opening)
        if bond is Tie.LEANS:
            going[fact] = [fact.span]
        elif bond is Tie.UNKNOWN:
            doubts.append(fact.span.of(text))
    return doubts


def _with_next(found: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    return zip(found, [*found[1:], *found[-1:]], strict=True)


def _is_under_title(text: str, fact: Fact, subject: Subject, alone: bool = False) -> bool:
    """With `alone`, the title must say next to nothing but the topic."""
    labels = (plain_label(label.of(text)) for label in fact.labels)
    return any(subject.is_title(label) and not (alone and subject.size_beyond(label) > 1) for label in labels)


def _spans_to_cut(text: str, fact: Fact, subject: Subject) -> list[Span]:
    """Empty if the topic can't be parted from whatever else the fact says."""
    value = Stretch.of(fact.value.of(text), fact.value.start)
    if opens_fence(value.text):
        return _lines_of_code(value.text, value.at, subject)
    if value.text.lstrip().startswith("|"):
        return [fact.span] if subject.quotes or _is_its_row(value.text, subject) else []
    is_labelled = bool(fact.labels) and "\n" not in text[fact.labels[-1].end : value.at]
    if subject.is_in(text[fact.span.start : value.at]):  # in a label that says more
        return [fact.span] if subject.quotes else []
    is_telling = subject.size_beyond(text[fact.span.start : value.at]) > _LONGEST_NAME  # "Allergic to tree nuts: …"
    is_all = subject.quotes or (is_about(value, subject) and not is_telling)
    return items_to_cut(value, subject, fact.labels[-1].of(text) if is_labelled else "") or (
        [fact.span] if is_all else []
    )


def _is_its_row(row: str, subject: Subject) -> bool:
    """The topic heads the row, or opens the only other cell."""
    first, *cells = [cell.strip() for cell in row.strip(" |").split("|")]
    said = [Stretch.of(fact.span.of(cell)) for cell in cells if len(cells) == 1 for fact in labelled_facts(cell)[:1]]
    return subject.is_title(first) or any(subject.is_in(fact.text) and is_about(fact, subject) for fact in said)


def _lines_of_code(code: str, at: int, subject: Subject) -> list[Span]:
    """Only a line that stands by itself can go, as in a crontab. Cutting any other could break the code."""
    lines = list(re.finditer(r"[^\n]*+\n", code))[1:]
    named = [line for line in lines if subject.is_in(line[0])]
    if len(named) == sum(bool(line[0].strip()) for line in lines):
        return [Span(at, at + len(code))]
    indents = {len(line[0]) - len(line[0].lstrip()) for line in lines if line[0].strip()}
    is_flat = len(indents) == 1 and not any(line[0].rstrip().endswith(tuple("\\{[(,:|&")) for line in lines)
    return [Span(at + line.start(), at + line.end()) for line in named if is_flat]


def _titled(text: str, found: Sequence[Fact], subject: Subject) -> list[Fact]:
    """The facts of an entry that opens with the topic's name, up to one that is plainly about something else."""
    if not found:
        return []
    title = plain_label(found[0].labels[0].of(text)) if found[0].labels else ""
    first = found[0].span.of(text)
    is_lead_in = "**" in text[: found[0].span.start + 2] and subject.is_in(first) and not subject.topic.beyond(first)
    if not (subject.is_title(title) if title else is_lead_in or _opens_with_name(first, subject)):
        return []
    # "Coffee:" may be one field among others. "Project Kiln:" and "Kiln (the old one):" head all that follows.
    is_field = bool(title) and not (is_undertaking(title) or subject.beyond(title))
    is_list = text[: opening_of(found[0])].strip(" *_")
    for place, (before, fact) in enumerate(pairwise(found), 1):
        gap, said = text[before.span.end : fact.span.start], fact.span.of(text)
        label = fact.labels[-1].of(text) if fact.labels and fact.labels != before.labels else ""
        is_new_label = label and not is_aspect(label) and (is_field or "|" in gap or not title)
        if ("\n" in gap and is_list) or "\n\n" in gap:
            return list(found[:place])
        if (is_new_label or is_personal(said)) and not subject.is_in(said):
            return list(found[:place])
    return list(found)


def _opens_with_name(fact: str, subject: Subject) -> bool:
    """As "Kiln (the old one) …", "Kiln — …", "[Kiln] …" and "Kiln timer at ~/kiln" do."""
    end = _NAME_ENDS.search(fact)
    name = fact[: end.start()] if end else ""
    if not subject.is_title(name) or _PREDICATE.match(name) or subject.beyond(name.split(" ")[0].partition("/")[0]):
        return False
    return subject.size_beyond(name) <= _LONGEST_NAME


def _without_label_items(text: str, subject: Subject) -> str:
    """A heading such as "Kiln and garden" outlives the topic's facts, and loses its name."""
    labels = dict.fromkeys(plain_label(label.of(text)) for fact in labelled_facts(text) for label in fact.labels)
    for label in filter(subject.is_in, labels):
        if "|" not in label and text.count(label) == 1 and (rest := cut_summary(label, subject).rest):
            text = splice(text, [(label, rest)])
    return text
