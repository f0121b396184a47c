"""A memory folder's .trash/: what a change took out of it, enough on its own to put the folder back."""

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records import StoreId
from sintesis.records.changes import Rewrite, Step
from sintesis.textfile import read_text, write_atomically

TRASH = ".trash"
MANIFEST = "manifest.json"
_FORMAT = 2  # 1 is still written where no name has a subfolder in it
_UNLOADED = ".trashed"  # agents load *.md


class _Cut(BaseModel):
    was: str | None
    now: str | None


class _File(BaseModel):
    name: str
    cuts: list[_Cut]
    mode: int
    before: str | None
    after: str | None


class _Manifest(BaseModel):
    format: int
    about: str
    files: list[_File]


def trash_for(rewrites: Sequence[Rewrite], steps: Sequence[Step], summary: str, now: float) -> list[Rewrite]:
    """The files to write before the rewrites are made: for each folder a manifest, and each removed file."""
    cuts: dict[str, list[_Cut]] = defaultdict(list)
    for step in steps:
        if step.store.is_note and not step.as_file:
            cuts[step.store].append(_Cut(was=step.old, now=step.new))
    files = []
    stamp = f"{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%S.%fZ}"
    folders = {step.store: step.folder for step in steps if step.store.is_note}
    for folder in sorted({folders[step.store] for step in steps if step.old and step.store.is_note}):
        here = {Path(r.store).relative_to(folder).as_posix(): r for r in rewrites if folders.get(r.store) == folder}
        manifest = _Manifest(
            format=_FORMAT if any("/" in name for name in here) else 1,
            about=f"{summary}. To put it all back: sintesis restore --trash THIS_FILE",
            files=[
                _File(
                    name=name, cuts=cuts[rewrite.store], mode=rewrite.mode, before=rewrite.before, after=rewrite.after
                )
                for name, rewrite in here.items()
            ],
        )
        bundle = folder / TRASH / stamp
        files.append(Rewrite(StoreId(bundle / MANIFEST), None, manifest.model_dump_json(indent=1)))
        removed = {name.replace("/", "%2F") + _UNLOADED: r.before for name, r in here.items() if r.after is None}
        files += [Rewrite(StoreId(bundle / name), None, content) for name, content in removed.items()]
    return files


def fill(files: Sequence[Rewrite]) -> None:
    for file in files:
        bundle = Path(file.store).parent
        for folder in (bundle.parent, bundle):  # not their parents: a memory folder that has gone stays gone
            folder.mkdir(exist_ok=True)
        write_atomically(Path(file.store), file.after or "", file.mode)


def discard(files: Sequence[Rewrite]) -> None:
    """For a change that was rolled back whole."""
    for bundle in {Path(file.store).parent for file in files}:
        if bundle.exists():
            shutil.rmtree(bundle)
        with suppress(OSError):  # the trash stays if it holds anything else
            bundle.parent.rmdir()


def manifests(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted((folder / TRASH).glob(f"*/{MANIFEST}"), reverse=True)


def read_manifest(path: Path) -> tuple[list[Rewrite], list[Step]]:
    """What the change did, to the folder that now holds this trash, wherever that has been moved."""
    remedy = f"Name a {MANIFEST} inside a memory folder's {TRASH}/."
    try:
        manifest = _Manifest.model_validate(json.loads(read_text(path, 50 * limits.MEMORY_FILE_BYTES)))
    except (ValueError, ValidationError, RecursionError) as error:
        raise SintesisError(f"{path} is not a manifest that can be read.", remedy) from error
    if manifest.format > _FORMAT:
        raise SintesisError(f"{path} was written by a later version.", "Upgrade sintesis-mingguan.")
    trash = path.resolve().parent.parent
    if trash.name != TRASH or not all(_is_note_of(trash.parent, file.name) for file in manifest.files):
        raise SintesisError(f"{path} is outside a trash, or names a file outside its folder.", remedy)
    rewrites, steps = [], []
    for file in manifest.files:
        store, depth = StoreId(trash.parent / file.name), file.name.count("/")
        missing = sum(not folder.exists() for folder in Path(store).parents[:depth])
        rewrites.append(Rewrite(store, file.before, file.after, file.mode & 0o777, new_folders=missing))
        steps += [Step(store, cut.was, cut.now, depth=depth) for cut in file.cuts]
        if file.after is None:
            steps.append(Step(store, file.before, None, as_file=True, depth=depth))
    return rewrites, steps


def _is_note_of(folder: Path, name: str) -> bool:
    """Neither by its name nor through a linked subfolder may it lead elsewhere."""
    path = folder / name
    is_plain = all(part and part != ".." and Path(part).name == part for part in name.split("/"))
    return is_plain and name.endswith(".md") and path.parent.resolve() == path.parent
