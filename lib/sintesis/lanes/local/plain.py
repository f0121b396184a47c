"""A change that is told so plainly that the wording alone shows which value it replaces.

"I drive a Leaf now" fits "Drives a Fabia" because the fact has all that it says but the value. One word more, as in
"my wife drives", and it doesn't fit.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from sintesis.digest.reach import surely_reaches
from sintesis.lanes.local.held import Held
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.mentions import is_asserted
from sintesis.lanes.local.rivals import tools_in
from sintesis.lanes.local.statements import Statement
from sintesis.lanes.local.values import Swap, clauses_of, given_up, measures_in, measures_swapped, successor
from sintesis.text.bare import bare
from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.names import find_names
from sintesis.text.spans import Span
from sintesis.text.words import fold, stem, stems, words

_MOVES_TO, _NOW, _DENIES, _ADDS, _NARROWS = map(cue, ("moves_to", "now", "denies", "adds", "narrows"))
_PERSONS, _SOMEONE, _THE_PERSON, _THIS_PROJECT = map(cue, ("persons", "someone_else", "the_person", "this_project"))
_LASTING, _BYGONE, _COPULA, _INTENDS = map(cue, ("for_good", "bygone", "copulas", "intends"))
_WISH = re.compile(rf"{any_of('tastes')} to\b", re.IGNORECASE)
_LEAD_INS = re.compile(rf"\W*(?:{any_of('lead_ins')}\b\W*)*", re.IGNORECASE)
_LAST_ARTICLE = re.compile(rf"(?:\b{any_of('articles')}\s)?[\s*`\"“]*\Z", re.IGNORECASE)
_PARTICULAR = r"(?:Dr\.|[^\W_]*[A-Z\d][^\W_]*(?:[-.+&'’][^\W_]+)*|[À-ÞĀ-Ž]\w+)"
_NAME = re.compile(rf"(?<![\w'’./-])(?!I\b){_PARTICULAR}(?: (?!I\b){_PARTICULAR})*")
_RUNS_ON = re.compile(
    rf"[\w/-]|,? (?:{any_of('list_joints')}|&) [A-Z]| (?!{any_of('ends_value')} |to |as )[a-z]{{2,4}} [A-Z]"
)
_CLITIC = re.compile(r"['’](?:ve|re|m|s)\b")
_USES = re.compile(rf"\b{any_of('before_tool')} [*`]*\Z", re.IGNORECASE)
_YEAR = re.compile(r"\b\d{4}\b")
_REGION = re.compile(r"(?:, [A-Z]\w+(?: [A-Z]\w+)?(?=[,.;]|$| \(| with ))*")
_RESIDING, _ONE_AT_A_TIME, _MOVING_HOUSE = map(word_set, ("residing", "one_at_a_time", "moving_house"))
_INSIDE, _BRINGS_IN, _OWN_TITLES = map(word_set, ("inside", "brings_in", "own_titles"))
_PLACE_OR_PRODUCT = "a new home in another city", "a new app or software"


def plainly_changed(statement: Statement, facts: Sequence[Held], judge: Judge) -> list[Held]:
    """The fact that the statement gives a new value, in each agent where it could be just one."""
    if statement.reading.kinds["update"] < judge.bars.durable or not _announcements(statement.text):
        return []
    by_agent: dict[str, list[tuple[Held, str]]] = {}
    for fact in facts:
        found = plain_swaps(fact, statement, judge)
        if found and surely_reaches(statement.message, statement.text, fact.entry, fact.text):
            old = fold(found[0][0].of(fact.said).partition(",")[0])
            by_agent.setdefault(fact.entry.owner.agent, []).append((fact, old))
    # Copies have one value, each in its own entry. A note's body has less markup than its line in the index.
    return [
        min((fact for fact, _ in fits), key=lambda fact: len(fact.entry.text) - len(bare(fact.entry.text)))
        for fits in by_agent.values()
        if len({old for _, old in fits}) == 1 and len({fact.entry for fact, _ in fits}) == len(fits)
    ]


def plain_swaps(fact: Held, statement: Statement, judge: Judge) -> list[Swap]:
    """The fact's value and its successor, if one clause of the statement fits the fact. In doubt, none."""
    holds = not (fact.is_denial or _BYGONE.search(fact.text) or _INTENDS.search(fact.text))
    if statement.is_reply or not holds or _ADDS.search(statement.text):
        return []
    for clause in _announcements(statement.text):
        found = _measure(fact, clause, statement) or _tool(fact, clause, statement)
        found = found or _name(fact, clause, statement, judge)
        if found and is_asserted(clause, statement.message, key_words(fact.text) | key_words(found[0][1])):
            return found
    return []


def is_beside(fact: Held, statement: Statement) -> bool:
    """Whether a statement that is near the fact leaves it true: it adds to it, or changes something else."""
    text = statement.text
    if given_up(statement.passage) & key_words(fact.text):
        return False
    someone = _SOMEONE.match(text)
    is_anothers = someone and not key_words(someone[0]) & key_words(fact.entry.text) and not _PERSONS.search(fact.text)
    new = {measure.kind for measure in measures_in(successor(text))} & {"weekday", "time"}
    return bool(is_anothers or _ADDS.search(text) or (new and not measures_in(fact.said)))


def _announcements(text: str) -> list[str]:
    """The clauses that say what holds now. The word "now" opens none here."""
    clauses: list[str] = []
    for clause in clauses_of(text):
        if clauses and _NOW.match(clause) and (both := f"{clauses[-1]} {clause}") in text:
            clauses[-1] = both
        else:
            clauses.append(clause)
    tells = (each for each in clauses if given_up(text) or any(c.search(each) for c in (_NOW, _MOVES_TO, _LASTING)))
    return [clause for clause in tells if not _DENIES.search(clause)]


def _measure(fact: Held, clause: str, statement: Statement) -> list[Swap]:
    """Whoever moved the day or the amount is no part of the fact."""
    found = measures_swapped(fact.said, fact.label, statement)
    if len(found) != 1 or (start := clause.lower().find(found[0][1].lower())) < 0:
        return []
    move = _MOVES_TO.search(clause, 0, start)
    about = _about(clause[move.start() if move and len(words(move[0])) > 2 else 0 :], found[0][1])
    return found if about & key_words(fact.text) and about <= _known(fact, fact.entry.text) else []


def _tool(fact: Held, clause: str, statement: Statement) -> list[Swap]:
    held = list(tools_in(fact.said))
    for span, job in tools_in(clause):
        new, olds = span.of(clause), [old for old, its_job in held if its_job == job]
        if len(olds) != 1 or fold(new) != fold(successor(clause) or _after_the_verb(fact, clause, span)):
            continue
        old, about = olds[0], _about(clause, new)
        is_other = fold(new)[:4] != fold(old.of(fact.said))[:4]  # Postgres is PostgreSQL, but GitLab no GitHub
        lead = fact.label + fact.said[: old.start]
        is_ours = about & key_words(lead) or _THIS_PROJECT.search(lead) or _is_the_users(fact, lead, about)
        is_from_it = given_up(statement.text) <= key_words(fact.text)
        if is_other and is_ours and is_from_it and _is_in_use(fact, old) and about <= _known(fact, fact.text):
            return [(old, new)]
    return []


def _is_in_use(fact: Held, tool: Span) -> bool:
    """Not as in "GitHub username" or "publishes to npm", which a change of tool leaves true."""
    after, before = fact.said[tool.end :], fact.said[: tool.start]
    stands_alone = not re.match(r" \w", after) or _NARROWS.match(after, 1)
    return bool(stands_alone and (_USES.search(before) if before.strip("*`") else fact.label))


def _after_the_verb(fact: Held, clause: str, span: Span) -> str:
    """The value, if the fact has the word before it."""
    return span.of(clause) if set(map(stem, _lead(clause, span)[-1:])) & set(map(stem, words(fact.said))) else ""


def _name(fact: Held, clause: str, statement: Statement, judge: Judge) -> list[Swap]:
    for span in _names(clause):
        new = span.of(clause)
        if not key_words(new) - key_words(fact.text) or _RUNS_ON.match(clause, span.end):
            continue
        olds = [
            old
            for old in _names(fact.said, is_value=bool(fact.label))
            if not _RUNS_ON.match(fact.said, old.end)
            and (_is_parallel(fact, old, clause, span, statement) or _is_move(fact, old, clause, span, statement))
        ]
        if len(olds) == 1 and (not _MOVES_TO.search(clause) or _is_place(new, statement, judge)):
            is_home = _RESIDING.intersection(words(fact.label + fact.said[: olds[0].start])[-2:])
            region = _REGION.match(fact.said, olds[0].end) if is_home else None  # or "Austin, TX" would be "Denver, TX"
            return [(olds[0]._replace(end=region.end()) if region else olds[0], new)]
    return []


def _is_parallel(fact: Held, old: Span, clause: str, new: Span, statement: Statement) -> bool:
    """Both values follow the same words, and those allow only one at a time. One may speak or like many things."""
    ours, theirs = _lead(clause, new), _lead(fact.said, old)
    if not ours or not theirs or stem(ours[-1]) != stem(theirs[-1]) or _MOVES_TO.search(clause):
        return False
    about, lead = _about(clause, new.of(clause)), key_words(" ".join(theirs))
    if not about or not about <= _known(fact, fact.text):
        return False
    if lead and _COPULA.search(" ".join(theirs[-3:])) and lead | key_words(fact.label) <= about:
        return True
    is_single = _ONE_AT_A_TIME.intersection(theirs[-2:]) and stems(" ".join(ours[-2:])) == stems(" ".join(theirs[-2:]))
    is_for_the_same = about & key_words(fact.said[old.end :]) and not lead and _NARROWS.search(clause, new.end)
    is_left = given_up(statement.text) & key_words(old.of(fact.said))
    return bool(is_single or is_for_the_same or is_left) and _is_the_users(fact, fact.said[: old.start], about)


def _is_move(fact: Held, old: Span, clause: str, new: Span, statement: Statement) -> bool:
    """Whether the user, and nothing of theirs, has moved, and the old value is where they live."""
    before = _lead(fact.said, old) or words(fact.label)
    is_home = _RESIDING.intersection(before[-2:]) and (before[-1] in _INSIDE or not old.start)
    move = _MOVES_TO.search(clause, 0, new.start)
    if not (is_home and move and _MOVING_HOUSE.intersection(words(move[0]))) or clause[move.end() : new.start].strip():
        return False
    is_alone = not _about(clause, new.of(clause)) and not _NARROWS.search(clause, new.end)
    is_from_there = given_up(clause) <= key_words(fact.text)
    is_news = is_from_there and not _YEAR.search(clause, new.end)
    return is_alone and is_news and _is_the_users(fact, fact.label + fact.said[: old.start], set())


def _is_place(name: str, statement: Statement, judge: Judge) -> bool:
    """People move to Notion as they move to Leeds."""
    [[place, product]] = judge.closeness([statement.passage], _PLACE_OR_PRODUCT)
    return place > product and not any(tools_in(name))


def _is_the_users(fact: Held, lead: str, about: set[str]) -> bool:
    """Whether the words before a value give it no subject but the user, or the one that the statement has."""
    if _WISH.search(lead):
        return False
    if (user := _THE_PERSON.match(lead)) and "user" in words(user[0]) and len(words(user[0])) <= 2:
        rest = lead[user.end() :]
        is_owned = user[0][-2:] in ("'s", "’s")
        return not (is_owned or _PERSONS.search(rest) or _BRINGS_IN.intersection(words(rest)[:-1]))
    if subject := key_words(" ".join(set(words(lead)) - _RESIDING - _ONE_AT_A_TIME)):
        return subject <= about
    # A fact without a subject goes on about whomever its note is named for, or its entry last opened with.
    if fact.entry.scope and _OWN_TITLES.isdisjoint(words(PurePath(fact.entry.target).stem.replace("_", " "))):
        return False
    openings = re.split(r"(?<=[.\n])\s*", fact.entry.text[: fact.span.start])
    return not any(_PERSONS.search(" ".join(opening.split()[:2])) for opening in openings)


def _about(clause: str, value: str) -> set[str]:
    """The key words that say what has changed: those before the value, and any that narrow it, but not when."""
    head, _, tail = clause.lower().partition(value.lower())
    narrowed = _NARROWS.search(tail)
    verb = move[0].partition(" ")[0] if (move := _MOVES_TO.search(head)) else ""
    head = _NOW.sub("", _LASTING.sub("", _LEAD_INS.sub("", head, count=1)))
    said = f"{_CLITIC.sub('', head)} {tail[narrowed.start() :] if narrowed else ''}"
    return key_words(_NOW.sub("", said)) - key_words(verb) - given_up(clause)


def _known(fact: Held, text: str) -> set[str]:
    return key_words(f"{text} {PurePath(fact.entry.owner.project).name}")


def _lead(text: str, value: Span) -> list[str]:
    return words(_NOW.sub("", _LAST_ARTICLE.sub("", text[: value.start])))


def _names(text: str, is_value: bool = False) -> Iterator[Span]:
    """Names with their years and model numbers. A first word has its capital anyway, unless a label is before it."""
    first = len(text.partition(" ")[0]) * (not is_value)
    for found in _NAME.finditer(text, first):
        if find_names(f"or {found[0]}") and not any(m.kind in ("weekday", "time") for m in measures_in(found[0])):
            yield Span(*found.span())
