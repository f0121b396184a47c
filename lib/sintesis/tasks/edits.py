"""The text that a model's B would leave of an entry, and the other facts that would go with the change."""

from dataclasses import replace

from sintesis.records import MARK, Entry
from sintesis.records.candidates import Candidate, Kind, Refused
from sintesis.records.notices.refusal import Refusal
from sintesis.records.notices.stale import Stale
from sintesis.tasks.proposals import Item, text_of
from sintesis.text.facts import facts, lost, splice
from sintesis.text.losses import losses
from sintesis.text.replies import put_to_the_user
from sintesis.text.words import find_quote, one_line, printable

_MOST_EDITS = 20


def new_text(item: Item, old: Entry) -> tuple[str, int]:
    """The whole entry afterwards, and in how many places the item says that it changes."""
    edits = item.get("edits")
    if not edits and (edits is None or item.get("text")):
        return text_of(item, "text"), 1
    edits = [edits] if isinstance(edits, dict) else edits
    if not (isinstance(edits, list) and 0 < len(edits) <= _MOST_EDITS and all(map(_is_edit, edits))):
        raise Refused(Refusal.NOT_EDITS())
    pairs = []
    for edit in edits:
        text_of(edit, "new")
        # A chat page may change quotation marks and spacing, as it does in a quote.
        words = edit["old"] if edit["old"] in old.text else find_quote(edit["old"], old.text) or edit["old"]
        pairs.append((words, printable(edit["new"] or "")))
    try:
        text = splice(old.text, list(dict.fromkeys(pairs)))
    except ValueError as error:
        raise Refused(Refusal.BAD_EDIT(why=error.args[0])) from error
    return text.rstrip() if old.store.is_note else text.strip(), len(pairs)


def with_losses(candidate: Candidate, edits: int) -> Candidate:
    """Note which facts it is about, and name any others that would go in a Check line."""
    if not candidate.old:
        return candidate
    old, witnesses = candidate.old.text, [entry.text for entry in candidate.witnesses]
    meant: list[str] = []
    if candidate.kind is Kind.DUPLICATE:
        others = lost(old, "\n".join([candidate.text, *witnesses]))
        if all(map(candidate.old.may_hide_another_secret_than, candidate.witnesses)):
            hidden = [span.of(old) for span in facts(old) if MARK in span.of(old)]
            others = list(dict.fromkeys([*others, *(fact for fact in hidden if fact not in candidate.text)]))
    else:
        grounds = " ".join(f"{put_to_the_user(evidence.agent)[0]} {evidence.quote}" for evidence in candidate.evidence)
        meant, others = losses(old, candidate.text, grounds, edits, is_expiry=candidate.kind is Kind.EXPIRED)
    named = [Stale.GOES_TOO(facts=", ".join(f"“{one_line(fact, 200)}”" for fact in others))] if others else []
    return replace(candidate, outdated=meant, dropped=others, warnings=[*named, *candidate.warnings])


def _is_edit(edit: object) -> bool:
    return isinstance(edit, dict) and isinstance(edit.get("old"), str) and "new" in edit
