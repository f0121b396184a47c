"""How a message hangs on the agent's turn before it, and which part of that turn it answers."""

import re
from enum import IntEnum

from sintesis.text.gist import roots
from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.spans import Span, segments
from sintesis.text.words import length_in_words, one_line, words

_BARE, _SHORT, _MIDDLING = 3, 12, 40  # words
_LONG = 400  # characters
_REACH = 1_500  # characters from a turn's end within which a question still stands open
_LONGEST_OPTION = 70
_CUT = "[…]"
_COURTESIES, _ACKNOWLEDGEMENTS = word_set("courtesies"), word_set("acknowledgements")
_TURNED = dict(pair.split(">") for pair in word_set("turned_round"))
_OFFER, _REFERS = cue("offers"), cue("refers_back")
_QUESTION_MARK = re.compile(r"[?？؟](?![\w=&.:])|？")
_OPTION = re.compile(r"\W{0,4}(?:\w+ )?(?:\d\d?|[A-Da-d])[.):]\**\s|[-*•]\s")
_CHOICES = re.compile(r"(?:\([^()]+ / [^()]+\)|[:：])\Z")
_OPENING = "|".join(any_of(name, r"\b") for name in ("answers", "refusals"))
_ANSWER = re.compile(rf"\W{{0,3}}(?:{_OPENING})|[👍👎✅❌]|#?\d\d?\b(?![.,:]\d)|[a-d](?:[.,)]|\Z)", re.IGNORECASE)
_OBJECTS = re.compile("|".join(any_of(name, r"\b") for name in ("refusals", "denies", "changes")), re.IGNORECASE)


class Need(IntEnum):
    """How much a message needs the turn."""

    NONE = 0
    MAYBE = 1
    ANSWER = 2  # it can't be read without


def need_of(turn: str, reply: str) -> Need:
    if not turn or ((said := words(reply[:_LONG])) and _COURTESIES.issuperset(said)):
        return Need.NONE
    length, opens = length_in_words(reply[:_LONG]), opens_as_answer(reply)
    is_short = length <= _SHORT and len(reply) < _LONG
    if _asking(turn):
        asks_back = reply.rstrip().endswith(("?", "？"))
        if opens or (is_short and not asks_back):
            return Need.ANSWER
        may_answer = is_short or (length <= _MIDDLING and len(reply) < _LONG and not asks_back)
        return Need.MAYBE if may_answer and takes_up(put_to_the_user(turn)[0], reply) else Need.NONE
    # An objection to what the agent merely stated: "not any more".
    objects = (opens and length <= _MIDDLING) or (is_short and _OBJECTS.search(reply))
    return Need.MAYBE if objects and not _ACKNOWLEDGEMENTS.issuperset(said) else Need.NONE


def opens_as_answer(reply: str) -> bool:
    return bool(_ANSWER.match(reply))


def takes_up(question: str, reply: str) -> bool:
    """Whether a reply shows any sign of answering, where it might as well have changed the subject."""
    is_bare = length_in_words(reply) <= _BARE
    return is_bare or opens_as_answer(reply) or bool(roots(question) & roots(reply) or _OBJECTS.search(reply))


def after_the_opening(reply: str) -> int:
    """Where a reply goes on after its "yes" or "sure"."""
    return found.end() if (found := _ANSWER.match(reply)) and found[0][-1].isalpha() else 0


def ending(turn: str, room: int) -> str:
    """The end of a turn, on one line. Where much follows its last question, the question is kept as well."""
    if len(line := one_line(turn)) <= room:
        return line
    spans, asking = segments(turn), _asking(turn)
    if asking and asking[-1] != spans[-1] and len(one_line(turn[asking[-1].start :])) > room - len(_CUT) - 1:
        question = _last(one_line(asking[-1].of(turn)), room // 2)
        return f"{question} {_listed(turn[asking[-1].end :], room - len(question) - 1)}"
    if asking and (listed := _listed(turn, room)).count(_CUT) > 1:
        return listed
    starts = (span.start for span in spans if len(turn) - span.start < 2 * room)
    whole = next((text for start in starts if len(text := f"{_CUT} {one_line(turn[start:])}") <= room), "")
    return whole if len(whole) > room // 2 else _last(line, room)


def put_to_the_user(turn: str) -> tuple[str, str]:
    """What a reply to the turn answers, and the turn's other words, to which a "yes" agrees in no way."""
    spans = segments(turn)
    if not (asking := [spans.index(span) for span in _asking(turn) if span in spans]):
        return turn, ""
    asked = {*asking, *range(asking[-1], len(spans))}  # options and reasons follow a question
    for index in asking:
        if _REFERS.search(spans[index].of(turn)) or length_in_words(spans[index].of(turn)) <= 2:
            asked.add(index - 1)
    if first := next((index for index, span in enumerate(spans) if _OPTION.match(turn, span.start)), None):
        asked.update(range(first, len(spans)))
    return (
        " ".join(span.of(turn) for index, span in enumerate(spans) if index in asked),
        " ".join(span.of(turn) for index, span in enumerate(spans) if index not in asked),
    )


def as_stated(turn: str) -> str:
    """The turn's question roughly as the user would state it, for a model that knows only their side."""
    asked = _QUESTION_MARK.sub(".", put_to_the_user(turn)[0])
    return re.sub(r"\w+", lambda word: _TURNED.get(word[0].lower(), word[0]), asked)


def _asking(turn: str) -> list[Span]:
    """The sentences near its end in which a turn asks or offers something."""
    start = max(len(turn) - _REACH, 0)
    if not (_QUESTION_MARK.search(turn, start) or _OFFER.search(turn, start) or _CHOICES.search(turn, start)):
        return []
    prose = [span for span in segments(turn) if span.kind != "code" and span.end > start]
    found = [span for span in prose if _QUESTION_MARK.search(span.of(turn))]
    found += [span for span in prose[-2:] if _OFFER.search(span.of(turn))]
    return sorted({*found, *(span for span in prose[-1:] if _CHOICES.search(turn, span.start))})


def _listed(text: str, room: int) -> str:
    """The end of a text. Its last numbered options keep their openings, since "2" means nothing without them."""
    lines = [line.strip() for line in text[-_REACH:].splitlines() if line.strip()]
    options = [index for index, line in enumerate(lines) if (mark := _OPTION.match(line)) and len(mark[0]) > 2]
    if not 2 <= len(options) <= 6 or len(one_line(" ".join(lines[options[0] :]))) <= room:
        return _last(one_line(text), room)
    end = _last(one_line(" ".join(lines[options[-1] + 1 :])), room // 3)
    each = min((room - len(end)) // len(options) - len(_CUT) - 2, _LONGEST_OPTION)
    if each < 20:
        return _last(one_line(text), room)
    heads = (one_line(lines[index], each).removesuffix("…") for index in options)
    return " ".join([*(f"{head} {_CUT}" for head in heads), end.removeprefix(f"{_CUT} ")]).strip()


def _last(line: str, room: int) -> str:
    if len(line) <= room:
        return line
    kept = line[len(line) - max(room - len(_CUT) - 1, 0) :]
    first, _, rest = kept.partition(" ")
    return f"{_CUT} {rest if rest and len(first) < 30 else kept}"[:room]
