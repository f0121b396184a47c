import pytest

from chat.rig import Chat


@pytest.fixture
def chat(tmp_path):
    return Chat(tmp_path).set_up()
