"""Talking to an OpenAI-compatible server: retries, and a plain message for each way in which it fails."""

import ipaddress
import json
import math
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from sintesis import limits
from sintesis.lanes.answer import repair_request
from sintesis.lanes.lane import LaneError
from sintesis.secrets.redact import MARK, redact
from sintesis.settings.schema import ApiSettings
from sintesis.text.words import one_line

Turn = dict[str, str]

_ATTEMPTS = 4
_BACKOFF = wait_exponential(multiplier=0.5)
_LONGEST_WAIT_SECONDS = 60
_CONNECT_SECONDS = 15
_RESPONSE_BYTES = 8 * limits.ANSWER_BYTES  # JSON escapes and a model's reasoning come on top of the answer
_QUOTED_CHARS = 300
_SHORTEST_KEY = 8  # local servers take any word as a key, and an answer may well hold that word
_PASSING = (408, 425, 429, 500, 502, 503, 504, 529)
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum context|n_ctx|too many tokens|(?:prompt|input) is too long", re.I
)
_NO_MODEL = re.compile(r"model.{0,200}(?:not[ _]found|not exist)|(?:unknown|invalid|no such|not a valid) model", re.I)
_CHECK_ADDRESS = "Check api.base_url in config.toml; it usually ends in /v1."
_MORE_ROOM = (
    "Give the model a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH=32768), choose another model, "
    "or lower digest.total_chars."
)


class CutOff(LaneError):
    def __init__(self, answer: str) -> None:
        super().__init__("The answer was cut off: the model reached its length limit.", _MORE_ROOM)
        self.answer = answer


class _Passing(LaneError):
    """A fault that may be gone on the next attempt. `retry_after` is what the server asked for, or 0."""


@dataclass(frozen=True)
class _Reply:
    status: int
    text: str
    body: Any
    retry_after: float


class ApiClient:
    def __init__(self, settings: ApiSettings) -> None:
        self._settings = settings
        self._key = settings.key.get_secret_value().strip() if settings.key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise LaneError("The API key holds a character that no key has.", "Copy it again into SINTESIS_API_KEY.")
        try:
            self._url = httpx.URL(settings.base_url)
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise LaneError("api.base_url is not an address that begins with http:// or https://.", _CHECK_ADDRESS)
        self._path = self._url.path.rstrip("/").removesuffix("/chat/completions")
        self.address = str(self._url.copy_with(userinfo=b"", query=None, path=self._path))

    def models(self) -> list[str]:
        """The names that the server lists. Not every server lists any."""
        reply = self._request("/models", None, min(self._settings.timeout_seconds, _CONNECT_SECONDS))
        if reply.status in (401, 403) or 300 <= reply.status < 400:
            raise self._failure(reply)
        match reply.body:
            case {"data": list(models)} | list(models):
                return [self._quoted(str(model["id"])) for model in models if isinstance(model, dict) and "id" in model]
        return []

    def complete(self, turns: list[Turn]) -> str:
        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, _Passing) and _asked(error) <= _LONGEST_WAIT_SECONDS
            ),
            wait=_pause,
            stop=stop_after_attempt(_ATTEMPTS),
            reraise=True,
        )
        return retrying(self._complete_once, turns)

    def _complete_once(self, turns: list[Turn]) -> str:
        payload = {"model": self._settings.model, "messages": turns, "stream": False}
        reply = self._request("/chat/completions", payload, self._settings.timeout_seconds)
        match reply.body:
            case {"choices": [{"message": dict(message)} as choice, *_]} if reply.status == 200:
                answer = self._without_key(_text_of(message.get("content"))).encode(errors="replace").decode()
                if choice.get("finish_reason") == "length" and repair_request(answer):
                    raise CutOff(answer)
                return answer
            case {"error": {"code": int(status)}} if reply.status == 200:  # a router passing on its provider's fault
                raise self._failure(_Reply(status, reply.text, reply.body, reply.retry_after))
        raise self._failure(reply)

    def _request(self, path: str, payload: dict[str, Any] | None, seconds: float) -> _Reply:
        url, deadline = self._url.copy_with(path=self._path + path), time.monotonic() + seconds
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        try:
            with (
                self._client(timeout) as client,
                client.stream("POST" if payload else "GET", url, json=payload, headers=headers) as response,
            ):
                text = self._receive(response, deadline)
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise LaneError(
                f"{self.address} gave no answer within {seconds:g} seconds.",
                "Check the server, raise api.timeout_seconds, or choose a faster model.",
            ) from None
        except httpx.HTTPError as error:
            raise _Passing(
                f"Can't reach {self.address}: {self._quoted(str(error)) or type(error).__name__}.",
                "Start the server, or check api.base_url in config.toml.",
                retry_after=0,
            ) from None
        return _Reply(response.status_code, text, _parsed(text), _seconds(response.headers.get("Retry-After", "")))

    def _client(self, timeout: httpx.Timeout) -> httpx.Client:
        """An HTTP client. For a loopback server it skips any proxy, so that the prompt stays on this machine."""
        try:
            transport = httpx.HTTPTransport() if _is_loopback(self._url.host) else None
            return httpx.Client(timeout=timeout, transport=transport)
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise LaneError(
                f"Can't set up a connection to {self.address}: {self._quoted(str(error))}",
                "Check the variables HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE.",
            ) from None

    def _receive(self, response: httpx.Response, deadline: float) -> str:
        """The response's text, within one deadline. httpx times each read, so a dripping server would never end."""
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("past the deadline")
            if len(data) > _RESPONSE_BYTES:
                raise LaneError(f"{self.address} sent more than {_RESPONSE_BYTES:,} bytes.", _CHECK_ADDRESS)
        return data.decode("utf-8-sig", errors="replace")

    def _failure(self, reply: _Reply) -> LaneError:
        status, words = reply.status, self._quoted(_complaint(reply))
        said = f"(HTTP {status}: {words})" if words else f"(HTTP {status})"
        if status in (401, 403):
            problem = "refused the API key" if self._key else "wants an API key, and none is set"
            return LaneError(f"{self.address} {problem} {said}.", "Put a valid key in the variable SINTESIS_API_KEY.")
        if status == 402 or "insufficient_quota" in reply.text:
            return LaneError(f"The account at {self.address} is out of credit {said}.", "Add credit, then run again.")
        if status == 413 or (status != 429 and _TOO_LONG.search(words)):
            return LaneError(f"The model's context is too small for the prompt {said}.", _MORE_ROOM)
        if status in _PASSING:
            problem = "is limiting requests" if status == 429 else "is failing"
            when = f"in {math.ceil(reply.retry_after):,} seconds" if reply.retry_after else "later"
            return _Passing(f"{self.address} {problem} {said}.", f"Run again {when}.", retry_after=reply.retry_after)
        if _NO_MODEL.search(words):
            return LaneError(
                f'{self.address} has no model "{self._settings.model}" {said}.',
                "Set api.model to one that it has; `sintesis doctor --lane api` lists some.",
            )
        return LaneError(f"{self.address} did not answer with a chat completion {said}.", _CHECK_ADDRESS)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, MARK) if len(self._key) >= _SHORTEST_KEY else text

    def _quoted(self, text: str) -> str:
        """A server's words, fit to print. Some servers repeat the key in their complaint."""
        if self._key:
            text = re.sub(rf"(?<!\w){re.escape(self._key)}(?!\w)", MARK, self._without_key(text))
        return one_line(redact(text[: 10 * _QUOTED_CHARS]), _QUOTED_CHARS)


def _asked(error: BaseException | None) -> float:
    return (error.retry_after or 0) if isinstance(error, LaneError) else 0


def _pause(state: RetryCallState) -> float:
    return max(_BACKOFF(state), _asked(state.outcome.exception() if state.outcome else None))


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0
    return max(seconds, 0) if math.isfinite(seconds) else 0


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _complaint(reply: _Reply) -> str:
    match reply.body:
        case {"error": {"message": str(words)}} | {"error": str(words)} | {"message": str(words)}:
            return words
    return reply.text


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""
