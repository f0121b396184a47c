"""The report: what it holds, and its Markdown."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.records import Entry, Space, StoreId
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import Candidate
from sintesis.records.notices import Words
from sintesis.records.report import Filed, Report
from sintesis.render.change import copy_line, needs_reason, shown
from sintesis.render.markup import as_text, fenced
from sintesis.render.places import Namer, by_note
from sintesis.text.entry_file import DELIMITER
from sintesis.text.excerpt import excerpt
from sintesis.text.plain import plain
from sintesis.translation import ENGLISH, Language

FORMAT = 2  # in format 1, every block held a whole entry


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
    new += [addition.text for addition in candidate.additions if addition.store == store]
    added, gone = filter(None, [*new, *(copy.text for copy in places)]), [copy.entry.text for copy in places]
    return sum(len(text) + len(DELIMITER) for text in added) - sum(len(text) + len(DELIMITER) for text in gone)


def space_after(space: Mapping[StoreId, Space], candidates: Sequence[Candidate]) -> dict[StoreId, Space]:
    after = {}
    for store, room in space.items():
        used = (room.used or -len(DELIMITER)) + sum(cost(candidate, store) for candidate in candidates)
        after[store] = replace(room, used=max(used, 0))
    return after


def excerpts(candidates: Sequence[Candidate]) -> dict[str, str]:
    """For each candidate that changes a part of a long entry, that part."""
    parts = ((c, excerpt(c.old.text, c.text)) for c in candidates if c.old and c.text and not c.also)
    return {candidate.id: part for candidate, part in parts if part != candidate.text}


def render_report(
    filed: Filed, calendar: Calendar, language: Language = ENGLISH, has_other_agents: bool = False
) -> str:
    import jinja2

    report, day, namer = filed.report, calendar.day, Namer(has_other_agents)

    def age(entry: Entry) -> str:
        return language("age unknown") if entry.since is None else language("since {day}", day=day(entry.since))

    def text(words: Words, most: int | None = None) -> str:
        return as_text(language.of(words), most)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": text, "fenced": fenced, "code": "`{}`".format, "day": day, "age": age, "cost": cost}
    environment.filters |= {"where": namer.file, "plain": plain}
    environment.globals |= {"shown": shown, "copy_line": copy_line, "needs_reason": needs_reason, "by_note": by_note}
    environment.globals |= language.for_templates
    return environment.get_template("report.md.j2").render(
        report=report,
        title=_title(report, language),
        format=FORMAT,
        has_other_agents=has_other_agents,
        where=namer.store,
        command=filed.ratify_command,
        after=space_after(report.space, report.decisions) | report.space_after,
    )


def _title(report: Report, _: Language) -> str:
    """It is stored in English."""
    if report.title.startswith("forget "):
        return _("forget {topic}", topic=report.title.removeprefix("forget "))
    titles = {
        f"audit of {report.today}": _("audit of {day}", day=report.today),
        "compact": _("compact"),
        "candidates that waited": _("candidates that waited"),
    }
    return titles.get(report.title, report.title)
