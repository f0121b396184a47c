"""How a report shows one change once: a line with the words that go and come, and a block to edit them in."""

from dataclasses import dataclass, field, replace

from sintesis.records import Entry
from sintesis.records.candidates import Candidate, Copy, Evidence, Kind
from sintesis.records.notices.local import Local
from sintesis.render.markup import struck
from sintesis.text.difference import Piece, changes, difference
from sintesis.text.plain import plain_pair
from sintesis.text.words import stem, stems, words

_MOST_MARKED, _MOST_MARKED_CHARS = 6, 300


@dataclass(frozen=True)
class Shown:
    new: str  # what its `new` block holds
    line: str = ""  # the changed words in their context, as Markdown
    old: list[Entry] = field(default_factory=list)  # for `old` blocks, where one line would not be clear
    is_cut: bool = False


def shown(candidate: Candidate, excerpt: str | None) -> Shown:
    text, old = candidate.text, candidate.old
    part = excerpt if excerpt and excerpt in text else text
    if old and candidate.kind is Kind.DEMOTION and candidate.also:  # dozens of a note's lines may go together
        return Shown(part, old=[replace(old, text="\n".join(entry.text for entry in candidate.retired))])
    if not (old and text) or candidate.also:
        return Shown(part, old=candidate.retired)
    before, _, after = text.partition(part)
    is_cut = not any(letter.isalnum() for hunk in changes(old.text, text) for letter in hunk.text)
    pieces = difference(old.text, text, 3 if is_cut else 2, after=2 if is_cut else 1)
    if _fits_a_line(pieces) and (is_cut or part != text or any(piece.kind == "kept" for piece in _worded(pieces))):
        return Shown(part, struck(pieces), is_cut=is_cut and len(text) < len(old.text))
    is_framed = old.text.startswith(before) and old.text[len(before) :].endswith(after)
    was = old.text[len(before) : len(old.text) - len(after)] if is_framed else old.text
    return Shown(part, old=[replace(old, text=was)])


def copy_line(copy: Copy) -> str:
    return struck(difference(*plain_pair(copy.entry.text, copy.text), around=3))


def needs_reason(candidate: Candidate) -> bool:
    """Not if it could only repeat the change, or what the section's heading says."""
    return not (_is_plain(candidate) or candidate.reason in (Local.OVERTURNS(), Local.OVERTURNS_PART()))


def needs_question(said: Evidence, candidate: Candidate) -> bool:
    """Not if the agent's turn asks nothing and names nothing of the change, which the person's words do."""
    changed = stems(candidate.old.text if candidate.old else "") ^ stems(candidate.text)
    asks = any(mark in said.agent for mark in "?？")
    return asks or bool(changed & stems(said.agent)) or not changed & stems(said.shown)


def _is_plain(candidate: Candidate) -> bool:
    """Whether the person's quoted words name all that a replacement brings in, and no check doubts them."""
    if not (candidate.old and candidate.text) or candidate.warnings or candidate.also:
        return False
    hunks = changes(candidate.old.text, candidate.text)
    gone = [{*map(stem, words(candidate.old.text[hunk.start : hunk.end]))} for hunk in hunks]
    come = [{*map(stem, words(hunk.text))} - old for hunk, old in zip(hunks, gone, strict=True)]
    said = {stem(word) for each in candidate.said for word in words(each.quote)}
    return bool(come) and all(new and new <= said for new in come)


def _worded(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if any(map(str.isalnum, piece.text))]


def _fits_a_line(pieces: list[Piece]) -> bool:
    changed = [piece for piece in pieces if piece.kind in ("cut", "added") and piece.text.strip()]
    return 0 < len(changed) <= _MOST_MARKED and sum(len(piece.text) for piece in changed) <= _MOST_MARKED_CHARS
