"""A real IRC server on loopback, people who talk in it, and Hermes's real gateway joined to it."""

import socket
import subprocess
import threading
import time
from contextlib import contextmanager

import psutil

from support.real_hermes import PARTS

BOT, CHANNEL = "bot", "#home"
_CONFIG = """[Global]
Name = irc.test
Info = test
Listen = 127.0.0.1
Ports = {port}
MotdPhrase = test
[Limits]
MaxConnectionsIP = 0
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
"""


def wait_for(find, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"Waited in vain for {what()}"
        time.sleep(0.05)
    return found


@contextmanager
def _running(argv, log, **options):
    with log.open("wb") as output:
        process = psutil.Popen(argv, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
    try:
        yield
    finally:
        started = [*process.children(recursive=True), process] if process.poll() is None else []
        for each in started:
            each.kill()
        psutil.wait_procs(started, timeout=10)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def irc_server(folder):
    """Gives its port."""
    program, log = PARTS / "ngircd" / "bin" / "ngircd", folder / "ngircd.log"
    assert program.exists(), "Run .ci/install-ngircd"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "ngircd.conf").write_text(_CONFIG.format(port=port))
    with _running([program, "--nodaemon", "--config", folder / "ngircd.conf"], log):
        wait_for(lambda: _is_listening(port), log.read_text)
        yield port


def point_at(hermes, port, allowed):
    """The first of the allowed has the home chat."""
    settings = {"SERVER": "127.0.0.1", "PORT": port, "USE_TLS": "false", "NICKNAME": BOT, "CHANNEL": f'"{CHANNEL}"'}
    settings |= {"ALLOWED_USERS": ",".join(allowed), "HOME_CHANNEL": allowed[0]}
    (hermes.home / ".env").write_text("".join(f"IRC_{name}={value}\n" for name, value in settings.items()))


def gateway(hermes):
    argv = [hermes.bin / "hermes", "gateway", "run"]
    return _running(argv, hermes.home.parent / "gateway.log", env=hermes.env, cwd=hermes.home)


class Person:
    def __init__(self, port, nick):
        self._socket, self._heard, self._joined = socket.create_connection(("127.0.0.1", port)), [], threading.Event()
        self.nick = nick
        self._send(f"NICK {nick}\r\nUSER {nick} 0 * :{nick}")
        threading.Thread(target=self._listen, daemon=True).start()
        assert self._joined.wait(30)

    def say(self, text, to=BOT):
        self._send(f"PRIVMSG {to} :{text}")

    def hears(self, words):
        """All that the bot has said since the last call, up to the line with the words."""
        found = wait_for(
            lambda: [n for n, line in enumerate(self._heard) if words in line],
            lambda: f"{words!r} after {self._heard}",
        )
        said, self._heard[: found[0] + 1] = self._heard[: found[0] + 1], []
        return "\n".join(said)

    def asks(self, text, until, to=BOT):
        self.say(text, to)
        answer = self.hears(until)
        time.sleep(0.6)  # Hermes pauses after each line, and takes the chat for busy until then
        return answer

    def _send(self, line):
        self._socket.sendall(f"{line}\r\n".encode())

    def _listen(self):
        with self._socket, self._socket.makefile(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                words = line.rstrip("\r\n").split(" ", 3)
                if words[0] == "PING":
                    self._send(f"PONG {words[1]}")
                elif words[1] == "001":
                    self._send(f"JOIN {CHANNEL}")
                elif words[1] == "366":
                    self._joined.set()
                elif words[1] == "PRIVMSG" and words[0].startswith(f":{BOT}!"):
                    self._heard.append(words[3].removeprefix(":"))
