"""Putting an entry's secrets back into a new wording that was made from its redacted text."""

import re
from collections.abc import Iterator

from sintesis.secrets.redact import MARK
from sintesis.text.facts import facts, label_of
from sintesis.text.rewording import hunks
from sintesis.text.words import overlap, stems


def with_secrets(new: str, shown: str, stored: str) -> str:
    """Each mark that stands unchanged from `shown` takes its value from `stored`. Any other stays a mark."""
    if MARK not in new or (values := _values(shown, stored)) is None:
        return new
    if new == shown:
        return stored
    labels, (text, *rest) = _labels(shown), new.split(MARK)
    for lined_up, label, after in zip(_lined_up(shown, new), _labels(new), rest, strict=True):
        source = None if lined_up is None else _source(label, labels, lined_up, len(rest) == len(labels))
        text += (MARK if source is None else values[source]) + after
    return text


def _lined_up(shown: str, new: str) -> Iterator[int | None]:
    """For each mark of `new`, the number of the one in `shown` that a comparison of the texts takes it for."""
    position = 0
    for start, end, text in (*hunks(shown, new), (len(shown), len(shown), "")):
        yield from range(shown.count(MARK, 0, position), shown.count(MARK, 0, start))
        yield from [None] * text.count(MARK)
        position = end


def _source(label: str, labels: list[str], lined_up: int, are_all_kept: bool) -> int | None:
    """Marks all look alike, so their order alone could give the office the password of the home."""
    same = [number for number, other in enumerate(labels) if stems(other) == stems(label)]
    likeness = [overlap(label, other) for other in labels]
    nearest = same or [number for number, each in enumerate(likeness) if each == max(likeness)]
    if lined_up in nearest and (are_all_kept or len(nearest) == 1):
        return lined_up
    return same[0] if len(same) == 1 else None


def _labels(text: str) -> list[str]:
    """For each mark, the words of its fact that say what it is."""
    spans, found = facts(text), []
    for mark in re.finditer(re.escape(MARK), text):
        fact = next((span for span in spans if span.start <= mark.start() < span.end), None)
        before, after = text[fact.start if fact else 0 : mark.start()], text[mark.end() : fact.end if fact else 0]
        shared = label_of(text, fact) if fact else ""
        found.append(f"{shared} {before.rpartition(MARK)[2]} {'' if MARK in after else after}")
    return found


def _values(shown: str, stored: str) -> list[str] | None:
    """What each mark hides, or None if the two texts don't line up."""
    first, *others = shown.split(MARK)
    if not (others and stored.startswith(first) and stored.endswith(others[-1])):
        return None
    values, position = [], len(first)
    for text in others[:-1]:
        if not text or (end := stored.find(text, position + 1)) < 0:
            return None
        values.append(stored[position:end])
        position = end + len(text)
    return [*values, stored[position : len(stored) - len(others[-1])]]
