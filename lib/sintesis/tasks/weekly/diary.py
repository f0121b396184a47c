"""The diary: one paragraph a week. Unlike memory, it may lose detail."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from sintesis.records import DIARY, Entry
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices.doubt import Doubt
from sintesis.records.notices.weekly import Weekly
from sintesis.secrets.redact import MARK
from sintesis.text.claims import unsupported
from sintesis.text.facts import facts, standalone, without
from sintesis.text.topic import Topic
from sintesis.text.words import one_line

_SPAN = re.compile(r"(\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d): ")
_LONGEST = 3_000


def to_merge(diary: Sequence[Entry], limit: int) -> list[Entry]:
    """Past the limit, the oldest entries: all but the recent ones that fit in half of it, and never the latest."""
    if sum(len(entry.text) for entry in diary) <= limit:
        return []
    older = sorted(diary, key=lambda entry: entry.text)
    recent = len(older.pop().text)
    while len(older) > 2 and (recent := recent + len(older[-1].text)) <= limit // 2:
        older.pop()
    return older if len(older) > 1 else []


def proposed(
    answers: Sequence[dict[str, Any]],
    days: tuple[date, date],
    diary: Sequence[Entry],
    older: Sequence[Entry],
    forgotten: Sequence[Topic],
    said: str,
) -> list[Candidate]:
    """The week's paragraph, and the narrative that would take the place of the `older` ones."""
    narrative = next((answer["diary_merge"] for answer in answers if answer.get("diary_merge")), None)
    week = _week_entry(_paragraph([answer.get("diary") for answer in answers], forgotten), days, diary, said)
    return week + _merged_entry(_paragraph([narrative], forgotten), older)


def _week_entry(text: str, days: tuple[date, date], diary: Sequence[Entry], said: str) -> list[Candidate]:
    """A week that is read again replaces its own paragraph."""
    span = f"{days[0]} to {days[1]}: "
    old = next((entry for entry in diary if entry.text.startswith(span)), None)
    candidate = Candidate(Category.DIARY, Kind.DIARY, DIARY, span + text, old, Weekly.DIARY())
    is_news = text and not (old and old.text == span + text)
    return [_flagged(candidate, text, [said, span, *calendar.day_name])] if is_news else []


def _merged_entry(text: str, older: Sequence[Entry]) -> list[Candidate]:
    if not text or not older or len(text) >= sum(len(entry.text) for entry in older):
        return []
    days = sorted(day for entry in older if (span := _SPAN.match(entry.text)) for day in span.groups())
    dated = f"{days[0]} to {days[-1]}: {text}" if days else text
    candidate = Candidate(
        Category.DIARY, Kind.DIARY, DIARY, dated, older[0], Weekly.DIARY_MERGE(), also=list(older[1:])
    )
    return [_flagged(candidate, text, [entry.text for entry in older])]


def _paragraph(pieces: Sequence[object], forgotten: Sequence[Topic]) -> str:
    texts = (piece.get("text") if isinstance(piece, dict) else piece for piece in pieces)
    text = one_line(" ".join(piece for piece in texts if isinstance(piece, str)), _LONGEST)
    text = _SPAN.sub("", text, count=1)
    said = {span: standalone(text, span) for span in facts(text)}
    return without(text, [span for span, fact in said.items() if MARK in fact or any(t.is_in(fact) for t in forgotten)])


def _flagged(candidate: Candidate, text: str, sources: Sequence[str]) -> Candidate:
    extra = unsupported(text, sources)
    return replace(
        candidate, warnings=[Doubt.NOT_SUMMED_UP(particulars=one_line(", ".join(extra), 200))] if extra else []
    )
