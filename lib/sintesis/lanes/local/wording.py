"""Where a new statement belongs, and how an entry reads once a statement has overturned part of it."""

import re
from itertools import pairwise

from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.records import MEMORY, USER
from sintesis.text.languages import cue, word_set
from sintesis.text.spans import clauses, segments
from sintesis.text.words import words

_PATH_OR_CODE = re.compile(
    r"\w[/_]\w|\w/(?:\s|$)|\s[~/]\w|`|\w\.(?:py|js|ts|md|json|toml|ya?ml|csv|xlsx|sh|com|test)\b", re.IGNORECASE
)
_WORKINGS = cue("workings")
_CONJUNCTIONS = word_set("conjunctions")
_SHARED_STEM, _AS_CLOSE = 0.15, 0.65


def target_for(text: str) -> str:
    """The store for a new fact: MEMORY.md if it is about systems or projects, and otherwise USER.md."""
    return MEMORY if _PATH_OR_CODE.search(text) or _WORKINGS.search(text) else USER


def rewrite(entry: str, statement: str, judge: Judge) -> str:
    """The statement in place of the parts that it is about. Other parts stay, since they may still be true."""
    parts = parts_of(entry)
    [near] = judge.closeness([statement], parts)
    said = key_words(statement)
    scores = [
        max(close, 0) + _SHARED_STEM * bool(said & key_words(part)) for close, part in zip(near, parts, strict=True)
    ]
    bar = min(_AS_CLOSE * max(scores), judge.bars.same_topic)
    rest = " ".join(part for part, score in zip(parts, scores, strict=True) if score < bar).rstrip(",;，； ")
    if not rest:
        return statement
    stop = "" if rest.endswith((".", "!", "?", "。")) else "."
    return f"{rest[0].upper() if rest.split()[0].isalpha() else rest[0]}{rest[1:]}{stop} {statement}"


def _stands_alone(clause: str) -> bool:
    """Whether a clause after a comma is a statement of its own, rather than a region or the rest of a list."""
    found = words(clause)
    return len(found) >= 3 and _CONJUNCTIONS.isdisjoint(found[:2])


def parts_of(entry: str) -> list[str]:
    """Clauses that can stand alone: no label before a colon, no item of a list, nothing inside brackets."""
    spans = [clause for sentence in segments(entry) for clause in clauses(entry, sentence)]
    parts: list[str] = []
    start = 0
    for span, following in pairwise(spans):
        part = entry[start : span.end]
        whole = part.count("(") <= part.count(")") and not part.endswith((":", "：", "、", "-", "–", "—"))
        if whole and (not part.endswith(",") or _stands_alone(following.of(entry))):
            parts.append(part)
            start = following.start
    return [*parts, entry[start:]]
