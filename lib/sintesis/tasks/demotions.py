"""Choosing which entries to move to the archive when room is needed."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sintesis.records import USER, Entry, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.rot import Rot
from sintesis.secrets.redact import MARK
from sintesis.text.entry_file import DELIMITER
from sintesis.text.facts import facts, lost, without
from sintesis.text.languages import cue
from sintesis.text.likeness import gist
from sintesis.text.words import overlap, stems
from sintesis.text.worth import Worth, worth

Places = Collection[tuple[StoreId, str]]
_ALIKE = 0.6
_PREDICATE, _REFERS_BACK = cue("predicates"), cue("referring")
_MOST_CUT = 4  # facts in a row


class _Way(NamedTuple):
    """To make room: all of an entry, or all but `rest`."""

    entry: Entry
    rest: str = ""

    @property
    def size(self) -> int:
        return len(self.entry.text) - len(self.rest) if self.rest else _size(self.entry)

    @property
    def loss(self) -> tuple[Worth, int]:
        """A few words may not show their language, so that says nothing here."""
        gone = "; ".join(lost(self.entry.text, self.rest)) if self.rest else self.entry.text
        return max(worth(gone), Worth.UNKNOWN), self.size


def demotions(
    entries: Sequence[Entry], store: StoreId, chars: int, cherished: Places, said: str = "", in_part: bool = False
) -> list[Candidate]:
    """The fewest, least valuable entries of the store that free `chars` characters. None if all of them wouldn't.

    `cherished` are the places of entries that were accepted or confirmed lately, and `said` is the week's messages.
    With `in_part`, an entry of several facts gives up only as many as it must.
    """
    worths = _worths(entries, store, cherished, said)
    chosen: list[_Way] = []
    for level in Worth:
        left = sorted((entry for entry in worths if worths[entry] is level), key=_size)
        while left and (missing := chars - sum(way.size for way in chosen)) > 0:
            ways = [*map(_Way, left), *(way for entry in left if in_part for way in _cuts(entry))]
            enough = (way for way in ways if way.size >= missing)
            best = min(enough, key=lambda way: way.loss, default=_Way(left[-1]))
            left.remove(best.entry)
            if not any(_may_be_copies(best.entry.text, other.entry.text) for other in chosen):
                chosen.append(best)
    if (surplus := sum(way.size for way in chosen) - chars) < 0:
        return []
    for way in chosen[::-1]:  # a long one that was chosen last may have made earlier ones needless
        if way.size <= surplus:
            chosen.remove(way)
            surplus -= way.size
    return [_demotion(way, worths[way.entry]) for way in chosen]


def _cuts(entry: Entry) -> Iterator[_Way]:
    """A fact that opens the entry, a line or a sentence may name the subject of the next ones, so it stays."""
    text = entry.text
    spans = [] if MARK in text or "<!--" in text else facts(text)  # neither can be cut safely
    gaps = [text[before.end - 1 : after.start] for before, after in pairwise(spans)]
    opens = [True, *(any(mark in gap for mark in ".!?。\n") for gap in gaps), True]
    for first in range(1, len(spans)):
        for end in range(first + 1, min(first + _MOST_CUT, len(spans)) + 1):
            if end == len(spans) or (
                (opens[end] or not any(opens[first:end])) and not _REFERS_BACK.search(spans[end].of(text))
            ):
                yield _Way(entry, without(text, spans[first:end]))


def spare_chars(entries: Sequence[Entry], store: StoreId, cherished: Places) -> int:
    """How much can be freed with no entry that looks like a preference, a rule or something personal."""
    return sum(
        _size(entry) for entry, level in _worths(entries, store, cherished, "").items() if level <= Worth.UNKNOWN
    )


def _worths(entries: Sequence[Entry], store: StoreId, cherished: Places, said: str) -> dict[Entry, Worth]:
    spoken, worths = stems(said), {}
    for entry in entries:
        if entry.store == store and not entry.is_pinned:
            worths[entry] = worth_of(entry.text, store == USER, entry.place in cherished, spoken)
    return worths


def worth_of(text: str, is_in_profile: bool, is_cherished: bool, spoken: set[str]) -> Worth:
    """What was accepted lately, or spoken of this week, counts as much as a rule."""
    own = stems(text)
    is_in_use = is_cherished or len(own & spoken) * 2 > len(own)
    level = Worth.PERSONAL if is_in_profile and _opens_with_name(text) else worth(text)
    return max(level, Worth.RULE if is_in_use else Worth.DETAIL)


def _opens_with_name(text: str) -> bool:
    """A profile tends to open with a bare name: "Ana Reis, nurse" or "Ana. Terse answers"."""
    opening = text.replace(",", ".").replace(" (", ".").replace(" — ", ".").partition(".")[0].split()
    return 0 < len(opening) <= 4 and all(word.istitle() for word in opening) and not _PREDICATE.match(text)


def _may_be_copies(first: str, second: str) -> bool:
    """One of two near-copies must stay, even if they are not surely duplicates."""
    return overlap(first, second) >= _ALIKE and set(gist(first).exact) == set(gist(second).exact)


def _size(entry: Entry) -> int:
    return len(entry.text) + len(DELIMITER)


def _demotion(way: _Way, level: Worth) -> Candidate:
    entry = way.entry
    reason = Rot.MAKES_ROOM(store=entry.store.name, chars=way.size)
    warnings: list[Words] = [Rot.LAST_RESORT()] if level >= Worth.RULE else []
    return Candidate(Category.STALE, Kind.DEMOTION, entry.store, way.rest, entry, reason=reason, warnings=warnings)
