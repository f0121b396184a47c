"""The same writer on a folder of Markdown notes."""

import pytest

from support.home import snapshot

NOTES = "# Alpha\n\n- Status: done\n\n# Zephyr\n\n- Status: done\n\n# Garden\n\n- Tomatoes are in bed one.\n"
WITHOUT = NOTES.replace("# Zephyr\n\n- Status: done\n", "\n")


@pytest.fixture
def notes(home, tmp_path):
    """Zephyr has been forgotten."""
    (folder := tmp_path / "notes").mkdir()
    (folder / "projects.md").write_text(NOTES)
    report = home.cli("forget", "Zephyr", "--memory-dir", folder, "--json").json
    home.cli("ratify", *(candidate["id"] for candidate in report["candidates"]))
    return folder / "projects.md"


def test_of_two_identical_lines_the_named_one_goes(notes):
    assert notes.read_text().split() == WITHOUT.split()


def test_undo_puts_lines_back_and_keeps_those_added_since(home, notes):
    notes.write_text(f"Intro.\n\n{notes.read_text()}- Beans are in bed two.\n")
    home.cli("undo")
    assert notes.read_text() == f"Intro.\n\n{NOTES}- Beans are in bed two.\n"


def test_restoring_from_the_trash_counts_as_undoing_that_change(home, notes):
    home.cli("restore", "--trash", notes.parent)
    assert notes.read_text() == NOTES
    assert "(undone by change" in home.cli("log").out
    assert home.recalled("Zephyr")[0]["standing"].startswith("in memory now")


def test_restoring_from_the_trash_twice_adds_no_line_twice(home, notes):
    home.cli("restore", "--trash", notes.parent)
    notes.write_text(NOTES + "- Beans are in bed two.\n")
    before = snapshot(notes.parent)
    assert home.cli("restore", "--trash", notes.parent, "--json").json == {"status": "unchanged"}
    assert snapshot(notes.parent) == before
