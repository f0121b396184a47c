"""Answers that a proxy, or some other server on Camofox's port, may give."""

import pytest

from browser.parts import free_port
from browser.rig import Rig
from support.model_server import ModelServer, Response

KEY = "invented-key-77aa"


def failure(tmp_path, site, url, **browser):
    rig = Rig(tmp_path, site.url, None)
    rig.browser = {"driver": "camofox", "step_seconds": 1, **browser}
    rig.hermes_env = {"CAMOFOX_URL": url, "CAMOFOX_ACCESS_KEY": KEY}
    [check] = rig.lane().doctor()
    assert not check.ok
    return f"{check.detail} {check.remedy}"


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (Response(502, b"<html>Bad gateway</html>"), "HTTP 502"),
        (Response(413, b"<html>Too large</html>"), "too large"),
        (Response(200, b"<html>Welcome</html>"), "not in Camofox's JSON"),
        (Response(200, ["no", "tab"]), "opened no tab"),
        (Response(401, {"error": "Unauthorized"}), "SINTESIS_BROWSER_CAMOFOX_KEY"),
        (Response(500, {"error": f"no use for {KEY}\x1b[2J"}), "no use for …"),
    ],
)
def test_any_error_body_becomes_a_plain_message_without_the_key(tmp_path, site, response, words):
    with ModelServer() as server:
        server.answer = lambda request: response
        message = failure(tmp_path, site, f"http://127.0.0.1:{server.port}")
    assert words in message and KEY not in message and "\x1b" not in message
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_the_setting_comes_before_hermess_env_and_a_dead_server_is_named(tmp_path, site):
    chosen = f"http://127.0.0.1:{free_port()}"
    message = failure(tmp_path, site, site.url, camofox_url=chosen)
    assert f"Can't reach Camofox at {chosen}" in message and "Start the Camofox server" in message
    assert site.loads == 0
