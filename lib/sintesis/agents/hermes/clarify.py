"""The person's answers to Hermes's `clarify` tool, which are stored only as that tool's result."""

import json
from typing import Any, NamedTuple

from sintesis.agents.hermes import markers


class Exchange(NamedTuple):
    question: str  # with the choices that were offered
    answer: str


def exchange(result: str) -> Exchange:
    """Both are empty if the person gave no answer. Later releases ask several questions at once; those are numbered."""
    try:
        stored, _ = json.JSONDecoder().raw_decode(result)  # Hermes may append a notice
    except (ValueError, RecursionError):
        return Exchange("", "")
    items = stored.get("responses", [stored]) if isinstance(stored, dict) else []
    found = [one for one in map(_one, items if isinstance(items, list) else []) if one.answer]
    if len(found) == 1:
        return found[0]
    return Exchange(
        "\n".join(f"{number}. {one.question}" for number, one in enumerate(found, 1)),
        "\n".join(f"{number}. {one.answer}" for number, one in enumerate(found, 1)),
    )


def _one(item: Any) -> Exchange:
    if not isinstance(item, dict) or item.get("status", "answered") != "answered":
        return Exchange("", "")
    question, answer = _joined(item.get("question"), " "), _joined(item.get("user_response"), ", ")
    choices = _joined(item.get("choices_offered"), " / ")
    if not question or answer.startswith(markers.NO_ANSWERS):
        return Exchange("", "")
    return Exchange(f"{question} ({choices})" if choices else question, answer)


def _joined(value: Any, separator: str) -> str:
    text = separator.join(
        one.strip() for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)
    )
    return text.encode(errors="replace").decode().replace("\0", "")  # JSON can spell half a character
