"""Finding the topic in a request such as "that whole kiln timer business"."""

import re
from collections.abc import Sequence

from sintesis.text.languages import cue, word_set
from sintesis.text.topic import Topic, is_undertaking
from sintesis.text.words import FILLERS, is_unspaced, stems, words

_OPENING = re.compile(rf"(?:{cue('request_openings').pattern}\s*+)+", re.IGNORECASE)
_ENDING = re.compile(rf"(?:[\s,-]*+{cue('request_endings').pattern})+[\s.!]*+\Z")
_VAGUE = word_set("vague")
_LONGEST = 12


def unpadded(request: str) -> str:
    """Less the words at either end that never name anything."""
    request = " ".join(request.split())
    opening = _OPENING.match(request)
    core = _ENDING.sub("", request[opening.end() if opening else 0 :])
    *named, last = core.split() or [""]
    if opening and named and last in _VAGUE:  # "that kiln business", but not "candle business"
        core = " ".join(named)
    return core if Topic(core) else request


def narrowed(request: str, texts: Sequence[str]) -> str:
    """The longest run of the request's words that memory speaks of, if that can be what was meant. Else all of them."""
    core = unpadded(request)
    spelled = core.split()
    if is_unspaced(core) or len(spelled) > _LONGEST or any(map(Topic(core).is_in, texts)):
        return core
    is_padded = core != request.strip() or not FILLERS.isdisjoint(words(core))
    known = stems("\n".join(texts))
    for size in reversed(range(1, len(spelled))):
        for start in range(len(spelled) - size + 1):
            run, dropped = spelled[start : start + size], spelled[:start] + spelled[start + size :]
            is_known = stems(" ".join(run)) <= known or stems("".join(run)) <= known
            if not (is_known and _may_stand_for(run, dropped)):
                continue
            found = list(filter(Topic(" ".join(run)).is_in, texts))
            if found and (size > 1 or run[0][0].isupper() or (is_padded and _is_name(run[0], dropped, found))):
                return " ".join(run).strip(",.")
    return core


def _may_stand_for(run: list[str], dropped: list[str]) -> bool:
    """A name is never dropped: "Google Drive" is not "Google"."""
    has_loose_end = any(FILLERS.issuperset(words(word)) for word in (run[0], run[-1]))
    return not has_loose_end and all(word == word.lower() or word.lower() in FILLERS for word in dropped)


def _is_name(word: str, dropped: list[str], texts: Sequence[str]) -> bool:
    """Whether one word says it all: the others are only "the … project", or memory never has it in lower case."""
    if all(other.lower() in FILLERS | _VAGUE or is_undertaking(other) for other in dropped):
        return True
    return not any(word in text for text in texts)
