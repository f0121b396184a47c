"""How a report shows one change once: the words that come in a block, and the words that go struck through above it."""

from dataclasses import dataclass, field, replace

from sintesis.records import Entry
from sintesis.records.candidates import Candidate, Copy, Kind
from sintesis.render.markup import struck
from sintesis.text.difference import Piece, changes, difference

_MOST_CHANGES, _MOST_STRUCK_CHARS = 4, 300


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
    around = 1 if part == text and not is_cut else 3  # a block that holds the whole entry is context enough
    pieces = difference(old.text, text, around, opening=3 if before.strip() else 0, after=2 if is_cut else 0)
    if _fits_a_line(pieces) and (is_cut or part != text or any(piece.kind == "kept" for piece in _worded(pieces))):
        return Shown(part, struck(_less_replacements(pieces)), is_cut=is_cut and len(text) < len(old.text))
    is_framed = old.text.startswith(before) and old.text[len(before) :].endswith(after)
    was = old.text[len(before) : len(old.text) - len(after)] if is_framed else old.text
    return Shown(part, old=[replace(old, text=was)])


def copy_line(copy: Copy) -> str:
    """A copy has no block, so its line holds the new words too."""
    return struck(difference(copy.entry.text, copy.text, around=3))


def _worded(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if any(map(str.isalnum, piece.text))]


def _fits_a_line(pieces: list[Piece]) -> bool:
    changed = [piece for piece in _less_replacements(pieces) if piece.kind in ("cut", "added") and piece.text.strip()]
    return 0 < len(changed) <= _MOST_CHANGES and sum(len(piece.text) for piece in changed) <= _MOST_STRUCK_CHARS


def _less_replacements(pieces: list[Piece]) -> list[Piece]:
    """New words stand in the block alone, so nobody edits them where it would not count. An insertion is marked."""
    return [
        piece
        for position, piece in enumerate(pieces)
        if piece.kind != "added"
        or not (position and pieces[position - 1].kind == "cut" and pieces[position - 1].text.strip())
    ]
