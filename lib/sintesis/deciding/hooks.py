"""A topic file, its description and its line in the index change together. The agent loads only that line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sintesis.agents.folder.notes import is_gloss
from sintesis.deciding.topics import by_topic
from sintesis.records import MARK, Entry
from sintesis.records.candidates import Candidate, Copy
from sintesis.records.notices.reach import Reach
from sintesis.records.topics import is_hook, topic_of
from sintesis.text.bare import bare, bare_span, with_bare
from sintesis.text.facts import changed, facts, parts, splice
from sintesis.text.index import INDEX_LINE, indexed_file
from sintesis.text.paraphrase import swapped, values_changed
from sintesis.text.words import one_line, overlap, stems

_SAME_FACT = 0.5


class Hooks:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._topics = by_topic(entries)

    def completed(self, candidate: Candidate) -> Candidate:
        """With the rest of each note that it changes. Inside one note, the same value is the same fact."""
        places = [copy for copy in candidate.places if not copy.entry.is_file]
        taken = {entry.place for entry in (*(copy.entry for copy in places), *candidate.witnesses)}
        found: list[Copy] = []
        left: list[Entry] = []
        for topic in dict.fromkeys(topic_of(copy.entry) for copy in places):
            made = [copy for copy in places if topic_of(copy.entry) == topic]
            rest = [entry for entry in self._topics.get(topic, []) if entry.place not in taken]
            for entry, text in _following(made, rest):
                found, left = (found, [*left, entry]) if text is None else ([*found, Copy(entry, text)], left)
        done = {copy.entry.place for copy in found} | {entry.place for entry in left}
        mentions = [entry for entry in candidate.mentions if entry.place not in done]
        in_index = (entry for entry in left if topic_of(entry) != entry.store)
        lines = [Reach.HOOK_STAYS(text=one_line(bare(entry.text), 120)) for entry in in_index]
        return replace(
            candidate,
            copies=sorted([*candidate.copies, *found], key=_shown_order),
            mentions=[*(replace(entry, text=bare(entry.text)) for entry in left), *mentions],
            warnings=list(dict.fromkeys([*candidate.warnings, *lines])),
        )


def _shown_order(copy: Copy) -> tuple[str, str, bool]:
    """An agent's copies stand together, each note before its hooks."""
    entry = copy.entry
    return (str(entry.scope), topic_of(entry), is_hook(entry)) if entry.scope else ("", "", False)


def _following(made: Sequence[Copy], rest: Sequence[Entry]) -> list[tuple[Entry, str | None]]:
    """Each other entry of a note that holds the stale fact, with its new text. None if no edit is safe."""
    pairs = [pair for copy in made for pair in _fact_by_fact(bare(copy.entry.text), bare(copy.text))]
    body = [entry for entry in rest if not is_hook(entry) and facts(entry.text)]
    in_body = [copy for copy in made if not is_hook(copy.entry)]
    if in_body and all(is_gloss(entry.text) for entry in body) and not any(copy.text for copy in in_body):
        return [(entry, None if _is_free_form(entry) else "") for entry in rest]
    staying = [span.of(entry.text) for entry in body for span in facts(entry.text)] if in_body else []
    staying += [
        fact for copy in in_body for span in facts(copy.text) if (fact := span.of(copy.text)) in copy.entry.text
    ]
    found = [(entry, _reworded(entry, pairs, staying)) for entry in rest if is_hook(entry)]
    if not in_body:
        # Of several facts that name the value, the hook sums up the nearest.
        every = [span.of(entry.text) for entry in body for span in facts(entry.text)]
        holding = [fact for fact in every if any(_stale(old, new) & stems(fact) for old, new in pairs)]
        holding.sort(key=lambda fact: max(overlap(fact, old) for old, _ in pairs))
        nearest = (entry for entry in body if holding and holding[-1] in entry.text)
        found += [(entry, _reworded(entry, pairs, holding[:-1])) for entry in nearest][:1]
    return [(entry, text) for entry, text in found if text != entry.text]


def _fact_by_fact(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Each fact that goes, with the one that takes its place, if any does."""
    for old, new in changed(before, after):
        gone, come = ([span.of(text) for span in facts(text)] for text in (old, new))
        successors = {max(gone, key=lambda fact: overlap(fact, each)): each for each in reversed(come) if gone}
        yield from ((fact, successors.get(fact, "")) for fact in gone)


def _reworded(entry: Entry, pairs: Sequence[tuple[str, str]], staying: Sequence[str]) -> str | None:
    text, opening = bare(entry.text), entry.text[: bare_span(entry.text).start]
    for old, new in pairs:
        stale, values = _stale(old, new), values_changed(old, new)
        if not any(stale & stems(fact) for fact in staying):
            opening = swapped(opening, values) if "](" in opening else opening
        for piece in [part.of(text) for span in facts(text) for part in parts(text, span)]:
            nearness, named = overlap(piece, old), stale & stems(piece)
            if not named or any(named & stems(fact) and overlap(piece, fact) > nearness for fact in staying):
                continue
            if (after := swapped(piece, values)) == piece:
                if stems(new) - stems(old) and stems(new) - stems(old) <= stems(text):
                    if not stems(piece) <= stems(old) - stems(new):
                        continue
                    after = ""  # the new value is in, and this went with the old one in the note
                elif not (stems(piece) <= stems(old) or nearness >= _SAME_FACT or (is_hook(entry) and not staying)):
                    return None
                else:
                    after = piece + new.removeprefix(old) if new.startswith(old) else one_line(new).rstrip(".")
            if MARK in piece or text.count(piece) != 1:
                return None
            text = splice(text, [(piece, after)])
    if not text and is_hook(entry) and "](" in opening:  # the note has other facts, so its line has to stay
        return opening.rstrip(" —–:-")
    if _is_free_form(entry) and indexed_file(text) != indexed_file(entry.text):
        return None
    whole = with_bare(entry.text, text)
    return whole and opening + whole[bare_span(entry.text).start :]


def _is_free_form(entry: Entry) -> bool:
    """A line of the index whose link stands among its words, which may be about more than that note."""
    return topic_of(entry) != entry.store and not INDEX_LINE.match(entry.text)


def _stale(old: str, new: str) -> set[str]:
    """A correction that only stands beside the old words takes none away."""
    return stems(old) - stems(new) or stems(old)
