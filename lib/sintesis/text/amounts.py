"""Numbers and times of day by their value, so that "6pm" is "18:00" and "2k" is "2,000"."""

import re
from collections.abc import Iterator
from datetime import time
from typing import NamedTuple

from sintesis.text.languages import any_of, numbered, word_set
from sintesis.text.words import UNSPACED, words

Value = float | time | str  # text for what is no number, such as the version 3.12.1

_NUMBERS = numbered("numbers") | numbered("large_numbers")
# These can back a number, but in a claim they are seldom meant as one: "the second", "one of them".
_COUNTS = numbered("counts")
_SCALES, _HOURS = numbered("scales"), numbered("named_hours")
_JOINTS, _TEENS, _PART_HOURS = word_set("number_joints"), word_set("teens"), word_set("part_hours")
_DIGITS = re.compile(r"\d{1,30}(?>(?:[.,:]\d{1,30}|h\d\d){0,8})")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
_NEXT_WORD = re.compile(rf" ?({_WORD.pattern})")
_CLOCK = re.compile(r"([01]?\d|2[0-4])(?:[:.h]([0-5]\d)(?::\d\d)?)?")
_HALF_OF_DAY = re.compile(rf" ?(?:(?P<morning>{any_of('morning')})|{any_of('afternoon')})(?![a-z])", re.IGNORECASE)


class Amount(NamedTuple):
    """`values` are the ways to read it. `guesses` are what it may also stand for: "at 7" for 19:00."""

    start: int
    end: int
    values: frozenset[Value]
    guesses: frozenset[Value] = frozenset()
    is_stated: bool = True


def find_amounts(text: str) -> list[Amount]:
    vague = not _PART_HOURS.isdisjoint(words(text))
    found = [_in_digits(match, text, vague) for match in _DIGITS.finditer(text)]
    return sorted([*found, *_in_words(text, vague)], key=lambda amount: amount.start)


def _in_digits(match: re.Match[str], text: str, vague: bool) -> Amount:
    digits, clock = match[0], _CLOCK.fullmatch(match[0])
    hour, minute = (int(clock[1]), int(clock[2] or 0)) if clock else (0, 0)
    if clock and hour <= 12 and (half := _HALF_OF_DAY.match(text, match.end())):
        return Amount(match.start(), half.end(), frozenset([time(hour % 12 + (0 if half["morning"] else 12), minute)]))
    numbers = _readings(digits)
    values: set[Value] = {*numbers, digits}
    following = _NEXT_WORD.match(text, match.end())
    if following and (scale := _SCALES.get(_plain(following[1]))):
        scaled = {round(number * scale, 3) for number in numbers}
        # One letter may as well be a unit: "5m" is five million or five metres.
        is_unit = len(following[1]) == 1 and following[1].isascii()
        return Amount(match.start(), following.end(), frozenset(scaled | values if is_unit else scaled))
    guesses: set[Value] = {digits[: dot.start()] for dot in re.finditer(r"\.", digits)}
    if clock:
        values.add(time(hour % 24, minute))
        guesses |= set() if digits.startswith("0") else _times(hour, minute, vague)
    return Amount(*match.span(), frozenset(values), frozenset(guesses))


def _readings(digits: str) -> set[float]:
    """A point or a comma may mark thousands or a fraction."""
    forms = (digits, re.sub(r"[.,](?=\d{3}(?!\d))", "", digits))
    return {float(form.replace(",", ".")) for form in forms if re.fullmatch(r"\d+(?:[.,]\d+)?", form)}


def _times(hour: int, minute: int, vague: bool) -> set[Value]:
    """Languages differ on which way "half" and "a quarter" count from the hour, so both ways will do."""
    shifts = (-30, -15, 0, 15, 30) if vague and not minute else (0,)
    hours = (hour, hour + 12) if hour <= 12 else (hour,)
    return {time(*divmod((each * 60 + minute + shift) % 1440, 60)) for each in hours for shift in shifts}


def _in_words(text: str, vague: bool) -> Iterator[Amount]:
    for run in _runs(text):
        names = [_plain(word[0]) for word in run]
        number = _sum(names)
        times = _times(number, 0, vague) if number <= 24 else set()
        is_stated = names[0] in _NUMBERS
        yield Amount(run[0].start(), run[-1].end(), frozenset([number]), frozenset(times), is_stated)
    for word in _WORD.finditer(text):
        if (hour := _HOURS.get(_plain(word[0]))) is not None:
            yield Amount(*word.span(), frozenset([time(hour)]), is_stated=False)


def _runs(text: str) -> list[list[re.Match[str]]]:
    """Words that make one number together: "twenty-five", "dua ratus", "vinte e dois", but not "two three"."""
    runs: list[list[re.Match[str]]] = []
    last = 0
    for word in _WORD.finditer(text):
        name = _plain(word[0])
        value = _NUMBERS.get(name) or _COUNTS.get(name) or 0
        gap = text[runs[-1][-1].end() : word.start()][:9].strip(" -") if runs else "."
        multiplies = name in _TEENS or (name in _SCALES and not (len(name) == 1 and name.isascii()))
        if (not gap and multiplies) or ((not gap or gap in _JOINTS) and 0 < value < last and last % 10 == 0):
            runs[-1].append(word)
        elif value:
            runs.append([word])
        else:
            continue
        last = value or _SCALES.get(name, 0)
    return runs


def _sum(names: list[str]) -> int:
    total = group = 0
    for name in names:
        scale = _SCALES.get(name, 0)
        if scale >= 1000:
            total, group = total + (group or 1) * scale, 0
        elif scale:
            group += (group % 10 or 1) * scale - group % 10
        else:
            group += 10 if name in _TEENS else _NUMBERS.get(name) or _COUNTS[name]
    return total + group


def _plain(word: str) -> str:
    return "".join(words(word))
