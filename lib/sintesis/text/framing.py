"""How a sentence frames what a claim takes from it: as a what-if, a question, a denial, the past, someone else's."""

import re
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from sintesis.text.first_person import other_subject, past_tense_of
from sintesis.text.gist import roots
from sintesis.text.languages import any_of, cue
from sintesis.text.quoting import Setting
from sintesis.text.words import UNSPACED, sentences, words


class Frame(StrEnum):
    PRETENCE = "pretence"
    CONDITION = "condition"
    QUESTION = "question"
    DENIAL = "denial"
    HEARSAY = "hearsay"
    PAST = "past"
    PLAN = "plan"
    OTHER_PERSON = "other_person"
    ONE_OFF = "one_off"


class Framed(NamedTuple):
    """`words` are those of the sentence that set the frame."""

    frame: Frame
    words: str


_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_EDGE = r"\b"
_CLAUSE_END = re.compile(
    rf"[,;:.!?…](?=\s|$)|[，；：。！？—(\n]|\s[-–]\s|(?={any_of('opens_clause', _EDGE)})", re.IGNORECASE
)
# What sets each frame, and what shows that a claim has kept it.
_CUES = {
    Frame.CONDITION: (cue("supposes"), cue("keeps_condition")),
    Frame.DENIAL: (cue("denies"), cue("keeps_denial")),
    Frame.HEARSAY: (cue("hearsay"), cue("hearsay")),
    Frame.PAST: (cue("bygone"), cue("keeps_past")),
    Frame.PLAN: (cue("intends"), cue("keeps_plan")),
}
_PRETENDS, _WOULD, _NOW = cue("pretends"), cue("would"), cue("now")
_ASKS, _REQUESTS, _TAKEN_AS_GIVEN = cue("asks"), cue("requests"), cue("taken_as_given")
_SOMEONE, _PERSON, _SELF = cue("someone_else"), cue("persons"), cue("oneself")
_THIS_ONCE, _TODAY, _ALWAYS = cue("this_once"), cue("today"), cue("always")
_CHANGE, _REFUSAL = cue("changes"), cue("refusals")
_ENDINGS = (Frame.DENIAL, Frame.PAST, Frame.HEARSAY)
_PRETENCE_REACH = 300


def framing(claim: str, setting: Setting, ends: bool = False) -> Framed | None:
    """The first frame that the sentence puts around the claim's words, and that the claim leaves out.

    With `ends` the claim is that its words are no longer true, which a denial or the past agrees with.
    """
    sentence = setting.sentence
    start, first, last, end = _anchor(claim, setting)
    lead, clause = sentence[start:last], sentence[start:end]
    scene = setting.earlier[-_PRETENCE_REACH:] + sentence
    if (found := _PRETENDS.search(scene)) and not _PRETENDS.search(claim):
        return Framed(Frame.PRETENCE, found[0])
    for frame, (sets, keeps) in _CUES.items():
        found = sets.search(lead) or _reaching(frame, sentence[:start], clause)
        if found and not (ends and frame in _ENDINGS) and not (keeps.search(claim) or _repeats(claim, found[0])):
            return Framed(frame, found[0])
    if not ends and (past := past_tense_of(claim, clause)):
        return Framed(Frame.PAST, past)
    if _is_asked(sentence, start, first, end) and not _CUES[Frame.PLAN][1].search(claim):
        return Framed(Frame.QUESTION, "")
    if (found := _SOMEONE.search(lead)) and not (_SELF.search(lead, found.end()) or _names_someone(claim, found[0])):
        return Framed(Frame.OTHER_PERSON, found[0])
    if not ends and (subject := other_subject(claim, clause)):
        return Framed(Frame.OTHER_PERSON, subject)
    once = _THIS_ONCE.search(sentence) or (_ALWAYS.search(claim) and _TODAY.search(clause))
    if once and not ends and not _ALWAYS.search(sentence) and not _repeats(claim, once[0]):
        return Framed(Frame.ONE_OFF, once[0])
    return None


def clause_of(claim: str, setting: Setting) -> str:
    """The quote, from the start of the clause that the claim draws on to that clause's end."""
    start, _, _, end = _anchor(claim, setting)
    return setting.sentence[min(start, len(setting.before)) : max(end, len(setting.before + setting.quote))].strip()


def is_negative(text: str) -> bool:
    return bool(_CUES[Frame.DENIAL][1].search(text))


def refusal_in(reply: str) -> str | None:
    """The "no" that a reply opens with."""
    return found[0] if (found := _REFUSAL.match(reply)) else None


def tells_of_change(text: str) -> bool:
    """Whether it states, and doesn't just ask, that something has ended or is different."""
    return any(_CHANGE.search(each) and not _is_question(each.strip()) for each in sentences(text))


def _anchor(claim: str, setting: Setting) -> tuple[int, int, int, int]:
    """The quote's clause that the claim draws on most: its start, the stretch of it that is drawn on, and its end."""
    sentence, wanted = setting.sentence, roots(claim)
    opening, closing = len(setting.before), len(setting.before) + len(setting.quote)
    borders = sorted({0, len(sentence), *(end.end() for end in _CLAUSE_END.finditer(sentence))})
    ranked = []
    for start, end in pairwise(borders):
        first, last = max(start, opening), min(end, closing)
        if quoted := list(_WORD.finditer(sentence, first, last)):
            shared = [word for word in quoted if roots(word[0]) & wanted]
            ranked.append((len(shared), start, (shared or quoted)[0].start(), (shared or quoted)[-1].end(), end))
    return max(ranked, default=(0, 0, 0, closing, len(sentence)))[1:]


def _reaching(frame: Frame, earlier: str, clause: str) -> re.Match[str] | None:
    """A condition also frames the clause that says what would follow, and "back then," the clause after it."""
    if frame is Frame.CONDITION and _WOULD.search(clause):
        return _CUES[frame][0].search(earlier)
    if frame is Frame.PAST and len(words(earlier)) <= 5 and earlier.endswith((",", "，")) and not _NOW.search(clause):
        return _CUES[frame][0].search(earlier)
    return None


def _repeats(claim: str, phrase: str) -> bool:
    return bool(keys := roots(phrase)) and keys <= roots(claim)


def _is_asked(sentence: str, start: int, first: int, end: int) -> bool:
    """A question may take a fact as given ("for my rabbit Clover?"), or be an order ("could you always …?")."""
    clause = sentence[start:end].strip()
    given = any(found.start() <= first for found in _TAKEN_AS_GIVEN.finditer(sentence, start, end))
    is_owned = given and not re.match(rf"\W*{any_of('asks_whether')}\W+\w+\W*$", sentence[start:first], re.IGNORECASE)
    return _is_question(clause) and not is_owned and not _REQUESTS.search(clause)


def _is_question(clause: str) -> bool:
    return clause.endswith(("?", "？")) or bool(_ASKS.match(clause))


def _names_someone(claim: str, someone: str) -> bool:
    return bool(_PERSON.search(claim) or roots(someone) & roots(claim))
