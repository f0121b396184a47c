"""`forget --purge`: the one true deletion. It erases a topic from every copy that we hold."""

import json
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sintesis.digest.redact import redact
from sintesis.language.topic import Topic
from sintesis.language.words import fold, sentences
from sintesis.memory.changes import Change
from sintesis.memory.trash import TRASH
from sintesis.records import ERASED, Fate, in_folder
from sintesis.review.candidates import APPLIED, Status
from sintesis.state.database import from_json, to_json
from sintesis.textfile import write_atomically
from sintesis.workflows import queue
from sintesis.workflows.workspace import Workspace

_SHORTEST_SENTENCE = 12
_LIKE_A_SECRET = re.compile(r"[^\s\"'`,;()\[\]]{6,}")
# The columns, and the JSON keys inside them, that can hold someone's words. The rest is structure.
_TEXT_COLUMNS = {"last_seen": ["content"], "entries": ["text", "quote"], "samples": ["question", "answer"]}
_JSON_COLUMNS = {"runs": ["data", "material", "report"], "candidates": ["data"]}
_STRUCTURE = frozenset(
    {"kind", "status", "category", "fate", "key", "id", "marker", "token", "lane", "today", "ref", "label", "source"}
    | {"store", "memory_dir", "reports_dir"}
)


class Eraser:
    """Erases each line that names the topic, or repeats something that was forgotten along with it."""

    def __init__(self, topic: Topic, forgotten: list[str], remaining: str) -> None:
        self._topic = topic
        pieces = {fold(piece).strip(" .;-*#") for text in forgotten for piece in sentences(text)}
        marks = {piece for piece in pieces if len(piece) >= _SHORTEST_SENTENCE}
        # The secret itself may stand elsewhere in other words: "the code is 4471-9902".
        tokens = {token.strip(".:!?") for piece in pieces for token in _LIKE_A_SECRET.findall(piece)}
        marks |= {token for token in tokens if re.search(r"\d", token) and not re.fullmatch(r"\d{4}-\d\d-\d\d", token)}
        still_known = fold(remaining)
        self._marks = [mark for mark in marks | {fold(topic.name)} if len(mark) >= 6 and mark not in still_known]

    def text(self, text: str) -> str:
        return "\n".join(ERASED if self._holds(line) else line for line in text.split("\n"))

    def value(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.value(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, key) for item in value]
        if key in ("before", "after") and value in tuple(Status):
            return value
        if key == "store" and in_folder(value) and self._holds(Path(value).name):
            return str(Path(value).with_name("purged.md"))
        return self.text(value) if isinstance(value, str) and key not in _STRUCTURE else value

    def _holds(self, line: str) -> bool:
        plain = line.replace("\\n", " ").replace("\\", "")  # as Markdown or JSON may have escaped it
        folded = f"{fold(plain)}\n{fold(line)}"
        return any(mark in folded for mark in self._marks) or self._topic.is_in(plain)


def purge(workspace: Workspace, topic: Topic) -> None:
    """Call it once memory itself no longer holds the topic. Repeating it after a kill finishes the work."""
    with queue.run_lock(workspace), workspace.changing() as writer:
        writer.observe(time.time())
        changes = workspace.journal.done()
        folders = {Path(store).parent for change in changes for store in change.stores if in_folder(store)}
        folders |= {workspace.settings.memory_dir} if workspace.settings.memory_dir else set()
        eraser = Eraser(topic, list(_forgotten_with(workspace, topic, changes)), _remaining(workspace, folders))
        for run in workspace.runs.find(None, "queued", "failed"):
            if run.parts and eraser.value(material := json.loads(to_json(workspace.runs.material(run)))) != material:
                queue.cancel(workspace, run)
        for bundle in (bundle for folder in folders for bundle in (folder / TRASH).glob("*/")):
            _erase_trash(bundle, eraser)
        for path in [
            *(filed.path for filed in workspace.runs.filed()),
            *workspace.places.jobs.rglob("*"),
            workspace.places.tick,
        ]:
            _erase_file(path, eraser)
        workspace.history.erase()
        _erase_database(workspace, eraser)
        writer.update_history()


def _forgotten_with(workspace: Workspace, topic: Topic, changes: list[Change]) -> Iterator[str]:
    runs = [
        run for run in workspace.runs.find("forget", "reported") if run.forgetting and topic.is_in(run.forgetting.topic)
    ]
    numbers = {candidate.number for run in runs for candidate in workspace.runs.report_of(run.id).report.candidates}
    for change in changes:
        was_for_it = any(decision.candidate in numbers and decision.after in APPLIED for decision in change.decisions)
        for step in change.steps:
            if step.old and was_for_it and step.fate is Fate.FORGOTTEN:
                yield from (step.old, redact(step.old))
            elif step.old:
                yield from (sentence for sentence in sentences(step.old) if topic.is_in(sentence))


def _remaining(workspace: Workspace, folders: set[Path]) -> str:
    notes = [note.content for folder in folders if folder.is_dir() for note in workspace.stores.notes(folder)]
    return "\n".join([*(life.text for life in workspace.journal.ledger.lives(only_current=True)), *notes])


def _erase_trash(bundle: Path, eraser: Eraser) -> None:
    """A manifest with holes could no longer restore anything, so the whole bundle goes."""
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in bundle.iterdir() if path.is_file()]
    if any(eraser.text(text) != text for text in texts):
        shutil.rmtree(bundle)


def _erase_file(path: Path, eraser: Eraser) -> None:
    if not path.is_file():
        return
    if path.suffix == ".png":  # a screenshot of the chat can't be searched
        path.unlink()
        return
    text = path.read_text(encoding="utf-8", errors="replace")
    try:
        erased = json.dumps(clean) if (clean := eraser.value(stored := json.loads(text))) != stored else text
    except ValueError:
        erased = eraser.text(text)
    if erased != text:
        write_atomically(path, erased)


def _erase_database(workspace: Workspace, eraser: Eraser) -> None:
    db = workspace.db
    with db.atomic():
        for row in list(db.table("changes").rows):
            if (erased := eraser.value(stored := json.loads(row["data"]))) != stored:
                change = replace(from_json(Change, json.dumps(erased)), purged=True)
                db.table("changes").update(row["id"], {"data": to_json(change)})
        for row in list(db.table("archive").rows):
            text, reason = eraser.text(row["text"]), eraser.text(row["reason"])
            if text != row["text"] or eraser.value(row["store"], "store") != row["store"]:
                db.table("archive").delete(row["id"])
            elif reason != row["reason"]:
                db.table("archive").update(row["id"], {"reason": reason})
        for name, columns in (_TEXT_COLUMNS | _JSON_COLUMNS).items():
            for pk, row in list(db.table(name).pks_and_rows_where()):
                if changed := _erased_columns(row, columns, name in _JSON_COLUMNS, eraser):
                    db.table(name).update(pk, changed)
                    if name == "candidates" and row["status"] in (Status.OPEN, Status.WAITING):
                        db.table(name).update(pk, {"status": Status.LAPSED.value})
        db.execute("INSERT INTO archive_fts (archive_fts) VALUES ('rebuild')")
    db.vacuum()


def _erased_columns(row: dict[str, Any], columns: list[str], is_json: bool, eraser: Eraser) -> dict[str, str]:
    stored = {column: json.loads(row[column]) if is_json else row[column] for column in columns if row[column]}
    erased = {column: eraser.value(value) for column, value in stored.items()}
    return {name: json.dumps(value) if is_json else value for name, value in erased.items() if value != stored[name]}
