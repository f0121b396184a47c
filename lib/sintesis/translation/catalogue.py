"""The .po files: which there are, what they are called, and what they hold. They are read as they are, uncompiled."""

import gettext
import logging
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import Formatter

FOLDER = Path(__file__).parent
_ENGLISH_NAMES = ("english", "inggris", "inglês", "ingles", "c", "posix")


class Catalogue:
    """A message that is missing, fuzzy or has other placeholders than its original has no translation."""

    def __init__(self, path: Path) -> None:
        import polib

        po = polib.pofile(str(path), encoding="utf-8")
        self._entries = {entry.msgid: entry for entry in po.translated_entries()}
        self.names = [name.strip() for name in po.metadata.get("X-Names", path.stem).split(",")]
        self.name = self.names[0]
        rule = re.search(r"\bplural\s*=([^;]+)", po.metadata.get("Plural-Forms", ""))
        self.plural: Callable[[int], int] = gettext.c2py(rule[1] if rule else "n != 1")
        marks = re.fullmatch(r"1(\D?)234(\D)5", po.metadata.get("X-Number", ""))
        self.number_marks = {ord(","): marks[1], ord("."): marks[2]} if marks else {}

    def gettext(self, message: str) -> str | None:
        entry = self._entries.get(message)
        return entry.msgstr if entry and fits(entry.msgstr, message) else None

    def ngettext(self, one: str, many: str, n: int) -> str | None:
        entry = self._entries.get(one)
        form = entry.msgstr_plural.get(self.plural(n)) if entry else None
        return form if form and fits(f"{form}{{n}}", f"{many}{{n}}") else None


def fits(translation: str, original: str) -> bool:
    """Whether it prints the same parameters: one that is lost would hide a fact from the reader.

    Languages differ in which words follow a count, so it may choose words by any parameter, or by none.
    """
    try:
        (printed, used), (wanted, given) = _parameters(translation), _parameters(original)
    except ValueError:
        return False
    return printed == wanted and used <= given


def _parameters(message: str) -> tuple[set[str], set[str]]:
    """Those that are printed, and all that are used."""
    fields = [(name, spec or "") for _, name, spec, _ in Formatter().parse(message) if name is not None]
    return {name for name, spec in fields if not spec.startswith("?")}, {name for name, _ in fields}


@cache
def load(code: str) -> Catalogue | None:
    path = FOLDER / f"{code}.po"
    try:
        return Catalogue(path) if path.is_file() else None
    except (OSError, ValueError) as error:
        logging.getLogger(__name__).warning("%s can't be read, so English is used: %s", path, error)
        return None


def codes() -> list[str]:
    return ["en", *sorted(path.stem for path in FOLDER.glob("*.po"))]


def code_of(name: str) -> str:
    """The language that is meant by "pt", "pt-BR", "pt_BR.UTF-8", "Portuguese" or "português"."""
    given, known = name.strip().casefold(), {code.casefold(): code for code in codes()}
    if tag := re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z\d]{2,4}))?(?:\.[\w-]+)?", given):
        for code in (f"{tag[1]}_{tag[2]}", tag[1]):
            if code in known:
                return known[code]
    if not given or given.removesuffix(".utf-8") in _ENGLISH_NAMES:
        return "en"
    names = {code: catalogue.names for code in known.values() if (catalogue := load(code))}
    for code, its_names in names.items():
        if given in map(str.casefold, its_names):
            return code
    offered = ", ".join(f'"{code}" ({its_names[0]})' for code, its_names in {"en": ["English"], **names}.items())
    raise ValueError(f"the languages are {offered}")
