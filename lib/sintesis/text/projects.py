"""What people call a project, which we know by its folder's path."""

from collections.abc import Iterable
from pathlib import PurePath

from sintesis.text.languages import cue, word_set
from sintesis.text.words import FILLERS, words

_ORDINARY = FILLERS | word_set("common") | word_set("own_titles") | word_set("folder_names")
_WORKINGS = cue("workings")


def names_project(text: str, project: str) -> bool:
    """A folder called "app" or "work" is named only by its path, or beside a word such as "repo"."""
    if not (name := words(PurePath(project).name)):
        return False
    said = f" {' '.join(words(text))} "
    if f" {' '.join(name)} " not in said:
        return False
    if _ORDINARY.issuperset(name) or _WORKINGS.fullmatch(" ".join(name)):
        return "/".join(PurePath(project).parts[-2:]) in text or any(
            f" {' '.join(name)} {kind} " in said for kind in word_set("project_words")
        )
    return True


def short_names(projects: Iterable[str]) -> dict[str, str]:
    """For each path, the shortest end of it that no other has."""
    parts = {project: PurePath(project).parts for project in projects if project}

    def shortest(own: tuple[str, ...]) -> str:
        ends = (own[-size:] for size in range(1, len(own)))
        unique = (end for end in ends if sum(other[-len(end) :] == end for other in parts.values()) == 1)
        return str(PurePath(*next(unique, own)))

    return {project: shortest(own) for project, own in parts.items()}
