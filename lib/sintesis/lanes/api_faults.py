"""What a model server's refusal means, what mends it, and whether the prompt may be sent again."""

import math
import re
from dataclasses import dataclass

from sintesis.lanes.lane import MORE_ROOM, LaneError, Refused
from sintesis.records import DAY

CHECK_ADDRESS = "Check api.base_url in config.toml; it usually ends in /v1."
KEEP_KEY = "as api.key in config.toml, or as SINTESIS_API_KEY in Hermes's .env if you use Hermes"
OTHER_JUDGE = "Choose another model or lane. `sintesis digest` shows the messages that the prompt holds."

# Servers give one status to many causes, so their words decide. tests/test_api_faults.py has a reply for each.
_FILTERED = re.compile(r"content[ _](?:filter|policy|management policy)|requires moderation|was flagged", re.I)
_NO_CREDIT = re.compile(r"insufficient[ _](?:quota|credit|balance)|credit balance|key limit exceeded", re.I)
_BAD_KEY = re.compile(r"(?:valid|incorrect)[ _](?:x-)?api[ _-]key|api[ _]key[ _](?:not valid|invalid|expired)", re.I)
_NO_SCOPE = re.compile(r"missing scopes", re.I)
_OVER_ALLOWANCE = re.compile(r"request too large.{0,200}tokens per", re.I)
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum context|n_ctx|too many tokens|(?:prompt|input) is too long"
    r"|exceeds the maximum number of tokens",
    re.I,
)
_NO_MODEL = re.compile(
    r"(?:model|deployment).{0,200}(?:not[ _]?found|not exist)|(?:unknown|invalid|no such|not a valid) model", re.I
)
_BUSY = (408, 425, 429, 503, 529)  # turned away before any work was done
_BROKEN = (500, 502)


class Passing(LaneError):
    """A fault that may be gone on the next attempt."""


@dataclass(frozen=True)
class Fault:
    """A server's reply that holds no answer. `words` are fit to print, and `codes` are its names for the error."""

    status: int
    words: str
    codes: str = ""
    retry_after: float = 0

    @property
    def is_about_the_key(self) -> bool:
        """A key that only lacks the right to make this one request is still a good key."""
        return not self._says(_NO_SCOPE) and (self.status == 401 or (self.status < 500 and self._says(_BAD_KEY)))

    def explained(self, address: str, model: str, has_key: bool) -> LaneError:
        """A mend on the server's side shows only by trying: soon for a key or credit, daily for the prompt's size."""
        status = self.status
        said = f"(HTTP {status}: {self.words})" if self.words else f"(HTTP {status})"
        if 200 <= status < 300:
            return LaneError(f"{address} did not answer with a chat completion {said}.", CHECK_ADDRESS)
        if self._says(_FILTERED):
            return Refused(f"A content filter at {address} refused the prompt {said}.", OTHER_JUDGE)
        if status == 402 or self._says(_NO_CREDIT):
            return Refused(
                f"The account at {address} is out of credit {said}.", "Add credit, or raise the key's limit.", 0
            )
        if self.is_about_the_key or (status == 403 and not has_key):
            problem = "refused the API key" if has_key else "wants an API key, and none is set"
            return Refused(f"{address} {problem} {said}.", f"Keep a valid key {KEEP_KEY}.", 0)
        if status in (401, 403):
            remedy = f'Check that the key, the account and your region may chat with "{model}", or change api.model.'
            return Refused(f"{address} does not permit this request {said}.", remedy, 0)
        if self._says(_OVER_ALLOWANCE):
            return Refused(
                f"The prompt is larger than your account at {address} may send at once, so waiting won't help {said}.",
                "Lower digest.total_chars, choose another model, or have the account's limit raised.",
                DAY,
            )
        if status != 429 and self._says(_TOO_LONG):
            return Refused(f"The model's context is too small for the prompt {said}.", MORE_ROOM, DAY)
        if status == 413:
            remedy = "Lower digest.total_chars, or raise the server's limit on the size of a request."
            return Refused(f"The prompt is too large for {address} {said}.", remedy, DAY)
        if status in _BUSY:
            problem = "is limiting requests" if status == 429 else "is busy or unavailable"
            when = f"in {math.ceil(self.retry_after):,} seconds" if self.retry_after else "later"
            return Passing(f"{address} {problem} {said}.", f"Run again {when}.", self.retry_after)
        if status >= 500:  # the model may have read the prompt, and been paid for it
            kind = Passing if status in _BROKEN else LaneError
            return kind(f"{address} failed while it had the prompt {said}.", "Check the server, then run again.")
        if self._says(_NO_MODEL):
            remedy = "Set api.model to one that it has; `sintesis doctor --lane api` lists some."
            return Refused(f'{address} has no model "{model}" {said}.', remedy, 0)
        remedy = f"Mend what it names. {CHECK_ADDRESS}" if self.words else CHECK_ADDRESS
        return Refused(f"{address} turned the request down {said}.", remedy, DAY)

    def _says(self, cause: re.Pattern[str]) -> bool:
        return bool(cause.search(self.words) or cause.search(self.codes))
