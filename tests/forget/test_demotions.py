"""Which entries are offered for the archive when room is needed. All entries are invented."""

from dataclasses import replace

import pytest

from sintesis.records import MEMORY, USER, Entry, fingerprint
from sintesis.tasks.demotions import demotions

VAN, SHED, ATTIC = "The van is green.", "The shed holds forty jam jars.", "The attic holds the tent and both sledges."


def entries(*texts, store=USER):
    return [Entry(store, text, fingerprint(text)) for text in texts]


def offered(held, chars, cherished=(), said=""):
    return [candidate.old.text for candidate in demotions(held, USER, chars, cherished, said)]


def test_the_fewest_and_then_the_shortest_entries_that_make_the_room_are_offered():
    held = entries(VAN, SHED, ATTIC) + entries("The cellar is damp and holds nothing at all but coal.", store=MEMORY)
    assert offered(held, 0) == []
    assert offered(held, 25) == [SHED]
    assert offered(held, 60) == [ATTIC, VAN]
    assert offered(held, 500) == []


@pytest.mark.parametrize(
    "kept",
    [
        "Ana Reis, nurse on the night ward.",
        "The bike is in the hall; takes 50 mg of sertraline with breakfast.",
        "The desk faces the window | Name: Ana",
        "Get my approval for the invoices.",
        "删除文件之前必须先问我。",
        "ΠΡΟΣΟΧΗ: the archive disk stays unplugged.",
        "Älä koskaan poista tiedostoja kysymättä.",
    ],
)
def test_rules_identity_health_and_what_cannot_be_read_come_after_details(kept):
    assert offered(entries(kept, VAN, "The mug is red."), 25) == [VAN, "The mug is red."]


def test_what_was_accepted_or_spoken_of_lately_comes_last():
    held = entries(VAN, SHED, ATTIC)
    assert offered(held, 5, {held[0].place}, said="are the jam jars in the shed?") == [ATTIC]


def test_a_pinned_entry_is_never_offered():
    assert offered([replace(entry, is_pinned=True) for entry in entries(VAN)], 5) == []


def test_a_last_resort_says_so_and_nothing_is_called_true():
    [candidate] = demotions(entries(VAN, "Never book a flight that leaves before nine."), USER, 30, ())
    assert str(candidate.reason) == "Frees 47 characters of USER.md. It stays searchable in the archive."
    assert "may be a rule" in str(candidate.warnings[0])


@pytest.mark.parametrize(
    ("entry", "rest"),
    [
        ("The van is green; the shed holds jam jars; the tent is blue.", "The van is green; the shed holds jam jars."),
        ("Van: green, old. Rex is the dog; walks at six in the park.", "Van: green, old. Rex is the dog."),
        ("The van is green. The dog is Rex. He walks in the park at six.", "The van is green. The dog is Rex."),
        ("The van is green.\n<!-- observed: 2026-01-05 | status: active -->", ""),
    ],
)
def test_a_part_is_cut_only_if_it_strands_nothing(entry, rest):
    assert [candidate.text for candidate in demotions(entries(entry), USER, 12, (), in_part=True)] == [rest]
