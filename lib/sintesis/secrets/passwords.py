"""Finding a password, key or PIN that a sentence tells.

"My password is swordfish" tells one and "my password is wrong" doesn't, so this weighs both the words that lead to a
value and the look of the value.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from sintesis.secrets.values import CJK, HARMLESS, MARK, Span, is_public_key, is_reference, is_strong, looks_secret
from sintesis.text.languages import any_of, languages, word_set

HINTS = word_set("password_hints")
_SUBJECT = re.compile(
    rf"(?:(?<![^\W{CJK}])(?<![/-])(?:(?P<phrase>{any_of('password_phrases')})|(?P<password>{any_of('password_names')})"
    rf"|(?P<label>{any_of('password_labels')})|(?P<pin>{any_of('password_pins')})"
    rf"|(?P<check>{any_of('password_checks')})|(?P<key>{any_of('password_keys')})"
    rf"|(?P<adjective>{any_of('password_adjectives')}))|(?P<compound>{any_of('password_compounds')}))"
    rf"{any_of('password_suffixes')}?(?![\w/\"'>@-]|\.\w)",
    re.IGNORECASE,
)
# With no spaces to part the words, the value is the first stretch of other letters after the label.
_UNSPACED = re.compile(
    rf"{any_of('password_unspaced')}(?P<between>[{CJK} ,]{{0,14}}+(?::\s{{0,3}}+|=|\n)?)"
    r"""(?:[“"`](?P<quoted>[^“”"`\n]{1,100})[”"`]|(?P<word>[!-+\--~]{4,100}+))"""
)
_OTHER_NAME = re.compile(any_of("password_unspaced") + "|" + any_of("password_codes"), re.IGNORECASE)
_UNSPACED_LINK = re.compile(rf"(?:[:=]|{any_of('password_unspaced_links')}了?)\s*+$")
_TOKEN = re.compile(
    r"""[ \t]*+(?:(?P<quoted>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”)"""
    r"|(?P<sign>:|=++>?|->|→|[-–—](?= ))|(?P<word>(?>(?:[^\s:]|:(?=\S)){1,300})))"
)
_NEXT_LINE = re.compile(r"[ \t]*+\n\s{0,20}+(?:```\w*+\s{1,20}+)?(?:[-*>] )?")
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")
_CLAUSE_END = re.compile(r"[.,;!?)]*+[ \t]*+(?:\n|\Z)|[.,;]")
_VALUE_FIRST = re.compile(
    rf"(?<!\S)(\S{{6,}}+) {any_of('password_after_value')} (?:{any_of('password_determiners')} ){{0,3}}$", re.IGNORECASE
)
_LOOK_AHEAD = 12
_LOOK_BEHIND_CHARS = 100
_MOST_WORDS = 25

_LINKS = word_set("password_links")
# These two go by language: "kitchen" is no Russian participle, and "a" no Spanish "to" in an English sentence.
_DESCRIBING = {
    link: tuple(each["words"].get("password_adjective_endings", "").split())
    for each in languages()
    for link in each.get("words", {}).get("password_links", "").split()
}
_CHANGING = [
    (each["words"]["password_changes"].split(), re.compile(each["patterns"]["password_changing"], re.IGNORECASE))
    for each in languages()
    if "password_changing" in each.get("patterns", {})
]
_OPENERS = word_set("password_openers")
_SPEAKER = word_set("password_speakers")
_CHANGES = word_set("password_changes")
_CONJUNCTIONS = word_set("password_conjunctions")
_FILLERS = word_set("password_fillers") | {"*", "**"}
_PREPOSITIONS = word_set("password_prepositions")
_PLACE = re.compile(rf" (?:{'|'.join(sorted(word_set('password_places')))})\b")
_TOPICS = word_set("password_topics")
_ORDINARY = _PREPOSITIONS | word_set("password_descriptions")
# Digits in groups, as backup codes are printed, or in one run.
_PIN = re.compile(r"(?:\d{3,6}(?:[- ]\d{3,6}){1,5}|\d{4,12})(?![\w-]|\.\w)")
# A wallet's words: twelve or more, of three to eight letters, perhaps numbered.
_SEED = re.compile(r"(?i)(?>(?:[,\s]{0,9}+(?:\d\d?[.)] ?)?(?!(?:the|and)\b)[a-z]{3,8}+\b){12,25})")
# Harmless elsewhere, but a password when it is said to be one: an address, a number with words, joined words.
_PASSWORD_IF_TOLD = re.compile(
    r"[\w.+-]++@[\w.-]++|\d++-(?!(?:char(?:acter)?|digit|letter|word|bit|byte|factor|step|day)s?\b)[a-z-]++"
    r"|(?!\([a-z]++$)\w*+[(\[{<]\w++"
)
_NAME_WITH_A_NUMBER = re.compile(r"[A-Z]?\d{1,2}-[a-z]++|[a-z-]++-\d{1,2}")  # "the key is Q3-planning"
_CHECK_DIGITS = re.compile(r"\d{3,8}(?![\w-]|\.\w)")


def told_secrets(text: str, lowered: str) -> Iterator[Span]:
    if not any(map(lowered.__contains__, HINTS)):
        return
    for subject in _SUBJECT.finditer(text):
        if not is_public_key(text, subject.end()) and (span := _told(text, subject) or _told_before(text, subject)):
            yield span
            yield from _another(subject, span[1])
    if not text.isascii():
        yield from filter(None, map(_told_unspaced, _UNSPACED.finditer(text)))


def is_label(text: str) -> bool:
    """Whether a few words name a password, as "Wifi password" does."""
    if len(text) > 40:
        return False
    return any(_kind(subject) != "adjective" and subject.end() == len(text) for subject in _SUBJECT.finditer(text))


def names_a_secret(text: str) -> bool:
    return bool(_SUBJECT.search(text) or _OTHER_NAME.search(text))


def secrets_named(text: str) -> Iterator[str]:
    """Each name of a secret that stands for the secret itself, as it doesn't in "password manager"."""
    for subject in _SUBJECT.finditer(text):
        following = next(_tokens(text, subject.end()), None)
        is_topic = following and following[0].strip().lower().rstrip(".,;!?") in _TOPICS
        if not (is_topic or is_public_key(text, subject.end())):
            yield subject[0]
    yield from _OTHER_NAME.findall(text)


def stands_alone(value: str) -> bool:
    """Whether a value in a password's place can be one."""
    is_word = len(value) >= 4 and _is_plain(value)
    return " " not in value and not is_reference(value) and (is_word or looks_secret(value))


def is_ordinary(word: str) -> bool:
    return word.lower() in _ORDINARY or word.lower() in _TOPICS


def _kind(subject: re.Match[str]) -> str:
    return "password" if subject.lastgroup == "compound" else subject.lastgroup or ""


def _told_unspaced(found: re.Match[str]) -> Span | None:
    group = found.lastgroup or ""
    value = found[group].rstrip(".;?)") if group == "word" else found[group]
    if _UNSPACED_LINK.search(found["between"]):
        is_told = not is_reference(value) if group == "quoted" else stands_alone(value)
    else:
        is_told = len(value) >= 6 and looks_secret(value) and (not found["between"].strip() or is_strong(value))
    return (found.start(group), found.start(group) + len(value)) if is_told and not is_reference(value) else None


def _told_before(text: str, subject: re.Match[str]) -> Span | None:
    """As in "hunter2 is my password"."""
    if _kind(subject) not in ("password", "phrase"):
        return None
    found = _VALUE_FIRST.search(text, max(subject.start() - _LOOK_BEHIND_CHARS, 0), subject.start())
    following = next(_tokens(text, subject.end()), None)
    if not found or (following and following[0].strip().lower().rstrip(".,;!?") in _TOPICS):
        return None
    return found.span(1) if looks_secret(found[1]) and not is_reference(found[1]) else None


def _told(text: str, subject: re.Match[str]) -> Span | None:
    kind, previous, link = _kind(subject), "", "is" if subject[0].endswith("'s") else ""
    same_clause, position = True, subject.end()
    for number, token in zip(range(_LOOK_AHEAD), _tokens(text, position), strict=False):
        word, position = token[token.lastgroup or 0].lower(), token.end()
        if word.startswith(MARK.lower()) or (number == 0 and word in _TOPICS):
            return None
        if kind == "adjective" and number == 0 and word.isalpha() and word not in _LINKS | _PREPOSITIONS | _FILLERS:
            return None  # "the key date", "a secret project"
        if kind == "phrase" and link and not token["sign"] and (seed := _seed(text, token.start())):
            return seed
        if token["sign"] or word in _LINKS:
            link = word
        elif word not in _FILLERS:
            # With no "is", only a value close by counts, and not a name after a preposition: "password for db01".
            near = (number <= 3 and previous not in _PREPOSITIONS) or _is_changed(subject, previous, token)
            if (link or near) and (span := _value(subject, token, link if same_clause else "", number)):
                return span
            if (link and word not in _CHANGES) or word[-1] in ".?!;":
                return (_after_an_adverb(subject, token) if link else None) or _strong_one(subject)
            same_clause = same_clause and word[-1] != "," and word not in _CONJUNCTIONS
        previous = word
    is_open = same_clause and (not link or previous == link)
    return _strong_one(subject) or (_on_the_next_line(subject, position, link) if is_open else None)


def _is_changed(subject: re.Match[str], previous: str, token: re.Match[str]) -> bool:
    """As in "changed it to hunter2", and in "changed it from hunter2 to…"."""
    text, after = subject.string, next(_tokens(subject.string, token.end()), None)
    beside = {previous, after[0].strip().lower() if after else ""}
    start, end = max(subject.start() - 40, 0), token.end() + 20
    return any(beside.intersection(words) and verb.search(text, start, end) for words, verb in _CHANGING)


def _after_an_adverb(subject: re.Match[str], token: re.Match[str]) -> Span | None:
    """As in "the password is probably hunter2"."""
    word, after = token[0].strip().lower(), next(_tokens(subject.string, token.end()), None)
    if _kind(subject) != "password" or not after or after["sign"] or not word.isalpha() or word in _PREPOSITIONS:
        return None
    span = _value(subject, after, "", 0)
    return span if span and (after["quoted"] or _CLAUSE_END.match(subject.string, span[1])) else None


def _strong_one(subject: re.Match[str]) -> Span | None:
    """Close to the word "password", what can only be a password is one, whatever the grammar."""
    if _kind(subject) == "password":
        for token in islice(_tokens(subject.string, subject.end()), _LOOK_AHEAD):
            if token["word"] and is_strong(value := token["word"].rstrip(".,;?)")):
                return token.start("word"), token.start("word") + len(value)
    return None


def _another(subject: re.Match[str], position: int) -> Iterator[Span]:
    """As in "it was hunter2, now it's hunter3"."""
    text = subject.string
    for number, token in enumerate(islice(_tokens(text, position), 5) if _kind(subject) == "password" else ()):
        word = token[0].strip().rstrip(".,;?)")
        if word and word.lower() not in _LINKS | _FILLERS | _CHANGES | _CONJUNCTIONS | _SPEAKER:
            is_last = token["word"] and _CLAUSE_END.match(text, token.start("word") + len(word))
            if number and is_last and len(word) >= 8 and looks_secret(word) and not is_reference(word):
                yield token.start("word"), token.start("word") + len(word)
            return


def _on_the_next_line(subject: re.Match[str], position: int, link: str) -> Span | None:
    """The next line may be about anything, so a value that is a word, or that no sign announces, has to fill it."""
    text = subject.string
    if not (gap := _NEXT_LINE.match(text, position)) or not (token := _TOKEN.match(text, gap.end())) or token["sign"]:
        return None
    if _kind(subject) == "phrase" and (seed := _seed(text, gap.end())):
        return seed
    if not (span := _value(subject, token, link or (":" if token["quoted"] else ""), 0)):
        return None
    fills_it = _LINE_END.match(text, max(span[1], token.end()))
    return span if fills_it or (link and (token["quoted"] or looks_secret(text[span[0] : span[1]]))) else None


def _seed(text: str, position: int) -> Span | None:
    seed = _SEED.match(text, position)
    return (seed.end() - len(seed[0].lstrip()), seed.end()) if seed else None


def _tokens(text: str, position: int) -> Iterator[re.Match[str]]:
    """The rest of the line."""
    while token := _TOKEN.match(text, position):
        yield token
        position = token.end()


def _value(subject: re.Match[str], token: re.Match[str], link: str, number: int) -> Span | None:
    """`link` is the sign or the word, such as "is", that announces the value. `number` words stand before it."""
    text, kind = subject.string, _kind(subject)
    if token["quoted"]:
        value = token["quoted"][1:-1].strip()
        start = text.index(value, token.start("quoted") + 1)
    else:
        value, start = token["word"].rstrip(".,;?)"), token.start("word")
    if not value or is_reference(value, "" if token["quoted"] else text, start + len(value)):
        return None
    span = start, start + len(value)
    is_next_label = link == ":" and text[span[1] : span[1] + 3].lstrip().startswith(":")
    if is_next_label and not (kind == "password" and looks_secret(value)):
        return None
    if kind in ("pin", "check"):
        digits = _PIN.match(text, start) or (_CHECK_DIGITS.match(text, start) if kind == "check" else None)
        is_year = not link and re.match(r"(?:19|20)\d\d\b", value)
        return digits.span() if digits and not is_year else None
    if kind == "label":  # "pass: 12" may as well count tests
        least = 6 if value.isdigit() else 4 if number == 1 and link in (":", "=") else 8
        return span if is_strong(value) or (link and len(value) >= least and looks_secret(value)) else None
    if kind in ("key", "adjective"):
        mixed = not value.isdigit() and " " not in value and looks_secret(value)
        if kind == "adjective" and link != ":" and _NAME_WITH_A_NUMBER.fullmatch(value):
            return None
        return span if mixed and len(value) >= (10 if link else 20) else None
    if token["quoted"]:
        return span if link or number == 0 or looks_secret(value) else None
    if (looks_secret(value) and (link or len(value) >= 6)) or (link and value.istitle() and value.endswith("!")):
        return span
    if not link:
        return None
    if _PASSWORD_IF_TOLD.fullmatch(value):
        return span
    words, endings = _clause(text, token.start()), _DESCRIBING.get(link, ())
    return (_phrase(words, endings) if kind == "phrase" else None) or _plain_words(text, words, endings)


def _clause(text: str, position: int) -> list[tuple[int, str]]:
    """Each word and where it starts, up to the next punctuation."""
    words = []
    for token in islice(takewhile(lambda token: token["word"], _tokens(text, position)), _MOST_WORDS):
        word = token["word"].rstrip(".,;!?)")
        words.append((token.start("word"), word))
        if word != token["word"]:
            break
    return words


def _describes(word: str, endings: tuple[str, ...]) -> bool:
    return word.lower() in _ORDINARY or (word.islower() and word.endswith(endings))


def _is_plain(word: str) -> bool:
    """Letters, perhaps joined, that are neither grammar nor the name of a site or a file."""
    if "." in word and (HARMLESS.fullmatch(word) or word.endswith(".password")):
        return False
    return re.sub(r"[-_.]", "", word).isalpha() and (word.lower() not in _ORDINARY or word.lower() == "correct")


def _phrase(words: list[tuple[int, str]], endings: tuple[str, ...]) -> Span | None:
    """A phrase may be a sentence, so it takes its whole clause, unless it opens as a description: "in the safe"."""
    said = [word.lower() for _, word in words]
    ends = (n for n, (word, after) in enumerate(pairwise(said)) if word in _CONJUNCTIONS and after in _SPEAKER)
    words = words[: next(ends, None)]  # "and I keep it in the safe"
    opening = next((word for _, word in words if word.lower() not in _OPENERS), "")
    if len(words) < 3 or (_describes(opening, endings) and not all(map(_is_plain, said[:3]))):
        return None
    return words[0][0], words[-1][0] + len(words[-1][1])


def _plain_words(text: str, clause: list[tuple[int, str]], endings: tuple[str, ...]) -> Span | None:
    """A value made of words: several with no grammar among them, or one that ends its clause and describes nothing."""
    words = list(takewhile(lambda item: _is_plain(item[1]), clause))
    if not words:
        return None
    (start, word), end = words[0], words[-1][0] + len(words[-1][1])
    if len(words) >= 4:
        return start, end
    goes_on = _PLACE.match(text, end) and not word.istitle()
    if _describes(word, endings) or len(word) < 4 or (goes_on and len(words) > 1):
        return None
    return start, start + len(word)
