"""The person's own changes to memory, and taking changes back."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sintesis.calls.base import Calls
from sintesis.errors import UsageError
from sintesis.userpath import user_path

if TYPE_CHECKING:
    from sintesis.services import Services
    from sintesis.writing.summary import Changed


class ChangeCalls(Calls):
    def add(
        self,
        text: str,
        target: str = "memory",
        dry_run: bool = False,
        also: Sequence[str] = (),
        everywhere: bool = False,
    ) -> Changed | None:
        """This, `edit` and `pin` return None if memory was like that already."""
        to = [also] if isinstance(also, str) else also
        return self._call(lambda s: s.own.add(text, target, dry_run, to, everywhere), create=not dry_run)

    def entry(self, words: str, within: str = "") -> str:
        """The text of the one entry that holds the words."""
        return self._call(lambda s: s.own.find(words, within)[0].text)

    def edit(
        self, words: str, text: str | None = None, to: str | None = None, dry_run: bool = False, within: str = ""
    ) -> Changed | None:
        """In the one entry that holds the words, put `to` in their place; or put `text` in the entry's."""
        return self._call(lambda s: s.own.edit(words, text, to, dry_run, within), create=not dry_run)

    def pin(self, words: str, off: bool = False, dry_run: bool = False, within: str = "") -> Changed | None:
        return self._call(lambda s: s.own.pin(words, not off, dry_run, within), create=not dry_run)

    def undo(self, change: int | None = None, dry_run: bool = False) -> Changed:
        from sintesis.writing.summary import summarise

        return self._call(lambda s: summarise(s.undo(change, dry_run), s.stores))

    def restore(
        self, numbers: Sequence[int] = (), text: str | None = None, trash: Path | None = None, dry_run: bool = False
    ) -> Changed | None:
        """Bring back archived entries, or a folder from its trash. None if memory holds that already."""
        from sintesis.writing.restore import restore, restore_from_trash
        from sintesis.writing.summary import summarise

        def work(s: Services) -> Changed | None:
            if trash:
                change = restore_from_trash(s.writer, s.state.candidates, user_path(trash), dry_run)
            else:
                change = restore(s.writer, numbers, text and text.strip(), dry_run)
            return summarise(s.decisions.shown(change), s.stores) if change else None

        if bool(numbers) == bool(trash) or (text and len(numbers) != 1):
            raise UsageError("Give numbers from `sintesis recall`, or --trash. --text goes with one number.")
        return self._call(work, create=bool(trash), needs_agent=not trash)
