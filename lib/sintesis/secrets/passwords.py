"""Finding a password, key or PIN that a sentence tells.

"My password is swordfish" tells one and "my password is wrong" doesn't, so this weighs both the words that lead to a
value and the look of the value.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from sintesis.text.languages import any_of, word_set

MARK = "[REDACTED]"
Span = tuple[int, int]

_HINTS = word_set("password_hints")
_SUBJECT = re.compile(
    rf"(?<![\w/-])(?:(?P<phrase>{any_of('password_phrases')})|(?P<password>{any_of('password_names')})"
    rf"|(?P<label>{any_of('password_labels')}(?= ?[:=]))|(?P<pin>{any_of('password_pins')})"
    rf"|(?P<key>{any_of('password_keys')})|(?P<adjective>{any_of('password_adjectives')}))"
    rf"{any_of('password_suffixes')}?(?![\w/\"'>-])",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    r"""[ \t]*+(?:(?P<quoted>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”)"""
    r"|(?P<sign>(?::|=++>?|->|[-–—](?= ))(?:[ \t]*+\n)?)|(?P<word>(?>(?:[^\s:]|:(?=\S)){1,300})))"
)
_VALUE_FIRST = re.compile(
    rf"(?<!\S)(\S{{6,}}+) {any_of('password_after_value')} (?:{any_of('password_determiners')} ){{0,3}}$", re.IGNORECASE
)
_LOOK_AHEAD = 9
_LOOK_BEHIND_CHARS = 100
_BRACKET_CHARS = 200
_MOST_WORDS = 25

_LINKS = word_set("password_links")
_PLAINLY_TOLD = re.compile(f"[:=]|{any_of('password_plainly')}", re.IGNORECASE)
_DESCRIBING = tuple(word_set("password_adjective_endings"))
_OPENERS = word_set("password_openers")
_SPEAKER = word_set("password_speakers")
_CHANGES = word_set("password_changes")
_CONJUNCTIONS = word_set("password_conjunctions")
_FILLERS = word_set("password_fillers") | {"*", "**"}
_PREPOSITIONS = word_set("password_prepositions")
_PLACE = re.compile(rf" (?:{'|'.join(sorted(word_set('password_places')))})\b")
_TOPICS = word_set("password_topics")
_ORDINARY = _PREPOSITIONS | word_set("password_descriptions")
_REFERENCE = re.compile(
    r"\$\{?[A-Z_][A-Z0-9_]*+\}?|\$[a-z_]++|%\w++%|[*x.•…]++|\W"
    r"|(?:~|\.{0,2})/[\w.-]++(?>(?:/[\w.-]*+)+)|~/\S++|https?://\S++"
    r"|(?:os|self|process|env|config|settings|args)\.[\w.]++|(?i:none|null|nil|true|false|str|string|password|token)"
    r"|(?i:your[-_][a-z_-]++)"
)
# A substitution, a placeholder or a call. With no closing bracket it is a password that has a bracket in it.
_BRACKETED = re.compile(
    r"\$\([^)\n]*+\)|(?:\$\{\w|\{\{)[^}\n]*+\}|[A-Za-z_.]++[(\[]\n"
    r"""|(?:\{\w++\}|<[\w -]++>|[A-Za-z_.]++[(\[](?:[A-Za-z_"'][^)\]\n]*+)?[)\]])(?![\w!@#$%])"""
)
# Digits in groups, as backup codes are printed, or in one run.
_PIN = re.compile(r"(?:\d{3,6}(?:[- ]\d{3,6}){1,5}|\d{4,12})(?![\w-]|\.\w)")
# A wallet's words: twelve or more, of three to eight letters, perhaps numbered.
_SEED = re.compile(r"(?i)(?>(?:[,\s]{0,9}+(?:\d\d?[.)] ?)?(?!(?:the|and)\b)[a-z]{3,8}+\b){12,25})")
# Harmless elsewhere, but a password when it is said to be one: an address, a number with words, joined words.
_PASSWORD_IF_TOLD = re.compile(
    r"[\w.+-]++@[\w.-]++|\d++-(?!(?:char(?:acter)?|digit|letter|word|bit|byte|factor|step|day)s?\b)[a-z-]++"
    r"|\w*+[(\[{<]\w++"
)
_HARMLESS = re.compile(
    r"[\w.+-]++@[\w-]++\.[a-z.]++|\d{4}-\d\d-\d\d|\d\d?[/:]\d\d?(?:/\d++)?|v?\d++(?>(?:\.\d++)+)"
    r"|\d{1,4}(?:(?>(?:-[a-z]++)+)|[kmgt]?b|m?s|[dhkmx]|st|nd|rd|th|[ap]m|fa|chars?|bits?)"
    r"|[\w-]++\.(?:com|org|net|io|txt|json|ya?ml|pem|env|md|py|kdbx|pub)|[A-Z]++(?>(?:_[A-Z]++)+)"
    r"|(?i:1password|(?:id_)?ed25519\w*+|(?:sha|aes|rsa|utf|base|argon|wpa|oauth|fido|[hre]s)-?\d++[a-z]{0,2})"
)


def is_reference(value: str, text: str = "", end: int = 0) -> bool:
    """Whether a value only stands for a secret: a variable, a placeholder, a path, or our own mark.

    A bracket that the value opens may close in the text, after the value's end.
    """
    if _BRACKETED.match(value + text[end : end + _BRACKET_CHARS]):
        return True
    value = value.rstrip(".,;") or value
    return value.startswith(MARK) or bool(_REFERENCE.fullmatch(value) or _REFERENCE.fullmatch(value.rstrip(")}")))


def looks_secret(value: str) -> bool:
    """Whether a value is unlike any word, by its digits or symbols or by its length."""
    if len(value) < 4 or _HARMLESS.fullmatch(value):
        return False
    if value.isalpha():
        return value.isascii() and len(value) >= 20
    return bool(re.search(r"[\d@#$%^&*+=~]|[!?]\w", value))


def told_secrets(text: str, lowered: str) -> Iterator[Span]:
    if any(map(lowered.__contains__, _HINTS)):
        for subject in _SUBJECT.finditer(text):
            if span := _told(text, subject) or _told_before(text, subject):
                yield span


def _told_before(text: str, subject: re.Match[str]) -> Span | None:
    """As in "hunter2 is my password"."""
    if subject.lastgroup not in ("password", "phrase"):
        return None
    found = _VALUE_FIRST.search(text, max(subject.start() - _LOOK_BEHIND_CHARS, 0), subject.start())
    following = next(_tokens(text, subject.end()), None)
    if not found or (following and following[0].strip().lower().rstrip(".,;!?") in _TOPICS):
        return None
    return found.span(1) if looks_secret(found[1]) and not is_reference(found[1]) else None


def _told(text: str, subject: re.Match[str]) -> Span | None:
    kind, previous, linked = subject.lastgroup or "", "", subject[0].endswith("'s")
    same_clause = True
    for number, token in zip(range(_LOOK_AHEAD), _tokens(text, subject.end()), strict=False):
        word = token[token.lastgroup or 0].lower()
        if word.startswith(MARK.lower()) or (number == 0 and word in _TOPICS):
            return None
        if kind == "adjective" and number == 0 and word.isalpha() and word not in _LINKS | _PREPOSITIONS | _FILLERS:
            return None  # "the key date", "a secret project"
        if kind == "phrase" and linked and not token["sign"] and (seed := _SEED.match(text, token.start())):
            return seed.end() - len(seed[0].lstrip()), seed.end()
        if token["sign"] or word in _LINKS:
            linked = True
        elif word not in _FILLERS:
            # With no "is", only a value close by counts, and not a name after a preposition: "password for db01".
            near = number <= 3 and previous not in _PREPOSITIONS
            firm = linked and same_clause
            if (linked or near or previous in _CHANGES) and (span := _value(subject, token, firm, number)):
                return span
            if (linked and word not in _CHANGES) or word[-1] in ".?!;":
                return None
            same_clause = same_clause and word[-1] != "," and word not in _CONJUNCTIONS
        previous = word
    return None


def _tokens(text: str, position: int) -> Iterator[re.Match[str]]:
    """The rest of the line."""
    while token := _TOKEN.match(text, position):
        yield token
        position = token.end()


def _value(subject: re.Match[str], token: re.Match[str], linked: bool, number: int) -> Span | None:
    text, kind = subject.string, subject.lastgroup
    if token["quoted"]:
        value, start = token["quoted"][1:-1], token.start("quoted") + 1
    else:
        value, start = token["word"].rstrip(".,;?)"), token.start("word")
    if not value or is_reference(value, "" if token["quoted"] else text, start + len(value)):
        return None
    span = start, start + len(value)
    if kind == "pin":
        digits = _PIN.match(text, start)
        is_year = not linked and re.match(r"(?:19|20)\d\d\b", value)
        return digits.span() if digits and not is_year else None
    if kind == "label":  # "pass: 12" may as well count tests
        return span if looks_secret(value) and not value.isdigit() else None
    if kind in ("key", "adjective"):
        mixed = not value.isdigit() and " " not in value and looks_secret(value)
        return span if mixed and len(value) >= (10 if linked else 20) else None
    if token["quoted"]:
        return span if linked or number == 0 or looks_secret(value) else None
    if (looks_secret(value) and (linked or len(value) >= 6)) or (linked and value.istitle() and value.endswith("!")):
        return span
    if not linked:
        return None
    if _PASSWORD_IF_TOLD.fullmatch(value):
        return span
    words = _clause(text, token.start())
    plainly = bool(_PLAINLY_TOLD.search(text, subject.start(), start))
    return (_phrase(words, plainly) if kind == "phrase" else None) or _plain_words(text, words, plainly)


def _clause(text: str, position: int) -> list[tuple[int, str]]:
    """Each word and where it starts, up to the next punctuation."""
    words = []
    for token in islice(takewhile(lambda token: token["word"], _tokens(text, position)), _MOST_WORDS):
        word = token["word"].rstrip(".,;!?)")
        words.append((token.start("word"), word))
        if word != token["word"]:
            break
    return words


def _describes(word: str, plainly: bool) -> bool:
    return word.lower() in _ORDINARY or (not plainly and word.islower() and word.endswith(_DESCRIBING))


def _is_plain(word: str) -> bool:
    """Letters, perhaps joined, that are neither grammar nor the name of a site or a file."""
    if "." in word and (_HARMLESS.fullmatch(word) or word.endswith(".password")):
        return False
    return re.sub(r"[-_.]", "", word).isalpha() and (word.lower() not in _ORDINARY or word.lower() == "correct")


def _phrase(words: list[tuple[int, str]], plainly: bool) -> Span | None:
    """A phrase may be a sentence, so it takes its whole clause, unless it opens as a description: "in the safe"."""
    said = [word.lower() for _, word in words]
    ends = (n for n, (word, after) in enumerate(pairwise(said)) if word in _CONJUNCTIONS and after in _SPEAKER)
    words = words[: next(ends, None)]  # "and I keep it in the safe"
    opening = next((word for _, word in words if word.lower() not in _OPENERS), "")
    if len(words) < 3 or (_describes(opening, plainly) and not all(map(_is_plain, said[:3]))):
        return None
    return words[0][0], words[-1][0] + len(words[-1][1])


def _plain_words(text: str, clause: list[tuple[int, str]], plainly: bool) -> Span | None:
    """A value made of words: several with no grammar among them, or one that ends its clause and describes nothing."""
    words = list(takewhile(lambda item: _is_plain(item[1]), clause))
    if not words:
        return None
    (start, word), end = words[0], words[-1][0] + len(words[-1][1])
    if len(words) >= 4:
        return start, end
    goes_on = _PLACE.match(text, end) and not word.istitle()
    if _describes(word, plainly) or len(word) < 4 or (goes_on and len(words) > 1):
        return None
    return start, start + len(word)
