"""What one record of a transcript is, and which words it holds."""

from enum import Enum, auto
from typing import Any, NamedTuple

from sintesis import limits
from sintesis.agents.claude_code import markers
from sintesis.agents.claude_code.wrappers import is_command, unwrap
from sintesis.agents.transcripts.lines import OMITTED, Line, Record, storable

_AGENT_CHARS = 4_000


class Kind(Enum):
    PROMPT = auto()
    COMMAND = auto()  # a slash command, whose words are its arguments
    MID_TURN = auto()
    OVERSIZED = auto()
    NOT_TYPED = auto()  # stands where a prompt would, but came from a script or from the program
    ANSWERS = auto()  # a tool's result that has the form of answers to the agent's questions
    AGENT = auto()
    OTHER = auto()
    NEW = auto()  # of a type that we don't know, but with the form of bookkeeping
    STRANGER = auto()  # a prompt from an origin that we don't know
    UNKNOWN = auto()


TYPED = (Kind.PROMPT, Kind.COMMAND, Kind.MID_TURN)
UNREAD = (Kind.NEW, Kind.STRANGER, Kind.UNKNOWN)


class Event(NamedTuple):
    """`calls` are the ids of the questions that the agent put with its tool, or of the one that `answers` answer."""

    kind: Kind
    text: str = ""
    calls: tuple[str, ...] = ()
    answers: tuple[tuple[str, str], ...] = ()


def event_of(line: Line) -> Event:
    record = line.record or {}
    kind, message, attachment = record.get("type"), record.get("message"), _table(record.get("attachment"))
    if not isinstance(kind, str):
        return Event(Kind.UNKNOWN)
    if kind == "assistant":
        return _agent(record, _table(message))
    if kind == "user" and line.time is not None:
        return _person(record, record, _table(message).get("content"), Kind.PROMPT)
    if kind == "attachment" and attachment.get("type") == "queued_command":
        if attachment.get("commandMode", "prompt") != "prompt":
            return Event(Kind.NOT_TYPED)
        event = _person(record, attachment, attachment.get("prompt"), Kind.MID_TURN)
        return Event(Kind.UNKNOWN) if line.time is None else event
    if kind in markers.BOOKKEEPING or kind == "attachment":
        return Event(Kind.OTHER)
    is_bookkeeping = "sessionId" in record and kind != "user" and not {"uuid", "message"} & record.keys()
    return Event(Kind.NEW if is_bookkeeping else Kind.UNKNOWN)


def _agent(record: Record, message: Record) -> Event:
    if record.get("isSidechain") or record.get("isApiErrorMessage") or message.get("model") == markers.NO_MODEL:
        return Event(Kind.OTHER)
    blocks = _blocks(message.get("content"))
    calls = tuple(str(block.get("id")) for block in blocks if block.get("name") == markers.QUESTION_TOOL)
    return Event(Kind.AGENT, storable("\n\n".join(_texts(blocks)).strip()[-_AGENT_CHARS:]), calls)


def _person(record: Record, prompt: Record, content: Any, kind: Kind) -> Event:
    """`prompt` is the part of the record that says where the content came from."""
    blocks = _blocks(content)
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        return _result(record, results[0])
    given = prompt.get("origin") or record.get("origin")
    texts, origin = _texts(blocks), _table(given).get("kind", given)
    if not texts and not any(block.get("type") in ("image", "document") for block in blocks):
        return Event(Kind.UNKNOWN)
    if any(record.get(flag) or prompt.get(flag) for flag in markers.FLAGS):
        return Event(Kind.OTHER if record.get("isMeta") else Kind.NOT_TYPED)
    if origin is not None and origin != markers.HUMAN:
        return Event(Kind.NOT_TYPED if str(origin).startswith(markers.MACHINES) else Kind.STRANGER)
    is_own = any(record.get(key) in markers.OWN_TURNS for key in ("turnOrigin", "promptSource"))
    if origin is None and (is_own or _is_scripted(record)):
        return Event(Kind.NOT_TYPED)
    if OMITTED in texts or sum(len(text.encode(errors="replace")) for text in texts) > limits.MESSAGE_BYTES:
        return Event(Kind.OVERSIZED)
    text = "\n".join(filter(None, (unwrap(storable(text)) for text in texts)))
    return Event(Kind.COMMAND if any(map(is_command, texts)) else kind, text) if text else Event(Kind.NOT_TYPED)


def _is_scripted(record: Record) -> bool:
    door = str(record.get("entrypoint", ""))
    return door.startswith(markers.SCRIPTS) or (
        record.get("promptSource") == "sdk" and not door.startswith(markers.APPS)
    )


def _result(record: Record, block: Record) -> Event:
    if record.get("isSidechain") or _is_scripted(record):
        return Event(Kind.OTHER)
    # What the person typed on refusing a tool. The result's own text could come from the tool, but not these fields.
    if record.get("feedbackTyped") is True and isinstance(feedback := record.get("userFeedback"), str):
        return _person(record, record, feedback, Kind.MID_TURN)
    result = _table(record.get("toolUseResult"))
    given, asked = _table(result.get("answers")), _blocks(result.get("questions"))
    if not given or block.get("is_error") or "afkTimeoutMs" in result:  # when nobody answers in time, it goes on
        return Event(Kind.OTHER)
    choices = {
        str(one.get("question")): " / ".join(str(option.get("label")) for option in _blocks(one.get("options")))
        for one in asked
    }
    answers = tuple(
        (storable(f"{question} ({choices[question]})" if choices.get(question) else question), text)
        for question, answer in given.items()
        if isinstance(answer, str) and (text := unwrap(storable(answer)))
    )
    return Event(Kind.ANSWERS, calls=(str(block.get("tool_use_id")),), answers=answers)


def _table(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def _blocks(content: Any) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _texts(blocks: list[Record]) -> list[str]:
    return [block["text"] for block in blocks if block.get("type") == "text" and isinstance(block.get("text"), str)]
