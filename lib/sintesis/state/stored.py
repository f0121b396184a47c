"""Records as the JSON that our database holds, and back."""

import sqlite3
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object) -> str:
    return _adapter(type(record)).dump_json(record).decode()  # type: ignore[arg-type]  # a class is hashable


def from_json(kind: type[T], text: str) -> T:
    try:
        record: T = _adapter(kind).validate_json(text)  # type: ignore[arg-type]  # a class is hashable
    except ValidationError as error:
        raise sqlite3.DatabaseError(f"a stored {kind.__name__.lower()} can't be read") from error
    return record
