"""The real Camofox server, on Chromium and loopback, with telemetry off."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from browser.parts import LOOPBACK_ONLY, PARTS, chromium, free_port, kill, until

MODULES = PARTS / "camofox" / "node_modules"
SERVER = MODULES / "@askjo" / "camofox-browser" / "server.js"
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class CamofoxServer:
    key = "invented-access-key-5d1c"

    def __enter__(self):
        assert SERVER.exists(), "No Camofox: run .ci/install-camofox"
        # Short, since Chromium puts a socket in it; private, since the server sweeps it.
        self._folder = tempfile.TemporaryDirectory(prefix="camofox-", ignore_cleanup_errors=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._client = httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {self.key}"}, trust_env=False)
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._client.close()
        self._folder.cleanup()

    def start(self):
        node = shutil.which("node", path=f"{MODULES / '.bin'}{os.pathsep}{os.environ['PATH']}")
        with Path(self._folder.name, "server.log").open("ab") as log:
            self._process = subprocess.Popen(
                [node, "--import", str(Path(__file__).with_name("camofox_preload.mjs")), str(SERVER)],
                cwd=self._folder.name,
                stdout=log,
                stderr=log,
                env={
                    "PATH": os.environ["PATH"],
                    "HOME": self._folder.name,
                    "TMPDIR": self._folder.name,
                    "CAMOFOX_PORT": str(self.port),
                    "CAMOFOX_BIND_HOST": "127.0.0.1",
                    "CAMOFOX_ACCESS_KEY": self.key,
                    "CAMOFOX_CRASH_REPORT_ENABLED": "false",
                    "CAMOFOX_DISABLE_DEFAULT_ADDONS": "1",
                    "CHROMIUM": chromium(),
                    "CHROMIUM_FLAGS": json.dumps([*FLAGS, LOOPBACK_ONLY]),
                },
            )
        until(self._healthy)

    def kill(self):
        browser = self.browser_processes()
        self._process.kill()
        self._process.wait()
        kill(browser)

    def browser_processes(self):
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).children(recursive=True)
        return []

    def call(self, method, path, user="sintesis", **body):
        fields = {"json": {"userId": user, **body}} if method == "POST" else {"params": {"userId": user}}
        return self._client.request(method, path, timeout=60, **fields).json()

    def tabs(self, user="sintesis"):
        return self.call("GET", "/tabs", user)["tabs"]

    def _healthy(self):
        assert self._process.poll() is None, Path(self._folder.name, "server.log").read_text()
        with suppress(httpx.TransportError):
            return self._client.get("/health").json().get("browserConnected")
        return False
