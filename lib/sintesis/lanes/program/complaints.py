"""Reading what a failed program printed."""

import re

from sintesis.text.words import one_line

_LINES, _CHARS = 3, 400
# A request that was turned away at the door. Checked against llm, Claude Code 2.1 and Codex 0.177.
_TURNED_AWAY = re.compile(
    r"\b(?:error|status|code|http)\W{1,4}(?:401|402|429)\b|\bunauthorized\b|\btoo many requests\b"
    r"|\b(?:invalid|incorrect|missing|no)[ _-](?:x-)?(?:api[ _-]?)?key\b|\bapi[ _-]?key (?:is )?(?:not valid|invalid)"
    r"|\bnot (?:logged|signed) in\b|\bcredit balance\b|\bunknown model\b|\bconnection refused\b|\bcould not connect\b",
    re.IGNORECASE,
)


def last_words(printed: str, prompt: str) -> str:
    """Its last lines, less any that only repeat the prompt: those are the user's words, and no complaint."""
    asked = {line.strip() for line in prompt.splitlines()}
    lines = [line for line in map(str.strip, printed.splitlines()) if line and line not in asked]
    return one_line(" ".join(lines[-_LINES:]))[-_CHARS:]


def is_refusal(complaint: str) -> bool:
    """Whether it plainly says that no model worked on the prompt. In doubt, one may have."""
    return bool(_TURNED_AWAY.search(complaint))
