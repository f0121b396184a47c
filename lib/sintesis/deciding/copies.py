"""One decision for one fact: finding the other places that hold a stale fact, and what each should say."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from sintesis.deciding.hooks import Hooks
from sintesis.deciding.subjects import Subjects
from sintesis.deciding.topics import in_profile
from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Addition, Candidate, Copy, Kind
from sintesis.records.topics import is_hook
from sintesis.secrets.redact import MARK
from sintesis.text.bare import bare, bare_span, with_bare
from sintesis.text.claims import flipped
from sintesis.text.days import WEEKDAYS
from sintesis.text.facts import changed, facts, splice, standalone
from sintesis.text.languages import word_set
from sintesis.text.paraphrase import PARTICULAR, is_as_told, is_paraphrase, swapped, values_changed
from sintesis.text.personal import is_of_person, name_given
from sintesis.text.projects import names_project
from sintesis.text.rewording import carried, hunks
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, overlap, stem, stems, wording, words

_NEGATORS, _OTHER_PEOPLE = word_set("negators"), word_set("relatives")
_NO_NEW_SUBJECT = {stem(word) for word in word_set("habitual")}
_PROJECT_WORDS = word_set("project_words")
_NUMBER = re.compile(r"\d++(?:[:.]\d++)+")
_MOST_MENTIONS, _MOST_IN_DOUBT = 2, 5
_WORD_PAIR = re.compile(r"\b([^\W\d]\w*+)(?=[ -](\w++))")
_STANDS_ALONE = 4  # key words


class Copies:
    """Code joins a fact only where it is sure. A model can join any paraphrase, by giving it the same quote."""

    def __init__(self, entries: Sequence[Entry], profiles: Collection[StoreId] = ()) -> None:
        self._entries, self._profiles = entries, profiles

    @cached_property
    def _by_stem(self) -> dict[str, list[Entry]]:
        holders = defaultdict(list)
        for entry in self._entries:
            for word in stems(entry.text):
                holders[word].append(entry)
        return holders

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._entries, self._profiles)

    @cached_property
    def _own_names(self) -> set[str]:
        """What the agents call the person."""
        texts = (_said(entry) for entry in self._entries if in_profile(entry, self._profiles))
        return {name_given(span.of(text)) for text in texts for span in facts(text)} - {""}

    def _as_the_users(self, fact: str) -> str:
        name, _, rest = fact.partition(" ")
        return f"User {rest}" if name in self._own_names else fact

    @cached_property
    def _hooks(self) -> Hooks:
        return Hooks(self._entries)

    def of(self, candidate: Candidate) -> Candidate:
        """With the copies that it lacks, and with the other facts that name the value that goes."""
        if not candidate.old or candidate.old.is_file:  # that a note is due for review makes no fact in it false
            return candidate
        if candidate.kind not in (Kind.CONTRADICTED, Kind.EXPIRED, Kind.CONFLICT):
            return self._hooks.completed(candidate) if candidate.kind is Kind.UNSUPPORTED else candidate
        taken = {entry.place for entry in (candidate.old, *candidate.twins, *candidate.witnesses)}
        taken |= {copy.entry.place for copy in candidate.copies if not _only_adds(copy, candidate)}
        texts: dict[Entry, str] = {}
        mentions: list[Entry] = []
        in_doubt: list[Entry] = []
        for change in self._changes(candidate):
            for entry, span in self._facts_near(change, taken):
                fact, alone = span.of(_said(entry)), standalone(_said(entry), span)
                meant = self._as_the_users(alone) if change.crosses_to(entry) else alone
                if not self._is_in_reach(candidate, change, entry, meant):
                    continue
                if self._is_copy(candidate, change, entry, meant):
                    is_sure = self._subject(entry, span, change.crosses_to(entry)) == change.subject
                    text, current = change.made_in(fact, entry), texts.get(entry, _said(entry))
                    if is_sure and MARK not in fact and text is not None and current.count(fact) == 1:
                        texts[entry] = splice(current, [(fact, text)])
                    else:
                        in_doubt.append(replace(entry, text=alone))
                elif change.is_named_in(fact):
                    # What another agent has noted of the person is worth a look, however much of it there is.
                    is_telling = entry.scope and in_profile(entry, self._profiles) and not is_hook(entry)
                    (in_doubt if is_telling else mentions).append(replace(entry, text=alone))
        better = {entry.place for entry in texts}
        copies = [
            *(c for c in candidate.copies if c.entry.place not in better),
            *(Copy(e, _framed(e, text, candidate)) for e, text in texts.items()),
        ]
        found = self._hooks.completed(replace(candidate, copies=copies, mentions=[]))
        settled = {
            entry.place
            for entry in (
                *found.mentions,
                *(c.entry for c in found.copies if c.entry.scope or _only_adds(c, candidate)),
            )
        }
        in_doubt, mentions = ([e for e in each if e.place not in settled] for each in (in_doubt, mentions))
        agents = Counter(entry.owner.agent for entry in mentions)
        few = [entry for entry in mentions if agents[entry.owner.agent] <= _MOST_MENTIONS]
        return replace(found, mentions=found.mentions + in_doubt[:_MOST_IN_DOUBT] + few)

    def _changes(self, candidate: Candidate) -> Iterator["_Change"]:
        if not (entry := candidate.old):
            return
        for old, new in fact_changes(candidate):
            said = replace(entry, text=_said(entry))
            span = max(facts(said.text), key=lambda span: overlap(span.of(said.text), old))
            subject = self._subject(entry, span, bool(entry.scope))
            old, new = (self._as_the_users(each) if entry.scope else each for each in (old, new))
            yield _Change(entry, old, new, standalone(said.text, span), subject)

    def _subject(self, entry: Entry, span: Span, by_name_too: bool) -> set[str]:
        found = self._subjects.of(replace(entry, text=_said(entry)), span)
        return set() if by_name_too and found & stems(" ".join(self._own_names)) else found

    def _facts_near(self, change: "_Change", taken: Collection[object]) -> Iterator[tuple[Entry, Span]]:
        near = (entry for word in sorted(change.stale or stems(change.old)) for entry in self._by_stem.get(word, ()))
        for entry in dict.fromkeys(near):
            if entry.place not in taken and (change.stale or change.crosses_to(entry)):
                yield from ((entry, span) for span in facts(_said(entry)))

    def _is_in_reach(self, candidate: Candidate, change: "_Change", entry: Entry, fact: str) -> bool:
        """A project's fact has copies only in that project, and in entries elsewhere that name it."""
        project, home = entry.owner.project, change.entry.owner.project
        home = home or next((evidence.project for evidence in candidate.said if evidence.project), "")
        if project == home or (candidate.is_personal and (not project or self._is_of_person(entry, fact))):
            return True
        if not project:
            return names_project(fact, home)
        return names_project(" ".join([change.alone, *(e.exchange for e in candidate.said)]), project)

    def _is_of_person(self, entry: Entry, fact: str) -> bool:
        return in_profile(entry, self._profiles) or is_of_person(fact)

    def _is_copy(self, candidate: Candidate, change: "_Change", entry: Entry, fact: str) -> bool:
        if not change.stale:
            return wording(fact) == wording(change.alone)
        if change.crosses_to(entry) and candidate.is_personal and self._is_of_person(entry, fact):
            is_own = in_profile(entry, self._profiles)
            is_alike = _says_the_same(fact, change.old, change.stale, entry)
            return is_alike or is_paraphrase(fact, change.old, change.values, is_own)
        # Beside a project's own notes, its name adds nothing.
        name = PurePath(entry.owner.project or change.entry.owner.project).name
        if change.crosses_to(entry) and change.entry.store != entry.store:
            told = stems(" ".join(evidence.quote for evidence in candidate.said)) or stems(change.old)
            if is_as_told(fact, change.old, change.values, told & stems(change.old) - change.values - stems(name)):
                return True
        fact, old = (" ".join(_without(name, text)) if name else text for text in (fact, change.old))
        stands_alone = (name and change.entry.owner != entry.owner) or not _needs_its_file(old, change.entry, entry)
        return bool(stands_alone) and _says_the_same(fact, old, change.stale, entry)


@dataclass(frozen=True)
class _Change:
    """One fact of a candidate's entry, before and after. `alone` is the old one with its labels."""

    entry: Entry
    old: str
    new: str
    alone: str
    subject: set[str]

    @cached_property
    def stale(self) -> set[str]:
        return stems(self.old) - stems(self.new)

    @cached_property
    def values(self) -> set[str]:
        return _particulars(self.old) & self.stale

    def is_named_in(self, fact: str) -> bool:
        """Whether it has the old value and not the new. A time or a version counts only whole: 07:30 isn't 09:30."""
        numbers = set(_NUMBER.findall(self.old)) - set(_NUMBER.findall(self.new))
        has_value = bool(self.values) and self.values <= stems(fact) and numbers <= set(_NUMBER.findall(fact))
        if not has_value or stems(self.new) <= stems(fact):
            return False
        # A name has no other forms ("flying" isn't Fly), and a weekday alone could be the day of anything.
        named = [word for word in words(self.old) if stem(word) in self.values and word not in WEEKDAYS]
        if not named:
            return bool(stems(self.alone) & stems(fact) - self.stale - _NO_NEW_SUBJECT)
        return {word.removesuffix("s") for word in named} <= {word.removesuffix("s") for word in words(fact)}

    def crosses_to(self, other: Entry) -> bool:
        """Each listed agent words and lays out a fact in its own way."""
        return bool(self.entry.scope or other.scope)

    def made_in(self, fact: str, entry: Entry) -> str | None:
        """A copy with this change made. None if that can't be done safely."""
        if _qualifies(fact, self.old, self.stale, self.crosses_to(entry)):
            return None
        if self.crosses_to(entry) and self.values and self.new:
            text = swapped(fact, values_changed(self.old, self.new))
            if not self.values & stems(text):
                return text
        return _reworded(fact, self.old, self.new)


def _only_adds(copy: Copy, candidate: Candidate) -> bool:
    """Whether another agent's copy would only get the news beside its old words, which code may do better."""
    return copy.entry.owner != candidate.owner and stems(copy.entry.text) <= stems(copy.text)


def _said(entry: Entry) -> str:
    return bare(entry.text) if entry.scope else entry.text


def _framed(entry: Entry, words: str, candidate: Candidate) -> str:
    """The entry's whole text. The title of an index line may name the value too."""
    if not entry.scope:
        return words
    text, start = with_bare(entry.text, words), bare_span(entry.text).start
    pairs = [pair for change in fact_changes(candidate) for pair in values_changed(*change)]
    gone = [(old, new) for old, new in pairs if not stems(old) <= stems(words)]
    return swapped(text[:start], gone) + text[start:] if "](" in text[:start] else text


def _without(name: str, text: str) -> list[str]:
    dropped = {*words(name), *_PROJECT_WORDS}
    return [word for word in text.split() if not (words(word) and dropped.issuperset(words(word)))]


def following(candidate: Candidate, text: str) -> list[Copy]:
    """The candidate's copies, once the person has given it other words. One that can't take those is left out."""
    if text == candidate.text or not candidate.old:
        return candidate.copies
    changes, copies = list(fact_changes(replace(candidate, text=text))), []
    if changes and changes == list(fact_changes(candidate)):
        return candidate.copies
    for copy in candidate.copies:
        words = _swapped_anew(copy, candidate, changes) if copy.entry.scope or candidate.old.scope else None
        words = words or _as_edited(copy, candidate, text) or _reworded_anew(copy, changes)
        if words is not None:
            copies.append(Copy(copy.entry, words))
        elif _still_agrees(copy, candidate, text):
            copies.append(copy)
    return copies


def _reworded_anew(copy: Copy, changes: Sequence[tuple[str, str]]) -> str | None:
    fact = next((old for old, _ in changed(copy.entry.text, copy.text) if old), "")
    if not (changes and fact and copy.entry.text.count(fact) == 1):
        return None
    reworded = _reworded(fact, *max(changes, key=lambda change: overlap(change[0], fact)))
    return None if reworded is None else splice(copy.entry.text, [(fact, reworded)])


def _as_edited(copy: Copy, candidate: Candidate, text: str) -> str | None:
    """Where the person changed only words that the proposal brings, the copy's wording takes the same edit."""
    old = candidate.old.text if candidate.old else ""
    pairs = [(candidate.text[hunk.start : hunk.end].strip(), hunk.text.strip()) for hunk in hunks(candidate.text, text)]
    brought = stems(candidate.text) - stems(old)
    pairs = [(before, after) for before, after in pairs if stems(before) & brought]
    if not (pairs and all(after for _, after in pairs) and _ends_the_same(candidate, text)):
        return None
    is_whole = all(swapped(copy.text, [pair]) != copy.text for pair in pairs)
    return swapped(copy.text, pairs) if is_whole and swapped(copy.entry.text, pairs) == copy.entry.text else None


def _still_agrees(copy: Copy, candidate: Candidate, text: str) -> bool:
    """Whether the person's words keep all that the copy's proposed wording takes from the proposal."""
    brought = (stems(copy.text) - stems(copy.entry.text)) & stems(candidate.text)
    return brought <= stems(text) and _ends_the_same(candidate, text)


def _ends_the_same(candidate: Candidate, text: str) -> bool:
    """Whether the person's words bring back nothing that the proposal ends, and deny nothing that it says."""
    ended = stems(candidate.old.text if candidate.old else "") - stems(candidate.text)
    return not ended & stems(text) and not flipped(text, candidate.text)


def _swapped_anew(copy: Copy, candidate: Candidate, changes: Sequence[tuple[str, str]]) -> str | None:
    """A copy in which only the value changed takes the person's value instead."""
    proposed, edited = ([p for c in each for p in values_changed(*c)] for each in (fact_changes(candidate), changes))
    is_same_value = [old for old, _ in proposed] == [old for old, _ in edited]
    return (
        swapped(copy.entry.text, edited) if is_same_value and swapped(copy.entry.text, proposed) == copy.text else None
    )


def new_facts(candidate: Candidate, text: str) -> str:
    """What the candidate tells that is new, given this wording, in words that can stand as an entry."""
    if not candidate.old:
        return text
    if candidate.kind not in (Kind.CONTRADICTED, Kind.CONFLICT):
        return ""
    before, after = bare(candidate.old.text), bare(text)
    held = {span.of(before) for span in facts(before)}
    news = [standalone(after, span) for span in facts(after) if span.of(after) not in held]
    return (after if len(news) == len(facts(after)) else "; ".join(news)).replace("**", "")


def additions_for(candidate: Candidate, text: str) -> list[Addition]:
    """The candidate's additions, once the person has given it other words."""
    if text == candidate.text:
        return candidate.additions
    fact = new_facts(candidate, text)
    return [replace(addition, text=addition.label + fact) for addition in candidate.additions if fact]


def fact_changes(candidate: Candidate) -> Iterator[tuple[str, str]]:
    """Each fact that it is about, before and after. One that a careless rewrite merely drops is not among them."""
    entry = _said(candidate.old) if candidate.old else ""
    text = bare(candidate.text) if candidate.old and candidate.old.scope else candidate.text
    meant = [stems(fact) for fact in candidate.outdated]
    for before, after in changed(entry, text):
        replacements = [span.of(after) for span in facts(after)]
        for fact in (span.of(before) for span in facts(before)):
            own = stems(fact)  # a meant fact comes with its label, which may be the longer part
            is_meant = any(2 * len(own & each) > len(each) or (len(own) > 1 and own <= each) for each in meant)
            if is_meant or candidate.is_housekeeping or len(facts(entry)) == 1:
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


def _qualifies(fact: str, old: str, stale: set[str], by_value: bool) -> bool:
    """In "Uses vim keybindings" the old value is part of another thing's name."""
    known, stale = stems(old) | _NO_NEW_SUBJECT, (_particulars(old) & stale if by_value else set()) or stale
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


def _particulars(text: str) -> set[str]:
    return stems(" ".join(PARTICULAR.findall(text)))
