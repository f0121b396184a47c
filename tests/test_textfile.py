import os
from pathlib import Path
from types import SimpleNamespace

from sintesis.locks import hold
from sintesis.textfile import write_atomically


def test_root_leaves_memory_in_the_hands_of_its_owner(tmp_path, monkeypatch):
    """Only root may give a file away, so the call is recorded in place of being made."""
    folder = tmp_path / "memories"
    folder.mkdir()
    given, stat = [], Path.stat
    theirs = SimpleNamespace(st_uid=4321, st_gid=99, st_mode=folder.stat().st_mode)
    monkeypatch.setattr(Path, "stat", lambda path, **more: theirs if path == folder else stat(path, **more))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(os, "chown", lambda path, uid, gid, **more: given.append((uid, gid)))
    with hold(folder / "USER.md.lock", 1):
        write_atomically(folder / "USER.md", "Sings.")
    assert given == [(4321, 99)] * 2
