"""The settings of the local lane."""

from pydantic import Field

from sintesis.settings.table import Table


class LocalSettings(Table):
    pretrained: bool = Field(
        True, description="Use a pretrained model, fetched once from Hugging Face (480 MB). Off: a weaker built-in one."
    )
