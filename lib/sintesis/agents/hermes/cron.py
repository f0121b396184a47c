"""Our job in Hermes's own cron. Checked against 0.19.0."""

import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

from sintesis.agents.hermes.agent import hermes_program
from sintesis.errors import SintesisError
from sintesis.secrets.redact import redact
from sintesis.text.words import one_line

SCRIPT = "sintesis-tick.sh"
_CREATE = ("cron", "create", "*/10 * * * *", "--no-agent", "--script", SCRIPT, "--name", "sintesis", "--deliver")
_SECONDS = 120


def create_command(home: Path, deliver: str) -> str:
    """Each profile has cron jobs of its own, and the shell that runs this may be set to another."""
    job = " ".join(f'"{word}"' if " " in word else word for word in (*_CREATE, shlex.quote(deliver)))
    return f"HERMES_HOME={shlex.quote(str(home))} {shlex.join(hermes_program(home))} {job}"


def has_job(home: Path) -> bool:
    return our_job(home) is not None


def our_job(home: Path) -> dict[str, Any] | None:
    try:
        jobs = json.loads((home / "cron" / "jobs.json").read_bytes())["jobs"]
        return next((job for job in jobs if Path(job.get("script") or "").name == SCRIPT), None)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def create_job(home: Path, program: str, deliver: str) -> bool:
    """`deliver` is a platform, or "local". False if the job was there already."""
    if has_job(home):
        return False
    try:
        done = subprocess.run(
            [*hermes_program(home, program), *_CREATE, deliver],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | {"HERMES_HOME": str(home)},
            timeout=_SECONDS,
        )
        said = one_line(redact((done.stdout + done.stderr).decode(errors="replace")))[-300:]
    except (OSError, subprocess.TimeoutExpired) as error:
        said = str(error)
    if not has_job(home):
        raise SintesisError(
            f"Hermes did not create the job: {said}", f"Run this yourself: {create_command(home, deliver)}"
        )
    return True
