"""A model's verdicts on what belongs to the topic, checked against the entries that it was shown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Category, Discarded, Refused
from sintesis.records.notices.refusal import Refusal
from sintesis.tasks.proposals import Item, check_each, checked_quote, entry_named, text_of
from sintesis.text.words import fold

ABOUT, MENTIONS, LESSON = "about", "mentions", "lesson"


@dataclass(frozen=True)
class Judgement:
    entry: Entry
    verdict: str
    quote: str


def read_judgements(items: Sequence[Any], entries: Mapping[str, Entry]) -> tuple[list[Judgement], list[Discarded]]:
    judgements = []

    def check(item: Item) -> None:
        entry, verdict = entry_named(item.get("entry"), entries), text_of(item, "verdict").lower()
        if verdict not in (ABOUT, MENTIONS, LESSON):
            raise Refused(Refusal.UNKNOWN_VERDICT())
        judgements.append(Judgement(entry, verdict, checked_quote(item, entry.text, entry.ref, whole_is_enough=True)))

    return judgements, check_each(items, check, Category.FORGET)


class Verdicts:
    """The judgements, by entry. Of two verdicts on one entry, the one that keeps more counts."""

    def __init__(self, judgements: Sequence[Judgement]) -> None:
        self.stores = {judgement.entry.store for judgement in judgements}
        self._verdicts: dict[tuple[StoreId, str], str] = {}
        self._quotes: dict[tuple[StoreId, str], list[str]] = defaultdict(list)
        for judgement in sorted(judgements, key=lambda each: (ABOUT, MENTIONS, LESSON).index(each.verdict)):
            self._verdicts[judgement.entry.place] = judgement.verdict
            self._quotes[judgement.entry.place].append(fold(judgement.quote).strip(" ."))

    def on(self, entry: Entry) -> str:
        return self._verdicts.get(entry.place, "")

    def quotes(self, *entries: Entry) -> list[str]:
        return [quote for entry in entries for quote in self._quotes.get(entry.place, ())]
