"""A candidate or a change, in a few lines for a phone.

Each begins with a mark by which agents/echoes.py knows it, if it is ever pasted back to the agent.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sintesis.api import Language, Piece, around_quote, difference, marked, one_line
from sintesis.chat.inert import inert

if TYPE_CHECKING:
    from sintesis.api import Calendar, Candidate, Changed, Choice, Evidence, Step

NAME = "Sintesis Mingguan:"
LONGEST_CHANGE = 320
_MOST_AROUND = 12  # words
_LEAST_QUOTE = 80  # characters
_HERMES_FILES = ("user", "memory")


def change_in_words(old: str, new: str) -> str:
    """As in "… standup is at [09:30 → 09:00] on weekdays"."""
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

    def brief(self, choice: Choice, quote_chars: int = 140, change_chars: int = LONGEST_CHANGE) -> tuple[str, bool]:
        """Its lines, and whether they show all that accepting it would do."""
        candidate, _ = choice.candidate, self.language
        old = candidate.old.text if candidate.old else ""
        change, said = change_in_words(old, choice.text), candidate.said[-1:]
        is_whole = len(change) <= change_chars
        is_quoted = bool(said and not old and not said[0].agent and not said[0].borrowed) and said[0].shown == change
        shown = one_line(change, change_chars)
        lines = [f"• {choice.id} {self._verb(choice)}: {f'“{shown}”' if is_quoted else shown}"]
        for evidence in [] if is_quoted or candidate.category == "D" else said:
            lines += self._said(evidence, quote_chars)
        if not said and candidate.reason and candidate.category != "D":
            lines.append(f"↳ {one_line(_.of(candidate.reason), 160)}")
        for entry in [] if said else candidate.witnesses[:1]:
            lines.append("↳ " + _("Another entry: “{text}”", text=one_line(entry.text, max(quote_chars, _LEAST_QUOTE))))
        if places := self._other_places(candidate):
            lines.append("↳ " + _("Also in: {places}", places=", ".join(places)))
        if candidate.also:
            lines.append("↳ " + _("With it {n:?goes/go} {n:#other entry/other entries}.", n=len(candidate.also)))
        lines += self._checks(candidate, 240)
        return self._joined(lines), is_whole and not candidate.also

    def whole(self, choice: Choice, calendar: Calendar) -> str:
        candidate, _ = choice.candidate, self.language
        lines = [f"• {choice.id} {self._verb(choice, always_where=True)}"]
        lines += ["↳ " + _("Now: {text}", text=one_line(entry.text)) for entry in candidate.retired]
        lines += ["↳ " + _("New: {text}", text=one_line(choice.text))] * bool(choice.text)
        for said in candidate.said:
            lines += self._said(said, None)
            when = calendar.minute(said.time) if said.time else ""
            lines[-1] += f" ({', '.join(filter(None, (when, one_line(said.channel, 30))))})"
        for entry in candidate.witnesses:
            lines.append("↳ " + _("Another entry, in {where}: “{text}”", where=entry.where, text=one_line(entry.text)))
        lines += ["↳ " + _("Why: {reason}", reason=one_line(_.of(candidate.reason)))] * bool(candidate.reason)
        others = [(c.entry.where, c.entry.text, c.text) for c in candidate.places[len(candidate.retired) :]]
        for where, old, new in others + [(added.where, "", added.text) for added in candidate.additions]:
            lines.append("↳ " + _("Also in {where}: {change}", where=where, change=change_in_words(old, new)))
        for entry in candidate.mentions:
            lines.append("↳ " + _("Not changed, in {where}: “{text}”", where=entry.where, text=one_line(entry.text)))
        return self._joined(lines + list(self._checks(candidate, None)))

    def steps(self, change: Changed, most: int | None = None) -> list[str]:
        more = len(change.steps[most:]) if most else 0
        rest = ["↳ " + self.language("And {n:#more entry/more entries}.", n=more)] * bool(more)
        return [*map(self._step, change.steps[:most]), *rest]

    def _step(self, step: Step) -> str:
        _, where = self.language, step.where
        if step.old and step.new:
            verb = _("Changed in {where}", where=where)
        else:
            verb = _("Added to {where}", where=where) if step.new else _("Removed from {where}", where=where)
        mark = f"• {step.label}" if step.label else "↳"
        return self.safe(f"{mark} {verb}: {one_line(change_in_words(step.old or '', step.new or ''), LONGEST_CHANGE)}")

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
        return f"{verb} ({_.of(candidate.where)})" if always_where or candidate.store not in _HERMES_FILES else verb

    def _said(self, said: Evidence, most: int | None) -> list[str]:
        """A long sentence is cut down towards the quote in it, and a question loses its start."""
        _, words, asked = self.language, one_line(said.shown), one_line(said.agent)
        if most and len(words) > most:
            crops = [around_quote(words, one_line(said.quote), around) for around in range(_MOST_AROUND, -1, -1)]
            words = next((crop for crop in crops if len(crop) <= most), one_line(crops[-1], max(most, _LEAST_QUOTE)))
        if most and len(asked) > (most := max(most, _LEAST_QUOTE)):
            asked = "…" + asked[-most:].partition(" ")[2] if " " in asked[-most:] else "…" + asked[-most:]
        lines = ["↳ " + _("The agent: “{text}”", text=asked)] * bool(asked)
        return [*lines, "↳ " + _("Quoted or pasted by you: “{text}”", text=words) if said.borrowed else f"“{words}”"]

    def _other_places(self, candidate: Candidate) -> list[str]:
        entries = [*candidate.twins, *(copy.entry for copy in candidate.copies)]
        places = [*(entry.where for entry in entries), *(added.where for added in candidate.additions)]
        return [*dict.fromkeys(map(self.language.of, places))]

    def _checks(self, candidate: Candidate, most: int | None) -> Iterator[str]:
        for warning in candidate.warnings:
            words = self.language.of(warning)
            words = words.replace("--text", "“edit”") if self.can_reply else words
            yield "⚠ " + self.language("Check: {warning}", warning=one_line(words, most))

    def _joined(self, lines: list[str]) -> str:
        return "\n".join(map(self.safe, lines))
