"""`/sintesis`: learn who sent it, and hand it to our own command, which decides everything else.

Checked against Hermes 0.19.0. The model is given no tool, and is never asked.
"""

import asyncio
import json
import logging
import os
from contextvars import ContextVar
from datetime import datetime
from pathlib import Path
from typing import Any

LAUNCHER = "command.json"  # written by `sintesis init`: how to start our command, with neither a shell nor PATH
_SECONDS = 60
_NOT_SET_UP = "Sintesis Mingguan: I can't be started, so nothing changed. On my machine, run: sintesis init"
_NO_ANSWER = (
    "Sintesis Mingguan: I gave no answer, and may or may not have changed memory. "
    "On my machine, run `sintesis log` and `sintesis doctor`."
)
log = logging.getLogger(__name__)
# A command's handler is given only the text, so a hook notes the sender. It notes the task too: a later one inherits
# the variable, and may carry a message that no hook has seen.
_sender: ContextVar[tuple[object, list[str]]] = ContextVar("sintesis_sender")
_unfinished: set[asyncio.Task[Any]] = set()


def note_sender(event: Any = None, **_: Any) -> None:
    _sender.set((None, []))
    source = getattr(event, "source", None)
    if source is None or not source.user_id or getattr(source, "is_bot", False):
        return
    platform = getattr(source.platform, "value", source.platform)
    options = [f"--sender={platform}:{source.user_id}"]
    if source.chat_type != "dm":
        rooms = (source.chat_id or "?", getattr(source, "parent_chat_id", None))
        options += [f"--room={room}" for room in rooms if room]
    if isinstance(sent := getattr(event, "timestamp", None), datetime):  # Telegram keeps messages through an outage
        options.append(f"--sent={sent.timestamp()}")
    _sender.set((asyncio.current_task(), options))


async def answer(text: str) -> str:
    """It never raises, since Hermes would then call the command unknown."""
    task, options = _sender.get((None, []))
    _sender.set((None, []))
    try:
        process = await _start(options if task is asyncio.current_task() else [])
    except (OSError, ValueError, LookupError, TypeError) as error:
        log.warning("Can't start Sintesis Mingguan: %s", error)
        return _NOT_SET_UP
    # Left to finish whatever happens here: it may be writing memory, and its own locks have deadlines.
    running = asyncio.create_task(process.communicate(text.encode(errors="replace")))
    _unfinished.add(running)
    running.add_done_callback(_unfinished.discard)
    errors = b""
    try:
        output, errors = await asyncio.wait_for(asyncio.shield(running), _SECONDS)
        return str(json.loads(output)["reply"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        log.warning("No answer from Sintesis Mingguan: %r %s", error, errors[-500:].decode(errors="replace"))
        return _NO_ANSWER


async def _start(options: list[str]) -> asyncio.subprocess.Process:
    launcher = json.loads(Path(__file__).with_name(LAUNCHER).read_bytes())
    # Hermes's Python is not ours.
    env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    pipe = asyncio.subprocess.PIPE
    return await asyncio.create_subprocess_exec(
        *launcher["argv"], *options, stdin=pipe, stdout=pipe, stderr=pipe, env=env | launcher["env"], cwd="/"
    )
