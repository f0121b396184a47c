"""What code checks in an answer. The cases run on the verifier itself; the last tests go through the command."""

from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from sintesis.records import MEMORY, USER, Digest, Entry, Message, fingerprint
from sintesis.tasks.weekly.verify import Verifier
from support.home import new, passed_over, stale

SAID = datetime(2026, 10, 30, 12, tzinfo=UTC).timestamp()
ENTRIES = ["Lives in Leeds.", "On call until 2026-10-20.", "Lease runs until 2027-06-30.", "Lives in York."]


def verify(item, message="I don’t eat  Walnuts, and I’m unable to drive.\n我对花生过敏"):
    entries = [Entry(USER, text, fingerprint(text), ref=f"e{n}") for n, text in enumerate(ENTRIES, 1)]
    digest = Digest(date(2026, 11, 2), [Message(7, "s", "tui", SAID, message, "m1")], entries)
    return Verifier([digest], [MEMORY, USER], UTC).verify([item])


def a(quote, text="Something.", message="m1"):
    return {"category": "A", "target": "user", "text": text, "evidence": [{"message": message, "quote": quote}]}


@pytest.mark.parametrize(
    ("quote", "typed"),
    [
        ("i don't eat walnuts", "I don’t eat  Walnuts"),
        ("“unable to drive.”", "unable to drive"),
        ("花生过敏", "花生过敏"),
    ],
)
def test_a_quote_may_differ_in_case_spacing_and_marks_and_is_stored_as_typed(quote, typed):
    (candidate,), _ = verify(a(quote))
    assert [(evidence.message_id, evidence.quote) for evidence in candidate.evidence] == [(7, typed)]


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        (a("I do eat walnuts"), "is not in m1"),
        (a("able to drive"), "is not in m1"),
        (a("I don"), "is not in m1"),
        (a("Lives in Leeds"), "is not in m1"),
        (a("eat walnuts", message="m2"), "no message m2"),
        (a("walnuts"), "too short"),
        (a("过敏"), "too short"),
        (a(""), "no quote"),
        (a("eat walnuts", text=" "), "no text"),
        (a("eat walnuts") | {"evidence": []}, "quotes none"),
        (a("eat walnuts") | {"evidence": "m1"}, "not a list"),
        (a("eat walnuts") | {"evidence": [{"entry": "e1", "quote": "Lives in Leeds"}]}, "quotes none"),
        (a("eat walnuts") | {"target": "../../config.yaml"}, "no target"),
        (a("eat walnuts") | {"category": "Z"}, "not A, B or C"),
        (a("eat walnuts") | {"text": ["x"]}, "is not text"),
        (a("never typed this") | {"category": "C"}, "is not in m1"),
        ({"category": "B", "entry": "e9"}, "no entry e9"),
        ({"category": "B", "entry": "e1"}, "no date in the entry has passed"),
        ({"category": "B", "entry": "e3"}, "no date in the entry has passed"),
        ({"category": "B", "entry": "e1", "evidence": [{"entry": "e1", "quote": "Lives in Leeds"}]}, "has no quote"),
        ({"category": "B", "entry": "e1", "evidence": [{"entry": "e4", "quote": "Lives in Hull"}]}, "is not in e4"),
        ("just text", "not a JSON object"),
    ],
)
def test_what_is_unsupported_is_discarded_with_its_reason(item, reason):
    passed, (discarded,) = verify(item)
    assert passed == [] and reason in str(discarded.reason)


def test_our_own_marks_are_not_the_users_words():
    assert "too short" in str(verify(a("[… 9 lines of log]"), "see [… 9 lines of log] thanks")[1][0].reason)


def test_a_b_may_rest_on_a_passed_date_or_on_another_entry():
    assert verify({"category": "B", "entry": "e2"})[0][0].kind == "expired"
    cited = [{"entry": "e4", "quote": "Lives in York"}]
    assert verify({"category": "B", "entry": "e1", "evidence": cited})[0][0].kind == "conflict"


@pytest.mark.parametrize(
    ("message", "quote", "text", "flagged"),
    [
        ("we moved to lisbon", "moved to lisbon", "Lives in Porto.", "Porto"),
        ("my sister does the books", "sister does the books", "Maria does the books.", "Maria"),
        ("i charge 100 an hour", "charge 100", "Charges 120 an hour.", "120"),
        ("i quit yesterday", "quit yesterday", "Quit on 2026-11-01.", "2026-11-01"),
        ("i do not like coffee", "like coffee", "Likes coffee.", "negation"),
        ("i drink coffee daily", "drink coffee", "Never drinks coffee.", "negation"),
        ("we got a dog last week", "got a dog", "Got a dog last week.", "last week"),
        ("i hate coriander", "hate coriander", "Likes coriander.", "negation"),
        ("eu não como carne", "como carne", "Come carne.", "negation"),
        ("we moved to lisbon", "moved to lisbon", "Lives in Lisbon.", None),
        ("i quit vim and use helix", "quit vim and use helix", "Uses Helix.", None),
        ("eu moro no centro", "moro no centro", "Mora perto do centro.", None),
        ("i quit yesterday", "quit yesterday", "Quit on 2026-10-29.", None),
        ("mum's birthday is 9 feb", "birthday is 9 feb", "Mum's birthday is 9 February.", None),
        ("rent is 1200 and i have two cats", "rent is 1200", "Rent is 1,200; has 2 cats.", None),
        ("no walnuts, they make me swell", "no walnuts", "Allergic to walnuts.", None),
    ],
)
def test_a_false_claim_over_a_true_quote_is_flagged(message, quote, text, flagged):
    (candidate,), _ = verify(a(quote, text), message)
    assert flagged in " ".join(map(str, candidate.warnings)) if flagged else candidate.warnings == []


def test_a_discarded_candidate_is_listed_and_cannot_be_ratified(home):
    home.say("What is the weather like?")
    queued = home.run("--lane", "manual", expect=42)
    done = home.answer(queued["token"], [a("I am a pilot", "Is a pilot.")])
    assert done["candidates"] == [] and "is not in m1" in done["discarded"][0]["reason"]
    assert "Is a pilot." in Path(done["report"]).read_text().partition("## Discarded")[2]
    home.cli("ratify", "A1", expect=1)


def test_an_a_that_memory_holds_is_dropped_but_a_different_fact_is_not(home):
    home.remember("user", "Vegetarian.", "Prefers tea over coffee.", "Uses C++.")
    home.say("i am vegetarian, i like coffee over tea, and i use C# now")
    done = home.report(
        new("The user is vegetarian", "am vegetarian"),
        new("Prefers coffee over tea.", "coffee over tea"),
        new("Uses C#.", "use C#"),
    )
    assert [candidate["text"] for candidate in done["candidates"]] == ["Prefers coffee over tea.", "Uses C#."]
    assert "already holds" in done["discarded"][0]["reason"]


def test_of_two_entries_that_cite_each_other_one_stays(home):
    home.remember("user", "Lives in Leeds.", "Lives in York.")
    home.say("hello there")
    queued = home.run("--lane", "manual", expect=42)
    against = [
        {"category": "B", "entry": "e1", "evidence": [{"entry": "e2", "quote": "in York"}]},
        {"category": "B", "entry": "e2", "evidence": [{"entry": "e1", "quote": "in Leeds"}]},
    ]
    assert [c["old_text"] for c in home.answer(queued["token"], against)["candidates"]] == ["Lives in Leeds."]


def test_twelve_places_keep_room_for_c_and_the_rest_come_next_week(home):
    things = "oboe kayak loom forge kiln telescope canoe harp lathe drone banjo tandem sauna".split(" ")  # noqa: SIM905
    for thing in things:
        home.say(f"I own a {thing}")
    home.say("I moved away and I am tired today")
    home.remember("user", "Lives in Leeds.")
    proposals = [new(f"Owns a {thing}.", f"own a {thing}") for thing in things]
    first = home.report(*proposals, stale("Leeds", "moved away"), passed_over("tired today"))
    assert [c["id"] for c in first["candidates"]] == [*(f"A{n}" for n in range(1, 11)), "B1", "C1"]
    assert first["waiting"] == 3
    home.cli("ratify", *(c["id"] for c in first["candidates"][:-1]))
    home.say("hello again", week=1)
    assert [c["text"] for c in home.report(week=1)["candidates"]] == [f"Owns a {thing}." for thing in things[10:]]


def test_an_empty_c_beside_an_a_raises_a_warning(home):
    home.say("I keep bees and I am tired today")
    assert "C is empty" in Path(home.report(new("Keeps bees.", "keep bees"))["report"]).read_text()
    again = home.report(new("Keeps bees.", "keep bees"), passed_over("tired today"), args=["--again"])
    assert again["warnings"] == [] and len(again["candidates"]) == 2
