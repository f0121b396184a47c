"""A change as its changed words, with enough of the entry round them to know it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from sintesis.text.rewording import Hunk, hunks
from sintesis.text.words import UNSPACED

# In a script without spaces, two characters count as a word.
WORD = re.compile(rf"[{UNSPACED}]{{1,2}}[。；，、]?|[^\s{UNSPACED}]+")
_JOINED = re.compile(rf"[$£€¥₹]?[^\W{UNSPACED}](?>(?:[-'’./:@]?[^\W{UNSPACED}])*)")
_FACT_END = re.compile(r"[.;!?|]\s|[。；\n]")
_FEWEST_LEFT_OUT = 3  # words; an ellipsis for fewer saves nothing
_OPENING = 5  # words
_LEAST_KEPT = 1 / 3


class Piece(NamedTuple):
    """An elided piece holds the kept words that a short view leaves out."""

    kind: Literal["kept", "cut", "added", "elided"]
    text: str


def difference(old: str, new: str, around: int | None = 4, opening: int = 3, after: int | None = None) -> list[Piece]:
    """The entry's first `opening` words, and each change with up to `around` words of its fact on either side.

    `after` gives another number for the words that follow a change. With `around=None` nothing is elided. All pieces
    but the added ones make up `old`, and all but the cut ones `new`.
    """
    sides = None if around is None else (around, around if after is None else after)
    pieces: list[Piece] = []
    position = 0
    for hunk in changes(old, new):
        pieces += _between(old[position : hunk.start], None if pieces else opening, sides, is_last=False)
        pieces += [Piece("cut", old[hunk.start : hunk.end]), Piece("added", hunk.text)]
        position = hunk.end
    pieces += _between(old[position:], None if pieces else opening, sides, is_last=True)
    return [piece for piece in pieces if piece.text]


def marked(pieces: Sequence[Piece], cut: str = "[-{}-]", added: str = "{{+{}+}}", elided: str = "…") -> str:
    """On one line, with each change put into its pattern. The default is that of `git diff --word-diff`."""
    patterns = {"kept": "{}", "cut": cut, "added": added, "elided": elided}
    shown = []
    for kind, text in pieces:
        before, after = " " * text[:1].isspace(), " " * text[-1:].isspace()
        shown.append(before + (patterns[kind].format(text.strip()) if text.strip() else "") + after)
    return " ".join("".join(shown).split())


def around_quote(sentence: str, quote: str, around: int) -> str:
    """The quote with that many words on either side. How its sentence opens ("If…") and that it asks are kept."""
    before, found, after = sentence.partition(quote)
    if not found:
        return sentence
    leading, ends = list(WORD.finditer(before)), [word.end() for word in WORD.finditer(after)]
    if len(leading) - _OPENING - around >= _FEWEST_LEFT_OUT:
        before = f"{before[: leading[_OPENING - 1].end()]} … {before[leading[-around].start() :] if around else ''}"
    if len(ends) - around >= _FEWEST_LEFT_OUT:
        after = (after[: ends[around - 1]].rstrip(",;") if around else "") + "…" + "?" * after.endswith(("?", "？"))
    return before + quote + after


def changes(old: str, new: str) -> list[Hunk]:
    """What differs, as a reader would say it: in whole words, and as one change where little is left in common."""
    found: list[Hunk] = []
    words = {position: word.span() for word in _JOINED.finditer(old) for position in range(*word.span())}
    for hunk in hunks(old, new):
        start, end = hunk.start, hunk.end
        middle = hunk.text or old[end : end + 1]
        if start - 1 in words and (words.get(start) == words[start - 1] or _JOINED.match(middle)):
            start = words[start - 1][0]
        if end in words and (words.get(end - 1) == words[end] or _JOINED.match(hunk.text[-1:])):
            end = words[end][1]
        if found and _is_slight(old[found[-1].end : start]):
            last = found.pop()
            # The last one may have been widened over this one's place.
            head = last.text[: len(last.text) - max(last.end - hunk.start, 0)] + old[last.end : hunk.start]
            found.append(Hunk(last.start, end, head + hunk.text + old[hunk.end : end]))
        else:
            found.append(Hunk(start, end, old[start : hunk.start] + hunk.text + old[hunk.end : end]))
    kept = len(old) - sum(hunk.end - hunk.start for hunk in found)
    return [Hunk(0, len(old), new)] if len(found) > 1 and kept < _LEAST_KEPT * min(len(old), len(new)) else found


def _is_slight(gap: str) -> bool:
    """A comma or a short word that two changes happen to have between them, or a part of one new word."""
    if gap.isascii() and gap.isalnum():
        return True
    return len(gap.strip()) <= 2 and not _FACT_END.search(gap)


def _between(text: str, opening: int | None, sides: tuple[int, int] | None, is_last: bool) -> Iterator[Piece]:
    """Kept text. `opening` is given for that which starts the entry."""
    words = list(WORD.finditer(text))
    if sides is None or not words:
        yield Piece("kept", text)
        return
    before, after = sides
    ends = [n + 1 for n, word in enumerate(words) if _FACT_END.search(text, word.end() - 1, word.end() + 1)]
    # The mark that closes the changed fact is no word of context.
    closes = int(not any(map(str.isalnum, words[0][0])))
    following = 0 if "\n" in text[: words[0].start()] else min([after + closes, *ends[:1]])
    head = following if opening is None else opening
    tail = len(words) if is_last else max([len(words) - before, *(end for end in ends if end < len(words))])
    if tail - head < _FEWEST_LEFT_OUT:
        yield Piece("kept", text)
        return
    start, end = words[head - 1].end() if head else 0, words[tail].start() if tail < len(words) else len(text)
    yield from (Piece("kept", text[:start]), Piece("elided", text[start:end]), Piece("kept", text[end:]))
