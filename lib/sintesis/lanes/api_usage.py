"""Telling from a server's count of tokens that it read only a part of the prompt."""

import re
from typing import Any

# A word, a number, or three characters of Chinese or Japanese. On average each takes more than one token.
_PIECE = re.compile(r"[\u3040-\u9fff]{1,3}|[^\W_]+")
_SMALLEST_CONTEXT = 256  # a lower count is a placeholder, or what was left over from a cache


def fewest_tokens(prompt: str) -> int:
    return len(_PIECE.findall(prompt))


def tokens_if_cut(prompt: str, completion: dict[str, Any]) -> int | None:
    """The server's count, if the whole prompt can't have fitted in it. None if it can, or if there is no count."""
    usage = completion.get("usage")
    if not isinstance(usage, dict) or not isinstance(counted := usage.get("prompt_tokens"), int):
        return None
    # Some servers count cached tokens apart, under names of their own. Adding them twice can only keep us quiet.
    cached = sum(
        number
        for table in (usage, usage.get("prompt_tokens_details"), completion.get("timings"))
        if isinstance(table, dict)
        for name, number in table.items()
        if "cache" in name and isinstance(number, int)
    )
    return counted if counted >= _SMALLEST_CONTEXT and counted + cached < fewest_tokens(prompt) else None
