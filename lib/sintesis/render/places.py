"""Saying where a change is made, in as few words as leave no doubt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from sintesis.records import HERMES, MEMORY, USER, Entry, Scope, StoreId, where
from sintesis.records.candidates import Addition, Candidate, Copy
from sintesis.records.changes import Step
from sintesis.records.report import Lost, Written
from sintesis.records.topics import is_hook, topic_of
from sintesis.text.difference import changes
from sintesis.text.index import INDEX
from sintesis.text.words import words
from sintesis.translation import Phrase


@dataclass(frozen=True)
class Note:
    """A copy of a fact, and the hooks of its note that only make the same change. No copy is the candidate itself."""

    copy: Copy | None
    hooks: Sequence[Entry] = ()

    @property
    def with_it(self) -> Phrase | None:
        kinds = {topic_of(hook) == hook.store for hook in self.hooks}
        if len(kinds) == 2:
            return Phrase("its description and index line")
        return Phrase("its description") if True in kinds else Phrase("its index line") if kinds else None


@dataclass(frozen=True)
class Namer:
    has_several_agents: bool = False

    def file(self, held: Entry | Candidate | Addition | Step | Lost | Written) -> str:
        """Other agents have a USER.md and a MEMORY.md too."""
        is_new = isinstance(held, Addition) or (isinstance(held, Candidate) and not held.old)
        if is_new and held.scope and held.scope.project and held.store.target == INDEX:
            return Phrase("{place}: a new note", place=str(held.scope))
        return self.store(held.store) if held.store in (USER, MEMORY) else held.where

    def store(self, store: StoreId, scope: Scope | None = None) -> str:
        return f"{HERMES}: {store.name}" if self.has_several_agents and store in (USER, MEMORY) else where(store, scope)

    def agents(self, places: Iterable[Entry | Candidate | Addition | Step]) -> list[str]:
        """Each agent once, as in "Claude Code (kiln, loom)". What is no agent's, or the only one's, is named itself."""
        found: dict[str, dict[str, None]] = {}
        for held in places:
            scope = held.old.scope if isinstance(held, Candidate) and held.old else held.scope
            scope = HERMES if self.has_several_agents and held.store in (USER, MEMORY) else scope
            found.setdefault(scope.agent.brand if scope else held.where, {})[scope.project if scope else ""] = None
        named: list[str] = []
        for name, projects in found.items():
            named += [name] * ("" in projects)
            if within := ", ".join(PurePath(project).name for project in projects if project):
                named.append(f"{name} ({within})")
        return named

    def elsewhere(self, candidate: Candidate) -> list[str]:
        """Where its fact stands besides in its own note."""
        own = topic_of(candidate.old) if candidate.old else candidate.store
        entries = [e for e in (*candidate.twins, *(copy.entry for copy in candidate.copies)) if topic_of(e) != own]
        near = [entry for entry in entries if self.agents([entry]) == self.agents([candidate])]
        names = (topic_of(entry).target if entry.store.is_note else entry.store.name for entry in near)
        return [*dict.fromkeys(names), *self.agents(entry for entry in entries if entry not in near)]


def by_note(candidate: Candidate) -> list[Note]:
    """A hook that changes other words than its note does is shown for itself."""
    own = [Copy(candidate.old, candidate.text)] if candidate.old else []
    bodies = [copy for copy in (*own, *candidate.copies) if not is_hook(copy.entry)]
    hooks: dict[int, list[Entry]] = {}
    shown = []
    for copy in candidate.copies:
        leaders = (body for body in bodies if is_hook(copy.entry) and _follows(copy, body))
        if leader := next(leaders, None):
            hooks.setdefault(id(leader), []).append(copy.entry)
        else:
            shown.append(copy)
    first = [Note(None, hooks[id(copy)]) for copy in own if id(copy) in hooks]
    return first + [Note(copy, hooks.get(id(copy), ())) for copy in shown]


def main_first(steps: Sequence[Step], store: StoreId | None) -> list[Step]:
    """Of the steps of one decision, less the hooks that go with a note. Those in the given store lead."""
    entries = [Entry(step.store, step.old or step.new or "", "", scope=step.scope) for step in steps]
    notes = {entry.store for entry in entries if not is_hook(entry)}
    kept = (s for s, entry in zip(steps, entries, strict=True) if not (is_hook(entry) and topic_of(entry) in notes))
    return sorted(kept, key=lambda step: step.store != store)


def _follows(hook: Copy, body: Copy) -> bool:
    if topic_of(hook.entry) != body.entry.store or bool(hook.text) != bool(body.text):
        return False
    return not hook.text or all(ours <= theirs for ours, theirs in zip(_words(hook), _words(body), strict=True))


def _words(copy: Copy) -> tuple[set[str], set[str]]:
    """Those that go, and those that come."""
    hunks = changes(copy.entry.text, copy.text)
    gone = {word for hunk in hunks for word in words(copy.entry.text[hunk.start : hunk.end])}
    return gone, {word for hunk in hunks for word in words(hunk.text)}
