"""The smallest edit that brings one fact up to date with a statement. It would rather leave a word than lose one."""

import re
from collections.abc import Sequence
from typing import Any

from sintesis.lanes.local.held import Held
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.plain import plain_swaps
from sintesis.lanes.local.statements import Statement
from sintesis.lanes.local.values import Swap, given_up, particulars_in, successor, swaps, swaps_in_note, without_tail
from sintesis.records.notices.local import Local
from sintesis.text.facts import parts
from sintesis.text.markdown import opens_fence
from sintesis.text.spans import Span
from sintesis.text.words import fold, is_unspaced, one_line

Candidate = dict[str, Any]

REDACTED = "[REDACTED"
_ONE_VALUE = 2  # key words, apart from a name or a number
_MARKUP = re.compile(r"[`\"“”«»「」\[\]()（）|]|\*|__")
_LIST_SEAM = re.compile(r",(?! ?\d)|[，、]")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\S*\s*\Z"), re.compile(r"\s*\S*")


def correction(fact: Held, statement: Statement, judge: Judge) -> Candidate | None:
    """The B of the lane's answer, or None if no edit is safe."""
    entry, words = fact.entry.text, without_tail(one_line(statement.text).rstrip(".!。！")).replace("|", "/")
    if fold(words) in fold(entry) or opens_fence(fact.said):
        return None
    plain = plain_swaps(fact, statement, judge)
    changes, reason = (plain, Local.OVERTURNS_PART) if plain else _changes(fact, statement, words)
    if not changes or any(REDACTED in new for _, new in changes):
        return None
    edit = _edit(entry, sorted((_within(fact.value, span), new) for span, new in changes))
    if REDACTED in edit["old"]:
        return None
    if reason is Local.OVERTURNS_PART and edit["old"] == entry.rstrip(".!。！"):
        reason = Local.OVERTURNS
    item = {"category": "B", "entry": fact.entry.ref, "edits": [edit], "reason": reason().code}
    return item | {"evidence": statement.cited}


def _changes(fact: Held, statement: Statement, words: str) -> tuple[list[Swap], Local]:
    """A new value, else a cut, else the statement in the fact's place, else the statement beside it."""
    said = fact.said
    if found := swaps(said, fact.label, statement):
        return found, Local.OVERTURNS_PART
    if fact.entry.scope and (found := swaps_in_note(said, fact.label, statement)):
        return found, Local.OVERTURNS_PART
    if statement.is_reply:
        return [(Span(len(said), len(said)), f" (update: {words})")], Local.OVERTURNS_SOMEHOW
    every = parts(said, Span(0, len(said)))
    if len(every) == 1 and _is_spent(fact, statement) and not _MARKUP.search(said):
        opens = said[:1].isupper() and not fact.label and words.partition(" ")[0].isalpha()
        return [(every[0], words[0].upper() + words[1:] if opens else words)], Local.OVERTURNS_PART
    named = [part for part in every if key_words(part.of(said)) & key_words(statement.text)]
    if len(named) == 1 and _is_dropped_item(said, named[0], statement):
        return [(named[0], "")], Local.OVERTURNS_PART
    end = named[0].end if len(named) == 1 and _LIST_SEAM.match(said, named[0].end) else len(said)
    end = len(said) if _MARKUP.search(said, 0, end) else end
    return [(Span(end, end), f" (update: {words})")], Local.OVERTURNS_SOMEHOW


def _is_spent(fact: Held, statement: Statement) -> bool:
    """Whether the fact says just one thing that the statement doesn't: the value that it replaces."""
    said, spoken, left = fact.said, key_words(statement.text), given_up(statement.passage)
    if not (key_words(fact.text) & (spoken | left) or said == fact.entry.text.rstrip(".!。！")):
        return False
    particulars = [key_words(span.of(said)) for span in particulars_in(said)]
    if not all(set() < each <= spoken | left for each in particulars):
        return False  # "Speaks French" outlives "I speak German now"
    rest = key_words(said).difference(spoken, left, *particulars)
    if particulars and rest and not any(each & left for each in particulars):
        return False  # a name that both mention is what they are about, and no value that was given up
    return len(rest) <= min(_ONE_VALUE * (2 if is_unspaced(said) else 1), max(len(key_words(fact.text) & spoken), 1))


def _is_dropped_item(said: str, item: Span, statement: Statement) -> bool:
    """The first item may hold the verb of them all, so it is never cut."""
    is_listed = _LIST_SEAM.match(said[: item.start].rstrip()[-1:]) and not said[item.end :].lstrip().startswith("(")
    is_plain = not _MARKUP.search(item.of(said)) and not successor(statement.text)
    return bool(is_listed and is_plain and key_words(item.of(said)) <= given_up(statement.text))


def _within(outer: Span, inner: Span) -> Span:
    return Span(outer.start + inner.start, outer.start + inner.end)


def _edit(entry: str, changes: Sequence[Swap]) -> dict[str, str]:
    """One edit for all the changes, with enough words around them to occur only once."""
    start, end = changes[0][0].start, changes[-1][0].end
    if not changes[0][1] and entry.count(entry[start:end]) > 1:  # widened, it is a cut no longer, and needs its comma
        start = len(entry[:start].rstrip()) - 1
        changes = [(Span(start, end), "")]
    while start == end or entry.find(entry[start:end]) != entry.rfind(entry[start:end]):
        if start:
            start = next(_WORD_BEFORE.finditer(entry, max(start - 40, 0), start)).start()
        else:
            end = next(_WORD_AFTER.finditer(entry, end)).end()
    new, done = "", start
    for span, words in changes:
        new, done = new + entry[done : span.start] + words, span.end
    return {"old": entry[start:end], "new": new + entry[done:end]}
