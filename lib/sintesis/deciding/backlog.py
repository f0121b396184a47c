"""What becomes of undecided candidates when a new week is reported: they are carried over, or they lapse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from sintesis.deciding.dating import lapse_premature
from sintesis.deciding.sift import Settled, carry_over
from sintesis.records import DAY, Message, fingerprint
from sintesis.records.candidates import CARRIED_OVER, Candidate, Copy, Discarded, Evidence, Kind, Status
from sintesis.records.notices import Notice
from sintesis.records.notices.stale import Stale
from sintesis.records.notices.unsaid import Unsaid
from sintesis.state.candidates import Candidates
from sintesis.text.gist import gist
from sintesis.text.languages import word_set
from sintesis.text.personal import key_roots
from sintesis.text.replies import put_to_the_user
from sintesis.text.rewording import carried
from sintesis.text.words import FILLERS, covers, one_line, stem, stems, words
from sintesis.writing.plan import Planner

WEEKS = 8
_GIVING_UP = word_set("negators") | word_set("giving_up")
_PASSED_OVER = FILLERS | word_set("after_negator")


@dataclass
class Backlog:
    """Use it under the change lock."""

    candidates: Candidates
    planner: Planner
    known: Settled
    as_of: float
    lapsed: list[tuple[Candidate, Notice]] = field(default_factory=list)  # what the report has to tell

    def still_applying(self) -> list[Candidate]:
        """The undecided weekly candidates, on memory as it is now. Those that are too old or no longer apply lapse."""
        self.candidates.reopen_aged_after(self.as_of + DAY)
        lapse_premature(self.candidates, self.as_of)
        applying = []
        for candidate in self.candidates.having(Status.OPEN, Status.WAITING):
            current = self._on_current_entries(candidate) if candidate.category in CARRIED_OVER else None
            if current and self.known.obsolete(current):
                self.candidates.lapse([candidate])
            elif self.as_of - candidate.as_of >= WEEKS * 7 * DAY - DAY / 2:
                self.candidates.lapse_by_age([candidate], self.as_of)
                self.lapsed += (
                    [(candidate, Stale.TOO_OLD(weeks=WEEKS))] if current and candidate.kind is not Kind.DEMOTION else []
                )
            elif current:
                applying.append(self.known.with_copies(current))
        return applying

    def carry_over(
        self, fresh: Sequence[Candidate], overtaken: Mapping[int, Evidence]
    ) -> tuple[list[Candidate], list[Candidate]]:
        """The fresh candidates, and the undecided ones that come back beside them. Demotions are worked out anew."""
        undecided = [candidate for candidate in self.still_applying() if candidate.kind is not Kind.DEMOTION]
        renewed, left, superseded = carry_over(fresh, undecided)
        self._lapse(superseded, Stale.REPLACED())
        return renewed, self._not_overtaken(left, overtaken, renewed)

    def not_said_since(self, carried: Sequence[Candidate], messages: Sequence[Message]) -> list[Candidate]:
        """A claim that nothing supported lapses once a later message has half of its key words."""
        doubted = [candidate for candidate in carried if candidate.kind is Kind.UNSUPPORTED]
        said = [(m.time, gist(f"{put_to_the_user(m.agent)[0]} {m.text}")) for m in messages] if doubted else []
        met = [
            candidate
            for candidate in doubted
            for keys in [list(map(key_roots, candidate.outdated))]
            if any(time > candidate.as_of and 2 * len(k & roots) >= len(k) for k in keys for time, roots in said)
        ]
        self._lapse(met, Unsaid.SAID_SINCE())
        return [candidate for candidate in carried if candidate not in met]

    def renew_demotions(self, shown: Sequence[Candidate]) -> list[Candidate]:
        """One that is offered again keeps its stored row, so that a tick in either report counts. The others lapse."""
        undecided = self.candidates.having(Status.OPEN, Status.WAITING)
        earlier = {
            c.old.place: c for c in undecided if c.old and c.kind is Kind.DEMOTION and c.category in CARRIED_OVER
        }
        renewed = [
            replace(c, number=earlier.pop(c.old.place).number)
            if c.kind is Kind.DEMOTION and c.old and c.old.place in earlier
            else c
            for c in shown
        ]
        self.candidates.lapse(earlier.values())
        return renewed

    def _not_overtaken(
        self, undecided: Sequence[Candidate], by_model: Mapping[int, Evidence], later: Sequence[Candidate]
    ) -> list[Candidate]:
        """A model's word for it needs a later quote. Code needs a later candidate's quote to deny the fact."""
        quotes = [evidence for candidate in later if candidate.action != "none" for evidence in candidate.said]
        standing = []
        for candidate in undecided:
            since = max((evidence.time or 0 for evidence in candidate.said), default=0)
            own = stems(candidate.text) - stems(candidate.old.text if candidate.old else "")
            near = [
                e
                for e in quotes
                if (candidate.is_personal or e.project == candidate.owner.project)
                and candidate.said
                and (e.time or 0) > since
                and 2 * len(own & stems(e.quote)) >= len(own) > 0
            ]
            named = [e for e in filter(None, [by_model.get(candidate.number or 0)]) if (e.time or 0) > since]
            if denials := named + [e for e in near if own & _given_up(e.quote) - _given_up(candidate.text)]:
                self._lapse([candidate], Stale.OVERTAKEN(quote=one_line(denials[0].quote, 120)))
            else:
                doubts = [Stale.SAID_LATER(quote=one_line(evidence.quote, 120)) for evidence in near[-1:]]
                standing.append(replace(candidate, warnings=list(dict.fromkeys([*candidate.warnings, *doubts]))))
        return standing

    def _lapse(self, candidates: Sequence[Candidate], why: Notice) -> None:
        self.candidates.lapse(candidates)
        self.lapsed += [(candidate, why) for candidate in candidates]

    def told(self, offered: Sequence[Candidate]) -> list[Discarded]:
        """For the report. What it offers anew has not lapsed in the reader's eyes."""
        again = {(c.old and c.old.place, c.text) for c in offered}
        return [
            Discarded(c.category, one_line(c.text or (c.old.text if c.old else ""), 200), why, unsupported=False)
            for c, why in self.lapsed
            if (c.old and c.old.place, c.text) not in again
        ]

    def _on_current_entries(self, candidate: Candidate) -> Candidate:
        """Where another fact of its entry has been changed meanwhile, the same change to the entry as it is now."""
        if not candidate.old or not candidate.text:
            return candidate
        own, *copies = map(self._current, [Copy(candidate.old, candidate.text), *candidate.copies])
        places = [own, *copies, *(Copy(twin, candidate.text) for twin in candidate.twins)]
        left = [copy for copy in places if self.known.entry_at(copy.entry.place)]
        # The agent may make the change itself, and leave the copies behind.
        if left and own not in left and any(covers(entry.text, own.text) for entry in self.known.entries):
            own, copies = left[0], [copy for copy in copies if copy != left[0]]
        return replace(candidate, store=own.entry.store, old=own.entry, text=own.text, copies=copies)

    def _current(self, copy: Copy) -> Copy:
        texts = None if self.known.entry_at(copy.entry.place) else self.planner.reworded_since(copy.entry)
        entry = self.known.entry_at((copy.entry.store, fingerprint(texts[1]))) if texts else None
        text = carried(copy.entry.text, copy.text, entry.text) if entry else None
        return Copy(entry, text) if entry and text is not None else copy


def _given_up(text: str) -> set[str]:
    """The stems that come straight after a "not" or a "left"."""
    said = (word for word in words(text) if word in _GIVING_UP or word not in _PASSED_OVER)
    return {stem(word) for before, word in pairwise(said) if before in _GIVING_UP}
