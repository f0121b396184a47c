"""A candidate or a change, in a few lines for a phone.

Each begins with a mark by which agents/echoes.py knows it, if it is ever pasted back to the agent.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from sintesis.api import (
    Language,
    Namer,
    Piece,
    around_quote,
    by_note,
    difference,
    main_first,
    marked,
    needs_question,
    one_line,
    plain,
    plain_pair,
    without_front_matter,
)
from sintesis.chat.inert import inert

if TYPE_CHECKING:
    from sintesis.api import Calendar, Candidate, Changed, Choice, Evidence, Step

NAME = "Sintesis Mingguan:"
LONGEST_CHANGE = 320
_MOST_AROUND = 12  # words
_LEAST_QUOTE = 80  # characters
_MOST_QUOTES = 3
_HERMES_FILES = ("user", "memory")


def clipped(text: str, most: int | None) -> str:
    """On one line, and cut between words where it has any."""
    whole, line = one_line(text), one_line(text, most)
    head, _, part = line[:-1].rpartition(" ")
    is_mid_word = line != whole and whole[len(line) - 1] != " " and len(part) < 30
    return f"{head}…" if is_mid_word and head else line


@lru_cache(maxsize=256)  # a summary is tried at several lengths
def change_in_words(old: str, new: str) -> str:
    """As in "… standup is at [09:30 → 09:00] on weekdays"."""
    old, new = plain_pair(old, new)
    if not (old and new):
        return one_line(old or new)
    pieces: list[Piece] = []
    for piece in difference(one_line(old), one_line(new)):
        if piece.kind == "added" and piece.text.strip() and pieces and pieces[-1].kind == "cut":
            before, after = " " * piece.text[0].isspace(), " " * piece.text[-1].isspace()
            piece = Piece("kept", f"{before}[{pieces.pop().text.strip()} → {piece.text.strip()}]{after}")
        pieces.append(piece)
    return marked(pieces, "[−{}]", "[+{}]")


@dataclass(frozen=True)
class Lines:
    language: Language
    safe: Callable[[str], str] = inert  # applied to every line that holds someone's words
    can_reply: bool = True
    namer: Namer = field(default_factory=Namer)

    def brief(self, choice: Choice, quote_chars: int = 140, change_chars: int = LONGEST_CHANGE) -> tuple[str, bool]:
        """Its lines, and whether they show all that accepting it would do."""
        candidate, _ = choice.candidate, self.language
        old = candidate.old.text if candidate.old else ""
        change = change_in_words(old, choice.text)
        # Changes to several facts may each rest on other words.
        said = candidate.proof(choice.text)[:_MOST_QUOTES]
        is_whole = len(change) <= change_chars
        is_quoted = bool(said and not old and not said[0].agent and not said[0].borrowed) and said[0].shown == change
        shown = clipped(change, change_chars)
        lines = [f"• {choice.id} {self._verb(choice)}: {f'“{shown}”' if is_quoted else shown}"]
        for evidence in [] if is_quoted or candidate.category == "D" else said:
            asked = evidence.agent if needs_question(evidence, candidate) else ""
            lines += self._said(replace(evidence, agent=asked), quote_chars)
        if not said and candidate.reason and candidate.category != "D":
            lines.append(f"↳ {clipped(_.of(candidate.reason), 160)}")
        for entry in [] if said else candidate.witnesses[:1]:
            lines.append("↳ " + _("Another entry: “{text}”", text=clipped(plain(entry.text), max(quote_chars, 80))))
        places = self._listed(self.namer.elsewhere(candidate))
        added = self._listed(self.namer.agents(candidate.additions))
        others = [_("Also in {places}", places=places)] * bool(places)
        if others := others + [_("Adds it to {places}", places=added)] * bool(added):
            lines.append("↳ " + ". ".join(others))
        if candidate.also:
            lines.append("↳ " + _("With it {n:?goes/go} {n:#other entry/other entries}.", n=len(candidate.also)))
        lines += self._checks(candidate, 240)
        return self._joined(lines), is_whole and not candidate.also

    def whole(self, choice: Choice, calendar: Calendar) -> str:
        candidate, _ = choice.candidate, self.language
        lines = [f"• {choice.id} {self._verb(choice, always_where=True)}"]
        lines += ["↳ " + _("Now: {text}", text=one_line(plain(entry.text))) for entry in candidate.retired]
        lines += ["↳ " + _("New: {text}", text=one_line(plain(choice.text)))] * bool(choice.text)
        for said in candidate.said:
            lines += self._said(said, None)
            when = calendar.minute(said.time) if said.time else ""
            lines[-1] += f" ({', '.join(filter(None, (when, one_line(said.channel, 30))))})"
        for entry in candidate.witnesses:
            where, text = self.namer.file(entry), one_line(plain(entry.text))
            lines.append("↳ " + _("Another entry, in {where}: “{text}”", where=where, text=text))
        lines += ["↳ " + _("Why: {reason}", reason=one_line(_.of(candidate.reason)))] * bool(candidate.reason)
        lines += [f"↳ {line}" for line in self._other_entries(candidate)]
        return self._joined(lines + list(self._checks(candidate, None)))

    def _other_entries(self, candidate: Candidate) -> Iterator[str]:
        _, file = self.language, self.namer.file

        def also(where: str, old: str, new: str) -> str:
            return _("Also in {where}: {change}", where=where, change=change_in_words(old, new))

        yield from (also(file(twin), twin.text, candidate.text) for twin in candidate.twins)
        for note in by_note(candidate):
            if note.copy:
                hooks = f" ({_('and {hooks}', hooks=note.with_it)})" if note.hooks else ""
                yield also(file(note.copy.entry), note.copy.entry.text, note.copy.text) + hooks
            else:
                yield _("With it: {hooks}", hooks=note.with_it)
        for added in candidate.additions:
            yield _("With it, added to {place}: “{text}”", place=file(added), text=one_line(plain(added.text)))
        for entry in candidate.mentions:
            yield _("Not changed, in {where}: “{text}”", where=file(entry), text=one_line(plain(entry.text)))

    def steps(self, change: Changed, most: int | None = None, accepted: Sequence[Choice] = ()) -> list[str]:
        """One line for each id. Steps that have no id have a line each."""
        stores = {choice.id: choice.candidate.store for choice in accepted}
        groups: dict[str | int, list[Step]] = {}
        for position, step in enumerate(change.steps[:: -1 if change.kind == "undo" else 1]):
            groups.setdefault(step.label or position, []).append(step)
        every = [main_first(steps, stores.get(str(label))) for label, steps in groups.items()]
        every.sort(key=lambda steps: (steps[0].label[:1], len(steps[0].label.partition(" ")[0]), steps[0].label))
        more = sum(map(len, every[most:])) if most else 0
        rest = ["↳ " + self.language("And {n:#more entry/more entries}.", n=more)] * bool(more)
        return [*map(self._step, every[:most]), *rest]

    def _step(self, steps: Sequence[Step]) -> str:
        _, step, where = self.language, steps[0], self._listed(self.namer.agents(steps))
        if step.fate == "demoted" and step.old and (not step.new or step.label.startswith("B")):
            verb = _("Archived from {where}", where=where)
        elif step.old and step.new:
            verb = _("Changed in {where}", where=where)
        else:
            verb = _("Added to {where}", where=where) if step.new else _("Removed from {where}", where=where)
        old, new = (without_front_matter(text or "") if step.as_file else text or "" for text in (step.old, step.new))
        line = (
            f"{f'• {step.label}' if step.label else '↳'} {verb}: {clipped(change_in_words(old, new), LONGEST_CHANGE)}"
        )
        if more := sum(other.store == step.store for other in steps[1:]):
            line += " " + _("And {n:#more entry/more entries}.", n=more)
        return self.safe(line)

    def _listed(self, places: Iterable[str]) -> str:
        return ", ".join(map(self.language.of, places))

    def _verb(self, choice: Choice, always_where: bool = False) -> str:
        candidate, _ = choice.candidate, self.language
        if candidate.category == "D":
            return _("Diary")
        if candidate.action == "none":
            return _("Not proposed")
        if candidate.kind == "demotion":
            verb = _("Archive, to make room")
        elif candidate.old and candidate.old.is_file:
            verb = _("Remove the file")
        else:
            verb = _("Add") if not candidate.old else _("Change") if choice.text else _("Remove")
        if always_where or (candidate.old and candidate.old.is_file):
            return f"{verb} ({_.of(self.namer.file(candidate))})"
        if candidate.store in _HERMES_FILES:  # the agent in whose chat it is read
            return verb
        return f"{verb}, {self._listed(self.namer.agents([candidate]))}"

    def _said(self, said: Evidence, most: int | None) -> list[str]:
        """A long sentence is cut down towards the quote in it, and a question loses its start."""
        _, words, asked = self.language, one_line(said.shown), one_line(said.agent)
        if most and len(words) > most:
            crops = [around_quote(words, one_line(said.quote), around) for around in range(_MOST_AROUND, -1, -1)]
            words = next((crop for crop in crops if len(crop) <= most), self._least(crops[-1], said, most))
        if most and len(asked) > (most := max(most, _LEAST_QUOTE)):
            asked = "…" + asked[-most:].partition(" ")[2] if " " in asked[-most:] else "…" + asked[-most:]
        lines = ["↳ " + _("The agent: “{text}”", text=asked)] * bool(asked)
        return [*lines, "↳ " + _("Quoted or pasted by you: “{text}”", text=words) if said.borrowed else f"“{words}”"]

    def _least(self, crop: str, said: Evidence, most: int) -> str:
        """Only a long quote is cut further, and never for the sake of the words before it."""
        return clipped(crop, max(crop.find(one_line(said.quote)), 0) + max(most, _LEAST_QUOTE))

    def _checks(self, candidate: Candidate, most: int | None) -> Iterator[str]:
        for warning in candidate.warnings:
            words = self.language.of(warning)
            words = words.replace("--text", "“edit”") if self.can_reply else words
            yield "⚠ " + self.language("Check: {warning}", warning=clipped(words, most))

    def _joined(self, lines: list[str]) -> str:
        return "\n".join(map(self.safe, lines))
