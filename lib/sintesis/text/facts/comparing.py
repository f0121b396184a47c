"""What a new wording of an entry loses or changes."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from sintesis.text.facts.finding import Fact, labelled_facts, plain_label, standalone
from sintesis.text.languages import any_of, word_set
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, UNSPACED, stem, words

_JOINT = rf"(?:{any_of('list_joints')}|{any_of('bare_list_joints')}|{any_of('companions')}|{any_of('but')}|[&+/|—–-])"
_SEAM = re.compile(rf"[,;](?:\s|(?=[{UNSPACED}]))(?:{_JOINT}\s)?|[，、；()（）\n]|\s{_JOINT}\s")
_UNPADDED = re.compile(r"\S(?:.*\S)?")
_NEGATORS = word_set("negators")


class _Piece(NamedTuple):
    """The smallest part of a fact that can go missing: an item of a list, an aside, "with wife Ana"."""

    text: str
    stems: list[str]
    labels: list[str]
    context: set[str]  # the stems of its whole fact, and of the labels
    is_denied: bool

    def holds(self, other: "_Piece", known: set[str]) -> bool:
        """Of the other's labels only the `known` words count: a label that is gone is reported by itself."""
        if self.is_denied != other.is_denied or not self.context >= known.intersection(other.labels):
            return False
        in_order = iter(self.labels + self.stems)
        return all(word in in_order for word in other.stems)


def lost(old: str, new: str) -> list[str]:
    """The facts of `old` that `new` no longer holds as they were. Of a fact that is partly kept, the other parts."""
    kept = [piece for fact in labelled_facts(new) for piece in _pieces(new, fact)]
    known = set(_stems(new))
    missing = []
    for fact in labelled_facts(old):
        pieces = _pieces(old, fact)
        gone = [piece for piece in pieces if not any(each.holds(piece, known) for each in kept)]
        if len(gone) == len(pieces) and not (len(pieces) > 1 and known & set(pieces[0].stems)):
            missing += [standalone(old, fact.span)] if pieces or fact.value.of(old) not in new else []
            continue
        labels = (label.of(old) for label in fact.labels)
        missing += [plain_label(label) for label in labels if not known >= set(_stems(label))]
        missing += [piece.text for piece in gone]
    return list(dict.fromkeys(missing))


def changed(old: str, new: str) -> list[tuple[str, str]]:
    """Each stretch that differs, as it was and as it is, widened to whole facts. One side may be empty."""
    before, after = _units(old), _units(new)
    matcher = SequenceMatcher(None, [key for key, _ in before], [key for key, _ in after], autojunk=False)
    return [
        (_stretch(old, before[start:end]), _stretch(new, after[new_start:new_end]))
        for kind, start, end, new_start, new_end in matcher.get_opcodes()
        if kind != "equal"
    ]


def parts(entry: str, span: Span) -> list[Span]:
    """The smallest parts of a fact that can go missing: an item of a list, an aside, "with wife Ana"."""
    edges = [span.start, *(at for seam in _SEAM.finditer(entry, span.start, span.end) for at in seam.span()), span.end]
    found = (_UNPADDED.search(entry, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [Span(*part.span()) for part in found if part]


def _stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in FILLERS or word in _NEGATORS]


def _pieces(entry: str, fact: Fact) -> list[_Piece]:
    labels = [word for label in fact.labels for word in _stems(label.of(entry))]
    context = {*labels, *_stems(fact.value.of(entry))}
    texts = (text.strip() for text in _SEAM.split(" ".join(fact.value.of(entry).split())))
    return [
        _Piece(text, stems, labels, context, not _NEGATORS.isdisjoint(words(text)))
        for text in texts
        if (stems := _stems(text))
    ]


def _units(entry: str) -> list[tuple[str, Span]]:
    """The words of each label and each value, with the span that is shown if they change."""
    units: dict[Span, Span] = {}
    for fact in labelled_facts(entry):
        for own in (*fact.labels, fact.value):
            if not units or own.start >= next(reversed(units)).end:
                units[own] = fact.span if own.start >= fact.span.start else own
    return [(" ".join(own.of(entry).split()), shown) for own, shown in units.items()]


def _stretch(entry: str, units: list[tuple[str, Span]]) -> str:
    return entry[units[0][1].start : units[-1][1].end] if units else ""
