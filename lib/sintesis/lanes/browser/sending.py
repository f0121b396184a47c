"""From a blank tab to a confirmed send."""

import time

from sintesis.lanes.browser.page import Look, Page
from sintesis.lanes.browser.tab import site_unreachable
from sintesis.lanes.browser.walls import Lookout, wall_in, what_it_says
from sintesis.lanes.lane import LaneError

_SHORTEN = "Lower digest.total_chars in config.toml, or use another lane."
_CLICKS = 3
_SWALLOWED_SECONDS = 2


class NotSent(LaneError):
    """Every click is known to have missed the button."""


def open_chat(page: Page) -> None:
    """Load the page for a new chat."""
    status = page.tab.goto(page.site.url)
    # These three are how sites serve a login, a captcha or a limit, which the page itself will name.
    if status and status >= 400 and status not in (401, 403, 429):
        raise wall_in(page.look(), page.site) or site_unreachable(page.site.address, f"it answers HTTP {status}")


def await_input(page: Page, seconds: float, settle_seconds: float = 0) -> Look:
    """Wait until the box for the prompt has stayed for two looks and `settle_seconds`, with no wall before it.

    A page can draw its box before it listens to the button, and a click that it ignores can't safely be repeated.
    """
    lookout, since = Lookout(page.site), None
    for look in page.watch(seconds + settle_seconds):
        if not (lookout.clear(look) and look.loaded and look.has_input):
            since = None
        elif since is None:
            since = time.monotonic()
        elif time.monotonic() - since >= settle_seconds:
            return look
    raise wall_in(look, page.site) or LaneError(
        f"{page.site.address} shows no box for the prompt; the site may have changed.{what_it_says(look)}",
        f"Run `sintesis login` if you are signed out. Otherwise correct {page.site.setting('input')}.",
        retry_after=0,
    )


def enter(page: Page, text: str, seconds: float) -> None:
    """Put the text in the box, and read it back."""
    site = page.site
    if site.max_chars and len(text) > site.max_chars:
        raise LaneError(
            f"The prompt has {len(text):,} characters, and {site.address} takes {site.max_chars:,}.", _SHORTEN, 0
        )
    page.dismiss_banner()
    # A page that is still starting may wipe the box once.
    for pause in (0.2, 1, min(3, seconds)):
        page.fill(text)
        time.sleep(pause)
        if _holds(draft := page.draft(), text):
            return
    if wall := wall_in(page.look(), site):
        raise wall
    raise _spoiled(page, draft, text)


def await_button(page: Page, text: str, seconds: float) -> Look:
    """Wait until the send button is live, check that the box still holds the text, and return that look."""
    lookout = Lookout(page.site)
    for look in page.watch(seconds):
        if lookout.clear(look) and look.can_send and not look.busy:
            if not _holds(draft := page.draft(), text):
                raise _spoiled(page, draft, text)
            return look
    key, fault = ("busy", "seems busy before any send") if look.busy else ("send", "shows no live send button")
    raise wall_in(look, page.site) or LaneError(
        f"{page.site.address} {fault}, so nothing was sent; the site may have changed.{what_it_says(look)}",
        f"Correct {page.site.setting(key)}.",
        retry_after=0,
    )


def click(page: Page, before: Look, seconds: float) -> Look:
    """Click, and wait for the page to show the send. Only a click that never reached the button is repeated."""
    lookout = Lookout(page.site)
    for _ in range(_CLICKS):
        page.arm()
        reached = page.click_send()
        for look in page.watch(seconds if reached else _SWALLOWED_SECONDS):
            if lookout.clear(look, writing=look.busy) and _shows_send(look, before, page):
                return look
        if wall := wall_in(look, page.site):
            raise wall
        if reached:
            break
        page.dismiss_banner()
    banner = f"Close any banner through `sintesis login`, or name its button in {page.site.setting('dismiss')}."
    if not reached:
        raise NotSent(f"Something on {page.site.address} swallows every click, so nothing was sent.", banner, 0)
    raise LaneError(
        f"{page.site.address} showed no sign of the send after the click.{what_it_says(look)}",
        banner if look.covered else f"Check {page.site.setting('send')}.",
    )


def _shows_send(look: Look, before: Look, page: Page) -> bool:
    return (
        look.busy
        or look.was_busy
        or (look.has_input and not look.draft)
        or look.mentions > before.mentions
        or (look.answers, look.answer) != (before.answers, before.answer)
        or page.site.is_conversation(look.url, before.url)
    )


def _holds(draft: str, text: str) -> bool:
    """Whether the box holds the text, ignoring white space, which rich editors change."""
    return draft.split() == text.split()


def _spoiled(page: Page, draft: str, text: str) -> LaneError:
    if 0 < len(draft) < len(text):
        fault, remedy = f"truncated the prompt to {len(draft):,} of its {len(text):,} characters", _SHORTEN
    else:
        fault = "changed the prompt" if draft else "did not take the prompt"
        remedy = f"Check {page.site.setting('input')}, and turn off any option that attaches long text as a file."
    return LaneError(f"The box on {page.site.address} {fault}, so nothing was sent.", remedy, retry_after=0)
