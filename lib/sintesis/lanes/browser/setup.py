"""All that it takes to open a site, in one value that can be handed to the worker."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import BaseModel, SecretStr

from sintesis.lanes.browser.site import Site, load_site
from sintesis.settings.browser import BrowserSettings
from sintesis.settings.schema import Settings

_CAMOFOX_URL = "http://127.0.0.1:9377"


class Setup(BaseModel):
    """The browser's settings, the site, and the folder that holds the browser's profile and lock."""

    browser: BrowserSettings
    site: Site
    folder: Path

    def for_pipe(self) -> bytes:
        """The setup as JSON for the worker's standard input. It holds the access key, so never store it."""
        plain = self.model_dump(mode="json")
        plain["browser"]["camofox_key"] = key.get_secret_value() if (key := self.browser.camofox_key) else None
        return json.dumps(plain).encode()

    @classmethod
    def of(cls, settings: Settings, browser: BrowserSettings, home: Path) -> Self:
        return cls(browser=browser, site=load_site(browser.site, settings.sites), folder=home.resolve() / "browser")


def with_camofox_found(browser: BrowserSettings, hermes_env: Mapping[str, str]) -> BrowserSettings:
    """The settings, with Camofox's address and key taken from the environment or Hermes's .env if unset."""

    def variable(*names: str) -> str:
        return next(
            (place[name].strip() for name in names for place in (os.environ, hermes_env) if place.get(name)), ""
        )

    return browser.model_copy(
        update={
            "camofox_url": browser.camofox_url or variable("CAMOFOX_URL") or _CAMOFOX_URL,
            "camofox_key": browser.camofox_key or SecretStr(variable("CAMOFOX_ACCESS_KEY", "CAMOFOX_API_KEY")),
        }
    )
