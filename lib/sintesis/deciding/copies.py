"""One decision for one fact: finding the other places that hold a stale fact, and what each should say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from sintesis.deciding.subjects import Subjects
from sintesis.records import Entry
from sintesis.records.candidates import Addition, Candidate, Copy, Kind
from sintesis.secrets.redact import MARK
from sintesis.text.bare import bare
from sintesis.text.facts import changed, facts, splice, standalone
from sintesis.text.languages import word_set
from sintesis.text.rewording import carried, hunks
from sintesis.text.words import FILLERS, overlap, stem, stems, wording, words

_NEGATORS, _OTHER_PEOPLE = word_set("negators"), word_set("relatives")
_NO_NEW_SUBJECT = {stem(word) for word in word_set("habitual")}
_PARTICULAR = re.compile(r"(?<=\S )[A-Z]\w++|\d\w*+")
_MOST_MENTIONS, _MOST_IN_DOUBT = 2, 5
_WORD_PAIR = re.compile(r"\b([^\W\d]\w*+)(?=[ -](\w++))")
_STANDS_ALONE = 4  # key words


class Copies:
    """Code joins a fact only where it is sure. A model can join any paraphrase, by giving it the same quote."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries

    @cached_property
    def _by_stem(self) -> dict[str, list[Entry]]:
        holders = defaultdict(list)
        for entry in self._entries:
            for word in stems(entry.text):
                holders[word].append(entry)
        return holders

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._entries)

    def of(self, candidate: Candidate) -> Candidate:
        """With the copies that it lacks, and with the other facts that name the value that goes."""
        if not candidate.old or candidate.kind not in (Kind.CONTRADICTED, Kind.EXPIRED, Kind.CONFLICT):
            return candidate
        taken = {entry.place for entry in (candidate.old, *candidate.twins, *candidate.witnesses)}
        taken |= {copy.entry.place for copy in candidate.copies}
        texts: dict[Entry, str] = {}
        mentions, in_doubt = [], []
        for old, new in _changes(candidate):
            stale = stems(old) - stems(new)
            values, ours = _particulars(old) & stale, self._subject(candidate.old, old)
            for entry in dict.fromkeys(e for word in sorted(stale) for e in self._by_stem.get(word, ())):
                for span in facts(entry.text) if entry.place not in taken else ():
                    fact, alone = span.of(entry.text), standalone(entry.text, span)
                    if _says_the_same(alone, old, stale, entry) and not _needs_its_file(old, candidate.old, entry):
                        is_sure = self._subjects.of(entry, span) == ours and not _qualifies(fact, old, stale)
                        text, current = _reworded(fact, old, new), texts.get(entry, entry.text)
                        if is_sure and MARK not in fact and text is not None and current.count(fact) == 1:
                            texts[entry] = splice(current, [(fact, text)])
                        else:
                            in_doubt.append(replace(entry, text=alone))
                    elif values and values <= stems(fact) and not stems(new) <= stems(fact):
                        mentions.append(replace(entry, text=alone))
        copies = [*candidate.copies, *(Copy(entry, text) for entry, text in texts.items())]
        named = in_doubt[:_MOST_IN_DOUBT] + (mentions if len(mentions) <= _MOST_MENTIONS else [])
        return replace(candidate, copies=copies, mentions=named)

    def _subject(self, entry: Entry, fact: str) -> set[str]:
        span = max(facts(entry.text), key=lambda span: overlap(span.of(entry.text), fact))
        return self._subjects.of(entry, span)


def joined(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that change the same value in different entries, on the same words of the person, become one."""
    kept: list[Candidate] = []
    for candidate in candidates:
        position = next((n for n, first in enumerate(kept) if _is_same_change(first, candidate)), None)
        if position is None or not candidate.old:
            kept.append(candidate)
            continue
        first = kept[position]
        warnings = list(dict.fromkeys([*first.warnings, *candidate.warnings]))
        is_twin = first.old and wording(first.old.text) == wording(candidate.old.text) and not candidate.store.is_note
        is_twin = is_twin and MARK not in candidate.old.text
        copies = [] if is_twin and not first.store.is_note else [Copy(candidate.old, candidate.text)]
        kept[position] = replace(first, copies=[*first.copies, *copies], warnings=warnings)
    return kept


def following(candidate: Candidate, text: str) -> list[Copy]:
    """The candidate's copies, once the person has given it other words. One that can't take those is left out."""
    if text == candidate.text or not candidate.old:
        return candidate.copies
    changes, copies = list(_changes(replace(candidate, text=text))), []
    if changes and changes == list(_changes(candidate)):
        return candidate.copies
    for copy in candidate.copies:
        fact = next((old for old, _ in changed(copy.entry.text, copy.text) if old), "")
        if changes and fact and copy.entry.text.count(fact) == 1:
            old, new = max(changes, key=lambda change: overlap(change[0], fact))
            if (reworded := _reworded(fact, old, new)) is not None:
                copies.append(Copy(copy.entry, splice(copy.entry.text, [(fact, reworded)])))
    return copies


def new_facts(candidate: Candidate, text: str) -> str:
    """What the candidate tells that is new, given this wording, in words that can stand as an entry."""
    if not candidate.old:
        return text
    before, after = bare(candidate.old.text), bare(text)
    held = {span.of(before) for span in facts(before)}
    news = [standalone(after, span) for span in facts(after) if span.of(after) not in held]
    return after if len(news) == len(facts(after)) else "; ".join(news)


def additions_for(candidate: Candidate, text: str) -> list[Addition]:
    """The candidate's additions, once the person has given it other words."""
    if text == candidate.text:
        return candidate.additions
    fact = new_facts(candidate, text)
    return [replace(addition, text=addition.label + fact) for addition in candidate.additions if fact]


def _changes(candidate: Candidate) -> Iterator[tuple[str, str]]:
    """Each fact that it is about, before and after. One that a careless rewrite merely drops is not among them."""
    entry = candidate.old.text if candidate.old else ""
    meant = [stems(fact) for fact in candidate.outdated]
    for before, after in changed(entry, candidate.text):
        replacements = [span.of(after) for span in facts(after)]
        for fact in (span.of(before) for span in facts(before)):
            is_meant = any(2 * len(stems(fact) & each) > len(each) for each in meant) or candidate.is_housekeeping
            if is_meant or len(facts(entry)) == 1:
                yield fact, max(replacements, key=lambda new: overlap(new, fact), default="")


def _says_the_same(fact: str, old: str, stale: set[str], entry: Entry) -> bool:
    """Further words after the shared ones are detail. Before them they are another subject: "Sister lives in…"."""
    own, known = [stem(word) for word in words(fact) if word not in FILLERS], stems(old)
    shared = known.intersection(own)
    values = _particulars(old) & stale
    subject = known - (values or stale)
    if len(shared) < min(len(known), 2) or not (
        shared & stale and values <= shared and (shared & subject or not subject)
    ):
        return False
    last = max(position for position, word in enumerate(own) if word in shared)
    about = set(words(f"{fact} {entry.store.target if entry.store.is_note else ''}")) ^ set(words(old))
    is_history = {word for word in words(fact) if word.endswith("ed")} - set(words(old))
    return not (set(own[:last]) - known - _NO_NEW_SUBJECT or about & (_NEGATORS | _OTHER_PEOPLE) or is_history)


def _qualifies(fact: str, old: str, stale: set[str]) -> bool:
    """In "Uses vim keybindings" the old value is part of another thing's name."""
    known = stems(old) | _NO_NEW_SUBJECT
    return any(stems(word) & stale and stems(after) - known for word, after in _WORD_PAIR.findall(fact))


def _needs_its_file(fact: str, first: Entry, second: Entry) -> bool:
    """A short line such as "Database: Postgres" may be about another thing in each note."""
    notes = {entry.store for entry in (first, second) if entry.store.is_note}
    if not notes or first.store == second.store or len(stems(fact)) >= _STANDS_ALONE:
        return False
    return len(notes) > 1 or ": " in fact.replace("*", "")


def _reworded(fact: str, old: str, new: str) -> str | None:
    """The copy in its own words with the new value. None if that can't be done without losing a detail of its own."""
    differences = [(old[hunk.start : hunk.end], hunk.text) for hunk in hunks(old, new)]
    if new and all(before.strip() and after.strip() and fact.count(before) == 1 for before, after in differences):
        return splice(fact, differences)
    if stems(fact) - _NO_NEW_SUBJECT <= stems(old):
        return new
    return carried(old, new, fact)


def _is_same_change(first: Candidate, second: Candidate) -> bool:
    if not (first.old and second.old and first.shares_quote(second)):
        return False
    if any(copy.entry.place == second.old.place for copy in first.places):
        return False
    ours, theirs = (
        [(stems(old) - stems(new), stems(new) - stems(old)) for old, new in _changes(c)] for c in (first, second)
    )
    return bool(theirs) and all(any(_is_alike(one, other) for one in ours) for other in theirs)


def _is_alike(first: tuple[set[str], set[str]], second: tuple[set[str], set[str]]) -> bool:
    """Two changes, each as the stems that go and those that come, share most of one or the other."""
    return any(
        one and other and 2 * len(one & other) > min(len(one), len(other))
        for one, other in zip(first, second, strict=True)
    )


def _particulars(text: str) -> set[str]:
    return stems(" ".join(_PARTICULAR.findall(text)))
