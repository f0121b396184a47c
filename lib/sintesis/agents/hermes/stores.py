"""Hermes's two memory files and its fact store, as stores."""

import glob
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from sintesis.agents.hermes.config import HermesConfig
from sintesis.agents.hermes.facts import FactStore, FactWriter
from sintesis.agents.hermes.home import require_home
from sintesis.agents.hermes.residue import doomed_entities, erase_residue
from sintesis.agents.hermes.scanner import blocked_words
from sintesis.agents.lists import EntryFile, ListStore, edit_list, overtaken
from sintesis.agents.store import Conflict
from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.records import FACTS, MEMORY, USER, Check, Entry, Space, StoreId
from sintesis.records.changes import Edit, Landed, Plan, Rewrite, Step
from sintesis.records.notices import Notice
from sintesis.records.notices.writing import Writing
from sintesis.secrets.redact import redact
from sintesis.text import entry_file
from sintesis.text.words import count, one_line
from sintesis.text.worth import Worth, worth
from sintesis.translation import Phrase


def stores_of(home: Path, config: HermesConfig) -> list[ListStore]:
    return [
        MemoryFile(MEMORY, home, config.memory_limit, config.memory_enabled),
        MemoryFile(USER, home, config.user_limit, config.user_enabled),
        Facts(config),
    ]


class MemoryFile(EntryFile):
    def __init__(self, store: StoreId, home: Path, limit: int, is_enabled: bool) -> None:
        super().__init__(store, home / "memories" / store.name)
        self.is_enabled = self.is_offered = is_enabled
        self._home = home
        self._limit = limit

    def space(self, rewrite: Rewrite | None = None) -> Space:
        return Space(len(entry_file.join(entry_file.parse(rewrite.after if rewrite else self.read()))), self._limit)

    def plan(self, edits: Sequence[Edit]) -> Plan:
        if self.is_enabled:
            return super().plan(edits)
        if not all(edit.if_present for edit in edits):  # a twin that stays behind holds nothing up
            self.require_enabled()
        return Plan()

    def vet(self, text: str) -> Notice | None:
        found = blocked_words(text)
        return super().vet(text) or (Writing.BLOCKED(agent="Hermes", words=found) if found else None)

    def locked(self, seconds: float) -> AbstractContextManager[object]:
        require_home(self._home)  # before a lock file could create a mistyped home
        return hold(self.path.with_name(f"{self.path.name}.lock"), seconds)

    def paths(self) -> list[Path]:
        return [self.path.parent, self._home / "pending"]

    def checks(self) -> list[Check]:
        try:
            content, room, remedy = self.read() or "", self.space(), ""
        except SintesisError as error:
            return [Check(self.id.name, False, error.problem, error.remedy)]
        if not self.is_enabled:
            return [Check(self.id.name, True, "turned off in Hermes, so it is neither sent nor written")]
        if content.replace("\r\n", "\n").strip() != entry_file.join(self.texts()):
            remedy = (
                "It is not in Hermes's exact format, so Hermes may refuse to edit it. The next change to it mends that."
            )
        elif room.is_crowded:
            remedy = "It is nearly full, or over. `sintesis compact` proposes ways to make room."
        return [
            Check(self.id.name, True, f"{room.used:,} of {room.limit:,} characters ({room.share:.0%} full)", remedy)
        ]

    def check_room(self, rewrite: Rewrite) -> None:
        """Refuse a result that is over the limit, unless the file was over it already and shrinks."""
        super().check_room(rewrite)
        before, size = entry_file.parse(rewrite.before), self.space(rewrite).used
        if (over := size - self._limit) <= 0 or size < len(entry_file.join(before)):
            return
        kept = sorted(set(before) & set(entry_file.parse(rewrite.after)), key=len)
        kept = [entry for entry in kept if worth(entry) < Worth.RULE]  # never suggest a rule, identity or health
        enough = [entry for entry in kept if len(entry) + len(entry_file.DELIMITER) >= over][:1] or kept[-1:]
        example = ""
        if enough:
            example = Phrase(", such as “{text}” ({size:,})", text=one_line(redact(enough[0]), 60), size=len(enough[0]))
        raise SintesisError(
            Phrase(
                "{store} would be {over:#character} over its limit of {limit:,}. Nothing was changed.",
                store=self.id.name,
                over=over,
                limit=self._limit,
            ),
            Phrase(
                "Make room: shorten the new text, accept a removal with it, or retire an entry{example}. "
                "`sintesis compact` proposes some. Or raise memory.{id}_char_limit in Hermes's config.yaml.",
                example=example,
                id=self.id,
            ),
        )


class Facts(ListStore):
    """Empty while Hermes has no fact store. Its lock is a transaction, which `write` commits."""

    id = FACTS

    def __init__(self, config: HermesConfig) -> None:
        self._file = FactStore(config.fact_store, config.fact_trust, config.fact_dim) if config.fact_store else None
        self.is_offered = bool(self._file)
        self.is_recommended = self.is_offered and config.fact_store_active
        self._lock = ExitStack()
        self._open: FactWriter | None = None
        self._seconds = 0.0

    def texts(self) -> list[str]:
        return [fact.content for fact in self._file.read()] if self._file else []

    def entries(self) -> list[tuple[Entry, str]]:
        return [(self.entry(f.content, f.created), f.content) for f in self._file.read()] if self._file else []

    def checks(self) -> list[Check]:
        return [Check.of("fact store", lambda: count(len(self.texts()), "fact"))] if self._file else []

    def plan(self, edits: Sequence[Edit]) -> Plan:
        return self._with_rows(edit_list(self.texts(), edits))

    def revert(self, done: Plan, strict: bool) -> Plan:
        held, steps = set(self.texts()), []
        theirs = set() if strict else {step.old for step in done.steps if self._was_added_anew(step)}
        left_out = [] if strict else overtaken(done.steps, held.difference(theirs))
        for step in done.steps:
            if strict and self._required() and step.old and step.old not in held:
                raise Conflict(FACTS, step.old)
            old = step.old if step.old in held and step.old not in theirs else None
            step = replace(step, old=old, new=None if step.new in held or step in left_out else step.new)
            held = (held - {step.old}) | ({step.new} if step.new else set())
            steps += [step] if step.old or step.new else []
        return self._with_rows(steps if self._file else [])

    @contextmanager
    def locked(self, seconds: float) -> Iterator[None]:
        self._seconds = seconds
        with self._lock:
            self._open = self._lock.enter_context(self._file.transaction(seconds)) if self._file else None
            try:
                yield
            finally:
                self._open = None

    def stage(self, plan: Plan, token: str) -> Plan:
        facts, steps = self._transaction(), []
        for step in plan.steps:
            if step.old:
                facts.remove(step.old)
            if step.new and step.new_row:
                facts.restore(step.new_row)
            elif step.new:
                facts.add(step.new, (step.row["row"].get("category") if step.row else None) or "general")
            steps.append(replace(step, new_row=facts.snapshot(step.new)) if step.new else step)
        facts.mark(int(token, 16))
        return Plan(steps)

    def write(self, plan: Plan, token: str) -> None:
        self._open = None
        self._lock.close()

    def landed(self, plan: Plan, token: str) -> Landed:
        return {FACTS: self._transaction().is_marked(int(token, 16)) if self._file else None}

    def tidy(self, plan: Plan) -> None:
        if self._file:
            self._transaction().mark(None)
            self.write(plan, "")

    def _transaction(self) -> FactWriter:
        """Inside `locked`: the open one, or another if that was committed."""
        self._open = self._open or self._lock.enter_context(self._required().transaction(self._seconds))
        return self._open

    def _was_added_anew(self, step: Step) -> bool:
        """Whether the fact that this reversed step would remove is someone else's row, with the same words as ours."""
        if not (self._file and step.old and step.row):
            return False
        return self._transaction().row_id(step.old) not in (None, step.row["row"]["fact_id"])

    def paths(self) -> list[Path]:
        path = self._file.path.resolve() if self._file else None
        return sorted(path.parent.glob(f"{glob.escape(path.name)}*")) if path else []

    def residue(self, is_secret: Callable[[str], bool]) -> list[str]:
        if not self._file:
            return []
        entities = len(doomed_entities(self._file.path, is_secret))
        named = [count(entities, "entity", "entities") + " that no fact uses"] if entities else []
        return [*named, "what its search index, log and free pages keep of removed facts"]

    def erase_residue(self, is_secret: Callable[[str], bool], seconds: float) -> None:
        if self._file:
            erase_residue(self._file.path, is_secret, seconds)

    def _with_rows(self, steps: list[Step]) -> Plan:
        """Keep the whole row of each fact that will go, so that it can come back as it was."""
        facts = self._open if steps and self._required() else None
        return Plan([replace(step, row=facts.snapshot(step.old)) if facts and step.old else step for step in steps])

    def _required(self) -> FactStore:
        if not self._file:
            raise SintesisError(
                Phrase("This needs Hermes's fact store, and there is none. Nothing was changed."),
                Phrase("Put memory_store.db back, or choose another place for a new entry with --target."),
            )
        return self._file
