"""Taking the topic out of a fact that lists it among other things, or names it only in an aside."""

import re
from itertools import takewhile

from sintesis.tasks.forget.names import names_to_cut
from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts.enclosures import HIDDEN, Stretch
from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.spans import Span
from sintesis.text.words import FILLERS, UNSPACED, is_unspaced, length_in_words, stems, words

_JOINT = rf"(?:{any_of('list_joints')}|{any_of('bare_list_joints')}|[&+/])"
_JOINER = re.compile(rf"[,;]\s++(?:{_JOINT}\s)?|\s{_JOINT}\s|[、，]|(?<=[{UNSPACED}]),")
_OPENS_LIST = re.compile(r":\s|：")
_OPENS_SUMMARY = re.compile(r":\s|：|\s[—–-]\s")
_ASIDE = re.compile(rf"(?:(?<=[\s{UNSPACED}])|(?=（))[(（]")
_PREDICATE = re.compile(rf"(?:{any_of('before_predicate')}\s){{0,3}}{any_of('predicates')}\b", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(rf"\s[—–]\s|,?\s{any_of('afterthoughts')}\s")
_SEAM = re.compile(rf"{_JOINER.pattern}|\s[—–]\s|\s(?:{any_of('but')}|{any_of('companions')})\s")
_NUMBERED = re.compile(r"\(?\d\d?[.)]\s")
_BINDS = cue("binds_a_pair")
_LEANS = re.compile(f"{cue('subordinators').pattern}|{cue('dependents').pattern}", re.IGNORECASE)
_ARTICLES = word_set("articles")
_NEGATORS = word_set("negators")
_LONGEST_NAME = 3
_LONGEST_ITEM = 6
_LONGEST_PAIRED_ITEM = 2  # more words beside an "and" may belong to both items: "tea and jam from the market"


def items_to_cut(value: Stretch, subject: Subject, is_list: bool) -> list[Span]:
    """Empty unless what is left would still read. `is_list` says that no verb leads up to the first item."""
    names = [] if _BINDS.search(value.shape) else names_to_cut(value, subject)
    return _listed(value, subject, is_list) or names or _afterthought(value, subject)


def _listed(value: Stretch, subject: Subject, is_list: bool) -> list[Span]:
    if opening := [*_OPENS_LIST.finditer(value.shape)][-1:]:
        return _after(value, opening[0].end(), subject)
    items = _items(value)
    cuts: list[Span] = []
    for place, item in enumerate(items):
        if not subject.is_in(item.text):
            continue
        found = _in_asides(item, subject) or (_afterthought(item, subject, is_item=True) if place else [])
        if not (found := found or _whole_item(value, items, place, subject, is_list)):
            return []
        cuts += found
    return [] if all(item.span in cuts for item in items) else cuts


def summary_items(summary: Stretch, subject: Subject) -> list[Span]:
    """A title or description is a list more often than a sentence, so any of its items can go."""
    opening = _OPENS_SUMMARY.search(summary.shape)
    items = _items(summary.cut(opening.end() if opening else 0))
    cuts = [span for item in items if subject.is_in(item.text) for span in _in_asides(item, subject) or [item.span]]
    if opening and all(item.span in cuts for item in items):
        return [summary.cut(opening.start()).span]
    return cuts


def other_items(text: str, subject: Subject) -> list[str]:
    """What a cut says beside the topic: its other items and clauses, and any that says much more than the name."""
    whole = Stretch.of(text)
    if _asides(Stretch.of(f" {text}")) == [(1, len(text) + 1)]:
        whole = Stretch.of(text[1:-1])
    items = whole.divided([seam.span() for seam in _SEAM.finditer(whole.shape)])
    items = items if any(subject.is_in(item.text) for item in items) else [whole]
    return [item.text for item in items if _says_more(item, subject)]


def _says_more(item: Stretch, subject: Subject) -> bool:
    size = length_in_words(" ".join(subject.beyond(item.text)))
    return size > _LONGEST_ITEM and not _opening_name(item, subject) if subject.is_in(item.text) else size > 0


def _items(text: Stretch) -> list[Stretch]:
    return text.divided([joiner.span() for joiner in _JOINER.finditer(text.shape)])


def _after(value: Stretch, start: int, subject: Subject) -> list[Span]:
    return [] if subject.is_in(value.text[:start]) else _listed(value.cut(start).trimmed(), subject, True)


def _in_asides(item: Stretch, subject: Subject) -> list[Span]:
    """A bracket that holds just the topic is another name for what precedes it, so more than the bracket must go."""
    asides = _asides(item)
    if not asides or any(subject.is_in(piece.text) for piece in item.divided(asides)):
        return []
    cuts = []
    for start, end in asides:
        inside = Stretch.of(item.text[start + 1 : end - 1], item.at + start + 1)
        if subject.is_in(inside.text):
            if len(_items(inside)) == 1 and (names := names_to_cut(inside, subject)):
                cuts += names
                continue
            follows_a_name = HIDDEN not in item.shape[:start] and length_in_words(item.shape[:start]) <= _LONGEST_NAME
            if follows_a_name and len(subject.beyond(inside.text)) <= 1 and len(_items(inside)) == 1:
                return []
            cuts += _listed(inside, subject, is_list=True) or [item.cut(start, end).span]
    return cuts


def _asides(item: Stretch) -> list[tuple[int, int]]:
    runs = (run.span() for run in re.finditer(f"{HIDDEN}++", item.shape))
    return [
        (start, end)
        for start, end in runs
        if _ASIDE.match(item.text, start)
        and item.text[end - 1] in ")）"
        and not set("()（）") & set(Stretch.of(item.text[start + 1 : end - 1]).shape)
    ]


def _whole_item(value: Stretch, items: list[Stretch], place: int, subject: Subject, is_list: bool) -> list[Span]:
    item, following = items[place], items[place + 1 : place + 2]
    if item.shape.endswith(("—", "–")):  # it closes an aside that another dash opened
        return []
    if len(items) < 2 or _BINDS.search(value.shape) or (following and _leans(following[0], is_list)):
        return []
    last_joiner = value.shape[items[-2].span.end - value.at : items[-1].at - value.at].strip()
    is_closed = last_joiner not in (",", ";", "，")  # by an "and", which shows it to be a list
    is_apposition = len(items) == 3 and place == 1 and not is_closed and not is_list
    name = _opening_name(item, subject)
    if place and is_closed and name == item.span:
        return [name]
    if place and name and last_joiner == "+" and not following and subject.beyond(item.shape)[_LONGEST_PAIRED_ITEM:]:
        return [Span(items[-2].span.end, name.end)]
    if place and not following and last_joiner == "，" and subject.opens(item.text) and not _LEANS.match(value.text):
        return [item.span]  # a clause of its own, with the topic as its subject
    extra = length_in_words(" ".join(subject.beyond(item.shape)))
    gap = value.shape[item.span.end - value.at : following[0].at - value.at].strip() if following else last_joiner
    is_paired = gap[0] not in ",;，、" or (is_closed and not following)
    if extra > (_LONGEST_PAIRED_ITEM if is_paired else _LONGEST_ITEM) or _LEANS.match(items[0].text):
        return []
    has_clauses = any(length_in_words(each.shape) > _LONGEST_ITEM for each in items[1:] if each is not item)
    if is_apposition or (has_clauses and not (is_list and len(items) > 2)):
        return []
    if place == 0 and _NUMBERED.match(item.text):
        return []
    if is_list or (len(items) > 2 and all(each.text[0].isupper() for each in items) and name):
        return [] if place == 0 and not is_closed and _describes(items[1]) else [item.span]
    has_verb = bool(_PREDICATE.match(value.text))
    if place == 0:
        is_parallel = len(items) > 2 or length_in_words(items[1].shape) <= 1 or items[1].shape.istitle()
        return _object_of(item, subject) if has_verb and is_closed and is_parallel else []
    return [item.span] if has_verb or len(items) > 2 else []


def _opening_name(item: Stretch, subject: Subject) -> Span | None:
    """The topic's words, if the item opens with them."""
    own = list(takewhile(lambda word: not subject.beyond(word[0]), re.finditer(r"\S++", item.shape)))
    while own and words(own[-1][0]) and FILLERS.issuperset(words(own[-1][0])):
        own.pop()
    name = item.cut(0, own[-1].end() if own else 0)
    return name.span if subject.is_in(name.text) else None


def _afterthought(value: Stretch, subject: Subject, is_item: bool = False) -> list[Span]:
    """The end of "Likes tea — mostly from the kiln café" or "Prefers pens instead of the kiln timer"."""
    heads = (value.cut(0, joiner.start()) for joiner in _AFTERTHOUGHT.finditer(value.shape))
    has_verb = bool(_PREDICATE.match(value.text))
    whole = [head for head in heads if not subject.is_in(head.text) and len(stems(head.shape)) > has_verb]
    free = [head for head in whole if has_verb or is_item or _is_clause(head)]
    return [Span(head.span.end, value.span.end) for head in free[-1:]]


def _is_clause(text: Stretch) -> bool:
    """A run of plain words, rather than the name or path that a dash goes on to explain."""
    return (
        text.shape[0] != HIDDEN and len(words(text.shape)) > _LONGEST_NAME and not FILLERS.isdisjoint(words(text.shape))
    )


def _leans(item: Stretch, is_list: bool) -> bool:
    """Whether an item goes on about the one before."""
    is_clause = _LEANS.match(item.text) or (not is_list and _PREDICATE.match(item.text))
    return bool(is_clause) or not _NEGATORS.isdisjoint(words(item.shape)[:1])


def _describes(item: Stretch) -> bool:
    """In "Pet: Rex, a beagle" the second item is no pet of its own."""
    return item.text[0].isdigit() or (item.text.split()[0] in FILLERS and not is_unspaced(item.text))


def _object_of(item: Stretch, subject: Subject) -> list[Span]:
    """In "Likes the kiln, chess and tea" the verb stays for the other items."""
    verb = _PREDICATE.match(item.text)
    rest = item.cut(verb.end() if verb else 0).trimmed()
    first = rest.text.partition(" ")[0]
    if first in FILLERS and first not in _ARTICLES:  # a preposition
        rest = rest.cut(len(first)).trimmed()
    return [rest.span] if subject.is_in(rest.text) and not subject.beyond(rest.shape) else []
