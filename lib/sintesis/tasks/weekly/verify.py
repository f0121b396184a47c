"""Checking a weekly answer against what the user typed. A model's word is not evidence."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from sintesis.deciding.topics import in_profile
from sintesis.digest.reach import is_within
from sintesis.records import FACTS, MEMORY, USER, AgentName, Digest, Entry, Message, StoreId
from sintesis.records.candidates import Candidate, Category, Discarded, Evidence, Kind, Refused
from sintesis.records.notices import Words
from sintesis.records.notices.doubt import Doubt
from sintesis.records.notices.local import Local
from sintesis.records.notices.refusal import Refusal
from sintesis.tasks.bounds import bounded
from sintesis.tasks.edits import new_text, with_losses
from sintesis.tasks.evidence import EvidenceCheck
from sintesis.tasks.proposals import Item, check_each, checked_quote, entry_named, ref_of, text_of
from sintesis.text.bare import bare
from sintesis.text.dates import latest_passed
from sintesis.text.expiry import ended_facts
from sintesis.text.facts import lost
from sintesis.text.personal import About, about, is_of_person
from sintesis.text.plans import are_past_plans
from sintesis.text.words import covers, find_quote, fold, one_line

_ABOUT = {"user": True, "person": True, "project": False}
_LOCAL_REASONS = {wording().code: wording() for wording in Local if "{" not in wording.value}  # that lane gives codes


class Verifier:
    """Checks the answers to one run's prompts. A new entry may go to one of `stores`, or to a note that was shown."""

    def __init__(
        self,
        digests: Sequence[Digest],
        stores: Collection[str],
        zone: tzinfo,
        use_model: bool = False,
        profiles: Collection[StoreId] = (),
    ) -> None:
        self._today = digests[0].today
        self._messages = {message.ref: message for digest in digests for message in digest.messages}
        self._entries = {entry.ref: entry for digest in digests for entry in digest.entries}
        self._by_id: dict[tuple[object, ...], list[Message]] = defaultdict(list)
        for message in self._messages.values():
            self._by_id[message.origin, message.id, message.time].append(message)
        self._stores, self._profiles = stores, profiles
        self._projects = {entry.owner.project for entry in self._entries.values()} - {""}
        self._has_agents = any(entry.scope for entry in self._entries.values())
        self._check = EvidenceCheck(self._messages.values(), zone, use_model)

    def verify(self, items: Sequence[Any]) -> tuple[list[Candidate], list[Discarded]]:
        passed: list[Candidate] = []
        claims: list[bool | None] = []

        def check(item: Item) -> None:
            passed.append(self._candidate(item))
            claims.append(_claimed(item))

        discarded, kept = check_each(items, check), []
        for candidate, claimed in zip(self._check.applied(passed), claims, strict=True):
            try:
                kept.append(bounded(candidate, self._quoted(candidate), claimed, self._projects, self._profiles))
            except Refused as refusal:
                shown = one_line(candidate.text or candidate.subject, 200)
                discarded.append(Discarded(candidate.category, shown, refusal.reason))
        return kept, discarded

    def reaches(self, said: Evidence, entry: Entry, item: Item) -> bool:
        """Whether words that agree with an entry are about it."""
        if any(is_within(message, entry) for message in self._by_id[said.origin, said.message_id, said.time]):
            return True
        facts = [bare(entry.text)]
        is_personal = about(facts, said.quote, said.shown, _claimed(item)) is About.PERSON
        return is_personal and (not entry.owner.project or in_profile(entry, self._profiles) or is_of_person(facts[0]))

    def _quoted(self, candidate: Candidate) -> list[Message]:
        cited = {(evidence.origin, evidence.message_id, evidence.time) for evidence in candidate.said}
        return [message for key in sorted(cited, key=str) for message in self._by_id[key]]

    def overtaken(self, items: object, undecided: Sequence[int]) -> dict[int, Evidence]:
        """The undecided candidates, by number, that the answer shows a later message to have overtaken."""
        numbers, found = {f"p{position}": number for position, number in enumerate(undecided, 1)}, {}

        def check(item: Item) -> None:
            if (number := numbers.get(ref_of(item.get("proposal")))) and item.get("message"):
                found[number] = self._cited(item, None)

        check_each(items if isinstance(items, list) else [], check)
        return found

    def verdicts(self, items: object, facts: int) -> list[bool | None]:
        """For each fact that others wrote, whether the answer finds it unsupported. "Said" needs a true quote."""
        found: dict[str, bool] = {}

        def check(item: Item) -> None:
            verdict = text_of(item, "verdict").lower()
            if verdict == "said":
                self._cited({**item, "message": item.get("message") or ""}, None)
            if verdict in ("said", "other", "unsupported"):
                found[ref_of(item.get("fact"))] = verdict == "unsupported"

        check_each(items if isinstance(items, list) else [], check)
        return [found.get(f"n{number}") for number in range(1, facts + 1)]

    def _candidate(self, item: Item) -> Candidate:
        category, text = text_of(item, "category").upper(), text_of(item, "text")
        given = one_line(text_of(item, "reason"), 400)
        reason = _LOCAL_REASONS.get(given, given)
        if category == Category.STALE:
            old = entry_named(item.get("entry"), self._entries)
            text, edits = new_text(item, old)
            return with_losses(self._stale(item, old, text, reason), edits)
        if category not in (Category.NEW, Category.PASSED_OVER):
            raise Refused(Refusal.UNKNOWN_CATEGORY())
        said = [evidence for evidence in self._evidence(item) if evidence.entry is None]
        if not said:
            raise Refused(Refusal.NOTHING_SAID())
        if category == Category.PASSED_OVER:
            return Candidate(Category.PASSED_OVER, Kind.PASSED_OVER, USER, reason=reason, evidence=said)
        if not text:
            raise Refused(Refusal.NO_TEXT())
        # The target chooses among Hermes's stores. In another agent's memory it is a hint, and code finds the place.
        is_for_hermes = any(evidence.origin == AgentName.HERMES for evidence in said)
        target = text_of(item, "target")
        store = self._store(target) if is_for_hermes else USER if target.lower().startswith(USER) else MEMORY
        return Candidate(Category.NEW, Kind.NEW, store, text, reason=reason, evidence=said)

    def _stale(self, item: Item, old: Entry, text: str, reason: Words) -> Candidate:
        if fold(text) == fold(old.text):
            raise Refused(Refusal.SAME_TEXT())
        evidence = [found for found in self._evidence(item, old) if found.entry is not old]
        stale = Candidate(Category.STALE, Kind.CONTRADICTED, old.store, text, old, reason, evidence)
        if stale.said:
            return stale
        if stale.witnesses:
            is_copy = any(covers(bare(other.text), bare(old.text)) for other in stale.witnesses)
            return replace(stale, kind=Kind.DUPLICATE if is_copy else Kind.CONFLICT)
        if ended_facts(old.text, self._today, old.written_by):
            return replace(stale, kind=Kind.EXPIRED)
        if day := latest_passed(old.text, self._today):
            is_over = are_past_plans(lost(old.text, text), self._today, old.written_by)
            return replace(stale, kind=Kind.EXPIRED, warnings=[] if is_over else [Doubt.MAYBE_HISTORY(day=day)])
        raise Refused(Refusal.NO_EVIDENCE())

    def _evidence(self, item: Item, own: Entry | None = None) -> list[Evidence]:
        cited = item.get("evidence") or []
        cited = [cited] if isinstance(cited, dict) else cited
        if not isinstance(cited, list) or not all(isinstance(citation, dict) for citation in cited):
            raise Refused(Refusal.NOT_QUOTES())
        # A model may quote the question beside its answer. That is no lie, but it proves nothing.
        theirs = [citation for citation in cited[:20] if not self._is_the_agents(citation)]
        if cited and not theirs:
            raise Refused(Refusal.AGENTS_WORDS(quote=one_line(text_of(cited[0], "quote"), 120)))
        return list(dict.fromkeys(self._cited(citation, own) for citation in theirs))

    def _is_the_agents(self, citation: Item) -> bool:
        message, quote = self._messages.get(ref_of(citation.get("message"))), text_of(citation, "quote")
        return bool(message and find_quote(quote, message.agent) and not find_quote(quote, message.text))

    def _cited(self, citation: Item, own: Entry | None) -> Evidence:
        if citation.get("message") is None and "entry" in citation:
            entry = entry_named(citation["entry"], self._entries)
            quote = "" if entry is own else checked_quote(citation, entry.text, entry.ref, whole_is_enough=True)
            return Evidence(quote, entry=entry)
        message = self._messages.get(ref_of(citation.get("message")))
        if message is None:
            raise Refused(Refusal.UNKNOWN_MESSAGE(ref=ref_of(citation.get("message"))))
        quote = checked_quote(citation, message.text, message.ref, whole_is_enough=bool(message.agent))
        said = Evidence(quote, message.id, message.time, message.session, message.source, agent=message.agent)
        return replace(said, origin=message.origin, project=message.project)

    def _store(self, target: str) -> StoreId:
        """A note's own name comes first, even if it is user.md."""
        notes = (entry.store for entry in self._entries.values() if entry.store.is_note and not entry.scope)
        if note := next((store for store in notes if store.target == target), None):
            return note
        if (name := StoreId(target.lower().removesuffix(".md") or MEMORY)) not in (MEMORY, USER, FACTS):
            if not self._has_agents:
                raise Refused(Refusal.UNKNOWN_TARGET(target=one_line(target, 40)))
            name = USER if name.startswith(USER) else MEMORY
        return next((store for store in (name, MEMORY, USER) if store in self._stores), name)


def _claimed(item: Item) -> bool | None:
    """Whether the model says that its fact is about the person. None if it doesn't say."""
    return _ABOUT.get(str(item.get("about")).strip().lower())
