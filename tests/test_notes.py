import pytest

from sintesis.agents.folder.notes import Note
from sintesis.text.facts import facts, without


@pytest.mark.parametrize(
    "opening",
    [
        "```make test``` runs the tests.",
        "```sh\n# no heading\n\n- no item\n```",
        "````md\n```\n\ncode in an example\n````",
        "~~~\n```\n\n~~~",
        "- ```sh\n  make\n\n  ```",
        "```diff\n- ```\n\n+ ~~~\n```",
        "      ```\nunindented\n\n      ```",
    ],
)
def test_backticks_end_where_markdown_ends_them_and_the_rest_of_the_note_keeps_its_blocks(opening):
    note = Note("a.md", f"---\nname: a\n---\n{opening}\n\nLives in Leeds.\n- Has a cat\n")
    assert [block.text for block in note.blocks] == [opening, "Lives in Leeds.", "- Has a cat"]
    assert (note.blocks[-1].start, note.blocks[-1].end) == (len(note.lines) - 1, len(note.lines))


def test_headings_items_rows_and_code_are_blocks_without_blank_lines_between_them():
    blocks = ["# Title", "Two\nlines", "1. Run\n   this:", "   ```\n   make\n   ```", "| a |", "|---|", "After"]
    assert [block.text for block in Note("a.md", "\n".join(blocks)).blocks] == blocks


def test_a_line_that_opens_with_inline_code_is_cut_by_the_sentence():
    text = "```make``` builds it. The beehive is due."
    assert without(text, facts(text)[1:]) == "```make``` builds it."
