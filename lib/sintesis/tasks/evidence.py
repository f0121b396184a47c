"""Giving each quote of a candidate its sentence, and the candidate its Check lines."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

from sintesis.models.entailment import MODEL, Chances, Entailment
from sintesis.models.hub import Unavailable
from sintesis.records import Message
from sintesis.records.candidates import Candidate, Evidence
from sintesis.records.notices.support import Support
from sintesis.tasks.doubts import Cited, Claim, Pair, doubts
from sintesis.text.gist import gist
from sintesis.text.quoting import setting_of
from sintesis.text.replies import Need, need_of, put_to_the_user
from sintesis.text.words import one_line


class EvidenceCheck:
    """`messages` are those that the prompts showed. The model is never fetched here, and loaded only if needed."""

    def __init__(self, messages: Iterable[Message], zone: tzinfo, use_model: bool = False) -> None:
        self._zone = zone
        self._model = _ModelIfPresent() if use_model else None
        # A message that is longer than a prompt was shown in several pieces.
        self._pieces: dict[tuple[object, ...], list[Message]] = defaultdict(list)
        for message in dict.fromkeys(messages):
            self._pieces[message.origin, message.id, message.session, message.time].append(message)

    def applied(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Pass all at once: each call that needs the model costs a second or more."""
        cited = {evidence: self._cited(evidence) for candidate in candidates for evidence in candidate.said}
        claims = [_claim(candidate, [cited[evidence] for evidence in candidate.said]) for candidate in candidates]
        found = doubts(claims, self._model)
        if self._model and self._model.problem:
            next(lines for lines, claim in zip(found, claims, strict=True) if claim.cited).append(
                Support.MODEL_UNUSABLE(why=self._model.problem)
            )
        return [
            replace(
                candidate,
                evidence=[
                    _placed(each, cited[each], candidate) if each in cited else each for each in candidate.evidence
                ],
                warnings=[*candidate.warnings, *lines],
            )
            for candidate, lines in zip(candidates, found, strict=True)
        ]

    def _cited(self, evidence: Evidence) -> Cited:
        """A cut may have taken away the "if" before a quote, or the words that mark it as pasted."""
        pieces = self._pieces[evidence.origin, evidence.message_id, evidence.session, evidence.time]
        shown, whole = " ".join(piece.text for piece in pieces), pieces[0].whole
        setting = setting_of(evidence.quote, whole if evidence.quote in whole else shown)
        day = datetime.fromtimestamp(pieces[0].time, self._zone).date()
        return Cited(setting, shown, day, *put_to_the_user(pieces[0].agent))


def _claim(candidate: Candidate, cited: list[Cited]) -> Claim:
    if candidate.action == "none":
        return Claim("", [])
    held = [entry.text for entry in (*candidate.also, *candidate.witnesses)]
    return Claim(candidate.text, cited, candidate.old.text if candidate.old else "", held)


def _placed(evidence: Evidence, cited: Cited, candidate: Candidate) -> Evidence:
    """A reply is shown whole, under the agent's turn. Words that stand by themselves need neither."""
    placed = replace(evidence, sentence=cited.setting.abridged, borrowed=cited.setting.borrowed)
    about = gist(f"{candidate.text} {candidate.old.text if candidate.old else ''}")
    if need_of(evidence.agent, cited.message) is Need.ANSWER or about & gist(evidence.agent) - gist(cited.message):
        return replace(placed, sentence=one_line(cited.passage, 600))
    return replace(placed, agent=evidence.agent if evidence.quote == cited.message.strip() else "")


class _ModelIfPresent:
    problem = ""

    def judge(self, pairs: Sequence[Pair]) -> list[Chances]:
        try:
            return Entailment(folder).judge(pairs) if (folder := MODEL.cached()) else []
        except Unavailable as error:
            self.problem = error.why
            return []
