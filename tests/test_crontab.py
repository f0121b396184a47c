"""The crontab line that `init` prints, put through cron's rules and a real shell."""

import os
import re
import subprocess

import pytest

from sintesis.setup import crontab

NAMES = ["plain", "100% own", "back\\%slash", "two\\\\slashes\\", "new\nline\n", 'Ana\'s "$HOME" `id`', "#\t\r ação"]


def as_cron_runs_it(line, unescaped):
    """A backslash hides the next character, and is dropped before those in `unescaped`. A bare % ends the command."""
    command = line.partition("\n")[0].split(maxsplit=5)[5]
    command = re.match(r"(?:\\.|[^%])*", command)[0]
    return re.sub(r"\\(.)", lambda found: found[1] if found[1] in unescaped else found[0], command)


@pytest.mark.parametrize("unescaped", ["%\\", "%", ""], ids=["Vixie's cron", "only percent", "no escapes"])
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_any_path_reaches_the_command(tmp_path, unescaped, shell):
    for name in [*NAMES, os.fsdecode(b"not \xff UTF-8")]:
        folder = tmp_path / name
        folder.mkdir()
        (folder / "program").write_text('#!/bin/sh\ntouch "$OURS/variable" "$1/argument"\n')
        (folder / "program").chmod(0o755)
        line = crontab.line({"OURS": str(folder)}, [str(folder / "program"), str(folder)])
        subprocess.run([shell, "-c", as_cron_runs_it(line, unescaped)], check=True, cwd=tmp_path)
        assert sorted(path.name for path in folder.iterdir()) == ["argument", "program", "variable"]


def test_an_ordinary_line_is_plain():
    assert crontab.line({}, ["/opt/my app/sintesis", "tick"]) == "*/10 * * * * '/opt/my app/sintesis' tick"
