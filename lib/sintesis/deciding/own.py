"""`add`, `edit` and `pin`: the person's own changes. They need no report, and pass through the same writer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sintesis.deciding.destinations import Destinations
from sintesis.deciding.meant import SameFact
from sintesis.deciding.sending import Sending
from sintesis.deciding.subjects import Subjects
from sintesis.errors import SintesisError, UsageError
from sintesis.records import MEMORY, USER, Entry, Fate, Scope, StoreId, fingerprint, where
from sintesis.records.candidates import Addition, Copy, Status
from sintesis.records.changes import Change, ChangeKind, Decision, Edit, Pin
from sintesis.records.notices.writing import Writing
from sintesis.state.candidates import Candidates
from sintesis.text.bare import bare, with_bare
from sintesis.text.facts import splice
from sintesis.text.personal import is_about_life
from sintesis.text.spans import Span
from sintesis.text.words import covers, find_quote, one_line, wording
from sintesis.writing.memory import Memory, read_memory
from sintesis.writing.summary import Changed, summarise
from sintesis.writing.trash import trash_for
from sintesis.writing.writer import Writer

_LISTED = 5


@dataclass(frozen=True)
class OwnChanges:
    """Each method returns None if memory was like that already."""

    writer: Writer
    candidates: Candidates
    folder: Path | None

    def add(
        self, text: str, target: str, dry_run: bool, also: Sequence[str] = (), everywhere: bool = False
    ) -> Changed | None:
        if not (text := text.strip()):
            raise UsageError("Give the text of the new entry.")
        memory = self._memory()
        sending = Sending(Destinations(self.writer.planner.stores), memory.entries)
        is_personal, recipients = target.lower() == USER or is_about_life(text), sending.recipients(also, everywhere)
        if sending.destinations.is_agent(target):
            places = sending.additions(text, is_personal, [sending.destinations.named(target), *recipients])
        elif target.lower() in (USER, MEMORY) and memory.stores.agents and not memory.stores.of_agents:
            # Hermes's words for its two files mean the same of the first agent in use.
            places = sending.additions(text, is_personal, [Scope(sending.destinations.agents[0]), *recipients])
        else:
            named = self._store_named(target, text, memory)
            is_held = any(entry.store == named.store and covers(entry.text, text) for entry in memory.entries)
            others = [each for each in recipients if not each.sees(named.owner)]
            places = [named] * (not is_held) + sending.additions(text, is_personal, others)
        return self._write("add", [Edit("", place.store, text) for place in places], dry_run) if places else None

    def _store_named(self, target: str, text: str, memory: Memory) -> Addition:
        """An agent's note goes by its path, since many have the same name."""
        stores = self.writer.planner.stores
        places = {store.id.target: Addition(store.id, text) for store in stores.of_agents if store.is_offered}
        places |= {file.target: Addition(file.store, text) for file in memory.notes if not file.scope}
        by_path = {str(file.store): Addition(file.store, text, file.scope) for file in memory.notes}
        if not (place := places.get(target) or places.get(target.lower()) or by_path.get(target)):
            remedy = f"Give --target one of: {one_line(', '.join([*stores.agents, *places]), 300)}"
            raise SintesisError(f"There is no target “{one_line(target, 40)}” that is in use.", remedy)
        return place

    def edit(self, words: str, text: str | None, to: str | None, dry_run: bool, within: str = "") -> Changed | None:
        """Put `text` in the entry's place, or `to` in the place of the words. Other agents' copies change with it."""
        if (text is None) == (to is None):
            raise UsageError("Give --to for those words alone, or --text for the whole entry.")
        memory, found = self._memory(), self.find(words, within)
        alike = found[:1] if any(entry.scope for entry in found) else found
        made = [Copy(entry, _edited(entry, words, text, to)) for entry in self._about_one_subject(alike)]
        if memory.stores.agents:
            copies = SameFact(memory, self._within(memory, within)).following(made[0].entry, made[0].text)
            made += [copy for copy in copies if all(copy.entry.place != own.entry.place for own in made)]
        edits = [Edit("", copy.entry.store, copy.text, copy.entry, Fate.EDITED, Writing.EDITED()) for copy in made]
        return self._write("edit", edits, dry_run)

    def pin(self, words: str, is_on: bool, dry_run: bool, within: str = "") -> Changed | None:
        """What code has proposed against the entry lapses with the same change."""
        stores = self.writer.planner.stores
        with self.writer.changing():
            if not (entries := [entry for entry in self.find(words, within) if entry.is_pinned != is_on]):
                return None
            pins = [Pin(entry.store, fingerprint(stores[entry.store].find(entry) or ""), is_on) for entry in entries]
            undecided = self.candidates.having(Status.OPEN, Status.WAITING) if is_on else []
            places = {entry.place for entry in entries}
            against = [c for c in undecided if c.is_housekeeping and any(p.entry.place in places for p in c.places)]
            lapses = [Decision(c.number or 0, self.candidates.status(c), Status.LAPSED) for c in against]
            summary = f"{'pin' if is_on else 'unpin'} “{one_line(entries[0].text, 80)}” in {entries[0].where}"
            return self._apply(set(), lambda: Change("pin", summary, decisions=lapses, pins=pins), dry_run)

    def find(self, words: str, within: str = "") -> list[Entry]:
        """The one entry that holds the words, and after it any copies of its fact that hold them too."""
        if not words.strip():
            raise UsageError("Give a few words of the entry.")
        memory = self._memory()
        entries = self._within(memory, within)
        found = [entry for entry in entries if find_quote(words, entry.text)]
        whole = [entry for entry in found if wording(bare(entry.text) if entry.scope else entry.text) == wording(words)]
        if not (found := whole or found):
            remedy = "Give words that stand together in it. `sintesis digest` lists the entries."
            raise SintesisError(f"No entry holds “{one_line(words, 80)}”. Nothing was changed.", remedy)
        if not (has_agents := any(entry.scope for entry in found)) and all(_read_alike(e, found[0]) for e in found):
            return found
        if has_agents and (lead := SameFact(memory, entries).lead(found, words)):
            return [lead, *(entry for entry in found if entry is not lead)]
        listed = "".join(f"\n  {entry.where}: {one_line(entry.text, 100)}" for entry in found[:_LISTED])
        problem = f"{len(found):,} entries hold “{one_line(words, 80)}”. Nothing was changed.{listed}"
        narrow = ", or add --in AGENT or --in AGENT:PROJECT" if len({entry.owner for entry in found}) > 1 else ""
        raise SintesisError(problem, f"Give more words of the one that you mean{narrow}.")

    def _within(self, memory: Memory, name: str) -> list[Entry]:
        if not name:
            return memory.entries
        scope = Destinations(memory.stores).named(name)
        return [e for e in memory.entries if e.owner.agent is scope.agent and scope.project in ("", e.owner.project)]

    def _about_one_subject(self, entries: list[Entry]) -> list[Entry]:
        """The same line may stand under several people's names. Then only the user's own is meant."""
        subjects = Subjects(self._memory().entries)
        about = [subjects.of(entry, Span(0, len(entry.text))) for entry in entries]
        if any(each != about[0] for each in about):
            entries = [entry for entry, subject in zip(entries, about, strict=True) if not subject]
        if not entries or any(entry.may_hide_another_secret_than(entries[0]) for entry in entries):
            problem = "Several entries read the same, and may be about different things. Nothing was changed."
            raise SintesisError(problem, "Edit the one that you mean in its file.")
        return entries

    def _memory(self) -> Memory:
        return read_memory(self.writer.planner.stores, self.writer.journal.ledger, self.folder)

    def _write(self, kind: ChangeKind, edits: Sequence[Edit], dry_run: bool) -> Changed | None:
        def planned() -> Change:
            store, planner = edits[0].store, self.writer.planner
            plan, summary = planner.plan(edits), f"{kind} in {where(store, planner.stores.scope_of(store))}"
            trash = trash_for(plan.rewrites, plan.steps, summary, time.time())
            return Change(kind, summary, plan.steps, plan.rewrites, trash=trash)

        with self.writer.changing():
            return self._apply({edit.store for edit in edits}, planned, dry_run) if planned().steps else None

    def _apply(self, touches: set[StoreId], planned: Callable[[], Change], dry_run: bool) -> Changed:
        return summarise(planned() if dry_run else self.writer.apply(touches, planned), self.writer.planner.stores)


def _read_alike(first: Entry, second: Entry) -> bool:
    return wording(first.text) == wording(second.text)


def _edited(entry: Entry, words: str, text: str | None, to: str | None) -> str:
    """A list's mark and an agent's comment are no part of what the person rewrites."""
    if to is None:
        text = (text or "").strip()
        return with_bare(entry.text, text) if entry.scope and bare(text) == text else text
    said = bare(entry.text) if entry.scope and find_quote(words, bare(entry.text)) else entry.text
    try:
        new = splice(said, [(find_quote(words, said) or "", to)])
    except ValueError as error:
        raise SintesisError(f"That can't be edited: {error}.", "Give more words, or use --text.") from error
    return new if said == entry.text else with_bare(entry.text, new)
