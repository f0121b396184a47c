"""`hermes sintesis ask`: standard input goes to one model, once. Checked against Hermes 0.19.0.

The reply is one line of JSON after MARK, since Hermes and other plugins print there too.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any
from urllib.parse import urlsplit

MARK = "sintesis-reply: "
_SHORTEST_KEY = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["ask"])
    # Not --provider and --model, which are Hermes's own.
    parser.add_argument("--pinned-provider", required=True)
    parser.add_argument("--pinned-model", required=True)
    parser.add_argument("--seconds", type=float, required=True)


def ask(ctx: Any, arguments: Namespace) -> None:
    provider, model, client = arguments.pinned_provider, arguments.pinned_model, None
    messages = [{"role": "user", "content": sys.stdin.buffer.read().decode()}]
    try:
        client = _client_of(provider, model)
        # Given both a provider and a model, Hermes doesn't pass a failed prompt on to any other that has a key.
        reply = {"text": ctx.llm.complete(messages, provider=provider, model=model, timeout=arguments.seconds).text}
    except Exception as error:
        reply = _fault(error, client)
    print(f"\n{MARK}{json.dumps(reply)}", flush=True)


def _client_of(provider: str, model: str) -> Any:
    """Raises unless the pinned provider can be asked. Hermes would pick another for one that has no key or address."""
    from agent import auxiliary_client
    from hermes_cli.runtime_provider import resolve_runtime_provider

    # This process ends with the one call. Hermes would send it twice more after a dropped connection or a 500.
    auxiliary_client._transient_retry_count = lambda: 0
    chats = resolve_runtime_provider(requested=provider)
    client, _ = auxiliary_client.resolve_provider_client(provider, model)
    if client is None:
        raise LookupError(f"Hermes has no key or sign-in for {provider}")
    ours, usual = _host(getattr(client, "base_url", "")), _host(chats.get("base_url"))
    if ours and usual and ours != usual:
        raise LookupError(f"Hermes would send a plugin's prompt to {ours}, while its chats go to {usual}")
    return client


def _host(url: object) -> str:
    parts = urlsplit(str(url))
    return f"{parts.hostname}{f':{parts.port}' if parts.port else ''}" if parts.hostname else ""


def _fault(error: Exception, client: Any) -> dict[str, Any]:
    words, key = str(error) or type(error).__name__, getattr(client, "api_key", None)
    if isinstance(key, str) and len(key) >= _SHORTEST_KEY:  # a provider may repeat the key that it refuses
        words = words.replace(key, "[REDACTED]")
    never_connected = type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout")
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    return {
        "error": words,
        "is_sent": not (client is None or never_connected or isinstance(error, PermissionError)),
        "status": getattr(error, "status_code", None),
        "retry_after": headers.get("retry-after"),
    }
