import pytest

from release.released import serving
from support.home import Home


@pytest.fixture(scope="session")
def release():
    with serving() as run:
        yield run


@pytest.fixture
def old(home, release):
    """The same folders as `home`, worked on by the release."""
    return Home(home.folder, runner=release)
