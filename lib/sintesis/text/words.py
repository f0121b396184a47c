"""Comparing texts by their words, in any script."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from Stemmer import Stemmer

from sintesis.text.languages import any_of, word_set

# Japanese, Chinese, Thai, Lao, Burmese and Khmer
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"  # accents and Indic vowel signs, which \w leaves out
_WORD = re.compile(rf"[{UNSPACED}]|(?>(?:[^\W_{UNSPACED}]|[{_MARKS}])+)")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_POSSESSIVE = re.compile(r"'s\b")
_TYPOGRAPHY = str.maketrans(dict.fromkeys("‘’‚‛′ʼ", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‑‒–—−", "-"))
_CONTROL = re.compile(
    r"\x1b\[[0-?]{0,40}[ -/]{0,4}[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_SENTENCE_END = re.compile(r"(?:(?<![.!?…])[.!?…]++|;)[\"'”’)\]*]*+[^\S\n]++|[。！？；]++[」』”]*+|\n")
# An abbreviation, an initial, or the number of a list item.
_ABBREVIATION = re.compile(rf"(?:\b{any_of('abbreviations')}|(?<![\w'’])[a-z]|^\s{{0,8}}\d{{1,3}})(?=\.)", re.I)
_INSIDE_WORD = re.compile(r"[^\W_]\0(?:[^\W_]|'t)|\d\0[.,]\d|\d[.,]\0\d")
_MOST_TRIES = 50
_STEMMER = Stemmer("english", 0)
_ENDING = re.compile(f"{any_of('endings')}$")
_INFLECTION = re.compile(r"(?:(?<=at)ions?|ings?|ie[sd]|ed|es|[esy])$")
_IDLE = word_set("fillers")
FILLERS = _IDLE | word_set("pointers")


def printable(text: str) -> str:
    """The text without the characters that steer a terminal or reverse what is around them."""
    return _CONTROL.sub("", re.sub("\r\n?|[\u2028\u2029]", "\n", text))


def one_line(text: str, most: int | None = None) -> str:
    line = " ".join(printable(text).split())
    if most is None or len(line) <= most:
        return line
    # Half of a password would no longer be recognised, so no cut falls inside anything but a plain word.
    head, space, part = line[: most - 1].rpartition(" ")
    word = (part + line[most - 1 : most + 40].partition(" ")[0]).strip(".,;:()\"'")
    is_whole_or_plain = line[most - 1] == " " or word.isalpha() or len(part) > 40 or not space
    return (line[: most - 1] if is_whole_or_plain else head).rstrip() + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def fold(text: str) -> str:
    """The text in a form that ignores case, white space and typographic punctuation, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", printable(text).translate(_TYPOGRAPHY)).casefold().split())


def find_quote(quote: str, text: str) -> str | None:
    """The stretch of the text that the quote repeats in whole words, whatever its case, spacing or quotation marks."""
    text = unicodedata.normalize("NFC", text)
    folded, origins = _fold_with_origins(text)
    whole = _fold_with_origins(unicodedata.normalize("NFC", quote))[0].strip()
    for wanted in filter(None, (whole, whole.strip(" \"'.,;:!?。"))):
        start = folded.find(wanted)
        for _ in range(_MOST_TRIES):
            end = start + len(wanted)
            if start < 0:
                break
            if not _splits_word(folded, start) and not _splits_word(folded, end):
                return text[origins[start] : origins[end - 1] + 1]
            start = folded.find(wanted, start + 1)
    return None


@lru_cache(maxsize=256)
def _fold_with_origins(text: str) -> tuple[str, list[int]]:
    letters: list[str] = []
    origins = []
    for position, character in enumerate(text.translate(_TYPOGRAPHY)):
        for letter in " " if character.isspace() else unicodedata.normalize("NFKC", character).casefold():
            if letter != " " or letters[-1:] != [" "]:
                letters.append(letter)
                origins.append(position)
    return "".join(letters), origins


def _splits_word(text: str, position: int) -> bool:
    """Whether the position lies inside a word or number, such as "unable", "can't" or "1.5"."""
    before, after = text[max(position - 2, 0) : position], text[position : position + 2]
    if is_unspaced(before[-1:]) or is_unspaced(after[:1]):
        return False
    return bool(_INSIDE_WORD.search(f"{before}\0{after}"))


def is_unspaced(text: str) -> bool:
    """Whether the text holds a script that puts no space between words."""
    return bool(_UNSPACED_LETTER.search(text))


def length_in_words(text: str) -> float:
    """How many words a text has. In a script without spaces, two characters count as one."""
    return sum(0.5 if is_unspaced(word) else 1 for word in words(text))


def words(text: str) -> list[str]:
    """The text's words, in lower case and unaccented. In a script without spaces, each character is a word."""
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.translate(_TYPOGRAPHY))))
    return _WORD.findall(_POSSESSIVE.sub("", text).replace("'", ""))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """The part that a word's variants share: migrate, migrating, migrations.

    A word's language is unknown, so all get the English stemmer, once the endings that a language lists are off.
    The stemmers of other languages would join unrelated words, such as Maria and Mario.
    """
    word = _ENDING.sub("", word)
    found, uninflected = str(_STEMMER.stemWord(word)), _INFLECTION.sub("", word)
    # The stemmer goes further than `forget` may: it would make Oliver an olive, and Julie July.
    if len(uninflected) > len(found) + 1:
        return uninflected
    return found[:-1] + "y" if found.endswith("i") and word.endswith(("y", "ies", "ied", "ying")) else found


def stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FILLERS}


_stems_again = lru_cache(maxsize=4_096)(stems)  # each candidate is compared with years of rejections


def overlap(first: str, second: str) -> float:
    """The share of stems that two texts have in common, from 0 to 1."""
    ours, theirs = _stems_again(first), _stems_again(second)
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def sentences(text: str, at_semicolons: bool = True) -> list[str]:
    """The text's sentences, each with the space or newline after it, so that they join to the text exactly."""
    edges = [0, *(end.end() for end, is_end in stops(text, at_semicolons) if is_end), len(text)]
    return [text[start:end] for start, end in pairwise(edges) if start < end]


def stops(text: str, at_semicolons: bool = True) -> Iterator[tuple[re.Match[str], bool]]:
    """Each mark that could end a sentence, with the space after it, and whether it does: an abbreviation's doesn't."""
    start = 0
    for end in _SENTENCE_END.finditer(text):
        mark = end[0].rstrip()
        if at_semicolons or not mark.startswith(";"):
            is_end = mark != "." or not _abbreviates(text, start, end.start())
            start = end.end() if is_end else start
            yield end, is_end


def _abbreviates(text: str, start: int, stop: int) -> bool:
    start = max(start, stop - 12)
    return any(start + found.end() == stop for found in _ABBREVIATION.finditer(text[start : stop + 3]))


@lru_cache(maxsize=65_536)
def wording(text: str) -> tuple[str, ...]:
    """A statement's words less its fillers. Order, tense and numbers are kept, since each can change the fact."""
    signs = re.findall(r"(?<=\w)[+#]++", text)  # C, C++ and C# are three languages
    return (*(word.removesuffix("s") if len(word) > 3 else word for word in words(text) if word not in _IDLE), *signs)


def covers(entry: str, text: str) -> bool:
    """Whether the entry already says all that the text says. In doubt it doesn't, so that a person decides."""
    if wording(entry) == wording(text):
        return bool(wording(text)) or fold(entry) == fold(text)
    if not set(wording(text)) <= set(wording(entry)):
        return False
    held = {
        wording(piece)
        for sentence in sentences(entry)
        for piece in (sentence, *sentence.split(", "), sentence.partition(" as ")[0])
    }
    said = {wording(sentence) for sentence in sentences(text)} - {()}
    return bool(said) and said <= held
