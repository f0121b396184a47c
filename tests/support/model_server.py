"""A scripted OpenAI-compatible server on loopback.

    with ModelServer(lambda request: "Hello.") as server:
        ...  # use server.base_url, then look at server.chats

The script gets each chat request and returns the answer's text, a `Completion` or a raw `Response`.
"""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted"


def check_word(prompt):
    return "".join(re.findall(r"The check word is (\w+)", prompt)[:1])


@dataclass
class Request:
    method: str
    path: str
    headers: dict  # names in lower case
    body: dict
    time: float

    @property
    def messages(self):
        return self.body.get("messages", [])

    @property
    def prompt(self):
        """The text of the last user message."""
        content = next((m["content"] for m in reversed(self.messages) if m["role"] == "user"), "")
        return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)

    @property
    def token(self):
        """The run's token, from the last prompt of ours in the conversation."""
        typed = "\n".join(m["content"] for m in self.messages if m["role"] == "user" and isinstance(m["content"], str))
        return ["", *re.findall(r"^token: (\w+)\s*$", typed, re.MULTILINE)][-1]

    def answer(self, candidates=(), **more):
        """What a model that read the whole of our prompt would say."""
        proof = {"check": check_word(self.messages[0]["content"]), "token": self.token}
        return json.dumps(proof | {"candidates": list(candidates), **more})


@dataclass
class Completion:
    """`tool_calls` holds (name, arguments) pairs. `pause` is the seconds between the chunks of a stream."""

    text: str = ""
    finish_reason: str = "stop"
    tool_calls: list = field(default_factory=list)
    pause: float = 0
    chunk_chars: int = 200


@dataclass
class Response:
    """A body that is not bytes is sent as JSON."""

    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


def refusal(status, message, **headers):
    return Response(status, {"error": {"message": message}}, {k.replace("_", "-"): v for k, v in headers.items()})


def in_turn(*answers):
    """A script that gives these answers in order, and then repeats the last."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


class ModelServer:
    """`models=None` is a server with no /models. With a `key`, any other key gets 401."""

    def __init__(self, script=lambda request: "OK.", models=(MODEL,), key=None, port=0):
        self.script, self.models, self.key = script, models, key
        self.requests = []
        self._http = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._http.owner = self
        self.port = self._http.server_port
        self.base_url = f"http://127.0.0.1:{self.port}/v1"

    @property
    def chats(self):
        return [request for request in self.requests if request.path.endswith("/chat/completions")]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return refusal(401, f"Incorrect API key provided: {request.headers.get('authorization', '')[7:]}")
        if (request.method, request.path) == ("GET", "/v1/models") and self.models is not None:
            listed = [{"id": name, "object": "model", "created": 0, "owned_by": "tests"} for name in self.models]
            return Response(200, {"object": "list", "data": listed})
        if (request.method, request.path) == ("POST", "/v1/chat/completions"):
            answer = self.script(request)
            return Completion(answer) if isinstance(answer, str) else answer
        return Response(404, b"404 page not found")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path.partition("?")[0], headers, json.loads(data or "{}"), time.time())
        self.server.owner.requests.append(request)
        answer = self.server.owner.answer(request)
        with suppress(ConnectionError):  # the client may have given up
            if isinstance(answer, Response):
                self._send(answer)
            elif request.body.get("stream"):
                self._stream(request, answer)
            else:
                message = {"role": "assistant", "content": answer.text, **_tool_calls(answer)}
                self._send(Response(200, _envelope(request, "chat.completion", _finish(answer), message=message)))

    do_POST = do_GET

    def log_message(self, *arguments):
        """Keep the tests' output clean."""

    def _send(self, response):
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self._begin(
            response.status, {"Content-Type": "application/json", "Content-Length": len(body)} | response.headers
        )
        self.wfile.write(body)

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _stream(self, request, answer):
        self._begin(200, {"Content-Type": "text/event-stream"})
        size = answer.chunk_chars
        pieces = [{"content": answer.text[at : at + size]} for at in range(0, len(answer.text), size)]
        for delta in [{"role": "assistant", **_tool_calls(answer)}, *pieces]:
            self._event(json.dumps(_envelope(request, "chat.completion.chunk", None, delta=delta)))
            time.sleep(answer.pause)
        self._event(json.dumps(_envelope(request, "chat.completion.chunk", _finish(answer), delta={})))
        self._event("[DONE]")

    def _event(self, data):
        self.wfile.write(f"data: {data}\n\n".encode())


def _finish(answer):
    return "tool_calls" if answer.tool_calls else answer.finish_reason


def _tool_calls(answer):
    calls = [
        {"index": n, "id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(values)}}
        for n, (name, values) in enumerate(answer.tool_calls)
    ]
    return {"tool_calls": calls} if calls else {}


def _envelope(request, kind, finish_reason, **choice):
    return {
        "id": "chatcmpl-scripted",
        "object": kind,
        "created": int(request.time),
        "model": request.body.get("model", MODEL),
        "choices": [{"index": 0, "finish_reason": finish_reason, **choice}],
    }
