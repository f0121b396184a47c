"""The real Claude Code, in a scratch HOME and an empty environment, with a scripted model on loopback."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

import pexpect

from support.model_server import ModelServer, Response
from support.real_hermes import PARTS

CLAUDE = PARTS / "claude-code" / "bin" / "claude"
KEY = "an-invented-key-for-a-scripted-model"
_numbers = count()


class MessagesServer(ModelServer):
    """Anthropic's Messages API, as a stream. The script returns a text, or a tool's name and its input."""

    @property
    def chats(self):
        return [request for request in self.requests if request.path == "/v1/messages"]

    def answer(self, request):
        if request.path != "/v1/messages":
            return Response(404)
        if self.key and request.headers.get("x-api-key") != self.key:
            fault = {"type": "authentication_error", "message": "invalid x-api-key"}
            return Response(401, {"type": "error", "error": fault}, {"x-should-retry": "false"})
        answer, number, usage = self.script(request), next(_numbers), {"input_tokens": 1, "output_tokens": 1}
        if isinstance(answer, str):
            block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
        else:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": answer[0], "input": {}}
            delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer[1])}, "tool_use"
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
        events = [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return Response(200, stream.encode(), {"Content-Type": "text/event-stream"})


class Program:
    def __init__(self, person, server):
        assert CLAUDE.exists(), "Run .ci/install-claude-code"
        self.home, self.server, self._person = person / ".claude", server, person
        self.env = {
            "HOME": str(person),
            "PATH": os.defpath,
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.port}",
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        self.home.mkdir(exist_ok=True)

    def scripted(self, cwd, text="Hello from a script"):
        """One `claude -p`. Returns all that the model was sent."""
        before = len(self.server.chats)
        run = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 120, "check": True}
        subprocess.run([CLAUDE, "-p", text], cwd=cwd, env=self.env, **run)
        return json.dumps([chat.body for chat in self.server.chats[before:]], ensure_ascii=False)

    def stored(self):
        return "".join(path.read_text() for path in self.home.glob("projects/*/*.jsonl"))

    @contextmanager
    def terminal(self, cwd, *arguments):
        """Its first-run questions are answered beforehand, as they are for anyone who has used it."""
        trusted = {str(folder): {"hasTrustDialogAccepted": True} for folder in (cwd, *cwd.parents)}
        answers = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [KEY[-20:]]}}
        (self._person / ".claude.json").write_text(json.dumps(answers | {"projects": trusted}))
        child = pexpect.spawn(str(CLAUDE), list(arguments), cwd=cwd, env=self.env, dimensions=(50, 160))
        try:
            yield Terminal(child, self)
        finally:
            child.close(force=True)


class Terminal:
    def __init__(self, child, program):
        self._child, self._program, self.screen = child, program, ""
        self.shows("❯")

    def until(self, condition, seconds=90):
        """It reads the screen meanwhile, or the program would block on writing it."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, self.screen[-3000:]
            with suppress(pexpect.TIMEOUT):
                self.screen += self._child.read_nonblocking(65536, 0.1).decode(errors="replace")

    def shows(self, word):
        self.until(lambda: word in self.screen)
        self.settle()

    def settle(self, seconds=1):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def press(self, keys):
        self.screen = ""
        self._child.send(keys)
        self.until(lambda: self.screen)
        self.settle(0.7)

    def enter(self, text):
        self.press(text)
        self.press("\r")

    def stores(self, text):
        self.until(lambda: text in self._program.stored())
        self.settle()
