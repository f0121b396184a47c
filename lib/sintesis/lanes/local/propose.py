"""From a digest to candidates: what is new, what it overturns, and what only looked worth keeping."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sintesis.digest import threads
from sintesis.digest.reach import surely_reaches
from sintesis.digest.shares import in_turns
from sintesis.lanes.local.answers import answered
from sintesis.lanes.local.correction import REDACTED, Candidate, correction
from sintesis.lanes.local.held import Held, fact_meant, held_in
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.own_words import is_chatted, is_own, is_plainly_personal, is_task_talk
from sintesis.lanes.local.plain import is_beside, plainly_changed
from sintesis.lanes.local.statements import Statement, statements
from sintesis.lanes.local.target import target_for
from sintesis.lanes.local.values import given_up, successor
from sintesis.lanes.local.whole import whole
from sintesis.records import DIARY, Digest, Entry
from sintesis.records.notices.local import Local
from sintesis.text.words import covers, stems

_WORTH_A_LOOK, _RETRACTION, _NEAR_MISS = 0.3, 0.2, 0.5
_ENTRIES_COMPARED, _MOST_NEAR_MISSES, _MOST_STATEMENTS = 3, 3, 80
_SHARED_STEM, _NAMED = 0.1, 0.15
_UNNAMED = 1.2  # with no word in common, it must be this much closer than one topic
_TAKEN_BACK, _COVERED, _UNSURE = Local.TAKEN_BACK().code, Local.COVERED().code, Local.UNSURE().code
_REASONS = {
    kind: Local[kind.upper()]().code
    for kind in ("task", "transient", "hypothetical", "roleplay", "pasted", "sarcasm", "third")
}


class _Match(NamedTuple):
    entry: Entry
    closeness: float
    relation: dict[str, float]


def propose(digest: Digest, judge: Judge) -> list[Candidate]:
    """The candidates of the lane's answer, best first within each category."""
    trivial = threads.trivial(digest.messages)
    every = statements([message for index, message in enumerate(digest.messages) if index not in trivial], judge)
    facts = [fact for entry in digest.entries if entry.store != DIARY for fact in held_in(entry)]
    names = {name for fact in facts for name in fact.names}
    own = (s for s in every if s.durable >= _WORTH_A_LOOK and (_is_own(s) or _gives_up_one_of(names, s)))
    best = in_turns(sorted(own, key=lambda s: -s.durable), lambda s: s.message.origin)[:_MOST_STATEMENTS]
    likely = sorted(best, key=lambda s: -s.durable)
    gone = _taken_back(likely, every, judge)
    misses = [(1.0, s, _TAKEN_BACK) for s in likely if s.place in gone and s.durable >= judge.bars.durable]
    likely = [s for s in likely if s.place not in gone and (s.durable >= judge.bars.durable or not _retracts(s))]
    matches = _matches(likely, [entry for entry in digest.entries if entry.store != DIARY], judge)
    stale = _overturned([s for s in likely if s.durable >= judge.bars.durable], facts, matches, judge)
    origins = {statement.message.origin for statement in every}
    busy = {name for name in origins if is_task_talk([s.text for s in every if s.message.origin == name])}

    def is_doubtful(statement: Statement) -> bool:
        return statement.message.origin in busy and not is_plainly_personal(statement.text)

    # Where no word of the fact could be shown to be false, the contradiction is only the judge's impression.
    stale = [(s, b) for s, b in stale if b["reason"] != Local.OVERTURNS_SOMEHOW().code or not is_doubtful(s)]
    stale += _agreed(digest, facts, judge, {candidate["entry"] for _, candidate in stale})
    used = [statement for statement, _ in stale]
    new: list[Statement] = []
    for statement in likely:
        if statement in used or REDACTED in statement.text or not _is_own(statement):
            continue
        if statement.durable < judge.bars.durable or is_doubtful(statement):
            misses.append((statement.durable, statement, _UNSURE))
        elif _is_covered(statement, matches[statement.place], judge):
            misses.append((_NEAR_MISS, statement, _COVERED))
        elif not _repeats(statement, used + new, judge) and (text := whole(statement.text, statement.passage)):
            new.append(replace(statement, text=text))
    return [
        *(candidate for _, candidate in stale),
        *({"category": "A", "target": target_for(s.text), "text": s.text, "evidence": s.cited} for s in new),
        *_near_misses(misses, [s for s in every if s.durable < _WORTH_A_LOOK]),
    ]


def _is_own(statement: Statement) -> bool:
    return is_own(statement.text, statement.message.whole or statement.message.text)


def _gives_up_one_of(names: set[str], statement: Statement) -> bool:
    """A change to a system reads like a manual. It is the person's if what it leaves is named in their memory."""
    said = statement.message.whole or statement.message.text
    return bool(names & given_up(statement.text)) and is_chatted(statement.text, said)


def _retracts(statement: Statement) -> bool:
    chance = statement.reading.kinds["retraction"]
    return chance >= (_RETRACTION / 2 if threads.takes_back(statement.passage) else _RETRACTION)


def _taken_back(likely: Sequence[Statement], every: Sequence[Statement], judge: Judge) -> set[int]:
    """The places of statements that a later message retracts, corrects or overtakes."""
    gone, before = set(), _places_before(every)
    for later in every:
        retracts = _retracts(later)
        changes = later.reading.kinds["update"] >= judge.bars.durable
        if not (retracts or changes or threads.takes_back(later.passage)):
            continue
        earlier = [statement for statement in likely if statement.place < later.place and _can_undo(later, statement)]
        [near] = judge.closeness([later.passage], [statement.text for statement in earlier])
        said = key_words(later.passage)
        about = {}
        for statement, closeness in zip(earlier, near, strict=True):
            shared = len(said & key_words(statement.text))
            # Any two hurried messages in one language lie fairly close, so a loose match needs a word in common.
            bar = judge.bars.same_topic if retracts and shared else judge.bars.same_fact
            if (score := closeness + _SHARED_STEM * shared) >= bar:
                about[statement.place] = score
        if about:
            gone.add(max(about, key=about.__getitem__))
        elif retracts and threads.takes_back(later.passage):
            gone.update(s.place for s in earlier if s.place == before.get(later.place))
    return gone


def _can_undo(later: Statement, earlier: Statement) -> bool:
    """One agent's "revert that" takes back nothing that another was told."""
    return later.message.told == earlier.message.told or all(is_plainly_personal(s.text) for s in (later, earlier))


def _places_before(every: Sequence[Statement]) -> dict[int, int]:
    """For each statement, the place of the one just before it in its conversation. Other agents' may lie between."""
    last: dict[str, Statement] = {}
    found = {}
    for position, statement in enumerate(every):
        earlier = last.get(statement.message.origin)
        is_next = earlier and (earlier.place == statement.place - 1 or earlier is not every[position - 1])
        if earlier and is_next and earlier.message.session == statement.message.session:
            found[statement.place] = earlier.place
        last[statement.message.origin] = statement
    return found


def _matches(likely: Sequence[Statement], entries: Sequence[Entry], judge: Judge) -> dict[int, list[_Match]]:
    """For each statement's place, each agent's nearest entries. An entry is as near as its nearest fact."""
    views = [(e, text) for e in entries for text in dict.fromkeys([e.text, *(fact.text for fact in held_in(e))])]
    table = judge.closeness([statement.text for statement in likely], [text for _, text in views])
    held = [key_words(text) for _, text in views]
    pairs = []
    for statement, row in zip(likely, table, strict=True):
        said = key_words(statement.text)
        left = given_up(statement.text)
        scores = [
            closeness + _SHARED_STEM * (min(len(said & own), 2) + bool(left & own))
            for closeness, own in zip(row, held, strict=True)
        ]
        nearest: dict[Entry, tuple[str, float]] = {}
        for score, (entry, text) in sorted(zip(scores, views, strict=True), key=lambda each: -each[0]):
            if score < judge.bars.related:
                break
            has_room = sum(other.owner.agent is entry.owner.agent for other in nearest) < _ENTRIES_COMPARED
            if has_room and surely_reaches(statement.message, statement.text, entry, text):
                nearest.setdefault(entry, (text, score))
        pairs += [(statement, entry, text, score) for entry, (text, score) in nearest.items()]
    relations = judge.relate([(text, statement.passage) for statement, _, text, _ in pairs])
    found: dict[int, list[_Match]] = {statement.place: [] for statement in likely}
    for (statement, entry, _, closeness), relation in zip(pairs, relations, strict=True):
        found[statement.place].append(_Match(entry, closeness, relation))
    return found


def _overturned(
    likely: Sequence[Statement], facts: Sequence[Held], matches: dict[int, list[_Match]], judge: Judge
) -> list[tuple[Statement, Candidate]]:
    """Each statement that overturns a fact, with its correction: one for an entry, and one in each agent at most."""
    latest_first = sorted(likely, key=lambda statement: -statement.place)
    plain = [(s, fact) for s in latest_first for fact in plainly_changed(s, facts, judge)]
    scored = [
        (strength, statement, match.entry)
        for statement in likely
        for match in matches[statement.place]
        if (strength := _strength(statement, match, judge)) >= judge.bars.overturns
        and not covers(match.entry.text, statement.text)
    ]
    found: list[tuple[Statement, Candidate]] = []
    taken: set[tuple[int, str]] = set()
    first_of: dict[int, Held] = {}
    guessed = ((s, fact_meant(s, held_in(entry), judge)) for _, s, entry in sorted(scored, key=lambda each: -each[0]))
    for statement, fact in [*plain, *((s, fact) for s, fact in guessed if fact and not is_beside(fact, s))]:
        entry = fact.entry
        if (statement.place, entry.owner.agent) in taken or any(entry.ref == stale["entry"] for _, stale in found):
            continue
        if not (candidate := correction(fact, statement, judge)):
            continue
        if _is_ahead(fact, statement, matches[statement.place]):
            continue
        # Only the same fact is sought in further agents, since a second guess is seldom as good as the first.
        first = first_of.setdefault(statement.place, fact)
        if (
            first is fact
            or (statement, fact) in plain
            or key_words(fact.said) & key_words(first.said) - key_words(statement.text)
        ):
            found.append((statement, candidate))
            taken.add((statement.place, entry.owner.agent))
    return found


def _is_ahead(fact: Held, statement: Statement, matches: Sequence[_Match]) -> bool:
    """An agent that was told may have made the change itself, which leaves only the others to correct."""
    held, has_others = key_words(fact.said), any(match.entry.owner != fact.entry.owner for match in matches)
    has_the_new = set() < key_words(successor(statement.text)) <= held and not held & given_up(statement.text)
    return has_others and has_the_new and not fact.is_denial


def _agreed(digest: Digest, facts: Sequence[Held], judge: Judge, taken: set[str]) -> list[tuple[Statement, Candidate]]:
    """The changes that a short reply agrees to, the last for each entry that is not `taken`."""
    found = {
        fact.entry.ref: (statement, candidate)
        for fact, statement, _ in answered(facts, digest.messages, judge)
        if fact.entry.ref not in taken
        and surely_reaches(statement.message, statement.text, fact.entry, fact.text)
        and (candidate := correction(fact, statement, judge))
    }
    return list(found.values())


def _strength(statement: Statement, match: _Match, judge: Judge) -> float:
    """How surely a statement overturns an entry: it announces a change, is about the entry, and contradicts it.

    A judge often takes a real contradiction for a change to something else, so that relation counts half.
    """
    named = bool(key_words(statement.passage) & key_words(match.entry.text))
    contradicts = match.relation["overturns"] + match.relation["other"] / 2
    if not named and match.closeness < _UNNAMED * judge.bars.same_topic:
        return 0
    return statement.reading.kinds["update"] * (match.closeness + _NAMED * named) * contradicts


def _is_covered(statement: Statement, matches: Sequence[_Match], judge: Judge) -> bool:
    return any(
        covers(match.entry.text, statement.text)
        or stems(statement.text) <= stems(match.entry.text)
        or (match.relation["restates"] >= 0.5 and match.closeness >= judge.bars.same_topic)
        for match in matches
        if statement.message.told.sees(match.entry.owner)
    )


def _repeats(statement: Statement, others: Sequence[Statement], judge: Judge) -> bool:
    others = [other for other in others if other.message.told == statement.message.told]
    [near] = judge.closeness([statement.text], [other.text for other in others])
    return any(closeness >= judge.bars.same_fact for closeness in near)


def _near_misses(misses: list[tuple[float, Statement, str]], unlikely: Sequence[Statement]) -> list[Candidate]:
    """Category C candidates, at most one for each reason, so that they show different things."""
    for statement in unlikely:
        kind = max(_REASONS, key=statement.reading.kinds.__getitem__)
        if statement.reading.kinds[kind] >= _NEAR_MISS:
            misses = [*misses, (statement.durable, statement, _REASONS[kind])]
    best: dict[str, Statement] = {}
    for _, statement, reason in sorted(misses, key=lambda miss: -miss[0]):
        if REDACTED not in statement.text:
            best.setdefault(reason, statement)
    return [{"category": "C", "reason": why, "evidence": s.cited} for why, s in best.items()][:_MOST_NEAR_MISSES]
