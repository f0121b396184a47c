"""Loaded into every real Hermes process that a test starts: it may reach loopback only."""

import os
import socket
import sys

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")


def refuse_outside(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in LOOPBACK:
        raise socket.gaierror(socket.EAI_NONAME, "tests reach loopback only")


sys.addaudithook(refuse_outside)
if os.environ.get("WITHOUT_NUMPY"):
    sys.modules["numpy"] = None  # as in Hermes's default install
