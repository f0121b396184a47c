"""Real Open WebUI on loopback, offline, with a given model server behind it."""

import os
import subprocess
from contextlib import contextmanager, suppress

import httpx

from browser.parts import PARTS, free_port, until

PROGRAM = PARTS / "open-webui" / "bin" / "open-webui"
OFF = (
    "WEBUI_AUTH",
    "ANONYMIZED_TELEMETRY",
    "ENABLE_OLLAMA_API",
    "ENABLE_TITLE_GENERATION",
    "ENABLE_TAGS_GENERATION",
    "ENABLE_FOLLOW_UP_GENERATION",
    "ENABLE_AUTOCOMPLETE_GENERATION",
    "ENABLE_EVALUATION_ARENA_MODELS",
    "ENABLE_VERSION_UPDATE_CHECK",
)


@contextmanager
def open_webui(folder, model_url):
    assert PROGRAM.exists(), "No Open WebUI: run .ci/install-open-webui"
    port, log = free_port(), folder / "server.log"
    env = dict.fromkeys(OFF, "false") | {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "DATA_DIR": str(folder),
        "WEBUI_SECRET_KEY": "invented-for-tests-0123456789abcdef",
        "OFFLINE_MODE": "true",
        "HF_HUB_OFFLINE": "1",
        "RAG_EMBEDDING_ENGINE": "openai",
        "OPENAI_API_BASE_URL": model_url,
        "RAG_OPENAI_API_BASE_URL": model_url,
        "OPENAI_API_KEY": "none",
    }
    with log.open("wb") as output:
        command = [PROGRAM, "serve", "--host", "127.0.0.1", "--port", str(port)]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)

    def healthy():
        assert server.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    try:
        until(healthy, 400)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.kill()
        server.wait()
