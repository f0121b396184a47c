"""Which entries repeat another. All entries are invented."""

from dataclasses import replace

import pytest

from sintesis.agents.folder.notes import Note
from sintesis.records import USER, Entry, StoreId
from sintesis.tasks.demotions import demotions
from sintesis.tasks.rot.copies import duplicates
from sintesis.tasks.rot.layout import Layout

LINE = "The greenhouse heater comes on below four degrees."


def entries(*texts):
    return [Entry(USER, text, str(number)) for number, text in enumerate(texts)]


def copies(held):
    return list(duplicates(Layout(held, [])))


def copies_in(**files):
    notes = [Note(StoreId(f"/notes/{name}.md"), content) for name, content in files.items()]
    return list(duplicates(Layout([note.entry(block) for note in notes for block in note.blocks], notes)))


@pytest.mark.parametrize(
    ("kept", "copy"),
    [
        ("User prefers concise replies.", "Likes short answers"),
        ("Nightly backups are written to /mnt/nas.", "Backups are written nightly to /mnt/nas."),
        ("Has a cat; lives in Leeds; plays the cello.", "Plays the cello. Lives in Leeds."),
        ("Never pushes to main on Fridays.", "Doesn't push to main on Fridays."),
        (
            "Hall lamp (unless away) turns amber at dusk; it is dark by 23:00 daily.",
            "Hall lamp, unless away: turn amber at dusk, dark by 23:00.",
        ),
    ],
)
def test_a_reworded_copy_is_found(kept, copy):
    [candidate] = copies(entries(kept, copy))
    assert (candidate.old.text, candidate.witnesses[0].text, candidate.warnings) == (copy, kept, [])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ana", "Bo"),
        ("3 times", "4 times"),
        ("never", ""),
        ("rarely", ""),
        ("early", "late"),
        ("in /srv/a", "in /srv/b"),
        ("for Ana", ""),
        ("tea over coffee", "coffee over tea"),
        ("on staging 80, prod 90", "on staging 90, prod 80"),
        ("under < 5", "under > 5"),
        ("in C", "in C++"),
        ("on server A", "on server B"),
    ],
)
def test_entries_that_differ_in_one_particular_are_no_duplicates(one, other):
    shape = "Weekly garden report goes out {} with photos, rainfall, harvest weights and seed orders."
    assert copies(entries(shape.format(one), shape.format(other))) == []


def test_a_short_fact_about_someone_else_covers_nothing():
    assert copies(entries("Sister Ana is a vet. Lives in Leeds.", "Lives in Leeds.")) == []
    assert copies(entries("Sister grows beans, leeks, kale and plums.", "Grows beans, leeks, kale and plums.")) == []


def test_what_only_the_leaving_copy_says_is_named():
    kept = "Garden report goes out weekly with photos, rainfall, harvest weights and seed orders attached."
    [candidate] = copies(
        entries(kept, "Garden report goes out weekly with printed photos, rainfall, harvest weights and seed orders.")
    )
    assert str(candidate.warnings[0]) == "Only the entry that goes says: printed"


def test_of_several_copies_one_stays_and_it_is_the_pinned_one():
    first, second, third = entries(LINE, LINE.lower(), LINE.upper().capitalize())
    found = copies([first, replace(second, is_pinned=True), third])
    assert [(c.old, c.witnesses[0].key) for c in found] == [(first, second.key), (third, second.key)]


def test_two_near_copies_are_never_demoted_together():
    held = entries(LINE, "The greenhouse heater starts up below four degrees.", "The van is green and the mug is red.")
    assert [c.old.text for c in demotions(held, USER, 80, ())] == [held[1].text, held[2].text]


@pytest.mark.parametrize(
    "line",
    [
        "1. Check the greenhouse heater before the first frost",
        "- [[heater]] — how the greenhouse is kept warm",
        "*March 3, 2025 at 4:00 AM GMT+1*",
        "**Checks for the greenhouse heater in winter:**",
        "| greenhouse | heater | comes on | below four |",
        "- 2026-01-04: greenhouse heater came on twice",
    ],
)
def test_steps_links_stamps_labels_rows_and_log_lines_may_repeat(line):
    assert copies_in(greenhouse=f"{line}\n\nFrost.\n\n{line}\n", shed=f"{line}\n") == []


def test_in_a_folder_a_copy_goes_only_if_its_place_adds_nothing():
    assert len(copies_in(notes=f"- {LINE}\n- Frost.\n- {LINE}\n")) == 1
    assert copies_in(notes=f"## North\n- {LINE}\n## South\n- {LINE}\n") == []
    assert copies_in(notes=f"**North**\n- {LINE}\n\n**South**\n- {LINE}\n") == []
    assert copies_in(history=f"- {LINE}\n- {LINE}\n") == []
    assert copies_in(north=f"{LINE}\n", south=f"{LINE}\n") == []
    [candidate] = copies_in(chores=f"{LINE}\n\nSweep.\n", greenhouse=f"{LINE}\n")
    assert candidate.target == "chores.md"
