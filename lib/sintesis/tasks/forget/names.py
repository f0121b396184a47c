"""Taking the topic out of a pair or run of names inside a sentence: "via Signal or Telegram", "Python/FFmpeg"."""

import re

from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts.enclosures import Stretch
from sintesis.text.languages import any_of
from sintesis.text.spans import Span

_JOINT = "|".join([any_of("list_joints"), any_of("alternatives"), "[&+]"])
_JOINER = re.compile(rf"\s(?:{_JOINT})\s")
_LAST_NAME = re.compile(r"[A-Z][\w.-]*+(?>(?:\s[A-Z\d][\w.-]*+)*)(?=\Z|,)")
# A path or an address has a dot or a slash at one end, and a time zone is no pair.
_SLASHED = re.compile(
    r"(?<![^\s，、])(?!(?:Africa|America|Asia|Australia|Europe|Pacific)/)\w++(?>(?:/\w++)+)(?![^\s,，、])"
)
_LONGEST_NAME = 3


def names_to_cut(text: Stretch, subject: Subject) -> list[Span]:
    return _slashed(text, subject) + _joined(text, subject)


def _slashed(text: Stretch, subject: Subject) -> list[Span]:
    """With a word in lower case, it could be a path; with a digit, an account and its repository."""
    cuts = []
    for run in _SLASHED.finditer(text.shape):
        names = list(re.finditer(r"\w++", run[0]))
        going = [name for name in names if _is_just(name[0], subject)]
        beside = text.shape[: run.start()].split()[-1:] + text.shape[run.end() :].split(",")[0].split()[:1]
        if any(word.isalpha() and word[0].isupper() for word in beside):
            continue  # one of the names has a second word
        if len(going) == 1 and all(name[0].isalpha() and not name[0].islower() for name in names):
            start, end = (text.at + run.start() + edge for edge in going[0].span())
            cuts.append(Span(start, end + 1) if going[0] is names[0] else Span(start - 1, end))
    return cuts


def _joined(text: Stretch, subject: Subject) -> list[Span]:
    """The second name must end its clause. Otherwise it may open one: "at Zorbo and Ana stays home"."""
    cuts = []
    for joiner in _JOINER.finditer(text.shape):
        second = _LAST_NAME.match(text.shape, joiner.end())
        before = list(re.finditer(r"\S++", text.shape[: joiner.start()]))[-_LONGEST_NAME:]
        if not (second and before and before[-1][0][0].isupper() and before[-1][0][-1].isalnum()):
            continue
        firsts = (word.start() for word in reversed(before))
        first = next((start for start in firsts if _is_just(text.text[start : joiner.start()], subject)), None)
        if _is_just(second[0], subject):
            cuts.append(text.cut(joiner.start(), second.end()).span)
        elif first is not None:
            cuts.append(text.cut(first, joiner.end()).span)
    return cuts


def _is_just(name: str, subject: Subject) -> bool:
    return subject.is_in(name) and not subject.beyond(name)
