"""Whether a prompt that real Ollama cuts is refused, and the remedy mends that: `python -m bench.ollama PROGRAM`.

It serves SmolLM2-135M from a scratch home on loopback. That model is too small to answer well, so even a whole prompt
ends in an error, of another kind.
"""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import snapshot_download
from tenacity import Retrying, stop_after_delay, wait_fixed

from bench.homes import SINTESIS, build_home

_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_MODELFILE = '''FROM ./model
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER num_predict 12
PARAMETER num_thread 1
'''
_WEEK = {  # invented
    "today": "2026-03-09",
    "memory": [],
    "user": [{"text": "Lives in Leeds."}],
    "sessions": [{"source": "cli", "days_ago": 2, "messages": [{"text": "We moved to York, so find me a dentist."}]}],
}


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        snapshot_download(
            _MODEL, allow_patterns=["*.json", "*.safetensors"], ignore_patterns="*/*", local_dir=scratch / "model"
        )
        (scratch / "Modelfile").write_text(_MODELFILE, encoding="utf-8")
        home = build_home(_WEEK, scratch / "hermes")
        for context in (512, 2048):
            with _serving(program, scratch, context) as address:
                variables = home.environment | {"SINTESIS_API_BASE_URL": address, "SINTESIS_API_MODEL": "small"}
                print(f"\nOLLAMA_CONTEXT_LENGTH={context}", flush=True)
                subprocess.run([*SINTESIS, "run", "--lane", "api", *home.as_of], env=variables, check=False)
            print("Ollama's log tells of a cut:", b"truncating input" in (scratch / "log").read_bytes())
            print("Messages still to be read:", len(home.ask("digest", *home.as_of)["messages"]))


@contextmanager
def _serving(program: str, scratch: Path, context: int) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    env = {"HOME": str(scratch), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_CONTEXT_LENGTH": str(context)}
    with (
        (scratch / "log").open("wb") as log,
        subprocess.Popen([program, "serve"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            until_it_listens = Retrying(stop=stop_after_delay(60), wait=wait_fixed(1), reraise=True)
            until_it_listens(subprocess.run, [program, "list"], env=env, capture_output=True, check=True)
            subprocess.run([program, "create", "small"], env=env, cwd=scratch, capture_output=True, check=True)
            yield f"http://{host}/v1"
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
