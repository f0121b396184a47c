"""A pattern that finds secrets, with the test that a match has to pass.

Every pattern starts at a literal or a word's edge and never rescans what it took, which keeps it linear.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from sintesis.secrets.values import Span, is_reference

VALUE = (
    r"""(?:[bru]?"(?P<double>[^"\n]{1,500})"|[bru]?'(?P<single>[^'\n]{1,500})'"""
    r"""|["']?(?P<secret>[^\s"'`&]++(?>(?:&(?!\w++=)[^\s"'`&]++)*)))"""
)


class Rule:
    """The secret is the group `secret`, `single` or `double` if that matched last, else the whole match.

    `hints` are lower-case texts between bars, one of which any match holds: looking for them is far faster.
    """

    def __init__(self, hints: str, pattern: str, accept: Callable[[re.Match[str]], bool] = lambda _: True) -> None:
        self.hints = hints.split("|")
        self.pattern = re.compile(pattern)
        self.accept = accept


def matches(rules: Iterable[Rule], text: str, lowered: str) -> Iterator[Span]:
    for rule in rules:
        if any(map(lowered.__contains__, rule.hints)):
            yield from map(_span, filter(rule.accept, rule.pattern.finditer(text)))


def value_of(found: re.Match[str]) -> str:
    return found[found.lastgroup or 0]


def is_literal(found: re.Match[str]) -> bool:
    if found.lastgroup == "secret":  # unquoted, so a call or a placeholder may close after a space
        return not is_reference(found["secret"], found.string, found.end("secret"))
    return not is_reference(value_of(found))


def _span(found: re.Match[str]) -> Span:
    if found.lastgroup not in ("secret", "single", "double"):
        return found.span()
    start, end = found.span(found.lastgroup)
    if found.lastgroup == "secret":  # the sentence's or the code's punctuation is not part of it
        end = start + len(found["secret"].rstrip(".,;)}") or found["secret"])
    return start, end
