import os
import sys

import pytest

from support.home import Home
from support.real_hermes import PARTS

# Each test has a HOME of its own, and would otherwise fetch the local lane's model again.
os.environ.setdefault("HF_HOME", str(PARTS / "huggingface"))
# Container images often set this, and every process that a test starts would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The same for Playwright's driver, which is a Node program.
os.environ.setdefault("NODE_COMPILE_CACHE", str(PARTS / "node-cache"))
# Tests run side by side, so NumPy's spare threads would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    """The longest test starts first, or it would end alone with the other workers idle."""
    items.sort(key=lambda item: item.path.name != "test_quality.py")


@pytest.fixture(autouse=True)
def scratch_homes(tmp_path, monkeypatch):
    """No test can reach a real home, or inherit a setting from the machine."""
    for name in list(os.environ):
        if name.startswith(("SINTESIS_", "HERMES_", "CAMOFOX_", "CLAUDE_", "OPENCLAW_", "XDG_DATA_HOME")):
            monkeypatch.delenv(name)
    (tmp_path / "person").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "person"))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "hermes"))
    monkeypatch.setenv("SINTESIS_HOME", str(tmp_path / "sintesis"))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("SINTESIS_CHECKS_MODEL", "false")  # it takes seconds to load; its own tests turn it on


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)
