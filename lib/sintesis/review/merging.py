"""Checking a model's rewrites for `compact`: shorter, and with every distinct fact still there."""

from collections.abc import Mapping, Sequence
from typing import Any

from sintesis.digest.redact import MARK, redact
from sintesis.hermes import entry_file
from sintesis.language.claims import adds_negation, lost_in_rewrite, unsupported
from sintesis.language.words import one_line, stems
from sintesis.records import Entry
from sintesis.review.candidates import Candidate, Discarded, Kind, Refused
from sintesis.review.proposals import Item, check_each, entry_named, text_of


def verify_merges(items: Sequence[Any], entries: Mapping[str, Entry]) -> tuple[list[Candidate], list[Discarded]]:
    merges: list[Candidate] = []
    return merges, check_each(items, lambda item: merges.append(_merge(item, entries)), "M")


def _merge(item: Item, entries: Mapping[str, Entry]) -> Candidate:
    refs = item.get("entries") or [item.get("entry")]
    named = list(dict.fromkeys(entry_named(ref, entries) for ref in (refs if isinstance(refs, list) else [refs])))
    text, originals = redact(text_of(item, "text")), [entry.text for entry in named]
    if not text:
        raise Refused("it has no text")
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
    for original in originals:
        if stems(original) and not stems(original) & stems(text):
            raise Refused(f"nothing is left of “{one_line(original, 80)}”")
    reason = "Shorter, with every name, number, date, path and negation kept."
    return Candidate("M", Kind.MERGE, named[0].store, text, named[0], reason, also=named[1:])
