"""Entries that repeat another, or say its opposite."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath

from sintesis.agents.folder.notes import Note, linked_names
from sintesis.records import FACTS, Entry, Scope, StoreId
from sintesis.records.candidates import Candidate, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.rot import Rot
from sintesis.tasks.rot.layout import Layout, stale
from sintesis.text.claims import without_negation
from sintesis.text.likeness import allowance, gist, own_words
from sintesis.text.words import covers, one_line, stems, wording

_LEAST_WORDS_IN_FOLDER = 4  # a shorter line takes its meaning from its place
_MOST_FILES = 3  # a line that stands in more is part of their template
_MOST_RIVALS = 30
_STEP = re.compile(r"\s*+(?:\d{1,3}[.)]\s|[-*+] \[[ xX]\]|>|<)")


def duplicates(layout: Layout) -> Iterator[Candidate]:
    """Each entry is compared with the fuller ones that stay, so of several copies one is always left."""
    entries = _comparable(layout)
    entries.sort(key=lambda e: (not e.is_pinned, -len(gist(e.text).terms), not _names_its_note(e, layout)))
    frequency = Counter(term for entry in entries for term in set(gist(entry.text).terms))
    kept: dict[tuple[object, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        said = gist(entry.text)
        rarest = sorted(set(said.terms), key=lambda term: (frequency[term], term))[: allowance(said) + 1]
        rivals = dict.fromkeys(other for term in rarest for other in kept[_scope(entry), term][:_MOST_RIVALS])
        found = (_duplicate(entry, other, layout) for other in rivals if not entry.is_pinned)
        if candidate := next(filter(None, found), None):
            yield candidate
        else:
            for term in set(said.terms):
                kept[_scope(entry), term].append(entry)


def opposites(layout: Layout) -> Iterator[Candidate]:
    """Entries that differ only by a "not". Subtler contradictions need a model lane."""
    seen: dict[tuple[tuple[str, ...], tuple[str, ...], bool], Entry] = {}
    for entry in _comparable(layout):
        (statement, denied), place = without_negation(wording(entry.text)), layout.section(entry)
        if statement and (other := seen.get((place, statement, not denied))):
            older, newer = sorted((other, entry), key=lambda each: (each.is_pinned, each.since or 0))
            if candidate := layout.tidied(stale(Kind.CONFLICT, older, Rot.OPPOSITE(), newer)):
                yield candidate
        seen.setdefault((place, statement, denied), entry)


def _comparable(layout: Layout) -> list[Entry]:
    entries = [entry for entry in layout.prose if not entry.store.is_note or _stands_alone(entry, layout)]
    files = defaultdict(set)
    for entry in entries:
        files[entry.scope, gist(entry.text).terms].add(entry.store)
    return [entry for entry in entries if len(files[entry.scope, gist(entry.text).terms]) <= _MOST_FILES]


def _stands_alone(entry: Entry, layout: Layout) -> bool:
    """Steps, quotations, labels, links and date stamps are repeated on purpose."""
    text = entry.text
    if _STEP.match(text) or text.rstrip("*_ ").endswith((":", "：")) or linked_names(text):
        return False
    said = gist(text)
    return (
        len(said.terms) >= _LEAST_WORDS_IN_FOLDER
        and len(said.exact) < len(said.terms) - 1
        and not layout.is_in_a_record(entry)
    )


@lru_cache(maxsize=4096)
def _memory_of(store: StoreId, depth: int, scope: Scope | None) -> object:
    """A copy counts only within one memory. The fact store mirrors the files by design, and each agent and project
    needs its own copy. So does a file that is loaded by name: the agent may never open the note with the other.
    """
    if not store.is_note:
        return "facts" if store == FACTS else "files"
    return store if scope and Note(store, "").is_permanent else (scope, PurePath(store).parents[depth])


def _scope(entry: Entry) -> object:
    return _memory_of(entry.store, entry.depth, entry.scope)


def _duplicate(entry: Entry, kept: Entry, layout: Layout) -> Candidate | None:
    said, other = gist(entry.text), gist(kept.text)
    if len(set(said.terms).difference(other.terms)) > allowance(said) or not _share_subject(entry, kept, layout):
        return None
    if entry.may_hide_another_secret_than(kept) or (own := own_words(entry.text, kept.text)) is None:
        return None
    reason = Rot.SAME if said.terms == other.terms else Rot.COVERED if covers(kept.text, entry.text) else Rot.ALIKE
    warnings: list[Words] = [Rot.ONLY_HERE(words=one_line(", ".join(own), 200))] if own else []
    return layout.tidied(replace(stale(Kind.DUPLICATE, entry, reason(), kept), warnings=warnings))


def _share_subject(entry: Entry, kept: Entry, layout: Layout) -> bool:
    """Under two headings the same words are about two things, unless they name the subject of the copy that stays."""
    if layout.section(entry) == layout.section(kept):
        return True
    if layout.below(entry) or any(block.heading_level != 1 for block in layout.above(entry)):
        return False
    return entry.store != kept.store and _names_its_note(kept, layout) and not _names_its_note(entry, layout)


def _names_its_note(entry: Entry, layout: Layout) -> bool:
    return entry.store.is_note and bool(stems(" ".join(layout.titles(entry)[-2:])) & stems(entry.text))
