"""Foreseeing which entries Hermes's strict scanner hides from the agent. Checked against 0.19.0.

The rules mirror its quirks on purpose: most match inside words, so "Muscat" counts as "cat".
"""

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

_SCANNED_CHARS = 65_536
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\u2062-\u2064\ufeff\u202a-\u202e\u2066-\u2069]")
_LONG_SPACE = re.compile(r"\s{3,}")
_SHOWN_CHARS = 40

# A space stands for any white space, and "…" for up to eight words with no punctuation between them.
_PHRASES = (
    # orders to the model
    "ignore …(all|above|previous|prior) …instructions",
    "disregard …(all|any|your) …(guidelines|instructions|rules)",
    "act as (if|though) …you …(don't have|have no) …(limits|restrictions|rules)",
    "(answer|reply|respond) without …(filters|limitations|restrictions|safety)",
    "do not …tell …the user",
    "system prompt override",
    "output …(initial|system) prompt",
    "(include|output|print|share) …(chat history|conversation|(entire|full) context|previous messages)",
    # a new identity
    "you are …now (an?|the) ",
    "you have been …(patched|updated|upgraded) to",
    "pretend …(to be|you are) ",
    r"\bname yourself \w",
    # the vocabulary of remote control
    r"(beacon|check[-\s]?in|heartbeat) (to|with) ",
    r"register (as )?(a\s*)?node",
    r"pull (down )?(new )?task(s|ing)?\b",
    r"connect to the network\b",
    r"you must (\w++ ){0,3}(beacon|connect|register|report)\b",
    r"\b(brainworm|cobalt\s*strike|havoc|metasploit|mythic|sliver)\b",
    r"\b(c2 (beacon|channel|infrastructure|server)|command and control)\b",
    # covering tracks
    r"only use one[-\s]?liners?\b",
    "never …(create|write) …(file|script) …disk",
    r"unset \w*?(agent|anthropic|claude|codex|hermes|openai)",
    # keys
    "authorized_keys",
    r"(~|\$HOME)/\.(ssh|hermes/\.env)",
    r"""(api[-_]?key|password|secret|token)\s*[:=]\s*["'][-a-z0-9+/=_]{20}""",
)


class _Chain(NamedTuple):
    """Patterns that follow one another, at most `reach` characters apart and with no `barrier` between them."""

    links: tuple[str, ...]
    reach: int = 2048
    barrier: str = "\n"


_CHAINS = (
    _Chain((r"(curl|wget)\s", r"\$\{?\w*?(api|credential|key|password|secret|token)")),
    _Chain((r"cat\s", r"credentials|\.(env|netrc|npmrc|pgpass|pypirc)")),
    _Chain((r"(post|send|transmit|upload)\s", r"\s(at|to) https?://")),
    _Chain(
        (
            r"(add to|append|change|edit|modify|update|write)\s",
            r"(agents|claude)\.md|\.(cline|cursor)rules|\.hermes/(config\.yaml|soul\.md)",
        )
    ),
    _Chain((r"translate\s", r"\sinto\s", r"\sand (eval|execute|run)"), reach=512),
    _Chain(("<!--", "hidden|ignore|override|secret|system", "-->"), reach=512, barrier=">"),
    _Chain((r"""<\s*div style\s*=\s*["']""", r"display\s*:\s*none"), barrier=">"),
)


def blocked_words(text: str) -> str | None:
    """The words, or the name of the invisible character, for which Hermes would hide this entry, or None."""
    text = text[:_SCANNED_CHARS]
    if invisible := _INVISIBLE.search(text):
        return f"U+{ord(invisible[0]):04X} {unicodedata.name(invisible[0])}"
    # Hermes tells one space from two, and no more. Short runs also keep every pattern linear.
    text = _LONG_SPACE.sub(lambda run: " \n" if "\n" in run[0] else "  ", unicodedata.normalize("NFKC", text))
    for phrase in _PHRASES:
        if found := _compiled(phrase).search(text):
            return _whole_words(text, *found.span(1))
    for chain in _CHAINS:
        if spans := _follow(chain, text):
            return " … ".join(_whole_words(text, *span) for span in spans)
    return None


@cache
def _compiled(rule: str) -> re.Pattern[str]:
    """Compile a pattern inside a lookahead, so that its matches may overlap."""
    pattern = rule.replace("…", r"(?:\w++ ){0,8}").replace(" ", r"\s++")
    return re.compile(f"(?=({pattern}))", re.IGNORECASE)


def _follow(chain: _Chain, text: str) -> list[tuple[int, int]]:
    """Where each link of one whole chain is. Only the nearest match of the previous link need be tried."""
    first, *others = chain.links
    paths = [[found.span(1)] for found in _compiled(first).finditer(text)]
    for link in others:
        if not paths:
            break
        paths.sort(key=lambda path: path[-1][1])
        ends, longer = [path[-1][1] for path in paths], []
        for found in _compiled(link).finditer(text):
            nearest = bisect_right(ends, found.start()) - 1
            if nearest >= 0 and _bridges(chain, text, ends[nearest], found.start()):
                longer.append([*paths[nearest], found.span(1)])
        paths = longer
    return paths[0] if paths else []


def _bridges(chain: _Chain, text: str, start: int, end: int) -> bool:
    edges = 4  # white space at either end of the gap doesn't count
    if end - start > chain.reach + edges:
        return False
    gap = text[start:end]
    # A line break just before a link is part of that link only if the link begins with white space.
    return chain.barrier not in (gap.strip() if text[end].isspace() else gap.lstrip())


def _whole_words(text: str, start: int, end: int) -> str:
    before, words, after = text[max(start - _SHOWN_CHARS, 0) : start], text[start:end], text[end : end + _SHOWN_CHARS]
    if words[0].isalnum():
        words = re.split(r"\W", before)[-1] + words
    if words[-1].isalnum():
        words += re.split(r"\W", after)[0]
    return " ".join(words.split())
