"""The settings of the summary, and of deciding from a chat."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sintesis.settings.table import AnyCase, Names, Table


def _on_platforms(items: list[str]) -> list[str]:
    if not all(re.fullmatch(r"[A-Za-z][\w-]*:\S+", item) for item in items):
        raise ValueError('write each as platform:id, such as "telegram:123456789"')
    return items


OnPlatforms = Annotated[Names, AfterValidator(_on_platforms)]


class ChatSettings(Table):
    summary: Annotated[Literal["words", "counts"], AnyCase] = Field(
        "words", description='"words": the summary shows each change and your words. "counts": none of your text.'
    )
    owners: OnPlatforms = Field([], description='Who may use /sintesis, such as "telegram:123456789". Empty: nobody.')
    rooms: OnPlatforms = Field([], description='Groups and channels that may show your memory, such as "discord:4711".')
