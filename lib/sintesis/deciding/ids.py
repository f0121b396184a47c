"""Ids as people type them: `b1, B2`, `B1-B3`, `B1-3`."""

import re
from collections.abc import Sequence

from sintesis.errors import SintesisError
from sintesis.translation import Phrase

_DASH = re.compile(r"\s*+(?:[-‐‑‒–—−]|\.\.)\s*+")
_RANGE = re.compile(r"([A-Z])([0-9]{1,4})-([A-Z]?)([0-9]{1,4})")


def verdicts(accept: Sequence[str], reject: Sequence[str]) -> dict[str, bool]:
    """Whether each id is accepted. One that is named by itself is an exception to a range on the other side."""
    accepted, rejected = _ids(accept), _ids(reject)
    if both := [label for label in accepted if accepted[label] == rejected.get(label)]:
        raise SintesisError(
            Phrase("{id} is both accepted and rejected.", id=both[0]), Phrase("Name it once. Nothing was changed.")
        )
    decided = {label: True for label in accepted if not rejected.get(label)}
    return decided | {label: False for label in rejected if label not in decided}


def _ids(given: Sequence[str]) -> dict[str, bool]:
    """Each id, and whether it was named by itself."""
    ids: dict[str, bool] = {}
    for word in filter(None, re.split(r"[\s,]+", _DASH.sub("-", " ".join(given).upper()))):
        if not (found := _RANGE.fullmatch(word)):
            ids[word] = True
            continue
        letter, first, last = found[1], int(found[2]), int(found[4])
        if found[3] not in ("", letter) or last < first:
            raise SintesisError(
                Phrase("{word} is not a range. Nothing was changed.", word=word),
                Phrase("A range runs upwards within one letter, as in B1-B3."),
            )
        for number in range(first, last + 1):
            ids.setdefault(f"{letter}{number}", False)
    return ids
