"""The models that this machine can reach, as `init` offers them. It looks at PATH and files, and starts nothing."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sintesis.lanes.program import recipes
from sintesis.lanes.program.locate import locate
from sintesis.records import LaneName
from sintesis.settings.schema import ApiSettings

_LARGE_BYTES = 12_000_000_000  # about 20 billion parameters, as Ollama stores them
_OLLAMA_SERVICE = Path("/usr/share/ollama/.ollama/models")
_PROGRAMS = [
    (recipes.CLAUDE_CODE, "Claude Code, with no tools or saved session", "Anthropic, or where you have pointed it"),
    (recipes.CODEX, "Codex, with no tools or saved session", "OpenAI"),
    (recipes.LLM, "the default model of `llm`", "that model's provider"),
]


@dataclass(frozen=True)
class Offer:
    name: str  # what the person types to choose it
    lane: LaneName
    model: str
    recipient: str  # of the text
    cost: str = ""  # where its tokens count; nothing if it uses none
    is_large: bool = False  # and ready, or nearly
    settings: dict[str, object] = field(default_factory=dict)  # by dotted name
    newly_sent: list[str] = field(default_factory=list)  # for an agent's own model, the other agents that it will hear


_ALWAYS = [
    Offer(
        "browser",
        LaneName.BROWSER,
        "a web chat in your own account, Qwen by default",
        "that site",
        "with no bill",
        True,
    ),
    Offer("api", LaneName.API, "any OpenAI-compatible server", "that server", "at its price"),
    Offer(
        "command",
        LaneName.COMMAND,
        "any program that answers a prompt",
        "wherever that program sends it",
        "at its price",
    ),
    Offer("manual", LaneName.MANUAL, "any chat that you paste the prompt into", "that chat's site", "pasted by hand"),
    Offer("local", LaneName.LOCAL, "a small classifier on this machine, which finds much less", "nobody"),
]


def find_offers(home: Path) -> list[Offer]:
    """The better first. Programs are named by their full path, which cron needs."""
    found = [
        Offer(name, LaneName.COMMAND, model, recipient, "on your plan or bill", True, {"command.argv": [path, *rest]})
        for (name, *rest), model, recipient in _PROGRAMS
        if (path := locate(name, home))
    ]
    if locate("ollama", home) and (models := sorted(_ollama_models())):
        size, name = models[-1]
        model = f"{name} ({size / 1e9:.0f} GB) in Ollama, given a context of 32,000 tokens"
        settings = {"api.base_url": ApiSettings().base_url, "api.model": name}
        found.append(
            Offer("ollama", LaneName.API, model, "nobody", "on this machine", size >= _LARGE_BYTES, {**settings})
        )
    return found + _ALWAYS


def _ollama_models() -> Iterator[tuple[int, str]]:
    """The size and name of each whose weights are here. A cloud model has none, and would send the text away."""
    named = os.environ.get("OLLAMA_MODELS")
    for folder in [Path(named)] if named else [Path.home() / ".ollama" / "models", _OLLAMA_SERVICE]:
        with suppress(OSError):
            for manifest in folder.glob("manifests/*/library/*/*"):
                with suppress(OSError, ValueError, LookupError, TypeError):
                    layers = json.loads(manifest.read_bytes())["layers"]
                    if size := sum(layer["size"] for layer in layers if layer["mediaType"].endswith(".model")):
                        yield size, f"{manifest.parent.name}:{manifest.name}"
