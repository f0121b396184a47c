"""A chat's raw answers, from the JSON that Qwen's and Open WebUI's own pages load. Neither site documents it."""

from typing import Any


def answers_in(body: Any, turn: int) -> list[str]:
    """The answers to the user's message number `turn`: none yet, one, or two to choose from."""
    chat = _at(body, "data", "chat") or _at(body, "chat")
    # Qwen moved from the map (2026-06) to the array (2026-08). Open WebUI has both, and its array lags.
    for messages in (_at(chat, "history", "messages"), _at(chat, "messages")):
        if answers := _of_turn(_in_order(messages), turn):
            return answers
    return []


def _in_order(messages: Any) -> list[dict[str, Any]]:
    listed = messages.values() if isinstance(messages, dict) else messages if isinstance(messages, list) else []
    found = [message for message in listed if isinstance(message, dict)]
    if isinstance(messages, dict) and all(isinstance(message.get("timestamp"), int | float) for message in found):
        found.sort(key=lambda message: message["timestamp"])
    return found


def _of_turn(messages: list[dict[str, Any]], turn: int) -> list[str]:
    asked = [index for index, message in enumerate(messages) if message.get("role") == "user"]
    if len(asked) < turn:
        return []
    question = messages[asked[-1]].get("id")
    replies = [m for m in messages if question and m.get("parentId") == question] or messages[asked[-1] + 1 :]
    texts = [_text(reply) for reply in replies if reply.get("role") == "assistant" and reply.get("done") is not False]
    return [text for text in texts if text.strip()]


def _text(message: dict[str, Any]) -> str:
    parts = message.get("content_list")
    if isinstance(parts, list) and parts:
        contents = [_at(part, "content") for part in parts if _at(part, "phase") == "answer"]
    else:
        contents = [message.get("content")]
    text = "".join(content for content in contents if isinstance(content, str))
    # Open WebUI keeps the model's thinking at the head of the content.
    return text.partition("</details>")[2] if text.lstrip().startswith('<details type="reasoning"') else text


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
