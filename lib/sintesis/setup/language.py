"""Which of our languages the person writes in, for `init` to propose. It is told on this machine."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sintesis.agents.source import Source
from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import DAY, Message, Window
from sintesis.settings.load import load_settings
from sintesis.setup.agents import homes_of
from sintesis.translation.catalogue import codes

_SPANS = (7 * DAY, 28 * DAY, 90 * DAY)  # a longer one is read only if the shorter holds too little
_ENOUGH, _MOST, _FEWEST = 60, 400, 5  # messages
_SHARE = 0.25  # people who think in another language still put much of their work to an agent in English
_CHARS, _FEWEST_WORDS = 300, 3
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*+`|^>.*?$|(?<!\S)(?=\S*?[/\\_=@{<\d])\S++", re.DOTALL | re.MULTILINE)


def propose(
    places: Places, wanted: Mapping[str, str | Path | None], unless_set: bool, told: Callable[[dict[str, object]], str]
) -> str | None:
    """`told` takes the tables of the agents that are about to be listed."""
    settings = load_settings(places.config)
    if unless_set and "language" in settings.model_fields_set:
        return None
    tables: dict[str, object] = {name: {"home": home} for name, home in homes_of(wanted, settings).items()}
    try:
        return told(tables)
    except SintesisError:  # nothing else in `init` needs the messages, and `doctor` says what is wrong
        return "en"


def language_in(sources: Sequence[Source]) -> str:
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
        with suppress(SintesisError, OSError):  # the others may be enough
            messages += [message for reading in source.history(window) for message in reading.messages]
    return messages
