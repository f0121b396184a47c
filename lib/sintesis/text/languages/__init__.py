"""Word lists, from one TOML file for each language. `en.toml` explains the format and what each list is for.

A text's language is unknown, so a list is always that of all languages together.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, cast


@cache
def languages() -> list[dict[str, Any]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).parent.glob("*.toml"))]


def word_set(name: str) -> frozenset[str]:
    return frozenset(word for listed, _ in _lists("words", name) for word in listed.split())


def numbered(name: str) -> dict[str, int]:
    """The number that each word stands for, such as 3 for "march"."""
    tables = (table for table, _ in _lists("numbered", name))
    return {word: int(number) for table in tables for number, listed in table.items() for word in listed.split()}


def any_of(name: str, edge: str = "") -> str:
    """A regular expression for any of a list's patterns, with `edge` on both sides in languages that have spaces."""
    spaced: list[str] = []
    unspaced: list[str] = []
    for listed, has_spaces in _lists("patterns", name):
        (spaced if has_spaces else unspaced).extend(listed.splitlines())
    return "(?:" + "|".join([f"{edge}(?:{'|'.join(spaced)}){edge}"] * bool(spaced) + unspaced) + ")"


def cue(name: str) -> re.Pattern[str]:
    """Finds any of a list's patterns as whole words, in any case."""
    return cast(re.Pattern[str], _Cue(any_of(name, r"\b")))


class _Cue:
    """A pattern that is compiled when it is first used. These are long, and most commands use few of them."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, found := getattr(re.compile(self.pattern, re.IGNORECASE), name))
        return found


def _lists(table: str, name: str) -> list[tuple[Any, bool]]:
    found = [(each[table][name], each.get("spaces", True)) for each in languages() if name in each.get(table, {})]
    if not found:
        raise KeyError(f"No language has {name} under [{table}].")
    return found
