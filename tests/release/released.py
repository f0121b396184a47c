"""The first release, as .ci/install-release installs it, working on a scratch home."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from support.command import Result
from support.real_hermes import PARTS

RELEASE = PARTS / "release-298b2f0"
TEMPLATES = RELEASE / "source" / "prompts"

# One process serves every command, since starting the release costs more than most of its commands.
_SERVE = """
import json, sys
sys.path.append(sys.argv[1])
import sintesis
from command import in_this_process
assert sintesis.__file__.startswith(sys.prefix), sintesis.__file__
for line in sys.stdin:
    print(json.dumps(vars(in_this_process(*json.loads(line)))), flush=True)
"""


@contextmanager
def serving():
    """Gives a function that runs a command of the release, for `Home(folder, runner=...)`."""
    assert (RELEASE / "installed").exists(), "Run .ci/install-release"
    command = [RELEASE / "venv" / "bin" / "python", "-I", "-c", _SERVE, Path(__file__).parents[1] / "support"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def run(args, env, stdin):
            print(json.dumps([args, env, stdin]), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, f"The release crashed on {args}."
            return Result(**json.loads(answer))

        yield run
