import random

import pytest

from sintesis.text.difference import difference, marked

PACKED = (
    "Works at Kopi Labs on the platform team; lives in Depok with two cats; "
    "standup is at 09:30 on weekdays; runs api-v2 on port 8080; prefers short answers in English."
)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        (PACKED, PACKED.replace("09:30", "09:00"), "Works at Kopi … standup is at [-09:30-]{+09:00+} on weekdays; …"),
        (PACKED, PACKED.replace("v2", "v3"), "Works at Kopi … runs [-api-v2-]{+api-v3+} on port 8080; …"),
        (PACKED, PACKED.replace("Kopi", "Teh"), "Works at [-Kopi-]{+Teh+} Labs on the platform …"),
        ("Likes tea.", "Likes green tea.", "Likes {+green+} tea."),
        ("Likes tea.", "", "[-Likes tea.-]"),
        ("", "Likes tea.", "{+Likes tea.+}"),
        (
            "Has a cat in the flat",
            "Moved to a house by the sea",
            "[-Has a cat in the flat-]{+Moved to a house by the sea+}",
        ),
        ("住在北京，每天喝茶。", "住在上海，每天喝茶。", "住在[-北京-]{+上海+}，每天喝茶。"),
    ],
)
def test_a_change_is_its_changed_words_with_enough_to_know_the_entry(old, new, shown):
    assert marked(difference(old, new)) == shown


def test_the_pieces_make_up_both_texts():
    chance = random.Random(1)
    bits = ["a", "v2", "-", "09:30", " ", " ", " ", "; ", ". ", "\n", "tea", "7", "茶", "é", "_", "'", "longer"]
    for _ in range(3000):
        old = chance.choices(bits, k=chance.randrange(30))
        new = [chance.choice(["", *bits]) if chance.random() < 0.2 else bit for bit in old]
        pieces = difference("".join(old), "".join(new), around=chance.choice([None, 0, 2]))
        assert "".join(text for kind, text in pieces if kind != "added") == "".join(old)
        assert "".join(text for kind, text in pieces if kind != "cut") == "".join(new)
