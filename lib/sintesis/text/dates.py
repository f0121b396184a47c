"""Finding dates as people write them, and telling whether a text has outlived its own."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from sintesis.text.languages import any_of, cue, numbered

MONTHS = numbered("months")
_MONTH = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_TO = rf" ?(?:-|–|{any_of('range_joints')}) ?"
_DAY = rf"(?P<day>\d\d?)(?:{any_of('ordinals')}|º|\.)?"
_FROM_DAY = rf"(?P<first>\d\d?{any_of('ordinals')}?{_TO})?"
_OF_MONTH, _OF_YEAR = f"(?:{any_of('before_month')} )?", f"(?:{any_of('before_year')} )?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<!\d){_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?<!\d){_YEAR} ?年 ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号])?",
        rf"(?<![\d/.])(?P<day>\d\d?)(?P<either>[-/.])(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?<![\d:]){_FROM_DAY}{_DAY} {_OF_MONTH}{_MONTH}(?:,? {_OF_YEAR}{_YEAR})?",
        rf"\b{_MONTH} {_FROM_DAY}{_DAY}(?![\d:])(?:,? {_YEAR})?",
        rf"\b{_MONTH},? {_OF_YEAR}{_YEAR}",
        rf"(?<![\d-]){_YEAR}-(?P<month>\d\d)(?![\d-])",
    )
]
_BETWEEN = rf"(?:[*:]{{0,3}} {any_of('before_end_date')},?){{0,4}}[*:]{{0,3}}[ ~-]{{0,2}}\**$"
_ENDS_ON = re.compile(rf"(?<![\w/-]){any_of('ends_on')}{_BETWEEN}|{any_of('ends_just_on')}\w{{0,3}}[:：]? ?$", re.I)
_ON_DATE = re.compile(rf"\b{any_of('on_date')}{_BETWEEN}", re.IGNORECASE)
_THROUGH = re.compile(rf"\b{any_of('through')}{_BETWEEN}", re.IGNORECASE)
_ENDED_BY = re.compile(f" ?{any_of('ended_by')}")
_TO_COME, _STAY, _RECURRING, _RELATIVE = cue("future"), cue("stays"), cue("recurring"), cue("relative_dates")
_HISTORY, _DONE = cue("past"), cue("done")
_QUOTED = re.compile(r'`[^`]*+`|"[^"]*+"|“[^“”]*+”|<!--.*|~~.*')
_IN_A_NAME = re.compile(r"[-_/]\w|\.[a-z]")
_STAMP_OPENS = re.compile(r"[\W_]*+(?:[^\W\d]++[ :]{1,2}){0,3}?[(\[*]*+")
_STAMP_CLOSES = re.compile(r"(?:[ T]\d\d?:\d\d)?(?:[*)\]]{0,3} ?(?:[:：—–|]|-(?!\d))|\])")
_LONG_AGO = timedelta(days=730)
_RANGE_JOIN = re.compile(_TO, re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """A date in a text. A range, or a form that can be read two ways, counts as its latest day."""

    start: int
    end: int
    year: int | None
    month: int
    day: int | None
    is_range: bool = False

    def last_day(self, written: date | None = None) -> date | None:
        """The last day meant. Without a year, that is the first such day from when the text was written, if known."""
        year = self.year
        if year is None:
            if written is None:
                return None
            year = written.year + ((self.month, self.day or 31) < (written.month, written.day))
        longest = calendar.monthrange(year, self.month)[1]
        return date(year, self.month, min(self.day or longest, longest))


def find_dates(text: str) -> list[Mention]:
    if not any(map(str.isdigit, text)):
        return []
    found: list[Mention] = []
    taken: set[int] = set()
    for form in _FORMS:
        for match in form.finditer(text):
            if taken.isdisjoint(range(*match.span())) and (mention := _read(match)):
                found.append(mention)
                taken.update(range(*match.span()))
    return sorted(found, key=lambda mention: mention.start)


def _read(match: re.Match[str]) -> Mention | None:
    parts = match.groupdict()
    month = int(parts["month"]) if parts["month"].isdigit() else MONTHS.get(parts["month"].lower(), 0)
    day = int(parts["day"]) if parts.get("day") else None
    if parts.get("either") and day and (month > 12 or month < day <= 12):
        month, day = day, month
    if not 1 <= month <= 12 or not (day is None or 1 <= day <= 31):
        return None
    year = int(parts["year"]) if parts["year"] else None
    return Mention(*match.span(), year, month, day, bool(parts.get("first")))


def relative_date(text: str) -> str | None:
    """The first words such as "tomorrow", which will mean another day by the time that they are read."""
    return found[0] if (found := _RELATIVE.search(text)) else None


def latest_passed(text: str, today: date) -> date | None:
    days = [mention.last_day() for mention in find_dates(text)]
    return max((day for day in days if day and day < today), default=None)


def stamp_of(line: str) -> Mention | None:
    """The date that opens a line of a log, as in "2026-03-01: sanded" or "Status (3 May 2026): sanded"."""
    mention = next(iter(find_dates(line[:80])), None) if _STAMP_CLOSES.search(line, 0, 90) else None
    if not (mention and mention.year and _STAMP_CLOSES.match(line, mention.end)):
        return None
    before = line[: mention.start]
    return mention if _STAMP_OPENS.fullmatch(before) and not _ENDS_ON.search(before) else None


def ended_on(fact: str, today: date, written: date | None = None) -> date | None:
    """The passed date that one fact gives as its own end. A date that records history ends nothing."""
    fact = _QUOTED.sub("…", fact)
    mentions = find_dates(fact)
    days = [mention.last_day(written) for mention in mentions]
    if not mentions or any(day and day >= today for day in days) or _HISTORY.search(fact):
        return None
    ends = []
    for previous, mention, day in zip([None, *mentions], mentions, days, strict=False):
        if not day or _IN_A_NAME.match(fact, mention.end) or _DONE.search(fact, mention.end):
            continue
        # "At Acme until June 2021" is a line of a life story, unless it was written before that.
        is_foreseen = bool(written and written <= day)
        if not mention.day and not is_foreseen and today - day > _LONG_AGO:
            continue
        if _is_end(fact, mention, previous) and (mention.year or not _RECURRING.search(fact)):
            ends.append(day)
    return max(ends, default=None)


def _is_end(fact: str, mention: Mention, previous: Mention | None) -> bool:
    before = fact[max(mention.start - 120, 0) : mention.start]
    if _THROUGH.search(before):
        return bool(_STAY.search(before))
    if _ENDS_ON.search(before) or _ENDED_BY.match(fact, mention.end):
        return True
    if mention.is_range or (previous and _RANGE_JOIN.fullmatch(fact, previous.end, mention.start)):
        return bool(mention.day and _STAY.search(before))
    return bool(mention.year and _TO_COME.search(before) and _ON_DATE.search(before))
