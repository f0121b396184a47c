"""The lane whose model is a small classifier on this machine."""

import json
from contextlib import suppress
from functools import cached_property

from safetensors import SafetensorError

from sintesis import limits
from sintesis.lanes.lane import Job, Lane
from sintesis.lanes.local import hub
from sintesis.lanes.local.audit import audit
from sintesis.lanes.local.correction import Candidate
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.lexical import LexicalJudge
from sintesis.lanes.local.pretrained import PretrainedJudge
from sintesis.lanes.local.propose import propose
from sintesis.models import entailment
from sintesis.records import Check, TaskName
from sintesis.records.notices import Notice
from sintesis.records.notices.local import Local
from sintesis.textfile import read_text, write_atomically
from sintesis.translation import Phrase

_ANSWER_FILE = "local-answer.json"
_TURNED_OFF = "local.pretrained is off"
_NOT_FETCHED = "it is not on this machine"


class LocalLane(Lane):
    _weaker_because: str | None = None

    def doctor(self) -> list[Check]:
        name = "local model"
        if not self.settings.local.pretrained:
            return [Check(name, True, f"the weaker built-in one, since {_TURNED_OFF}")]
        if hub.cached():
            return [Check(name, True, hub.MODEL)]
        return [Check(name, True, f"{hub.MODEL} (480 MB) is fetched by a run; until then a weaker one stands in")]

    def submit(self, job: Job) -> str:
        answer = {"token": job.token, "candidates": self._candidates(job)}
        write_atomically(job.folder / _ANSWER_FILE, json.dumps(answer))
        return job.token

    def poll(self, job: Job, ticket: str | None) -> str:
        # Nothing was sent anywhere, so work that was interrupted can simply be done again.
        if not (job.folder / _ANSWER_FILE).exists():
            self.submit(job)
        return read_text(job.folder / _ANSWER_FILE, limits.ANSWER_BYTES)

    def caveat(self) -> Notice:
        why = self._weaker_because
        if why is None:
            why = _TURNED_OFF if not self.settings.local.pretrained else "" if hub.cached() else _NOT_FETCHED
        return Local.WEAKER(why=why) if why else Local.MISSES()

    def _candidates(self, job: Job) -> list[Candidate]:
        judge = self._judge
        if job.task is not TaskName.AUDIT:
            return propose(job.digest, judge)
        if self.settings.checks.model and self.settings.local.pretrained and (folder := entailment.MODEL.cached()):
            with suppress(hub.Unavailable):
                return audit(job.digest, judge, entailment.Entailment(folder))
        return audit(job.digest, judge, None)

    @cached_property
    def _judge(self) -> Judge:
        self._weaker_because = _TURNED_OFF
        if self.settings.local.pretrained:
            try:
                judge = PretrainedJudge(hub.fetch())
            except hub.Unavailable as error:
                self._weaker_because = error.why
            except (OSError, RuntimeError, SafetensorError):
                self._weaker_because = Phrase(
                    "its files are damaged (`hf cache rm model/{name}` clears them)", name=hub.MODEL
                )
            else:
                self._weaker_because = ""
                self._fetch_checking_model()
                return judge
        return LexicalJudge()

    def _fetch_checking_model(self) -> None:
        """Every lane's Check lines use it once it is here, and do without it until then."""
        if self.settings.checks.model:
            with suppress(hub.Unavailable):
                entailment.MODEL.fetch()
