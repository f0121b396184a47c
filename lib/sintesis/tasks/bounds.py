"""Holding a model's proposal to the project in which its words were said."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePath

from sintesis.deciding.topics import in_profile
from sintesis.digest.reach import is_within
from sintesis.records import USER, Entry, Message, StoreId
from sintesis.records.candidates import Candidate, Kind, Refused
from sintesis.records.notices.reach import Reach
from sintesis.records.topics import is_hook
from sintesis.text.bare import bare
from sintesis.text.facts import changed
from sintesis.text.personal import About, about, is_about_life, is_of_person
from sintesis.text.projects import names_project
from sintesis.text.words import fold, stems

_CLAUSE_END = re.compile(r"[.;!?]\s|[。；]")


def bounded(
    candidate: Candidate,
    said: Sequence[Message],
    claimed: bool | None,
    projects: Collection[str],
    profiles: Collection[StoreId],
) -> Candidate:
    """With whether it is personal. `claimed` is the model's word on that, and `said` the messages that it quotes."""
    old = candidate.old
    pairs = changed(bare(old.text), bare(candidate.text)) if old else [("", candidate.text or candidate.said[0].quote)]
    facts = [fact for pair in pairs for fact in pair if fact]
    if old and not said:
        return _between_entries(replace(candidate, is_personal=any(map(is_about_life, facts))), old, projects)
    project = next((message.project for message in said if message.project), "")
    is_own = in_profile(old, profiles) if old else bool(candidate.text) and not project and candidate.store == USER
    if claimed is None and is_own:
        claimed = True
    quotes, sentences = (" ".join(getattr(e, name) for e in candidate.said) for name in ("quote", "shown"))
    found = about(facts, quotes, sentences, claimed)
    if not old:
        doubt = {About.PERHAPS_PERSON: Reach.TAKEN_AS_PERSONAL, About.PERHAPS_PROJECT: Reach.KEPT_IN_PROJECT}.get(found)
        lines = [doubt(project=PurePath(project).name)] if doubt and project and candidate.text else []
        is_personal = found in (About.PERSON, About.PERHAPS_PERSON)
        return replace(candidate, is_personal=is_personal, warnings=[*candidate.warnings, *lines])
    # A doubt is no ground for code to go on to other projects' copies.
    candidate = replace(candidate, is_personal=found is About.PERSON or (found is About.PERHAPS_PERSON and not project))
    if any(is_within(message, old) for message in said):
        return candidate
    if found is About.PERSON and (is_own or not old.owner.project or any(map(is_of_person, facts))):
        return candidate
    project = project or next((p for p in sorted(projects) if any(names_project(m.text, p) for m in said)), "")
    if not project:
        line = Reach.PROJECT_NOT_NAMED(project=PurePath(old.owner.project).name)
    elif found is About.PROJECT:
        raise Refused(Reach.OTHER_PROJECT(project=PurePath(project).name, store=old.where))
    else:
        line = Reach.MAY_BE_PROJECTS(project=PurePath(project).name, store=old.where)
    return replace(candidate, warnings=[*candidate.warnings, line])


def _between_entries(candidate: Candidate, old: Entry, projects: Collection[str]) -> Candidate:
    """Each agent needs its own copy of a fact, so another's entry can correct one and never stand in for it."""
    for witness, quote in ((each.entry, each.quote) for each in candidate.evidence if each.entry):
        if witness.owner == old.owner:
            if old.scope and candidate.kind is Kind.DUPLICATE and is_hook(old) != is_hook(witness):
                raise Refused(Reach.NO_DUPLICATE(store=witness.where))
            continue
        news = stems(candidate.text) - stems(old.text)
        if candidate.kind is Kind.DUPLICATE or not news & stems(witness.text):
            raise Refused(Reach.NO_DUPLICATE(store=witness.where))
        if witness.owner.project == old.owner.project or candidate.is_personal:
            continue
        if old.owner.project:
            is_named = _says_it_of(old.owner.project, witness.text, quote, projects)
        else:
            stale = [before for before, _after in changed(old.text, candidate.text) if before]
            is_named = bool(stale) and all(_says_it_of(witness.owner.project, old.text, s, projects) for s in stale)
        if not is_named:
            project = witness.owner.project or old.owner.project
            raise Refused(Reach.ONE_PROJECTS(project=PurePath(project).name))
    return candidate


def _says_it_of(project: str, entry: str, words: str, projects: Collection[str]) -> bool:
    """An entry may tell of several projects. Its words are about the last that it has named by their end."""
    text, words = fold(entry), fold(words)
    if (start := text.find(words)) < 0:
        return False
    for clause in reversed(_CLAUSE_END.split(text[: start + len(words)])):
        if named := {each for each in (project, *projects) if names_project(clause, each)}:
            return project in named
    return False
