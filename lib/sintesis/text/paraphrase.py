"""One fact in two agents' words: "Lives in Leeds" and "Location: Leeds"."""

import re
from itertools import takewhile

from sintesis.text.languages import word_set
from sintesis.text.rewording import hunks
from sintesis.text.words import FILLERS, stem, stems, words

PARTICULAR = re.compile(r"(?<=\S )[A-Z]\w++|\d\w*+")
_ATTRIBUTES = [frozenset(map(stem, group.split("/"))) for group in sorted(word_set("attributes"))]
_NO_NEW_SUBJECT = frozenset(map(stem, word_set("habitual")))
_ANOTHER_FACT = word_set("negators") | word_set("qualifiers")
_OTHER_PEOPLE = word_set("relatives")
_ANOTHER_THING = word_set("brings_in")
_DESCRIBING = word_set("describing")


def is_paraphrase(fact: str, old: str, values: set[str], in_profile: bool) -> bool:
    """Whether the fact gives the same value to the same attribute, and to no other subject."""
    if not _may_be_the_same(fact, old, values):
        return False
    own = words(fact)
    at = len(_before(fact, values))
    before = stems(" ".join(own[:at]))
    group = next((group for group in _ATTRIBUTES if group & before and group & stems(old)), None)
    if not group:
        return False
    if before <= group | _NO_NEW_SUBJECT | stems(old):
        return True
    # "A nurse based in Leeds" describes the person, and "works for a firm based in Leeds" doesn't.
    is_own = own[:2] == ["user", "is"] or own[:3] == ["the", "user", "is"] or (in_profile and "is" not in own[:at])
    last = [word for word in own[:at] if word not in FILLERS][-1]
    return is_own and last in _DESCRIBING and stem(last) in group and _ANOTHER_THING.isdisjoint(own[:at])


def is_as_told(fact: str, old: str, values: set[str], subject: set[str]) -> bool:
    """Whether the fact gives that value to the very thing that the person named, such as "staging database port"."""
    return len(subject) >= 2 and subject <= stems(fact) and _may_be_the_same(fact, old, values)


def _may_be_the_same(fact: str, old: str, values: set[str]) -> bool:
    """Someone who is named after the value is only company: "Lives in Leeds with her partner"."""
    if not values or not values <= stems(fact) or _ANOTHER_FACT & (set(words(fact)) ^ set(words(old))):
        return False
    return not _OTHER_PEOPLE & (set(_before(fact, values)) ^ set(_before(old, values)))


def _before(text: str, values: set[str]) -> list[str]:
    return list(takewhile(lambda word: stem(word) not in values, words(text)))


def values_changed(old: str, new: str) -> list[tuple[str, str]]:
    """The words that give way, each with what takes their place. Of a whole rewording, its one name or number."""
    gone, come = (
        [m[0] for m in PARTICULAR.finditer(a) if not stems(m[0]) <= stems(b)] for a, b in ((old, new), (new, old))
    )
    pairs = [(old[hunk.start : hunk.end].strip(), hunk.text.strip()) for hunk in hunks(old, new)]
    pairs = [(before, after) for before, after in pairs if stems(before) and after]
    if len(gone) == len(come) == 1 and all(before != gone[0] for before, _ in pairs):
        return [(gone[0], come[0])]
    # A whole sentence is no value: set inside another, it would garble it.
    return [(before, after) for before, after in pairs if len(words(after)) < len(words(new)) or len(words(new)) <= 2]


def swapped(text: str, pairs: list[tuple[str, str]]) -> str:
    """With each value replaced wherever it stands as whole words. A link's address stays, since it names a file."""
    if not pairs:
        return text
    after = {before.lower(): new for before, new in pairs}
    found = re.compile(rf"\]\([^)]*+\)|(?<!\w)(?:{'|'.join(re.escape(before) for before, _ in pairs)})(?!\w)", re.I)
    return found.sub(lambda match: after.get(match[0].lower(), match[0]), text)
