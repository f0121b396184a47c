"""Whether a rewording keeps the particulars and the negations of what it was made from."""

import re
from collections.abc import Sequence
from datetime import date

from sintesis.text.dates import find_dates
from sintesis.text.languages import any_of, languages, word_set
from sintesis.text.particulars import Source, particulars
from sintesis.text.words import FILLERS, sentences, stem, words

_NEGATORS = word_set("negators")
_REFUSING = frozenset(map(stem, word_set("refusing")))
_EXCUSING = _REFUSING | frozenset(map(stem, word_set("excusing")))
_FALSE_NEGATORS = {
    re.compile(each["signs"], re.IGNORECASE): each["false_negators"].split() for each in languages() if "signs" in each
}
_SKIPPED = FILLERS | word_set("after_negator")
_ENDS_DENIAL = word_set("ends_denial")
_REACH = 4
_CLAUSE_END = re.compile(rf"[,:(，]| {any_of('but')} ")


def unsupported(text: str, sources: Sequence[str], said_on: Sequence[date] = ()) -> list[str]:
    """The names, numbers, dates and paths in the text that are in none of the sources."""
    dated = [Source(source, day) for source in sources for day in said_on] or list(map(Source, sources))
    found = particulars(text, dated, loosely=False)
    return list(dict.fromkeys(particular.text for particular in found if particular.as_said is None))


def flipped(text: str, source: str) -> bool:
    """Whether something that one text denies, the other only affirms."""
    for one, other in ((text, source), (source, text)):
        denied, affirmed = _polarity(one, _REFUSING)
        other_denied, other_affirmed = _polarity(other, _EXCUSING)
        if (denied - affirmed) & other_affirmed and not denied & other_denied:
            return True
    return False


def lost_in_rewrite(originals: Sequence[str], rewrite: str) -> list[str]:
    """The particulars of the originals that the rewrite no longer holds."""
    lost = [particular for original in originals for particular in unsupported(original, [rewrite])]
    years = {mention.year for mention in find_dates(rewrite)}
    lost += [str(m.year) for original in originals for m in find_dates(original) if m.year and m.year not in years]
    denied, _ = _polarity(rewrite)
    for clause in (clause for original in originals for clause in _clauses(original)):
        was_denied, _ = _polarity(clause)
        if was_denied and not was_denied & denied:
            lost.append(f"the negation in “{clause.strip()}”")
    return list(dict.fromkeys(lost))


def adds_negation(originals: Sequence[str], rewrite: str) -> bool:
    was_denied, _ = _polarity("\n".join(originals))
    return any((denied := _polarity(clause)[0]) and not denied & was_denied for clause in _clauses(rewrite))


def without_negation(statement: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """A statement's words less any negator, and whether it had one."""
    kept = tuple(word for word in statement if word not in _NEGATORS and word != "longer")
    return kept, kept != statement


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _polarity(text: str, also: frozenset[str] = frozenset()) -> tuple[set[str], set[str]]:
    """The stems that the text denies, which closely follow a negator or a word in `also`, and those it affirms."""
    denied: set[str] = set()
    affirmed: set[str] = set()
    negators = _NEGATORS.difference(*(false for signs, false in _FALSE_NEGATORS.items() if signs.search(text)))
    for clause in _clauses(text):
        reach = 0
        for word in words(clause):
            if word in negators or stem(word) in also:
                reach = _REACH
            elif word in _ENDS_DENIAL:
                reach = 0
            elif word not in _SKIPPED:
                (denied if reach > 0 else affirmed).add(stem(word))
                reach -= 1
    return denied, affirmed
