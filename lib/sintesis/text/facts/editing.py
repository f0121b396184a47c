"""Cutting or changing some words of an entry, while every other byte stays."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sintesis.text.facts.clauses import Part
from sintesis.text.facts.finding import labelled_facts
from sintesis.text.facts.outline import outline
from sintesis.text.languages import any_of
from sintesis.text.markdown import opens_fence
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, is_unspaced, one_line, words
from sintesis.translation import Phrase

_JOINT = rf"(?:{any_of('list_joints')}|{any_of('bare_list_joints')}|[&+/→—–-])"
_JOINER = rf"\s*+[,;，、；]\s*+(?:{_JOINT}\s++)?"
_JOINER_BEFORE = re.compile(rf"(?:(?<!\s){_JOINER}|(?<!\s)\s++{_JOINT}\s++)\Z")
_JOINER_AFTER = re.compile(rf"{_JOINER}|\s++{_JOINT}\s++")
_OPENING = re.compile(r"(?:\A|[(\[（:：]|[:：]\*\*|(?<!\S)(?:\*\*?|[\"“]))\s*+\Z")
_CLOSING = re.compile(r"\s*+(?:\Z|[)\]）.!?。,;:，；]|(?:\*\*?|[\"”])(?!\w))")
_PREDICATE = re.compile(any_of("predicates"), re.IGNORECASE)
_LABEL_COLON = re.compile(r"\s?[:：](?=[*_]*+\Z)")
_PAIRS = [("**", "**"), *map(tuple, ("()", "[]", "（）", "“”", "「」", '""', "``", "**", "__"))]
_NEARBY = 40


def without(entry: str, spans: Iterable[Span]) -> str:
    """The entry less those facts, or parts of facts, and less any joiner, label or mark that served only them."""
    gone = bytearray(len(entry))
    for span in spans:
        gone[span.start : span.end] = b"\1" * (span.end - span.start)
    return (_rest(entry, outline(entry), gone) or "") if any(gone) else entry


def splice(entry: str, edits: Sequence[tuple[str, str]]) -> str:
    """The entry with each old text replaced by its new one. An empty new one cuts it."""
    placed = sorted((_only_place(entry, old), old, new) for old, new in edits)
    for (start, old, _), (following, other, _) in pairwise(placed):
        if start + len(old) > following:
            raise ValueError(
                Phrase("“{text}” and “{other}” overlap", text=one_line(old, 60), other=one_line(other, 60))
            )
    said = labelled_facts(entry)
    text, cuts, done = "", [], 0
    for start, old, new in placed:
        text += entry[done:start]
        done = start + len(old)
        is_cut = not new.strip() and any(map(str.isalnum, old))
        if is_cut and any(fact.value.start < done and start < fact.value.end for fact in said):
            cuts.append(Span(len(text), len(text) + len(old)))
            text += old
        else:
            text += new
    return without(text + entry[done:], cuts)


def _only_place(entry: str, old: str) -> int:
    if not old:
        raise ValueError(Phrase("an edit names no old text"))
    if (start := entry.find(old)) < 0:
        raise ValueError(Phrase("“{text}” is not in the entry", text=one_line(old, 60)))
    if entry.find(old, start + 1) >= 0:
        raise ValueError(Phrase("“{text}” is in the entry more than once", text=one_line(old, 60)))
    return start


def _rest(entry: str, part: Part, gone: bytearray) -> str | None:
    """What is left of a part, or None if no fact is."""
    start, end, _ = part.span
    if part.is_markup or gone.find(1, start, end) < 0:
        return entry[start:end]
    if not part.parts:
        return _rest_of_fact(entry[start:end], gone[start:end])
    rests = [_rest(entry, inner, gone) for inner in part.parts]
    kept = [n for n, rest in enumerate(rests) if rest is not None]
    if not any(part.parts[n].has_facts for n in kept):
        return _telling_label(entry, part, gone)
    gaps = [entry[before.span.end : after.span.start] for before, after in pairwise(part.parts)]
    head = entry[start : part.parts[0].span.start]
    if part.label and part.label.start >= start and all(gone[part.label.start : part.label.end]):
        head = entry[start : part.label.start] if part.is_inline else ""
    text = rests[kept[0]] or ""
    if kept[0] and _are_under(part.parts[kept[0]], part.parts[0]):
        text = _outdented(text, part.parts[0].span.of(entry))
    for before, after in pairwise(kept):
        # Of the joiners around a cut the widest stays, so that two paragraphs don't become one.
        text += max(reversed(gaps[before:after]), key=lambda gap: gap.count("\n")) + (rests[after] or "")
    return head + text + entry[part.parts[-1].span.end : end]


def _telling_label(entry: str, part: Part, gone: bytearray) -> str | None:
    """Of "Allergic to nuts: carries a pen" the label is a fact too, and stays if only the rest was cut."""
    if not (part.label and part.is_inline) or gone[part.label.end - 1] == gone[part.label.start] == 1:
        return None
    if len(part.parts) > 1 or len(part.parts[0].parts) > 1:
        return None
    label = part.label.of(entry)
    spelled = words(label)
    is_telling = (len(spelled) > 2 or "(" in label) and spelled[-1:] and spelled[-1] not in FILLERS
    return _LABEL_COLON.sub("", label) if is_telling and not is_unspaced(label) else None


def _are_under(items: Part, item: Part) -> bool:
    return bool(items.label and items.label.end <= item.span.end)


def _outdented(items: str, item: str) -> str:
    """Left as they were, the sub-items of an item that went would seem to belong to the one above it."""
    extra = len(items) - len(items.lstrip()) - (len(item) - len(item.lstrip()))
    return re.sub(rf"(?m)^[ \t]{{{max(extra, 0)}}}", "", items)


def _rest_of_fact(fact: str, gone: bytearray) -> str | None:
    pieces = [fact[run.start() : run.end()] for run in re.finditer(b"\0+", gone)]
    if not any(letter.isalnum() for piece in pieces for letter in piece):
        return None
    if opens_fence(fact):
        return "".join(pieces)
    text, *others = [""] * gone[0] + pieces + [""] * gone[-1]
    for piece in others:
        text = _joined(text, piece)
    return text


def _joined(left: str, right: str) -> str:
    """The two sides of a cut inside one fact."""
    for opener, closer in _PAIRS:
        if left.endswith(opener) and right.startswith(closer) and (opener != closer or left.count(opener) % 2):
            return _joined(left.removesuffix(opener), right.removeprefix(closer))
    nearby = max(len(left) - _NEARBY, 0)
    before, after = _JOINER_BEFORE.search(left, nearby), _JOINER_AFTER.match(right)
    if before and after and _strength(before[0]) > _strength(after[0]):
        return left + right[after.end() :]
    if before and (after or _CLOSING.match(right)):
        return left[: before.start()] + right
    if _OPENING.search(left, nearby) or (after and _needs_object(left)):
        return left + right[after.end() if after else 0 :].lstrip()
    if _CLOSING.match(right):
        return left.rstrip() + right
    return left + right.lstrip(" ") if left.endswith((" ", "\n")) else left + right


def _strength(joiner: str) -> int:
    """Of two joiners that meet, the one that divides more stays. An "and" ranks above a comma."""
    ranks = {"、": 0, "+": 0, "&": 0, "/": 0, ",": 1, "，": 3, ";": 4, "；": 4, "—": 4, "–": 4, "-": 4}
    return ranks.get(joiner.strip(), 2)


def _needs_object(left: str) -> bool:
    """In "Likes tea, jazz" the comma goes with "tea"; in "Swims daily at six, indoors" it outlives "at six"."""
    last = left[-_NEARBY:].split()[-1:]
    return left.endswith(" ") and any(word.lower() in FILLERS or _PREDICATE.fullmatch(word) for word in last)
