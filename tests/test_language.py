from datetime import date

import pytest

from sintesis.text.dates import ended_on
from sintesis.text.spans import segments
from sintesis.text.words import covers, sentences, stems

TODAY = date(2026, 11, 2)


@pytest.mark.parametrize(
    ("entry", "day"),
    [
        ("Feature freeze until 2026-10-20.", "2026-10-20"),
        ("Away through Friday, October 30th, 2026.", "2026-10-30"),
        ("Builder is here 12-16 Oct 2026.", "2026-10-16"),
        ("Trial runs 2026-10-01 to 2026-10-14.", "2026-10-14"),
        ("Tax return is due by the end of September 2026.", "2026-09-30"),
        ("Dentist appointment on 3 October 2026.", "2026-10-03"),
        ("Cuti sampai tanggal 28 Oktober 2026.", "2026-10-28"),
        ("Férias até 15 de outubro de 2026.", "2026-10-15"),
        ("Loan ends 25/10/2026.", "2026-10-25"),
        ("报名截止2026年10月1日", "2026-10-01"),
        ("Offer valid until 2026-11-02.", None),
        ("Loan ends 12/10/2026.", None),
        ("Away until 20 October.", None),
        ("Freeze until 2026-10-20, extended to 2026-12-01.", None),
        ("Born on 4 March 1990.", None),
        ("Company registered 2023-03-14.", None),
        ("Worked at the mill until June 2021.", None),
        ("Vegetarian since 2020-01-05.", None),
        ("Pins version 2024.1.5 until further notice.", None),
    ],
)
def test_only_a_passed_date_that_ends_an_entry_expires_it(entry, day):
    assert ended_on(entry, TODAY) == (day and date.fromisoformat(day))


def test_a_date_with_no_year_counts_from_when_the_entry_was_written():
    assert ended_on("Away until 20 October.", TODAY, written=date(2026, 10, 1)) == date(2026, 10, 20)
    assert ended_on("Away until 20 January.", TODAY, written=date(2026, 10, 1)) is None


@pytest.mark.parametrize(
    ("entry", "text", "held"),
    [
        ("Has a cat. Lives in Leeds.", "lives in Leeds", True),
        ("Partner is vegetarian.", "Is vegetarian.", False),
        ("Does not eat fish.", "Eats fish.", False),
        ("Lived in Leeds.", "Lives in Leeds.", False),
        ("Works at a bakery.", "Works at a bakery and does their books.", False),
        ("She is allergic to peanuts.", "User is allergic to peanuts.", False),
        ("Uses Neovim as editor.", "Uses Neovim.", True),
        ("Flies to Oslo.", "Flies from Oslo.", False),
    ],
)
def test_an_entry_covers_a_text_only_if_it_says_all_of_it(entry, text, held):
    assert covers(entry, text) is held


def test_sentences_join_to_the_text_and_do_not_break_at_an_abbreviation():
    text = "See Dr. Rao, e.g. on Monday. Bring v1.2!  再见。ok"
    assert sentences(text) == ["See Dr. Rao, e.g. on Monday. ", "Bring v1.2!  ", "再见。", "ok"]


@pytest.mark.parametrize(
    "expected",
    [["1. Lives at no. 5 Jl. Merdeka. ", "Has a cat"], ["I said no. ", "I don't. ", "“Why?” ", "Up at 5 a.m. daily"]],
)
def test_entries_and_messages_are_divided_at_the_same_places(expected):
    text = "".join(expected)
    assert sentences(text) == expected
    assert [span.of(text) for span in segments(text)] == [sentence.strip() for sentence in expected]


@pytest.mark.parametrize(
    "variants",
    [
        *("migrate migrating migrations", "bake baking baked", "study studies studying", "deliver delivered"),
        *("LLM LLMs", "GPU GPUs", "rumah rumahnya", "migração migrações", "servidor servidores"),
    ],
)
def test_a_words_variants_share_a_stem(variants):
    assert len(stems(variants)) == 1


@pytest.mark.parametrize("pair", ["Maria Mario", "Oliver olive", "Julie July", "person personal", "Kenya Ken"])
def test_a_stem_does_not_join_words_that_only_look_alike(pair):
    assert len(stems(pair)) == 2
