"""Working out what a set of edits would do to memory as it is now. Every check is here, before any write."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sintesis.agents.store import Store
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.records import Fate, StoreId
from sintesis.records.changes import Change, Edit, Plan, Step
from sintesis.records.notices import Notice
from sintesis.records.notices.writing import Writing
from sintesis.secrets.redact import MARK
from sintesis.secrets.redactor import Redactor
from sintesis.text.cutting import statements
from sintesis.text.words import one_line, printable


@dataclass(frozen=True)
class Planner:
    stores: Stores
    redactor: Redactor

    def unwritable(self, store: StoreId, text: str) -> Notice | None:
        """Why this text can't be an entry, if it can't."""
        if MARK in text:
            return Writing.MARKED(mark=MARK)
        if self.redactor(text) != text:
            return Writing.SECRET()
        return Writing.CONTROL() if printable(text) != text else self.stores[store].vet(text)

    def plan(self, edits: Sequence[Edit], check_words: bool = True, check_room: bool = True) -> Plan:
        by_store: dict[Store, list[Edit]] = defaultdict(list)
        # What leaves goes first, to make room for what comes.
        for edit in sorted(edits, key=lambda edit: edit.old is None):
            by_store[self.stores[edit.store]].append(self._with_checked_words(edit) if check_words else edit)
            self._require_entries(edit)
        plans = [store.plan(its_edits) for store, its_edits in by_store.items()]
        order = {(edit.label, edit.store): position for position, edit in enumerate(edits)}

        def place(step: Step) -> tuple[bool, bool, int]:
            position = order.get((step.label, step.store), len(edits))
            return position == len(edits) or (step.as_file and not step.new), not step.old, position

        rewrites = [rewrite for plan in plans for rewrite in plan.rewrites]
        for rewrite in rewrites if check_room else []:
            self.stores[rewrite.store].check_room(rewrite)
        return Plan(sorted((step for plan in plans for step in plan.steps), key=place), rewrites)

    def revert(self, change: Change, reason: str, strict: bool = True) -> Plan:
        steps = [step.reversed(reason) for step in reversed(change.steps)]
        plans = [store.revert(part, strict) for store, part in self.divide(Plan(steps, change.rewrites)).items()]
        order = [(step.label, step.store) for step in steps]
        effective = sorted((s for plan in plans for s in plan.steps), key=lambda s: order.index((s.label, s.store)))
        return Plan(effective, [rewrite for plan in plans for rewrite in plan.rewrites])

    def divide(self, plan: Plan) -> dict[Store, Plan]:
        """Each store's part. Files come first, since a database's commit is the harder to take back."""
        parts: dict[Store, Plan] = defaultdict(Plan)
        for rewrite in plan.rewrites:
            parts[self.stores[rewrite.store]].rewrites.append(rewrite)
        for step in plan.steps:
            parts[self.stores[step.store]].steps.append(step)
        return parts

    def _require_entries(self, edit: Edit) -> None:
        for entry in filter(None, [None if edit.if_present else edit.old, edit.relies_on]):
            if self.stores[entry.store].find(entry) is None:
                raise SintesisError(
                    f"{edit.label}: this entry of {entry.store.name} has changed since the report: "
                    f"“{one_line(entry.text, 200)}”. Nothing was changed.",
                    f"Untick {edit.label} or reject it, and ratify the rest. "
                    "The next report starts from memory as it is now.",
                )

    def _with_checked_words(self, edit: Edit) -> Edit:
        """A report shows a cut entry redacted. Its sentences that stay are written as they were, secrets and all."""
        text = new_words = edit.text
        if edit.fate is Fate.FORGOTTEN and edit.old and MARK in text:
            for stored in map(str.strip, statements(self.stores[edit.store].find(edit.old) or "")):
                if MARK in (shown := self.redactor(stored)):
                    text, new_words = text.replace(shown, stored, 1), new_words.replace(shown, "", 1)
        if why := self.unwritable(edit.store, new_words):
            raise SintesisError(
                f"{edit.label} can't be written as it stands: {why}. Nothing was changed.",
                f'Give it other words: edit the report, or run `sintesis ratify {edit.label} --text "…"`.',
            )
        return replace(edit, text=text)
