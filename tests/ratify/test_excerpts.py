"""A block that holds only the changed part of a long entry: what it shows, and what editing it writes."""

# ruff: noqa: E501
import random
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from ratify.test_ticks import SAVED
from sintesis.deciding.ticks import read_boxes, wording_in
from sintesis.records import USER, Entry
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.render.change import shown
from sintesis.render.markup import fenced
from sintesis.text.excerpt import excerpt, with_edited
from support.home import edited, stale, tick
from support.packed import ENTRIES, PACKED, block, packed_week, type_over

WORK = ENTRIES[0]
STANDUP = "standup is at 09:30 on weekdays"
LIST = "## Week\n- Gym is at 07:30 on Mondays\n- Standup is at 09:15\n- Bins go out on Friday\n\n## Kit\n- A ThinkPad"


def one_change(home, entry, **changes):
    home.remember("user", entry, "Has a cat.")
    home.say("All of that has changed now.")
    return home.report(edited(entry.split("\n")[0][:20], "All of that has changed", **changes))


def read(report):
    return Path(report["report"]).read_text(encoding="utf-8")


def test_a_long_sentence_is_shown_whole(home):
    assert read(packed_week(home, is_wordy=True)).count("when you plan the rest of things for me.”") == len(PACKED)


def test_ten_one_word_changes_to_packed_entries_take_at_most_600_words(home):
    text = read(packed_week(home))
    assert len(text.split()) <= 600
    for entry, old, new, said, why in PACKED:
        assert f"~~{old}~~ **{new}**" in text and said[:-1] in text and entry[:5] in text
        assert entry[-20:] not in text and why not in text
    home.cli("ratify", "B1-B10")
    assert home.entries("user") + home.entries("memory") == [row[0].replace(*row[1:3]) for row in PACKED]


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("I told the whole team on the call that we have pulled standup forward by half an hour.", "standup forward"),
        ("If we ever get round to hiring those two people in Perth then standup is at 09:00.", "standup is at 09:00"),
    ],
    ids=["only implied", "with a Check line"],
)
def test_a_change_that_is_not_plain_keeps_its_reason_and_its_whole_sentence(home, said, quote):
    home.remember("user", WORK)
    home.say(said)
    text = read(home.report(edited("Works at", quote, **{"09:30": "09:00"}) | {"reason": "It is earlier."}))
    assert said in text and "Why: It is earlier." in text


@pytest.mark.parametrize("count", [1, 2, -1], ids=["the bold words", "and the block", "everywhere"])
def test_replacing_the_new_words_counts_wherever_it_starts(home, count):
    report = one_change(home, WORK, **{"09:30": "09:00"})
    Path(report["report"]).write_text(read(report).replace("09:00", "08:45", count), encoding="utf-8")
    home.cli("ratify", "B1")
    assert home.entries("user")[0] == WORK.replace("09:30", "08:45")


@pytest.mark.parametrize(("more", "typed"), [({"Fridays": "Mondays"}, None), ({}, "standup is at 11")])
def test_an_edit_of_the_bold_words_that_is_unclear_is_refused(home, more, typed):
    report = one_change(home, WORK, **{"09:30": "09:00"}, **more)
    Path(report["report"]).write_text(read(report).replace("**09:00**", "**08:45**"), encoding="utf-8")
    if typed:
        type_over(report, "B1", typed)
    assert "bold words of B1" in home.cli("ratify", "B1", expect=1).err and home.entries("user")[0] == WORK


def test_ratify_undo_and_log_print_a_long_entry_once(home):
    one_change(home, WORK, **{"09:30": "09:00"})
    forth, back = (WORK.replace("09:30", marks) for marks in ("[-09:30-]{+09:00+}", "[-09:00-]{+09:30+}"))
    for command, line in ((["ratify", "B1"], forth), (["log"], forth), (["undo"], back)):
        printed = home.cli(*command).out
        assert line in printed and printed.count("Kopi") == 1


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("standup is at 08:45 on weekdays", WORK.replace("09:30", "08:45")),
        ("has no standup any more.", WORK.replace(STANDUP, "has no standup any more")),
        ("standup is at 9; retro is monthly", WORK.replace(STANDUP, "standup is at 9; retro is monthly")),
        ("", WORK.replace(f"{STANDUP}; ", "")),
        (WORK.replace("09:30", "08:45"), WORK.replace("09:30", "08:45")),
        (WORK.replace("09:30", "08:45").replace(";", "."), WORK.replace("09:30", "08:45").replace(";", ".")),
    ],
)
@pytest.mark.parametrize("door", [["B1"], [], ["--all", "--yes"]])
def test_typing_over_the_block_changes_that_part_alone_however_it_is_accepted(home, typed, written, door):
    report = one_change(home, WORK, **{"09:30": "09:00"})
    assert block(report, "B1") == "standup is at 09:00 on weekdays"
    type_over(report, "B1", typed)
    tick(report, "B1")
    home.cli("ratify", *door)
    assert home.entries("user") == [written, "Has a cat."]


@pytest.mark.parametrize(
    "typed",
    [
        "Works at Kopi Labs on the platform team; standup is at 08:45",
        WORK.replace("09:30", "08:45").replace("Kopi", "Teh"),
        "Works at Teh Labs on the platform team.",
    ],
)
def test_words_that_repeat_only_some_other_parts_are_refused_and_can_be_given_whole(home, typed):
    type_over(one_change(home, WORK, **{"09:30": "09:00"}), "B1", typed)
    refusal = home.cli("ratify", "B1", expect=1).err
    assert "holds only a part" in refusal and "Kopi Labs" in refusal and "--text" in refusal
    assert home.entries("user")[0] == WORK
    home.cli("ratify", "B1", "--text", typed)
    assert home.entries("user")[0] == typed


@pytest.mark.parametrize(
    ("entry", "changes", "shown", "typed", "written"),
    [
        (ENTRIES[1], {"train": "bus"}, "Commutes by bus three days a week.", "Walks",
         ENTRIES[1].replace("Commutes by train three days a week", "Walks")),
        (LIST, {"09:15": "10:00"}, "Standup is at 10:00", "- Standup is at 11", LIST.replace("09:15", "11")),
        (LIST, {"09:15": "10:00"}, "Standup is at 10:00", "", LIST.replace("- Standup is at 09:15\n", "")),
        (LIST, {"07:30": "08:00", "09:15": "10:00"}, "- Gym is at 08:00 on Mondays\n- Standup is at 10:00",
         "- Gym is at 08:10 on Mondays\n- Standup is at 10:00", LIST.replace("07:30", "08:10").replace("09:15", "10:00")),
        (WORK, {"reviews pull requests after lunch": ""}, f"{STANDUP}; keeps Fridays free of meetings.",
         f"{STANDUP}; reviews at dawn; keeps Fridays free of meetings.", WORK.replace("pull requests after lunch", "at dawn")),
    ],
)  # fmt: skip
def test_sentences_lists_several_edits_and_cuts_are_edited_in_place(home, entry, changes, shown, typed, written):
    report = one_change(home, entry, **changes)
    assert block(report, "B1") == shown
    type_over(report, "B1", typed)
    home.cli("ratify", "B1")
    assert home.entries("user")[0] == written


@pytest.mark.parametrize("form", SAVED)
def test_an_editors_reformatting_is_no_edit_and_loses_none(home, form):
    report = packed_week(home, PACKED[:2])
    tick(report, "B1", "B2")
    type_over(report, "B2", "Commutes by bus three days a week.")
    Path(report["report"]).write_bytes(SAVED[form](read(report)).encode())
    home.cli("ratify")
    assert home.entries("user") == [WORK.replace("09:30", "09:00"), ENTRIES[1].replace("train", "bus")]
    assert "accepted)" in read(report) and "accepted as edited)" in read(report)


def test_secrets_inside_and_outside_the_block_keep_their_bytes(home):
    entry = f"{WORK} The wifi password is Xk9#pL2qZ7 on the third floor. The NAS password is Vb7$mQ4wT1."
    report = one_change(home, entry, third="fourth")
    assert "Xk9" not in read(report) and "Vb7" not in read(report)
    type_over(report, "B1", block(report, "B1").replace("fourth", "fifth"))
    home.cli("ratify", "B1")
    assert home.entries("user")[0] == entry.replace("third", "fifth")


def test_an_edit_reaches_the_copies_and_survives_a_change_to_another_fact(home):
    home.remember("user", WORK)
    home.remember("memory", "Standup is at 09:30 on weekdays. Demos are monthly.")
    home.say("Standup moved to 09:00. I keep Mondays free instead.")
    moved = edited("Works at", "Standup moved to 09:00", **{"09:30": "09:00"})
    report = home.report(moved, edited("Works at", "I keep Mondays free", Fridays="Mondays"))
    assert "~~09:30~~ **09:00**" in read(report).partition("With it, in MEMORY.md")[2]
    type_over(report, "B1", "standup is at 08:45 on weekdays")
    home.cli("ratify", "B2")
    home.cli("ratify", "B1")
    assert home.entries("user") == [WORK.replace("09:30", "08:45").replace("Fridays", "Mondays")]
    assert "08:45" in home.entries("memory")[0]


def test_an_entry_that_someone_else_changed_since_is_refused(home):
    type_over(one_change(home, WORK, **{"09:30": "09:00"}), "B1", "no standup")
    home.remember("user", f"{WORK} Mentors Budi.")
    assert "has changed since" in home.cli("ratify", "B1", expect=1).err


def test_a_lost_report_comes_back_the_same_and_is_still_editable(home):
    report = packed_week(home, PACKED[:2])
    first = read(report)
    Path(report["report"]).unlink()
    assert home.cli("report").out == first
    type_over(report, "B1", "no standup")
    home.cli("ratify", "B1")
    assert home.entries("user")[0] == WORK.replace(STANDUP, "no standup")


def test_a_rewrite_that_keeps_nothing_shows_the_old_entry_whole(home):
    home.remember("user", WORK)
    home.say("I retired last month.")
    assert f"```old\n{WORK}\n```" in read(home.report(stale("Works at", "I retired", "Is retired.")))


@pytest.mark.parametrize("opening", ["# ", "- [x] A9 ", "1. ", "> ", "~/", "<b>", "=== ", "| "])
def test_an_entrys_own_markup_stays_text_on_the_line_of_its_change(home, opening):
    text = read(one_change(home, f"{opening}Notes are in ~/a~ now", **{"~/a~": "~/b"}))
    item = MarkdownIt().enable(["strikethrough", "table"]).render(text).partition("<li>")[2].partition("</li>")[0]
    assert item.count("<") == 6 and "<s>" in item, item


def test_whatever_the_change_its_excerpt_holds_all_new_words_and_gives_the_entry_back():
    chance = random.Random(3)
    for _ in range(400):
        old = chance.choice([*ENTRIES, LIST, f"{WORK} {WORK}"]).split(" ")
        new = " ".join(filter(None, (chance.choice(["", "zebra"]) if chance.random() < 0.06 else w for w in old)))
        part = excerpt(" ".join(old), new)
        assert new.count(part) == 1 and part.count("zebra") == new.count("zebra")
        assert with_edited(new, part, part.replace("zebra", "yak")) == new.replace("zebra", "yak")


@pytest.mark.parametrize("word", ["Biru", "Merah"])
def test_a_purge_finds_a_phrase_that_a_change_is_marked_in(home, word):
    report = one_change(home, f"{WORK} The hideout is Pondok Biru Tua.", Biru="Merah")
    assert "Pondok ~~Biru~~ **Merah** Tua" in read(report)
    for step in (["forget", f"Pondok {word} Tua", "--purge", "--yes"], ["ratify", "F1"]) * 2:
        home.cli(*step, expect=None)
    assert "**Merah** Tua" not in read(report) and f"Pondok {word}" not in read(report)


def test_whatever_marks_an_entry_holds_an_untouched_line_is_no_edit():
    chance, marks = (
        random.Random(5),
        ["**a**", "*", "_b_", "`c`", "~~", "\\", "<i>", "&amp;", "[d](e)", "\n-", "東京", ""],
    )
    for _ in range(400):
        old = [chance.choice(marks) if chance.random() < 0.1 else word for word in chance.choice(ENTRIES).split()]
        new = " ".join(chance.choice([*marks, "yak"]) if chance.random() < 0.08 else word for word in old).strip()
        candidate = Candidate(Category.STALE, Kind.CONTRADICTED, USER, new, Entry(USER, " ".join(old), "key"), id="B1")
        change = shown(candidate, None)
        boxes = read_boxes(f"- [ ] **B1** Replace:\n  {change.line}\n\n{fenced(change.new, 'new')}\n", Path())
        assert wording_in(boxes["B1"], candidate, Path()) == new
