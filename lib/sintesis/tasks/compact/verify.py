"""Checking a model's rewrites for `compact`: shorter, and with every distinct fact still there."""

from collections.abc import Mapping, Sequence
from typing import Any

from sintesis.records import Entry, in_folder
from sintesis.records.candidates import Candidate, Discarded, Kind, Refused
from sintesis.secrets.redact import MARK, redact
from sintesis.tasks.proposals import Item, check_each, entry_named, text_of
from sintesis.tasks.rot import is_structure
from sintesis.text import entry_file
from sintesis.text.claims import adds_negation, lost_in_rewrite, unsupported
from sintesis.text.cutting import items, lead_of, statements
from sintesis.text.words import one_line, stems


def verify_merges(answered: Sequence[Any], entries: Mapping[str, Entry]) -> tuple[list[Candidate], list[Discarded]]:
    merges: list[Candidate] = []
    return merges, check_each(answered, lambda item: merges.append(_merge(item, entries)), "M")


def _merge(item: Item, entries: Mapping[str, Entry]) -> Candidate:
    refs = item.get("entries") or [item.get("entry")]
    named = list(dict.fromkeys(entry_named(ref, entries) for ref in (refs if isinstance(refs, list) else [refs])))
    text, originals = redact(text_of(item, "text")), [entry.text for entry in named]
    if not text:
        raise Refused("it has no text")
    if len({entry.store if in_folder(entry.store) else "" for entry in named}) > 1:
        raise Refused("it would move a fact out of its file")
    if any(map(is_structure, named)):
        raise Refused("it would rewrite a heading")
    if in_folder(named[0].store) and not lead_of(text):
        text = lead_of(originals[0]) + text
    if any(MARK in original for original in originals):
        raise Refused("an entry holds a secret, which a rewrite would lose")
    if len(text) >= len(entry_file.join(originals)):
        raise Refused("it is no shorter")
    if lost := lost_in_rewrite(originals, text):
        raise Refused(f"it loses {one_line(', '.join(lost), 200)}")
    if extra := unsupported(text, originals):
        raise Refused(f"it adds {one_line(', '.join(extra), 200)}")
    if adds_negation(originals, text):
        raise Refused("it adds a negation")
    kept = stems(text)
    if dropped := next((entry for entry in originals if _is_dropped(entry, kept)), None):
        raise Refused(f"nothing is left of “{one_line(dropped, 80)}”")
    clauses = [clause for entry in originals for sentence in statements(entry) for clause in items(sentence)]
    warnings = [f"No word is left of “{one_line(clause, 120)}”" for clause in clauses if _is_dropped(clause, kept)]
    reason = "Shorter, with every name, number, date, path and negation kept."
    return Candidate("M", Kind.MERGE, named[0].store, text, named[0], reason, also=named[1:], warnings=warnings)


def _is_dropped(text: str, kept: set[str]) -> bool:
    return bool(own := stems(text)) and own.isdisjoint(kept)
