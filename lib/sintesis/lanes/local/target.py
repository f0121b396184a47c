"""Where a new statement belongs."""

import re

from sintesis.records import MEMORY, USER
from sintesis.text.languages import cue

_PATH_OR_CODE = re.compile(
    r"\w[/_]\w|\w/(?:\s|$)|\s[~/]\w|`|\w\.(?:py|js|ts|md|json|toml|ya?ml|csv|xlsx|sh|com|test)\b", re.IGNORECASE
)
_WORKINGS = cue("workings")


def target_for(text: str) -> str:
    """The store for a new fact: MEMORY.md if it is about systems or projects, and otherwise USER.md."""
    return MEMORY if _PATH_OR_CODE.search(text) or _WORKINGS.search(text) else USER
