"""The summary of a report: enough to decide from, in one chat message, ending with the reply to send."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, tee
from typing import TYPE_CHECKING

from sintesis.api import Language, cost, one_line
from sintesis.chat.lines import LONGEST_CHANGE, NAME, Lines, clipped

if TYPE_CHECKING:
    from sintesis.api import Choice, Filed, Reach

# Discord's messages end at 2,000 characters, and Hermes puts about 150 round what a cron job prints.
MOST_CHARS = 1_900 - 150
_MOST_WARNINGS = 3
_QUOTE_CHARS, _DIARY_CHARS, _CUT_DIARY_CHARS = 140, 700, 60
_ROOM_FOR_AN_OBSTACLE = 230
Blocking = Callable[[list["Choice"]], tuple[int, str] | None]


@dataclass(frozen=True)
class _Item:
    choice: Choice
    text: str
    is_whole: bool

    @property
    def is_plain(self) -> bool:
        """A demotion takes something true out of memory, so the person has to ask for it."""
        return self.is_whole and not self.choice.candidate.warnings and self.choice.candidate.kind != "demotion"


@dataclass(frozen=True)
class Summary:
    filed: Filed
    reach: Reach
    lines: Lines
    blocking: Blocking
    notes: Sequence[str] = ()  # more to say before the reply
    waiting: int = 0  # candidates that no report has had room for
    still_open: int | None = None  # of its decisions, if some may have been made

    def of(self, choices: Sequence[Choice]) -> str:
        return self.page(choices)[0]

    def page(self, choices: Sequence[Choice]) -> tuple[str, Sequence[Choice]]:
        """The first of the choices, as many as fit, and the rest."""
        if not (choices and self.reach.shows_words):
            return "\n".join([*self._heading(), *self._without_words(bool(choices))]), ()
        items = self._page(choices, 0)
        accepted, obstacles = self._workable(items)
        if obstacles:
            items = self._page(choices, _ROOM_FOR_AN_OBSTACLE)
            accepted, obstacles = self._workable(items)
        return self._text(items, choices[len(items) :], accepted, obstacles), choices[len(items) :]

    def fitting(self, choices: Sequence[Choice]) -> int:
        return len(self._page(choices, 0)) if choices else 0

    def _page(self, choices: Sequence[Choice], spare: int) -> list[_Item]:
        """Quotes are shortened, and the diary left for later, only if all else then fits. One is always shown."""

        def fits(items: list[_Item]) -> bool:
            text = self._text(items, choices[len(items) :], [item.choice for item in items if item.is_plain], [])
            return len(text.encode("utf-16-le", "replace")) // 2 + spare <= MOST_CHARS

        def shortened(quote_chars: int, diary_chars: int) -> list[_Item]:
            sizes = (diary_chars if choice.candidate.category == "D" else LONGEST_CHANGE for choice in choices)
            return [_Item(c, *self.lines.brief(c, quote_chars, size)) for c, size in zip(choices, sizes, strict=True)]

        usual = shortened(_QUOTE_CHARS, _DIARY_CHARS)
        shorter, again = tee(shortened(size, _CUT_DIARY_CHARS) for size in range(_QUOTE_CHARS, 0, -20))
        undiaried = ([item for item in items if item.choice.candidate.category != "D"] for items in again)
        pages = (usual[:size] for size in range(len(usual) - 1, 1, -1))
        tries = filter(None, chain([usual], shorter, undiaried, pages))
        return next(filter(fits, tries), usual[:1])

    def _workable(self, items: list[_Item]) -> tuple[list[Choice], list[tuple[str, str]]]:
        """A change is all or nothing, so the reply leaves out whatever would make it fail."""
        accepted, obstacles = [replace(item.choice, accept=True) for item in items if item.is_plain], []
        while accepted and (found := self.blocking(accepted)):
            obstacles.append((accepted.pop(found[0]).id, found[1]))
        return accepted, obstacles

    def _heading(self) -> list[str]:
        report, _ = self.filed.report, self.lines.language
        others = (
            (len(report.discarded), _("{n} discarded", n=len(report.discarded))),
            (report.waiting, _("{n} waiting", n=report.waiting)),
            (len(report.lapsed), _("{n} lapsed", n=len(report.lapsed))),
            (len(report.written), _("{n} written by others", n=len(report.written))),
            (len(report.lost), _("{n} left memory outside Sintesis", n=len(report.lost))),
        )
        tally = ", ".join([_.of(report.tally), *(words for number, words in others if number)])
        if self.still_open is not None and self.still_open < len(report.decisions):
            tally = _("{n} of {total} still open", n=self.still_open, total=len(report.decisions))
        warnings = [_.of(warning) for warning in report.warnings]
        if self.reach.is_chat:
            more = len(warnings[_MOST_WARNINGS:])
            warnings = [clipped(warning, 220) for warning in warnings[:_MOST_WARNINGS]]
            warnings += [_("The report has {n:#more warning}.", n=more)] * bool(more)
        told = [self.lines.safe(_("Warning: {warning}", warning=one_line(warning))) for warning in warnings]
        return [f"{NAME} {self.filed.path.stem}: {tally}.", *told]

    def _without_words(self, has_choices: bool) -> list[str]:
        _, lines = self.lines.language, [*self._at_a_terminal(has_choices and not self.reach.command), *self.notes]
        if has_choices and self.reach.unlisted_room:
            lines.append(_("Others may read this chat, so it gets counts only. `sintesis doctor` says more."))
        if has_choices and self.reach.command:
            lines += [_("To see them, send this in a private chat:"), self._reply()]
        return lines

    def _at_a_terminal(self, says_how: bool) -> list[str]:
        if self.reach.is_chat:
            return []
        _ = self.lines.language
        lines = [_("Report: {path}", path=self.filed.path)]
        return lines + [_("Tick what you accept, then: {command}", command=self.filed.ratify_command)] * says_how

    def _text(
        self, items: list[_Item], rest: Sequence[Choice], accepted: list[Choice], obstacles: list[tuple[str, str]]
    ) -> str:
        _, ids = self.lines.language, [choice.id for choice in accepted]
        closing = list(self.notes)
        if rest and self.reach.command:
            closing.append(_("{n} more: {reply}", n=len(rest), reply=self._reply("more", rest[0].id)))
        elif rest:
            closing.append(_("{n} more {n:?is/are} in the report.", n=len(rest)))
        elif self.waiting:
            command = self.reach.command
            reply = f"`{command} waiting`" if command else self.filed.report.command("ratify", "--waiting")
            closing.append(waiting_line(_, self.waiting, reply))
        if held_back := [item.choice.id for item in items if not item.is_plain]:
            closing.append(_("Left out below, for a closer look: {ids}", ids=" ".join(held_back)))
        if obstacles:
            which, why = " ".join(label for label, _why in reversed(obstacles)), _.of(obstacles[0][1])
            why = clipped(why.removeprefix(f"{which}: "), 130)
            closing.append(self.lines.safe(_("Can't be accepted now: {ids}. {why}", ids=which, why=why)))
        closing += self._about_room([*(item.choice for item in items), *rest], ids)
        closing += self._at_a_terminal(True)
        if ids and not self.reach.command:
            closing.append(_("Or accept these now: {command}", command=" ".join([self.filed.ratify_command, *ids])))
        if self.reach.command:
            closing += self._how_to_reply(ids, [*held_back, *(label for label, _why in obstacles), *ids][0])
        return "\n\n".join(["\n".join(self._heading()), *(item.text for item in items), "\n".join(closing)])

    def _about_room(self, choices: Sequence[Choice], accepted: list[str]) -> list[str]:
        _, demotions = self.lines.language, [choice for choice in choices if choice.candidate.kind == "demotion"]
        full = {choice.candidate.store for choice in demotions}
        needy = [c.id for c in choices if c.id not in accepted and any(cost(c.candidate, store) > 0 for store in full)]
        line = _(
            "No room for {ids} unless you accept {demotions} too. At a terminal, {command} may make room with no loss.",
            ids=" ".join(needy),
            demotions=" ".join(choice.id for choice in demotions),
            command="`sintesis compact`",
        )
        return [line] * bool(needy)

    def _how_to_reply(self, ids: list[str], example: str) -> list[str]:
        _ = self.lines.language
        named = f"{example} {self.filed.path.stem}"  # the first reply to a report is questioned if it is bare
        others = _("why {id} (or no, or edit), undo", id=named)
        if personal := [label for label in ids if label in self.filed.report.worth_sending]:
            others += f", yes {' '.join(personal)} everywhere {self.filed.path.stem}"
        return [
            _("Other replies: {replies}.", replies=others),
            _("If the answer doesn't start “Sintesis”, the agent was busy: send it again."),
            "",
            _("To accept, send:") if ids else _("To look closer, send:"),
            self._reply("yes", *ids) if ids else self._reply("why", example),
        ]

    def _reply(self, *words: str) -> str:
        """In backticks, which most chats let a person copy with one tap."""
        return f"`{' '.join([self.reach.command, *words, self.filed.path.stem])}`"


def waiting_line(_: Language, waiting: int, reply: str) -> str:
    return _("{n} more {n:?waits/wait} for a place: {reply}", n=waiting, reply=reply)
