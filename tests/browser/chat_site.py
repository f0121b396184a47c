"""An invented chat site on loopback that can misbehave. It looks plain, or like Qwen as others describe it."""

import json
import threading
import time
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGE = Path(__file__).with_name("chat_site.html")
FACT = "Keeps bees named *Ratu* and __Madu__"


def whole(token, reasons=1):
    """A readable answer, with characters that Markdown would eat, and a line for each of `reasons`."""
    lines = ",\n".join(json.dumps({"category": "C", "reason": f"{FACT} {n}"}) for n in range(reasons))
    return f'```json\n{{"token": "{token}", "candidates": [\n{lines}\n]}}\n```'


@dataclass
class Reply:
    """Pieces of text, each after a wait: seconds, or an Event. The model is busy until the last one is out."""

    steps: list
    text: str = ""
    done: bool = False

    def write(self):
        for step in self.steps:
            if isinstance(step, str):
                self.text += step
            elif isinstance(step, threading.Event):
                step.wait(300)
            else:
                time.sleep(step)
        self.done = True


@dataclass
class ChatSite:
    """`faults` goes to the page; see chat_site.html. `script(token, turn)` gives a Reply's steps."""

    script: object = lambda token, turn: [0.3, whole(token)]
    faults: dict = field(default_factory=dict)
    received: list = field(default_factory=list)
    chats: dict = field(default_factory=dict)
    loads: int = 0
    filled: threading.Event = field(default_factory=threading.Event)
    frozen: threading.Event = field(default_factory=threading.Event)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"site": self}))
        self._server.handle_error = lambda *_: None  # browsers get killed in mid-request here
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def take(self, chat, text):
        self.received.append(text)
        chat = chat or str(uuid.uuid4())
        turns = self.chats.setdefault(chat, [])
        token = (turns[0][0] if turns else text).split()[-1]
        reply = Reply(self.script(token, len(turns) + 1))
        turns.append((text, reply))
        threading.Thread(target=reply.write, daemon=True).start()
        return chat

    def qwen_json(self, chat):
        messages = []
        for number, (text, reply) in enumerate(self.chats[chat]):
            messages.append({"id": f"u{number}", "role": "user", "content": text})
            for side, content in enumerate(["I can't help.", reply.text] if self.faults.get("pair") else [reply.text]):
                parts = [{"phase": "think", "content": whole("draft")}, {"phase": "answer", "content": content}]
                messages.append(
                    {"id": f"a{number}{side}", "parentId": f"u{number}", "role": "assistant", "content_list": parts}
                )
        shapes = {"array": {"messages": messages}, "map": {"history": {"messages": {m["id"]: m for m in messages}}}}
        shape = shapes.get(self.faults.get("api"))
        return {"success": True, "data": {"chat": shape}} if shape else {"success": False, "data": {"code": "Nope"}}


class _Handler(BaseHTTPRequestHandler):
    site: ChatSite

    def do_GET(self):
        site, last = self.site, self.path.rpartition("/")[2]
        if self.path.startswith("/turns/"):
            turns = [{"prompt": text, "text": r.text, "done": r.done} for text, r in site.chats.get(last, [])]
            freeze = site.faults.get("freeze")
            self._send(json.dumps({"turns": turns, "freeze": freeze}))
            if freeze:
                site.frozen.set()
        elif self.path.startswith("/api/v2/chats/") and last in site.chats:
            self._send(json.dumps(site.qwen_json(last)))
        elif self.path == "/favicon.ico" or self.path.startswith("/api/"):
            self._send("{}", 404)
        else:
            site.loads += 1
            page = PAGE.read_text(encoding="utf-8").replace("FAULTS", json.dumps(site.faults))
            self._send(page, site.faults.get("status", 200), "text/html; charset=utf-8")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/filled":
            self.site.filled.set()
            self._send("{}")
        elif self.site.faults.get("limit"):
            self._send(self.site.faults["limit"], 429, "text/plain")
        else:
            chat = self.site.take(body["chat"], body["text"])
            self._send(json.dumps({"chat": chat}), 500 if self.site.faults.get("error_after_send") else 200)

    def _send(self, text, status=200, kind="application/json"):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
