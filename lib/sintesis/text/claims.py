"""The particulars of a statement (names, numbers, dates, paths, negations), and whether another text has them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from sintesis.text.dates import MONTHS, Mention, find_dates
from sintesis.text.words import FILLERS, fold, sentences, stem, words

_NEGATORS = frozenset(
    """not no never nor neither none without cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt shouldnt
    mustnt hasnt havent tidak tak bukan jangan belum tanpa gak nggak ngga ga gk tdk enggak nao nunca nem sem jamais
    nicht kein keine nie 不 没 别 勿""".split()  # noqa: SIM905
)
# These deny what follows them as a "not" does.
_REFUSING = frozenset(map(stem, ("avoid", "dislike", "hate", "stopped", "quit", "benci", "berhenti", "odeio", "parei")))
# These may stand for a "not" ("allergic to walnuts" is a fair reading of "no walnuts"), but alone they deny nothing.
_EXCUSING = _REFUSING | frozenset(
    stem(word)
    for word in """allergic allergy intolerant left dropped sold off instead rather than formerly former previously
    replaced cancelled alergi hindari alergia alergica alergico evita parou odeia""".split()  # noqa: SIM905
)
# In Portuguese "no" means "in the".
_PORTUGUESE = re.compile(r"[ãõç]|\b(?:é|eu|uma|meu|minha|pra|que|às|aos|você)\b", re.IGNORECASE)
_SKIPPED = FILLERS | {"longer", "any", "more", "ever", "lagi", "mais"}
_REACH = 4
_NUMBER_WORDS = {
    word: str(number)
    for line in (
        "two three four five six seven eight nine ten eleven twelve",
        "dua tiga empat lima enam tujuh delapan sembilan sepuluh",
        "dois tres quatro cinco seis sete oito nove dez",
    )
    for number, word in enumerate(line.split(), 2)
}
_NUMBER = re.compile(r"\d++(?>(?:[.,:]\d++)*)")
_TOKEN = re.compile(r"[^\s,;()\[\]\"`<>]++")
_PATH = re.compile(r"^[~.]{0,2}/\w|^[\w.-]++/[\w.-]*+/|\w\.[a-z]{2,5}$|://|\w@\w|^[a-z]:\\|/$", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_]\w*+")
_SAID_OF_A_NAME = re.compile(r"['’]s\b| (?:is|was|has|does|and|[A-Z]\w|adalah|é|\w{3,12}s)\b")
_COMMON_OPENERS = frozenset(
    """user partner wife husband son daughter mother father mum mom dad sister brother name work home team office always
    never only still usually often currently new old main default preferred favourite favorite keep use
    has does""".split()  # noqa: SIM905
)
_DAYS_AWAY = {"yesterday": -1, "kemarin": -1, "ontem": -1, "tomorrow": 1, "besok": 1, "amanha": 1}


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
    return [clause for sentence in sentences(text) for clause in re.split(r"[,:(，]| but | tapi | mas ", sentence)]


def _polarity(text: str, also: frozenset[str] = frozenset()) -> tuple[set[str], set[str]]:
    """The stems within reach of a negator, and the others."""
    denied: set[str] = set()
    affirmed: set[str] = set()
    negators = _NEGATORS - {"no"} if _PORTUGUESE.search(text) else _NEGATORS
    for clause in _clauses(text):
        reach = 0
        for word in words(clause):
            if word in negators or stem(word) in also:
                reach = _REACH
            elif word in ("and", "dan"):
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
    """1,200 is 1200, 09:00 is 9, and three is 3."""
    plain = re.sub(r"[.,](?=\d{3}(?!\d))", "", _NUMBER_WORDS.get(number, number)).replace(",", ".")
    return {plain.lstrip("0"), plain.removesuffix(":00").lstrip("0")}


def _names(text: str) -> list[str]:
    """Capitalised words. One that opens a sentence counts only if what follows treats it as a name."""
    names = []
    for sentence in (part for whole in sentences(text) for part in whole.split(": ")):
        for position, word in enumerate(_NAME.finditer(sentence)):
            name = word[0]
            if name == name.lower() or len(name) < 2 or name.lower() in FILLERS | _NEGATORS | _COMMON_OPENERS:
                continue
            is_verb = name.endswith(("s", "ed", "ly", "ing"))
            if (
                position
                or name[1:] != name[1:].lower()
                or (_SAID_OF_A_NAME.match(sentence, word.end()) and not is_verb)
            ):
                names.append(name)
    return names
