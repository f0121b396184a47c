"""Recognising a secret again, wherever it stands, without keeping it."""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sintesis.secrets.values import CJK, MARK, Span, looks_secret
from sintesis.text.languages import any_of, word_set

_RUN = re.compile(rf"[^\W_{CJK}]++")
_BUCKETS = 4096
_LONGEST = 300
_EVERYDAY_NUMBER = re.compile(r"(?:19|20)\d\d|\d\d?0{2,}|(\d\d?)\1+|0?1234?5?6?|1024|2048|4096")
_SIGN_IN = re.compile(
    "|".join(
        [any_of(name, r"\b") for name in ("password_logins", "password_names")]
        + [rf"\b{account}\b" for account in sorted(word_set("password_accounts"))]
    ),
    re.IGNORECASE,
)
_SETS_OFF = re.compile(rf"""(?:[:,/="'`“]|\b(?:{any_of("password_is")}|{any_of("password_with")})) ?$""")
_NEAR_CHARS = 30


@dataclass(frozen=True)
class Print:
    """What is kept of a secret. Its first letters and digits, `lead` characters in, fall into `bucket`."""

    digest: str
    bucket: int
    lead: int
    length: int


class KnownSecrets:
    def __init__(self, key: bytes = b"", prints: Iterable[Print] = ()) -> None:
        self._key = key
        self._prints: dict[int, set[Print]] = defaultdict(set)
        self._innocent: set[str] = set()
        for each in prints:
            self._prints[each.bucket].add(each)

    def __bool__(self) -> bool:
        return bool(self._prints)

    def digest(self, text: str) -> str:
        return hashlib.blake2b(text.encode(errors="replace"), key=self._key, digest_size=12).hexdigest()

    def add(self, values: Iterable[str]) -> list[Print]:
        """Returns the prints that are new."""
        new = []
        for value in values:
            if (run := _RUN.search(value)) and 4 <= len(value) <= _LONGEST and MARK not in value:
                each = Print(self.digest(value), self._bucket(run[0]), run.start(), len(value))
                if each not in self._prints[each.bucket]:
                    self._prints[each.bucket].add(each)
                    self._innocent.clear()
                    new.append(each)
        return new

    def occurrences(self, text: str) -> Iterator[Span]:
        """Each place where a known value stands whole."""
        if not self._prints:
            return
        runs = set(_RUN.findall(text)) - self._innocent
        suspects = {run: self._prints[bucket] for run in runs if (bucket := self._bucket(run)) in self._prints}
        self._innocent |= runs - suspects.keys()
        for run in _RUN.finditer(text) if suspects else ():
            for each in suspects.get(run[0], ()):
                start = run.start() - each.lead
                end = start + each.length
                is_whole = start >= 0 and not _RUN.fullmatch(text[end - 1 : end + 1].ljust(2))
                if is_whole and self.digest(text[start:end]) == each.digest:
                    yield start, end

    def spans(self, text: str) -> Iterator[Span]:
        """What to hide. A value that is also a word or an everyday number counts only beside talk of signing in."""
        for start, end in self.occurrences(text):
            value = text[start:end]
            if is_beside_a_login(text, start, end) or (is_distinctive(value) and not _in_a_number(text, start, end)):
                yield start, end

    def _bucket(self, run: str) -> int:
        return zlib.crc32(self._key + run.encode(errors="replace")) % _BUCKETS


def is_distinctive(value: str) -> bool:
    """Whether a value is unlikely to turn up by chance, as "admin", "self-hosted" and "2024" do."""
    if value.isdigit():
        return len(value) >= 4 and not _EVERYDAY_NUMBER.fullmatch(value)
    runs = _RUN.findall(value)
    if all(map(str.isalpha, runs)):
        has_humps = len(re.findall("[a-z][A-Z]", value)) >= 2
        return len(runs) >= 3 or has_humps or bool(re.search(r"\w[!#$%&*@^]\w", value)) or looks_secret("".join(runs))
    return len(value) >= 5 and looks_secret(value)


def is_beside_a_login(text: str, start: int, end: int) -> bool:
    """As "swordfish" is in "NAS: admin, swordfish", but not in "the admin of the swordfish project"."""
    before = re.split(r"\n|[.!?] ", text[max(start - _NEAR_CHARS, 0) : start])[-1]
    return bool(_SIGN_IN.search(before) and _SETS_OFF.search(before)) and not re.match(
        r" ?[^\W\d]|-\w", text[end : end + 2]
    )


def _in_a_number(text: str, start: int, end: int) -> bool:
    """As 4821 is in "0.4821"."""
    return bool(
        re.fullmatch(r"\d[.,]\d", text[max(start - 2, 0) : start + 1]) or re.match(r"\d[.,]\d", text[end - 1 : end + 2])
    )
