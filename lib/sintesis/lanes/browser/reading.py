"""Waiting for an answer to end, and taking its raw text."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sintesis.lanes.answer import UnreadableAnswer, read_answer
from sintesis.lanes.browser.page import GAP, MARKUP, Look, Page
from sintesis.lanes.browser.site_api import answers_in
from sintesis.lanes.browser.walls import Lookout, UsageLimit, is_limit_notice, what_it_says
from sintesis.lanes.lane import LaneError
from sintesis.settings.browser import BrowserSettings

_SETTLE_SECONDS = 0.5
_ENDED_SECONDS = 3
# A `busy` that shows for less than this says nothing of when the model has finished.
_STEADY_SECONDS = 1


class NoAnswer(LaneError):
    """The page is idle, and shows no answer."""


@dataclass(frozen=True)
class Turn:
    """Our message's number in the chat, and the answers that the page showed before it."""

    number: int
    answers: int
    answer: str

    def answered_in(self, look: Look) -> bool:
        return bool(look.answer) and (look.answers > self.answers or look.answer != self.answer)


@dataclass(frozen=True)
class Answer:
    """`token` is None unless the text is a whole JSON answer. `lossy` text lost something to its rendering."""

    text: str
    source: str
    token: str | None
    lossy: bool = False


class _Stillness:
    """How long a value has stayed the same."""

    def __init__(self) -> None:
        self._value: object = None
        self._since = time.monotonic()

    def seconds(self, value: object) -> float:
        if value != self._value:
            self._value, self._since = value, time.monotonic()
        return time.monotonic() - self._since


def await_answer(page: Page, turn: Turn, timing: BrowserSettings, on_look: Callable[[Look], None]) -> Answer:
    """Wait for the answer. Valid JSON is taken once the page is idle; other text only after a long stillness."""
    lookout, answer_still, page_still, busy_still = Lookout(page.site), _Stillness(), _Stillness(), _Stillness()
    best: Answer | None = None
    read_at, worked = None, False
    for look in page.watch(timing.answer_seconds):
        on_look(look)
        state = (look.busy, look.answers, look.answer)
        settled = answer_still.seconds(state) >= _SETTLE_SECONDS
        quiet = page_still.seconds((state, look.size))
        worked |= busy_still.seconds(look.busy) >= _STEADY_SECONDS and look.busy
        if settled and not look.busy and turn.answered_in(look) and read_at != state:
            best, read_at = _read(page, turn, look), state
            # Another token on a page that never worked is an older answer, loaded late.
            if best and best.token is not None and (best.token == page.token or worked or look.was_busy):
                return best
        if not lookout.clear(look, writing=look.busy and turn.answered_in(look)) or look.busy or not settled:
            continue
        if quiet >= _patience(best if read_at == state else None, look, worked, turn, timing):
            return _last_word(page, turn, look)
    raise LaneError(
        f"{page.site.address} had not finished its answer after {timing.answer_seconds:g} seconds.",
        f"For a slow model, raise browser.answer_seconds. If it had finished, check {page.site.setting('busy')}.",
    )


def _patience(answer: Answer | None, look: Look, worked: bool, turn: Turn, timing: BrowserSettings) -> float:
    if answer is None:
        # The token once more than we wrote it is an answer that the `answer` selector has missed.
        ended = worked or look.notices or look.mentions > turn.number
        return timing.quiet_seconds if ended else timing.start_seconds
    unfinished = answer.lossy or answer.text.count("{") > answer.text.count("}")
    ended = (worked and not unfinished) or is_limit_notice(answer.text)
    return min(_ENDED_SECONDS, timing.quiet_seconds) if ended else timing.quiet_seconds


def _last_word(page: Page, turn: Turn, look: Look) -> Answer:
    answer = _read(page, turn, look)
    if answer is None:
        raise NoAnswer(
            f"{page.site.address} shows no answer; it failed, or the site has changed.{what_it_says(look)}",
            f"If the answer is there, correct {page.site.setting('answer')}.",
        )
    if answer.token is None and is_limit_notice(answer.text):
        raise UsageLimit(page.site, answer.text)
    if GAP in answer.text:
        raise only_rendered(page)
    return answer


def only_rendered(page: Page) -> LaneError:
    return LaneError(
        f"{page.site.address} renders only part of its answer's text, and gave no raw copy of it.",
        f"Name the answer's Copy button in {page.site.setting('copy_button')}.",
    )


def _read(page: Page, turn: Turn, look: Look) -> Answer | None:
    """The first reading of the page that is a whole answer, or else the first that has any text."""
    found = []
    for answer in _readings(page, turn, look):
        if answer.token is not None:
            return answer
        found.append(answer)
    return next((answer for answer in found if answer.text.strip()), None)


def _readings(page: Page, turn: Turn, look: Look) -> Iterator[Answer]:
    if path := page.site.api_path(look.url):
        for text in answers_in(page.fetch(path), turn.number):
            yield _raw(text, "the site's API")
    if turn.answered_in(look):
        texts = page.answer_texts()
        if len(texts) == 1:
            yield _raw(page.copied_answer(), "the Copy button")
        yield from map(_rendered, texts)


def _raw(text: str, source: str) -> Answer:
    text = text.encode(errors="replace").decode()  # a page can hold half a character, and a file can't
    try:
        return Answer(text, source, read_answer(text)["token"])
    except UnreadableAnswer:
        return Answer(text, source, None)


def _rendered(text: str) -> Answer:
    """An answer read from rendered text. It is lossy if rendering turned characters of its JSON into markup."""
    plain = _raw(text.replace(MARKUP, ""), "the page's text")
    if GAP not in text and (plain.token is None or _intact(text)):
        return plain
    return Answer(plain.text, plain.source, None, lossy=True)


def _intact(text: str) -> bool:
    try:
        return MARKUP not in json.dumps(read_answer(text), ensure_ascii=False)
    except UnreadableAnswer:
        return False
