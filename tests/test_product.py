"""What a newcomer meets: the demo, the help, and the docs that are made from the code."""

import os
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pexpect
import pytest
from markdown_it import MarkdownIt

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


@cache
def links_and_anchors(page):
    """Anchors are made from headings as GitHub makes them."""
    tokens, links, anchors = MarkdownIt().enable("table").parse(page.read_text()), [], []
    for before, token in pairwise(tokens):
        links += [child.attrs["href"] for child in token.children or () if child.type == "link_open"]
        if before.type == "heading_open":
            words = "".join(child.content for child in token.children)
            anchors.append(re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-"))
    repeats = {f"{anchor}-{n}" for anchor, times in Counter(anchors).items() for n in range(1, times)}
    return links, {*anchors, *repeats}


def broken_links(pages):
    for page in pages:
        for link in (urlsplit(link) for link in links_and_anchors(page)[0]):
            target, anchor = page.parent / (unquote(link.path) or page.name), unquote(link.fragment)
            if not link.scheme and not (target.exists() and (not anchor or anchor in links_and_anchors(target)[1])):
                yield f"{page.name}: {link.geturl()}"


def test_every_link_in_the_docs_leads_to_a_file_and_a_heading(tmp_path):
    (page := tmp_path / "a.md").write_text("# `One` two\n```\n# three\n```\n[a](#one-two) [b](a.md#three) [c](b.md)")
    assert list(broken_links([page])) == ["a.md: a.md#three", "a.md: b.md"]
    assert list(broken_links([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])) == []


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
