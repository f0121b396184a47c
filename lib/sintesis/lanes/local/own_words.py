"""Whether words are the person's own, about their life: no part of a document, and no talk of the task in hand."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from sintesis.text.cues import Cues
from sintesis.text.languages import cue, word_set
from sintesis.text.quoting import Setting, setting_of
from sintesis.text.spans import segments

WEIGHTS = Path(__file__).with_name("own_words.json")
_PERSONAL, _PLAINLY_PERSONAL = 0.5, 0.8
_FEWEST_TO_TELL, _PERSONAL_SHARE = 20, 0.4
_LAID_OUT = re.compile(
    r"^[ \t]*(?:[-*•+]\s?\S|\d{1,2}[.)] |#{1,6} |\|.*\||[-=]{3,}\s*$|.{1,60}[:：][ \t*]*$)", re.MULTILINE
)
_WRAPPED = re.compile(r"^.{55,90}[\w,]\n[ \t]*[a-z]", re.MULTILINE)  # no one typing breaks a sentence at the margin
_FEWEST_LAID_OUT, _FEWEST_WRAPPED, _LONGEST_CHAT = 3, 2, 700
_OPTION, _STRING = re.compile(r"\s--?[a-zA-Z]"), re.compile(r'"[^"]*"')
_SMALL_WORDS = word_set("fillers") | word_set("common") | word_set("pointers") | word_set("negators")
_FIRST_PERSON, _INTRODUCES_SELF = cue("first_person"), cue("introduces_self")


def is_own(quote: str, message: str) -> bool:
    """In a document or a long text, only a sentence in the first person can be, and it must be plainly personal."""
    setting = setting_of(quote, message)
    if setting.borrowed or _is_command(setting.sentence):
        return False
    if _is_chat(message) or _follows_an_introduction(setting):
        return _cues().chance(quote) >= _PERSONAL
    return bool(_FIRST_PERSON.search(setting.sentence)) and is_plainly_personal(quote)


def is_plainly_personal(quote: str) -> bool:
    return _cues().chance(quote) >= _PLAINLY_PERSONAL


def is_task_talk(quotes: Sequence[str]) -> bool:
    """Whether a week's words are mostly about work in hand. In such a week, so is most of what seems personal."""
    personal = sum(_cues().chance(quote) >= _PERSONAL for quote in quotes)
    return len(quotes) >= _FEWEST_TO_TELL and personal < _PERSONAL_SHARE * len(quotes)


def is_chatted(quote: str, message: str) -> bool:
    """Whether the words were typed in talk, whatever they are about."""
    setting = setting_of(quote, message)
    return _is_chat(message) and not setting.borrowed and not _is_command(setting.sentence)


def _is_command(sentence: str) -> bool:
    """It has an option, and none of the small words that a sentence about an option would have."""
    bare = _STRING.sub("", sentence)
    return bool(_OPTION.search(bare)) and _SMALL_WORDS.isdisjoint(bare.lower().split())


def _is_chat(message: str) -> bool:
    """Typed as one talks: short, and without the layout of a document. A pasted log or listing adds no length."""
    prose = [span for span in segments(message) if span.kind == "prose"]
    indented = sum(message.endswith(("    ", "\t"), 0, span.start) for span in prose)
    return (
        sum(span.end - span.start for span in prose) <= _LONGEST_CHAT
        and len(_LAID_OUT.findall(message)) + indented < _FEWEST_LAID_OUT
        and len(_WRAPPED.findall(message)) < _FEWEST_WRAPPED
    )


def _follows_an_introduction(setting: Setting) -> bool:
    """As in "a few things about me:"."""
    opening = (setting.earlier + setting.before).lstrip().partition("\n")[0]
    return bool(_INTRODUCES_SELF.search(opening) and _FIRST_PERSON.search(opening))


@cache
def _cues() -> Cues:
    return Cues.load(WEIGHTS)
