"""What a newcomer meets: the demo, the help, and the docs that are made from the code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from sintesis import __version__
from sintesis.cli.app import app
from support.home import SINTESIS

ROOT = Path(__file__).parents[1]


def test_the_demo_prints_a_report_touches_no_home_and_says_what_comes_next(home):
    home.remember("user", "Mine.")
    before = sorted(home.folder.rglob("*")), home.entries("user")
    out = home.cli("demo", env={"SINTESIS_LANE": "browser"}).out
    assert all(heading in out for heading in ("## A. New", "## B. Stale", "## C. Not worth recording"))
    assert "not-a-real-password" not in out and "sintesis init" in out.split("end of sintesis-report")[-1]
    assert "~/cookbook" in out.split("## S. Overturned")[1]
    assert (sorted(home.folder.rglob("*")), home.entries("user")) == before


def test_version(home):
    assert home.cli("--version").out == f"sintesis {__version__}\n"


@pytest.mark.parametrize("name", sorted(app.commands))
def test_every_command_has_a_purpose_an_example_and_help_for_each_option(name):
    command = app.commands[name]
    assert command.help and f"sintesis {name}" in command.epilog
    assert all(param.help for param in command.params if param.param_type_name == "option")


def test_the_reference_is_what_the_code_generates():
    generated = subprocess.run([sys.executable, ROOT / "docs" / "reference.py"], capture_output=True, check=True).stdout
    assert generated == (ROOT / "docs" / "reference.md").read_bytes(), "run `make docs`"


def test_every_link_in_the_docs_leads_to_a_file():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    prose = {page: re.sub(r"`[^`]*`", "", page.read_text()) for page in pages}
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose[page])]
    assert links and [link for link in links if not link.exists()] == []


def test_bash_completes_commands():
    script = 'eval "$(sintesis completion bash)"; COMP_WORDS=(sintesis rat); COMP_CWORD=1; '
    env = os.environ | {"PATH": f"{Path(SINTESIS).parent}:{os.environ['PATH']}"}
    command = ["bash", "-c", script + '_sintesis_completion sintesis; echo "${COMPREPLY[@]}"']
    assert subprocess.run(command, env=env, capture_output=True, text=True).stdout == "ratify\n"


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_a_terminal_gets_progress_and_colour_unless_no_color_is_set(home, no_color, has_colour):
    home.remember("user", "x" * 1300)
    env = home.env | {"NO_COLOR": no_color, "TERM": "xterm"}
    out = pexpect.run(f"{SINTESIS} doctor --lane manual", env=env, timeout=120).decode()
    assert "Checking" in out and ("\x1b[33m" in out) is has_colour
