"""A tab on a Camofox server. Checked against @askjo/camofox-browser 1.17.0."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_exponential

from sintesis.lanes.browser.setup import Setup
from sintesis.lanes.browser.site import require_http, without_secrets
from sintesis.lanes.browser.tab import QUOTED_CHARS, Interrupted, Tab, TabLost, Unreachable, site_unreachable
from sintesis.lanes.lane import LaneError
from sintesis.settings.browser import BrowserSettings
from sintesis.text.words import one_line

# Above the server's own limits (35 s for a tab's lock, then 30 s for the handler), so that we hear its verdict.
_TIMEOUT = httpx.Timeout(70, connect=5)
_GONE = (404, 410)
_PASSING = (429, 502, 503, 504)
# Not retried: after three failed navigations the server closes the session.
_SITES_FAULT = ("ssl_error", "destination_unavailable")
_FIND = "Start the Camofox server, or set browser.camofox_url (or CAMOFOX_URL in Hermes's .env) to its address."
_KEY = "Set SINTESIS_BROWSER_CAMOFOX_KEY, or CAMOFOX_ACCESS_KEY in Hermes's .env, to the server's access key."


class _Refused(Exception):
    def __init__(self, status: int, why: str) -> None:
        super().__init__(f"HTTP {status}, {why}")
        self.status = status


class _Away(_Refused):
    """The server is restarting or overloaded."""


class _Server:
    def __init__(self, browser: BrowserSettings, attempts: int) -> None:
        url = browser.camofox_url or ""
        require_http(url, "browser.camofox_url or CAMOFOX_URL")
        self._key = browser.camofox_key.get_secret_value() if browser.camofox_key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise LaneError("The Camofox access key has a character that HTTP can't carry.", _KEY, retry_after=0)
        self.address = without_secrets(url)
        self.user = browser.camofox_user
        # A proxy from the environment is meant for the web, and must see neither the key nor the prompt.
        self.client = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=_TIMEOUT,
            trust_env=False,
        )
        self._retrying = Retrying(
            retry=retry_if_exception_type((httpx.TransportError, _Away)),
            wait=wait_exponential(0.5, max=8),
            stop=stop_after_attempt(attempts) | stop_after_delay(browser.step_seconds),
            reraise=True,
        )

    def call(self, method: str, path: str, **fields: str) -> dict[str, Any]:
        """Make a request, with retries. They are safe: a script clicks only once, and surplus tabs get closed."""
        try:
            return self._retrying(self._once, method, path, {"userId": self.user, **fields})
        except (httpx.HTTPError, _Away) as error:
            why = one_line(str(error), QUOTED_CHARS) or type(error).__name__
            raise Unreachable(f"Can't reach Camofox at {self.address}: {why}.", _FIND) from error

    def _once(self, method: str, path: str, fields: dict[str, str]) -> dict[str, Any]:
        if method == "POST":
            # Escaped, a Chinese character would take six bytes of the server's limit instead of three.
            content = json.dumps(fields, ensure_ascii=False).encode()
            response = self.client.post(path, content=content, headers={"Content-Type": "application/json"})
        else:
            response = self.client.request(method, path, params=fields)
        status, body = response.status_code, _json_object(response)
        if status in (401, 403):
            raise LaneError(f"Camofox at {self.address} refused our access key (HTTP {status}).", _KEY, retry_after=0)
        if status == 413:
            raise LaneError(
                f"Camofox at {self.address} refused a request as too large (HTTP 413).",
                "Allow bodies of 100 kB: see the server's CAMOFOX_EVALUATE_MAX_BODY_SIZE, and any proxy before it.",
                retry_after=0,
            )
        if response.is_success and body is not None:
            return body
        why = str(body.get("error", response.reason_phrase)) if body else "and not in Camofox's JSON"
        why = one_line(why.replace(self._key, "…") if self._key else why, QUOTED_CHARS).partition(" at http")[0]
        passing = status in _PASSING and (body or {}).get("code") not in _SITES_FAULT
        raise (_Away if passing else _Refused)(status, why.rstrip("."))

    def close_tabs(self, owner: str) -> None:
        with suppress(LaneError, _Refused):
            tabs = [tab for tab in self.call("GET", "/tabs").get("tabs") or [] if isinstance(tab, dict)]
            ours = [tab for tab in tabs if tab.get("listItemId") == owner]
            for tab in ours:
                self.call("DELETE", f"/tabs/{quote(str(tab.get('tabId')), safe='')}")
            if len(ours) == len(tabs):  # closing the session is what saves the sign-in
                self.call("DELETE", f"/sessions/{quote(self.user, safe='')}")


class CamofoxTab(Tab):
    def __init__(self, server: _Server, owner: str) -> None:
        self._server = server
        try:
            # With no URL, so that a dead site and a dead browser are told apart.
            self._path = "/tabs/" + quote(str(server.call("POST", "/tabs", sessionKey=owner)["tabId"]), safe="")
        except (_Refused, KeyError) as error:
            raise Unreachable(
                f"{server.address} opened no tab: {error}.", f"If that is Camofox, read its log. {_FIND}"
            ) from error

    def goto(self, url: str) -> int | None:
        try:
            status = self._server.call("POST", f"{self._path}/navigate", url=url).get("httpStatus")
        except _Refused as error:
            if error.status in _GONE:
                raise TabLost(f"Camofox says {error}") from error
            raise site_unreachable(without_secrets(url), f"Camofox says {error}") from error
        return status if isinstance(status, int) else None

    def evaluate(self, expression: str) -> object:
        try:
            return self._server.call("POST", f"{self._path}/evaluate", expression=expression).get("result")
        except _Refused as error:
            if error.status in _GONE:
                raise TabLost(f"Camofox says {error}") from error
            raise Interrupted(f"Camofox says {error}") from error

    def screenshot(self) -> bytes | None:
        with suppress(httpx.HTTPError):
            response = self._server.client.get(f"{self._path}/screenshot", params={"userId": self._server.user})
            if response.content.startswith(b"\x89PNG"):
                return response.content
        return None


@contextmanager
def open_tab(setup: Setup, owner: str) -> Iterator[Tab]:
    server = _Server(setup.browser, attempts=5)
    with server.client:
        try:
            yield CamofoxTab(server, owner)
        finally:
            sweep(setup.browser, owner)


def sweep(browser: BrowserSettings, owner: str) -> None:
    """Close this owner's tabs. If the server is away they went with it, or its reaper will take them."""
    with suppress(LaneError):
        server = _Server(browser, attempts=2)
        with server.client:
            server.close_tabs(owner)


def _json_object(response: httpx.Response) -> dict[str, Any] | None:
    try:
        body = response.json()
    except ValueError:
        return None
    return body if isinstance(body, dict) else None
