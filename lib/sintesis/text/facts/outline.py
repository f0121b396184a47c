"""An entry as a tree: sections hold lists and paragraphs, those hold labels and sentences, and those hold facts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from sintesis.text.facts.clauses import Part, group, has_label, last_sentence, read_paragraph
from sintesis.text.facts.enclosures import Stretch
from sintesis.text.markdown import fences, opens_fence
from sintesis.text.spans import Span

_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]++(?:\[[ xX]\] )?)?")
_DIVIDER = re.compile(r"[\s|:]*+-[\s|:-]*+\Z")
_CLOSED = re.compile(r"[.!?:;|。！？：；][\"'”)\]*_]{0,3}\s*+\Z")
_INTRODUCES = re.compile(r"[:：][*_]{0,2}\Z")
_WRAPPED_AT = 40  # nobody wraps prose at fewer columns, so a shorter line ends where it does on purpose
_DEEPEST = 20


class _Block(NamedTuple):
    kind: Literal["heading", "item", "prose", "row", "code"]
    span: Span
    body: Stretch
    depth: int  # a heading's level, or else the indent
    after_blank: bool

    @property
    def introduces(self) -> bool:
        return self.kind in ("item", "prose") and bool(_INTRODUCES.search(self.body.text[-3:]))


def lead_of(line: str) -> str:
    """The indent and the mark of a list item, quotation or heading."""
    return _LEAD.match(line)[0]  # type: ignore[index]  # it matches the empty string too


@lru_cache(maxsize=4096)
def outline(entry: str) -> Part:
    parts = _nest(list(_blocks(entry)), 0)
    return Part(Span(0, len(entry)), parts, is_markup=not parts)


def _blocks(entry: str) -> Iterator[_Block]:
    lines = [Span(*line.span()) for line in re.finditer(r"[^\r\n]++", entry) if line[0].strip(" \t>")]
    texts = [line.of(entry) for line in lines]
    after_blank = [n == 0 or entry.count("\n", lines[n - 1].end, line.start) > 1 for n, line in enumerate(lines)]
    wraps = _wraps(texts, after_blank)
    code = {fence.start: fence[-1] for fence in fences(texts)}
    first = 0
    while first < len(lines):
        text, lead, last = texts[first], lead_of(texts[first]), code.get(first, first)
        kind = "code" if first in code else _kind(text, lead)
        while kind in ("item", "prose") and last + 1 < len(lines) and not after_blank[last + 1]:
            following = texts[last + 1]
            if not (wraps[last] or (kind == "item" and following[0] in " \t" and _is_plain(following))):
                break
            last += 1
        span = Span(lines[first].start, lines[last].end)
        gaps = [entry[lines[n].end : lines[n + 1].start] for n in range(first, last)]
        joined = "".join(texts[n] + (" " * len(gap) if wraps[n] else gap) for n, gap in enumerate(gaps, first))
        body = Stretch.of((joined + texts[last])[len(lead) :], span.start + len(lead)).trimmed()
        depth = lead.count("#") if kind == "heading" else len(text) - len(text.lstrip())
        yield _Block(kind, span, body, depth, after_blank[first])
        first = last + 1


def _kind(line: str, lead: str) -> Literal["heading", "item", "prose", "row", "code"]:
    if opens_fence(line):
        return "code"
    if line.lstrip().startswith("|"):
        return "row"
    return "heading" if "#" in lead else "item" if lead.strip(" \t>") else "prose"


def _is_plain(line: str) -> bool:
    return _kind(line, lead_of(line)) == "prose" and not _DIVIDER.match(line)


def _wraps(lines: list[str], after_blank: list[bool]) -> list[bool]:
    """For each line, whether its sentence goes on in the next. Lines that never reach a full stop stand alone."""
    wraps = [False] * len(lines)
    for n in reversed(range(len(lines) - 1)):
        line, following = lines[n], lines[n + 1]
        if after_blank[n + 1] or not _is_plain(following):
            continue
        is_open = any(line.count(pair[0]) > line.count(pair[1]) for pair in ("()", "[]")) or line.count("**") % 2 == 1
        closes = wraps[n + 1] or following[0] in " \t" or bool(_CLOSED.search(following[-8:]))
        is_cut_short = len(line) >= _WRAPPED_AT and not _CLOSED.search(line[-8:])
        is_labelled = has_label(Stretch.of(following[:200].strip())) and not following.lstrip()[0].islower()
        wraps[n] = is_open or line.endswith(",") or (closes and is_cut_short and not is_labelled)
    return wraps


def _nest(blocks: list[_Block], level: int) -> list[Part]:
    parts, first = [], 0
    while first < len(blocks):
        end = first + 1
        while end < len(blocks) and level < _DEEPEST and _holds(blocks[first], blocks[end], blocks[end - 1]):
            end += 1
        parts.append(_read(blocks[first], blocks[first + 1 : end], level))
        first = end
    return parts


def _holds(block: _Block, later: _Block, previous: _Block) -> bool:
    if "heading" in (block.kind, later.kind):
        return block.kind == "heading" and (later.kind != "heading" or later.depth > block.depth)
    if block.kind == "row":
        return later.kind == "row" and not later.after_blank
    if block.kind == "prose" and block.introduces:
        if previous is block:
            return later.kind != "prose" or not later.after_blank
        goes_on = later.kind == previous.kind and not later.introduces and not later.after_blank
        return later.depth > block.depth or later.kind == previous.kind == "item" or goes_on
    return block.kind == "item" and later.depth > block.depth


def _read(block: _Block, held: list[_Block], level: int) -> Part:
    whole = Span(block.span.start, (held[-1] if held else block).span.end)
    if block.kind == "row":
        return _table([block, *held], whole)
    if block.kind == "code":
        return Part(block.span)
    under = _nest(held, level + 1)
    if block.kind == "heading":
        return Part(whole, under, block.body.span, is_markup=not under)
    if not (under and block.introduces):
        own = read_paragraph(block.body)
        line = Part(block.span, own, is_markup=not own)
        return Part(whole, [line, group(under, block.body.span)]) if under else line
    label = last_sentence(block.body)
    listed = Part(Span(label.at, whole.end), under, label.span)
    return Part(whole, [*read_paragraph(block.body.cut(0, label.at - block.body.at)), listed])


def _table(rows: list[_Block], whole: Span) -> Part:
    """A row is one fact, and the header goes only with the last of them."""
    has_header = len(rows) > 1 and _DIVIDER.match(rows[1].body.text)
    body = [Part(row.span, is_markup=bool(_DIVIDER.match(row.body.text))) for row in rows[2 if has_header else 0 :]]
    return Part(whole, body, rows[0].body.span if has_header else None, is_markup=not body)
