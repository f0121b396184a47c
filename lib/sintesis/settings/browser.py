"""The [browser] and [sites.NAME] tables."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr

from sintesis.settings.table import AnyCase, Several, Table, UserPath

_DAY = 86_400


Driver = Literal["playwright", "camofox"]


class BrowserSettings(Table):
    driver: Annotated[Driver, AnyCase] = Field(
        "playwright", description='What drives the browser: "playwright" or "camofox".'
    )
    site: str = Field("qwen", description='The chat site: "qwen", "open-webui", or the NAME of a [sites.NAME] table.')
    chromium: UserPath | None = Field(
        None, description="Playwright's browser. Unset: Chromium or Chrome on PATH, else Playwright's own download."
    )
    chromium_flags: Several = Field([], description="More command-line flags for that browser, such as a proxy.")
    headless: bool = Field(True, description="Run that browser without a window.")
    camofox_url: str | None = Field(
        None, description="The Camofox server. Unset: CAMOFOX_URL, here or in Hermes's .env, else port 9377 here."
    )
    camofox_key: SecretStr | None = Field(
        None, description="Its access key. Unset: CAMOFOX_ACCESS_KEY or CAMOFOX_API_KEY, here or in Hermes's .env."
    )
    camofox_user: str = Field("sintesis", min_length=1, description="The Camofox user id that holds our sign-in.")
    step_seconds: float = Field(
        30, gt=0, le=_DAY, description="How long the page may take to load, to take the prompt, or to show a send."
    )
    settle_seconds: float = Field(
        2, ge=0, le=_DAY, description="How long the box for the prompt must have been there before we use it."
    )
    start_seconds: float = Field(
        120, gt=0, le=_DAY, description="How long a page that shows no sign of work may take to start its answer."
    )
    quiet_seconds: float = Field(
        20, gt=0, le=_DAY, description="How long an unfinished answer may stand still on a page that isn't busy."
    )
    answer_seconds: float = Field(1800, gt=0, le=_DAY, description="How long one answer may take in all.")


class SiteSettings(Table):
    """A selector is CSS, or `label=TEXT` for a button or link. In a list, the first that matches is used."""

    url: str | None = Field(None, description="The page that starts a new chat.")
    input: Several = Field([], description="The box for the prompt: a textarea or an editable element.")
    send: Several = Field([], description="The button that sends it.")
    answer: Several = Field([], description="The model's messages. The last match holds the answer.")
    busy: Several = Field([], description="What shows while the model writes, such as a Stop button.")
    copy_button: Several = Field([], description="The button, in or just after an answer, that copies its raw text.")
    api: str | None = Field(
        None, description="The path of a chat's JSON, in Qwen's or Open WebUI's shape; {id} ends the chat's URL."
    )
    thinking: Several = Field([], description="The parts of an answer to leave out.")
    pair: Several = Field([], description="What holds two answers when the site offers a choice.")
    dismiss: Several = Field([], description="A button that closes a banner, clicked before sending.")
    login: Several = Field([], description="What shows only when you are signed out.")
    captcha: Several = Field([], description="What shows only with a captcha.")
    limit: Several = Field([], description="What shows only at a usage limit.")
    notice: Several = Field([], description="Where the site shows errors, which are read for those three.")
    login_paths: Several = Field([], description="Parts of a URL's path that mean you are signed out.")
    captcha_paths: Several = Field([], description="Parts of a URL's path that mean a captcha.")
    passing_paths: Several = Field([], description="Parts of a URL's path that mean the chat has no address yet.")
    max_chars: int | None = Field(None, gt=0, description="The longest prompt that the site takes.")
