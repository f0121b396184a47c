"""Whether one entry only repeats another in other words. In doubt it doesn't."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sintesis.text.facts import facts, standalone
from sintesis.text.languages import word_set
from sintesis.text.words import is_unspaced, stem, words

_IDLE = (word_set("fillers") | word_set("linking")) - word_set("qualifiers")
_NEGATORS = word_set("negators")
_QUALIFIERS = _NEGATORS | word_set("qualifiers")
_SYNONYMS = {stem(word): stem(group.split("/")[0]) for group in word_set("synonyms") for word in group.split("/")}
_CHUNK = re.compile(r"[^\s,;()\[\]*\"“”，。；：、（）]++")
_LITERAL = re.compile(r"[\d`_@<>≤≥%$€£¥#✅❌✓✗]|\w[./\\+][\w+]|^[~/.-]+\w")
_SENTENCE_OPENS = re.compile(r"(?:\A|[.!?;:|\n])[\W_]*+\Z")
_WORDS_FOR_EACH_EXTRA = 5
_SELF_CONTAINED = 5  # a shorter fact takes its subject from the entry that it stands in


class Gist(NamedTuple):
    terms: tuple[str, ...]  # the stems that carry meaning, in order
    exact: tuple[str, ...]  # of those, the names, numbers, paths and qualifiers
    spelled: dict[str, str]


@lru_cache(maxsize=65_536)
def gist(text: str) -> Gist:
    terms, exact = [], []
    spelled: dict[str, str] = {}
    for chunk in _CHUNK.finditer(text):
        shown = chunk[0].rstrip(".!?:")
        opens = _SENTENCE_OPENS.search(text[max(chunk.start() - 8, 0) : chunk.start()]) if shown[:1].isupper() else 1
        is_name = not opens and shown not in ("I", "User")
        if _LITERAL.search(shown) and not is_unspaced(shown):
            found = [(shown.strip("`").casefold(), True)]
        else:
            kept = (word for word in words(shown) if word not in _IDLE or is_name)
            found = [(_term(word), is_name or word in _QUALIFIERS or not word.isalpha()) for word in kept]
        for term, is_exact in found:
            terms.append(term)
            exact += [term] * is_exact
            spelled.setdefault(term, shown)
    return Gist(tuple(terms), tuple(exact), spelled)


def allowance(text: Gist) -> int:
    """How many words of its own a text may have, and still repeat another."""
    return len(set(text.terms)) // _WORDS_FOR_EACH_EXTRA


def own_words(copy: str, kept: str) -> list[str] | None:
    """The few words that only the copy has, or None if it says something else than the entry that is kept."""
    ours, theirs = gist(copy), gist(kept)
    if not (_agree(ours, theirs) or _is_among(copy, kept)):
        return None
    return list(dict.fromkeys(ours.spelled[term] for term in ours.terms if term not in theirs.terms))


def _term(word: str) -> str:
    return "not" if word in _NEGATORS - {"without"} else _SYNONYMS.get(stem(word), stem(word))


def _is_among(copy: str, kept: str) -> bool:
    """Whether each fact of the copy is a fact of the other, in any order."""
    ours, theirs = ([gist(standalone(text, fact)) for fact in facts(text)] for text in (copy, kept))
    if not ours or not all(any(_agree(fact, other) for other in theirs) for fact in ours):
        return False
    has_subject = len(gist(copy).terms) >= _SELF_CONTAINED or any(_agree(fact, theirs[0]) for fact in ours)
    return has_subject or not theirs[0].exact


def _agree(ours: Gist, theirs: Gist) -> bool:
    shared = set(ours.terms) & set(theirs.terms)
    if not shared or any(len(set(each.terms) - shared) > allowance(each) for each in (ours, theirs)):
        return False
    if not {ours.terms[0], theirs.terms[0]} <= shared:  # an opening word says whose fact it is, or undoes it
        return False
    exact = {*ours.exact, *theirs.exact}
    if [term for term in ours.terms if term in exact] != [term for term in theirs.terms if term in exact]:
        return False
    if _denied(ours) != _denied(theirs) or _neighbours(ours, shared) & _neighbours(theirs, shared):
        return False
    return not _swaps(ours, theirs)


def _denied(text: Gist) -> list[str]:
    return [following for term, following in pairwise(text.terms) if term == "not"]


def _neighbours(text: Gist, shared: set[str]) -> set[tuple[str, str]]:
    """Where its own words stand. Two in the same place are two values: "dark mode" and "light mode"."""
    pairs = pairwise(("^", *text.terms, "$"))
    own = set(text.terms) - shared
    return {("", after) if term in own else (term, "") for term, after in pairs if (term in own) != (after in own)}


def _swaps(ours: Gist, theirs: Gist) -> bool:
    """Whether two words changed places around a third: "tea over coffee" and "coffee over tea"."""
    once = [term for term in ours.terms if ours.terms.count(term) == theirs.terms.count(term) == 1]
    order = [theirs.terms.index(term) for term in once]
    return any(max(order[:n]) > order[n] > min(order[n + 1 :]) for n in range(1, len(order) - 1))
