"""Opening our database."""

import sqlite3

import pytest

from sintesis.errors import SintesisError
from sintesis.state.database import open_database


def test_a_database_that_cannot_be_opened_leaves_no_connection(tmp_path, monkeypatch):
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **more: opened.append(connect(*args, **more)) or opened[-1])
    (path := tmp_path / "sintesis.db").write_text("not a database " * 100)
    with pytest.raises(SintesisError, match="damaged"):
        open_database(path, 1)
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        opened[0].execute("SELECT 1")
