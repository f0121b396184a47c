"""How much it would cost a person if the agent no longer saw an entry."""

import re
from enum import IntEnum

from sintesis.text.languages import cue, word_set
from sintesis.text.topic import is_gravestone
from sintesis.text.words import words

_PERSONAL = cue("identity"), cue("health")
_RULE, _PREFERENCE, _KNOWN_LANGUAGE = cue("rules"), cue("preferences"), cue("telltales")
_NEGATORS = word_set("negators")
_ALARM = re.compile(r"[!！](?:\s|\Z)|[⚠❗‼⛔🚫🚨]")
_OPENING_LABEL = re.compile(r"(?:^|[.;] )\W{0,4}([^\W\d_]{5,20}(?: [^\W\d_]{1,20}){0,3})\**:", re.MULTILINE)


class Worth(IntEnum):
    DETAIL = 0
    UNKNOWN = 1  # in a language that we have no lists for, so it may be anything
    PREFERENCE = 2
    RULE = 3
    PERSONAL = 4  # identity or health


def worth(text: str) -> Worth:
    """That of its most valuable fact."""
    if any(sign.search(text) for sign in _PERSONAL):
        return Worth.PERSONAL
    if _RULE.search(text) or _is_shouted(text) or is_gravestone(text):
        return Worth.RULE
    if _PREFERENCE.search(text) or not _NEGATORS.isdisjoint(words(text)):
        return Worth.PREFERENCE
    return Worth.DETAIL if _KNOWN_LANGUAGE.search(text) else Worth.UNKNOWN


def _is_shouted(text: str) -> bool:
    """A label in capitals, an exclamation or a warning sign marks a rule in any language."""
    return bool(_ALARM.search(text)) or any(label.isupper() for label in _OPENING_LABEL.findall(text))
