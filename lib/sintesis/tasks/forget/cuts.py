"""Which facts of one entry go with the topic."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sintesis.agents.folder.notes import is_link_list
from sintesis.tasks.forget.items import items_to_cut, other_items, summary_items
from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts import splice, without
from sintesis.text.facts.enclosures import Stretch
from sintesis.text.facts.finding import Fact, labelled_facts, plain_label
from sintesis.text.facts.outline import lead_of
from sintesis.text.languages import any_of, cue
from sintesis.text.markdown import opens_fence
from sintesis.text.spans import Span
from sintesis.text.topic import is_aspect, is_undertaking
from sintesis.text.words import length_in_words

_CONTINUES = cue("continues")
_PERSONAL = re.compile(rf"(?:{any_of('before_predicate')}\s){{0,3}}" + cue("personal").pattern, re.IGNORECASE)
_PREDICATE = cue("predicates")
_SEE_ALSO = re.compile(rf"{cue('see_also').pattern}:? [`\[~/]", re.IGNORECASE)
_OPERATES = cue("operates")
_NAME_ENDS = re.compile(r"\s[—–=-]\s|\s?[(（]|\s\S{0,8}\s?`?(?:~|\.{0,2})/[\w.]|(?<=\])\s")
_LONGEST_NAME = 2  # words beside the topic's own


class Cut(NamedTuple):
    rest: str
    others: Sequence[str] = ()  # what would go too, though it doesn't name the topic
    is_lesson: bool = False
    stranded: str = ""  # what stays, but may have leaned on what goes


def cut_entry(text: str, subject: Subject) -> Cut:
    """An entry whose lesson is about the topic stays whole, since a lesson needs its story."""
    found = labelled_facts(text)
    going: dict[Fact, list[Span]] = {}
    others: list[str] = []
    titled = _titled(text, found, subject)
    for place, fact in enumerate(found):
        said, before = fact.span.of(text), found[place - 1] if place else None
        if labels := list(filter(subject.is_title, (plain_label(label.of(text)) for label in fact.labels))):
            going[fact] = [fact.span]
            others += [fact.value.of(text)] if all(len(subject.beyond(label)) > 1 for label in labels) else []
        elif subject.is_in(said):
            going[fact] = [fact.span] if fact in titled else _spans_to_cut(text, fact, subject)
            others += [other for span in going[fact] for other in other_items(span.of(text), subject)]
        elif fact in titled or (
            before
            and going.get(before) == [before.span]
            and _leans_on(text, fact, before, subject, follows_opening=len(going) == place)
        ):
            going[fact] = [fact.span]
            others.append(said)
    told = [text[_opening(fact) : after.span.end] for fact, after in _with_next(found) if fact in going]
    if any(map(subject.is_lesson, told)):
        return Cut(text, is_lesson=True)
    rest = without(text, [span for spans in going.values() for span in spans])
    return Cut(_without_label_items(rest, subject), others, stranded=_stranded(text, found, going))


def cut_whole(text: str, subject: Subject) -> Cut:
    """For an entry that a model says is all about the topic."""
    said = [fact.span.of(text) for fact in labelled_facts(text)]
    return Cut("", [fact for fact in said if len(said) > 1 and not subject.is_in(fact)])


def cut_heading(heading: str, subject: Subject) -> Cut:
    """One that names other things beside the topic only loses its name."""
    lead = lead_of(heading)
    title = heading.removeprefix(lead)
    return Cut("" if subject.is_title(title) else lead + (cut_summary(title, subject).rest or title))


def cut_summary(summary: str, subject: Subject) -> Cut:
    """For a title, a file's description or its line in the index."""
    if not subject.is_in(summary):
        return Cut(summary)
    spans = []
    for fact in labelled_facts(summary):
        if subject.is_in(fact.span.of(summary)):
            found = summary_items(Stretch.of(fact.span.of(summary), fact.span.start), subject)
            spans += found if found and not subject.is_in(_left_of(summary, fact.span, found)) else [fact.span]
    rest = without(summary, spans)
    others = [other for span in spans for other in other_items(span.of(summary), subject)]
    return Cut("" if subject.is_in(rest) else rest, others)


def _stranded(text: str, found: Sequence[Fact], going: Mapping[Fact, list[Span]]) -> str:
    """The first fact that stays and followed the entry's opening, or the first half of its own sentence."""
    is_opening = True
    for before, fact in pairwise(found):
        has_gone = going.get(before) == [before.span]
        is_opening &= has_gone
        said, gap = fact.span.of(text), text[before.span.end : fact.span.start]
        follows = gap.strip() in (";", "；") or (is_opening and "\n" not in gap and "|" not in gap)
        if has_gone and follows and going.get(fact) != [fact.span] and not _PERSONAL.match(said):
            return said
    return ""


def _with_next(found: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    return zip(found, [*found[1:], *found[-1:]], strict=True)


def _opening(fact: Fact) -> int:
    return fact.labels[-1].start if fact.labels else fact.span.start


def _spans_to_cut(text: str, fact: Fact, subject: Subject) -> list[Span]:
    value = fact.value.of(text)
    if opens_fence(value):
        return _lines_of_code(value, fact.value.start, subject)
    is_labelled = bool(fact.labels) and "\n" not in text[fact.labels[-1].end : fact.value.start]
    is_row = value.lstrip().startswith("|")
    spans = [] if is_row else items_to_cut(Stretch.of(value, fact.value.start), subject, is_labelled)
    return spans if spans and not subject.is_in(_left_of(text, fact.span, spans)) else [fact.span]


def _left_of(text: str, whole: Span, cuts: list[Span]) -> str:
    return "".join(text[at] for at in range(whole.start, whole.end) if not any(c.start <= at < c.end for c in cuts))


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
    if not (subject.is_title(title) if title else _opens_with_name(found[0].span.of(text), subject)):
        return []
    # "Coffee:" may be one field among others. "Project Kiln:" and "Kiln (the old one):" head all that follows.
    is_field = bool(title) and not (is_undertaking(title) or subject.beyond(title))
    is_list = text[: _opening(found[0])].strip(" *_")
    for place, (before, fact) in enumerate(pairwise(found), 1):
        gap, said = text[before.span.end : fact.span.start], fact.span.of(text)
        label = fact.labels[-1].of(text) if fact.labels and fact.labels != before.labels else ""
        is_new_label = label and not is_aspect(label) and (is_field or "|" in gap or (not title and "(" in label))
        if ("\n" in gap and is_list) or "\n\n" in gap:
            return list(found[:place])
        if (is_new_label or _PERSONAL.match(said)) and not subject.is_in(said):
            return list(found[:place])
    return list(found)


def _opens_with_name(fact: str, subject: Subject) -> bool:
    """As "Kiln (the old one) …", "Kiln — …", "[Kiln] …" and "Kiln timer at ~/kiln" do."""
    end = _NAME_ENDS.search(fact)
    name = fact[: end.start()] if end else ""
    if not subject.is_title(name) or _PREDICATE.match(name) or subject.beyond(name.split(" ")[0].partition("/")[0]):
        return False
    return length_in_words(" ".join(subject.beyond(name))) <= _LONGEST_NAME


def _leans_on(text: str, fact: Fact, before: Fact, subject: Subject, follows_opening: bool) -> bool:
    """Whether a fact only makes sense after the one before: "It runs at night", "Status: beta", "Never both"."""
    gap, said, told = text[before.span.end : fact.span.start], fact.span.of(text), before.span.of(text)
    if "\n" in gap and gap.rpartition("\n")[2].strip():  # the next item of a list
        return False
    if _CONTINUES.match(said.lstrip("*_")):
        return True
    if "|" in gap or "\n" in gap or _PERSONAL.match(told):
        return False
    if follows_opening and (is_aspect(said.split()[0]) or (_SEE_ALSO.match(said) and not is_link_list(said))):
        return True
    return bool(_OPERATES.match(said)) and (follows_opening or not subject.beyond(told.split()[0]))


def _without_label_items(text: str, subject: Subject) -> str:
    """A heading such as "Kiln and garden" outlives the topic's facts, and loses its name."""
    labels = dict.fromkeys(plain_label(label.of(text)) for fact in labelled_facts(text) for label in fact.labels)
    for label in filter(subject.is_in, labels):
        if "|" not in label and text.count(label) == 1 and (rest := cut_summary(label, subject).rest):
            text = splice(text, [(label, rest)])
    return text
