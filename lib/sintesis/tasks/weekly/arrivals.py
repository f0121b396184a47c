"""What others wrote into memory since the last run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from sintesis.agents.folder.notes import is_gloss
from sintesis.deciding.topics import in_profile, profiles_among
from sintesis.digest.shares import in_turns
from sintesis.records import AgentName, Entry, StoreId, fingerprint
from sintesis.records.candidates import Candidate, Suspect
from sintesis.records.report import Written
from sintesis.records.topics import is_hook, topic_of
from sintesis.secrets.redact import MARK
from sintesis.secrets.redactor import Redactor
from sintesis.state.ledger import Ledger
from sintesis.state.runs import Run, Unseen
from sintesis.state.state import State
from sintesis.text.facts import changed, facts, lost, standalone
from sintesis.text.gist import gist
from sintesis.text.personal import is_claim, is_technical, key_roots
from sintesis.text.spans import Span
from sintesis.text.words import one_line, wording
from sintesis.writing.memory import Memory

_MOST_SEARCHED = 24  # facts
_MOST_GONE = 50  # entries that a new fact may be a rewording of
_FOLDER = "folder"  # sighted with the first entries, so that an empty folder has been seen too


def unseen(state: State, memory: Memory, run: Run, again: bool) -> Unseen:
    """What no run has told of. One whose window is read again doesn't count."""
    ledger, start = state.journal.ledger, run.window.start if run.window else 0
    finished = state.runs.find(run.kind, "reported", "quiet")
    last = next((each for each in finished if each.window and not (again and each.window.end > start)), None)
    found = Unseen((last.last_change or ledger.last_change(last.started)) if last else 0)

    def new_in(name: Path | str, agent: AgentName | None) -> list[str]:
        seen, keys = state.sightings.until(last.id if last else 0, name), {_FOLDER}
        for block in (block for block in memory.blocks if _agent(block) is agent and _whole(block) not in seen):
            keys |= {_whole(block), *(_key(block, span) for span in facts(block.text))}
        return sorted(keys - seen)

    return replace(
        found,
        in_folder=new_in(run.memory_dir, None) if run.memory_dir else [],
        in_agents={agent: new_in(agent, agent) for agent in memory.stores.agents},
        since=last.started if last else 0,
    )


def mark_seen(state: State, run: Run, told: Unseen) -> None:
    """What is there at first sight was written by nobody since, so a newly listed agent floods no report."""
    for name, keys in [(run.memory_dir, told.in_folder), *told.in_agents.items()]:
        if name and keys:
            state.sightings.keep(0 if _FOLDER in keys else run.id, name, keys)


def _agent(entry: Entry) -> AgentName | None:
    return entry.scope.agent if entry.scope else None


def _whole(entry: Entry) -> str:
    return fingerprint(entry.owner.project + entry.text)


def _key(entry: Entry, span: Span) -> str:
    return fingerprint("|".join([f"fact{entry.owner.project}", *wording(span.of(entry.text))]))


@dataclass(frozen=True)
class Arrivals:
    ledger: Ledger
    memory: Memory
    redactor: Redactor
    unseen: Unseen
    until: int  # the number of the last change that counts

    @cached_property
    def entries(self) -> dict[Entry, str]:
        """Each with what it held before, if it was there. An agent's copy in a second store is left out."""
        came = self.ledger.from_outside(self.unseen.after, self.until)
        found: dict[tuple[object, ...], tuple[Entry, str]] = {}
        for entry in (*self.memory.loaded, *self.memory.facts):
            text = self.memory.stored.get(entry, "")
            if (was := came.get((entry.store, text))) is not None and was != text:
                found.setdefault(wording(entry.text) or entry.place, (entry, self.redactor(was)))
        return dict([*found.values(), *self._in_folder()])

    def _in_folder(self) -> list[tuple[Entry, str]]:
        lists = [(None, self.unseen.in_folder), *self.unseen.in_agents.items()]
        if not (news := {agent: set(keys) for agent, keys in lists if keys and _FOLDER not in keys}):
            return []
        ours = {(life.store, self.redactor(life.text)) for life in self.ledger.lives(only_current=True)}
        found = []
        for block in self.memory.blocks:
            new = news.get(_agent(block), set())
            if _whole(block) in new and (block.store, block.text) not in ours and not self._is_old_news(block):
                old = [standalone(block.text, span) for span in facts(block.text) if _key(block, span) not in new]
                found += [(block, "; ".join(old))] if len(old) < len(facts(block.text)) else []
        topics = {block.store for block, _ in found if not _is_gloss(block)}
        found = [(block, was) for block, was in found if not (_is_gloss(block) and topic_of(block) in topics)]
        return in_turns(found, lambda each: each[0].owner)

    def _is_old_news(self, block: Entry) -> bool:
        """Of an agent's notes: one that we only see for the first time, and a whole file that we wrote."""
        if not block.scope:
            return False
        return (block.seen or 0) < self.unseen.since or any(block.text in text for text in self._ours[block.store])

    @cached_property
    def _ours(self) -> dict[StoreId, list[str]]:
        written = defaultdict(list)
        for life in self.ledger.lives(only_current=True):
            written[life.store].append(self.redactor(life.text))
        return written

    def listed(self, unsupported: Sequence[Candidate]) -> list[Written]:
        places = {entry.place for candidate in unsupported for entry in candidate.retired}
        return [
            Written(entry.store, one_line(_news(was, entry.text), 200), bool(was), entry.place in places, entry.scope)
            for entry, was in self.entries.items()
        ]

    def suspects(self, refused: Sequence[str]) -> list[Suspect]:
        """The facts that memory didn't hold before, claims first. An agent often only merges or moves entries."""
        profiles = profiles_among(self.memory.notes.values())
        new = [
            Suspect(
                entry,
                span.start,
                span.end,
                fact,
                is_claim(fact, in_profile(entry, profiles) or entry.target.lower().startswith("user")),
            )
            for entry in self.entries
            for span in ([] if entry.is_pinned or _is_gloss(entry) else facts(entry.text))
            if MARK not in (fact := standalone(entry.text, span))
        ]
        keys = {
            each: key
            for each in new
            if (each.is_claim or not (is_technical(each.fact) or each.entry.owner.project))
            and (key := key_roots(each.fact))
        }
        if not keys:
            return []
        arrived, wanted = {wording(entry.text) for entry in self.entries}, set().union(*keys.values())
        held = [entry.text for entry in self.memory.entries if wording(entry.text) not in arrived]
        texts = [text for text in (*held, *self._gone, *self.entries.values()) if wanted & gist(text)]
        known = [*map(gist, refused), *(gist(standalone(text, span)) for text in texts for span in facts(text))]
        ranked = sorted(in_turns(keys, lambda each: each.entry.owner.agent), key=lambda each: not each.is_claim)
        fresh = (each for each in ranked if all(3 * len(keys[each] & roots) < 2 * len(keys[each]) for roots in known))
        return list(islice(fresh, _MOST_SEARCHED))

    @cached_property
    def _gone(self) -> list[str]:
        return [self.redactor(text) for text in self.ledger.taken_from_outside(self.unseen.after)]

    @property
    def lost_facts(self) -> list[str]:
        present = "\n".join(entry.text for entry in self.entries if not entry.store.is_note)
        return [fact for text in self._gone[-_MOST_GONE:] for fact in lost(text, present)]


def _is_gloss(entry: Entry) -> bool:
    """An agent's own reasoning about a fact claims nothing more of the person."""
    return bool(entry.scope) and (is_hook(entry) or is_gloss(entry.text))


def _news(was: str, text: str) -> str:
    """Of a long entry that was reworded, only what differs."""
    differs = "; ".join(new for _, new in changed(was, text) if new) if was and len(text) > 200 else ""
    return f"… {differs}" if differs else text
