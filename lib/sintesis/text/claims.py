"""The particulars of a statement (names, numbers, dates, paths, negations), and whether another text has them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from sintesis.text.dates import MONTHS, Mention, find_dates
from sintesis.text.languages import any_of, languages, numbered, word_set
from sintesis.text.words import FILLERS, fold, sentences, stem, words

_NEGATORS = word_set("negators")
_REFUSING = frozenset(map(stem, word_set("refusing")))
_EXCUSING = _REFUSING | frozenset(map(stem, word_set("excusing")))
_FALSE_NEGATORS = {
    re.compile(each["signs"], re.IGNORECASE): each["false_negators"].split() for each in languages() if "signs" in each
}
_SKIPPED = FILLERS | word_set("after_negator")
_ENDS_DENIAL = word_set("ends_denial")
_REACH = 4
_CLAUSE_END = re.compile(rf"[,:(，]| {any_of('but')} ")
_NUMBER_WORDS = {word: str(number) for word, number in numbered("numbers").items()}
_NUMBER = re.compile(r"\d++(?>(?:[.,:]\d++)*)")
_TOKEN = re.compile(r"[^\s,;()\[\]\"`<>]++")
_PATH = re.compile(r"^[~.]{0,2}/\w|^[\w.-]++/[\w.-]*+/|\w\.[a-z]{2,5}$|://|\w@\w|^[a-z]:\\|/$", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_]\w*+")
_SAID_OF_A_NAME = re.compile(rf"['’]s\b| (?:{any_of('after_name')}|[A-Z]\w)\b")
_NO_NAMES = FILLERS | _NEGATORS | word_set("openers")
_DAYS_AWAY = numbered("days_away")


def unsupported(text: str, sources: Sequence[str], said_on: Iterable[date] = ()) -> list[str]:
    """The names, numbers, dates and paths in the text that are in none of the sources."""
    source = "\n".join(sources)
    known = set(words(source))
    days = [(mention.year, mention.month, mention.day) for mention in find_dates(source)]
    shifts = {0} | {shift for word, shift in _DAYS_AWAY.items() if word in known}
    days += [(day + timedelta(shift)).timetuple()[:3] for day in said_on for shift in shifts]
    mentions = find_dates(text)
    missing = [text[mention.start : mention.end] for mention in mentions if not _among(mention, days, known)]
    rest = _without(text, mentions)
    paths = [path for token in _TOKEN.findall(rest) if _PATH.search(path := token.rstrip(".:!?'"))]
    folded, skipped = fold(source), set(paths)
    missing += [path for path in paths if fold(path).rstrip("/") not in folded]
    rest = _TOKEN.sub(lambda token: "" if token[0].rstrip(".:!?'") in skipped else token[0], rest)
    numbers = {value for number in _numbers(source) for value in _values(number)}
    numbers |= {str(day.year) for day in said_on}
    missing += [number for number in _numbers(rest) if numbers.isdisjoint(_values(number))]
    known |= {stem(word) for word in known}
    missing += [name for name in _names(rest) if not all(stem(word) in known for word in words(name))]
    return list(dict.fromkeys(missing))


def flipped(text: str, source: str) -> bool:
    """Whether something that one text denies, the other only affirms."""
    for one, other in ((text, source), (source, text)):
        denied, affirmed = _polarity(one, _REFUSING)
        other_denied, other_affirmed = _polarity(other, _EXCUSING)
        if (denied - affirmed) & other_affirmed and not denied & other_denied:
            return True
    return False


def lost_in_rewrite(originals: Sequence[str], rewrite: str) -> list[str]:
    """The particulars of the originals that the rewrite no longer holds."""
    lost = [particular for original in originals for particular in unsupported(original, [rewrite])]
    years = {mention.year for mention in find_dates(rewrite)}
    lost += [str(m.year) for original in originals for m in find_dates(original) if m.year and m.year not in years]
    denied, _ = _polarity(rewrite)
    for clause in (clause for original in originals for clause in _clauses(original)):
        was_denied, _ = _polarity(clause)
        if was_denied and not was_denied & denied:
            lost.append(f"the negation in “{clause.strip()}”")
    return list(dict.fromkeys(lost))


def adds_negation(originals: Sequence[str], rewrite: str) -> bool:
    was_denied, _ = _polarity("\n".join(originals))
    return any((denied := _polarity(clause)[0]) and not denied & was_denied for clause in _clauses(rewrite))


def without_negation(statement: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """A statement's words less any negator, and whether it had one."""
    kept = tuple(word for word in statement if word not in _NEGATORS and word != "longer")
    return kept, kept != statement


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _polarity(text: str, also: frozenset[str] = frozenset()) -> tuple[set[str], set[str]]:
    """The stems that the text denies, which closely follow a negator or a word in `also`, and those it affirms."""
    denied: set[str] = set()
    affirmed: set[str] = set()
    negators = _NEGATORS.difference(*(false for signs, false in _FALSE_NEGATORS.items() if signs.search(text)))
    for clause in _clauses(text):
        reach = 0
        for word in words(clause):
            if word in negators or stem(word) in also:
                reach = _REACH
            elif word in _ENDS_DENIAL:
                reach = 0
            elif word not in _SKIPPED:
                (denied if reach > 0 else affirmed).add(stem(word))
                reach -= 1
    return denied, affirmed


def _among(mention: Mention, days: Sequence[tuple[int | None, ...]], known: set[str]) -> bool:
    if mention.day is None and any(MONTHS.get(word) == mention.month for word in known):
        return True
    return any(
        month == mention.month and mention.day in (None, day) and (None in (year, mention.year) or year == mention.year)
        for year, month, day in days
    )


def _without(text: str, mentions: Sequence[Mention]) -> str:
    starts, ends = [0, *(m.end for m in mentions)], [*(m.start for m in mentions), len(text)]
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(text) + [word for word in words(text) if word in _NUMBER_WORDS]


def _values(number: str) -> set[str]:
    """A number's plain forms, for comparing: 1,200 is 1200, 09:00 is 9, and three is 3."""
    plain = re.sub(r"[.,](?=\d{3}(?!\d))", "", _NUMBER_WORDS.get(number, number)).replace(",", ".")
    return {plain.lstrip("0"), plain.removesuffix(":00").lstrip("0")}


def _names(text: str) -> list[str]:
    """Capitalised words. One that opens a sentence counts only if what follows treats it as a name."""
    names = []
    for sentence in (part for whole in sentences(text) for part in whole.split(": ")):
        for position, word in enumerate(_NAME.finditer(sentence)):
            name = word[0]
            if name == name.lower() or len(name) < 2 or name.lower() in _NO_NAMES:
                continue
            is_verb = name.endswith(("s", "ed", "ly", "ing"))
            if (
                position
                or name[1:] != name[1:].lower()
                or (_SAID_OF_A_NAME.match(sentence, word.end()) and not is_verb)
            ):
                names.append(name)
    return names
