"""A week told to OpenClaw, through the real command."""

from datetime import date

import pytest

from support.home import Home, snapshot, stale
from support.openclaw import OpenClaw, entry


@pytest.fixture(params=["sqlite", "jsonl"])
def claw(request, tmp_path):
    return OpenClaw(tmp_path / "openclaw", request.param)


@pytest.fixture
def home(tmp_path, claw):
    home = Home(tmp_path, hermes=False)
    home.configure(f'[digest]\nsources = ["discord"]\n{claw.table}')
    return home


def test_a_correction_changes_the_entry_and_its_date_and_undo_gives_back_every_byte(home, claw):
    claw.remember("USER.md", "Lives in Leeds.", "Keeps bees.")
    claw.write("AGENTS.md", "The user lives in Leeds.\n")
    claw.say("I moved to Sheffield last week.", agent="Still in Leeds?")
    before = snapshot(claw.workspace)
    report = home.report(stale("Lives in Leeds", "I moved to Sheffield", "- Lives in Sheffield."))
    assert report["candidates"][0]["old_text"] == "- Lives in Leeds."
    home.cli("ratify", "B1")
    expected = "\n".join(["# USER.md\n", entry("Lives in Sheffield.", date.today()), entry("Keeps bees.")])
    assert snapshot(claw.workspace) == before | {"USER.md": expected.encode()}
    home.cli("undo")
    assert snapshot(claw.workspace) == before
