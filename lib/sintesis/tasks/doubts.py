"""Whether a user's words support what is claimed on them. A true quote can sit under a false claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import product
from typing import NamedTuple, Protocol

from sintesis.models.entailment import Chances
from sintesis.records.notices import Notice
from sintesis.records.notices.doubt import Doubt
from sintesis.records.notices.support import Support
from sintesis.text.claims import flipped
from sintesis.text.dates import relative_date
from sintesis.text.facts import changed
from sintesis.text.first_person import hypotheses
from sintesis.text.framing import clause_of, framing, is_negative, refusal_in, tells_of_change
from sintesis.text.gist import gist
from sintesis.text.particulars import Source, in_their_words, particulars
from sintesis.text.quoting import Setting
from sintesis.text.replies import takes_up
from sintesis.text.words import fold, one_line

# The model's chances, and the share of a claim's gist that the user wrote. Chosen on bench/claims/dev.txt.
_DOUBTFUL, _LIKELY, _SURE = 0.1, 0.5, 0.8
_MOSTLY_SAID = 0.6
_SHORT_CLAIM = 4  # words of gist
_SHORT_MESSAGE = 300  # characters

Pair = tuple[str, str]


class Judge(Protocol):
    def judge(self, pairs: Sequence[Pair]) -> list[Chances]:
        """Nothing, if it can't be had."""


class Cited(NamedTuple):
    """A quote in its message. `agent` is what the agent had just asked, and `aside` the rest of its turn."""

    setting: Setting
    message: str
    day: date
    agent: str = ""
    aside: str = ""

    @property
    def passage(self) -> str:
        """As much as the model can weigh: in a long message it loses the one sentence that matters."""
        is_short = len(self.message) <= _SHORT_MESSAGE and self.setting.sentence in self.message
        return self.message if is_short else self.setting.sentence


@dataclass(frozen=True)
class Claim:
    """`text` is to take the place of `old`, and either may be empty. `held` are other entries that it may draw on."""

    text: str
    cited: Sequence[Cited]
    old: str = ""
    held: Sequence[str] = ()


def doubts(claims: Sequence[Claim], model: Judge | None) -> list[list[Notice]]:
    """The Check lines of each claim. The model is asked once, about all of them."""
    cases = [_Case(claim) for claim in claims]
    pairs = [pair for case in cases for pair in case.questions] if model else []
    answers = dict(zip(pairs, model.judge(pairs), strict=False)) if model and pairs else {}
    return [case.doubts(answers) for case in cases]


class _Case:
    """One claim. Of a replacement only the facts that change are judged: `_gone` as they were, `_new` as they are."""

    def __init__(self, claim: Claim) -> None:
        self._claim, self._cited = claim, claim.cited
        changes = changed(claim.old, claim.text) if claim.old and claim.text else [(claim.old, claim.text)]
        self._gone = "; ".join(was for was, _ in changes if was)
        self._new = "; ".join(now for _, now in changes if now)
        sources = [Source(f"{c.message}\n{c.setting.sentence}\n{c.agent}", c.day) for c in claim.cited]
        self._particulars = particulars(self._new, [*sources, *map(Source, (claim.old, *claim.held))])
        self._fact = in_their_words(self._new, self._particulars) if self._new else self._gone
        self._sentences = " ".join(cited.setting.sentence for cited in claim.cited)
        self._typed = gist(" ".join(cited.passage for cited in claim.cited))
        self._asked = gist(" ".join(cited.agent for cited in claim.cited))

    @cached_property
    def questions(self) -> list[Pair]:
        """The model is fickle about wording, so it gets the claim in several, and the kindest answer counts."""
        if not self._cited or not self._fact or self._misread or self._is_reply:
            return []
        if self._new and fold(self._new).strip(" .") in {fold(c.setting.sentence).strip(" .") for c in self._cited}:
            return []  # a sentence follows from itself
        passages = " ".join(cited.passage for cited in self._cited)
        clauses = " ".join(clause_of(self._fact, cited.setting) for cited in self._cited)
        return list(dict.fromkeys(product((passages, clauses), hypotheses(self._fact))))

    def doubts(self, answers: Mapping[Pair, Chances]) -> list[Notice]:
        chances = max((answers[pair] for pair in self.questions if pair in answers), default=None)
        basis = self._misread or (self._unbacked(chances) if self._cited and self._fact else None)
        return [notice for notice in (basis, self._added(), self._undated()) if notice]

    @cached_property
    def _is_reply(self) -> bool:
        """Whether the agent's turn holds the substance, and the user's words only answer it."""
        wanted = gist(self._fact)
        return len(wanted & self._asked) > len(wanted & self._typed)

    @cached_property
    def _misread(self) -> Notice | None:
        """One quote that is the user's plain statement is enough."""
        found = [self._misreading(cited) for cited in self._cited]
        return found[0] if found and all(found) else None

    def _misreading(self, cited: Cited) -> Notice | None:
        if cited.setting.borrowed:
            return Support[cited.setting.borrowed.upper()]()
        wanted = gist(self._fact) - (gist(self._claim.old) if self._new else set())
        unasked = wanted & gist(cited.aside) - self._typed - self._asked
        if unasked and len(unasked) >= len(wanted & (self._typed | self._asked)):
            return Support.NOT_ASKED()
        if self._is_reply and not takes_up(cited.agent, cited.message):
            return Support.NOT_ANSWERED()
        if self._is_reply and not gist(self._fact) & self._typed:
            refusal = refusal_in(cited.message) if self._new and not is_negative(self._new + cited.agent) else None
            return Support.DENIAL(words=refusal) if refusal else None
        framed = framing(self._fact, cited.setting, ends=not self._new)
        return Support[framed.frame.name](words=one_line(framed.words, 60)) if framed else None

    def _unbacked(self, chances: Chances | None) -> Notice | None:
        fact = one_line(self._new or self._gone, 120)
        is_related = bool(gist(f"{self._fact} {self._gone}") & (self._typed | self._asked))
        if not self._new:
            if tells_of_change(self._sentences):
                return None
            if chances and chances.entails > _SURE and not is_negative(self._sentences):
                return Support.STILL_ENTAILED(fact=fact)
            return None if is_related else Support.NO_COMMON_WORD(fact=fact)
        if chances:
            return Support.NOT_ENTAILED(fact=fact) if self._model_doubts(chances) else None
        stated = " ".join(map(self._stated, self._cited))
        if flipped(self._new, stated) and not (is_negative(self._new) and is_negative(stated)):
            return Doubt.FLIPPED()
        return None if is_related or not gist(self._fact) else Support.NO_COMMON_WORD(fact=fact)

    def _stated(self, cited: Cited) -> str:
        """Where the agent had asked about the old value, an opening "no" denies that, and not the words after it."""
        sentence, stale = cited.setting.sentence, gist(self._gone) - gist(self._new)
        is_answer = stale & gist(cited.agent) and cited.message.startswith(sentence)
        return sentence.removeprefix(refusal_in(sentence) or "") if is_answer else sentence

    def _model_doubts(self, chances: Chances) -> bool:
        """It balks at any detail that is added, so it needs more against a long claim that is mostly the user's."""
        fresh = gist(self._fact) - gist(self._gone)
        is_mostly_said = len(fresh & self._typed) >= _MOSTLY_SAID * len(fresh)
        if self._gone and fresh:  # what stays of the old fact is not in the message, and the model can't know it
            return chances.entails < _DOUBTFUL and not is_mostly_said
        is_short = not self._gone and len(fresh) <= _SHORT_CLAIM
        return chances.entails < _DOUBTFUL and (is_short or not is_mostly_said or chances.contradicts > _LIKELY)

    def _added(self) -> Notice | None:
        """The model has no say here, since it lets a name or a number through in a sentence that is otherwise true."""
        extra = [each.text for each in self._particulars if each.as_said is None]
        wording = Doubt.NOT_SAID_OR_HELD if self._claim.old else Doubt.NOT_SAID
        return wording(particulars=one_line(", ".join(dict.fromkeys(extra)), 200)) if extra else None

    def _undated(self) -> Notice | None:
        relative = relative_date(self._new)
        is_new = relative and not any(relative in text for text in (self._claim.old, *self._claim.held))
        return Doubt.RELATIVE_DATE(words=relative) if is_new else None
