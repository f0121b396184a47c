"""A language, and text that can still be put into one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from string import Formatter
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from sintesis.translation.catalogue import Catalogue


@dataclass(frozen=True)
class Language:
    """Called with an English format string and its parameters, it gives the translation, filled in.

    `{n:#entry/entries}` counts a noun, and `{n:?is/are}` chooses by the count without printing it. Bind it to `_`, or
    call it `language`: the catalogues are made from calls by those names.
    """

    code: str = "en"

    @classmethod
    def named(cls, name: str) -> Self:
        """By a code or a name. ValueError, whose message lists the languages, if there is no such one."""
        from sintesis.translation.catalogue import code_of

        return cls(code_of(name))

    def __call__(self, message: str, /, **params: object) -> str:
        return self._filled(message, self._catalogue.gettext(message) if self._catalogue else None, params)

    def ngettext(self, one: str, many: str, n: int, /, **params: object) -> str:
        """For a sentence that changes as a whole with the count, which is its parameter `n`."""
        translation = self._catalogue.ngettext(one, many, n) if self._catalogue else None
        return self._filled(one if n == 1 else many, translation, {"n": n, **params})

    def of(self, words: object) -> str:
        """A notice, phrase, store or error in this language. Plain text is someone else's, and stays as it is."""
        worded = getattr(words, "worded", None)
        return str(worded(self) if worded else words)

    @property
    def name(self) -> str:
        """In English, as a prompt names it."""
        return self._catalogue.name if self._catalogue else "English"

    @property
    def for_templates(self) -> dict[str, Any]:
        """The globals of a Jinja environment."""
        return {"_": self, "ngettext": self.ngettext, "worded": self.of}

    @property
    def _catalogue(self) -> "Catalogue | None":
        if self.code == "en":
            return None
        from sintesis.translation.catalogue import load

        return load(self.code)

    def _filled(self, english: str, translation: str | None, params: Mapping[str, object]) -> str:
        if translation:
            with suppress(LookupError, ValueError, TypeError):  # a faulty translation must not cost a report
                return _Filler(self, self._catalogue).vformat(translation, (), params)
        return _Filler(self, None).vformat(english, (), params)


ENGLISH = Language()


class Phrase(str):
    """English text that remembers how it was made, so that `Language.of` can translate it later.

    It is for errors and tables, which are worded before the reader is known. What is stored is a notice instead.
    """

    message: str
    params: dict[str, object]

    def __new__(cls, message: str, /, **params: object) -> Self:
        phrase = super().__new__(cls, ENGLISH(message, **params))
        phrase.message, phrase.params = message, params
        return phrase

    def __reduce__(self) -> tuple[Any, ...]:
        return _phrase, (self.message, self.params)

    def worded(self, language: Language) -> str:
        return language(self.message, **self.params)


def _phrase(message: str, params: dict[str, object]) -> Phrase:
    return Phrase(message, **params)


class _Filler(Formatter):
    """Plurals and numbers follow the catalogue that the sentence came from, or English without one."""

    def __init__(self, language: Language, catalogue: "Catalogue | None") -> None:
        self._language, self._catalogue = language, catalogue

    def format_field(self, value: Any, spec: str) -> str:
        if spec.startswith("#"):
            return f"{self.format_field(value, ',')} {self._form(value, spec[1:].split('/'), 's')}"
        if spec.startswith("?"):
            return self._form(value, spec[1:].split("/"), "")
        if isinstance(value, int | float):
            return format(value, spec).translate(self._catalogue.number_marks if self._catalogue else {})
        return format(self._language.of(value) if hasattr(value, "worded") else value, spec)

    def _form(self, number: int, forms: list[str], english_ending: str) -> str:
        if self._catalogue:
            return forms[min(self._catalogue.plural(number), len(forms) - 1)]
        return forms[0] if number == 1 else forms[1] if len(forms) > 1 else forms[0] + english_ending
