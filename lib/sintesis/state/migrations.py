"""What brings any earlier database up to date. Add migrations; never edit one that was released."""

import json
import os
from typing import Any

from sqlite_utils import Database, Migrations

from sintesis.secrets.redact import secrets_in
from sintesis.state.archive import index_terms
from sintesis.state.prints import Prints

migrations = Migrations("sintesis")


@migrations()
def m001_first_format(db: Database) -> None:
    run: dict[str, Any] = {"id": int, "marker": str, "kind": str, "status": str, "data": str, "cursor": float}
    db.table("runs").create(run | {"material": str, "report": str, "report_file": str}, pk="id")
    db.table("candidates").create({"id": int, "run": int, "status": str, "data": str, "decided": float}, pk="id")
    db.table("listings").create({"run": int, "label": str, "candidate": int}, pk=("run", "label"))
    db.table("changes").create({"id": int, "kind": str, "status": str, "committed": int, "data": str}, pk="id")
    db.table("last_seen").create({"store": str, "content": str}, pk="store")
    entry: dict[str, Any] = {"id": int, "store": str, "text": str, "since": float, "seen": float, "quote": str}
    db.table("entries").create(entry | {"came": int, "went": int, "successor": int}, pk="id")
    db.table("entries").create_index(["store", "text"])
    archived: dict[str, Any] = {"id": int, "store": str, "text": str, "terms": str, "fate": str, "reason": str}
    db.table("archive").create(archived | {"at": float, "change": int, "as_file": int, "mentioned": int}, pk="id")
    db.table("archive").enable_fts(["terms"], create_triggers=True, tokenize="unicode61")
    sample: dict[str, Any] = {"id": int, "series": int, "take": int, "stage": str, "question": str, "answer": str}
    db.table("samples").create(sample | {"at": float, "memory": str}, pk="id")


@migrations()
def m002_a_cursor_for_each_source(db: Database) -> None:
    """The first format had one source, and noted in each run the times of the last messages that it had read."""
    db.table("cursors").create({"run": int, "source": str, "time": float, "mark": str}, pk=("run", "source"))
    marks: dict[float, str] = {}
    seen: set[float] = set()
    late = 6 * 3600
    for row in list(db.query("SELECT id, status, data, cursor FROM runs ORDER BY id")):
        run, mark = json.loads(row["data"]), ""
        run["messages_in_window"], times = run.pop("heard", 0), run.pop("last_times", [])
        if window := run.get("window"):
            if abs(run["started"] - window["end"]) < late:
                recent = sorted(time for time in seen.union(times) if time > window["end"] - late)
                mark = json.dumps({"end": window["end"], "seen": recent})
            stretch = {"start": window["start"], "mark_before": marks.get(window["start"], ""), "mark_after": mark}
            run["stretches"] = {"hermes": stretch}
            if row["status"] in ("reported", "quiet"):
                marks[window["end"]] = mark
                seen.update(times)
        db.table("runs").update(row["id"], {"data": json.dumps(run, ensure_ascii=False)})
        if (time := row["cursor"]) is not None:
            db.table("cursors").insert(
                {"run": row["id"], "source": "hermes", "time": time, "mark": marks.get(time, mark)}
            )


@migrations()
def m003_index_the_archive_by_snowball_stems(db: Database) -> None:
    for row in list(db.query("SELECT id, text FROM archive")):
        db.table("archive").update(row["id"], {"terms": index_terms(row["text"])})


@migrations()
def m004_prints_of_secrets(db: Database) -> None:
    columns: dict[str, Any] = {"digest": str, "bucket": int, "lead": int, "length": int, "purge": str}
    db.table("prints").create(columns, pk=("digest", "purge"))
    db.table("print_key").insert({"key": os.urandom(32)})
    prints = Prints(db)
    prints.keep(prints.known().add(secrets_in(text for (text,) in db.execute("SELECT text FROM archive"))))


@migrations()
def m005_pins_and_indexes(db: Database) -> None:
    db.table("pins").create({"store": str, "key": str}, pk=("store", "key"))
    db.table("candidates").create_index(["status"])
    db.table("listings").create_index(["candidate"])


@migrations()
def m006_sightings_in_memory_folders(db: Database) -> None:
    db.table("sightings").create({"folder": str, "key": str, "run": int}, pk=("folder", "key"))
