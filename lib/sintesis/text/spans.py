"""Dividing a message into what was typed and what was pasted, and the typed part into sentences and clauses."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from sintesis.text.words import is_unspaced, sentences

Kind = Literal["prose", "log", "code"]
Borrowed = Literal["", "quoted", "pasted"]  # how words that may be someone else's stand in a message

_LINE = re.compile(r"[^\n]+")
_CLAUSE_END = re.compile(r"[,;:](?=\s)|[，、：]|\s[-–—](?=\s)|—")
_LOG_OPENING = re.compile(
    r"""\[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ +\d\d?\ \d\d:\d\d | \d{9,}\b
    | \[\ *[\d.]+\] | \[?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|ERR|FATAL|CRITICAL|FAIL|FAILED|PASS|PASSED)\b
    | Traceback\ \( | File\ " | at\ [\w$.<>]{1,200}\ ?\( | [\w.]{0,200}(?:Error|Exception|Warning): | npm\ (?:ERR|WARN)
    | (?:error|fatal|warning|panic)(?:\[\w{1,9}\])?: | Caused\ by: | [$>]{1,3}\ \S{1,99}\ - | \$\ \w | @@\ """,
    re.VERBOSE,
)
_PLAIN_WORD = re.compile(
    r"[(\"'“‘¿¡*]*+(?:[^\W\d_]++(?>(?:['’/-][^\W\d_]++)*)2?|[$€£]?\d[\d.,:]{0,6}+\w{0,3}+%?)[)\"'”’*.,;:!?…]*+"
)
_SYNTAX = re.compile(r"[=_{}\[\]<>|\\/@#]|\w[(:.]\w|\(\)")
_SAMPLE_CHARS = 400


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind = "prose"

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def segments(text: str) -> list[Span]:
    """Every sentence, and each run of pasted lines as one span. Only white space lies between them."""
    spans: list[Span] = []
    for line in _lines(text):
        if line.kind == "prose":
            lengths = map(len, sentences(line.of(text), at_semicolons=False))
            spans += _divide(text, line, accumulate(lengths, initial=line.start))
        elif spans and spans[-1].kind == line.kind:
            spans[-1] = spans[-1]._replace(end=line.end)
        else:
            spans.append(line)
    return spans


def clauses(text: str, sentence: Span) -> list[Span]:
    return _divide(text, sentence, [end.end() for end in _CLAUSE_END.finditer(text, sentence.start, sentence.end)])


def runs(text: str, span: Span, longest: int) -> list[Span]:
    """The span in even runs of at most `longest` characters, divided between words where it has any."""
    ends, start = [], span.start
    while (left := span.end - start) > longest:
        size = -(-left // -(-left // longest))
        space = max(text.rfind(gap, start + size // 2, start + size + 1) for gap in " \n")
        # Half of a bracketed mark, such as a redaction's, would no longer read as one.
        bracket = text.rfind("[", max(start + 1, start + size - 12), start + size)
        start = space if space > start else bracket if bracket > start else start + size
        ends.append(start)
    return _divide(text, span, ends)


def _lines(text: str) -> list[Span]:
    lines: list[Span] = []
    fenced = False
    for match in _LINE.finditer(text):
        line = match[0]
        if not line.strip():
            continue
        fence = line.count("```") % 2 == 1
        # A fence may open at the end of a typed line.
        code = fenced or line.lstrip().startswith("```")
        kind: Kind = "code" if code else "log" if _is_output(line[:_SAMPLE_CHARS], "\n" in text) else "prose"
        lines += _divide(text, Span(match.start(), match.end(), kind), [])
        fenced ^= fence
    for index in range(1, len(lines) - 1):
        between = lines[index - 1].kind == lines[index + 1].kind == "log"
        if between and lines[index].kind == "prose" and lines[index].end - lines[index].start < 40:
            lines[index] = lines[index]._replace(kind="log")
    return lines


def _is_output(line: str, among_others: bool) -> bool:
    if _LOG_OPENING.match(line.lstrip()):
        return among_others or len(line.split()) < 20
    if is_unspaced(line):
        return False
    words = line.split()
    odd = sum(len(word) for word in words if not _PLAIN_WORD.fullmatch(word) and _SYNTAX.search(word))
    share = odd / max(sum(map(len, words)), 1)
    if not among_others:
        return share > 0.8
    plain = sum(word.isalpha() for word in words)
    return share > (0.6 if plain >= 6 else 0.3) or (line.startswith(("    ", "\t")) and plain < 6)


def _divide(text: str, span: Span, ends: Iterable[int]) -> list[Span]:
    pieces = []
    for start, end in pairwise([span.start, *ends, span.end]):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            pieces.append(Span(first, first + len(stripped), span.kind))
    return pieces
