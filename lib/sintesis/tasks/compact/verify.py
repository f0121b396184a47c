"""Checking a model's rewrites for `compact`: shorter, and with every distinct fact still there."""

from collections.abc import Mapping, Sequence
from typing import Any

from sintesis.records import Entry
from sintesis.records.candidates import Candidate, Category, Discarded, Kind, Refused
from sintesis.records.notices import Words
from sintesis.records.notices.compact import Compact
from sintesis.records.notices.refusal import Refusal
from sintesis.secrets.redact import MARK
from sintesis.tasks.proposals import Item, check_each, entry_named, text_of
from sintesis.tasks.rot.layout import is_structure
from sintesis.text import entry_file
from sintesis.text.claims import adds_negation, lost_in_rewrite, unsupported
from sintesis.text.facts import lost
from sintesis.text.facts.outline import lead_of
from sintesis.text.index import INDEX_LINE
from sintesis.text.words import one_line, stems


def verify_merges(answered: Sequence[Any], entries: Mapping[str, Entry]) -> tuple[list[Candidate], list[Discarded]]:
    merges: list[Candidate] = []
    return merges, check_each(answered, lambda item: merges.append(_merge(item, entries)), Category.COMPACT)


def _merge(item: Item, entries: Mapping[str, Entry]) -> Candidate:
    refs = item.get("entries") or [item.get("entry")]
    named = list(dict.fromkeys(entry_named(ref, entries) for ref in (refs if isinstance(refs, list) else [refs])))
    text, originals = text_of(item, "text"), [entry.text for entry in named]
    if not text:
        raise Refused(Refusal.NO_TEXT())
    if len({entry.store if entry.store.is_note else "" for entry in named}) > 1:
        raise Refused(Compact.MOVES())
    if line := INDEX_LINE.match(originals[0]) if named[0].store.is_note else None:
        text = text if lead_of(text) else lead_of(originals[0]) + text
        if named[1:] or "\n" in text or not (new := INDEX_LINE.match(text)) or new["file"] != line["file"]:
            raise Refused(Compact.LINK())
    elif any(map(is_structure, named)):
        raise Refused(Compact.HEADING())
    if named[0].store.is_note and not lead_of(text):
        text = lead_of(originals[0]) + text
    if any(MARK in original for original in originals):
        raise Refused(Compact.SECRET())
    if len(text) >= len(entry_file.join(originals)):
        raise Refused(Compact.NO_SHORTER())
    if missing := lost_in_rewrite(originals, text):
        raise Refused(Compact.LOSES(particulars=one_line(", ".join(missing), 200)))
    if extra := unsupported(text, originals):
        raise Refused(Compact.ADDS(particulars=one_line(", ".join(extra), 200)))
    if adds_negation(originals, text):
        raise Refused(Compact.ADDS_NEGATION())
    kept = stems(text)
    if dropped := next((entry for entry in originals if _is_dropped(entry, kept)), None):
        raise Refused(Compact.ENTRY_GONE(text=one_line(dropped, 80)))
    clauses = [clause for entry in originals for clause in lost(entry, text)]
    warnings: list[Words] = [Compact.CLAUSE_GONE(text=one_line(c, 120)) for c in clauses if _is_dropped(c, kept)]
    reason = Compact.SHORTER()
    return Candidate(
        Category.COMPACT, Kind.MERGE, named[0].store, text, named[0], reason, also=named[1:], warnings=warnings
    )


def _is_dropped(text: str, kept: set[str]) -> bool:
    return bool(own := stems(text)) and own.isdisjoint(kept)
