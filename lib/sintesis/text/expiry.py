"""Which facts of an entry have outlived their own date, and what else hangs on them."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from sintesis.text.dates import ended_on, find_dates, stamp_of
from sintesis.text.facts import facts, standalone
from sintesis.text.facts.enclosures import hide_enclosed
from sintesis.text.languages import any_of, cue
from sintesis.text.spans import Span
from sintesis.text.topic import is_gravestone
from sintesis.text.words import length_in_words, stems
from sintesis.text.worth import Worth, worth

_SEAM = re.compile(rf"(?:,| [—–-]|(?= {any_of('list_joints')} | {any_of('but')} )) (?:(?:and|{any_of('but')}) )?|，")
_ASIDE = re.compile(r"[(（]([^()（）]++)[)）]")
_PREDICATE = re.compile(rf"(?:{any_of('before_predicate')} ){{0,3}}{any_of('predicates')}\b", re.IGNORECASE)
_GOES_ON = re.compile(rf", (?:{any_of('stays')}|{any_of('past')})\b")
_TAIL = re.compile(rf" [—–-] |, {any_of('dependents')} (?<!and )")
_NOT_PROSE = re.compile(r"\s*+(?:\||```|~~~|>|\d{1,3}[.)] |[-*+] \[[ xX]\])")
_STATE, _DEPENDENT, _SUBORDINATOR = cue("states"), cue("dependents"), cue("subordinators")
_UNTIL_THEN, _SUCCESSOR, _POSTPONED = cue("until_then"), cue("successors"), cue("postponed")
_UNTIL, _STAY, _DONE = cue("until"), cue("stays"), cue("done")
_NOT_BEFORE, _POINTS_BACK, _SO, _WHEREABOUTS = cue("not_before"), cue("back_references"), cue("so"), cue("whereabouts")
_STATUS = re.compile(rf"\W*+{any_of('bare_statuses')}\W*+(?:{any_of('until')}|{any_of('ends_on')}|\d)", re.IGNORECASE)
_COPULA, _DURING = cue("copulas"), cue("during")
_REASON = re.compile(rf"\W++{any_of('reason_labels')}\**:", re.IGNORECASE)
_A_DETAIL = 3  # words; a longer neighbour with no subject may go on from what ended
_LONGEST = 20  # words; a longer clause says more than what ended
_CONTINUES, _REFERRING, _RECORD = cue("continues"), cue("referring"), cue("record_titles")
_DATING = re.compile("|".join(any_of(name, r"\b") for name in ("ends_on", "before_end_date")) + r"|\d", re.IGNORECASE)


class Ending(NamedTuple):
    span: Span
    day: date
    dependents: list[Span]  # these end with it: "use the side door until then"
    doubtful: list[Span]  # these may have


def ended_facts(text: str, today: date, written: date | None = None) -> list[Span]:
    """The facts whose own end has passed. `written` gives the year of a date that has none."""
    return [ending.span for ending in endings(text, today, written)]


def endings(text: str, today: date, written: date | None = None) -> list[Ending]:
    if not find_dates(text):
        return []
    stamps = [stamp for line in text.split("\n") if (stamp := stamp_of(line))]
    if len(stamps) > 1:  # a timeline says what held on each of its days
        return []
    written = stamps[0].last_day() if stamps else written
    clauses = [clause for fact in facts(text) for clause in _clauses(text, fact)]
    found = []
    for position, clause in enumerate(clauses):
        said, later = standalone(text, clause), clauses[position + 1 : position + 4]
        following, day = later[0].of(text) if later else "", ended_on(said, today, written)
        if not day or _is_a_record(text, clause, following) or _needs_rewording(text, clause, following):
            continue
        if aside := _ended_aside(text, clause, today, written):
            # Without its aside, "Never deploy (frozen until 3 May)" would hold for ever.
            if worth((host := clause._replace(end=aside.start)).of(text)) is not Worth.RULE:
                found.append(Ending(aside, day, [], [host]))
        elif length_in_words(_ASIDE.sub("", clause.of(text))) <= _LONGEST:
            dependents, doubtful = _hanging_on(text, clause, later)
            earlier = [each for each in clauses[:position][-1:] if stems(each.of(text)) & stems(clause.of(text))]
            found.append(Ending(clause, day, dependents, [*earlier, *doubtful]))
    return found


def clean_endings(text: str, today: date, written: date | None = None) -> list[Ending]:
    """Those that code may cut by itself: each is a whole fact, and nothing that stays leans on it."""
    found = endings(text, today, written)
    gone = [span for ending in found for span in (ending.span, *ending.dependents)]
    return [each for each in found if _is_whole(text, each.span) and _leaves_a_sound_rest(text, each, gone)]


def _is_whole(text: str, span: Span) -> bool:
    aside = _ASIDE.fullmatch(span.of(text))
    said = aside[1] if aside else span.of(text)
    # "Valid until 3 May" is about something that is named elsewhere, and would be left to hold for ever.
    if _NOT_BEFORE.search(said) or _POINTS_BACK.match(said) or _STATUS.match(said):
        return False
    others = [p for p in _parts_beside_the_date(text, span) if not (_SO.match(p) or _UNTIL_THEN.search(p))]
    if others and not _is_one_statement(said, others):
        return False
    if _STATE.search(said):
        return True
    if aside:  # any other aside is the term or the reason of what it follows
        return bool(_WHEREABOUTS.match(said))
    return _says_something(standalone(text, span))


def _is_one_statement(said: str, others: list[str]) -> bool:
    """Whether its commas only open it ("Until 3 May, works from home") or list its subjects."""
    if _UNTIL.match(said):
        return len(others) == 1
    last = said.rpartition(", ")[2]
    return bool(find_dates(last) and _COPULA.search(last)) and ": " not in said and not _PREDICATE.match(said)


def _leaves_a_sound_rest(text: str, ending: Ending, gone: list[Span]) -> bool:
    span, said = ending.span, ending.span.of(text)
    if _ASIDE.fullmatch(said):
        return True
    end = max(each.end for each in (span, *ending.dependents))
    opens = text[: span.start].rstrip(" *").endswith((".", ":", "!", "?"))
    if (opens and text.startswith(";", end)) or (": " in said and text.startswith(",", end)):
        return False  # the rest of the sentence would lose its start, or its label
    if _REASON.match(text, end):
        return False
    own, is_personal = stems(_DATING.sub(" ", said)), _STATE.search(said)
    for fact in (fact for fact in ending.doubtful if fact not in gone):
        other = fact.of(text)
        if _PREDICATE.match(other) and worth(other) >= Worth.PERSONAL:
            continue
        goes_on = fact.start > span.start and not is_personal and length_in_words(other) > _A_DETAIL
        if goes_on or own & stems(other) or _POINTS_BACK.search(other):
            return False
    return True


def _parts_beside_the_date(text: str, span: Span) -> list[str]:
    """Of an ended fact that couldn't be divided, the parts between commas that give no end."""
    fact = aside[1] if (aside := _ASIDE.fullmatch(span.of(text))) else span.of(text)
    shape = hide_enclosed(fact)
    borders = [0, *(edge for seam in re.finditer("[,;] |，| [—–-] ", shape) for edge in seam.span()), len(fact)]
    parts = [fact[start:end] for start, end in zip(borders[::2], borders[1::2], strict=True)]
    others = [part for part in parts if not ended_on(part, date.max, date.min) and _says_something(part)]
    return others if len(others) < len(parts) else [part for part in others if not find_dates(part)]


def _clauses(text: str, fact: Span) -> Iterator[Span]:
    """Divides "Nurse in Leeds, on leave until 3 May", but not "Ana, Bo and Cy are away until 3 May"."""
    said, start = fact.of(text), 0
    for seam in _SEAM.finditer(hide_enclosed(said)) if len(said) < 2000 and find_dates(said) else ():
        if _stand_apart(said[start : seam.start()], seam[0], said[seam.end() :]):
            yield Span(fact.start + start, fact.start + seam.start())
            start = seam.end()
    yield Span(fact.start + start, fact.end)


def _stand_apart(left: str, joiner: str, right: str) -> bool:
    following = _SEAM.split(right)[0]
    if not (_says_something(left) and _says_something(following)) or _SUBORDINATOR.search(left):
        return False
    if _DEPENDENT.match(right) or _SUCCESSOR.match(right) or _POSTPONED.search(following):
        return False
    if find_dates(left):
        is_dated_item = find_dates(following) and not joiner.strip().isalpha()
        return bool(_PREDICATE.match(right) or is_dated_item or worth(following) is Worth.PERSONAL)
    if length_in_words(left) < 2:
        return False
    if _PREDICATE.match(right):
        return "," not in left or bool(_PREDICATE.match(left))  # not "Ana, my sister, is here"
    # The last item of a list of details, unless the items are the subjects of one verb.
    is_item = joiner.strip() in (",", "，") and not left.rpartition(",")[2].istitle() and not _STAY.search(following)
    return bool(_STATE.match(right) or (is_item and find_dates(following)))


def _says_something(text: str) -> bool:
    """Whether it holds more than a date and the words that lead to one."""
    for mention in reversed(find_dates(text)):
        text = text[: mention.start] + text[mention.end :]
    return bool(stems(_DATING.sub(" ", text)))


def _ended_aside(text: str, clause: Span, today: date, written: date | None) -> Span | None:
    """In "Lives in Leeds (in Lisbon until 3 May)" only the aside has ended."""
    said = clause.of(text)
    for aside in _ASIDE.finditer(said):
        is_its_own = aside.start() and not _UNTIL.match(aside[1]) and ended_on(aside[1], today, written)
        if is_its_own and not ended_on(said.replace(aside[0], ""), today, written):
            return Span(clause.start + aside.start(), clause.start + aside.end())
    return None


def _is_a_record(text: str, clause: Span, following: str) -> bool:
    """A lesson, a piece of history, a step, a task or a row doesn't end with its date."""
    line = text[text.rfind("\n", 0, clause.start) + 1 : clause.end]
    labels = standalone(text, clause).rpartition(": ")[0]
    is_closed = _DONE.match(following)
    return bool(is_gravestone(clause.of(text)) or _RECORD.search(labels) or _NOT_PROSE.match(line) or is_closed)


def _needs_rewording(text: str, clause: Span, following: str) -> bool:
    """Whether a cut would lose what comes next, or break what is around it."""
    said = clause.of(text)
    if _POSTPONED.search(f"{said} {following}") or _SUCCESSOR.match(following) or _CONTINUES.match(following):
        return True
    if _SUCCESSOR.search(_UNTIL_THEN.sub("", said)):
        return True
    is_listed = text.endswith(", ", 0, clause.start)
    if is_listed and _GOES_ON.match(text, clause.end):  # "The lift, out until May, is slow"
        return True
    if is_listed or ": " in standalone(text, clause):  # here, what follows a comma is another item
        rest = hide_enclosed(said)[max((mention.end for mention in find_dates(said)), default=0) :].partition(", ")[2]
        if rest and not (_DEPENDENT.match(rest) or _UNTIL_THEN.search(rest)):
            return True
    return bool((tail := _TAIL.search(hide_enclosed(said))) and _is_only_dated_at(said, tail.end()))


def _is_only_dated_at(said: str, start: int) -> bool:
    """In "Deploy the worker — blocked until 3 May" the end is that of a remark, and what it remarks on goes on."""
    ends_early = ended_on(said[:start], date.max, date.min)
    return not ends_early and bool(find_dates(said[start:])) and _says_something(said[start:])


def _hanging_on(text: str, clause: Span, later: list[Span]) -> tuple[list[Span], list[Span]]:
    dependents: list[Span] = []
    doubtful: list[Span] = []
    for before, fact in pairwise([clause, *later]):
        said, gap = fact.of(text), text[before.end : fact.start]
        if find_dates(said) or "\n\n" in gap:
            break
        is_next = before == clause or before in dependents
        goes_on = is_next and "\n" not in gap and worth(said) < Worth.PERSONAL
        points_back = is_next and (_REFERRING.search(said) or stems(said) & stems(clause.of(text)))
        has_no_subject = (
            goes_on and "|" not in gap and (":" not in said or said[0].islower()) and not _PREDICATE.match(said)
        )
        during = _DURING.search(said)  # "show the banner during the sale"
        if _UNTIL_THEN.search(said) or (during and set() < stems(said[during.end() :]) <= stems(clause.of(text))):
            dependents.append(fact)
        elif points_back or has_no_subject:
            doubtful.append(fact)
    return dependents, doubtful
