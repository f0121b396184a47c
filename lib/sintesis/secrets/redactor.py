"""The one redactor of a run. Text passes it at the exits: a prompt, a report, the history, and any result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from sintesis.secrets.known import KnownSecrets, Print
from sintesis.secrets.redact import redact, secrets_in
from sintesis.translation import Phrase

T = TypeVar("T")
_IDENTIFIERS = frozenset({"check_word", "code", "key", "marker", "session", "ticket", "token"})  # nobody's words


class Redactor:
    """Hides what looks like a secret, and any value that was recognised as one elsewhere, or in an earlier run."""

    def __init__(
        self,
        memory: Callable[[], Iterable[str]] = tuple,
        known: Callable[[], KnownSecrets] = KnownSecrets,
        keep: Callable[[list[Print]], None] = lambda _: None,
    ) -> None:
        """`memory` gives all that the stores hold, when text first passes. `keep` is told of each new secret."""
        self._memory = memory
        self._earlier = known
        self._keep = keep
        self._hidden: dict[str, str] = {}
        self._searched: set[str] = set()  # texts that the rules found nothing in, and need not see twice
        self.learned: list[Print] = []

    @cached_property
    def _known(self) -> KnownSecrets:
        known = self._earlier()
        self._note(known.add(self._secrets_in(self._memory())))
        return known

    def learn(self, texts: Iterable[str]) -> None:
        self.know(self._secrets_in(texts))

    def _secrets_in(self, texts: Iterable[str]) -> Iterator[str]:
        for text in (text for text in texts if text not in self._searched):
            if not (found := secrets_in([text])):
                self._searched.add(text)
            yield from found

    def know(self, secrets: Iterable[str]) -> None:
        self._note(self._known.add(secrets))

    def drop_texts(self) -> None:
        """Free the texts that it keeps to save time. It still knows their secrets."""
        self._hidden.clear()
        self._searched.clear()

    def _note(self, prints: list[Print]) -> None:
        if prints:
            self.learned += prints
            self._keep(prints)
            self._hidden.clear()

    def __call__(self, text: str) -> str:
        if text not in self._hidden:
            known = self._known.spans
            hidden = text if text in self._searched and not any(known(text)) else redact(text, known)
            self._hidden[text] = self._hidden[hidden] = hidden
        return self._hidden[text]

    def throughout(self, value: T) -> T:
        """A copy of a record, list or dictionary in which every text is redacted."""
        copy: Any = value
        if type(value) is str:  # not a subclass, which is a name or a code
            copy = self(copy)
        elif isinstance(value, Phrase):
            # A secret may be known only by the words around it. Safe English is then better than a translation.
            hidden, copy = self(str(value)), Phrase(value.message, **self.throughout(value.params))
            copy = copy if copy == hidden else hidden
        elif isinstance(value, list | tuple):
            copy = type(value)(map(self.throughout, value))
        elif isinstance(value, dict):
            copy = {name: item if name in _IDENTIFIERS else self.throughout(item) for name, item in value.items()}
        elif is_dataclass(value) and not isinstance(value, type):
            copy = replace(value, **self.throughout({each.name: getattr(value, each.name) for each in fields(value)}))
        redacted: T = copy
        return redacted
