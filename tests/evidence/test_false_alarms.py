"""Check lines and "Not changed" lines that would only cost the reader time, beside those that must stay."""

from pathlib import Path

import pytest

from sintesis.records import USER, Entry
from sintesis.records.candidates import Candidate, Category, Evidence, Kind
from sintesis.text.claims import unsupported
from sintesis.text.losses import losses
from support.home import edited, stale


@pytest.mark.parametrize(
    ("old", "new", "said", "others"),
    [
        (
            "Lives in Leeds; son Felix (b. March 2022) at Little Acorns nursery.",
            "Lives in Otley; son Felix (b. March 2022) at Ashfield Primary.",
            "we live in otley now. felix's first day at ashfield primary",
            [],
        ),
        ("Office days Tue + Thu.", "Office days Mon + Wed.", "im in mondays and wednesdays", []),
        (
            "On site Tuesdays and Thursdays, so no long jobs then.",
            "On site Mondays and Wednesdays, so no long jobs then.",
            "im in mondays and wednesdays",
            [],
        ),
        ("Lives in Leeds with Ana.", "Lives in Otley.", "we live in otley now", ["Ana"]),
        ("Lives in Leeds; keeps bees.", "Lives in Otley; likes tea.", "we live in otley now", ["keeps bees"]),
    ],
)
def test_what_the_persons_words_replace_is_not_said_to_go_too(old, new, said, others):
    assert [piece.rstrip(".") for piece in losses(old, new, said, 2 if "Felix" in old else 1).others] == others


@pytest.mark.parametrize(("asked", "is_doubted"), [("Shall I keep the lesson on Mondays?", False), (None, True)])
def test_a_no_to_the_old_value_does_not_deny_the_new(home, asked, is_doubted):
    home.remember("user", "Learning Polish, lessons Mondays 8pm.")
    home.say(said := "no thursdays now, same time", agent=asked)
    (candidate,) = home.report(edited("Polish", said, Mondays="Thursdays"))["candidates"]
    assert bool(candidate["warnings"]) is is_doubted


@pytest.mark.parametrize(
    ("fact", "is_doubted"),
    [
        ("Boiler service booked for 14 Jan 2026, remind day before", False),
        ("Training for Manchester Marathon on 19 Apr 2026", False),
        ("Married Tom on 14 Jan 2026", True),
        ("Living in Leeds since 14 Jan 2026", True),
        ("Wedding was on 14 Jan 2026", True),
        ("Wedding on 14 Jan 2026", True),
        ("Anniversary: 14 Jan 2026", True),
    ],
)
def test_only_what_may_be_history_is_doubted_for_its_date(home, fact, is_doubted):
    home.remember("memory", f"{fact}. Keeps bees.")
    home.say("What is the time in Lima?")
    (candidate,) = home.report(stale("Keeps bees", text="Keeps bees."))["candidates"]
    assert ("history" in str(candidate["warnings"])) is is_doubted


@pytest.mark.parametrize(
    ("old", "new", "other", "is_named"),
    [
        ("Fly", "Hetzner", "Gets seasick, prefers trains to flying.", False),
        ("Fly", "Hetzner", "Pays for Fly by card.", True),
        ("Mondays", "Fridays", "The bins go out on Mondays.", False),
        ("Mondays", "Fridays", "Wen checks the shop on Mondays.", True),
    ],
)
def test_a_look_alike_is_not_listed_as_not_changed(home, old, new, other, is_named):
    home.remember("memory", f"The shop is deployed on {old}.", other)
    home.say(said := f"the shop is deployed on {new} now")
    report = home.report(edited("is deployed", said, **{old: new}))["report"]
    assert ("Not changed" in Path(report).read_text()) is is_named


def test_the_proof_has_a_quote_for_each_change_and_none_to_spare():
    said = ["I use Zed", "a roof box for a Kia Niro", "charging the Niro", "nice weather"]
    old, text = Entry(USER, "Drives a Fabia; codes in Vim.", "key"), "Drives a Kia Niro; codes in Zed."
    candidate = Candidate(Category.STALE, Kind.CONTRADICTED, USER, text, old, evidence=[*map(Evidence, said)])
    assert [evidence.quote for evidence in candidate.proof(text)] == said[:2]


def test_a_name_that_was_typed_without_its_apostrophe_was_said():
    assert unsupported("Shops at Sainsbury's and Aldi.", ["i use sainsburys now"]) == ["Aldi"]
