"""Dates as people write them in English, Indonesian, Portuguese, Chinese and Japanese."""

import calendar
import re
from dataclasses import dataclass
from datetime import date

_MONTH_NAMES = (
    "january jan januari janeiro enero januar",
    "february feb februari fevereiro fev febrero februar",
    "march mar maret março marco marzo märz",
    "april apr abril abr",
    "may mei maio mai mayo",
    "june jun juni junho junio",
    "july jul juli julho julio",
    "august aug agustus agu agt agosto",
    "september sep sept setembro septiembre",
    "october oct oktober okt outubro octubre",
    "november nov novembro noviembre",
    "december dec desember des dezembro dez diciembre dezember",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_MONTH = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|º|\.)?"
_FROM_DAY = r"(?P<first>\d{1,2}(?:st|nd|rd|th)? ?(?:-|–|to|a|s/d) ?)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<!\d){_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?<!\d){_YEAR} ?年 ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号])?",
        rf"(?<![\d/.])(?P<day>\d\d?)(?P<either>[-/.])(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?<![\d:]){_FROM_DAY}{_DAY} (?:of |de )?{_MONTH}(?:,? (?:de )?{_YEAR})?",
        rf"\b{_MONTH} {_FROM_DAY}{_DAY}(?![\d:])(?:,? {_YEAR})?",
        rf"\b{_MONTH},? (?:de )?{_YEAR}",
        rf"(?<![\d-]){_YEAR}-(?P<month>\d\d)(?![\d-])",
    )
]
# A word that makes the date after it an end, with at most a few short words between them.
_ENDS_ON = re.compile(
    r"\b(?:until|till|til|through|thru|due|deadline|expires?|expiring|expiry|ends?|ending|closes|expected|scheduled"
    r"|booked|planned|review[- ]after|sampai|hingga|s/d|s\.d\.|tenggat|batas|paling lambat|berakhir|jatuh tempo"
    r"|dijadwalkan|até|ate|prazo|vence|expira|termina|previst[oa]|marcad[oa]|agendad[oa]|hasta|bis)\b:?"
    r"(?: [^\W\d]{1,9},?){0,3} ?$|(?:截止|截至|直到|期限|到期)\w{0,3}[:：]? ?$",
    re.IGNORECASE,
)
_ENDED_BY = re.compile(r" ?(?:まで|截止|到期|为止|之前)")
_TO_COME = re.compile(
    r"\b(?:will|upcoming|appointment|flight|flying|trip|visiting|interview|exam|must|needs? to|akan|janji|vai|consulta"
    r"|viagem)\b",
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"\b(?:was|were|had|did|used to|worked|lived|studied|served|ran|went|took|spent|attended|passed|used|owned|born"
    r"|since|disproven|dulu|pernah|sejak|lahir|foi|era|morou|trabalhou|estudou|nasceu|desde)\b",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|(?:last|next|this) (?:night|week|weekend|month|year)|\w{1,9} \w{3,6} ago"
    r"|kemarin|kemaren|besok|hari ini|(?:minggu|bulan|tahun) (?:lalu|depan|ini)"
    r"|ontem|hoje|amanh[ãa]|(?:semana|m[êe]s|ano) (?:passad[oa]|que vem))\b|昨天|今天|明天|昨日|今日|明日",
    re.IGNORECASE,
)
_RANGE_JOIN = re.compile(r" ?(?:-|–|to|a) ?", re.IGNORECASE)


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
        """Without a year it is the next such day after the text was written, or unknown."""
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
    """Words that will mean another day by the time that they are read."""
    return found[0] if (found := _RELATIVE.search(text)) else None


def latest_passed(text: str, today: date) -> date | None:
    days = [mention.last_day() for mention in find_dates(text)]
    return max((day for day in days if day and day < today), default=None)


def ended_on(text: str, today: date, written: date | None = None) -> date | None:
    """The passed date that the text gives as its own end. A date that records history ends nothing."""
    mentions = find_dates(text)
    days = [mention.last_day(written) for mention in mentions]
    if not mentions or any(day and day >= today for day in days):
        return None
    ends, previous_end = [], -99
    for mention, day in zip(mentions, days, strict=True):
        before = re.split(r"[;\n]|\. ", text[max(mention.start - 120, 0) : mention.start])[-1]
        closes_range = mention.start - previous_end < 5 and _RANGE_JOIN.fullmatch(text, previous_end, mention.start)
        is_end = _ENDS_ON.search(before) or _ENDED_BY.match(text, mention.end) or mention.is_range or closes_range
        if day and (is_end or (mention.year and _TO_COME.search(before))) and not _HISTORY.search(before):
            ends.append(day)
        previous_end = mention.end
    return max(ends, default=None)
