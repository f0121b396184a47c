"""The one redactor of a run. Text passes it at the exits: a prompt, a report, the history, and any result."""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from sintesis.secrets.redact import hide, known_secrets

T = TypeVar("T")
_IDENTIFIERS = frozenset({"code", "key", "marker", "session", "ticket", "token"})  # random, and nobody's words


class Redactor:
    """Hides what looks like a secret, and any value that it has recognised as one elsewhere."""

    def __init__(self, memory: Callable[[], Iterable[str]] = tuple) -> None:
        """`memory` gives all that the stores hold. It is called when text first passes."""
        self._memory = memory
        self._hidden: dict[str, str] = {}

    @cached_property
    def _secrets(self) -> set[str]:
        return known_secrets(self._memory())

    def learn(self, texts: Iterable[str]) -> None:
        if new := known_secrets(texts) - self._secrets:
            self._secrets.update(new)
            self._hidden.clear()

    def __call__(self, text: str) -> str:
        if text not in self._hidden:
            hidden = hide(text, self._secrets)
            self._hidden[text] = self._hidden[hidden] = hidden
        return self._hidden[text]

    def throughout(self, value: T) -> T:
        """A copy of a record, list or dictionary in which every text is redacted."""
        copy: Any = value
        if type(value) is str:  # not a subclass, which is a name or a code
            copy = self(copy)
        elif isinstance(value, list | tuple):
            copy = type(value)(map(self.throughout, value))
        elif isinstance(value, dict):
            copy = {name: item if name in _IDENTIFIERS else self.throughout(item) for name, item in value.items()}
        elif is_dataclass(value) and not isinstance(value, type):
            copy = replace(value, **self.throughout({each.name: getattr(value, each.name) for each in fields(value)}))
        redacted: T = copy
        return redacted
