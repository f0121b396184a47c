"""Reports as editors save them, and texts that try to be more than text."""

import random
import re
import textwrap
from datetime import UTC, date
from pathlib import Path

import pytest

from ratify.rig import MEMORY, PEANUTS, SURABAYA, USER, edit
from sintesis.deciding.ticks import read_boxes, read_marker, wording_in
from sintesis.records import Entry, StoreId, TaskName
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import Candidate, Discarded, Evidence, Kind
from sintesis.records.report import Filed, Lost, Report
from sintesis.render.report import numbered, render_report
from sintesis.text.words import printable
from support.home import tick

STORE = StoreId("user")
FENCED = re.compile(r"^```\w+\n.*?\n```$", re.MULTILINE | re.DOTALL)
SAVED = {
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "capital X, star bullets, small ids": lambda text: text.replace("- [x] **A", "* [X] **a").replace("- [", "* ["),
    "drawn boxes": lambda text: text.replace("[x]", "☒").replace("[ ]", "☐"),
    "tilde fences": lambda text: text.replace("```", "~~~"),
    "indented fences": lambda text: FENCED.sub(lambda block: textwrap.indent(block[0], "    "), text),
    "escaped brackets, other bold": lambda text: re.sub(r"\[(.)\] \*\*(\w+)\*\*", r"\\[\1\\] __\2__", text),
    "no labels, no comments": lambda text: re.sub(r"(?<=```)\w+|<!--.*-->", "", text),
    "no blank lines, trailing spaces": lambda text: re.sub(r"\n+", "  \n", text),
    "no backticks at all": lambda text: FENCED.sub(
        lambda block: textwrap.indent("\n".join(block[0].split("\n")[1:-1]), " " * 6), text
    ).replace(f"{SURABAYA}\n", f"{SURABAYA}\n\n  <!-- -->\n"),
}
PIECES = [
    *("```", "````", "~~~", "```new", "```old", "`", "\n", "\n", "\n\n", "\r", "\u2028", "\x85", "\t", "    ", " "),
    *("- [x] **A1**", "- [x] **B9**", "[x] A2", "\\[x\\] A3", "> ", "# ", "1. ", "---", "===", "<!--", "-->", "<pre>"),
    *("<!-- end of sintesis-report -->", "<!-- sintesis-report format=9 run=f00 -->", "\\", "&amp;", "§", "|", "*"),
    *("word", "東京", "😀", "{{ x }}", "\x1b[2J", "\xa0"),
]


@pytest.mark.parametrize("form", SAVED)
def test_a_report_saved_by_an_editor_gives_the_result_of_the_clean_one(week, form):
    tick(week.first, "A1", "B1", "B2")
    edit(week.first, PEANUTS, "No peanuts,\n  nor cashews.")
    text = week.first["report"].read_text(encoding="utf-8")
    week.first["report"].write_bytes(SAVED[form](text).encode())
    week.cli("ratify")
    user = [re.sub(" +\n", "\n", entry) for entry in week.entries("user")]
    assert (user, week.entries("memory")) == ([SURABAYA, *USER[1:], "No peanuts,\n  nor cashews."], MEMORY[1:])


@pytest.mark.parametrize(
    ("old", "damaged", "told"),
    [
        ("- [ ] **A1**", "- [?] **A1**", "A1 has “?” in its box"),
        ("- [ ] **A1**", "- [x] **A2**", "A2 has two boxes"),
        (f"{PEANUTS}\n```", PEANUTS, "not closed"),
        (f"```new\n{SURABAYA}\n```", "", "the text of B1 is missing"),
        ("format=2", "format=3", "later version"),
    ],
)
def test_a_report_that_cannot_be_read_for_sure_is_refused(week, old, damaged, told):
    tick(week.first, "A2", "B1")
    edit(week.first, old, damaged)
    before = week.memory()
    refusal = week.cli("ratify", expect=1).err
    assert told in refusal and "2026-W45.md" in refusal
    assert week.memory() == before


def test_a_report_in_another_encoding_is_refused(week):
    week.first["report"].write_text(week.first["report"].read_text(encoding="utf-8"), encoding="utf-16")
    assert "2026-W45.md is not UTF-8" in week.cli("ratify", "A1", expect=1).err


def test_any_text_round_trips_through_the_report_and_cannot_add_a_box():
    rng, path = random.Random(7), Path("report.md")

    def text():
        return "".join(rng.choices(PIECES, k=rng.randint(1, 12)))

    def wording():
        return printable(text()).strip() or "word"

    def candidate():
        said, old = [Evidence(text(), 1, 1.0, "s", text())], Entry(STORE, text(), "key")
        return rng.choice(
            [
                Candidate("A", Kind.NEW, STORE, wording(), evidence=said, warnings=[text()]),
                Candidate("B", Kind.CONTRADICTED, STORE, rng.choice(["", wording()]), old, text(), said, twins=[old]),
                Candidate("C", Kind.PASSED_OVER, STORE, reason=text(), evidence=said),
            ]
        )

    for _ in range(12):
        candidates = numbered([candidate() for _ in range(150)])
        extras = {"discarded": [Discarded(text(), text(), text())], "lost": [Lost(1, 1, STORE, text(), False)]}
        report = Report(TaskName.WEEKLY, text(), date(2026, 11, 2), "manual", candidates, marker="abc", **extras)
        rendered = render_report(Filed(1, report, path), Calendar(UTC))
        boxes = read_boxes(rendered, path)
        assert read_marker(rendered, path) == "abc"
        assert {label: box.mark for label, box in boxes.items()} == {c.id: "" for c in report.decisions}
        assert [wording_in(boxes[c.id], c, path) for c in report.decisions] == [c.text for c in report.decisions]
