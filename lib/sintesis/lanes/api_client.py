"""Talking to an OpenAI-compatible server: the request, its retries, and reading the reply."""

import ipaddress
import json
import math
import re
import time
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from sintesis import limits
from sintesis.lanes.answer import repair_request
from sintesis.lanes.api_faults import CHECK_ADDRESS, OTHER_JUDGE, Fault, Passing
from sintesis.lanes.api_usage import fewest_tokens, tokens_if_cut
from sintesis.lanes.lane import MORE_ROOM, LaneError
from sintesis.secrets.redact import MARK, redact
from sintesis.settings.schema import ApiSettings
from sintesis.text.words import one_line

Turn = dict[str, str]

_ATTEMPTS = 4
_ARRIVALS = 2  # of those, how many may end in an error from a server that had taken the prompt
_BACKOFF = wait_exponential(multiplier=0.5)
_LONGEST_WAIT_SECONDS = 60
_CONNECT_SECONDS = 15
_RESPONSE_BYTES = 8 * limits.ANSWER_BYTES  # JSON escapes and a model's reasoning come on top of the answer
_QUOTED_CHARS = 300
_SHORTEST_KEY = 8  # local servers take any word as a key, and an answer may well hold that word
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.UnsupportedProtocol)
_BAD_GATEWAY = 502


class CutOff(LaneError):
    def __init__(self, answer: str) -> None:
        super().__init__("The answer was cut off: the model reached its length limit.", MORE_ROOM)
        self.answer = answer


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
            raise LaneError("api.base_url is not an address that begins with http:// or https://.", CHECK_ADDRESS)
        self._path = self._url.path.rstrip("/").removesuffix("/chat/completions")
        self.address = str(self._url.copy_with(userinfo=b"", query=None, path=self._path))

    def models(self) -> list[str]:
        """The names that the server lists. Not every server lists any."""
        reply = self._request("/models", None, min(self._settings.timeout_seconds, _CONNECT_SECONDS))
        fault = self._fault(reply.status, reply.body, reply)
        # A restricted key may chat without being allowed to list the models.
        if 300 <= reply.status < 400 or (reply.status >= 400 and fault.is_about_the_key):
            raise self._explained(fault)
        match reply.body:
            case {"data": list(models)} | list(models):
                return [self._quoted(str(model["id"])) for model in models if isinstance(model, dict) and "id" in model]
        return []

    def complete(self, turns: list[Turn]) -> str:
        arrivals = 0

        def is_worth_repeating(error: BaseException) -> bool:
            nonlocal arrivals
            if not isinstance(error, Passing):
                return False
            arrivals += error.retry_after is None
            return arrivals < _ARRIVALS and _asked(error) <= _LONGEST_WAIT_SECONDS

        retrying = Retrying(
            retry=retry_if_exception(is_worth_repeating), wait=_pause, stop=stop_after_attempt(_ATTEMPTS), reraise=True
        )
        return retrying(self._complete_once, turns)

    def _complete_once(self, turns: list[Turn]) -> str:
        payload = {"model": self._settings.model, "messages": turns, "stream": False}
        reply = self._request("/chat/completions", payload, self._settings.timeout_seconds)
        match reply.body:
            case {"choices": [dict(choice), *_]} if reply.status == 200:
                return self._answer(choice, reply, turns)
            case {"error": dict()} if reply.status == 200:
                raise self._passed_on(reply.body, reply)
        raise self._explained(self._fault(reply.status, reply.body, reply))

    def _answer(self, choice: dict[str, Any], reply: _Reply, turns: list[Turn]) -> str:
        message, ending = choice.get("message"), choice.get("finish_reason")
        if choice.get("error") or ending == "error":
            raise self._passed_on(choice, reply)
        if ending == "content_filter":
            raise LaneError(f"A content filter at {self.address} stopped the answer.", OTHER_JUDGE)
        if not isinstance(message, dict):
            raise self._explained(self._fault(reply.status, reply.body, reply))
        if refusal := message.get("refusal"):
            raise LaneError(f"The model declined to answer ({self._quoted(str(refusal))}).", OTHER_JUDGE)
        # Only for the first turn: a later one repeats it, and a server may silently leave its cache out of the count.
        if len(turns) == 1 and (counted := tokens_if_cut(prompt := turns[0]["content"], reply.body)):
            raise LaneError(
                f"{self.address} read only {counted:,} tokens of a prompt that has over {fewest_tokens(prompt):,}. "
                "It dropped the rest to fit the model's context, so its answer can't be trusted.",
                MORE_ROOM,
            )
        answer = self._without_key(_text_of(message.get("content"))).encode(errors="replace").decode()
        if ending == "length" and repair_request(answer):
            raise CutOff(answer)
        return answer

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
            why = self._quoted(str(error)).rstrip(".") or type(error).__name__
            if payload and not isinstance(error, _NEVER_SENT):
                raise LaneError(
                    f"The connection to {self.address} broke after the prompt was sent: {why}.",
                    "Check the server's log, and any proxy's time limit. Then run again.",
                ) from None
            remedy = "Start the server, or check api.base_url in config.toml."
            raise Passing(f"Can't reach {self.address}: {why}.", remedy, retry_after=0) from None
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
                raise LaneError(f"{self.address} sent more than {_RESPONSE_BYTES:,} bytes.", CHECK_ADDRESS)
        return data.decode("utf-8-sig", errors="replace")

    def _passed_on(self, holder: dict[str, Any], reply: _Reply) -> LaneError:
        """A router's 200 that carries its provider's fault."""
        code = _error_in(holder).get("code")
        status = code if isinstance(code, int) and 400 <= code < 600 else _BAD_GATEWAY
        return self._explained(self._fault(status, holder, replace(reply, text="")))

    def _fault(self, status: int, body: Any, reply: _Reply) -> Fault:
        error = _error_in(body)
        words = self._quoted(str(error.get("message") or reply.text))
        return Fault(status, words, f"{error.get('code')} {error.get('type')}", reply.retry_after)

    def _explained(self, fault: Fault) -> LaneError:
        return fault.explained(self.address, self._settings.model, bool(self._key))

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


def _error_in(body: Any) -> dict[str, Any]:
    match body:
        case [dict(first), *_]:  # Gemini wraps it in a list
            return _error_in(first)
        case {"error": dict(error)}:
            return error
        case {"error": str(words)}:
            return {"message": words}
    return body if isinstance(body, dict) else {}


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""
