"""A value that was recognised once is hidden wherever it stands. The secrets here are invented."""

import subprocess
from pathlib import Path

import pytest

from sintesis.secrets.redact import MARK
from sintesis.secrets.redactor import Redactor
from sintesis.text.words import one_line
from support.deadline import in_linear_time
from support.home import monday, new, snapshot

SECRET = "Kite4string"


@pytest.mark.parametrize(
    ("told", "value", "bare"),
    [
        ("my password is {}", SECRET, "NAS ({}), url=nas/?p={}&x, 用{}吧, **{}**"),
        ("my password is {}", "#4fig!Heron", "try {} there"),
        ('the passphrase is "{}"', "violet anchor mule", "Says {} at the door"),
        ("the door code is {}", "4821", "Shed: {}."),
        ("my password is {}", "swordfish", "NAS: admin, {} (web)"),
    ],
)
def test_a_known_value_is_hidden_where_nothing_gives_it_away(told, value, bare):
    assert Redactor()(bare.replace("{}", value)) == bare.replace("{}", value)
    assert Redactor(lambda: [told.format(value)])(bare.replace("{}", value)) == bare.replace("{}", MARK)


@pytest.mark.parametrize(
    ("told", "ordinary"),
    [
        ("the router password is admin", "Ask the admin team. Hates admin."),
        ("my password is sunshine", "Likes sunshine. Her account of sunshine hours is long."),
        ("the PIN is 2024", "Moved in 2024."),
        ("the PIN is 4821", "Paid 148210, or 0.4821 of it."),
    ],
)
def test_a_secret_that_is_a_word_or_an_everyday_number_does_not_blank_it_everywhere(told, ordinary):
    assert Redactor(lambda: [told])(ordinary) == ordinary


def test_many_secrets_in_a_long_text_take_linear_time():
    def hidden(size):
        redactor = Redactor(lambda: [f"password: fig{n}Heron" for n in range(size)])
        return redactor(" ".join(f"fig{n}Heron" for n in range(size))).count(MARK)

    assert in_linear_time(hidden, 3000) == 3000


def test_shortening_a_text_leaves_no_half_of_a_password():
    assert one_line(f"The box takes {SECRET} as ever", 22) == "The box takes…"


def test_it_stays_hidden_in_later_commands_and_weeks_and_is_not_stored(home):
    home.say(f"my password is {SECRET} for the nas. also I have a cello")
    home.report(new("Has a cello.", "I have a cello"))
    files = [path for path in home.ours.rglob("*") if path.is_file()]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []

    home.remember("memory", f"The server takes {SECRET}.", "Is vegan.")
    home.say(f"does {SECRET} still work?", week=1)
    queued = home.cli("run", "--lane", "manual", "--as-of", monday(1).isoformat(), "--json", expect=42).json
    shown = [Path(queued["prompts"][0]).read_text()]
    home.cli("cancel")
    for command in (["forget", "server", "--json"], ["report"], ["ratify", "F1"], ["recall", "server", "--forgotten"]):
        shown.append(home.cli(*command).out)
    shown.append(subprocess.run(["git", "-C", home.ours / "history", "log"], capture_output=True, text=True).stdout)
    assert [text for text in shown if SECRET in text or f"The server takes {MARK}" not in text] == []
    home.cli("undo")
    assert f"The server takes {SECRET}." in home.entries("memory")


def test_a_digest_keeps_nothing_of_what_it_recognised(home):
    home.cli("compact")
    home.say(f"my password is {SECRET}")
    before = snapshot(home.ours)
    assert MARK in home.cli("digest", "--as-of", monday(0).isoformat()).out
    assert snapshot(home.ours) == before
