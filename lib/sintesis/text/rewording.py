"""Two rewordings of one entry: whether they change different words, and making both."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from sintesis.text.facts import changed, splice
from sintesis.text.words import UNSPACED, stems

_TOKEN = re.compile(rf"[{UNSPACED}]|\[\w++\]|\d++(?>(?:[:.,/-]\d++)*)|[^\W\d{UNSPACED}]++|\s++|.", re.DOTALL)
_MOST_PAIRS = 4_000_000  # of tokens; the comparison is quadratic


class Hunk(NamedTuple):
    """The characters from `start` to `end` give way to `text`."""

    start: int
    end: int
    text: str


def hunks(old: str, new: str) -> list[Hunk]:
    """What differs, in whole words. White space alone doesn't keep two differences apart."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    matcher = SequenceMatcher(None, before, after, autojunk=len(before) * len(after) > _MOST_PAIRS)
    found: list[Hunk] = []
    position = 0
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        size, text = sum(map(len, before[start:end])), "".join(after[new_start:new_end])
        if kind != "equal":
            if found and not (gap := old[found[-1].end : position]).strip(" "):
                found[-1] = Hunk(found[-1].start, position + size, found[-1].text + gap + text)
            else:
                found.append(Hunk(position, position + size, text))
        position += size
    return found


def carried(old: str, new: str, current: str) -> str | None:
    """`current` with the change from `old` to `new` made in it too. None if both changed the same words."""
    if current == old:
        return new
    if not (new and current):
        return None
    ours, theirs = hunks(old, new), hunks(old, current)
    if not any(one.start <= other.end and other.start <= one.end for one in ours for other in theirs):
        for hunk in sorted(ours + theirs, reverse=True):
            old = old[: hunk.start] + hunk.text + old[hunk.end :]
        return old
    try:  # neighbouring cuts share a joiner, and only whole facts tell them apart
        pairs = changed(old, new)
        return splice(current, pairs) if splice(old, pairs) == new else None
    except ValueError:
        return None


def still_to_make(old: str, new: str, current: str) -> str:
    """`new` without those of its changes to `old` that `current` has made already, in more words or fewer."""
    theirs = hunks(old, current)

    def is_made(one: Hunk) -> bool:
        met = [other for other in theirs if one.start <= other.end and other.start <= one.end]
        was, ours = stems(old[one.start : one.end]), stems(one.text)
        gone, now = stems(" ".join(old[each.start : each.end] for each in met)), stems(" ".join(e.text for e in met))
        come, came = ours - was, now - gone
        is_alike = come <= came or set() < came <= come
        return one in theirs or bool(met and was - ours and was - ours <= gone - now and is_alike)

    if not (new and current):
        return new
    text = old
    for hunk in sorted((hunk for hunk in hunks(old, new) if not is_made(hunk)), reverse=True):
        text = text[: hunk.start] + hunk.text + text[hunk.end :]
    return text


def are_independent(old: str, first: str, second: str) -> bool:
    """Whether each can be accepted without the other, and in either order."""
    return first != second and carried(old, first, second) is not None and carried(old, second, first) is not None
