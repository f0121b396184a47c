"""Expiry cuts the fact that ended, and nothing else. All entries are invented."""

from datetime import date, datetime

import pytest

from sintesis.agents.folder.notes import Note
from sintesis.records import USER, Entry, StoreId
from sintesis.tasks.rot import find_rot
from sintesis.text.expiry import ended_facts

TODAY = date(2027, 1, 11)
DECEMBER = datetime(2026, 12, 10).timestamp()


def rot(text, **fields):
    return find_rot([Entry(USER, text, "key", **fields)], {}, TODAY, "")


def rot_in_note(content, name="plans.md"):
    note = Note(StoreId(f"/notes/{name}"), content)
    return find_rot([note.entry(block) for block in note.blocks], {note.entry(): note}, TODAY, "")


@pytest.mark.parametrize(
    ("entry", "rest"),
    [
        ("Nurse; on leave until 2027-01-03; wedding on 2027-06-05.", "Nurse; wedding on 2027-06-05."),
        ("On leave until 2027-01-03, wedding on 2027-06-05.", "wedding on 2027-06-05."),
        ("**Role:** nurse | **Away:** until 3 January | **City:** Leeds", "**Role:** nurse | **City:** Leeds"),
        ("Night nurse in Leeds, on leave until 3 January.", "Night nurse in Leeds."),
        ("Lives in Leeds and is on leave until 3 January.", "Lives in Leeds."),
        ("Lives in Leeds (in Lisbon until 3 January).", "Lives in Leeds."),
        ("Vegan; on leave until 3 January; uses vim", "Vegan; uses vim"),
        ("Vegan. On leave until 3 January. She edits in a terminal.", "Vegan. She edits in a terminal."),
        ("The sale ends 2027-01-03; show the banner during the sale.", ""),
        ("Blue van, red trailer, hired digger until 2027-01-03.", "Blue van, red trailer."),
        ("Her mother, her aunt and two cousins are visiting until 3 January.", ""),
        ("Bo leads on 5 December (Ana is on leave until 3 January).", "Bo leads on 5 December."),
        ("Has a cat. On leave until 3 January, so mail goes to Bo.", "Has a cat."),
        ("Has a cat. Staying in Lisbon (until 3 January).", "Has a cat."),
        ("Home:\n- two  cats\n- builders here until 3 Jan\n- no lift", "Home:\n- two  cats\n- no lift"),
        ("Ana, Bo and Cy are away until 3 January.", ""),
        ("Ana, my sister, is here until 3 January.", ""),
        ("Until 3 January, works from home.", ""),
        ("[2025-12-01] On leave until 3 January.", ""),
        ("喜欢喝茶。休假直到2027年1月3日。", "喜欢喝茶。"),
    ],
)
def test_only_the_fact_that_ended_is_cut(entry, rest):
    assert [(c.kind, c.text) for c in rot(entry, since=DECEMBER)] == [("expired", rest)]


@pytest.mark.parametrize(
    "entry",
    [
        "Until 2026-09-16 the module had no tests.",
        "The badge carried the old logo until 2026-11-01.",
        "Head chef at the Mill until June 2021.",
        "Sales figures cover 2026-01-01 to 2026-06-30.",
        "Daily sales through 2026-06-18, by shop.",
        "History: alerts by pager until 2026-06-01.",
        "The old lift, out of order until 2026-12-01, is very slow.",
        "Mail trial ends 2026-08-23, auto-renew on.",
        "Repaint the hall — blocked until 2026-12-01.",
        "One post a day, so the next is held until 2026-12-01.",
        "- [ ] Send the form, due 2026-12-01",
        "Port 9100 until 2026-02-23; superseded.",
        "The sync key expires 2026-11-24. It needs write access.",
        "Mail plan: 9 a month, key expires 2026-09-27, no calls yet",
        "Never publish (the script is disabled until 2026-12-17).",
        "Requests must send version 2023-06-01.",
        "Slow due to the 2026-03-01 upgrade.",
        "Export with `report --until 2026-01-01`.",
        "Flight booked 2026-03-01.",
        "The pool is open until 20 December every year.",
        "Freeze until 2026-10-20; extended to 2027-03-01.",
        "Rent is 900 until 2026-12-31, then 950.",
        "Tax return due 2026-10-31 (submitted).",
        "2026-03-01: paused until 2026-03-08\n2026-03-09: resumed",
        "1. Keep the old key until 2026-12-01\n2. Delete it",
    ],
)
def test_history_stamps_steps_and_what_goes_on_do_not_expire(entry):
    assert rot(entry, since=DECEMBER) == []


def test_what_goes_with_it_or_stays_in_doubt_is_named():
    [gone] = rot("Is vegan. Lift is out until 2027-01-03; use the stairs until then.")
    assert gone.text == "Is vegan."
    assert [(w.code, w.params["text"]) for w in gone.warnings] == [("rot.goes_with_it", "use the stairs until then")]
    [kept] = rot("On call until 2027-01-03; forward all alerts to Discord.")
    assert kept.text == "forward all alerts to Discord."
    assert [warning.code for warning in kept.warnings] == ["rot.stays_in_doubt"]


@pytest.mark.parametrize(
    "entry",
    [
        "Hired digger until 2027-01-03, blue van, red trailer.",
        "Merges are frozen until 2026-03-01. **Why:** the audit.",
        "Has the gold plan; expires 2026-03-01.",
        "Has the gold plan (valid until 2026-03-01).",
        "Gym membership at the Mill, expires 2026-03-01",
        "Uploads are off (quota used up until 2026-03-01).",
        "The new job doesn't start until 3 January.",
        "Has a cat. The trial ends 2026-03-01; check whether to pay.",
        "The kiln is being relined; that work is due 2026-03-01.",
        "The mail key expires 2026-03-01. The mail key is kept in the safe.",
    ],
)
def test_nothing_is_cut_unless_a_whole_fact_goes_and_the_rest_stands_without_it(entry):
    assert rot(entry, since=DECEMBER) == []


def test_a_date_with_no_year_in_an_entry_of_unknown_age_passes_once_we_have_seen_it_go_by():
    [candidate] = rot("On leave until 3 January.", seen=DECEMBER)
    assert "2027" not in str(candidate.reason)
    assert rot("On leave until 3 December.", seen=DECEMBER) == rot("On leave until 3 January.") == []


def test_a_pinned_entry_does_not_expire():
    assert rot("On leave until 2027-01-03.", is_pinned=True) == []


def test_the_ended_facts_are_spans_of_the_entry():
    text = "Is vegan; on leave until 3 January; lease ends 2027-08-01."
    assert [span.of(text) for span in ended_facts(text, TODAY, date(2026, 12, 1))] == ["on leave until 3 January"]


def test_a_note_is_left_with_no_empty_heading_or_orphan():
    freeze = "Merges are frozen until 2026-12-01."
    [whole] = rot_in_note(f"{freeze}\n\n**Why:** the audit.\n")
    assert whole.old.is_file
    assert "the audit" in str(whole.warnings[0])
    [section] = rot_in_note(f"## Freeze\n{freeze}\n\n## Tools\n- make\n")
    assert [entry.text for entry in section.retired] == [freeze, "## Freeze"]
    assert rot_in_note(f"- {freeze}\n  - except docs\n- make\n") == []


def test_a_record_in_a_note_does_not_expire():
    line = "- Merges are frozen until 2026-12-01.\n- Tests run nightly.\n"
    assert len(rot_in_note(line)) == 1
    assert rot_in_note(f"## Timeline\n{line}") == rot_in_note(line, "2026-11-20.md") == []
