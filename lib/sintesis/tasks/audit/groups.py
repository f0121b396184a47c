"""Dividing entries among an audit's prompts, so that many projects' notes don't use up the budget."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sintesis.deciding.topics import in_profile
from sintesis.records import Digest, Entry, Message, StoreId
from sintesis.tasks import entry_prompts
from sintesis.text.bare import bare
from sintesis.text.personal import is_about_life
from sintesis.text.projects import names_project


@dataclass(frozen=True)
class Group:
    """Entries that share a prompt. If all are about projects, only what was said in or of those can bear on them."""

    digest: Digest
    projects: frozenset[str] = frozenset()

    def admits(self, message: Message) -> bool:
        if not self.projects or message.project in self.projects:
            return True
        said = message.text[:2_000].lower()
        return any(names_project(said, project) for project in self.projects)


def grouped(entries: Sequence[Entry], profiles: Collection[StoreId], today: date, room: int) -> list[Group]:
    """What is about the person comes first, so that all its copies meet the same messages."""
    if len(digests := entry_prompts.in_prompts(list(entries), today, room)) <= 1:
        return [*map(Group, digests)]
    bound = {
        entry
        for entry in entries
        if entry.owner.project and not (in_profile(entry, profiles) or is_about_life(bare(entry.text)))
    }
    digests = entry_prompts.in_prompts(sorted(entries, key=bound.__contains__), today, room)
    return [
        Group(digest, frozenset(entry.owner.project for entry in digest.entries))
        if replace(digest.entries[0], ref="") in bound
        else Group(digest)
        for digest in digests
    ]


def budgets(groups: Sequence[Group], prompts: int) -> list[int]:
    """The prompts for each group, one at least. Groups of projects' notes leave the others half, or more."""
    general = sum(not group.projects for group in groups)
    even = prompts // len(groups)
    first = max(even, prompts // 2 // general, 1) if 0 < general < len(groups) else max(even, 1)
    rest = max((prompts - first * general) // max(len(groups) - general, 1), 1)
    return [rest if group.projects else first for group in groups]
