"""Whom a fact such as "Lives in Leeds" is about. It takes its subject from the words around it."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePath

from sintesis.deciding.topics import in_profile
from sintesis.records import USER, Entry, StoreId
from sintesis.records.topics import is_hook, topic_of
from sintesis.text.facts import facts
from sintesis.text.languages import any_of, word_set
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, stems, words

_OTHER_PEOPLE, _OWN_TITLES = word_set("relatives"), word_set("own_titles")
_PREDICATE = re.compile(rf"\W*+(?:{any_of('before_predicate')} ){{0,3}}{any_of('predicates')}\b", re.IGNORECASE)
_VERB = re.compile(rf" {any_of('predicates')}\b")
_HEADING = re.compile(r"#{1,6} ")


class Subjects:
    def __init__(self, entries: Sequence[Entry], profiles: Collection[StoreId] = ()) -> None:
        """The entries of a note come in its order."""
        self._titles: dict[object, str] = {}
        self._in_profile: set[object] = set()
        headings = {}
        for entry in (entry for entry in entries if entry.store.is_note):
            if _HEADING.match(entry.text):
                headings[entry.store] = entry.text
            self._titles[entry.place] = headings.get(entry.store) or PurePath(entry.store).stem.replace("_", " ")
            if is_hook(entry):
                self._titles[entry.place] = PurePath(topic_of(entry)).stem.replace("_", " ")
            if in_profile(entry, profiles):
                self._in_profile.add(entry.place)
            # A profile is the person's, as is what an agent loads everywhere. A lower heading may bring in another.
            is_own = entry.place in self._in_profile or (entry.scope and not entry.scope.project)
            if is_own and not (title := self._titles[entry.place]).startswith("##"):
                self._titles[entry.place] = title if _OTHER_PEOPLE.intersection(words(title)) else "user"

    def of(self, entry: Entry, span: Span) -> set[str]:
        """The stems of the nearest words that may give the fact a subject. None means that it is the user's own."""
        fact = span.of(entry.text)
        if "user" in words(fact):
            return set()
        has_none, is_own_file = bool(_PREDICATE.match(fact)), entry.store == USER or entry.place in self._in_profile
        for earlier in (each.of(entry.text) for each in reversed(facts(entry.text)) if each.end <= span.start):
            if "user" in words(earlier):
                return set()
            if not _PREDICATE.match(earlier) and _may_be_a_subject(earlier, is_own_file, has_none):
                return stems(earlier)
        title = self._titles.get(entry.place, "")
        named = {word for word in words(title) if word not in FILLERS}
        is_own = named & _OWN_TITLES or stems(title) & stems(fact)
        return stems(title) if named & _OTHER_PEOPLE or (has_none and not is_own) else set()


def _may_be_a_subject(earlier: str, is_own_file: bool, is_needed: bool) -> bool:
    if _OTHER_PEOPLE.intersection(words(earlier)):
        return is_needed or not _OTHER_PEOPLE.isdisjoint(words(earlier)[:2])
    # The user's own file is about them, unless a sentence brings in someone else: "Carl is a plumber".
    is_someone_else = bool(_VERB.search(earlier)) and _OWN_TITLES.isdisjoint(words(earlier)[:1])
    return is_needed and (is_someone_else or (not is_own_file and len(words(earlier)) > 1))
