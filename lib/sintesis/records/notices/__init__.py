"""Our own reasons and warnings. Each is stored as a code with parameters, and worded when it is shown.

The code "rot.expired" is worded by `Rot.EXPIRED` in rot.py. A code that was released is never removed. A phrase
that is a parameter, such as "the fact store", is stored as a notice too, whose code holds its English wording.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module

from sintesis.translation import ENGLISH, Language, Phrase

_PHRASE = "phrase"


@dataclass(frozen=True)
class Notice:
    code: str
    params: "dict[str, int | float | str | Notice]" = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.worded(ENGLISH)

    def worded(self, language: Language) -> str:
        return language(self._message, **self.params)

    @property
    def phrase(self) -> Phrase:
        """For a result whose field is text."""
        return Phrase(self._message, **self.params)

    @property
    def _message(self) -> str:
        area, _, name = self.code.partition(".")
        if area == _PHRASE:
            return name
        return str(getattr(import_module(f"{__name__}.{area}"), area.title())[name.upper()].value)


Words = Notice | str  # plain text is a model's or a person's, or was stored by the first format


class Wording(Enum):
    """Each member is a format string, and is called with its parameters. `{n:#entry/entries}` counts a noun."""

    def __call__(self, **params: object) -> Notice:
        return _notice(f"{type(self).__name__}.{self.name}".lower(), params)


def _notice(code: str, params: Mapping[str, object]) -> Notice:
    def storable(value: object) -> int | float | str | Notice:
        if isinstance(value, Phrase):
            return _notice(f"{_PHRASE}.{value.message}", value.params)
        return value if isinstance(value, int | float | Notice) else str(value)

    return Notice(code, {name: storable(value) for name, value in params.items()})
