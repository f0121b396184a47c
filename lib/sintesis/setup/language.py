"""Which of our languages the person writes in, for `init` to propose. It is told on this machine."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from sintesis.agents.source import Source
from sintesis.errors import SintesisError
from sintesis.records import DAY, Message, Window
from sintesis.translation.catalogue import codes

_SPANS = (7 * DAY, 28 * DAY, 180 * DAY)  # a longer one is read only if the shorter holds too little
_ENOUGH, _MOST, _FEWEST = 60, 400, 5  # messages
_SHARE = 0.25  # people who think in another language still put much of their work to an agent in English
_CHARS, _FEWEST_WORDS = 300, 3
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*+`|^>.*?$|(?<!\S)(?=\S*?[/\\_=@{<\d])\S++", re.DOTALL | re.MULTILINE)


def proposed_language(sources: Sequence[Source]) -> str:
    messages: list[Message] = []
    for span in _SPANS:
        if len(messages) < _ENOUGH:
            messages = _said(sources, Window(time.time() - span, time.time()))
    return language_of(message.text for message in messages)


def language_of(messages: Iterable[str]) -> str:
    """The code of a catalogue, or "en" if the messages are in English, in a language that we lack, or too few.

    One short message can't tell Indonesian from Malay, or Portuguese from Galician. So each only says whether it is
    nearer to our language than to English, and those that are then choose among all languages together.
    """
    texts = dict.fromkeys(" ".join(_NOT_PROSE.sub(" ", text[: 10 * _CHARS]).split())[:_CHARS] for text in messages)
    prose = [text.lower() for text in texts if len(text.split()) >= _FEWEST_WORDS or not text.isascii()]
    if len(prose) < _FEWEST:
        return "en"
    import py3langid

    scores = [dict(py3langid.rank(text)) for text in prose[:: len(prose) // _MOST + 1]]
    found = Counter[str]()
    for code in codes():
        bare = code.partition("_")[0]
        nearer = [score for score in scores if bare in score and score[bare] > score["en"]]
        is_much = len(nearer) >= max(_FEWEST, _SHARE * len(scores))
        if is_much and max(nearer[0], key=lambda language: sum(score[language] for score in nearer)) == bare:
            found[code] = len(nearer)
    return max(found, key=found.__getitem__, default="en")


def _said(sources: Sequence[Source], window: Window) -> list[Message]:
    messages = []
    for source in sources:
        with suppress(SintesisError):  # `doctor` says what is wrong with it
            messages += [message for reading in source.history(window) for message in reading.messages]
    return messages
