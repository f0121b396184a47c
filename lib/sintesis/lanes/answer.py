"""Finding the JSON object in whatever a model, or a person pasting for it, sent back."""

import json
import re
from typing import Any

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.text.words import printable

_REMEDY = "Get a whole answer from the model, save it to a file, and run `sintesis poll --answer FILE`."
_REPAIR = (
    "Your answer could not be read as JSON. Send it again, complete, as one JSON object in one code block and nothing "
    'else. Keep the same content, and set "token" to the token on the last line of my previous message. '
    'If its first line gives a check word, set "check" to that.'
)
_THINK_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning)>", re.IGNORECASE)
_OPENING = re.compile(r'\{\s*+"\w{1,30}+"\s*+:')
_PIECE = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|[{}\[\]]|,(?=\s*+[}\]])', re.DOTALL)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_DEEPEST = 40


class UnreadableAnswer(SintesisError):
    def __init__(self, why: str) -> None:
        super().__init__(f"The answer is unreadable: {why}.", _REMEDY)


def read_answer(text: str) -> dict[str, Any]:
    """The last object that holds a list of candidates. Its token, in lower case, is not yet checked."""
    if len(text) > limits.ANSWER_BYTES:
        raise UnreadableAnswer(f"it is too large, past the limit of {limits.ANSWER_BYTES:,} bytes")
    text = printable(text).replace("\xa0", " ")  # what copying from a terminal or a web page adds
    answers = [found for found in _objects(text) if isinstance(found.get("candidates"), list)]
    if not answers:
        raise UnreadableAnswer('it holds no JSON object with a list of "candidates"')
    return answers[-1] | {"token": str(answers[-1].get("token", "")).strip().lower()}


def repair_request(text: str) -> str | None:
    """What to tell a model whose answer is unreadable, or None if it can be read.

    It never holds the token or the check word: a model that saw only part of the prompt must not learn them this way.
    """
    try:
        read_answer(text)
    except UnreadableAnswer:
        return _REPAIR
    return None


def _objects(text: str) -> list[dict[str, Any]]:
    """Each object outside the model's thinking. A broken last one is an error, so that a draft can't stand in."""
    found: list[dict[str, Any]] = []
    position, fault = 0, ""
    opening, tag = _OPENING.search(text), _THINK_TAG.search(text)
    while opening or tag:
        if tag and not (opening and opening.start() < tag.start()):
            position = tag.end() if tag[1] else _end_of_thinking(text, tag.end())
            if tag[1]:  # some servers drop the opening tag, so all before a closing one was thinking
                found, fault = [], ""
        elif opening:
            source, position = _balanced(text, opening.start())
            try:
                found.append(_clean(json.loads(source, strict=False)))
                fault = "" if "candidates" in found[-1] else fault
            except ValueError as error:
                if not source:
                    fault = "it is cut off before its JSON ends"
                elif '"candidates"' in source:  # anything else is a remark that only looks like JSON
                    fault = f"its JSON is broken ({error})"
        if opening and opening.start() < position:
            opening = _OPENING.search(text, position)
        if tag and tag.start() < position:
            tag = _THINK_TAG.search(text, position)
    if fault:
        raise UnreadableAnswer(fault)
    return found


def _end_of_thinking(text: str, start: int) -> int:
    return next((tag.end() for tag in _THINK_TAG.finditer(text, start) if tag[1]), len(text))


def _balanced(text: str, start: int) -> tuple[str, int]:
    """The object that opens at `start`, less trailing commas, and where it ends. Empty if it never closes."""
    depth, kept, position = 0, [], start
    for piece in _PIECE.finditer(text, start):
        mark = piece[0]
        if mark == ",":
            kept.append(text[position : piece.start()])
            position = piece.end()
        elif mark in "{[":
            depth += 1
            if depth > _DEEPEST:
                raise UnreadableAnswer("its JSON is nested too deeply")
        elif mark in "}]":
            depth -= 1
            if not depth:
                return "".join([*kept, text[position : piece.end()]]), piece.end()
    return "", len(text)


def _clean(value: Any) -> Any:
    """The value with any lone surrogate replaced: JSON can spell one, but no file or database takes it."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_clean(item) for item in value]
    if isinstance(value, dict):
        return {key: _clean(item) for key, item in value.items()}
    return value
