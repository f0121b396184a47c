"""Choosing which entries to move to the archive when room is needed."""

from collections.abc import Collection, Sequence

from sintesis.records import USER, Entry, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.rot import Rot
from sintesis.text.entry_file import DELIMITER
from sintesis.text.languages import cue
from sintesis.text.likeness import gist
from sintesis.text.words import overlap, stems
from sintesis.text.worth import Worth, worth

Places = Collection[tuple[StoreId, str]]
_ALIKE = 0.6
_PREDICATE = cue("predicates")


def demotions(
    entries: Sequence[Entry], store: StoreId, chars: int, cherished: Places, said: str = ""
) -> list[Candidate]:
    """The fewest, least valuable entries of the store that free `chars` characters. None if all of them wouldn't.

    `cherished` are the places of entries that were accepted or confirmed lately, and `said` is the week's messages.
    """
    worths = _worths(entries, store, cherished, said)
    chosen: list[Entry] = []
    for level in Worth:
        left = sorted((entry for entry in worths if worths[entry] is level), key=_size)
        while left and (missing := chars - sum(map(_size, chosen))) > 0:
            best = next((entry for entry in left if _size(entry) >= missing), left[-1])
            left.remove(best)
            if not any(_may_be_copies(best.text, other.text) for other in chosen):
                chosen.append(best)
    if (surplus := sum(map(_size, chosen)) - chars) < 0:
        return []
    for entry in chosen[::-1]:  # a long one that was chosen last may have made earlier ones needless
        if _size(entry) <= surplus:
            chosen.remove(entry)
            surplus -= _size(entry)
    return [_demotion(entry, worths[entry]) for entry in chosen]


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


def _demotion(entry: Entry, level: Worth) -> Candidate:
    reason = Rot.MAKES_ROOM(store=entry.store.name, chars=_size(entry))
    warnings: list[Words] = [Rot.LAST_RESORT()] if level >= Worth.RULE else []
    return Candidate(Category.STALE, Kind.DEMOTION, entry.store, old=entry, reason=reason, warnings=warnings)
