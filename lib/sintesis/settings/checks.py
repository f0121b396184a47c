"""The settings of the checks on a model's answer."""

from pydantic import Field

from sintesis.settings.table import Table


class ChecksSettings(Table):
    model: bool = Field(
        True,
        description="Also check claims with an entailment model (570 MB). Only `demo` and the local lane fetch it.",
    )
