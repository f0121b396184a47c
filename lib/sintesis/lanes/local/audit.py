"""Every fact of memory against a whole history. The last word wins, and in doubt the lane stays quiet."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sintesis.digest.reach import surely_reaches
from sintesis.lanes.local.afterwards import last_word
from sintesis.lanes.local.answers import answered
from sintesis.lanes.local.correction import Candidate, correction
from sintesis.lanes.local.held import Held, held_in
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.mentions import History
from sintesis.lanes.local.stance import Entailer, Stance, stances, undoubted
from sintesis.records import DIARY, Digest

_ROUNDS = (2, 2, 4, 8)  # mentions of a fact that are judged, going back in time, until one settles it


def audit(digest: Digest, judge: Judge, entailer: Entailer | None) -> list[Candidate]:
    """A B for each overturned entry, the surest first, and then the entries whose every fact is confirmed."""
    facts = [fact for entry in digest.entries if entry.store != DIARY for fact in held_in(entry)]
    history = History(digest.messages)
    found = [*_latest_stances(facts, history, judge, entailer), *answered(facts, digest.messages, judge)]
    found = [s for s in found if surely_reaches(s.statement.message, s.statement.text, s.fact.entry, s.fact.text)]
    latest = {stance.fact: stance for stance in sorted(found, key=lambda stance: stance.statement.message.time)}
    changes = undoubted([stance for stance in latest.values() if stance.against], history, entailer)
    corrections: dict[str, Candidate] = {}
    for change in sorted(changes, key=lambda change: (-change.against, -_fit(change))):
        statement = None if _fits_another_better(change, changes) else last_word(change, history, judge)
        if statement and (candidate := correction(change.fact, statement, judge)):
            corrections.setdefault(change.fact.entry.ref, candidate)
    return [*corrections.values(), *_confirmed(digest, latest)]


def _latest_stances(
    facts: Sequence[Held], history: History, judge: Judge, entailer: Entailer | None
) -> Iterator[Stance]:
    unsettled = {fact: history.mentions(fact) for fact in facts}
    for size in _ROUNDS:
        batch = [mention for mentions in unsettled.values() for mention in islice(mentions, size)]
        for stance in stances(batch, judge, entailer):
            if unsettled.pop(stance.fact, None):
                yield stance


def _fit(change: Stance) -> int:
    return len(key_words(change.statement.passage) & key_words(change.fact.entry.text))


def _fits_another_better(change: Stance, changes: Sequence[Stance]) -> bool:
    """If two clients are on Xero and one leaves it, the other stays."""

    def shared(stance: Stance) -> set[str]:
        return key_words(stance.statement.text) & key_words(stance.fact.text)

    rivals = (other for other in changes if other.statement.message is change.statement.message)
    rivals = (other for other in rivals if other.fact.entry.owner == change.fact.entry.owner)
    return any(shared(other) & shared(change) and _fit(other) > _fit(change) for other in rivals)


def _confirmed(digest: Digest, latest: dict[Held, Stance]) -> Iterator[Candidate]:
    for entry in digest.entries:
        agreeing = [latest[fact] for fact in held_in(entry) if fact in latest and not latest[fact].against]
        if agreeing and len(agreeing) == len(held_in(entry)):
            cited = [citation for stance in agreeing for citation in stance.statement.cited]
            yield {"entry": entry.ref, "verdict": "confirmed", "evidence": cited}
