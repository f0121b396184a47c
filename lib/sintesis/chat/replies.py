"""`/sintesis`: from the text of a command to the text of its answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from sintesis.api import (
    Answer,
    Language,
    Namer,
    Reach,
    Sender,
    Sintesis,
    SintesisError,
    WhichChange,
    WhichReport,
    WhichWords,
    one_line,
    plain,
    slash_command,
)
from sintesis.chat.inert import inert
from sintesis.chat.lines import NAME, Lines
from sintesis.chat.parsing import Request, parse
from sintesis.chat.remedies import told
from sintesis.chat.summary import Summary, waiting_line

if TYPE_CHECKING:
    from sintesis.api import Changed, Ratified

_MOST_STEPS = 20


def reply(sintesis: Sintesis, sender: Sender | None, text: str, sent: float | None = None) -> str:
    """Every answer starts with our name, which is how a person tells it from the agent's."""
    language = sintesis.language()
    try:
        refusal = sintesis.refusal(sender)
    except SintesisError:  # it may quote the settings, and we don't know yet who is asking
        refusal = language("My settings can't be read. On my machine, run: sintesis doctor")
    if refusal or not sender:
        return f"{NAME} {inert(language.of(refusal))}"
    replier = _Replier(sintesis, language, slash_command(sender.platform), sent, sender.platform != "irc")
    request = parse(text)
    try:
        return replier.to(request)
    except SintesisError as error:
        return told(error, language, replier.send, request.report)


@dataclass(frozen=True)
class _Replier:
    sintesis: Sintesis
    language: Language
    command: str
    sent: float | None
    has_code_blocks: bool

    def to(self, request: Request) -> str:
        _ = self.language
        match request.verb:
            case "waiting":
                filed = self.sintesis.report_waiting().filed
                return self._listing(Request(report=filed.path.stem if filed else ""))
            case "list" | "more":
                return self._listing(request)
            case "all":
                return self._listing(request, _("Nothing was changed: name the ids that you mean."))
            case "decide" | "edit":
                return self._decide(request)
            case "why":
                return self._why(request)
            case "undo":
                return self._undo(request.change)
            case "status":
                return self._status()
            case "terminal":
                return f"{NAME} " + _("that works only at a terminal: {command}", command=f"sintesis {request.words}")
            case "help":
                return self._help(_("what you can send."))
        return self._help(_("I didn't understand that, so nothing was changed."))

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.language, namer=Namer(len(self.sintesis.agents()) > 1))

    def send(self, *words: object) -> str:
        return f"`{' '.join(filter(None, map(str, (self.command, *words))))}`"

    def _listing(self, request: Request, *notes: str) -> str:
        _, agenda = self.language, self.sintesis.agenda(request.report, request.verb == "more")
        later = [_("Also open: {reply}", reply=self.send(name)) for name in agenda.elsewhere[:2]]
        if not (agenda.filed and agenda.choices):
            later += [waiting_line(_, agenda.waiting, self.send("waiting"))] * bool(agenda.waiting)
            name = agenda.filed.path.stem if agenda.filed else ""
            nothing = _("nothing is open in {report}.", report=name) if name else _("nothing is open.")
            return "\n".join([f"{NAME} {nothing}", *later])
        reach, choices = Reach(command=self.command, is_chat=True), agenda.choices
        filed, blocking = agenda.filed, self.sintesis.blocking
        summary = Summary(filed, reach, self._lines, blocking, [*notes, *later], agenda.waiting, len(choices))
        if request.verb == "more":
            order = [candidate.id for candidate in filed.report.decisions]
            start = request.ids[0] if request.ids and request.ids[0] in order else agenda.following
            if start is None:  # they have read the summary that came by itself
                first = Summary(filed, reach, self._lines, blocking).fitting(self.sintesis.reach(filed)[1])
                start = "".join(order[first : first + 1])
            rest = [c for c in choices if c.id in order[order.index(start) :]] if start in order else []
            if not (rest or request.ids):
                ids = " ".join(choice.id for choice in choices)
                left = _("Still open: {ids}", ids=ids) + f" ({self.send(filed.path.stem)})"
                return "\n".join([f"{NAME} " + _("that was all of {report}.", report=filed.path.stem), left, *later])
            choices = rest or choices
        text, unshown = summary.page(choices)
        self.sintesis.note_listed(filed, unshown[0].id if unshown else "")
        return text

    def _decide(self, request: Request) -> str:
        answer = Answer(request.ids, request.rejected, request.report, request.words, request.everywhere, self.sent)
        done = self.sintesis.answer(answer)
        if isinstance(done, WhichReport):
            return self._which_report(request, done)
        if isinstance(done, WhichWords):
            return self._which_words(request, done)
        return self._decided(done)

    def _decided(self, done: Ratified) -> str:
        _, change = self.language, done.change
        name = ", ".join(dict.fromkeys(c.report for c in (*done.accepted, *done.rejected, *done.repeated)))
        applied = {label for step in change.steps for label in step.label.split()} if change else set()
        held = " ".join(choice.id for choice in done.accepted if choice.id not in applied)
        rejected, repeated = (" ".join(choice.id for choice in each) for each in (done.rejected, done.repeated))
        again = self.send("" if "," in name else name)  # a long report is decided a page at a time
        remarks = (
            (held, _("Memory was like that already: {ids}", ids=held)),
            (rejected, _("Rejected: {ids}", ids=rejected)),
            (repeated, _("Decided already, or nothing to decide: {ids}", ids=repeated)),
            (done.still_open, _("Still open: {ids}", ids=", ".join(done.still_open)) + f" ({again})"),
        )
        said = [remark for ids, remark in remarks if ids]
        if not change:
            return "\n".join([f"{NAME} " + _("{report}: nothing was changed.", report=name), *said])
        lines = [
            f"{NAME} " + _("{report}: done.", report=name),
            *self._lines.steps(change, _MOST_STEPS, done.accepted),
            *said,
        ]
        lines += [inert(one_line(plain(_.of(note)))) for note in change.notes]
        return "\n".join([*lines, _("To take it back: {reply}", reply=self.send("undo", change.id))])

    def _why(self, request: Request) -> str:
        _, found = self.language, self.sintesis.explain(request.ids, request.report)
        if isinstance(found, WhichReport):
            return self._which_report(request, found)
        parts = [f"{NAME} {', '.join(dict.fromkeys(choice.report for choice, _status in found))}"]
        for choice, status in found:
            if status in ("accepted", "edited"):
                closing = _("You have accepted it.")
            elif status == "lapsed":
                closing = _("It no longer applies.")
            else:
                closing = _("To accept it: {reply}", reply=self.send("yes", choice.id, choice.report))
                if choice.candidate.warnings or choice.is_passed_over:
                    edit = self.send("edit", choice.id, choice.report, "…")
                    closing = _("Send yes or no for it, or give your own words: {reply}", reply=edit)
                closing = _("You have rejected it.") if status == "rejected" else closing
            parts.append(f"{self._lines.whole(choice, self.sintesis.calendar)}\n{closing}")
        return "\n\n".join(parts)

    def _which_report(self, request: Request, asked: WhichReport) -> str:
        _ = self.language
        parts = [f"{NAME} " + _("which report do you mean? Nothing was changed.")]
        for name, choices in asked.meanings.items():
            shown = [self._lines.brief(choice, 80)[0] for choice in choices]
            parts.append("\n".join([*shown, self._again(request, name)]))
        return "\n\n".join(parts)

    def _which_words(self, request: Request, asked: WhichWords) -> str:
        _, choice = self.language, asked.choice
        lines = [f"{NAME} " + _("which words should yours replace? Nothing was changed.")]
        lines.append(inert(f"• {choice.id} {one_line(choice.text)}"))
        if asked.stretches:
            lines.append(_("Send one of these:"))
        for stretch in asked.stretches:
            lines.append(self._again(replace(request, words=f"{stretch} -> {request.words}"), choice.report))
        if not asked.stretches:
            example = self.send("edit", choice.id, choice.report, _("old words -> new words"))
            lines.append(_("Name words that stand once in it: {reply}", reply=example))
        return "\n".join(lines)

    def _again(self, request: Request, report: str) -> str:
        """The same command, with the report's name."""
        if request.verb != "decide":
            return self.send(request.verb, *request.ids, report, inert(one_line(request.words or "")))
        said = [word for verb, ids in (("yes", request.ids), ("no", request.rejected)) if ids for word in (verb, *ids)]
        return self.send(*said, "everywhere" * request.everywhere, report)

    def _undo(self, number: int | None) -> str:
        _, done = self.language, self.sintesis.take_back(number)
        if not isinstance(done, WhichChange):
            lines = [f"{NAME} " + _("undone."), *self._lines.steps(done, _MOST_STEPS)]
            lines += [] if done.steps else [inert(f"↳ {done.summary}")]
            lines += [_("Its ids are not listed again, but yes still works for them.")] * bool(done.notes)
            return "\n".join([*lines, _("To do it again: {reply}", reply=self.send("undo", done.id))])
        if not (done.last or done.ours):
            return f"{NAME} " + _("there is nothing left to undo, so nothing was changed.")
        parts = [f"{NAME} " + _("nothing was undone: memory has changed since your last yes or no here.")]
        return "\n\n".join(parts + [self._to_undo(change) for change in (done.ours, done.last) if change])

    def _to_undo(self, change: Changed) -> str:
        _, time = self.language, self.sintesis.calendar.minute(change.at)
        title = _("Made by your agent or by hand, seen {time}:", time=time) if change.kind == "outside" else f"{time}:"
        shown = self._lines.steps(change, 3) or [inert(f"↳ {change.summary}")]
        return "\n".join([title, *shown, _("To take it back: {reply}", reply=self.send("undo", change.id))])

    def _status(self) -> str:
        from sintesis.api import trust_lines

        _, standing = self.language, self.sintesis.status()
        sentences, _gap, chart = "\n".join(trust_lines(standing, _)).partition("\n\n")
        lines = [f"{NAME} " + _("how memory stands."), *map(inert, sentences.splitlines())]
        fence = ["```"] * bool(chart and self.has_code_blocks)
        lines += [*fence, *map(inert, chart.splitlines()), *fence]
        diaries = []
        for filed, ids in standing.open_reports:
            if all(label.startswith("D") for label in ids):
                diaries.append(filed.path.stem)
            else:
                lines.append(_("Open in {report}: {ids}", report=filed.path.stem, ids=" ".join(ids)))
        lines += [_("Only the diary is open in: {reports}", reports=", ".join(diaries))] * bool(diaries)
        for run in (outcome.run for outcome in standing.unfinished if outcome.run):
            if run.failure:
                lines.append(inert(_("A run has failed: {problem}", problem=one_line(run.failure.problem, 200))))
            else:
                lines.append(_("A run is waiting for its answer, on the {lane} lane.", lane=run.lane))
        if standing.due:
            lines.append(_("Next run: {time}", time=self.sintesis.calendar.minute(standing.due)))
        return "\n".join(lines)

    def _help(self, opening: str) -> str:
        _ = self.language
        forms = [
            ("", _("what is open")),
            ("yes B1 B3", _("accept")),
            ("no A2", _("reject")),
            ("edit A1 " + _("new words"), _("accept in your words")),
            ("why B1", _("the evidence")),
            ("undo", _("take it back")),
            ("status", _("how memory stands")),
        ]
        if self._lines.namer.has_several_agents:
            forms.insert(2, ("yes A1 everywhere", _("for all your agents")))
        return "\n".join([f"{NAME} {opening}", *(f"{self.send(words)}: {meaning}" for words, meaning in forms)])
