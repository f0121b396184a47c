"""Commands as people type them on a phone, and a few words put into a packed entry."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.rig import PACKED
from sintesis.chat.parsing import Request, parse
from sintesis.text.restating import Unclear, restated

B1_B3 = Request("decide", ["B1", "B3"])
BOTH = Request("decide", ["B1"], ["A2"])
RANGE = Request("decide", ["B1-B3"])
MEANINGS = [
    (["", "  ", "list", "/sintesis", "?"], Request("list")),
    (["yes B1 B3", "YES b1, b3.", "Yes B1 and B3!", "yes b 1 b 3", "yes: B1,B3", "yesb1b3", "`yes B1 & B3`"], B1_B3),
    (["/Sintesis@my_bot yes “B1”\nB3 please", "yes to b1, b3 thanks", "b1 b3 yes", "ｙｅｓ\u00a0B1 \u200eB3"], B1_B3),
    (["Ya b1 dan b3", "terima B1, B3", "Sim B1 e B3.", "aceitar b1 b3, obrigada"], B1_B3),
    (["yes b1 no a2", "No A2, yes B1.", "B1 yes, A2 no", "ya B1 tidak A2", "Sim B1, não A2", "y b1 n a2"], BOTH),
    (["yes B1-B3", "yes b1 – b3", "yes B1--B3", "yes b1—b3", "yes B1 to B3", "ya b1 sampai b3", "sim B1 a B3"], RANGE),
    (["yes b1-3"], Request("decide", ["B1-3"])),
    (["yes B1 2026-W52-2", "2026–w52–2 yes b1."], Request("decide", ["B1"], report="2026-W52-2")),
    (["no s1 w52-audit"], Request("decide", [], ["S1"], "W52-audit")),
    (["yes A1 everywhere", "sim a1 em todo lugar"], Request("decide", ["A1"], everywhere=True)),
    (["why B1", "Why b1?", "kenapa b1", "Por quê B1", "b1"], Request("why", ["B1"])),
    (["Undo.", "batalkan", "desfazer"], Request("undo")),
    (["undo 12"], Request("undo", change=12)),
    (["Status"], Request("status")),
    (["yes", "yes all", "no to all", "ya semua"], Request("all")),
    (
        ["edit A1 No Nuts, 2 Cats", "Edit a 1: “No Nuts, 2 Cats”", "ubah a1 - No Nuts, 2 Cats"],
        Request("edit", ["A1"], words="No Nuts, 2 Cats"),
    ),
    (
        ["edit B1 2026-W52 at 9", "edit 2026-W52 B1 at 9", "editar b1 at 9 2026-w52"],
        Request("edit", ["B1"], report="2026-W52", words="at 9"),
    ),
]
NOT_UNDERSTOOD = [
    *("yes B1 maybe", "don't accept B1", "yes B1 but not B2", "yes 1", "yes B1 2", "yes no B1", "B1 yes B2"),
    *("edit B1", "edit B1 …", "edit B1 2026-W52", "edit words", "undo B1", "undo 2 3", "no A1 everywhere"),
    *("yes B1 2026-W51 2026-W52", "yes B1; rm -rf", "sim B1 a 3", "yes all B1", "why"),
]


@pytest.mark.parametrize(("text", "meaning"), [(text, meaning) for texts, meaning in MEANINGS for text in texts])
def test_it_is_understood(text, meaning):
    assert parse(text) == meaning


@pytest.mark.parametrize("text", NOT_UNDERSTOOD)
def test_what_is_partly_understood_is_not_understood(text):
    assert parse(text) == Request("unknown")


@given(st.lists(st.sampled_from(["yes", "no", "edit", "undo", "b1", "a", "2", "-", "to", "w52"]) | st.text(max_size=3)))
def test_any_text_gives_a_request_and_a_decision_has_ids(words):
    request = parse(" ".join(words))
    assert request.verb not in ("decide", "edit", "why") or request.ids or request.rejected


@pytest.mark.parametrize(
    ("proposal", "typed", "result"),
    [
        (("09:30", "09:00"), "09:15.", ("09:30", "09:15")),
        (("09:30", "09:00"), "standup is at 10 on Mondays.", ("09:30 on weekdays", "10 on Mondays")),
        (("09:30", "09:00"), "WEEKDAYS -> Mondays", ("09:30 on weekdays", "09:00 on Mondays")),
        (("09:30", "09:00"), PACKED.replace("09:30", "8"), ("09:30", "8")),
        (("rowing", "climbing"), PACKED.replace("rowing", "golf"), ("rowing", "golf")),
        (("09:30", "09:00"), "Works at Kopi Labs as a data engineer; standup is at 8 on weekdays", ("09:30", "8")),
        (("rowing", "climbing"), "bouldering", ("rowing", "bouldering")),
        (
            ("standup is at 09:30 on weekdays; ", ""),
            "has no standup",
            ("standup is at 09:30 on weekdays", "has no standup"),
        ),
    ],
)
def test_new_words_take_the_place_of_what_changes_and_of_nothing_else(proposal, typed, result):
    assert restated(PACKED, PACKED.replace(*proposal), typed) == PACKED.replace(*result)


@pytest.mark.parametrize("typed", ["Goes bouldering with Ana on Fridays", "likes bouldering", "ice climbing", "x -> y"])
def test_the_other_items_of_a_list_are_never_dropped(typed):
    try:
        result = restated(PACKED, PACKED.replace("rowing", "climbing"), typed)
    except Unclear:
        return
    assert all(words in result for words in ("Kopi Labs", "09:30", "likes tea, jazz", typed))


def test_a_copied_entry_keeps_its_heading_and_its_arrows_once():
    old = "## Rules\nTests fail -> ask Ana first."
    assert restated(old, old.replace("Ana", "Bo"), old.replace("Ana", "Cy")) == old.replace("Ana", "Cy")


def test_words_that_respell_the_new_value_replace_it():
    entry = "The shop is hosted on {}; domain at Gandi."
    result = restated(entry.format("Fly.io"), entry.format("a Blue Heron VPS"), "a BlueHeron VPS")
    assert result == entry.format("a BlueHeron VPS")


def test_an_arrow_corrects_an_entry_that_would_be_removed():
    assert restated("Dentist: Dr Amos; GP: Dr Bell.", "", "Dr Amos -> Dr Cole") == "Dentist: Dr Cole; GP: Dr Bell."


def test_words_that_could_be_a_value_or_a_whole_fact_are_asked_about():
    with pytest.raises(Unclear) as raised:
        restated("Lives in Leeds. Has a cat.", "Lives in Hull. Has a cat.", "New York")
    assert raised.value.stretches == ["Hull", "Lives in Hull"]
