"""What every table of config.toml has in common."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


class Table(BaseModel):
    """A mistyped key is an error. Each field's description is its documentation."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [item for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, int) else value


AnyCase = BeforeValidator(_lower)
Names = Annotated[list[str], BeforeValidator(_listed)]
UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
