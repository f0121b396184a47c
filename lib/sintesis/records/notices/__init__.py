"""Our own reasons and warnings. Each is stored as a code with parameters, and worded when it is shown.

The code "rot.expired" is worded by `Rot.EXPIRED` in rot.py. A code that was released is never removed.
"""

from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module

from sintesis.translation import ENGLISH, Language


@dataclass(frozen=True)
class Notice:
    code: str
    params: "dict[str, int | float | str | Notice]" = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.worded(ENGLISH)

    def worded(self, language: Language) -> str:
        area, _, name = self.code.partition(".")
        wording = getattr(import_module(f"{__name__}.{area}"), area.title())[name.upper()]
        return language(wording.value, **self.params)


Words = Notice | str  # plain text is a model's or a person's, or was stored by the first format


class Wording(Enum):
    """Each member is a format string, and is called with its parameters. `{n:#entry/entries}` counts a noun."""

    def __call__(self, **params: object) -> Notice:
        plain = {
            name: value if isinstance(value, int | float | Notice) else str(value) for name, value in params.items()
        }
        return Notice(f"{type(self).__name__}.{self.name}".lower(), plain)
