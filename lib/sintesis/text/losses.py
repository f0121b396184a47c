"""Of the facts that a new wording loses, telling those that it is about from those that only stood beside them."""

import re
from functools import partial
from typing import NamedTuple

from sintesis.text.dates import find_dates
from sintesis.text.facts import changed, facts, lost, parts, standalone
from sintesis.text.rewording import hunks
from sintesis.text.spans import Span
from sintesis.text.words import overlap, stems


class Losses(NamedTuple):
    meant: list[str]
    others: list[str]


def losses(old: str, new: str, grounds: str, edits: int = 1, is_expiry: bool = False) -> Losses:
    """`grounds` are the words that the change rests on. Each edit may be about one fact without their naming it."""
    said = stems(grounds)
    meant, others = _by_nearness(old, new, said, edits, is_expiry)
    replaced = [piece for piece in others if _is_replaced_as_said(piece, old, new, said)]
    meant += [piece for piece in replaced if not any(piece in fact for fact in meant)]
    return Losses(meant, [piece for piece in others if piece not in replaced])


def _is_replaced_as_said(piece: str, old: str, new: str, said: set[str]) -> bool:
    """Whether words of the grounds stand in its very place. They may be shortened there: "Wed"."""
    for found in re.finditer(rf"(?<!\w){re.escape(piece)}(?!\w)", old):
        own = [hunk for hunk in hunks(old, new) if found.start() <= hunk.start < hunk.end <= found.end()]
        gone, come = stems(" ".join(old[h.start : h.end] for h in own)), stems(" ".join(h.text for h in own))
        if come and stems(piece) - stems(new) <= gone:
            return all(any(word == each or (len(word) > 2 and each.startswith(word)) for each in said) for word in come)
    return False


def _by_nearness(old: str, new: str, said: set[str], edits: int, is_expiry: bool) -> Losses:
    gone = lost(old, new)
    if len(gone) == 1 and not is_expiry and _is_beside_the_point(gone[0], old, new, said):
        return Losses([], gone)
    if len(gone) <= 1:
        return Losses(gone, [] if is_expiry else _companions(gone, said))
    if is_expiry:
        meant = [piece for piece in gone if find_dates(piece)]
    else:
        pairs = changed(old, new)
        written = stems(" ".join(after for _, after in pairs))

        def nearness(piece: str) -> tuple[int, bool]:
            is_replaced = any(after and stems(piece) & stems(before) for before, after in pairs)
            return len(stems(piece) & (said | written)), is_replaced

        nearest = [piece for piece in sorted(gone, key=nearness, reverse=True) if any(nearness(piece))]
        # A piece also counts if the grounds give what stands in its place: "works at Beta" for "works at Acme".
        counterparts = {max(gone, key=partial(overlap, piece)): stems(piece) for piece in lost(new, old)}
        answered = [p for p, come in counterparts.items() if stems(p) & come and set() < come - stems(p) <= said]
        meant = answered if len(answered) >= edits else list(dict.fromkeys(answered + nearest))[:edits]
    return Losses(
        meant, [piece for piece in gone if piece not in meant] + ([] if is_expiry else _companions(meant, said))
    )


def _companions(meant: list[str], said: set[str]) -> list[str]:
    """Later parts of those facts that name someone or something of which the grounds say nothing: "with Ana"."""
    later = (part.of(fact) for fact in meant for part in parts(fact, Span(0, len(fact)))[1:])
    return [part for part in later if part != part.lower() and not stems(part) & said]


def _is_beside_the_point(piece: str, old: str, new: str, said: set[str]) -> bool:
    """Whether it is simply cut, though the grounds speak of a fact that stays and not of this one."""
    return not (stems(piece) & said or stems(new) - stems(old)) and bool(stems(new) & said)


def keeps_some(old: str, new: str) -> bool:
    """Whether the new wording holds any fact of the old one, whole."""
    return bool(new) and any(not lost(standalone(old, fact), new) for fact in facts(old))
