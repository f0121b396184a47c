"""A run's prompts on their way through a lane: each is sent exactly once, and its answer is kept."""

import secrets
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sintesis.errors import SintesisError
from sintesis.lanes import OpenLane
from sintesis.lanes.answer import UnreadableAnswer, read_answer
from sintesis.lanes.lane import MORE_ROOM, PROMPT_FILE, Job, LaneError, Refused
from sintesis.records import LaneName, fingerprint
from sintesis.render.prompt import Templates
from sintesis.secrets.redactor import Redactor
from sintesis.settings.schema import Settings
from sintesis.state.runs import Failure, Part, Run, Runs
from sintesis.tasks.doctor import check_lane, insist
from sintesis.tasks.task import Round
from sintesis.textfile import write_atomically

# Nothing that reads as another character, and no 4: an agent's cron may take "429" in our output for an HTTP error.
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "2356789"
_CONSONANTS, _VOWELS = "bdfgkmnprstvz", "aeiou"


def _random(firsts: str, seconds: str, pairs: int) -> str:
    return "".join(secrets.choice(firsts) + secrets.choice(seconds) for _ in range(pairs))


def settings_mark(settings: Settings) -> str:
    """It changes with the lane, the server, the model or the size of a prompt. No key goes into it."""
    return fingerprint(settings.model_dump_json(include={"lane", "api", "digest"}))


@dataclass(frozen=True)
class Jobs:
    """Call its methods under the run lock."""

    runs: Runs
    folder: Path
    lane: OpenLane
    templates: Templates
    redactor: Redactor
    may_send: Callable[[Run], bool] = lambda _: True  # asked before each prompt; a no leaves it for later

    def write_prompts(self, run: Run, asked: Round) -> Run:
        """The run with a part for each prompt. A template that fails leaves no file."""
        digests, name, prompts = asked.material.digests, asked.template or run.kind, {}
        for number, digest in enumerate(digests, 1):
            token, word = _random(_LETTERS, _DIGITS, 3), _random(_CONSONANTS, _VOWELS, 4)
            prompt = self.templates.render(name, digest, token, word, part=number, parts=len(digests), **asked.context)
            prompts[Part(token, check_word=word if word in prompt else "")] = prompt
        for part, prompt in prompts.items():
            (self.folder / part.token).mkdir(parents=True, mode=0o700)
            write_atomically(self.folder / part.token / PROMPT_FILE, prompt)
        return replace(run, parts=[*run.parts, *prompts])

    def prompts(self, run: Run) -> list[Path]:
        return [self.folder / part.token / PROMPT_FILE for part in run.unanswered]

    def advance(self, run: Run) -> Run:
        """One prompt at a time, since a browser has one owner."""
        for part in run.unanswered:
            lane, job = self.lane(run.lane), self._job(run, part)
            if not part.submitted:
                if not self.may_send(run):
                    break
                insist(check_lane(self.lane, run.lane))
                part = replace(part, submitted=True)
                self.runs.save(run.with_part(part))
                part = replace(part, ticket=lane.submit(job))
                run = self.runs.save(run.with_part(part))
            if (text := lane.poll(job, part.ticket)) is None:
                break
            answer = self._checked(text, [part.token], job.folder, part.check_word if lane.needs_check_word else "")
            run = self.runs.save(run.with_part(replace(part, answer=answer)))
        return run

    def retry(self, run: Run, lane: LaneName) -> Run:
        """Queue it anew with the same prompts and tokens, so that an answer fetched by hand meanwhile still counts."""
        self._stop(run)
        for part, prompt in zip(run.unanswered, self.prompts(run), strict=True):
            attempt = prompt.parent / "earlier-attempt"
            shutil.rmtree(attempt, ignore_errors=True)
            for left in [path for path in prompt.parent.glob("*") if path != prompt]:
                attempt.mkdir(exist_ok=True)
                left.rename(attempt / left.name)
            run = run.with_part(Part(part.token, check_word=part.check_word))
        return self.runs.save(replace(run, status="queued", lane=lane, failure=None, retried=time.time()))

    def take_pasted(self, text: str) -> Run:
        """The answer's token tells which prompt it is for. A bad one changes nothing, so another can follow."""
        runs = sorted(self.runs.find(None, "queued", "failed"), key=lambda run: run.status != "queued")
        if not runs:
            raise SintesisError("No run is waiting for an answer.", "Start one with `sintesis run --lane manual`.")
        tokens = {part.token: (run, part) for run in runs for part in run.parts}
        answer = self._checked(text, list(tokens), self.folder / (runs[0].unanswered or runs[0].parts)[0].token)
        run, part = tokens[answer["token"]]
        self._stop(run, part)
        run = run.with_part(replace(part, answer=answer))
        if run.status == "failed":  # what is left of a failed run is finished by hand too
            run = replace(run, status="queued", lane=LaneName.MANUAL, failure=None)
        return self.runs.save(run)

    def cancel(self, run: Run) -> None:
        self._stop(run)
        self.runs.save(replace(run, status="cancelled"))

    def fail(self, run: Run, error: SintesisError) -> SintesisError:
        """Store the failure, and return the error to raise."""
        was_sent = any(part.submitted for part in run.unanswered)
        wait = error.retry_after if isinstance(error, LaneError) else None if was_sent else 0
        prompts = self.prompts(run)
        first = "".join(map(str, prompts[:1])) + (f" (the first of {len(prompts)} prompts)" if prompts[1:] else "")
        remedy = (
            f"{error.remedy}\nNothing is consumed. To finish by hand, paste {first} "
            "into a chat and run `sintesis poll --answer FILE`; or run it again, on any lane."
        )
        retry_at = None if wait is None else time.time() + wait
        failure = self.redactor.throughout(Failure(error.problem, remedy, retry_at, is_limit=bool(wait)))
        if isinstance(error, Refused):
            failure = replace(failure, is_limit=False, refused_under=settings_mark(self.lane(run.lane).settings))
        self.runs.save(replace(run, status="failed", failure=failure, attempts=run.attempts + 1))
        return SintesisError(failure.problem, failure.remedy)

    def _checked(self, text: str, tokens: list[str], folder: Path, check_word: str = "") -> dict[str, Any]:
        """The check word counts wherever the text has it, since only the start of the prompt could have told it."""
        try:
            answer = read_answer(text)
        except UnreadableAnswer as error:
            problem, remedy = error.problem, error.remedy
        else:
            remedy = "Give the model the whole prompt, or lower total_chars. Then run `sintesis poll --answer FILE`."
            if answer["token"] == "...":  # the example in our own prompt
                problem = "That is the prompt, or a copy of its example, and not an answer."
            elif answer["token"] not in tokens:
                problem = "The answer doesn't carry this run's token: it is for another run, or the prompt was cut off."
            elif check_word not in text.lower():
                problem = (
                    "The answer doesn't repeat the check word that opens the prompt. Either the prompt's start, which "
                    "holds your memory, was dropped to fit the model's context, or the model ignores instructions."
                )
                remedy = MORE_ROOM
            else:
                return self.redactor.throughout(answer)
        folder.mkdir(parents=True, exist_ok=True)
        kept = folder / f"refused-answer-{len(list(folder.glob('refused-answer-*'))) + 1}.txt"
        write_atomically(kept, self.redactor(text).encode(errors="replace"))
        raise LaneError(f"{problem} It is kept in {kept}", remedy)

    def _stop(self, run: Run, only: Part | None = None) -> None:
        for part in [only] if only else run.unanswered:
            if part.submitted and part.answer is None:
                self.lane(run.lane).cancel(self._job(run, part))

    def _job(self, run: Run, part: Part) -> Job:
        position = [each.token for each in run.parts].index(part.token)
        return Job(part.token, self.folder / part.token, self.runs.material(run).digests[position], run.kind)
