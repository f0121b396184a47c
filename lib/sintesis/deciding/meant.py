"""Which entries a person means by a few words, where several agents hold one fact in wordings of their own."""

from collections.abc import Sequence
from dataclasses import replace

from sintesis.deciding.copies import Copies
from sintesis.deciding.topics import in_profile, profiles_among
from sintesis.records import Entry
from sintesis.records.candidates import Candidate, Category, Copy, Kind
from sintesis.records.topics import is_hook
from sintesis.text.bare import bare
from sintesis.text.facts import changed, facts
from sintesis.text.personal import is_about_life
from sintesis.text.words import find_quote
from sintesis.writing.memory import Memory

_ANOTHER_VALUE = "Zzyzx"


class SameFact:
    """`entries` are those that may be changed: all of memory, or one agent's part."""

    def __init__(self, memory: Memory, entries: Sequence[Entry]) -> None:
        owners, self._profiles = {entry.owner for entry in entries}, profiles_among(memory.notes.values())
        descriptions = [entry for entry in memory.descriptions if entry.scope in owners]
        self._copies = Copies([*entries, *descriptions], self._profiles)

    def lead(self, found: Sequence[Entry], words: str) -> Entry | None:
        """The entry whose change all the others would follow. None if they hold different facts."""
        for entry in sorted(found, key=is_hook)[:5]:
            trial = entry.text.replace(find_quote(words, entry.text) or words, _ANOTHER_VALUE)
            following = {entry.place, *(copy.entry.place for copy in self.following(entry, trial))}
            if following.issuperset(other.place for other in found):
                return entry
        return None

    def following(self, entry: Entry, text: str) -> list[Copy]:
        """What becomes of the other entries that hold a fact which this text changes."""
        outdated = [span.of(old) for old, _ in changed(bare(entry.text), bare(text)) for span in facts(old)]
        is_personal = any(map(is_about_life, outdated)) or in_profile(entry, self._profiles)
        change = Candidate(Category.STALE, Kind.CONTRADICTED, entry.store, text, entry, outdated=outdated)
        return self._copies.of(replace(change, is_personal=is_personal)).copies
