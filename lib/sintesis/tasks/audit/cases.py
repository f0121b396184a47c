"""The judging round's prompts: each entry that the sweep put in doubt, with all that was said about it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby, pairwise

from sintesis.digest.nearest import size_in_prompt
from sintesis.digest.shorten import CUT
from sintesis.records import Digest, Entry, Message
from sintesis.tasks.audit.nearness import Nearness
from sintesis.tasks.audit.packing import size

_AROUND = 500  # characters shown on each side of a quote in a long message
_LONGEST_EXTRA = 500
_NEAREST = 6
_LEAST_NEARNESS = 0.2

Quotes = Mapping[str, Mapping[str, Sequence[str]]]  # by the entry's ref, and then by the message's


@dataclass(frozen=True)
class Case:
    entry: Entry
    messages: list[Message]  # in time order

    @property
    def size(self) -> int:
        return size_in_prompt(self.entry) + sum(map(size, self.messages))


def cases(swept: Sequence[Digest], quotes: Quotes, room: int) -> list[Case]:
    """Beside the quoted messages stand their neighbours, and later ones that the sweep may have overlooked."""
    by_ref = {message.ref: message for digest in swept for message in digest.messages}
    messages = sorted(by_ref.values(), key=_place)
    entries = list({entry.ref: entry for digest in swept for entry in digest.entries if entry.ref in quotes}.values())
    beside = _neighbours(messages)
    near: dict[str, list[tuple[float, int, Message]]] = defaultdict(list)
    nearness = Nearness(entries, messages)
    for message in messages:
        for ref, value in nearness.of(message).items():
            if value >= _LEAST_NEARNESS:
                near[ref].append((value, _place(message), message))
    found = []
    for entry in entries:
        quoted = [_cropped(by_ref[ref], said) for ref, said in quotes[entry.ref].items()]
        quoted.sort(key=_place, reverse=True)
        later = [
            each for each in near[entry.ref] if each[1] > _place(quoted[-1]) and each[2].ref not in quotes[entry.ref]
        ]
        extras = [message for *_, message in sorted(later, reverse=True)[:_NEAREST]]
        extras += [other for message in quoted for other in beside[message.ref]]
        wanted = [*quoted, *(message for message in extras if len(message.text) <= _LONGEST_EXTRA)]
        found.append(Case(entry, sorted(_first_that_fit(wanted, room), key=_place)))
    return found


def in_prompts(found: Sequence[Case], today: date, room: int) -> list[Digest]:
    """As many prompts as the cases need. No case is divided."""
    parts: list[list[Case]] = []
    for case in found:
        if not parts or sum(each.size for each in parts[-1]) + case.size > room:
            parts.append([])
        parts[-1].append(case)
    digests = []
    for part in parts:
        messages = {message.ref: message for case in part for message in case.messages}
        digests.append(Digest(today, sorted(messages.values(), key=_place), [case.entry for case in part]))
    return digests


def _place(message: Message) -> int:
    """Refs are numbered in time order."""
    return int(message.ref[1:])


def _neighbours(messages: Sequence[Message]) -> dict[str, list[Message]]:
    """The next message of the same conversation may take one back, and the one before may show it to be a game."""
    beside: dict[str, list[Message]] = defaultdict(list)
    for _, session in groupby(sorted(messages, key=lambda m: m.conversation), lambda m: m.conversation):
        for earlier, later in pairwise(session):
            beside[earlier.ref].insert(0, later)
            beside[later.ref].append(earlier)
    return beside


def _cropped(message: Message, quotes: Sequence[str]) -> Message:
    text = message.text
    start = max(min(text.find(quote) for quote in quotes) - _AROUND, 0)
    end = max(text.find(quote) + len(quote) for quote in quotes) + _AROUND
    return replace(message, text=f"{CUT} " * (start > 0) + text[start:end] + f" {CUT}" * (end < len(text)))


def _first_that_fit(messages: Sequence[Message], room: int) -> Iterator[Message]:
    """The very first is the last word on the entry, and is never left out."""
    seen: set[str] = set()
    for message in messages:
        if message.ref not in seen and (not seen or size(message) <= room):
            seen.add(message.ref)
            room -= size(message)
            yield message
