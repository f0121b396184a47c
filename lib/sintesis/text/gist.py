"""The words that tell what a text is about, blurred enough for a paraphrase to share some."""

import re
from itertools import pairwise

from sintesis.text.languages import word_set
from sintesis.text.words import FILLERS, is_unspaced, stem, words

_COMMON = FILLERS | word_set("common") | word_set("negators")
_RUN = re.compile(r"\d+|\D+")


def roots(text: str) -> set[str]:
    """Stems cut short, so that "allergy" meets "allergic". "75mg" has two."""
    return {stem(run)[:5] for word in words(text) if word not in FILLERS for run in _RUN.findall(word)}


def gist(text: str) -> set[str]:
    """The roots of all but the commonest words. In a script without spaces, each two characters that adjoin."""
    found = words(text)
    pairs = {first + second for first, second in pairwise(found) if is_unspaced(first) and is_unspaced(second)}
    return pairs | roots(" ".join(word for word in found if word not in _COMMON and not is_unspaced(word)))
