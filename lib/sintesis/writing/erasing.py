"""Erasing a secret from texts and stored records, a line at a time."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from sintesis.records import ERASED, StoreId
from sintesis.records.candidates import Status
from sintesis.records.changes import Change, Step
from sintesis.secrets.named import Secret
from sintesis.text.topic import Topic
from sintesis.text.words import sentences, words

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 8  # a report may quote only how a sentence begins
_FEWEST_WORDS = 3  # a shorter sentence says too little to be told from an unrelated one
# A report shows a change as ~~old~~ **new**. These leave the line as it is, as it was, and as it would be.
_OTHER_SIDE = [re.compile(pattern) for pattern in ("~~", r" ?\*\*[^*]*+\*\*", r"~~[^~]*+~~ ?|\*\*")]
# JSON keys whose values are structure, and nobody's words.
_STRUCTURE = frozenset(
    {"kind", "status", "category", "fate", "key", "id", "marker", "token", "lane", "today", "ref", "label", "source"}
    | {"code", "store", "memory_dir", "reports_dir", "report_file", "stage", "session", "ticket", "check_word"}
    | {"origin"}
)
_STATUSES = frozenset(map(str, Status))


def secret_named(
    name: str,
    memory: Iterable[tuple[StoreId, str]],
    changes: Sequence[Change],
    others: Iterable[str] = (),
    values: Iterable[str] = (),
) -> Secret:
    """What the name stands for, by all that memory holds or has held, and by any other texts."""
    held = [*memory, *((step.store, step.old) for change in changes for step in change.steps if step.old)]
    # A label and its value may be two entries of one note.
    held += [(r.store, r.before) for change in changes for r in change.rewrites if r.before and r.store.is_note]
    topic = Topic(name)
    own = {store for store in dict(held) if store.is_note and topic.is_all_of(PurePath(store).stem)}
    own_files = [text for store, text in held if store in own and not topic.is_in(text.partition("\n")[2])]
    return Secret(name, {*(text for _, text in held), *others}, own_files, values)


def texts_in(content: str) -> Iterator[str]:
    """The content, or if it is JSON each text in it."""
    try:
        waiting = [json.loads(content)]
    except (ValueError, RecursionError):
        waiting = [content]
    while waiting:
        if isinstance(value := waiting.pop(), str):
            yield value
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value


class _Phrases:
    """Runs of words. However many there are, a text is searched in one pass."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.all = {phrase[:_LONGEST_PHRASE] for phrase in phrases}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in self.all:
            self._lengths[phrase[0]].add(len(phrase))

    def found_in(self, text: str) -> Iterator[Phrase]:
        spelled = words(text) if self.all else []
        for start, word in enumerate(spelled):
            runs = (tuple(spelled[start : start + length]) for length in self._lengths.get(word, ()))
            yield from (run for run in runs if run in self.all)


class Eraser:
    """Erases each line that holds the secret. The lines of `memory` are spared: our copy of them has to match it.

    A secret that is a word is erased without its label only from a sentence that was `forgotten` for its sake, or,
    if the eraser `is_thorough`, from any line.
    """

    def __init__(self, secret: Secret, forgotten: Sequence[str], memory: str, is_thorough: bool = False) -> None:
        self._secret = secret
        self._is_thorough = is_thorough
        # Of a topic, or with no value to go by, all that was forgotten under the name is the secret.
        is_all = secret.is_topic or not secret.values
        telling = (s for text in forgotten for s in sentences(text) if is_all or secret.as_a_word(s))
        phrases = _Phrases(found for s in telling if len(found := tuple(words(s))) >= _FEWEST_WORDS)
        self._sentences = _Phrases(phrases.all - set(phrases.found_in(memory)))
        self._spared = set(memory.splitlines())
        self._verdicts: dict[str, bool] = {}

    def text(self, text: str) -> str:
        lines = text.split("\n")
        across = {
            number
            for start, end in (self._secret.spans(text) if lines[1:] else ())
            for number in range(text.count("\n", 0, start), text.count("\n", 0, end) + 1)
        }
        bare = (line.rstrip("\r") for line in lines)
        gone = [line not in self._spared and (n in across or self._holds(line)) for n, line in enumerate(bare)]
        return "\n".join(ERASED if goes and line.strip() else line for line, goes in zip(lines, gone, strict=True))

    def document(self, text: str) -> str:
        """JSON stays JSON."""
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError):
            return self.text(text)
        return text if (erased := self.value(stored)) == stored else json.dumps(erased, ensure_ascii=False)

    def value(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            fixed = {"agent": value["agent"]} if key == "scope" and "agent" in value else {}
            return {name: self.value(item, name) for name, item in value.items()} | fixed
        if isinstance(value, list):
            return [self.value(item, key) for item in value]
        if not isinstance(value, str) or (key in ("before", "after") and value in _STATUSES):
            return value
        if key == "store":
            return self.store(value)
        return value if key in _STRUCTURE else self.text(value)

    def store(self, store: str) -> str:
        name = PurePath(store).name
        is_telling = StoreId(store).is_note and name not in self._spared and self._holds(name)
        return str(PurePath(store).with_name("purged.md")) if is_telling else store

    def moves_it(self, steps: Sequence[Step]) -> bool:
        texts = (text for step in steps for text in (step.old, step.new) if text)
        return any(self.text(text) != text for text in texts) or any(self.store(s.store) != s.store for s in steps)

    def _holds(self, line: str) -> bool:
        if "~~" in line and any(self._holds(side.sub("", line).replace("~~", "")) for side in _OTHER_SIDE):
            return True
        if line not in self._verdicts:
            secret = self._secret
            is_word = bool(secret.as_a_word(line)) if self._is_thorough else secret.is_bare_word(line)
            is_named = secret.is_topic and secret.is_named_in(line)
            self._verdicts[line] = is_word or is_named or secret.is_in(line) or any(self._sentences.found_in(line))
        return self._verdicts[line]
