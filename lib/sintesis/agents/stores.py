"""Reading the stores: Hermes's two files, its fact store, the diary, and the files of a memory folder."""

from pathlib import Path

from sintesis import limits
from sintesis.agents.folder.notes import Note
from sintesis.agents.hermes.config import HermesConfig
from sintesis.agents.hermes.facts import Fact, FactStore
from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import DIARY, FACTS, MEMORY, USER, Space
from sintesis.text import entry_file
from sintesis.text.words import printable
from sintesis.textfile import decode, read_bytes


class Stores:
    def __init__(self, places: Places, hermes: HermesConfig) -> None:
        self._places = places
        memories = places.hermes / "memories"
        self._paths = {MEMORY: memories / "MEMORY.md", USER: memories / "USER.md", DIARY: places.diary}
        self.limits = {MEMORY: hermes.memory_limit, USER: hermes.user_limit}
        self.fact_store = (
            FactStore(hermes.fact_store, hermes.fact_trust, hermes.fact_dim) if hermes.fact_store else None
        )

    def path(self, store: str) -> Path:
        return self._paths.get(store) or Path(store)

    def read(self, store: str) -> str | None:
        """A file's content, exact to the byte once encoded, or None if there is no such file."""
        path = self.path(store)
        if not path.exists():
            return None
        data = read_bytes(path, limits.MEMORY_FILE_BYTES)
        decode(data, path)
        return data.decode()

    def mode(self, store: str, if_absent: int = 0o600) -> int:
        path = self.path(store)
        return path.stat().st_mode & 0o777 if path.exists() else if_absent

    def entries(self, store: str) -> list[str]:
        return entry_file.parse(self.read(store))

    def facts(self) -> list[Fact]:
        return self.fact_store.read() if self.fact_store else []

    def texts(self, store: str) -> list[str]:
        """The entries of any store but a folder's file."""
        return [fact.content for fact in self.facts()] if store == FACTS else self.entries(store)

    def require(self, store: str) -> None:
        if store in (MEMORY, USER):
            self._places.require_hermes()
        if store == FACTS and not self.fact_store:
            raise SintesisError(
                "This needs Hermes's fact store, and there is none. Nothing was changed.",
                "Put memory_store.db back, or choose another place for a new entry with --target.",
            )

    def space(self) -> dict[str, Space]:
        return {store: Space(len(entry_file.join(self.entries(store))), limit) for store, limit in self.limits.items()}

    def notes(self, folder: Path) -> list[Note]:
        """A symlink may lead out of the folder that the user named, so it is left alone."""
        if not folder.is_dir():
            raise SintesisError(
                f"The memory folder {folder} does not exist.", "Correct --memory-dir or the memory_dir setting."
            )
        if folder.resolve() == self._paths[MEMORY].parent.resolve():
            raise SintesisError(
                f"{folder} holds Hermes's own memory files, which are read anyway.",
                "Leave out --memory-dir, or name a folder of Markdown notes.",
            )
        paths = [path for path in sorted(folder.iterdir()) if path.suffix == ".md" and not path.name.startswith(".")]
        if odd := [path for path in paths if printable(path.name) != path.name]:
            raise SintesisError(f"The name of the file {odd[0]!a} is not plain UTF-8.", "Rename that file.")
        return [
            Note(str(path), self.read(str(path)) or "", path.stat().st_mtime)
            for path in paths
            if path.is_file() and not path.is_symlink()
        ]
