"""What every table of config.toml has in common."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from sintesis.translation.catalogue import code_of
from sintesis.userpath import user_path


class Table(BaseModel):
    """A mistyped key is an error. Each field's description is its documentation."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [item for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, int) else value


def _one_or_more(value: Any) -> Any:
    """Not split at commas, which selectors, flags and questions contain."""
    if isinstance(value, str):
        return [value] if value.strip() else []
    return value


def _shell_words(value: Any) -> Any:
    return shlex.split(value) if isinstance(value, str) else value


def _is_in_a_region(name: str) -> bool:
    """Most zones are, and listing them all opens 600 files."""
    try:
        return bool(re.fullmatch(r"UTC|[A-Z][a-z]+(/[A-Z][a-z]+(_[A-Z][a-z]+)*)+", name) and ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


def _known_zone(name: str) -> str:
    if not _is_in_a_region(name) and name not in available_timezones():
        raise ValueError("name a zone of the IANA database, such as Asia/Jakarta")
    return name


Zone = Annotated[str, AfterValidator(_known_zone)]
LanguageCode = Annotated[str, AfterValidator(code_of)]
AnyCase = BeforeValidator(_lower)
Names = Annotated[list[str], BeforeValidator(_listed)]
Several = Annotated[list[str], BeforeValidator(_one_or_more)]
Command = Annotated[list[str], BeforeValidator(_shell_words)]
UserPath = Annotated[Path, AfterValidator(lambda path: user_path(path).resolve())]
