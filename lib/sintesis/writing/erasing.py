"""Erasing a secret from texts and stored records, a line at a time."""

import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from sintesis.records import ERASED, StoreId
from sintesis.records.candidates import Status
from sintesis.secrets.named import Phrases, Secret
from sintesis.text.cutting import statements
from sintesis.text.words import words

_FEWEST_WORDS = 3  # a shorter sentence says too little to be told from an unrelated one
# JSON keys whose values are structure, and nobody's words.
_STRUCTURE = frozenset(
    {"kind", "status", "category", "fate", "key", "id", "marker", "token", "lane", "today", "ref", "label", "source"}
    | {"code", "store", "memory_dir", "reports_dir"}
)
_STATUSES = frozenset(map(str, Status))


class Eraser:
    """Erases each line that holds the secret, or repeats a sentence that was `forgotten` along with it.

    `remaining` is memory as it is now. Its lines are spared: our copy of them has to match it.
    """

    def __init__(self, secret: Secret, forgotten: Sequence[str], remaining: str) -> None:
        self._secret = secret
        spelled = (tuple(words(sentence)) for text in forgotten for sentence in statements(text))
        self._sentences = Phrases(found for found in spelled if len(found) >= _FEWEST_WORDS).absent_from(remaining)
        self._verdicts = dict.fromkeys(remaining.splitlines(), False)

    def text(self, text: str) -> str:
        return "\n".join(ERASED if self._holds(line.rstrip("\r")) else line for line in text.split("\n"))

    def document(self, text: str) -> str:
        """JSON stays JSON."""
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError):
            return self.text(text)
        return text if (erased := self.value(stored)) == stored else json.dumps(erased, ensure_ascii=False)

    def value(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.value(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, key) for item in value]
        if not isinstance(value, str) or (key in ("before", "after") and value in _STATUSES):
            return value
        if key == "store":
            return self.store(value)
        return value if key in _STRUCTURE else self.text(value)

    def store(self, store: str) -> str:
        is_telling = StoreId(store).is_note and self._holds(PurePath(store).name)
        return str(PurePath(store).with_name("purged.md")) if is_telling else store

    def _holds(self, line: str) -> bool:
        if line not in self._verdicts:
            plain = line.replace("\\n", " ").replace("\\", "").replace("&lt;", "<")  # as JSON or a report escapes it
            self._verdicts[line] = any(
                self._secret.is_in(form) or any(self._sentences.found_in(form)) for form in {line, plain}
            )
        return self._verdicts[line]
