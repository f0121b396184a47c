"""A scripted program for the command lane."""

import json
import sys
import time

ANSWER = "print(json.dumps({'check': prompt.splitlines()[0], 'token': prompt.split()[-1], 'candidates': []}))"
_PRELUDE = """\
import json, os, subprocess, sys, time
from pathlib import Path
here = Path(__file__).parent
def note(value, name='noted'):
    (here / 'partial').write_text(json.dumps(value))
    (here / 'partial').rename(here / name)
def wait_for_release():
    while not (here / 'released').exists():
        time.sleep(0.05)
"""
_READ = "prompt = sys.stdin.buffer.read().decode()\nnote(prompt, f'prompt-{time.time_ns()}')\n"


class Program:
    """Its code sees `prompt`, and can call `note(value)` and `wait_for_release()`."""

    def __init__(self, home):
        self._home = home
        self._folder = home.folder / "program"
        self._folder.mkdir()

    def use(self, code, *arguments, reads=True, **settings):
        script = self._folder / "model.py"
        script.write_text(_PRELUDE + (_READ if reads else "") + code)
        settings = {"argv": [sys.executable, "-S", str(script), *arguments], "wait_seconds": 60} | settings
        lines = (f"{name} = {json.dumps(value)}" for name, value in settings.items())
        self._home.configure("\n".join(['lane = "command"', "[command]", *lines]))

    def release(self):
        (self._folder / "released").touch()

    @property
    def prompts(self):
        return [json.loads(path.read_text()) for path in sorted(self._folder.glob("prompt-*"))]

    @property
    def noted(self):
        return json.loads(path.read_text()) if (path := self._folder / "noted").exists() else None


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result
