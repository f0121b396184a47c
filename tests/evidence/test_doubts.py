"""Which claims get a Check line. The model here is scripted; `python -m bench.checks` measures the real one."""

import re
from datetime import date

import pytest

from bench import checks
from sintesis.models.entailment import Chances
from sintesis.tasks.doubts import Cited, Claim, doubts
from sintesis.text.quoting import setting_of
from support.deadline import in_linear_time


class Scripted:
    def __init__(self, *chances):
        self.chances, self.calls = Chances(*chances), []

    def judge(self, pairs):
        self.calls.append(pairs)
        return [self.chances] * len(pairs)


def cited(marked, agent=""):
    before, quote, after = re.split("[⟦⟧]", marked)
    return Cited(setting_of(quote, before + quote + after), before + quote + after, date(2026, 3, 5), agent)


def codes(message, text, old="", model=None, agent=""):
    [found] = doubts([Claim(text, [cited(message, agent)], old)], model)
    assert all(map(str, found))
    return [notice.code.partition(".")[2] for notice in found]


@pytest.mark.parametrize(
    ("message", "wrong", "code", "right"),
    [
        ("If ⟦I moved to Berlin⟧ would I need a visa?", "Moved to Berlin.", "condition", "Is considering Berlin."),
        ("⟦If I moved to Berlin I would cycle⟧", "Moved to Berlin.", "condition", None),
        ("I couldn't ever ⟦live in London⟧", "Lives in London.", "denial", "Would never live in London."),
        ("I used to ⟦smoke a pack a day⟧", "Smokes a pack a day.", "past", "Smoked a pack a day."),
        ("⟦I worked for the BBC⟧", "Works for the BBC.", "past", "Worked for the BBC."),
        ("I might ⟦get a cat⟧", "Has a cat.", "plan", "May get a cat."),
        ("my dad ⟦takes warfarin⟧", "Takes warfarin.", "other_person", "Father takes warfarin."),
        ("Jonas ⟦works at Nokia⟧", "Works at Nokia.", "other_person", "Jonas works at Nokia."),
        ("should ⟦I use Postgres⟧", "Uses PostgreSQL.", "question", None),
        ("let's play a game. ⟦I am a wizard⟧", "Is a wizard.", "pretence", None),
        ("⟦answer in French⟧ just for now", "Wants answers in French.", "one_off", None),
        ('Translate: "⟦I am allergic to shellfish⟧."', "Allergic to shellfish.", "quoted", None),
        ("kalau ⟦aku jadi manajer⟧ gimana", "Menjabat manajer.", "condition", None),
        ("我没有⟦养狗⟧", "养狗。", "denial", "没有养狗。"),
    ],
)
def test_a_claim_that_drops_the_frame_of_its_sentence_is_marked_and_one_that_keeps_it_is_not(
    message, wrong, code, right
):
    assert codes(message, wrong) == [code]
    assert right is None or codes(message, right) == []


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("if you can, make it cheap, ⟦I'm a student⟧", "Is a student."),
        ("⟦I used to use vim but now it's helix⟧", "Uses Helix."),
        ("since ⟦I'm diabetic⟧, what can I eat?", "Is diabetic."),
        ("what is a good toy for ⟦my rabbit Clover⟧?", "Has a rabbit, Clover."),
        ("could you ⟦always put the summary first⟧?", "Put the summary first."),
    ],
)
def test_a_frame_around_another_part_of_the_sentence_raises_no_doubt(message, text):
    assert codes(message, text) == []


def test_a_removal_needs_words_that_bear_on_the_entry():
    assert codes("can you ⟦resize this photo⟧ for me", "", "Allergic to latex.") == ["no_common_word"]
    assert codes("what if ⟦we dropped Redis⟧", "", "Uses Redis.") == ["condition"]
    assert codes("⟦I graduated⟧!", "", "Is a student.") == []
    assert codes("I don't ⟦use Redis⟧", "", "Uses Redis.") == []
    assert codes("⟦still loving Redis⟧", "", "Uses Redis.", Scripted(0.9, 0.1, 0)) == ["still_entailed"]


def test_of_a_replacement_only_the_changed_fact_is_judged():
    model = Scripted(0.9, 0.1, 0)
    old = "Lives in Leeds. Never give penicillin."
    assert codes("I ⟦moved to Hull⟧", old.replace("Leeds", "Hull"), old, model) == []
    assert {hypothesis for _, hypothesis in model.calls[0]} == {"I live in Hull"}


def test_the_model_adds_doubts_and_excuses_no_name_or_number():
    assert codes("⟦ordered a pizza⟧", "Loves pizza.") == []
    assert codes("⟦ordered a pizza⟧", "Loves pizza.", model=Scripted(0.01, 0.99, 0)) == ["not_entailed"]
    assert codes("⟦I run jellyfin⟧", "Runs Jellyfin and Plex.", model=Scripted(1, 0, 0)) == ["not_said"]


def test_the_model_is_asked_once_and_not_about_what_is_already_marked():
    model = Scripted(1, 0, 0)
    messages = ["⟦I keep bees⟧", "⟦Keeps bees⟧.", "if ⟦I keep bees⟧", "well, ⟦we keep bees⟧"]
    doubts([Claim("Keeps bees.", [cited(message)]) for message in messages], model)
    [pairs] = model.calls
    assert {premise for premise, _ in pairs} == {"I keep bees", "well, we keep bees", "we keep bees"}


def test_one_plain_statement_outweighs_a_what_if():
    assert doubts([Claim("Keeps bees.", [cited("if ⟦I keep bees⟧"), cited("so ⟦I keep bees⟧")])], None) == [[]]


def test_a_short_reply_takes_its_substance_from_the_agents_turn():
    asked = "Shall I note that you live in Hull?"
    assert codes("⟦yes please⟧", "Lives in Hull.", model=Scripted(0, 1, 0), agent=asked) == []
    assert codes("⟦no thanks⟧", "Lives in Hull.", agent=asked) == ["denial"]
    assert codes("⟦yes please⟧", "Lives in York.", agent=asked) == ["not_said"]


def test_without_the_model_the_development_claims_meet_the_target():
    cases = checks.load(checks.CLAIMS / "dev.txt")
    marked = [(case.is_right, bool(lines)) for case, lines in zip(cases, checks.check_lines(cases, None), strict=True)]
    assert marked.count((False, True)) >= 0.8 * sum(not case.is_right for case in cases)
    assert marked.count((True, True)) <= 0.15 * sum(case.is_right for case in cases)


@pytest.mark.parametrize("filler", ['"a ', "“", "'a ", "translate this: ", "\n\n", "A: b\n", "two ", "1,", "my ", " "])
def test_a_huge_message_takes_time_in_proportion(filler):
    def check(size):
        return len(codes(filler * (size // len(filler)) + " ⟦I keep bees⟧", "Keeps 77 bees."))

    assert in_linear_time(check, 48_000) >= 1
