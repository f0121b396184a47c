import re

import pytest

from sintesis.text.quoting import setting_of


def setting(marked):
    before, quote, after = re.split("[⟦⟧]", marked)
    return setting_of(quote, before + quote + after)


@pytest.mark.parametrize(
    ("message", "sentence"),
    [
        ("Hi. If ⟦I moved⟧ would I need a visa? Thanks.", "If I moved would I need a visa?"),
        ("One. Two is ⟦here. And three⟧ too. Four.", "Two is here. And three too."),
        ("你好。如果⟦我搬家⟧，怎么办？谢谢", "如果我搬家，怎么办？"),
        ("Start. […] ⟦I moved⟧ there […]", "[…] I moved there […]"),
        ("```\na = 1\n# ⟦uses tabs⟧ here\nb = 2\n```", "# uses tabs here"),
        ("I am unable to go. Bo is ⟦able to go⟧.", "Bo is able to go."),
    ],
)
def test_a_quote_comes_with_the_whole_of_its_sentence(message, sentence):
    assert setting(message).sentence == sentence


@pytest.mark.parametrize(
    ("message", "borrowed"),
    [
        ('He said "well. ⟦I keep bees⟧ at home" and left', "quoted"),
        ("is it true? 'I don't swim and ⟦I keep bees⟧'", "quoted"),
        ("look\n> Hello.\n> ⟦I keep bees⟧", "quoted"),
        ("润色：「⟦我在银行工作十年⟧」", "quoted"),
        ("why\n```\n# ⟦I keep bees⟧\n```", "pasted"),
        ("Translate to French: Hello. ⟦I keep bees⟧.", "pasted"),
        ("summarise this\n\nA cold year.\n\n⟦I keep bees⟧.\n\nthanks", "pasted"),
        ("Al: hi\nBo: ⟦I keep bees⟧\nAl: nice", "pasted"),
        ("a scam?\nDear friend,\n⟦I keep bees⟧.", "pasted"),
        ("A cold year. ⟦I keep bees⟧.\nsummarise the above", "pasted"),
        ("good news: ⟦I keep bees⟧", ""),
        ("Hi Hermes,\n⟦I keep bees⟧.", ""),
        ("Job: nurse\nHobby: ⟦I keep bees⟧", ""),
        ('My boat is "⟦Second Wind⟧"', ""),
        ("I'm glad that ⟦I keep bees⟧, it's the kids' hobby too", ""),
        ('my 27" screen died and ⟦I keep bees⟧ near the 32" one', ""),
        ('Translate this: "It is a cold year." By the way ⟦I keep bees⟧.', ""),
        ("summarise this:\n\nA cold year.\n\nbtw ⟦I keep bees⟧", ""),
        ('He said "⟦I keep bees⟧ at home". I keep bees too.', ""),
    ],
)
def test_borrowed_words_are_told_from_the_users_own_by_what_stands_around_them(message, borrowed):
    assert setting(message).borrowed == borrowed
