"""Checking an audit's answers: the quotes that a sweep collects, and the verdicts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from sintesis.records import Digest, Entry, StoreId
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import Candidate, Category, Discarded, Evidence, Refused
from sintesis.records.notices.audit import Audit
from sintesis.records.notices.refusal import Refusal
from sintesis.tasks.audit.ages import Ages
from sintesis.tasks.proposals import Item, check_each, entry_named, ref_of, text_of
from sintesis.tasks.weekly.verify import Verifier
from sintesis.text.words import one_line

_AGREEING = ("agrees", "confirmed")
_DOUBTING = ("differs", "unsure", "overturned")


@dataclass
class Findings:
    """What the answers so far have established. Entries go by their refs."""

    quotes: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # from the sweep, by message
    doubted: set[str] = field(default_factory=set)
    confirmed: dict[str, Evidence] = field(default_factory=dict)  # the latest words that agree
    overturned: list[Candidate] = field(default_factory=list)
    discarded: list[Discarded] = field(default_factory=list)
    to_judge: list[Digest] = field(default_factory=list)  # the sweep's digests, until its doubts have been put


class AuditVerifier:
    """`digests` are those of the first round, which showed every message that any round shows."""

    def __init__(
        self,
        digests: Sequence[Digest],
        ages: Ages,
        calendar: Calendar,
        use_model: bool,
        profiles: Collection[StoreId] = (),
    ) -> None:
        self._entries = {entry.ref: entry for digest in digests for entry in digest.entries}
        self._times = {message.ref: message.time for digest in digests for message in digest.messages}
        self._quickly = Verifier(digests, (), calendar.zone, profiles=profiles)
        self._thoroughly = Verifier(digests, (), calendar.zone, use_model, profiles)
        self._standing: list[Item] = []
        self._ages, self._calendar = ages, calendar
        self.findings = Findings()

    def collect(self, items: Sequence[Any]) -> None:
        """Take a sweep's answer. Each quote stands alone, so a false one doesn't take the others with it."""
        self.findings.discarded += check_each(items, self._collect, Category.AUDIT)

    def judge(self, answers: Sequence[Sequence[Any]]) -> None:
        """Take the verdicts, which overrule the sweep. Each answer puts its surest first, so they take turns."""
        for ref in self.findings.doubted:
            self.findings.confirmed.pop(ref, None)
        turns = []
        for items in answers:
            self._standing = []
            self.findings.discarded += check_each(_joined(items), self._judge, Category.AUDIT)
            turns.append(self._standing)
        standing = [item for turn in zip_longest(*turns) for item in turn if item]
        passed, failed = self._thoroughly.verify(standing)
        self.findings.overturned = [replace(candidate, category=Category.AUDIT) for candidate in passed]
        self.findings.discarded += failed

    def _collect(self, item: Item) -> None:
        if not (verdict := _verdict(item)):
            return
        entry = entry_named(item.get("entry"), self._entries)
        for citation in _citations(item):
            try:
                (said,) = self._said([citation])
            except Refused as refusal:
                self.findings.discarded.append(Discarded(Category.AUDIT, one_line(entry.text, 200), refusal.reason))
                continue
            if verdict in _AGREEING:
                self._confirm(entry, [said], item)
            if (said.time or 0) >= (entry.since or 0):
                by_message = self.findings.quotes.setdefault(entry.ref, {})
                by_message.setdefault(ref_of(citation["message"]), []).append(said.quote)
                if verdict in _DOUBTING:
                    self.findings.doubted.add(entry.ref)

    def _judge(self, item: Item) -> None:
        if (verdict := _verdict(item)) in _AGREEING:
            self._confirm(entry_named(item.get("entry"), self._entries), self._said(item.get("evidence")), item)
        elif verdict == "overturned":
            self._standing.append(self._on_later_words({**item, "category": Category.STALE}))

    def _confirm(self, entry: Entry, said: list[Evidence], item: Item) -> None:
        """That one project still uses a tool says nothing of another."""
        if not (said := [each for each in said if self._quickly.reaches(each, entry, item)]):
            return
        earlier = self.findings.confirmed.get(entry.ref, said[0])
        self.findings.confirmed[entry.ref] = max([earlier, *said], key=lambda evidence: evidence.time or 0)

    def _on_later_words(self, item: Item) -> Item:
        """The item with only what was said after its entry was written, the last word first."""
        entry = entry_named(item.get("entry"), self._entries)
        candidate = self._checked(item)
        if not candidate.said:
            raise Refused(Refusal.NOTHING_SAID())
        written = self._ages.of_change(entry, candidate.text) or 0
        if not (later := [each for each in _citations(item) if self._time_of(each) >= written]):
            raise Refused(Audit.SAID_BEFORE(day=self._calendar.day(written)))
        return {**item, "evidence": sorted(later, key=self._time_of, reverse=True)}

    def _time_of(self, citation: Item) -> float:
        """Another entry is no evidence here, and so is older than any."""
        return self._times.get(ref_of(citation.get("message")), -1)

    def _said(self, cited: object) -> list[Evidence]:
        """A C is nothing but checked words of the person's."""
        return self._checked({"category": Category.PASSED_OVER, "evidence": cited}).said

    def _checked(self, item: Item) -> Candidate:
        passed, failed = self._quickly.verify([item])
        if failed:
            raise Refused(failed[0].reason)
        return passed[0]


def _verdict(item: Item) -> str:
    """Empty if it says nothing about an entry. A lane that reads no prompt answers as it does in any week."""
    verdict, category = text_of(item, "verdict").lower(), text_of(item, "category").upper()
    if verdict in (*_AGREEING, *_DOUBTING):
        return verdict
    if not verdict and category in (Category.STALE, Category.AUDIT):
        return "overturned"
    if verdict == "unmentioned" or category in (Category.NEW, Category.PASSED_OVER):
        return ""
    raise Refused(Audit.UNKNOWN_VERDICT())


def _citations(item: Item) -> list[Item]:
    cited = item.get("evidence") or {}
    return [each if isinstance(each, dict) else {} for each in (cited if isinstance(cited, list) else [cited])]


def _joined(items: Sequence[Any]) -> list[Any]:
    """Edits to one entry that a model gave one by one, as one item: an entry can only be replaced once."""
    joined: list[Any] = []
    firsts: dict[str, dict[str, Any]] = {}
    for item in items:
        if not (isinstance(item, dict) and all(isinstance(item.get(name), list) for name in ("edits", "evidence"))):
            joined.append(item)
        elif item["edits"] and (first := firsts.get(ref_of(item.get("entry")))):
            for name in ("edits", "evidence"):
                first[name] = first[name] + [each for each in item[name] if each not in first[name]]
        else:
            joined.append(dict(item))
            firsts |= {ref_of(item.get("entry")): joined[-1]} if item["edits"] else {}
    return joined
