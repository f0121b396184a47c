"""Putting a person's few words into a proposed entry, so that its other facts stay."""

import re
from collections.abc import Iterator

from sintesis.text.difference import changes
from sintesis.text.facts import facts, lost, parts
from sintesis.text.spans import Span
from sintesis.text.words import length_in_words, stems, words

_ARROW = re.compile(r"\s*(?:-+>|=>|→)\s*")
_STOPS = ".。"
_SENTENCE_WORDS = 4


class Unclear(Exception):
    """The words could stand for any of `stretches` of the proposed text."""

    def __init__(self, *stretches: str) -> None:
        self.stretches = list(dict.fromkeys(stretches))


def restated(old: str, proposed: str, typed: str) -> str:
    """The entry with `typed` for what the proposal changes: the changed words, their fact, or the whole entry.

    `these -> those` says exactly which words give way, in the proposal or in an entry that it would remove.
    Raises Unclear where it would be a guess.
    """
    if _is_retyped(old, proposed, typed):
        return typed
    if (exact := _exactly(proposed or old, typed)) is not None:
        return exact
    if not old or not proposed:
        return typed
    hunks, stale = changes(old, proposed), set(lost(old, proposed))
    if set(lost(old, typed)) <= stale and not set(lost(old, "")) <= stale:
        return typed  # it repeats all that the proposal keeps
    if all(not hunk.text.strip() for hunk in hunks):  # a cut: the words go where the stale ones stood
        text, spots = old, [Span(hunk.start, hunk.end) for hunk in hunks]
    else:
        text, spots = proposed, list(_in_proposal(old, proposed))
    touched = [fact for fact in facts(text) if any(_meet(fact, spot) for spot in spots)]
    named = [fact for fact in touched if stems(typed) & stems(fact.of(text))] if len(touched) > 1 else touched
    if len(named) != 1:
        raise Unclear(*(fact.of(text) for fact in touched if text is proposed))
    fact = named[0]
    spots = [Span(max(s.start, fact.start), min(s.end, fact.end)) for s in spots if _meet(fact, s)]
    spot = _trimmed(text, Span(spots[0].start, spots[-1].end))
    scopes = _scopes(text, fact, spot, typed)
    if repeated := [each for each in facts(text) if each != fact and _repeats(typed, each.of(text))]:
        scopes = [Span(min(fact.start, repeated[0].start), max(fact.end, repeated[-1].end))]
    for scope in scopes:
        if set(lost(old, result := _put(text, scope, typed))) <= stale:
            return result
    raise Unclear(*(each.of(text) for each in (spot, fact) if text is proposed and each.of(text)))


def _is_retyped(old: str, proposed: str, typed: str) -> bool:
    """Whether it has every character that stands before and after the change, as a copied entry has."""
    spots = list(_in_proposal(old, proposed)) if old else []
    before, after = (proposed[: spots[0].start], proposed[spots[-1].end :]) if spots else ("", "")
    is_framed = typed.startswith(before) and typed.endswith(after) and len(words(before + after)) > 1
    has_own_arrow = len(_ARROW.findall(typed)) > len(_ARROW.findall(proposed))
    return is_framed and not has_own_arrow and set(lost(old, typed)) <= set(lost(old, proposed))


def _exactly(proposed: str, typed: str) -> str | None:
    """An arrow may be part of the words, so it is an instruction only if what stands before it is in the proposal."""
    for arrow in _ARROW.finditer(typed):
        these, those = typed[: arrow.start()].strip("\"“”'‘’ "), typed[arrow.end() :].strip("\"“”'‘’ ")
        pattern = r"\s+".join(map(re.escape, these.split()))
        found = list(re.finditer(rf"(?<![A-Za-z\d]){pattern}(?![A-Za-z\d])", proposed, re.IGNORECASE)) if these else []
        if len(found) > 1:
            raise Unclear
        if found and those and not _ARROW.match(proposed, found[0].end()):
            return _put(proposed, Span(*found[0].span()), those)
    if _ARROW.search(typed) and not _ARROW.search(proposed):
        raise Unclear
    return None


def _in_proposal(old: str, proposed: str) -> Iterator[Span]:
    shift = 0
    for hunk in changes(old, proposed):
        if hunk.text.strip():
            yield Span(hunk.start + shift, hunk.start + shift + len(hunk.text))
        shift += len(hunk.text) - (hunk.end - hunk.start)


def _scopes(text: str, fact: Span, spot: Span, typed: str) -> list[Span]:
    """What the words may stand for, the widest first."""
    around = f"{text[fact.start : spot.start]} {text[spot.end : fact.end]}"
    if not words(around):
        return [fact]
    size = length_in_words(typed)
    opens_alike = spot.start > fact.start and words(typed)[:1] == words(around)[:1]
    if stems(typed) & stems(around) or opens_alike or size >= _SENTENCE_WORDS:
        pieces = [part for part in parts(text, fact) if _meet(part, spot)]
        return [fact, *([Span(pieces[0].start, pieces[-1].end)] if pieces else [])]
    is_value = len(typed.split()) == 1 or any(map(str.isdigit, typed)) or stems(typed) & stems(spot.of(text))
    return [spot] if is_value and len(typed.split()) <= len(spot.of(text).split()) else []


def _repeats(typed: str, fact: str) -> bool:
    return len(stems(fact)) > 1 and stems(fact) <= stems(typed)


def _meet(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end


def _trimmed(text: str, span: Span) -> Span:
    inner = span.of(text)
    start = span.start + len(inner) - len(inner.lstrip(" ,;"))
    return Span(start, start + len(inner.strip(" ,;")))


def _put(text: str, span: Span, typed: str) -> str:
    """A phone ends what is typed with a full stop, and the entry has its own."""
    replaced = span.of(text)
    ending = replaced[len(replaced.rstrip(_STOPS)) :]
    return text[: span.start] + typed.rstrip(_STOPS) + ending + text[span.end :]
