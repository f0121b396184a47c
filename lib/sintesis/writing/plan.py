"""Working out what a set of edits would do to memory as it is now. Every check is here, before any write."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sintesis.agents.store import Store
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.records import Entry, Scope, StoreId, fingerprint
from sintesis.records.changes import Change, Edit, Plan, Step
from sintesis.records.notices import Notice
from sintesis.records.notices.writing import Writing
from sintesis.secrets.marks import with_secrets
from sintesis.secrets.redact import MARK
from sintesis.secrets.redactor import Redactor
from sintesis.state.journal import Journal
from sintesis.text.rewording import carried, still_to_make
from sintesis.text.words import one_line, printable
from sintesis.translation import Phrase


@dataclass(frozen=True)
class Planner:
    stores: Stores
    redactor: Redactor
    journal: Journal

    def unwritable(self, store: StoreId, text: str, old: str = "") -> Notice | None:
        """Why this text can't be an entry, if it can't. A secret that stays from the `old` text is no obstacle."""
        if MARK in with_secrets(text, old, old.replace(MARK, "*")):
            return Writing.MARKED(mark=MARK)
        if self.redactor(text) != text:
            return Writing.SECRET()
        return Writing.CONTROL() if printable(text) != text and printable(old) == old else self.stores[store].vet(text)

    def reworded_since(self, entry: Entry) -> tuple[str, str] | None:
        """For an entry that only our own changes have reworded: its stored text then, and now."""
        key, first, change = entry.key, None, 0
        while step := self.journal.archive.rewording(entry.store, key, after=change):
            change, old, new = step
            key, first = fingerprint(new), first or old
            if self.stores[entry.store].find(replace(entry, key=key)):
                return first, new
        return None

    def is_overtaken(self, edit: Edit) -> bool:
        """Whether its entry has gone, or has changed so that the edit can't be made."""
        try:
            self._on_stored_text(replace(edit, if_present=False), check_words=False)
        except SintesisError:
            return True
        return False

    def plan(self, edits: Sequence[Edit], check_words: bool = True, check_room: bool = True) -> Plan:
        by_store: dict[Store, list[Edit]] = defaultdict(list)
        edits = [edit for edit in edits if not (edit.if_present and self._is_out_of_reach(edit))]
        current = [(edit, self._on_stored_text(edit, check_words)) for edit in edits]
        edits = _joined([now for edit, now in current if not _is_made(edit, now)])
        # What leaves goes first, to make room for what comes.
        for edit in sorted(edits, key=lambda edit: edit.old is None):
            by_store[self.stores.holding(edit.store, edit.old.depth if edit.old else 0)].append(edit)
        plans = [store.plan(its_edits) for store, its_edits in by_store.items()]
        order = {(edit.label, edit.store): position for position, edit in enumerate(edits)}
        first = {label: position for (label, _), position in reversed(order.items())}

        def place(step: Step) -> tuple[bool, bool, int]:
            # A new fact's form may take further files, which no edit names.
            formed = first.get(step.label, len(edits)) if step.label else len(edits)
            position = order.get((step.label, step.store), formed)
            return position == len(edits) or (step.as_file and not step.new), not step.old, position

        rewrites = [rewrite for plan in plans for rewrite in plan.rewrites]
        for store, plan in zip(by_store, plans, strict=True) if check_room else []:
            store.check_plan(plan)
        return Plan(sorted((step for plan in plans for step in plan.steps), key=place), rewrites)

    def require_listed(self, scopes: Iterable[Scope | None]) -> None:
        """An agent that has been taken out of config.toml is not written, whatever an earlier report or change says."""
        if agent := next((scope.agent for scope in scopes if scope and scope.agent not in self.stores.agents), None):
            raise SintesisError(
                Phrase("{agent} is no longer listed in config.toml. Nothing was changed.", agent=agent.brand),
                Phrase("To change its memory, list it again: sintesis init --agent {name}", name=agent.value),
            )

    def revert(self, change: Change, reason: str, strict: bool = True) -> Plan:
        self.require_listed(step.scope for step in change.steps if strict)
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

    def _is_out_of_reach(self, edit: Edit) -> bool:
        """Whether it was for an agent's note that is no listed agent's now."""
        return bool(edit.owner) and not self.stores.owner(edit.store)

    def _on_stored_text(self, edit: Edit, check_words: bool) -> Edit:
        """The edit with the entry's secrets back in its text, and on top of our changes to the entry's other facts."""
        if self._is_out_of_reach(edit):
            self.require_listed([edit.owner])
            raise SintesisError(
                Phrase("{path} is not among an agent's memory now. Nothing was changed.", path=edit.store),
                Phrase("`sintesis doctor` shows where it is. If it has moved: sintesis run --again"),
            )
        if check_words and (why := self.unwritable(edit.store, edit.text, edit.old.text if edit.old else "")):
            how = Phrase(
                'Give it other words: edit the report, or run `sintesis ratify {id} --text "…"`.', id=edit.label
            )
            raise SintesisError(
                Phrase(
                    "{id} can't be written as it stands: {why}. Nothing was changed.",
                    id=edit.label or Phrase("That"),
                    why=why,
                ),
                how if edit.label else Phrase("Give it other words."),
                reply=("edit", edit.label.partition(" ")[0]),
            )
        if edit.relies_on and self.stores[edit.relies_on.store].find(edit.relies_on) is None:
            raise _changed(edit, edit.relies_on)
        if not edit.old:
            return edit
        stored = self.stores[edit.store].find(edit.old)
        if texts := self.reworded_since(edit.old) if stored is None else (stored, stored):
            text = with_secrets(edit.text, edit.old.text, texts[0])
            if MARK in text and check_words and MARK not in texts[0]:
                raise _changed(edit, edit.old)
            if check_words and self._unmasks(edit, texts[0], text):
                raise SintesisError(
                    Phrase(
                        "{id} would leave a secret without the words that mark it as one, so it could no longer be "
                        "hidden. Nothing was changed.",
                        id=edit.label or Phrase("That"),
                    ),
                    Phrase("Keep its label, or take the secret out too."),
                )
            if (current := carried(texts[0], text, texts[1])) is None:
                current = carried(texts[0], still_to_make(texts[0], text, texts[1]), texts[1])
            if current is not None:
                key = fingerprint(texts[1]) if stored is None else edit.old.key
                return replace(edit, text=current, old=replace(edit.old, text=texts[1], key=key))
        if edit.if_present:
            return edit
        raise _changed(edit, edit.old)

    def _unmasks(self, edit: Edit, before: str, after: str) -> bool:
        """A password that is an ordinary word is known only by its label."""
        if not edit.old or MARK not in edit.text or self.redactor(before) != edit.old.text:
            return False
        return self.redactor(after).count(MARK) < edit.text.count(MARK)


def _is_made(asked: Edit, now: Edit) -> bool:
    """Whether another change has made this one since it was asked for."""
    return bool(asked.old and now.old and asked.old.key != now.old.key and now.text == now.old.text)


def _joined(edits: Sequence[Edit]) -> list[Edit]:
    """Edits to different facts of one entry become one."""
    joined: list[Edit] = []
    first_at: dict[object, int] = {}
    for edit in edits:
        position = first_at.setdefault((edit.old.place, edit.fate), len(joined)) if edit.old else len(joined)
        first = joined[position] if position < len(joined) else None
        if (
            first
            and edit.old
            and first.text != edit.text
            and (text := carried(edit.old.text, edit.text, first.text)) is not None
        ):
            label, quote = " ".join(dict.fromkeys([*first.label.split(), edit.label])), f"{first.quote} … {edit.quote}"
            joined[position] = replace(
                first, text=text, label=label, quote=quote.strip(" …"), dropped=first.dropped + edit.dropped
            )
        else:
            joined.append(edit)
    return joined


def _changed(edit: Edit, entry: Entry) -> SintesisError:
    return SintesisError(
        Phrase(
            "{id}: this entry of {store} has changed since the report: “{text}”. Nothing was changed.",
            id=edit.label,
            store=entry.where,
            text=one_line(entry.text, 200),
        ),
        Phrase(
            "Untick {id} or reject it, and ratify the rest. The next report starts from memory as it is now.",
            id=edit.label,
        ),
        reply=("no", edit.label),
    )
