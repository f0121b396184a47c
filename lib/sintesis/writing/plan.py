"""Working out what a set of edits would do to memory as it is now. Every check is here, before any write."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sintesis import limits
from sintesis.agents.folder.notes import Block, Note, file_key
from sintesis.agents.hermes.scanner import blocked_words
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.records import FACTS, MEMORY, USER, Entry, Fate, fingerprint, in_folder, name_of
from sintesis.records.changes import Edit, Rewrite, Step
from sintesis.secrets.redact import MARK, redact
from sintesis.text import entry_file
from sintesis.text.words import count, one_line, printable, sentences


def unwritable(store: str, text: str) -> str | None:
    """Why this text can't be an entry, if it can't."""
    if MARK in text:
        return f"it holds the redaction mark {MARK} in place of a secret"
    if redact(text) != text:
        return "it holds what looks like a secret"
    if printable(text) != text:
        return "it holds a control character"
    if not in_folder(store) and entry_file.holds_delimiter(text):
        return "it has a line with only §, which would split it into two entries"
    if store in (MEMORY, USER) and (found := blocked_words(text)):
        return f"Hermes's scanner would hide it from the agent because of “{found}”"
    return None


class Plan:
    """Edits tried on copies of the stores. `steps` and `rewrites` are what the writer then carries out."""

    def __init__(self, stores: Stores, edits: Sequence[Edit], check_words: bool = True) -> None:
        self._stores = stores
        self._before: dict[str, str | None] = {}
        self._lists: dict[str, list[str]] = {}
        self._notes: dict[str, Note | None] = {}
        self._cuts: dict[str, dict[Block, str]] = {}
        self.steps: list[Step] = []
        edits = [self._with_checked_words(edit) for edit in edits] if check_words else edits
        for edit in edits:
            for entry in filter(None, [None if edit.if_present else edit.old, edit.relies_on]):
                if self._find(entry) is None:
                    raise _changed(edit, entry)
        # What leaves goes first, to make room for what comes. A whole file goes last, with the links to it.
        removed_files = {edit.store: edit for edit in edits if edit.old and edit.old.is_file}
        others = [edit for edit in edits if edit.store not in removed_files]
        for edit in (edit for edit in others if edit.old):
            self._apply(edit)
        for store, texts in self._cuts.items():  # all at once, since a block is known by its place in the file as read
            self._notes[store] = Note(store, self._before[store] or "").rewritten(texts)
        for edit in (edit for edit in others if not edit.old):
            self._apply(edit)
        self._remove_files(removed_files.values())

    @property
    def rewrites(self) -> list[Rewrite]:
        touched = dict.fromkeys(step.store for step in self.steps if step.store != FACTS)
        return [Rewrite(store, self._before[store], self._after(store), self._stores.mode(store)) for store in touched]

    def _after(self, store: str) -> str | None:
        if not in_folder(store):
            return entry_file.join(self._lists[store])
        note = self._notes[store]
        return note.content if note else None

    def _entries(self, store: str) -> list[str]:
        if store not in self._lists:
            if store != FACTS:
                self._before[store] = self._stores.read(store)
                self._lists[store] = entry_file.parse(self._before[store])
            else:
                self._lists[store] = self._stores.texts(store)
        return self._lists[store]

    def _note(self, store: str) -> Note | None:
        if store not in self._notes:
            content = self._before[store] = self._stores.read(store)
            self._notes[store] = None if content is None else Note(store, content)
        return self._notes[store]

    def _find(self, entry: Entry) -> str | None:
        if not in_folder(entry.store):
            return next((text for text in self._entries(entry.store) if fingerprint(text) == entry.key), None)
        note = self._note(entry.store)
        if note and entry.is_file:
            return note.content if file_key(note.content) == entry.key else None
        block = note.find(entry.key) if note else None
        return block.text if block and block not in self._cuts.get(entry.store, ()) else None

    def _with_checked_words(self, edit: Edit) -> Edit:
        """A report shows a cut entry redacted. Its sentences that stay are written as they were, secrets and all."""
        text = new_words = edit.text
        if edit.fate is Fate.FORGOTTEN and edit.old and MARK in text:
            for stored in map(str.strip, sentences(self._find(edit.old) or "")):
                if MARK in (shown := redact(stored)):
                    text, new_words = text.replace(shown, stored, 1), new_words.replace(shown, "", 1)
        if why := unwritable(edit.store, new_words):
            raise SintesisError(
                f"{edit.label} can't be written as it stands: {why}. Nothing was changed.",
                f'Give it other words: edit the report, or run `sintesis ratify {edit.label} --text "…"`.',
            )
        return replace(edit, text=text)

    def _apply(self, edit: Edit) -> None:
        old = self._find(edit.old) if edit.old else None
        if edit.old and old is None:
            if edit.if_present or not edit.text:
                return
            raise SintesisError(
                f"{edit.label} and another accepted candidate both change “{one_line(edit.old.text, 80)}”.",
                "Accept only one of them. Nothing was changed.",
            )
        if old == edit.text:
            return
        self._stores.require(edit.store)
        new = self._edit_note(edit) if in_folder(edit.store) else self._edit_list(edit, old)
        if old or new:
            self._record(edit, edit.store, old, new, edit.as_file)

    def _edit_list(self, edit: Edit, old: str | None) -> str | None:
        entries = self._entries(edit.store)
        new = [edit.text] if edit.text and edit.text not in entries else []
        if old is None:
            entries += new
        else:
            position = len(entries) - 1 - entries[::-1].index(old)  # of two copies Hermes keeps the first
            entries[position : position + 1] = new
        return edit.text if new else None

    def _edit_note(self, edit: Edit) -> str | None:
        note = self._note(edit.store)
        if edit.as_file:
            if note and note.content != edit.text:
                raise SintesisError(f"{edit.store} exists again, with other content.", "Move that file away first.")
            self._notes[edit.store] = Note(edit.store, edit.text)
            return None if note else edit.text
        note = note or Note(edit.store, "")
        if edit.old and (block := note.find(edit.old.key)):
            self._cuts.setdefault(edit.store, {})[block] = edit.text
        elif note.find(fingerprint(edit.text)):
            return None
        else:
            self._notes[edit.store] = note.appended(edit.text)
        return edit.text or None

    def _remove_files(self, edits: Iterable[Edit]) -> None:
        """Links and index lines that lead to a removed file go with it."""
        gone: dict[Path, dict[str, Edit]] = defaultdict(dict)
        for edit in edits:
            if note := self._note(edit.store):
                gone[Path(edit.store).parent] |= dict.fromkeys(note.names, edit)
                self._notes[edit.store] = None
                self._record(edit, edit.store, note.content, None, as_file=True)
        for folder, names in gone.items():
            cause = next(iter(names.values()))
            staying = list(filter(None, (self._note(listed.store) for listed in self._stores.notes(folder))))
            dead = names.keys() - {name for note in staying for name in note.names}
            for note in staying:
                if cleaned := dict(note.dead_links(dead)):
                    self._notes[note.store] = note.rewritten(cleaned)
                for block, text in cleaned.items():
                    self.steps.append(
                        Step(note.store, block.text, text or None, "", cause.fate, "its link led nowhere")
                    )

    def _record(self, edit: Edit, store: str, old: str | None, new: str | None, as_file: bool) -> None:
        self.steps.append(Step(store, old, new, edit.label, edit.fate, edit.reason, edit.quote, as_file))


def check_room(stores: Stores, rewrites: Iterable[Rewrite]) -> None:
    """Refuse a result that is over a limit, unless the file was over it already and shrinks."""
    for rewrite in rewrites:
        if len((rewrite.after or "").encode()) > limits.MEMORY_FILE_BYTES:
            raise SintesisError(
                f"{name_of(rewrite.store)} would pass the limit of {limits.MEMORY_FILE_BYTES:,} bytes.",
                "Shorten the text. Nothing was changed.",
            )
        before, after = entry_file.parse(rewrite.before), entry_file.parse(rewrite.after)
        size, limit = len(entry_file.join(after)), stores.limits.get(rewrite.store)
        if limit is None or size <= limit or size < len(entry_file.join(before)):
            continue
        kept = sorted(set(before) & set(after), key=len)
        enough = [entry for entry in kept if len(entry) + len(entry_file.DELIMITER) >= size - limit][:1] or kept[-1:]
        example = "".join(f", such as “{one_line(redact(entry), 60)}” ({len(entry):,})" for entry in enough)
        raise SintesisError(
            f"{name_of(rewrite.store)} would be {count(size - limit, 'character')} over its limit of {limit:,}. "
            "Nothing was changed.",
            f"Make room: shorten the new text, accept a removal with it, or retire an entry{example}. "
            f"`sintesis compact` proposes some. Or raise memory.{rewrite.store}_char_limit in Hermes's config.yaml.",
        )


def _changed(edit: Edit, entry: Entry) -> SintesisError:
    return SintesisError(
        f"{edit.label}: this entry of {name_of(entry.store)} has changed since the report: "
        f"“{one_line(entry.text, 200)}”. Nothing was changed.",
        f"Untick {edit.label} or reject it, and ratify the rest. The next report starts from memory as it is now.",
    )
