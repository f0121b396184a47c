"""Whether a mention agrees with its fact, overturns it, or settles nothing."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sintesis.lanes.local.held import Held
from sintesis.lanes.local.judge import Judge, Reading
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.mentions import History, Mention
from sintesis.lanes.local.plain import is_beside, plainly_changed
from sintesis.lanes.local.statements import Statement, durable_text
from sintesis.lanes.local.values import given_up, swaps
from sintesis.models.entailment import Chances
from sintesis.text.languages import cue
from sintesis.text.words import length_in_words

_LONGEST_CHOICE = 160  # characters
_MAY_LAST, _CHANGE, _PLAIN_CHANGE = 0.3, 0.4, 0.75
_FAINT, _LIKELY, _SURE = 0.1, 0.5, 0.9
_SHORTEST_CLAUSE = 3  # words
_MOST_DOUBTS = 4
_UNKNOWN = Chances(0, 1, 0)
_BYGONE = cue("bygone")


class Entailer(Protocol):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Chances]: ...


class Stance(NamedTuple):
    fact: Held
    statement: Statement
    against: float  # how surely it overturns the fact, up to 1; 0 if it agrees


def stances(mentions: Sequence[Mention], judge: Judge, entailer: Entailer | None) -> list[Stance]:
    """Those of the mentions that settle something, in their order."""
    passages = list(dict.fromkeys(mention.passage for mention in mentions))
    readings = dict(zip(passages, judge.read(passages), strict=True))
    said = [_statement(mention, readings[mention.passage]) for mention in mentions]
    lasting = [(m, s) for m, s in zip(mentions, said, strict=True) if _may_last(m, s)]
    chances = entailer.judge([_question(m) for m, _ in lasting]) if entailer else [_UNKNOWN] * len(lasting)
    relations = judge.relate([(m.fact.text, s.passage) for m, s in lasting])
    found = []
    for (mention, statement), chance, relation in zip(lasting, chances, relations, strict=True):
        if plainly_changed(statement, [mention.fact], judge):
            found.append(Stance(mention.fact, statement, 1))
            continue
        against = _against(mention, statement, chance, relation["overturns"]) if mention.shared else None
        if against == 0 or (against and not is_beside(mention.fact, statement)):
            found.append(Stance(mention.fact, statement, against))
    return found


def undoubted(changes: Sequence[Stance], history: History, entailer: Entailer | None) -> list[Stance]:
    """The changes after which nothing hints that the fact holds again. It takes far less to doubt than to overturn."""
    hints = [
        (change, (mention.naming_clause, change.fact.claim))
        for change in changes
        for mention in history.namings(change.fact, change.statement.message.time)[:_MOST_DOUBTS]
        if not _BYGONE.search(mention.naming_clause)
    ]
    chances = entailer.judge([pair for _, pair in hints]) if entailer else [_UNKNOWN] * len(hints)
    doubted = [hint[0] for hint, c in zip(hints, chances, strict=True) if c.entails >= max(_FAINT, c.contradicts)]
    return [change for change in changes if change not in doubted]


def _statement(mention: Mention, reading: Reading) -> Statement:
    """The judge's choice of words leaves out a request, but may be about something else in the message."""
    chosen = durable_text(mention.passage, reading)
    is_apt = mention.shared <= key_words(chosen) and len(chosen) <= _LONGEST_CHOICE and chosen in mention.sentence
    text = chosen if is_apt and len(chosen) > len(mention.quote) else mention.quote
    return Statement(mention.message, 0, mention.passage, text, reading, reading.durable)


def _may_last(mention: Mention, statement: Statement) -> bool:
    return statement.durable >= _MAY_LAST or bool(_BYGONE.search(mention.naming_clause))


def _question(mention: Mention) -> tuple[str, str]:
    """The model can't be trusted with "used to", so it judges what used to be."""
    return " ".join(_BYGONE.sub("", mention.naming_clause).split()) or mention.quote, mention.fact.claim


def _against(mention: Mention, statement: Statement, chances: Chances, overturns: float) -> float | None:
    """The entailment model calls many unrelated sentences a contradiction, so its word alone is never enough."""
    fact, clause = mention.fact, mention.naming_clause
    entails, _, contradicts = chances
    if _BYGONE.search(clause):
        return entails if entails >= _LIKELY else 0 if contradicts >= _SURE else None
    if clause and entails >= _LIKELY:
        return 0
    is_update = statement.reading.kinds["update"] >= _CHANGE
    is_change = mention.announces_change or is_update
    in_entry = key_words(statement.passage) & key_words(fact.entry.text)
    if (is_update or (is_change and len(in_entry) > 1)) and swaps(fact.said, fact.label, statement):
        return 1
    update = statement.reading.kinds["update"]
    if is_update and fact.names & given_up(mention.sentence) and not fact.is_denial:
        return update
    left = mention.rare & given_up(mention.sentence)
    is_ended = any(2 * len(topic & left) >= len(topic) for topic in fact.topics) and not fact.is_denial
    if (mention.is_pointed or is_ended) and update >= _PLAIN_CHANGE and overturns >= _LIKELY and entails < _SURE:
        return update * overturns
    is_direct = length_in_words(clause) >= _SHORTEST_CLAUSE and fact.is_about_the_user
    if contradicts >= _SURE and (is_direct or (is_change and len(mention.shared) > 1)):
        return contradicts * statement.durable
    return None
