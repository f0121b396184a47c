"""Dividing a paragraph into sentences, labels and self-standing clauses. In doubt, two facts stay one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sintesis.text.facts.enclosures import EMPHASIS, HIDDEN, Stretch
from sintesis.text.languages import any_of, cue
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, UNSPACED, length_in_words, stops

_STOPS = ".!?。！？"
_SEPARATORS = ";；|｜"
_ENCLOSURE_END = re.compile(rf"{HIDDEN}(?=\s)")
_ENCLOSED_STOP = re.compile(r"(?<!\.)[.!?。][\"”’')*_]{1,4}\Z")
_INITIAL = re.compile(r"(?<![\w.])[^\W\d_]\Z")
_UNIT = re.compile(r"[/+#°-][^\W\d_]\Z|\d\Z")  # "5°C" and "USB-C" end in no initial
_NUMBERED = re.compile(r"(?<!\S)1\. .{1,500}\s2\. ")
_NUMBER = re.compile(r"(?<!\S)\d\d?\Z")
_MONTH = re.compile(r"Jan|Feb|M[aä][ryi]|Apr|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz]")
_SEPARATOR = re.compile(rf"[;；](?:(?<=；)|(?=[\s{UNSPACED}])|(?<=[{UNSPACED}];))|(?<=\s)[|·•](?=\s)|｜")
_COMMA = re.compile(rf",\s(?:{any_of('list_joints')}\s)?|，")
_COLON = re.compile(rf"：|:(?=[\s{UNSPACED}]|\Z)|(?<=[{UNSPACED}]):")
_NO_LABEL = re.compile(r"[,;，；|｜\n]|\s[—–-]\s")
_EMPHASISED_LABEL = re.compile(r"(\*\*?|__?)[^*\n]{1,120}?[:：]\1")
_SETTING = re.compile(r"[\w.-]{1,60}=[^\s=]{1,200}\Z")
_PREDICATE = re.compile(
    rf"(?:{any_of('before_predicate')}\s){{0,3}}{any_of('predicates')}\s(?!{any_of('list_joints')}\s)\S", re.IGNORECASE
)
_DEPENDENT = cue("dependents")
_SUBORDINATOR = cue("subordinators")
_LONGEST_LABEL = 6  # words; more than that says something of its own
_SHORTEST_PROSE = 4


class Part(NamedTuple):
    """A fact, or something that holds facts: a section, list, sentence or label. One with no parts is a fact."""

    span: Span
    parts: Sequence["Part"] = ()
    label: Span | None = None
    is_inline: bool = False  # its label stands in the same line as its facts
    is_markup: bool = False  # a rule or an empty heading, which says nothing

    @property
    def has_facts(self) -> bool:
        return any(part.has_facts for part in self.parts) if self.parts else not self.is_markup


def group(parts: Sequence[Part], label: Span | None = None) -> Part:
    return Part(Span(parts[0].span.start, parts[-1].span.end), parts, label)


def read_paragraph(paragraph: Stretch) -> list[Part]:
    sentences = list(_sentences(paragraph))
    if len(sentences) > 1 and (opening := _labelled(sentences[0])) and _is_title(*opening):
        label, value = opening
        body = [value, *sentences[1:]]
        end = next((n for n, each in enumerate(body) if n and _stands_apart(body[n - 1], each, paragraph)), len(body))
        parts = list(map(_read_sentence, body))
        return [_under(label, parts[:end]), *parts[end:]]
    return list(map(_read_sentence, sentences))


def has_label(text: Stretch) -> bool:
    return bool(_labelled(text))


def last_sentence(paragraph: Stretch) -> Stretch:
    return [paragraph, *_sentences(paragraph)][-1]


def _sentences(paragraph: Stretch) -> Iterator[Stretch]:
    """A message's sentences, corrected for what entries have: markup, wrapped lines and terse facts."""
    is_numbered = bool(_NUMBERED.search(paragraph.shape))
    found = stops(paragraph.shape.replace("；", "，"), at_semicolons=False)
    ends = [stop.end() for stop, is_end in found if _ends_sentence(paragraph, stop, is_end, is_numbered)]
    ends += [end.end() for end in _ENCLOSURE_END.finditer(paragraph.shape) if _ends_enclosed(paragraph, end.end())]
    for sentence in paragraph.divided([(end, end) for end in sorted(ends)]):
        if (sentence := sentence.trimmed(left=_SEPARATORS)).text:
            yield sentence


def _ends_sentence(paragraph: Stretch, stop: re.Match[str], is_end: bool, is_numbered: bool) -> bool:
    before, mark = paragraph.text[max(stop.start() - 12, 0) : stop.start()], stop[0].strip()
    after = paragraph.cut(stop.end(), stop.end() + 150)
    if mark.startswith(("?", "!")):
        return not after.text[:1].islower()
    if not mark:
        return not before.rstrip().endswith((":", ","))
    if mark == "." and _NUMBER.search(before) and (is_numbered or _MONTH.match(after.text)):
        return False
    if is_end:
        return not mark.startswith(("..", "…"))
    return bool(_UNIT.search(before) or (_INITIAL.search(before) and _opens_fact(after)))


def _ends_enclosed(paragraph: Stretch, end: int) -> bool:
    """Whether a quotation, bracket or emphasis holds the sentence's full stop."""
    stop = _ENCLOSED_STOP.search(paragraph.text[max(end - 13, 0) : end])
    return bool(stop and (stop[0][-1] in "*_" or paragraph.text[end : end + 150].lstrip()[:1].isupper()))


def _opens_fact(text: Stretch) -> bool:
    """After "vitamin D." or "John F.", whether a new sentence begins rather than a surname."""
    first = text.text.partition(" ")[0]
    is_common = len(first) > 1 and first.istitle() and first.lower() in FILLERS
    return bool(is_common or _PREDICATE.match(text.text) or _DEPENDENT.match(first) or first.endswith(":"))


def _read_sentence(sentence: Stretch) -> Part:
    body = sentence.trimmed(right=_STOPS + _SEPARATORS + ",")
    if not any(letter.isalnum() or letter > "\u2100" for letter in body.text):
        return Part(sentence.span, is_markup=True)
    return Part(sentence.span, _read_clauses(body))


def _read_clauses(body: Stretch, is_nested: bool = False) -> list[Part]:
    """A label holds the clauses that follow it, up to the next label."""
    if inside := _emphasised(body):
        parts = read_paragraph(inside)
        return [Part(body.span, parts if len(parts) > 1 or (parts and len(parts[0].parts) > 1) else ())]
    opening = _labelled(body)
    if opening and _labelled(opening[1]) and not is_nested:
        return [_under(opening[0], _read_clauses(opening[1], is_nested=True))]
    runs: list[tuple[Stretch | None, list[Part]]] = []
    for clause in _clauses(body):
        label, value = _labelled(clause) or (None, clause)
        if label or not runs:
            runs.append((label, []))
        runs[-1][1].extend(Part(piece.span) for piece in _predicates(value))
    return [part for label, parts in runs for part in ([_under(label, parts)] if label else parts)]


def _clauses(body: Stretch) -> list[Stretch]:
    """What follows a long introduction and its colon needs that introduction, so it isn't divided."""
    joiners, start = [], 0
    for joiner in _SEPARATOR.finditer(body.shape):
        clause = body.cut(start, joiner.start())
        if joiner[0] in ";；" and _COLON.search(clause.shape) and not _labelled(_pairs(clause.trimmed())[-1]):
            break
        if not _DEPENDENT.match(body.text[joiner.end() : joiner.end() + 30].lstrip()):
            joiners.append(joiner.span())
        start = joiner.end()
    return [pair for clause in body.divided(joiners) for pair in _pairs(clause)]


def _pairs(clause: Stretch) -> list[Stretch]:
    """Divides "Name: Ana, Role: nurse"."""
    commas = list(_COMMA.finditer(clause.shape)) if _labelled(clause) else []
    joiners = [c.span() for c in commas if _labelled(clause.cut(c.end(), c.end() + 200).trimmed())]
    return clause.divided(joiners)


def _predicates(value: Stretch) -> list[Stretch]:
    """Divides "Lives in Leeds, works at night" and "retries=3, timeout=10"."""
    commas = list(_COMMA.finditer(value.shape))
    pieces = value.divided([comma.span() for comma in commas])
    if pieces and all(_SETTING.match(piece.shape) for piece in pieces):
        return pieces
    if not _PREDICATE.match(value.text):
        return [value]
    subordinate = _SUBORDINATOR.search(value.shape) or _COLON.search(value.shape)
    free = [comma for comma in commas if not subordinate or comma.start() < subordinate.start()]
    return value.divided([comma.span() for comma in free if _PREDICATE.match(value.text, comma.end())])


def _labelled(text: Stretch) -> tuple[Stretch, Stretch] | None:
    """The label with its colon, and the value."""
    colon = _EMPHASISED_LABEL.match(text.text) or _COLON.search(text.shape)
    if not colon:
        return None
    label, value = text.cut(0, colon.end()), text.cut(colon.end()).trimmed()
    if _NO_LABEL.search(label.shape):
        return None
    is_label = len(label.text) > 1 and length_in_words(label.shape) <= _LONGEST_LABEL
    return (label, value) if is_label and value.text else None


def _under(label: Stretch, parts: Sequence[Part]) -> Part:
    return Part(Span(label.at, parts[-1].span.end), parts, label.span, is_inline=True)


def _is_title(label: Stretch, value: Stretch) -> bool:
    """A title holds the sentences that follow too. "City: Leeds. Likes tea." has none: tea is not the city."""
    spelled = value.text.split()
    is_prose = len(spelled) >= _SHORTEST_PROSE and sum(word.islower() for word in spelled) * 2 > len(spelled)
    is_field = label.text[0] not in "*_" and len(label.text.split()) == 1
    return is_prose and not value.text[0].islower() and not is_field and not _COLON.search(value.shape)


def _stands_apart(before: Stretch, sentence: Stretch, paragraph: Stretch) -> bool:
    gap = paragraph.shape[before.span.end - paragraph.at : sentence.at - paragraph.at]
    return "\n" in gap or bool(_labelled(sentence))


def _emphasised(body: Stretch) -> Stretch | None:
    """The inside of a text that is emphasised as a whole."""
    whole = EMPHASIS.fullmatch(body.text) if not body.shape.strip(HIDDEN) else None
    if not whole:
        return None
    mark = len(whole["strong"] or whole["light"])
    return Stretch.of(body.text[mark:-mark], body.at + mark)
