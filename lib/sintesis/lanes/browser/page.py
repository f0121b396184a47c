"""A chat page as Python sees it: the actions of page.js, on any driver's tab."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from sintesis.lanes.browser.site import Site
from sintesis.lanes.browser.tab import QUOTED_CHARS, Interrupted, Tab, TabLost
from sintesis.lanes.lane import LaneError
from sintesis.text.words import one_line
from sintesis.textfile import write_atomically

MARKUP, GAP = "\ufff9", "\ufffa"
_SCRIPT = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
# At seven bytes for the worst character, a piece and the script stay under Camofox's smallest limit of 102,400.
_PIECE_CHARS = 12_000
_LOOK_SECONDS = 0.2
_ATTEMPTS = 6


@dataclass(frozen=True)
class Look:
    """The page at one moment. `draft` and `answer` are hashes, empty for no text; `mentions` counts our token."""

    url: str
    loaded: bool
    has_input: bool
    draft: str
    can_send: bool
    covered: bool
    busy: bool
    was_busy: bool
    answers: int
    answer: str
    size: int
    mentions: int
    login: bool
    captcha: bool
    limit: str | None
    notices: list[str]
    bare_page: str


class Page:
    def __init__(self, tab: Tab, site: Site, token: str = "") -> None:
        self.tab = tab
        self.site = site
        self.token = token
        self._selectors = {key: value for key, value in site.model_dump().items() if isinstance(value, list)}

    def look(self) -> Look:
        return Look(**self._ask("look", self.token))

    def watch(self, seconds: float) -> Iterator[Look]:
        """Look at the page again and again, the last time after `seconds`. This also keeps a Camofox tab alive."""
        start = time.monotonic()
        while True:
            spent = time.monotonic() - start
            yield self.look()
            if spent >= seconds:
                return
            time.sleep(_LOOK_SECONDS if spent < 30 else 3 * _LOOK_SECONDS)

    def dismiss_banner(self) -> None:
        if self.site.dismiss:
            self._ask("dismiss")

    def fill(self, text: str) -> None:
        for index, start in enumerate(range(0, len(text), _PIECE_CHARS)):
            self._ask("stage", {"index": index, "text": text[start : start + _PIECE_CHARS]})
        self._ask("fill")

    def draft(self) -> str:
        return str(self._ask("draft"))

    def arm(self) -> None:
        self._ask("arm")

    def click_send(self) -> bool:
        """False only if the click is known not to have reached the button."""
        return self._ask("click") is not False

    def answer_texts(self) -> list[str]:
        return [str(text) for text in self._ask("texts")]

    def copied_answer(self) -> str:
        return str(self._ask("copy") or "")

    def fetch(self, path: str) -> Any:
        return self._ask("fetch", path)

    def save_screenshot(self, path: Path) -> str:
        """Save a screenshot, and return a sentence that says where it is, or "" if there is none."""
        with suppress(OSError):
            if picture := self.tab.screenshot():
                write_atomically(path, picture)
                return f" The page is pictured in {path}."
        return ""

    def _ask(self, action: str, argument: object = None) -> Any:
        arguments = json.dumps([action, self._selectors, argument], ensure_ascii=False)
        why = ""
        for attempt in range(_ATTEMPTS):
            time.sleep(attempt * _LOOK_SECONDS)
            try:
                result = json.loads(str(self.tab.evaluate(f"({_SCRIPT})(...{arguments})")))
            except (Interrupted, ValueError) as error:
                why = one_line(str(error), QUOTED_CHARS)
                continue
            if key := result.get("bad_selector"):
                raise LaneError(
                    f"{self.site.setting(key)} is not a valid CSS selector.", "Correct it there.", retry_after=0
                )
            if "value" in result:
                return result["value"]
            why = one_line(str(result.get("error")), QUOTED_CHARS)
        raise TabLost(f"the page runs no script ({why})")
