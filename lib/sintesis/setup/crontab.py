"""Our line in the crontab, written so that it means the same to every cron, whatever its paths hold.

A % ends cron's command, a newline ends its line, and crons differ on what two backslashes mean. So a word with any of
these is left for the shell to spell, from octal escapes that no cron touches.
"""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from sintesis.errors import SintesisError

_EVERY_TEN_MINUTES = "*/10 * * * *"
_NONE_YET = (b"no crontab for", b"No such file")  # the second is BusyBox's
_SECONDS = 60


def line(variables: Mapping[str, str], arguments: Sequence[str]) -> str:
    """Any variable or argument that holds a newline must be a path."""
    settings = [f"{name}={_word(value)}" for name, value in variables.items()]
    return " ".join([_EVERY_TEN_MINUTES, *settings, *map(_word, arguments)])


def install(ours: str, hermes: Path, home: Path) -> bool:
    """Add the line, in place of any that another install of ours left for this home. False if it is there already."""
    lines = _listed(ours)
    if _holds(lines, ours):
        return False
    ending, setting = f" tick --hermes-home {_word(str(hermes))}", f" SINTESIS_HOME={_word(str(home))} "
    jobs = [job for job in _jobs(lines) if "sintesis" in job]
    earlier = [job for job in jobs if job.endswith(ending) or (setting in job and job.endswith(" tick"))]
    text = "".join(f"{each}\n" for each in [*lines, ours] if each not in earlier)
    if (written := _crontab("-", ours, os.fsencode(text))).returncode:
        raise _failure(written.stderr.decode(errors="replace"), ours)
    return True


def is_installed(ours: str) -> bool:
    try:
        return _holds(_listed(ours), ours)
    except SintesisError:
        return False


def _listed(ours: str) -> list[str]:
    listed = _crontab("-l", ours)
    if listed.returncode and not any(words in listed.stderr for words in _NONE_YET):
        raise _failure(listed.stderr.decode(errors="replace"), ours)  # writing now would lose what we couldn't read
    return [] if listed.returncode or not listed.stdout else os.fsdecode(listed.stdout).removesuffix("\n").split("\n")


def _jobs(lines: Sequence[str]) -> list[str]:
    return [each for each in lines if not each.lstrip().startswith("#")]


def _holds(lines: Sequence[str], ours: str) -> bool:
    """At whatever times, and with whatever the user has added after it."""
    return any(f"{ours.removeprefix(_EVERY_TEN_MINUTES)} " in f"{job} " for job in _jobs(lines))


def _crontab(option: str, ours: str, text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        english = os.environ | {"LC_ALL": "C"}
        return subprocess.run(["crontab", option], input=text, capture_output=True, env=english, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _failure(str(error), ours) from error


def _failure(said: str, ours: str) -> SintesisError:
    problem = f"The rest is set up, but `crontab` failed: {said.strip() or 'it printed nothing'}"
    return SintesisError(problem, f"Add this line yourself with `crontab -e`:\n  {ours}")


def _word(text: str) -> str:
    if all(map(_is_safe, text)):
        return shlex.quote(text)
    if text.endswith("\n"):
        text += "/"  # the shell would drop a final newline, and a folder's path may end in a slash
    spelled = "".join(char if _is_safe(char) and char != "'" else _octal(char) for char in text)
    return f"\"$(printf '{spelled}')\""


def _is_safe(char: str) -> bool:
    return char.isprintable() and char not in "%\\"


def _octal(char: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(char))
