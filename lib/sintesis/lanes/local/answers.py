"""A short reply to the agent's question, read as the choice that it makes."""

import re
from collections.abc import Iterator, Sequence

from sintesis.lanes.local.held import Held
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.mentions import is_asserted
from sintesis.lanes.local.stance import Stance
from sintesis.lanes.local.statements import Statement
from sintesis.lanes.local.values import particulars_in, swaps
from sintesis.records import Message
from sintesis.text.framing import is_negative, refusal_in
from sintesis.text.languages import cue
from sintesis.text.replies import need_of, put_to_the_user
from sintesis.text.words import length_in_words, sentences

_OR, _FIRST, _LAST = cue("either_or"), cue("first_option"), cue("last_option")
_AGREES, _LASTING, _DENIES, _BUT = cue("agrees"), cue("lasting"), cue("denies"), cue("but")
_OPENING = re.compile(r"[^,.;!?]*")
_STILL, _ALWAYS, _NOW, _FOR_GOOD = map(cue, ("still", "always", "is_now", "for_good"))
_PASSING = re.compile(f"{cue('this_once').pattern}|{cue('passing').pattern}", re.IGNORECASE)
_LONGEST_REPLY = 12  # words
_SURENESS, _MOSTLY = 0.5, 0.6


def answered(facts: Sequence[Held], messages: Sequence[Message], judge: Judge) -> Iterator[Stance]:
    """Each reply that agrees, for good, to a new value for just one fact, or says that one no longer holds."""
    for message in messages:
        if not need_of(message.agent, message.text):
            continue
        question = sentences(put_to_the_user(message.agent)[0], at_semicolons=False)[-1].strip()
        is_denial = bool(_STILL.search(question) and not _OR.search(question) and _is_plain_no(message.text, question))
        chosen, passed_over = (f"{question} {message.text}", "") if is_denial else _choice(question, message.text)
        if not chosen and _brings_value(question, message):
            chosen, passed_over = message.text, question
        if not chosen:
            continue
        [reading], asked = judge.read([chosen]), key_words(message.agent)
        statement = Statement(message, 0, message.agent, chosen, reading, 1.0, True, passed_over)
        fits = {
            fact: len(asked & key_words(fact.entry.text))
            for fact in facts
            if _is_meant(fact, asked)
            and message.time >= (fact.entry.since or 0)
            and (_asks_about(question, fact) if is_denial else swaps(fact.said, fact.label, statement))
        }
        best = [fact for fact, fit in fits.items() if fit == max(fits.values())]
        if len(best) == 1:
            yield Stance(best[0], statement, _SURENESS)


def _is_meant(fact: Held, asked: set[str]) -> bool:
    """One word in common will do only if it is a name of the fact's, or the subject that opens it."""
    shared = asked & key_words(fact.said)
    return len(shared) > 1 or bool(shared & (fact.names | key_words(" ".join(fact.said.split()[:2]))))


def _brings_value(question: str, message: Message) -> bool:
    """Whether the reply may hold a lasting value of its own: "it's 7:30 now", or "7:30" to "when, from now on?"."""
    reply = message.text
    is_lasting = _NOW.search(reply) or _FOR_GOOD.search(f"{question} {reply}")
    is_short = length_in_words(reply) <= _LONGEST_REPLY
    return bool(is_lasting and is_short and particulars_in(reply)) and is_asserted(reply, message)


def _is_plain_no(reply: str, question: str) -> bool:
    """To "still no dairy?" a "no" may as well agree."""
    return bool(refusal_in(reply) or _DENIES.match(reply)) and not is_negative(question) and not _STILL.search(reply)


def _asks_about(question: str, fact: Held) -> bool:
    """Whether the question is little more than the fact: "Still at Acme?", but not "Is the Acme site still down?"."""
    asked = key_words(_STILL.sub("", question))
    return bool(asked) and not fact.is_denial and len(asked & key_words(fact.text)) > _MOSTLY * len(asked)


def _choice(question: str, reply: str) -> tuple[str, str]:
    """The agent's words that the reply makes its own, if they are meant to last, and those that it passes over."""
    options, opening = [option.strip() for option in _OR.split(question)], _OPENING.findall(reply)[0]
    if refusal_in(reply) or _DENIES.search(opening) or _BUT.search(reply) or len(options) > 2:
        return "", ""
    if len(options) == 1:
        picked = options if _AGREES.match(opening) else []
    else:
        picked = [option for option, word in zip(options, (_FIRST, _LAST), strict=True) if word.search(opening)]
        picked = picked or [option for option in options if key_words(option) & key_words(opening)]
    stem = question if len(options) == 1 or not any(map(_PASSING.search, options)) else ""
    if len(picked) != 1 or not any(cue.search(f"{stem} {picked[0]} {reply}") for cue in (_FOR_GOOD, _ALWAYS, _NOW)):
        return "", ""
    # In "at 04:30 just tomorrow, or from now on?" the value stands in the other option.
    if not key_words(_LASTING.sub("", picked[0])) and not particulars_in(picked[0]):
        return question, ""
    return picked[0], "".join(option for option in options if option not in picked)
