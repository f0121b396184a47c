"""What every store does: give entries, vet a text, and plan, write and revert edits under its agent's lock."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records import Check, Entry, Space, StoreId
from sintesis.records.changes import Edit, Landed, Plan, Rewrite
from sintesis.records.notices import Notice
from sintesis.secrets.redact import redact
from sintesis.text.words import one_line
from sintesis.textfile import decode, read_bytes
from sintesis.translation import Phrase


class Store(ABC):
    """Only the writer calls `locked`, and then `stage`, `write` and `tidy`."""

    id: StoreId
    is_enabled = True  # False if the user has turned it off in its agent: it is then neither shown nor written
    is_offered = True  # whether a new entry may go here
    is_recommended = True  # whether a prompt should suggest it for one

    @abstractmethod
    def entries(self) -> list[tuple[Entry, str]]:
        """Each entry, with its text before redaction."""

    @abstractmethod
    def find(self, entry: Entry) -> str | None:
        """The entry's text before redaction, if the store still holds it unchanged."""

    @abstractmethod
    def plan(self, edits: Sequence[Edit]) -> Plan:
        """What the edits would do to the store as it is now."""

    @abstractmethod
    def revert(self, done: Plan, strict: bool) -> Plan:
        """What would take a plan back and keep later edits. `done.steps` are already reversed.

        A part that can't be reversed is a Conflict if `strict`, and is otherwise left as it is, and out of the steps.
        """

    @abstractmethod
    def stage(self, plan: Plan, token: str) -> Plan:
        """Get ready to write, with nothing yet for an agent to see. Returns the plan with all that `revert` needs."""

    @abstractmethod
    def write(self, plan: Plan, token: str) -> None:
        """Make the staged writes, each in one atomic step that also leaves its evidence for `landed`."""

    @abstractmethod
    def landed(self, plan: Plan, token: str) -> Landed:
        """Which of the staged writes were made, whatever others have written since."""

    @abstractmethod
    def tidy(self, plan: Plan) -> None:
        """Remove what is staged, and the evidence."""

    def stamp(self, store: StoreId) -> int | None:
        """When its file was last written, in nanoseconds. None if there is no file."""
        return None

    def stopped_at(self, plan: Plan) -> Rewrite | None:
        """The rewrite that the first release was about to make when it was killed, if that shows."""
        return None

    def require_enabled(self) -> None:
        if not self.is_enabled:
            raise SintesisError(
                Phrase("{store} is turned off in its agent's settings. Nothing was changed.", store=self.id.name),
                Phrase("Turn it on there, or give a new entry another place with --target."),
            )

    def checks(self) -> list[Check]:
        return []

    def space(self, rewrite: Rewrite | None = None) -> Space | None:
        """How full it is, now or after a rewrite. None if its agent sets no limit."""
        return None

    def check_room(self, rewrite: Rewrite) -> None:
        if len((rewrite.after or "").encode()) > limits.MEMORY_FILE_BYTES:
            raise SintesisError(
                Phrase(
                    "{store} would pass the limit of {limit:,} bytes.",
                    store=rewrite.store.name,
                    limit=limits.MEMORY_FILE_BYTES,
                ),
                Phrase("Shorten the text. Nothing was changed."),
            )

    def check_plan(self, plan: Plan) -> None:
        """Refuse what its agent has no room for."""
        for rewrite in plan.rewrites:
            self.check_room(rewrite)

    def vet(self, text: str) -> Notice | None:
        """Why this store can't take the text, if it can't."""
        return None

    def paths(self) -> list[Path]:
        """The files and folders in which an entry's words could lie, copies that the agent made included."""
        return []

    def residue(self, is_secret: Callable[[str], bool]) -> list[str]:
        """What it keeps of a secret whose entries are gone, and `erase_residue` would erase."""
        return []

    def erase_residue(self, is_secret: Callable[[str], bool], seconds: float) -> None:
        return

    def locked(self, seconds: float) -> AbstractContextManager[object]:
        return nullcontext()


class Conflict(SintesisError):
    def __init__(self, store: StoreId, text: str, what: str = "", name: str = "") -> None:
        super().__init__(
            Phrase(
                "That can't be taken back: in {store}, “{text}” {what}. Nothing was changed.",
                store=name or store.name,
                text=one_line(redact(text), 120),
                what=what or Phrase("has been changed or removed since"),
            ),
            Phrase(
                "Undo the later change first (`sintesis log` lists them), or bring back one entry with "
                "`sintesis restore`."
            ),
        )
        self.text = text


def pass_over_taken(edit: Edit, old: Entry) -> None:
    """An edit finds its entry gone, taken by an earlier edit of the same plan. That matters only if it has new text."""
    if edit.text and not edit.if_present:
        raise SintesisError(
            Phrase(
                "{id} and another accepted candidate both change “{text}”.",
                id=edit.label,
                text=one_line(redact(old.text), 80),
            ),
            Phrase("Accept only one of them. Nothing was changed."),
        )


def read_file(path: Path) -> str | None:
    """A file's content, exact to the byte once encoded, or None if there is no such file."""
    if not path.exists():
        return None
    data = read_bytes(path, limits.MEMORY_FILE_BYTES)
    decode(data, path)
    return data.decode()


def mode_of(path: Path, if_absent: int = 0o600) -> int:
    return path.stat().st_mode & 0o777 if path.exists() else if_absent
