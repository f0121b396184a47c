"""`forget --purge`: the one true deletion. It erases a secret from every copy that we hold."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import Fate, StoreId, TaskName
from sintesis.records.candidates import APPLIED, Status
from sintesis.records.changes import Change, Step
from sintesis.secrets.named import Secret
from sintesis.secrets.redact import redact
from sintesis.state.database import from_json, to_json
from sintesis.state.runs import Run
from sintesis.state.state import State
from sintesis.text.topic import Topic
from sintesis.textfile import write_atomically
from sintesis.writing import trash
from sintesis.writing.erasing import Eraser
from sintesis.writing.memory import read_memory
from sintesis.writing.writer import Writer

# The columns that can hold someone's words, but for those of `changes` and `archive`.
_TEXT_COLUMNS = {"last_seen": ["content"], "entries": ["store", "text", "quote"], "samples": ["question", "answer"]}
_JSON_COLUMNS = {"runs": ["data", "material", "report"], "candidates": ["data"]}


def purge(
    writer: Writer, state: State, places: Places, name: str, folder: Path | None, cancel: Callable[[Run], None]
) -> list[str]:
    """Returns the stores of memory itself that still hold it. Repeating it after a kill finishes the work."""
    with writer.changing():
        writer.observe()
        stores, changes = writer.planner.stores, state.journal.done()
        changed = {Path(store).parent for change in changes for store in change.stores if store.is_note}
        folders = [each for each in changed | {folder} if each and each.is_dir()]
        notes = [(note.store, note.searchable) for each in folders for note in stores.folder(each).notes()]
        remaining = [*read_memory(stores, state.journal.ledger, None).texts, *notes]
        forgotten = list(_forgotten_with(state, Topic(name), changes))
        archived = {step.old for change in changes for step in change.steps if step.old}
        secret = Secret(name, archived, [step.old or "" for step in forgotten if not step.new])
        gone = [form for step in forgotten if step.old for form in (step.old, redact(step.old))]
        eraser = Eraser(secret, gone, "\n".join(text for _, text in remaining))
        for run in state.runs.find(None, "queued", "failed"):
            if eraser.document(material := to_json(state.runs.material(run))) != material:
                cancel(run)
        for bundle in (bundle for folder in folders for bundle in (folder / trash.TRASH).glob("*/")):
            _erase_trash(bundle, eraser)
        for path in _files(state, places):
            _erase_file(path, eraser)
        writer.history.erase()
        _erase_database(state, eraser)
        writer.update_history()
    return sorted({StoreId(eraser.store(store)).name for store, text in remaining if secret.is_in(text)})


def _files(state: State, places: Places) -> set[Path]:
    """A reports folder outside our home may hold other people's files, so only the reports that we wrote count."""
    ours = [*places.jobs.rglob("*"), *(places.home / "reports").rglob("*"), *places.home.glob("*.log"), places.tick]
    return {path for path in (*ours, *(filed.path for filed in state.runs.filed())) if path.is_file()}


def _forgotten_with(state: State, topic: Topic, changes: Sequence[Change]) -> Iterator[Step]:
    runs = [r for r in state.runs.find(TaskName.FORGET, "reported") if r.forgetting and topic.is_in(r.forgetting.topic)]
    labels = {c.number: c.id for run in runs for c in state.runs.report_of(run.id).report.candidates}
    for change in changes:
        accepted = {labels.get(decision.candidate) for decision in change.decisions if decision.after in APPLIED}
        yield from (step for step in change.steps if step.fate is Fate.FORGOTTEN and step.label in accepted)


def _erases_steps(steps: Sequence[Step], eraser: Eraser) -> bool:
    """Whether a change moved the secret itself. One that only stood beside it can still be taken back."""
    texts = (text for step in steps for text in (step.old, step.new) if text)
    return any(eraser.text(text) != text for text in texts) or any(eraser.store(s.store) != s.store for s in steps)


def _erase_trash(bundle: Path, eraser: Eraser) -> None:
    try:
        steps = trash.read_manifest(bundle / trash.MANIFEST)[1]
    except SintesisError:  # a damaged manifest must not shelter the secret
        steps = []
    if _erases_steps(steps, eraser):
        shutil.rmtree(bundle)
    else:
        for path in filter(Path.is_file, list(bundle.iterdir())):
            _erase_file(path, eraser)


def _erase_file(path: Path, eraser: Eraser) -> None:
    if path.suffix == ".png":  # a screenshot of the chat can't be searched
        path.unlink()
        return
    text = path.read_bytes().decode(errors="replace")
    if (erased := eraser.document(text)) != text:
        write_atomically(path, erased)


def _erase_database(state: State, eraser: Eraser) -> None:
    db = state.db
    with db.atomic():
        for change in state.journal.done():
            if (erased := eraser.document(stored := to_json(change))) != stored:
                is_purged = change.purged or _erases_steps(change.steps, eraser)
                data = to_json(replace(from_json(Change, erased), purged=is_purged))
                db.table("changes").update(change.id, {"data": data})
        for row in list(db.table("archive").rows):
            if _erases_steps([Step(StoreId(row["store"]), row["text"], None)], eraser):
                db.table("archive").delete(row["id"])
            elif (reason := eraser.text(row["reason"])) != row["reason"]:
                db.table("archive").update(row["id"], {"reason": reason})
        for name, columns in (_TEXT_COLUMNS | _JSON_COLUMNS).items():
            for pk, row in list(db.table(name).pks_and_rows_where()):
                kept = {column: row[column] for column in columns if row[column]}
                clean = {
                    column: eraser.document(text) if name in _JSON_COLUMNS else eraser.value(text, column)
                    for column, text in kept.items()
                }
                if clean != kept:
                    is_open = name == "candidates" and row["status"] in (Status.OPEN, Status.WAITING)
                    db.table(name).update(pk, clean | ({"status": Status.LAPSED.value} if is_open else {}))
        db.execute("INSERT INTO archive_fts (archive_fts) VALUES ('rebuild')")
    db.vacuum()
