"""Telling whether a fact is all about the topic, or has it as an item or an aside that can go alone."""

import re
from itertools import pairwise

from sintesis.tasks.forget.leaning import is_personal
from sintesis.tasks.forget.names import names_to_cut
from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts.enclosures import HIDDEN, Stretch
from sintesis.text.languages import any_of, cue, numbered, word_set
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, UNSPACED, length_in_words, words

_JOINT = rf"(?:{any_of('list_joints')}|{any_of('bare_list_joints')}|[&+/])"
_JOINER = re.compile(rf"[,;]\s++(?:{_JOINT}\s)?|\s{_JOINT}\s|、")
_BREAK = re.compile(rf"\s[—–=-]\s|[→，；：]|->|:\s|(?<=[{UNSPACED}])[,:+]|\s{any_of('but')}\s")
_SEAM = re.compile(rf"{_JOINER.pattern}|{_BREAK.pattern}|\s{any_of('alternatives')}\s")
_PATH = re.compile(r"(?<![^\s(])[^\s/()]*+/[^\s()]*+")
_OPENS_LIST = re.compile(r":\s|：")
_ASIDE = re.compile(rf"(?:(?<=[\s{UNSPACED}])|(?=（))[(（]")
_PREDICATE = re.compile(rf"(?:{any_of('before_predicate')}\s){{0,3}}{any_of('predicates')}\b", re.IGNORECASE)
_PLURAL = re.compile(rf"{any_of('plural_endings')}[*_]*+[:：][*_\s]*+\Z")
_BINDS = cue("binds_a_pair")
_SUBORDINATOR = cue("subordinators")
_LEANS = re.compile(f"{cue('subordinators').pattern}|{cue('dependents').pattern}", re.IGNORECASE)
_ARTICLES = word_set("articles")
_NUMBERS = numbered("numbers")
_NEGATORS = word_set("negators")
# Sizes count the words beside the topic's own, less fillers.
_LONGEST_ITEM = 2
_LONGEST_NEIGHBOUR = 4
_LONGEST_ASIDE = 4
_LONGEST_STATEMENT = 6
_LONGEST_IF_EARLY = 12


def is_about(fact: Stretch, subject: Subject) -> bool:
    """The topic is the subject of the fact, or the fact is one short clause. Any other may hold a second fact."""
    first, *others = _clauses(fact) or [fact]
    if not others:
        return _is_statement_of(fact, subject)
    is_told = subject.opens(first.text) and subject.size_beyond(first.shape) >= _LONGEST_ITEM
    if all(subject.opens(each.text) for each in (first, *others)) or (is_told and all(map(_goes_on, others))):
        return True
    is_more = _is_explained(first, others, subject) or _ends_in_its_list(fact, first, others, subject)
    return is_more and _is_statement_of(first, subject)


def _is_statement_of(clause: Stretch, subject: Subject) -> bool:
    """The later the topic comes, the shorter the clause must be. Inside a path it is named only in passing."""
    size, plain = subject.size_beyond(clause.text), Stretch.of(_PATH.sub("", clause.text))
    if not _is_outside(plain, subject):
        return size <= 1 and _is_outside(clause, subject)  # "Europe/Lisbon"
    is_early = subject.opens(plain.text, after=_LONGEST_ITEM)
    return subject.opens(plain.text) or size <= (_LONGEST_IF_EARLY if is_early else _LONGEST_STATEMENT)


def _goes_on(clause: Stretch) -> bool:
    """It brings in neither the user nor another subject."""
    return clause.text[0].islower() and not is_personal(clause.text) and clause.text.split()[0] not in _ARTICLES


def _is_explained(first: Stretch, others: list[Stretch], subject: Subject) -> bool:
    """As in "Owns a kiln, which she built in May" and "Works on Kiln, a timer for potters"."""
    spelled = others[0].shape.split()
    is_name = _ARTICLES.isdisjoint(words(first.text))  # in "Has a kiln, a cat" the second is one more thing
    is_alone = len(others) == 1 or (
        is_name and all(b.at - a.span.end == len(", ") and _goes_on(b) for a, b in pairwise(others))
    )
    is_gloss = is_alone and spelled[0] in _ARTICLES and (is_name or len(spelled) > _LONGEST_NEIGHBOUR)
    if is_gloss and others[0].at - first.span.end == len(", ") and not subject.beyond(first.text.split()[-1]):
        return True
    return all(_SUBORDINATOR.match(each.text) for each in others) and subject.opens(first.text, after=_LONGEST_ITEM + 1)


def _ends_in_its_list(fact: Stretch, first: Stretch, others: list[Stretch], subject: Subject) -> bool:
    """As "Uses the kiln for cups and plates" does, and "Uses the kiln for cups and vim for code" doesn't."""
    spelled = first.shape.split()
    links = [place for place, word in enumerate(spelled) if word in FILLERS and word not in _ARTICLES]
    is_attached = bool(links) and subject.is_in(" ".join(spelled[: links[-1]]))
    is_closed = fact.shape[: others[-1].at - fact.at].rstrip()[-1].isalpha() and not _BREAK.search(fact.shape)
    are_things = (_is_item(each) and FILLERS.intersection(words(each.shape)) <= _ARTICLES for each in others)
    return is_attached and is_closed and all(are_things)


def other_clauses(text: str, subject: Subject) -> list[str]:
    """What a cut says beside the topic."""
    return [
        each.text for each in _clauses(Stretch.of(text)) if subject.beyond(each.text) and not subject.is_in(each.text)
    ]


def items_to_cut(value: Stretch, subject: Subject, label: str) -> list[Span]:
    """Empty unless every mention goes and the rest still reads. `label` is what introduces the items, if not a verb."""
    if _is_counted(label, value):
        return []
    if _BINDS.search(value.shape):
        return _in_asides(value, subject)
    return _listed(value, subject, label) or _if_all(value, names_to_cut(value, subject), subject)


def _is_counted(label: str, value: Stretch) -> bool:
    """A cut would make "Has three tools: …" false."""
    size = len(_JOINER.findall(value.shape)) + 1
    return size > 1 and any(word == str(size) or _NUMBERS.get(word) == size for word in words(label))


def _if_all(value: Stretch, cuts: list[Span], subject: Subject) -> list[Span]:
    rest = value.divided(sorted((cut.start - value.at, cut.end - value.at) for cut in cuts))
    return [] if any(subject.is_in(piece.text) for piece in rest) else cuts


def _clauses(text: Stretch) -> list[Stretch]:
    return text.divided([seam.span() for seam in _SEAM.finditer(text.shape)])


def _listed(value: Stretch, subject: Subject, label: str) -> list[Span]:
    if asides := _in_asides(value, subject):
        return asides
    if opening := [*_OPENS_LIST.finditer(value.shape)][-1:]:
        label, listed = value.text[: opening[0].end()], value.cut(opening[0].end()).trimmed()
        return _if_all(value, items_to_cut(listed, subject, label), subject)
    items = value.divided([joiner.span() for joiner in _JOINER.finditer(value.shape)])
    named = [place for place, item in enumerate(items) if subject.is_in(item.text)]
    if len(named) == len(items) or _LEANS.match(value.text):
        return []
    cuts = [_item(value, items, place, subject, label) for place in named]
    return list(filter(None, cuts)) if all(cuts) else []


def _item(value: Stretch, items: list[Stretch], place: int, subject: Subject, label: str) -> Span | None:
    """An item that is little but the topic's name, with a short item like it on either side."""
    item, is_last, is_list = items[place], place == len(items) - 1, bool(label)
    last_joiner = value.shape[items[-2].span.end - value.at : items[-1].at - value.at].strip()
    is_closed = last_joiner not in (",", ";", "、")  # by an "and", which shows it to be a list
    verb = _PREDICATE.match(value.text)
    if place == 0 and verb:
        item = _object_of(item, verb.end())
    elif not (is_list or verb or (len(items) > 2 and (place or all(map(_is_name, items))))):
        return None
    neighbours = items[max(place - 1, 1) : place] + items[place + 1 : place + 2]
    is_paired = is_closed and is_last
    is_free = is_list and place and not is_paired and len(items) > 2 and _is_item(item) and subject.opens(item.shape)
    if not (is_free or _is_bare(item, subject, is_paired)) or "/" in item.shape or not all(map(_is_item, neighbours)):
        return None
    if place == 0:
        is_one_of_many = _PLURAL.search(label) and not verb and all(map(_is_item, items[1:]))
        return item.span if is_one_of_many or _can_lead(item, items[1:], is_closed, bool(verb)) else None
    is_apposition = len(items) < 4 and not (is_closed or is_list or _is_name(item) == _is_name(items[place - 1]))
    is_split = place == 1 and not is_last and not (is_closed or is_list or verb or len(items) > 3 or _is_name(items[2]))
    return None if is_apposition or is_split or _BREAK.search(items[place - 1].shape) else item.span


def _can_lead(first: Stretch, others: list[Stretch], is_closed: bool, has_verb: bool) -> bool:
    """Whether the second item can take the first's place. In "Pet: Rex, a beagle" it only describes it."""
    is_word = [length_in_words(each.shape) == 1 for each in others]
    if len(others) > 1 and (is_closed or all(is_word)):
        return True
    if is_closed:  # the second of a pair may bring a verb or a phrase that belongs to both
        is_thing = others[0].shape.islower() and FILLERS.isdisjoint(words(others[0].shape)) and not has_verb
        return is_word[0] or others[0].shape.istitle() or is_thing
    if has_verb:
        return False
    return is_word[0] or (_is_name(first) == _is_name(others[0]) and words(others[0].text)[0] not in FILLERS)


def _is_bare(item: Stretch, subject: Subject, is_paired: bool) -> bool:
    """After an "and", words after the name may belong to both items: "tea and jam from the market"."""
    has_phrase = any(word in FILLERS and word not in _ARTICLES for word in subject.unnamed(item.shape))
    is_short = subject.size_beyond(item.shape) <= (0 if is_paired else _LONGEST_ITEM)
    return is_short and not has_phrase and _is_item(item) and _is_outside(item, subject)


def _is_item(item: Stretch) -> bool:
    """Neither a clause, nor words that go on about the item before."""
    leans = _LEANS.match(item.text) or _PREDICATE.match(item.text) or not _NEGATORS.isdisjoint(words(item.shape)[:1])
    leans = leans or item.shape.endswith(("—", "–"))  # it closes an aside that another dash opened
    is_short = (
        length_in_words(" ".join(word for word in words(item.shape) if word not in FILLERS and word.isalpha()))
        <= _LONGEST_NEIGHBOUR
    )
    return is_short and any(map(str.isalpha, item.text)) and not leans and not _BREAK.search(item.shape)


def _is_name(item: Stretch) -> bool:
    return not item.text[0].islower()


def _object_of(item: Stretch, start: int) -> Stretch:
    """In "Likes the kiln, chess and tea" the verb stays for the other items, and so does its preposition."""
    rest = item.cut(start).trimmed()
    first = rest.text.partition(" ")[0]
    rest = rest.cut(len(first)).trimmed() if first in FILLERS and first not in _ARTICLES else rest
    return rest if rest.text else item


def _is_outside(text: Stretch, subject: Subject) -> bool:
    return any(subject.is_in(piece.text) for piece in text.divided(_asides(text)))


def _in_asides(text: Stretch, subject: Subject) -> list[Span]:
    """For a topic that stands only in brackets: its item there, or a bracket that says nothing else."""
    if _is_outside(text, subject):
        return []
    cuts = []
    for start, end in _asides(text):
        inside = Stretch.of(text.text[start + 1 : end - 1], text.at + start + 1)
        if not subject.is_in(inside.text):
            continue
        found = items_to_cut(inside, subject, text.text[: start + 1])
        # A bracket that holds just the name may be another name for what precedes it.
        is_alias = subject.size_beyond(inside.text) == 0 and ":" not in inside.text
        if not found and (is_alias or not _is_all(inside, subject)):
            return []
        cuts += found or [text.cut(start, end).span]
    return cuts


def _is_all(aside: Stretch, subject: Subject) -> bool:
    label, colon, _ = aside.text.partition(": ")
    if colon and subject.is_title(label):
        return not _JOINER.search(aside.shape)
    longest = _LONGEST_IF_EARLY if subject.opens(aside.text) else _LONGEST_ASIDE
    return is_about(aside, subject) and subject.size_beyond(aside.text) <= longest


def _asides(item: Stretch) -> list[tuple[int, int]]:
    runs = (run.span() for run in re.finditer(f"{HIDDEN}++", item.shape))
    return [
        (start, end)
        for start, end in runs
        if _ASIDE.match(item.text, start)
        and item.text[end - 1] in ")）"
        and not set("()（）") & set(Stretch.of(item.text[start + 1 : end - 1]).shape)
    ]
