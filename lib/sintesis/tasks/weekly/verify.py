"""Checking a weekly answer against what the user typed. A model's word is not evidence."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any

from sintesis.records import FACTS, MEMORY, USER, Digest, Entry, in_folder
from sintesis.records.candidates import Candidate, Discarded, Evidence, Kind, Refused
from sintesis.secrets.redact import redact
from sintesis.tasks.proposals import Item, check_each, checked_quote, entry_named, ref_of, text_of
from sintesis.text.claims import flipped, unsupported
from sintesis.text.dates import ended_on, latest_passed, relative_date
from sintesis.text.words import covers, fold, one_line, sentences


class Verifier:
    """`digests` are the prompts of one run, whose refs are global. `stores` are those that an A may go to."""

    def __init__(self, digests: Sequence[Digest], stores: Collection[str], zone: tzinfo) -> None:
        self._today = digests[0].today
        self._messages = {message.ref: message for digest in digests for message in digest.messages}
        self._by_id = {message.id: message for message in self._messages.values()}
        self._entries = {entry.ref: entry for digest in digests for entry in digest.entries}
        self._stores = stores
        self._zone = zone

    def verify(self, items: Sequence[Any]) -> tuple[list[Candidate], list[Discarded]]:
        passed: list[Candidate] = []
        return passed, check_each(items, lambda item: passed.append(self._flagged(self._candidate(item))))

    def _candidate(self, item: Item) -> Candidate:
        category, text = text_of(item, "category").upper(), redact(text_of(item, "text"))
        reason = one_line(redact(text_of(item, "reason")), 400)
        if category == "B":
            return self._stale(item, text, reason)
        if category not in ("A", "C"):
            raise Refused("its category is not A, B or C")
        said = [evidence for evidence in self._evidence(item) if evidence.entry is None]
        if not said:
            raise Refused("it quotes none of your messages")
        if category == "C":
            return Candidate("C", Kind.PASSED_OVER, USER, reason=reason, evidence=said)
        if not text:
            raise Refused("it has no text")
        return Candidate("A", Kind.NEW, self._store(text_of(item, "target")), text, reason=reason, evidence=said)

    def _stale(self, item: Item, text: str, reason: str) -> Candidate:
        old = entry_named(item.get("entry"), self._entries)
        if fold(text) == fold(old.text):
            raise Refused("its new text is the same as the old")
        evidence = [found for found in self._evidence(item, old) if found.entry is not old]
        stale = Candidate("B", Kind.CONTRADICTED, old.store, text, old, reason, evidence)
        if stale.said:
            return stale
        if stale.witnesses:
            is_copy = any(covers(other.text, old.text) for other in stale.witnesses)
            return replace(stale, kind=Kind.DUPLICATE if is_copy else Kind.CONFLICT)
        if ended_on(old.text, self._today, old.written):
            return replace(stale, kind=Kind.EXPIRED)
        if day := latest_passed(old.text, self._today):
            warning = f"{day} has passed, but it may record history rather than an end. Old is not stale."
            return replace(stale, kind=Kind.EXPIRED, warnings=[warning])
        raise Refused("it has no quote from you or from another entry, and no date in the entry has passed")

    def _evidence(self, item: Item, own: Entry | None = None) -> list[Evidence]:
        cited = item.get("evidence") or []
        cited = [cited] if isinstance(cited, dict) else cited
        if not isinstance(cited, list) or not all(isinstance(citation, dict) for citation in cited):
            raise Refused("its evidence is not a list of quotes")
        return list(dict.fromkeys(self._cited(citation, own) for citation in cited[:20]))

    def _cited(self, citation: Item, own: Entry | None) -> Evidence:
        if citation.get("message") is None and "entry" in citation:
            entry = entry_named(citation["entry"], self._entries)
            quote = "" if entry is own else checked_quote(citation, entry.text, entry.ref, whole_is_enough=True)
            return Evidence(quote, entry=entry)
        message = self._messages.get(ref_of(citation.get("message")))
        if message is None:
            raise Refused(f"there is no message {ref_of(citation.get('message'))} in this digest")
        quote = checked_quote(citation, message.text, message.ref)
        return Evidence(quote, message.id, message.time, message.session, message.source)

    def _store(self, target: str) -> str:
        files = {entry.target: entry.store for entry in self._entries.values() if in_folder(entry.store)}
        name = target.lower().removesuffix(".md") or MEMORY
        if name not in (MEMORY, USER, FACTS):
            if target not in files:
                raise Refused(f"there is no target “{one_line(target, 40)}”")
            return files[target]
        return next((store for store in (name, MEMORY, USER) if store in self._stores), name)

    def _flagged(self, candidate: Candidate) -> Candidate:
        """A true quote can sit under a false claim."""
        if not candidate.text:
            return candidate
        messages = [self._by_id[evidence.message_id] for evidence in candidate.said if evidence.message_id is not None]
        entries = [*candidate.retired, *candidate.witnesses]
        days = [datetime.fromtimestamp(message.time, self._zone).date() for message in messages]
        warnings = list(candidate.warnings)
        if extra := unsupported(candidate.text, [m.text for m in messages] + [entry.text for entry in entries], days):
            where = "your words or the old entry" if candidate.old else "your words"
            warnings.append(f"Not in {where}: {one_line(', '.join(extra), 200)}.")
        if (relative := relative_date(candidate.text)) and not any(relative in entry.text for entry in entries):
            warnings.append(f"“{relative}” won't mean the same later. Put a date in its place, or drop it.")
        around = [
            _around(evidence.quote, message.text) for evidence, message in zip(candidate.said, messages, strict=True)
        ]
        if around and flipped(candidate.text, "\n".join(around)):
            warnings.append("A negation may be flipped: the text and your words disagree on a “not”.")
        return replace(candidate, warnings=warnings)


def _around(quote: str, text: str) -> str:
    """The quote with the start of its sentence, where a "not" may have been cropped off."""
    before = sentences(text[: max(text.find(quote), 0)] + "\0")[-1]
    return before[:-1].rpartition(",")[2] + quote
