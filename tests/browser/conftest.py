import pytest

from browser.camofox_server import CamofoxServer
from browser.chat_site import ChatSite
from browser.rig import Rig


@pytest.fixture(scope="session")
def camofox():
    with CamofoxServer() as server:
        yield server


@pytest.fixture
def site():
    with ChatSite() as site:
        yield site


@pytest.fixture(params=["playwright", pytest.param("camofox", marks=pytest.mark.real)])
def rig(request, tmp_path, site):
    """Runs a test on each driver, and fails it if a worker, a browser or a tab is left behind."""
    rig = Rig(tmp_path, site.url, request.getfixturevalue("camofox") if request.param == "camofox" else None)
    yield rig
    left = rig.leftovers()
    rig.clean_up()
    assert left == []
