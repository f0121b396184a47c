"""A title for a fact, which also names its file."""

import re
import unicodedata
from itertools import pairwise, takewhile

from sintesis.text.gist import roots
from sintesis.text.languages import cue, word_set
from sintesis.text.words import FILLERS, is_unspaced

_MOST_WORDS, _MOST_CHARS, _UNSPACED_CHARS = 3, 48, 6
_LABELLED = re.compile(r"([^:.\n]{1,30}): (.+)", re.DOTALL)
_CLAUSE_END = re.compile(r"[,;:.!?]\s|[(\n—]")
_WEAK = FILLERS.union(*map(word_set, ("common", "negators", "pointers", "after_negator"))) - word_set("particles")
_VERB, _MUST = cue("predicates"), cue("orders")


def title_for(fact: str) -> str:
    """Its label, if it has one, and its subject. No later name or number: a file keeps its name when those change."""
    title = _subject(fact)
    if (labelled := _LABELLED.match(fact)) and 0 < len(label := _words(labelled[1])) <= _MOST_WORDS:
        subject = _subject(labelled[2])
        is_telling = " " in subject and not any(map(str.isdigit, subject)) and subject == subject.lower()
        title = " ".join(label) + f": {subject}" * is_telling
    if len(title) > _MOST_CHARS:
        title = title[:_MOST_CHARS].partition(":")[0].strip()
    return title[:1].upper() + title[1:] or "Note"


def _subject(fact: str) -> str:
    if not (words := _words(_CLAUSE_END.split(fact)[0]) or _words(fact)):
        return ""
    first, *rest = words[next((at for at, word in enumerate(words) if roots(word)), 0) :]
    if is_unspaced(first):
        return first[: min(_UNSPACED_CHARS, len(first) // 2 + 1)]
    most = min(_MOST_WORDS - 1, len(_words(fact)[1:]) // 2)
    more = list(takewhile(_goes_on, rest[:most]))
    while more and not _is_telling(more[-1]):
        more.pop()
    if more or len(rest) < 3:
        return " ".join([first, *more])
    # One word alone says little, so it goes on to the next that tell: "Run the linter", "V1 is frozen".
    joints = list(takewhile(lambda word: word in _WEAK, rest[:2]))
    if joints and (telling := list(takewhile(_is_telling, rest[len(joints) :]))[:2]):
        return " ".join([first, *joints, *telling])
    pairs = (" ".join(pair) for pair in pairwise(rest) if all(map(_is_telling, pair)))
    return next(pairs, first) if first.lower() in _WEAK else first


def _is_telling(word: str) -> bool:
    return _goes_on(word) and word not in _WEAK


def _goes_on(word: str) -> bool:
    is_plain = bool(roots(word)) and word.lower() == word and not word[0].isdigit()
    return is_plain and not (_VERB.fullmatch(word) or _MUST.fullmatch(word))


def _words(text: str) -> list[str]:
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in re.sub(r"['’]s?\b", "", text)).split()
