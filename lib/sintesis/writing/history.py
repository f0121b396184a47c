"""A git repository of the memory files, for reading with git's own tools. It is derived from the changes."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.records import DIARY, StoreId, fingerprint
from sintesis.records.changes import Change
from sintesis.secrets.redactor import Redactor
from sintesis.text.words import one_line

_OPTIONS = (
    "core.autocrlf=false",
    "core.hooksPath=" + os.devnull,
    "core.excludesFile=" + os.devnull,
    "core.attributesFile=" + os.devnull,
    "gc.autoDetach=false",
)


class History:
    def __init__(self, folder: Path, redactor: Redactor) -> None:
        self._folder = folder
        self._redactor = redactor

    def record(self, change: Change) -> None:
        """Call it under the change lock: any git lock found then was left by a process that was killed."""
        repository = self._folder / ".git"
        for stale in [*repository.glob("*.lock"), *repository.glob("refs/heads/*.lock")]:
            stale.unlink()
        reflog = repository / "logs" / "HEAD"
        if not reflog.exists():
            self._folder.mkdir(exist_ok=True)
            self._git("init", "--quiet", "--template=")
        elif f": Change {change.id}: ".encode() in reflog.read_bytes().rstrip().rpartition(b"\n")[2]:
            return  # committed just before a kill
        shown = self._redactor.throughout(replace(change, rewrites=[], trash=[]))
        if change.kind not in ("first", "outside"):
            before = {rewrite.store: rewrite.before for rewrite in change.rewrites}
            self._commit(before, f"Before change {change.id}: {one_line(shown.summary)}", change.at)
        self._commit({rewrite.store: rewrite.after for rewrite in change.rewrites}, _message(shown), change.at)

    def erase(self) -> None:
        """Git keeps every object that it was ever given, so the only sure way to lose one is to start anew."""
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def _commit(self, files: Mapping[StoreId, str | None], message: str, at: float) -> None:
        for store, content in files.items():
            path = self._folder / _file_for(store)
            if content is None:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode())
        if files:
            self._git("add", "--all")
        self._git("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-", given=message, at=at)

    def _git(self, *arguments: str, given: str = "", at: float = 0) -> None:
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_DIR": ".git"}
        for role in ("AUTHOR", "COMMITTER"):
            identity = {"NAME": "Sintesis Mingguan", "EMAIL": "sintesis@localhost", "DATE": f"@{int(at)} +0000"}
            env |= {f"GIT_{role}_{name}": value for name, value in identity.items()}
        git = find_git()
        if not git:
            raise SintesisError("git was not found, so the history is behind.", "Install git. It will catch up.")
        command = [git, *(part for option in _OPTIONS for part in ("-c", option)), *arguments]
        done = subprocess.run(command, cwd=self._folder, env=env, input=given.encode(), capture_output=True)
        if done.returncode:
            raise SintesisError(
                f"git failed in {self._folder}: {one_line(done.stderr.decode(errors='replace'), 200)}",
                "Check the disk. If the repository is damaged, delete that folder: it is rebuilt from the changes.",
            )

    @property
    def exists(self) -> bool:
        return (self._folder / ".git").exists()


def find_git() -> str | None:
    return shutil.which("git") or shutil.which("git", path=os.defpath)


def _file_for(store: StoreId) -> Path:
    if not store.is_note:
        return Path("diary.md" if store == DIARY else store.name)
    path = Path(store)
    return Path("folders", f"{path.parent.name.lstrip('.')}-{fingerprint(str(path.parent))[:6]}", path.name)


def _message(change: Change) -> str:
    lines = [f"Change {change.id}: {one_line(change.summary)}", ""]
    for step in change.steps:
        lines.append(f"{step.label} {step.where}".strip())
        details = (("-", step.old), ("+", step.new), ("Why:", step.reason), ("Said:", step.quote))
        lines += [f"  {mark} {one_line(str(text), 2_000)}" for mark, text in details if text]
    return "\n".join(lines)
