"""The part of a long entry that is shown for editing, and the whole entry again once that part has been edited."""

from itertools import accumulate

from sintesis.text.difference import WORD, changes
from sintesis.text.facts import facts, without
from sintesis.text.facts.outline import lead_of
from sintesis.text.spans import Span
from sintesis.text.words import overlap, wording

_SHORT_ENTRY = 12  # words; so few are read at a glance, and are shown whole
_FEWEST_SPARED = 3
_MOST_AROUND_A_CUT = 16
_ALIKE = 0.5
_STOPS = (".", "!", "?", "。")


class Repeats(ValueError):
    """The edited part says again a fact that stands outside it, so it is unclear how much it was meant to replace."""

    def __init__(self, fact: str) -> None:
        self.fact = fact


def excerpt(old: str, new: str) -> str:
    """The facts of `new` from its first change to its last, or all of it. What it gives stands once in `new`."""
    found, spans = changes(old, new), facts(new)
    if not (found and spans) or _size(new) <= _SHORT_ENTRY:
        return new
    shifts = accumulate((len(hunk.text) - (hunk.end - hunk.start) for hunk in found), initial=0)
    places = [Span(h.start + shift, h.start + shift + len(h.text)) for h, shift in zip(found, shifts, strict=False)]
    shown = [span for place in places for span in _around(place, spans, new)]
    start, end = min(span.start for span in shown), max(span.end for span in shown)
    end += new.startswith(_STOPS, end)
    if "\n" in new[start:end]:
        start, end = new.rfind("\n", 0, start) + 1, (new + "\n").index("\n", end)
    while new.find(part := new[start:end].strip()) != new.rfind(part) and (start, end) != (0, len(new)):
        start = max((span.start for span in spans if span.start < start), default=0)
        end = min((span.end for span in spans if span.end > end), default=len(new))
    return part if _size(new) - _size(part) >= _FEWEST_SPARED else new


def with_edited(entry: str, part: str, typed: str) -> str:
    """The entry with `typed` in place of its `part`. Nothing typed cuts the part. The whole entry may be typed too."""
    before, _, after = entry.partition(part)
    span = Span(len(before), len(before) + len(part))
    if not typed:
        return without(entry, [span])
    if typed.startswith(before) and typed.endswith(after):
        return typed
    others = [fact.of(entry) for fact in facts(entry) if fact.end <= span.start or fact.start >= span.end]
    if others and all(_holds(typed, fact) for fact in others) and not all(_holds(part, fact) for fact in others):
        return typed
    if repeated := next((fact for fact in others if _is_repeated(fact, part, typed)), None):
        raise Repeats(repeated)
    return before + _fitted(typed, before, part, after) + after


def _around(place: Span, spans: list[Span], text: str) -> list[Span]:
    """The facts that a change is in. Where a whole one was cut, those on either side, or one if they are long."""
    words = place.of(text)
    start, end = place.end - len(words.lstrip(" \n;,.")), place.start + len(words.rstrip())
    if start < end:
        return [Span(start, end), *(span for span in spans if span.start < end and start < span.end)]
    if inside := [span for span in spans if span.start < place.start < span.end]:
        return inside
    near = [span for span in spans if span.end <= place.start][-1:] + [s for s in spans if s.start >= place.start][:1]
    is_long = _size(text[near[0].start : near[-1].end]) > _MOST_AROUND_A_CUT
    return [min(near, key=lambda span: min(abs(edge - place.start) for edge in span[:2]))] if is_long else near


def _holds(text: str, fact: str) -> bool:
    ours, theirs = wording(text), wording(fact)
    return bool(theirs) and any(ours[n : n + len(theirs)] == theirs for n in range(len(ours)))


def _is_repeated(fact: str, part: str, typed: str) -> bool:
    """Whether the typed words bring that fact in, as it is or reworded."""
    if len(wording(fact)) > 1 and _holds(typed, fact) and not _holds(part, fact):
        return True
    own = [span.of(part) for span in facts(part)] or [part]
    said = (span.of(typed) for span in facts(typed))
    return any(overlap(new, fact) >= _ALIKE > max(overlap(new, old) for old in own) for new in said)


def _fitted(typed: str, before: str, part: str, after: str) -> str:
    """Whoever types over the part can't see what it is joined to: a list's mark, a semicolon, the next sentence."""
    line = before.rpartition("\n")[2]
    if line.strip() and line == lead_of(line):
        typed = typed.removeprefix(line.lstrip())
    if after.startswith((".", ";", ",")) and not part.endswith(_STOPS):
        return typed.removesuffix(".").removesuffix(after[0])
    is_run_on = part.endswith(_STOPS) and typed[-1:].isalnum() and after.partition("\n")[0].strip()
    return typed + part[-1] if is_run_on else typed


def _size(text: str) -> int:
    return len(WORD.findall(text))
