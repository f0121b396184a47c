"""Two ways to run the real `sintesis` command: in this process, which is quick, and in a process of its own."""

import io
import json
import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, chdir
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import jinja2

from sintesis.cli import main

SINTESIS = str(Path(sys.executable).with_name("sintesis"))
_compiled = {}


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def in_own_process(args, env, stdin=""):
    done = subprocess.run([SINTESIS, *args], env=env, input=stdin, capture_output=True, text=True, timeout=600)
    return Result(done.returncode, done.stdout, done.stderr)


def in_this_process(args, env, stdin=""):
    """Calls `main` as the installed script does, and puts back all that a process would have taken with it."""
    assert threading.current_thread() is threading.main_thread(), "Commands side by side need process=True."
    out, err = _pipe(), _pipe(errors="backslashreplace")
    umask = os.umask(0o022)
    with ExitStack() as stack:
        stack.callback(os.umask, umask)
        stack.enter_context(chdir("."))
        stack.callback(time.tzset)
        stack.enter_context(mock.patch.dict(os.environ, env, clear=True))
        time.tzset()
        stack.enter_context(mock.patch.object(jinja2.Environment, "compile", _compile_once))
        stack.callback(logging.root.setLevel, logging.root.level)
        stack.enter_context(mock.patch.object(logging.root, "handlers", []))
        stack.enter_context(
            mock.patch.multiple(sys, argv=[SINTESIS, *args], stdin=_pipe(stdin), stdout=out, stderr=err)
        )
        try:
            code = main()
        except SystemExit as stop:
            code = stop.code
    return Result(code or 0, _written(out), _written(err))


def _compile_once(environment, source, *args, compile=jinja2.Environment.compile, **options):
    """Compiling the same templates again would be half of a typical test's time."""
    settings = [value for value in vars(environment).values() if isinstance(value, str | bool | type | None)]
    key = repr((source, args, options, settings, sorted(environment.filters)))
    if key not in _compiled:
        _compiled[key] = compile(environment, source, *args, **options)
    return _compiled[key]


def _pipe(text="", errors="strict"):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", errors=errors)


def _written(pipe):
    pipe.seek(0)
    return pipe.read()
