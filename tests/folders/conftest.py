import pytest

from folders.rig import Agents


@pytest.fixture
def agents(tmp_path):
    return Agents(tmp_path)
