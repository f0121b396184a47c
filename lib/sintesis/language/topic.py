"""Whether a text speaks of a topic, and the text without the parts that do."""

import re
from collections.abc import Callable

from sintesis.language.words import FILLERS, fold, is_unspaced, sentences, stem, words

# "The Falcon project" is also just "Falcon".
_GENERIC = frozenset(map(stem, ("project", "experiment", "plan", "idea", "effort", "old", "proyek", "projeto")))
_GRAVESTONE = re.compile(
    r"\b(?:lessons?|learn(?:ed|t)|post-?mortem|takeaway|dispro(?:ven|ved)|refuted|debunked|ruled out|rejected|dead end"
    r"|decided against|(?:abandoned|dropped|failed|stopped|scrapped)\b[^.\n]{0,80}\b(?:because|due to)"
    r"|(?:did ?n[o'’]?t|does ?n[o'’]?t) work|(?:do ?n[o'’]?t|never) (?:re-?try|try|propose|suggest|revisit)"
    r"|why we (?:dropped|stopped)|pelajaran|terbukti (?:salah|bukan|tidak)|ditolak|jangan (?:coba|ulangi)"
    r"|li[çc][ãa]o|li[çc][õo]es|aprendizado|refutad[oa]|rejeitad[oa]|descartad[oa]|n[ãa]o funcionou)\b|教训|教訓",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"(?:it|its|it's|this|that|they|ini|itu|isso)\b", re.IGNORECASE)
_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)]|#{1,6})[ \t]++)?")
_WRAP = re.compile(r"(?<=[^\s.!?:;|])\n(?=[ \t]{0,8}[a-zà-ÿ])")


def is_gravestone(text: str) -> bool:
    """A lesson, a disproof or the reason for a rejection: what stops the same mistake being made again."""
    return bool(_GRAVESTONE.search(text.replace("_", " ")))


class Topic:
    """Matches a name in its variants: any case, accent, ending or word order, and joined or split."""

    def __init__(self, name: str) -> None:
        self.name = name
        spelled = words(name)
        every = {stem(word) for word in spelled if word not in FILLERS}
        self._stems = (every - _GENERIC) or every
        self._joined = stem("".join(spelled))
        # Split into words, these would match far too much: "C++" any "c", and 東京 any text with both characters.
        self._literal = fold(name) if any(map(is_unspaced, name)) or re.search(r"[+#]", name) else ""

    def __bool__(self) -> bool:
        return bool(self._stems)

    def is_in(self, text: str) -> bool:
        if self._literal:
            return self._literal in fold(text)
        return self._among(words(text)) and any(self._among(words(piece)) for piece in _pieces(text))

    def _among(self, spelled: list[str]) -> bool:
        found = set(map(stem, spelled))
        if self._stems <= found or self._joined in found:
            return bool(self._stems)
        start = self._joined[:2]
        pairs = (first + second for first, second in zip(spelled, spelled[1:], strict=False) if first.startswith(start))  # noqa: RUF007
        return any(stem(pair) == self._joined for pair in pairs)


def cut(text: str, belongs: Callable[[str], bool]) -> str:
    """The text less the sentences that belong, and otherwise the same to the character."""
    lines = []
    for line in _WRAP.sub("\0", text).split("\n"):
        lead = _LEAD.match(line)[0]  # type: ignore[index]  # it matches the empty string too
        rest = _cut_line(line[len(lead) :], belongs)
        if rest.strip() or not line[len(lead) :].strip():
            lines.append(lead + rest)
    kept = "\n".join(lines).replace("\0", "\n")
    return kept.strip("\n") if kept.strip() else ""


def _pieces(text: str) -> list[str]:
    return sentences(_WRAP.sub(" ", text))


def _cut_line(line: str, belongs: Callable[[str], bool]) -> str:
    kept, cutting = [], False
    for sentence in sentences(line):
        plain = sentence.replace("\0", " ")
        cutting = belongs(plain) or (cutting and bool(_CONTINUES.match(plain)))
        if not cutting:
            kept.append(sentence)
        elif shorter := _without_item(sentence, belongs):
            kept.append(shorter)
            cutting = False
    rest = "".join(kept)
    if cutting:  # the last sentence went, and what led up to it now ends the line
        rest = rest.rstrip()
        return rest[:-1] + "." * line.rstrip().endswith(".") if rest.endswith(";") else rest
    return rest


def _without_item(sentence: str, belongs: Callable[[str], bool]) -> str:
    """In a list such as "chess, pottery, climbing", only the item goes. Empty if the sentence is no such list."""
    body = sentence.rstrip(" .;!?")
    items = re.split(r"(?=, (?:and )?|(?<!,) and )", body)
    if len(items) < 3 or belongs(items[0]) or any(len(item.split()) > 5 for item in items[1:]):
        return ""
    kept = [item for item in items if not belongs(item)]
    return "".join(kept) + sentence[len(body) :] if len(kept) < len(items) else ""
