"""The report: what it holds, and its Markdown."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.records import Entry, Space, StoreId
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import Candidate
from sintesis.records.notices import Words
from sintesis.records.report import Filed
from sintesis.text.entry_file import DELIMITER
from sintesis.text.facts import changed
from sintesis.text.words import count, one_line, printable

FORMAT = 1
_MARKUP = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|(?<=~)~|&(?=#?\w{1,32};)")


def numbered(candidates: Sequence[Candidate]) -> list[Candidate]:
    """In the report's order, with ids that count from 1 in each category."""
    seen: Counter[str] = Counter()
    result = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.category):
        seen[candidate.category] += 1
        result.append(replace(candidate, id=f"{candidate.category}{seen[candidate.category]}"))
    return result


def cost(candidate: Candidate, store: StoreId | None = None) -> int:
    """Characters that accepting it adds to a store, its own by default. Each entry brings a delimiter."""
    store = store or candidate.store
    places = [copy for copy in candidate.places if copy.entry.store == store]
    new = [candidate.text] if candidate.store == store and not candidate.old else []
    added, gone = filter(None, [*new, *(copy.text for copy in places)]), [copy.entry.text for copy in places]
    return sum(len(text) + len(DELIMITER) for text in added) - sum(len(text) + len(DELIMITER) for text in gone)


def space_after(space: Mapping[StoreId, Space], candidates: Sequence[Candidate]) -> dict[StoreId, Space]:
    after = {}
    for store, room in space.items():
        used = (room.used or -len(DELIMITER)) + sum(cost(candidate, store) for candidate in candidates)
        after[store] = replace(room, used=max(used, 0))
    return after


def as_text(text: Words, most: int | None = None) -> str:
    """On one line, and with nothing that Markdown or HTML would act on."""
    line = _MARKUP.sub(lambda mark: "\\" + mark[0], one_line(str(text), most))
    return line.replace("<", "&lt;")


def fenced(text: str, label: str, most: int | None = None) -> str:
    """The fence is longer than any in the text, so the text can't end it."""
    text = printable(text if most is None or len(text) <= most else text[:most] + " […]").strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text}\n{fence}"


def render_report(filed: Filed, calendar: Calendar) -> str:
    import jinja2

    report, day = filed.report, calendar.day

    def age(entry: Entry) -> str:
        return "age unknown" if entry.since is None else f"since {day(entry.since)}"

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": as_text, "fenced": fenced, "day": day, "age": age, "cost": cost, "count": count}
    environment.globals["changed"] = changed
    environment.filters["name"] = lambda store: as_text(store.name)
    return environment.get_template("report.md.j2").render(
        report=report,
        format=FORMAT,
        command=filed.ratify_command,
        after=space_after(report.space, report.decisions) | report.space_after,
    )
