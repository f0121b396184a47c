"""Finding, cutting and comparing the facts of an entry. Every entry here is invented."""

import itertools
import random

import pytest

from sintesis.text.facts import changed, facts, label_of, lost, splice, standalone, without

WRAPPED = "Plays chess on Thursdays at the library, where\nshe also reads. Owns a kiln."
NESTED = "## Week\n- Standup at 09:15\n- Bins\n  - paper on Monday\n  - glass on Friday\n\n## Kit\n1. A ThinkPad"
TABLE = "Shelves:\n\n| Shelf | Holds |\n|---|---|\n| top | glazes. Mostly blue |\n| low | clay |"
DIVISIONS = {
    "Is vegan; hates mornings. Owns a kiln!": ["Is vegan", "hates mornings", "Owns a kiln"],
    "Name: Ines | Role: nurse | Chat: Signal. Likes tea": ["Name: Ines", "Role: nurse", "Chat: Signal", "Likes tea"],
    "Name: Ines, Role: nurse, midwife": ["Name: Ines", "Role: nurse, midwife"],
    "Lives in Leeds, works at night, and has two cats.": ["Lives in Leeds", "works at night", "has two cats"],
    "Limits: retries=3, timeout=10": ["retries=3", "timeout=10"],
    "**Allergies:** nuts; latex.": ["nuts", "latex"],
    "收入:月薪一万,房租三千;贷款还剩两年。不会开车。": ["月薪一万,房租三千", "贷款还剩两年", "不会开车"],
    "Takes vitamin D. Keeps bees. Reads J. K. Rowling.": ["Takes vitamin D", "Keeps bees", "Reads J. K. Rowling"],
    "- **The box holds photos. Clear it by hand.**": ["The box holds photos", "Clear it by hand"],
    "**Never force-push.** Rebase instead.": ["**Never force-push.**", "Rebase instead"],
    "uses vim\r\nlikes tea": ["uses vim", "likes tea"],
    "Clean *.log daily. Keep *.db files.": ["Clean *.log daily", "Keep *.db files"],
    'Has a 13" laptop. Wants a 27" screen.': ['Has a 13" laptop', 'Wants a 27" screen'],
    WRAPPED: ["Plays chess on Thursdays at the library, where\nshe also reads", "Owns a kiln"],
    NESTED: ["Standup at 09:15", "Bins", "paper on Monday", "glass on Friday", "A ThinkPad"],
    TABLE: ["| top | glazes. Mostly blue |", "| low | clay |"],
    "# Title\n\n---": [],
    "": [],
}
INDIVISIBLE = [
    "Uses two sizes (square; wide. Never tall) for prints",
    'Says "stop. Now; please" when cross',
    "Runs `make; make test | tee log` first",
    "Reads [Vol. 2; notes](a.md) at https://example.org/a;b?c=d",
    "Sees Dr. Lee, e.g. on Mondays at 09:15",
    "Likes chess, plays, walks and jazz",
    "Ana lives in Leeds, works at night",
    "Has a dog that barks, eats shoes and sleeps",
    "Deploy on Monday; otherwise wait a week",
    "Always do these three things before a release: tag; build; sign",
    "Steps are 1. tag it 2. build it",
    "Urlaub ab dem 3. Januar",
    "常说「好。行；可以」来同意",
    "```\nmake. Then; more\n\nmake test\n```",
]


def named(entry, *words):
    return [span for span in facts(entry) if any(word in span.of(entry) for word in words)]


@pytest.mark.parametrize("entry", DIVISIONS)
def test_an_entry_is_divided_into_its_facts(entry):
    assert [span.of(entry) for span in facts(entry)] == DIVISIONS[entry]


@pytest.mark.parametrize("entry", INDIVISIBLE)
def test_what_cannot_stand_alone_is_not_divided(entry):
    assert [span.of(entry) for span in facts(entry)] == [entry]


@pytest.mark.parametrize(
    ("entry", "word", "label"),
    [
        ("**Allergies:** nuts; latex.", "latex", "Allergies"),
        ("Home > Car: blue; diesel", "diesel", "Home > Car"),
        (NESTED, "glass", "Week > Bins"),
        ("Role: nurse", "nurse", ""),
        ("City: Leeds. Likes tea.", "tea", ""),
        ("Money routine: Wages go in the blue sheet. Cash is not tracked.", "Cash", "Money routine"),
    ],
)
def test_a_fact_knows_the_label_that_it_needs(entry, word, label):
    assert label_of(entry, *named(entry, word)) == label


def test_a_fact_can_be_read_alone():
    assert standalone(NESTED, *named(NESTED, "Standup")) == "Week: Standup at 09:15"


@pytest.mark.parametrize(
    ("entry", "words", "rest"),
    [
        ("Is vegan; owns a kiln.", ["kiln"], "Is vegan."),
        ("A: one | B: two | C: three", ["two"], "A: one | C: three"),
        ("A: one | B: two. Likes tea.", ["one", "two"], "Likes tea."),
        ("**Allergies:** nuts; latex.", ["nuts"], "**Allergies:** latex."),
        ("**Allergies:** nuts; latex. Likes tea.", ["nuts", "latex"], "Likes tea."),
        ("City: Leeds. Likes tea.", ["Leeds"], "Likes tea."),
        ("Money routine: Wages go in the sheet. Cash is free.", ["Wages"], "Money routine: Cash is free."),
        ("- **The box holds photos. Clear keys by hand.**", ["photos"], "- **Clear keys by hand.**"),
        ("- Owns a kiln.\n  Likes tea.\n- Swims.", ["kiln"], "- Likes tea.\n- Swims."),
        ("One.\n\nTwo.\nThree.", ["Two"], "One.\n\nThree."),
        ("喜欢茶；不会开车。住在苏州。", ["开车"], "喜欢茶。住在苏州。"),
        (NESTED, ["ThinkPad"], NESTED.partition("\n\n")[0]),
        (NESTED, ["Bins", "Think"], "## Week\n- Standup at 09:15\n- paper on Monday\n- glass on Friday"),
        (TABLE, ["top"], TABLE.replace("| top | glazes. Mostly blue |\n", "")),
        (TABLE, ["top", "low"], ""),
        ("## A\nOne.\n\n---\n\n## B\nTwo.", ["One"], "## B\nTwo."),
    ],
)
def test_a_cut_takes_what_served_only_its_facts(entry, words, rest):
    assert without(entry, named(entry, *words)) == rest


@pytest.mark.parametrize("entry", [entry for entry, found in DIVISIONS.items() if found])
def test_any_choice_of_facts_can_go_and_the_others_stay_word_for_word(entry):
    spans = facts(entry)
    assert without(entry, []) == entry
    assert without(entry, spans) == ""
    for size in range(1, len(spans)):
        for going in itertools.combinations(spans, size):
            rest = without(entry, going)
            assert all((span.of(entry) in rest) == (span not in going) for span in spans)
            assert rest.count("**") % 2 == 0
            assert rest == rest.strip(" \n;|,") or entry == TABLE


def test_any_text_has_ordered_facts_that_can_be_cut():
    marks = [*"()[]\"'`*_|;:,.。；：#-\n\n   ", "**", "```", "1. ", "- ", "\r\n", "likes tea", "Role", "茶", "a=1"]
    chance = random.Random(0)
    for _ in range(1500):
        entry = "".join(chance.choices(marks, k=chance.randrange(25)))
        spans = facts(entry)
        edges = [edge for span in spans for edge in span[:2]]
        assert edges == sorted(edges), entry
        assert all(span.of(entry).strip() for span in spans), entry
        assert without(entry, spans) == ("" if spans else entry), entry
        assert lost(entry, entry) == changed(entry, entry) == [], entry


@pytest.mark.parametrize(
    ("entry", "edits", "result"),
    [
        (NESTED, [("09:15", "10:30")], NESTED.replace("09:15", "10:30")),
        ("Tea, then jazz.", [("jazz", "Tea"), ("Tea", "jazz")], "jazz, then Tea."),
        ("Is vegan; swims; knits.", [("swims", "")], "Is vegan; knits."),
        ("Is vegan; swims; knits.", [("; swims", "")], "Is vegan; knits."),
        ("Is vegan; swims; knits.", [("swims; ", ""), ("vegan", "tall")], "Is tall; knits."),
        ("Is vegan; swims.", [("swims.", "")], "Is vegan."),
        ("Role: nurse; lives in Leeds", [("Role: nurse", "")], "lives in Leeds"),
        ("Role: nurse | City: Leeds", [("nurse", "")], "City: Leeds"),
        ("Role: nurse", [("Role: ", "")], "nurse"),
        ("Allergic to nuts: carries a pen.", [("carries a pen", "")], "Allergic to nuts."),
        ("Likes tea, jazz and rain.", [("tea", "")], "Likes jazz and rain."),
        ("Likes tea, jazz and rain.", [("jazz", "")], "Likes tea and rain."),
        ("Likes tea, jazz and rain.", [("rain", "")], "Likes tea, jazz."),
        ("Swims daily at six, indoors.", [("at six", "")], "Swims daily, indoors."),
        ("Has a car (blue) and a bike.", [("blue", "")], "Has a car and a bike."),
        ("Has a **big** car (blue, old).", [("big", ""), ("blue", "")], "Has a car (old)."),
        ("偏好：简洁、高效、可靠", [("高效", "")], "偏好：简洁、可靠"),
        ("- one\n- two\n- three", [("two", "")], "- one\n- three"),
        ("Is vegan.", [("Is vegan", "")], ""),
    ],
)
def test_an_edit_changes_its_words_and_only_a_joiner_beside_them(entry, edits, result):
    assert splice(entry, edits) == result


@pytest.mark.parametrize(
    ("edits", "why"),
    [
        ([("rum", "gin")], "not in the entry"),
        ([("tea", "gin")], "more than once"),
        ([("", "gin")], "no old text"),
        ([("green tea", "gin"), ("Likes green", "Hates")], "overlap"),
    ],
)
def test_an_edit_that_names_no_single_place_is_refused(edits, why):
    with pytest.raises(ValueError, match=why):
        splice("Likes green tea and black tea.", edits)


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [
        (
            "Lives in Leeds with wife Ana and 2 kids. Never give penicillin.",
            "Lives in Sheffield.",
            ["Lives in Leeds", "wife Ana", "2 kids", "Never give penicillin"],
        ),
        ("Is vegan; likes tea.", "- Likes tea\n- The user is vegan", []),
        ("Hobbies: chess, pottery, jazz", "Hobbies: jazz, chess", ["pottery"]),
        ("Allergies: nuts; latex", "Allergies: nuts", ["Allergies: latex"]),
        ("Does not drive.", "Does drive.", ["Does not drive"]),
        ("Eats fish.", "Never eats fish.", ["Eats fish"]),
        ("Prefers tea over coffee.", "Prefers coffee over tea.", ["Prefers tea over coffee"]),
        ("Ana: 5 | Bo: 7", "Ana: 7 | Bo: 5", ["Ana: 5", "Bo: 7"]),
        ("Ana: allergic to nuts", "Allergic to nuts", ["Ana"]),
        ("收入:月薪一万,房租三千。", "收入:月薪一万。", ["房租三千"]),
        ("Likes tea, jazz.", "", ["Likes tea, jazz"]),
    ],
)
def test_what_a_new_wording_no_longer_holds_is_named(old, new, missing):
    assert lost(old, new) == missing


@pytest.mark.parametrize(
    ("old", "new", "stretches"),
    [
        (NESTED, NESTED.replace("09:15", "10:30"), [("Standup at 09:15", "Standup at 10:30")]),
        ("A: one | B: two | C: three", "A: 1 | B: two", [("A: one", "A: 1"), ("C: three", "")]),
        ("Tools: vim; emacs", "Tools: vim", [("emacs", "")]),
        ("Likes: tea; jazz", "Hates: tea; jazz", [("Likes:", "Hates:")]),
        ("Is vegan.", "Is vegan. Swims.", [("", "Swims")]),
    ],
)
def test_changes_are_widened_to_whole_facts(old, new, stretches):
    assert changed(old, new) == stretches
