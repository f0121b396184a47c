import pytest

from support.three import Three


@pytest.fixture
def three(home):
    return Three(home)
