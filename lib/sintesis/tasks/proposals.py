"""The items of a model's answer, before anything in them is believed."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sintesis.records import Entry
from sintesis.records.candidates import Discarded, Refused
from sintesis.records.notices.refusal import Refusal
from sintesis.text.words import find_quote, is_unspaced, one_line, printable, words

_MOST_ITEMS = 200
_LONGEST_TEXT = 10_000
_INSERTED = re.compile(r"\[(?:…[^\]]{0,80}|REDACTED)\]")  # our marks are not the words of the user
Item = Mapping[str, Any]


def check_each(items: Sequence[Any], check: Callable[[Item], None], category: str = "") -> list[Discarded]:
    """Put each item to a check that raises Refused, and return those that failed."""
    discarded = []
    for item in items[:_MOST_ITEMS]:
        try:
            if not isinstance(item, dict):
                raise Refused(Refusal.NOT_AN_OBJECT())
            check(item)
        except Refused as refusal:
            fields = item if isinstance(item, dict) else {"text": item}
            shown = fields.get("text") or fields.get("reason") or fields.get("quote") or ""
            name = category or one_line(str(fields.get("category", "?")), 3).upper()
            discarded.append(Discarded(name, one_line(str(shown), 200), refusal.reason))
    if extra := len(items[_MOST_ITEMS:]):
        reason = Refusal.TOO_MANY(extra=extra, limit=_MOST_ITEMS)
        discarded.append(Discarded(category or "?", "", reason, unsupported=False))
    return discarded


def text_of(item: Item, name: str) -> str:
    value = item.get(name)
    if value is not None and not isinstance(value, str):
        raise Refused(Refusal.NOT_TEXT(field=name))
    if len(value or "") > _LONGEST_TEXT:
        raise Refused(Refusal.TOO_LONG(field=name, limit=_LONGEST_TEXT))
    return printable(value or "").strip()


def ref_of(value: object) -> str:
    return one_line(str(value), 20).strip("[] ").lower()


def entry_named(value: object, entries: Mapping[str, Entry]) -> Entry:
    if entry := entries.get(ref_of(value)):
        return entry
    raise Refused(Refusal.NO_ENTRY() if value is None else Refusal.UNKNOWN_ENTRY(ref=ref_of(value)))


def checked_quote(item: Item, text: str, ref: str, whole_is_enough: bool = False) -> str:
    """The source's own words for what the item quotes."""
    quote = text_of(item, "quote")
    found = find_quote(quote, text)
    if found is None:
        raise Refused(Refusal.FALSE_QUOTE(quote=one_line(quote, 120), ref=ref) if quote else Refusal.NO_QUOTE())
    typed = words(_INSERTED.sub(" ", found))
    is_whole = typed == words(text) and (bool(typed) or found == text.strip())
    if sum(0.5 if is_unspaced(word) else 1 for word in typed) < 2 and not (whole_is_enough and is_whole):
        raise Refused(Refusal.SHORT_QUOTE(quote=one_line(found, 120)))
    return found
