"""The words that say what a text is about."""

from sintesis.text.languages import word_set
from sintesis.text.words import stem, stems

_COMMON = frozenset(map(stem, word_set("common")))


def key_words(text: str) -> set[str]:
    return {word for word in stems(text) - _COMMON if len(word) > 2 or not word.isascii()}
