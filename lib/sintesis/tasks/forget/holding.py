"""What has to leave memory before a secret can be purged. A label and its value go together."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePath

from sintesis.agents.folder.links import Links
from sintesis.agents.folder.notes import Note, indexed_name, is_link_list
from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.forget import Forget
from sintesis.secrets.named import Secret
from sintesis.secrets.redact import redact
from sintesis.secrets.values import Span
from sintesis.text.facts import facts
from sintesis.text.words import one_line
from sintesis.writing.memory import Memory


def holding(secret: Secret, memory: Memory) -> list[Candidate]:
    """A gravestone is cut like any other entry."""
    notes = list(memory.all_notes.values())
    doomed, links = {note.store: note for note in notes if _goes_whole(secret, note)}, Links(notes)
    gone = {note: links.dying(note, doomed) for note in notes if note.store not in doomed}
    found = [_file_removal(secret, note, gone) for note in doomed.values()]
    for entry, text in memory.stored.items():
        found += _cut(secret, entry, text, secret.spans(text) + _labels(secret, text))
    return found + [c for note, names in gone.items() for c in _in_note(secret, note, names)]


def _labels(secret: Secret, text: str) -> list[Span]:
    """Facts that name it and give no value that we know. They may hold one that we don't."""
    named = facts(text) if secret.is_named_in(text) else []
    return [(fact.start, fact.end) for fact in named if secret.is_named_in(fact.of(text))]


def _cut(secret: Secret, entry: Entry, text: str, spans: list[Span]) -> Iterator[Candidate]:
    if (perhaps := secret.perhaps(text)) or spans or secret.is_in(text):
        rest = secret.cut(text, spans + perhaps)
        warnings: list[Words] = [] if spans or secret.is_in(text) else [Forget.SAME_WORD()]
        if rest != text:
            yield Candidate(
                Category.FORGET, Kind.FORGET, entry.store, redact(rest), entry, Forget.SECRET(), warnings=warnings
            )


def _in_note(secret: Secret, note: Note, gone: Collection[str]) -> list[Candidate]:
    """All that leaves one file beyond doubt is one candidate, so that a value is never left without its label."""
    whole = "\n".join(note.lines)
    spans, is_named = secret.spans(whole), secret.is_named_in(whole)
    if not (spans or is_named or secret.is_in(whole) or secret.perhaps(whole)):
        return []
    starts, found = [0, *accumulate(len(line) + 1 for line in note.lines)], list[Candidate]()
    for block in (*note.head, *note.blocks):
        if note.is_index and indexed_name(block.text) in gone:
            continue  # it goes with its file
        first, size = starts[block.start], len(block.text)
        inside = [(max(a - first, 0), min(b - first, size)) for a, b in spans if a < first + size and first < b]
        is_prose = not (
            block in note.head or block.heading_level or indexed_name(block.text) or is_link_list(block.text)
        )
        labels = _labels(secret, block.text) if is_named and is_prose else []
        found += _cut(secret, note.entry(block), block.text, inside + labels)
    removals = [candidate for candidate in found if candidate.action == "remove" and not candidate.warnings]
    also = [entry for candidate in removals[1:] for entry in candidate.retired]
    return [replace(first, also=also) for first in removals[:1]] + [c for c in found if c not in removals]


def _goes_whole(secret: Secret, note: Note) -> bool:
    return not note.is_permanent and secret.is_title(PurePath(note.file_name).stem)


def _file_removal(secret: Secret, note: Note, staying: Mapping[Note, Mapping[str, StoreId]]) -> Candidate:
    """The report shows only how a file begins, so it points to what could be about something else."""
    prose = [block.text for block in note.blocks if not block.heading_level]
    silent = [text for text in prose if not (secret.is_in(text) or secret.is_named_in(text))]
    warnings: list[Words] = [
        Forget.SILENT_ENTRIES(silent=len(silent), entries=len(prose), text=one_line(redact(text), 120))
        for text in silent[-1:]
    ]
    names = {other: [name for name in gone if gone[name] == note.store] for other, gone in staying.items()}
    links = [other.entry(block) for other in staying for block, _ in other.dead_links(names[other])]
    return Candidate(
        Category.FORGET, Kind.FORGET, note.store, "", note.entry(), Forget.WHOLE_FILE(), links=links, warnings=warnings
    )
