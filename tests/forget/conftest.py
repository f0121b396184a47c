import pytest

from forget.folders import write


@pytest.fixture
def notes(tmp_path):
    return write(tmp_path / "notes")
