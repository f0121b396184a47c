"""A chat site's address and selectors. The user's keys override a built-in profile, and that the defaults."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from urllib.parse import quote, urlsplit

from sintesis.lanes.lane import LaneError
from sintesis.settings.browser import SiteSettings

_REQUIRED = ("url", "input", "send", "answer", "busy")


class Site(SiteSettings):
    name: str
    url: str

    @property
    def address(self) -> str:
        return without_secrets(self.url)

    def setting(self, key: str) -> str:
        return f"`{key}` under [sites.{self.name}] in config.toml"

    def is_conversation(self, url: str, start: str) -> bool:
        """Whether `url` may be reopened to find a chat that began on the page `start`."""
        elsewhere = self.passing_paths + self.login_paths + self.captcha_paths
        return url != start and urlsplit(url)[:2] == urlsplit(start)[:2] and not path_has(url, elsewhere)

    def api_path(self, url: str) -> str | None:
        chat = urlsplit(url).path.rstrip("/").rpartition("/")[2]
        return self.api.replace("{id}", quote(chat, safe="%")) if self.api and chat else None


def load_site(name: str, configured: Mapping[str, SiteSettings]) -> Site:
    known = tomllib.loads(files(__package__).joinpath("sites.toml").read_text(encoding="utf-8"))
    if name not in known["sites"] and name not in configured:
        names = ", ".join(sorted({*known["sites"], *configured}))
        raise LaneError(
            f'There is no site named "{name}".',
            f"Set browser.site to one of {names}, or add a [sites.{name}] table to config.toml.",
            retry_after=0,
        )
    own = configured[name].model_dump(exclude_unset=True, exclude_none=True) if name in configured else {}
    keys = known["common"] | known["sites"].get(name, {}) | own
    if missing := [key for key in _REQUIRED if not keys.get(key)]:
        raise LaneError(
            f"[sites.{name}] lacks {', '.join(missing)}.",
            f"A site needs {', '.join(_REQUIRED)} in config.toml.",
            retry_after=0,
        )
    require_http(keys["url"], f"`url` under [sites.{name}]")
    return Site(name=name, **keys)


def require_http(url: str, setting: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise LaneError(
            f"{setting} is not a web address.", "Give one that starts with http:// or https://.", retry_after=0
        )


def path_has(url: str, parts: list[str]) -> bool:
    return any(part in urlsplit(url).path for part in parts)


def without_secrets(url: str) -> str:
    """An address fit to print: a password or a query may hold a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
