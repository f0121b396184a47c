"""The secret that a purge is about. It may be named by its label, and stand elsewhere without one."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from sintesis.records import ERASED
from sintesis.secrets.known import is_beside_a_login, is_distinctive
from sintesis.secrets.passwords import is_ordinary, names_a_secret
from sintesis.secrets.redact import marked, redact, secret_spans
from sintesis.secrets.values import CJK, MARK, Span, is_reference, is_strong
from sintesis.text import spans as text_spans
from sintesis.text.facts import facts, without
from sintesis.text.languages import any_of
from sintesis.text.markdown import opens_fence
from sintesis.text.topic import Topic
from sintesis.text.words import FILLERS, sentences, words

_RUN = re.compile(rf"[{CJK}]|[^\W_{CJK}]++")
_INTRODUCES = re.compile(f"[:=：]| {any_of('password_is')} ")
_AROUND = " \t\r.,;:\"'`*“”()"
_LIST_MARK = re.compile(r"\A[ \t>]*+(?:[-*+]|\d{1,3}[.)]) ")
_DATE = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")
_ESCAPE = re.compile(r"\\++(?:u([0-9a-fA-F]{4})|[nrt])")
_AS_A_VALUE = re.compile(rf"""(?:[:=/"'`“]|\b{any_of("password_with")}) ?$""", re.IGNORECASE)
_LONG_ENOUGH_INSIDE_A_WORD = 6
_CARD_DIGITS = 14
_MOST_WORDS = 6
_MOST_LINES = 30


class Secret:
    """A value that can't turn up by chance is the secret anywhere. One that is a word is so only with its label."""

    def __init__(self, name: str, texts: Iterable[str], own_files: Iterable[str] = (), values: Iterable[str] = ()):
        """`texts` may tell what a label stands for. All that looks secret in `own_files` is the secret."""
        self.values: set[str] = set()
        self._name, self._label = name, Topic(name)
        self._anywhere: dict[str, re.Pattern[str]] = {}
        self._labelled: dict[str, re.Pattern[str]] = {}
        self._words: dict[str, re.Pattern[str]] = {}
        given = [name[start:end] for start, end in secret_spans(name)]
        is_label = names_a_secret(name) and not is_strong(name)
        self._subject = [word for word in words(name) if is_label and not (names_a_secret(word) or is_ordinary(word))]
        self._is_itself = bool(given) or (" " not in name and not is_label and is_distinctive(name))
        for value in (*(given or [name] * self._is_itself), *values):
            self._add(value, name if given else "")
        for text in () if self._is_itself else texts:
            self._follow_label(text)
        for text in own_files:
            lines = (line.strip(_AROUND) for line in text.split("\n"))
            for value in [text[start:end] for start, end in secret_spans(text)] + list(filter(_is_token, lines)):
                self._add(value)
        # Words that name no kind of password may be the secret themselves, above all if they lead to no value.
        self.is_topic = not (self._is_itself or is_label)
        if self.is_topic and (" " not in name or not self.values or name in self.values):
            self._anywhere[name] = _pattern(name, whole=True)

    def __bool__(self) -> bool:
        return bool(self._anywhere or self._labelled or self._words)

    def _add(self, value: str, told: str = "", is_value: bool = True) -> None:
        """`told` is the label with the value, as some text has them."""
        if not _RUN.search(value) or MARK in value or ERASED in value:
            return
        if told and words(told) != words(value):
            self._labelled[told] = _pattern(told, whole=True)
        if not is_value:
            return
        self.values.add(value)
        if is_distinctive(value):
            pattern = _pattern(value, whole=value.isdigit() or len(value) < _LONG_ENOUGH_INSIDE_A_WORD)
            is_in_its_punctuation = not is_distinctive("-".join(_RUN.findall(value)))  # as "P@ss" is
            self._anywhere[value] = re.compile(re.escape(value)) if is_in_its_punctuation else pattern
        else:
            self._words[value] = _pattern(value, whole=True)

    def _follow_label(self, text: str) -> None:
        if not (self._label.is_in(text.replace("\n", " ")) or self._is_its_subject(text)):
            return
        hidden = sorted(set(secret_spans(text)))
        for (start, end), (first, last) in self._told(text, hidden):
            # The fewest words before the value that name it, or else the whole sentence.
            starts = [word.start() for word in _RUN.finditer(text, max(start, first - 200), first)]
            naming = (at for at in reversed(starts) if self._label.is_in(" ".join(text[at:first].split())))
            told = text[start : max(end, last)] if (at := next(naming, None)) is None else text[at:last]
            # "The password is changed every 90 days" gives no value to look for elsewhere.
            self._add(text[first:last], told, is_value=(first, last) in hidden or " " not in text[first:last])

    def spans(self, text: str) -> list[Span]:
        """Where it stands. A label and its value are one span, though they be on two lines."""
        return _found((*self._anywhere.values(), *self._labelled.values()), text)

    def is_in(self, text: str) -> bool:
        """Also where JSON or a report has escaped it."""
        return any(self.spans(form) for form in {text, unescaped(text)})

    def is_named_in(self, text: str) -> bool:
        return not self._is_itself and self._label.is_in(text)

    def is_title(self, title: str) -> bool:
        return self.is_in(title) or (not self._is_itself and self._label.is_title(title))

    def as_a_word(self, text: str) -> list[Span]:
        """Where a value that is a word stands, in whatever sense."""
        return _found(self._words.values(), text)

    def perhaps(self, text: str) -> list[Span]:
        """Where such a word stands as a password does: "get in with marmalade", but not "the admin team"."""
        return [
            (start, end)
            for start, end in self.as_a_word(text)
            if is_beside_a_login(text, start, end)
            or (_AS_A_VALUE.search(text, max(start - 12, 0), start) and not re.match(r" ?\w", text[end : end + 2]))
        ]

    def cut(self, text: str, spans: list[Span]) -> str:
        """The text less the facts in which the spans lie, and less any value that only those facts kept hidden."""
        hidden, rest = {text[start:end] for start, end in secret_spans(text)}, _without_facts(text, spans)
        shown, before = redact(rest), redact(text)
        exposed = [value for value in hidden if value in shown and value not in before]
        rest = _without_facts(rest, _found((re.compile(re.escape(value)) for value in exposed), rest))
        return "\n".join(line for line in rest.split("\n") if not self.is_in(line))

    def masked(self, text: str) -> str:
        """For showing what will be erased."""
        labelled = self.spans(text)
        words_in = [w for w in self.as_a_word(text) if any(start <= w[0] < end for start, end in labelled)]
        return marked(text, [*_found(self._anywhere.values(), text), *words_in, *self.perhaps(text)])

    def is_bare_word(self, line: str) -> bool:
        return any(pattern.fullmatch(line.strip(_AROUND + "->")) for pattern in self._words.values())

    def _told(self, text: str, hidden: list[Span]) -> Iterator[tuple[Span, Span]]:
        """Each value, after the sentence that tells it."""
        pieces = _sentences(text)
        for number, (start, end) in enumerate(pieces):
            inside = [span for span in hidden if start <= span[0] < end]
            if self._label.is_in(text[start:end]):
                found = self._own(text, start, inside) or _predicate(text, start, end, self._label)
                below = found or _below(
                    text, pieces[number + 1 : number + _MOST_LINES], hidden, text[start:end], self._label
                )
                yield from (((start, end), span) for span in below)
            elif inside and self._is_its_subject(lead := text[start : inside[0][0]]) and not names_a_secret(lead):
                yield (start, end), inside[0]  # "Wifi: attic / …", or a table's row
            elif number and inside and set(words(text[start : inside[0][0]])) <= {*words(self._name), *FILLERS}:
                above = pieces[number - 1][0]  # "## Wifi", with "Password: …" under it
                if self._label.is_in(" ".join(text[above : inside[0][0]].split())):
                    yield (above, end), inside[0]

    def _is_its_subject(self, text: str) -> bool:
        """Of "wifi password", whether the text has "wifi"."""
        return bool(self._subject) and self._subject[0] in text.casefold() and {*self._subject} <= {*words(text)}

    def _own(self, text: str, start: int, spans: list[Span]) -> list[Span]:
        """Of "the wifi password is A and the router password is B", only the one that was asked for."""
        own: list[Span] = []
        belongs = False
        for span in spans:
            lead, start = text[start : span[0]], span[1]
            belongs = self._label.is_in(lead) or (belongs and not names_a_secret(lead))
            own += [span] * belongs
        return own or spans


def unescaped(text: str) -> str:
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text) if "\\" in text else text
    return html.unescape(plain.replace("\\", ""))


def _pattern(text: str, whole: bool) -> re.Pattern[str]:
    """Its letters and digits in any case, with any punctuation between them: an index keeps no more than that."""
    runs = _RUN.findall(text)
    if len(digits := "".join(runs)) >= _CARD_DIGITS and digits.isdigit():
        runs = list(digits)  # however they are grouped
    body = r"[\W_]{0,12}+".join(map(re.escape, runs)) if runs else re.escape(text)
    letter = rf"[^\W_{CJK}]"
    if whole and text.isdigit():
        return re.compile(rf"(?<!{letter})(?<!\d[.,]){body}(?!{letter}|[.,]\d)")
    return re.compile(rf"(?<!{letter}){body}(?!{letter})" if whole else body, re.IGNORECASE)


def _found(patterns: Iterable[re.Pattern[str]], text: str) -> list[Span]:
    return [found.span() for pattern in patterns for found in pattern.finditer(text)]


def _sentences(text: str) -> list[Span]:
    pieces = [piece for line in text.splitlines(keepends=True) for piece in sentences(line)]
    ends = accumulate(map(len, pieces))
    return [(end - len(piece), end) for piece, end in zip(pieces, ends, strict=True) if piece.strip(" \t\r\n`")]


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end].rstrip(_AROUND + "\n")
    return start + len(piece) - len(piece.lstrip(_AROUND)), start + len(piece)


def _is_token(value: str) -> bool:
    return " " not in value and is_distinctive(value) and not _DATE.fullmatch(value) and not is_reference(value)


def _may_be_a_value(text: str) -> bool:
    told = text.split()
    return 0 < len(told) <= _MOST_WORDS and told[0].lower() not in FILLERS and not is_ordinary(told[0])


def _without_facts(text: str, spans: list[Span]) -> str:
    """A block of code is one fact, but loses only the lines of a span."""
    gone = [text_spans.Span(*span) for span in spans]
    for start, end in spans:
        first, last = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
        for fact in (fact for fact in facts(text) if fact.start < end and start < fact.end):
            is_code = opens_fence(fact.of(text))
            gone.append(text_spans.Span(first, min(last + 1, len(text))) if is_code else fact)
    return without(text, gone)


def _predicate(text: str, start: int, end: int, label: Topic) -> list[Span]:
    """Of "the safe word is marmalade", the last word. Of "the code is on the fridge", nothing."""
    links = (link for link in _INTRODUCES.finditer(text, start, end) if label.is_in(text[start : link.start()]))
    if link := next(links, None):
        first, last = _trimmed(text, link.end(), link.end() + len(text[link.end() : end].partition(", ")[0]))
        told = text[first:last].split()
        if told and _is_token(token := told[0].strip(_AROUND)):
            return [(first, first + len(token))]
        if _may_be_a_value(text[first:last]):
            return [(first, last)]
    # With no link, only what looks the part: "the wifi password of the RT-AX88U" names a router.
    tokens = [_trimmed(text, *token.span()) for token in re.compile(r"\S++").finditer(text, start, end)]
    is_closing = bool(tokens) and label.is_all_of(text[start : tokens[-1][0]])
    return [
        (first, last)
        for first, last in tokens
        if is_strong(text[first:last]) or (is_closing and (first, last) == tokens[-1] and _is_token(text[first:last]))
    ]


def _is_under(line: str, above: str, label: Topic) -> bool:
    """Whether one word stands under a line that is nothing but the label."""
    return " " not in line and above.endswith("\n") and label.is_all_of(above)


def _below(text: str, pieces: list[Span], hidden: list[Span], above: str, label: Topic) -> list[Span]:
    """The values on the lines after a label that has none of its own."""
    announces = above.rstrip(" \t\r\n*").endswith((":", "：", "="))
    values: list[Span] = []
    for first, last in pieces:
        first, last = _trimmed(text, last - len(_LIST_MARK.sub("", text[first:last])), last)
        line, inside = text[first:last], [span for span in hidden if first <= span[0] < last]
        if inside and inside[0][0] == first:
            values += inside
        elif _is_token(line) or (not values and _may_be_a_value(line) and (announces or _is_under(line, above, label))):
            values.append((first, last))
        else:
            break
    return values
