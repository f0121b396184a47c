"""Finding a secret that is given bare, because the agent has just asked for it."""

import re
from collections.abc import Iterator

from sintesis.secrets.passwords import secrets_named
from sintesis.secrets.redact import secret_spans
from sintesis.secrets.values import CJK, Span, is_reference, looks_secret
from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.replies import after_the_opening, opens_as_answer
from sintesis.text.words import sentences, words

_REACH = 400  # characters at the end of the turn
_FEW_WORDS = 12
_HANDS_OVER = re.compile(rf"[\s,.:!，]*+(?:{any_of('password_given')}[\s,:，：]++){{0,3}}", re.IGNORECASE)
_WORD = re.compile(rf"[^\s\"'`“”(，。{CJK}]++")
_ABOUT_IT = cue("password_asked_about")
_NO_VALUE = word_set("acknowledgements") | word_set("common")


def asked_secrets(turn: str, reply: str) -> Iterator[Span]:
    """Where the reply holds the secret that the turn's last sentences name."""
    for sentence in sentences(turn[-_REACH:].strip())[-3:]:
        for name in secrets_named(sentence):
            yield from _unlike_words(reply, turn)
            if not _ABOUT_IT.search(sentence):
                yield from _as_if_named(name, reply, turn)


def _unlike_words(reply: str, turn: str) -> Iterator[Span]:
    found = list(_WORD.finditer(reply.strip().partition("\n\n")[0]))
    offset = len(reply) - len(reply.lstrip())
    for word in found if len(found) <= _FEW_WORDS else found[:1]:
        value = word[0].rstrip(".,;?)")
        is_long = len(value) >= 6 or len(found) == 1
        if is_long and looks_secret(value) and not is_reference(value) and value not in turn:
            yield offset + word.start(), offset + word.start() + len(value)


def _as_if_named(name: str, reply: str, turn: str) -> Iterator[Span]:
    """The rules for "the password is …" judge it, but plain words count only where they are the whole reply."""
    lead_in = _HANDS_OVER.match(reply, after_the_opening(reply))
    start = lead_in.end() if lead_in else 0
    rest = reply[start:]
    for told in (f"{name} is ", f"{name}:\n"):
        for first, last in secret_spans(told + rest):
            first, last = first - len(told), last - len(told)
            value = rest[max(first, 0) : max(last, 0)]
            is_all = first <= 1 and not words(rest[last:].partition("\n")[0])
            is_word = _NO_VALUE.issuperset(words(value)) or (value.isalpha() and opens_as_answer(value))
            if first >= 0 and (is_all or looks_secret(value)) and not is_word and value.lower() not in turn.lower():
                yield start + first, start + last
