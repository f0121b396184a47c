"""Login walls, captchas and usage limits. We name them and stop; we never solve or evade one."""

import re
import time

from sintesis.lanes.browser.page import Look
from sintesis.lanes.browser.site import Site, path_has
from sintesis.lanes.browser.tab import QUOTED_CHARS
from sintesis.lanes.lane import LaneError
from sintesis.text.languages import any_of, cue
from sintesis.text.words import one_line

_CAPTCHA = re.compile(f"{any_of('captcha')}|FAIL_SYS_USER_VALIDATE|RGV587", re.I)
_EXPIRED = re.compile(any_of("login_expired"), re.I)
_SIGN_IN = cue("sign_in")
_LIMIT = re.compile(any_of("usage_limit"), re.I)
_TOO_LONG = re.compile(any_of("length_limit"), re.I)
_RETRY = re.compile(any_of("retry"), re.I)
_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_SPAN = re.compile(r"(\d{1,6}(?:\.\d{1,2})?) ?(?:" + "|".join(f"(?P<{u}>{any_of(u)})" for u in _UNITS) + ")", re.I)
_UNSTATED_SECONDS = 3600
_LONGEST_SECONDS = 7 * 86_400
# A page that is still loading may show its signed-out face, or pass through its login address and sign itself in.
_SIGNED_OUT_SECONDS, _LOGIN_PATH_SECONDS = 3, 25


class Wall(LaneError):
    """A login, captcha or usage limit. It is believed once it has shown for `steady_seconds`."""

    steady_seconds: float = 1


class SignedOut(Wall):
    def __init__(self, site: Site, steady_seconds: float) -> None:
        super().__init__(
            f"You are not signed in to {site.address}: the login has expired, or the chat is in guest mode.",
            f"Run `sintesis login` and sign in. If you are signed in, correct {site.setting('login')}.",
            retry_after=0,
        )
        self.steady_seconds = steady_seconds


class UsageLimit(Wall):
    """The site turned the message away, so it may be sent again after the wait."""

    def __init__(self, site: Site, notice: str) -> None:
        seconds = stated_wait(notice)
        wait = f"{seconds / 3600:.3g} h" if seconds >= 3600 else f"{seconds / 60:.2g} min"
        super().__init__(
            f'{site.address} is at its usage limit: "{one_line(notice, QUOTED_CHARS)}"',
            f"Wait {wait} and run again, or use another lane.",
            retry_after=seconds,
        )


class Lookout:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._since: float | None = None

    def clear(self, look: Look, writing: bool = False) -> bool:
        """Whether no wall shows. Raises one that has stood. While the model writes, a limit is for the next message."""
        wall = wall_in(look, self._site)
        if wall is None or (writing and isinstance(wall, UsageLimit)):
            self._since = None
            return True
        if self._since is None:
            self._since = time.monotonic()
        elif time.monotonic() - self._since >= wall.steady_seconds:
            raise wall
        return False


def wall_in(look: Look, site: Site) -> Wall | None:
    said = [*look.notices, look.bare_page]
    if look.captcha or path_has(look.url, site.captcha_paths) or any(map(_CAPTCHA.search, said)):
        return Wall(
            f"{site.address} shows a captcha, which only you may answer.",
            "Run `sintesis login` and answer it there, or use `sintesis run --lane manual`.",
            retry_after=0,
        )
    if look.limit is not None:
        return UsageLimit(site, look.limit)
    if notice := next(filter(is_limit_notice, said), None):
        return UsageLimit(site, notice)
    asks = look.loaded and len(look.bare_page) < 300 and _SIGN_IN.search(look.bare_page)
    if look.login or asks or any(map(_EXPIRED.search, said)):
        return SignedOut(site, _SIGNED_OUT_SECONDS)
    if path_has(look.url, site.login_paths):
        return SignedOut(site, _SIGNED_OUT_SECONDS if look.has_input else _LOGIN_PATH_SECONDS)
    return None


def is_limit_notice(text: str) -> bool:
    """Whether the text announces a usage limit. A limit on length is none, since waiting doesn't lift it."""
    return len(text) < 400 and "{" not in text and bool(_LIMIT.search(text)) and not _TOO_LONG.search(text)


def stated_wait(notice: str) -> float:
    """The seconds that a notice says to wait: 20 minutes for "40 per 3 hours; try again in 20 minutes"."""
    retry = _RETRY.search(notice)
    spans = list(_SPAN.finditer(notice, retry.start() if retry else 0)) or _SPAN.finditer(notice)
    seconds = sum(float(span[1]) * _UNITS[str(span.lastgroup)] for span in spans)
    return min(seconds, _LONGEST_SECONDS) or _UNSTATED_SECONDS


def what_it_says(look: Look) -> str:
    """A sentence that quotes the page, for a failure that has no better name."""
    said = one_line(" ".join(look.notices[:2]) or look.bare_page, QUOTED_CHARS)
    return f' The page says: "{said}"' if said else ""
