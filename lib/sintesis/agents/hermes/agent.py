"""Putting one question to the real agent. Checked against Hermes 0.19.0."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from sintesis import limits
from sintesis.agents.database import read_only
from sintesis.errors import SintesisError
from sintesis.secrets.redact import redact
from sintesis.text.words import one_line, printable

SOURCE = "sintesis-probe"
# From 0.22.4 Hermes takes only sources of its own, and names the one that it refuses. This one is never read either.
_LATER_SOURCE = "tool"
QUESTION = "{question}"
# Memory reaches the prompt whatever the toolsets, but an empty list of them means the usual ones. The to-do list is
# one that can write nowhere. Joined to its option by "=", a question may begin with a dash.
_CHAT = ("chat", "--quiet", "--toolsets", "todo")
_SESSION = re.compile(r"^(?:session_id|Session): (\S+)$", re.MULTILINE)
_CHECK_SECONDS = 0.2
_TRY_IT = "Check that the agent answers when you ask it yourself, and check `command` under [probe] in config.toml."


def hermes_program(home: Path, program: str = "hermes") -> list[str]:
    """The command that starts Hermes on this very home, rather than on the home's active profile."""
    return [program, "--profile", "default"] if (home / "active_profile").exists() else [program]


@dataclass(frozen=True)
class Agent:
    """The agent that `probe` questions: Hermes, unless `command` names another program."""

    home: Path
    command: Sequence[str]
    timeout_seconds: float

    def ask(self, question: str) -> str:
        """The answer, redacted."""
        name = self._template(SOURCE)[0]
        status, output, errors = self._run(question, SOURCE)
        if status and not self.command and SOURCE in output + errors:
            status, output, errors = self._run(question, _LATER_SOURCE)
        said = one_line(redact(_SESSION.sub("", f"{output}\n{errors}")))[-400:]
        if status:
            raise SintesisError(f"{name} failed with exit status {status}: {said or 'it printed nothing'}", _TRY_IT)
        answer = printable(self._stored_answer(errors) or output).strip()
        if not answer:
            raise SintesisError(f"{name} gave no answer" + (f": {said}" if said else "."), _TRY_IT)
        return redact(answer)

    def _template(self, source: str) -> list[str]:
        words = list(self.command) or [*hermes_program(self.home), *_CHAT, "--source", source, f"--query={QUESTION}"]
        return words if any(QUESTION in word for word in words) else [*words, QUESTION]

    def _run(self, question: str, source: str) -> tuple[int, str, str]:
        arguments = [word.replace(QUESTION, question) for word in self._template(source)]
        # Files, since a pipe stays open for as long as any server that the agent has started.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    arguments,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=errors,
                    env=os.environ | {"HERMES_HOME": str(self.home), "HERMES_SESSION_SOURCE": source},
                    # Hermes adds the working folder's AGENTS.md to its prompt, so each stage must start in the same.
                    cwd=None if self.command else self.home,
                )
            except (OSError, ValueError) as error:
                raise SintesisError(
                    f"Can't start {arguments[0]!r}: {getattr(error, 'strerror', error)}.",
                    "Put it on PATH, or set `command` under [probe] in config.toml: a list, one item for each word.",
                ) from error
            try:
                self._wait(process, arguments[0], (output, errors))
            finally:
                _end(process)
            return process.returncode, _text(output), _text(errors)

    def _wait(self, process: subprocess.Popen[bytes], name: str, streams: Sequence[IO[bytes]]) -> None:
        deadline = time.monotonic() + self.timeout_seconds
        while process.returncode is None:
            if time.monotonic() >= deadline:
                raise SintesisError(
                    f"{name} gave no answer within {self.timeout_seconds:g} seconds, and was stopped.",
                    "Check that it isn't waiting for input, or raise timeout_seconds under [probe] in config.toml.",
                )
            with suppress(subprocess.TimeoutExpired):
                process.wait(_CHECK_SECONDS)
            if any(os.fstat(stream.fileno()).st_size > limits.ANSWER_BYTES for stream in streams):
                raise SintesisError(f"{name} printed more than {limits.ANSWER_BYTES:,} bytes.", _TRY_IT)

    def _stored_answer(self, errors: str) -> str:
        """The answer from Hermes's database, since its output mixes the answer with notices and reasoning."""
        sessions, path = _SESSION.findall(errors), self.home / "state.db"
        if not sessions or not path.is_file():
            return ""
        query = "SELECT content FROM messages WHERE session_id = ? AND role = 'assistant' ORDER BY id DESC LIMIT 1"
        with read_only(path) as database:
            row = database.execute(query, sessions[-1:]).fetchone()
        return row[0] if row and isinstance(row[0], str) else ""


def _end(process: subprocess.Popen[bytes]) -> None:
    """Kill the process and its children, since the command may be a wrapper round the agent."""
    if process.poll() is not None:
        return
    import psutil

    children = []
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    process.wait()
    psutil.wait_procs(children, timeout=1)


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read(limits.ANSWER_BYTES).decode(errors="replace").replace("\r\n", "\n")
