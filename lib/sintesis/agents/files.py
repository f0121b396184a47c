"""Stores that are kept in files, written so that a kill leaves evidence of which writes were made.

A file's new content waits in a staging folder beside it, and is renamed into place. A file that goes is renamed into
that folder. Either way, the one rename that makes the write also changes what the staging folder holds.
"""

import shutil
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sintesis.agents.store import Store, read_file
from sintesis.errors import SintesisError
from sintesis.records import StoreId, fingerprint
from sintesis.records.changes import Landed, Plan, Rewrite
from sintesis.textfile import give_to_owner, leftovers, sweep, sync_folder, write_durably
from sintesis.translation import Phrase

# Without this file, a staging folder that someone has emptied would pass for one whose writes were all made.
_WITNESS = "README"
_ABOUT = "Sintesis is changing files here, or was interrupted. Its next command removes this folder.\n"


def staging_in(folder: Path, token: str) -> Path:
    return folder / f".sintesis-{token}.staged"


class FileStore(Store):
    @abstractmethod
    def path_of(self, store: StoreId) -> Path: ...

    def where(self, store: StoreId) -> str:
        return store.name

    def stage(self, plan: Plan, token: str) -> Plan:
        stamps = {}
        for rewrite, path in self._files(plan):
            for folder in reversed(path.parents[: rewrite.new_folders if rewrite.after is not None else 0]):
                if folder.parent.is_dir() and not folder.exists():
                    folder.mkdir(mode=0o700, exist_ok=True)
                    give_to_owner(folder, folder.parent)
                    sync_folder(folder.parent)
            if not path.parent.is_dir():
                raise SintesisError(
                    Phrase("The folder {path} is gone.", path=path.parent),
                    Phrase("Move it back, and run the command again."),
                )
            staged = _staged(rewrite, path, token)
            if not staged.parent.exists():
                staged.parent.mkdir(mode=0o700)
                give_to_owner(staged.parent, path.parent)
                write_durably(staged.with_name(_WITNESS), _ABOUT, 0o600, path.parent)
                sync_folder(path.parent)
            if rewrite.after is not None:
                write_durably(staged, rewrite.after, rewrite.mode, path if path.exists() else path.parent)
                stamps[rewrite.store] = staged.stat().st_mtime_ns  # a rename keeps it
            sync_folder(staged.parent)
        return Plan(plan.steps, [replace(r, stamp=r.stamp or stamps.get(r.store)) for r in plan.rewrites])

    def write(self, plan: Plan, token: str) -> None:
        for rewrite, path in self._files(plan):
            if read_file(path) != rewrite.before:  # an editor takes no lock, and a memory folder has none
                raise SintesisError(
                    Phrase("Someone else has just written to {store}.", store=self.where(rewrite.store)),
                    Phrase("Run the command again."),
                )
            staged = _staged(rewrite, path, token)
            if rewrite.after is None:
                path.replace(staged)
            else:
                staged.replace(path)
            sync_folder(path.parent)
            sync_folder(staged.parent)

    def landed(self, plan: Plan, token: str) -> Landed:
        found: Landed = {rewrite.store: False for rewrite in plan.rewrites}
        for rewrite, path in self._files(plan):
            staged = _staged(rewrite, path, token)
            has_moved = staged.exists() if rewrite.after is None else not staged.exists()
            found[rewrite.store] = has_moved if staged.with_name(_WITNESS).exists() else None
        return found

    def stamp(self, store: StoreId) -> int | None:
        return path.stat().st_mtime_ns if (path := self.path_of(store)).exists() else None

    def stopped_at(self, plan: Plan) -> Rewrite | None:
        for rewrite, path in self._files(plan):
            if rewrite.after and any(left.read_bytes() == rewrite.after.encode() for left in leftovers(path.parent)):
                return rewrite
        return None

    def tidy(self, plan: Plan) -> None:
        for folder in {path.parent for _, path in self._files(plan) if path.parent.is_dir()}:
            sweep(folder)
            for staging in folder.glob(staging_in(folder, "*").name):
                staging.joinpath(_WITNESS).unlink(missing_ok=True)
                shutil.rmtree(staging)
        made = {folder for rewrite, path in self._files(plan) for folder in path.parents[: rewrite.new_folders]}
        for folder in sorted(made, reverse=True):
            with suppress(OSError):  # it stays if it holds anything
                folder.rmdir()

    def _files(self, plan: Plan) -> Iterator[tuple[Rewrite, Path]]:
        """Those that change. A symlink stays, and the file that it points to is replaced."""
        return ((r, self.path_of(r.store).resolve()) for r in plan.rewrites if r.after != r.before)


def _staged(rewrite: Rewrite, path: Path, token: str) -> Path:
    """Named so that no agent loads it, and so that it is found again after its folder has moved."""
    return staging_in(path.parent, token) / fingerprint(rewrite.store.target)
