"""The [browser] and [sites.NAME] tables."""

from typing import Annotated, Literal

from pydantic import Field

from sintesis.settings.table import AnyCase, Table


class BrowserSettings(Table):
    driver: Annotated[Literal["playwright", "camofox"], AnyCase] = Field(
        "playwright", description='What drives the browser: "playwright" or "camofox".'
    )
    site: str = Field("qwen", description='The chat site: "qwen", "open-webui", or the NAME of a [sites.NAME] table.')


class SiteSettings(Table):
    url: str | None = Field(None, description="The page that starts a new chat.")
