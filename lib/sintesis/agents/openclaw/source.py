"""What the person typed to the agents of one OpenClaw home, in whichever formats it holds."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf

from sintesis import limits
from sintesis.agents.openclaw import markers
from sintesis.agents.openclaw.config import Config
from sintesis.agents.openclaw.database import UPDATE, Rows
from sintesis.agents.openclaw.events import LATEST_STORED, Reader, Said, Stretch
from sintesis.agents.openclaw.files import Files
from sintesis.agents.openclaw.owner import People
from sintesis.agents.source import Reading, Searched
from sintesis.agents.transcripts.mark import read_once
from sintesis.agents.transcripts.order import in_batches, once_each
from sintesis.errors import SintesisError
from sintesis.records import DAY, AgentName, Check, Message, Window
from sintesis.records.notices.unread import Unread
from sintesis.secrets.redact import redact
from sintesis.text.words import count, is_unspaced, one_line

_ALWAYS = Window(0, inf)
_SEARCHED_DAYS = 21
_MOST_HITS = 100


@dataclass
class Conversations:
    config: Config
    owner: Sequence[str]
    name: str = AgentName.OPENCLAW.value

    def check(self) -> Check:
        """It reads only the end of each agent's latest session."""
        try:
            with self._opened() as home:
                for rows, files in home.places:
                    home.require_known(home.read_all([*rows.newest(), *files.newest()], _ALWAYS)[1])
        except SintesisError as error:
            return Check(self.name, False, error.problem, error.remedy)
        schemas = [rows.schema for rows, _ in home.places if rows.is_used]
        found = {"database": len(schemas), "transcript": sum(files.count() for _, files in home.places)}
        if not (held := [count(number, noun) for noun, number in found.items() if number]):
            remedy = "Talk to OpenClaw once, or correct `home` under [agents.openclaw] in config.toml."
            return Check(self.name, True, f"{self.config.home}: no conversations yet", remedy)
        detail = f"{self.config.home}: {count(len(home.places), 'agent')}, {', '.join(held)}"
        if max(schemas, default=0) > markers.NEWEST_SCHEMA:
            detail += f"; schema {max(schemas)} is newer than the {markers.NEWEST_SCHEMA} that we were checked against"
            return Check(self.name, True, detail, "See that `sintesis digest` shows what you typed, and no more.")
        return Check(self.name, True, detail)

    def read(self, window: Window, mark: str) -> Reading:
        def fetch(wider: Window) -> Reading:
            with self._opened() as home:
                said, readers = home.read_all(home.stretches(wider), wider, counted=window)
                home.require_known(readers)
                return home.reading(once_each(home.owned(said, counted=window)))

        return read_once(window, mark, fetch)

    def history(self, window: Window) -> Iterator[Reading]:
        with self._opened() as home:
            stretches = [(stretch.first - LATEST_STORED, stretch) for stretch in home.stretches(window)]
            for batch in in_batches(stretches, lambda one: home.owned(home.read_all([one], window)[0], window)):
                yield home.reading(batch)

    def search(self, subjects: Sequence[Collection[str]], window: Window) -> Searched:
        """Anyone's messages count, since a find can only spare an entry."""
        recent = Window(window.start - _SEARCHED_DAYS * DAY, window.start)
        with self._opened() as home:
            said = home.read_all(home.stretches(recent), recent)[0]
            older = [rows for rows, _ in home.places if rows.has_older(recent.start)]
            has_files = any(files.has_older(recent.start) for _, files in home.places)
            later = (event for stretch in home.stretches(Window(window.end, inf)) for event in stretch.events())
            is_all = not (older or has_files or any(later))
            is_indexed = bool(older) and not any(is_unspaced(root) for roots in subjects for root in roots)
            unsettled = set()
            for rows in older if is_indexed else ():
                for position, roots in enumerate(subjects):
                    hits = rows.matching(roots, _MOST_HITS) if roots else []
                    is_indexed &= hits is not None
                    unsettled |= {position} if len(hits or ()) >= _MOST_HITS else set()
                    for session, event in hits or ():
                        found = () if session.is_machine else Reader(session, Window(0, recent.start)).read([event])
                        said += found
        messages, is_indexed = once_each(each.message for each in said), is_indexed and not has_files
        return Searched(messages, "all" if is_all else "index" if is_indexed else "recent", unsettled)

    @contextmanager
    def _opened(self) -> Iterator["_Home"]:
        if not self.config.home.is_dir():
            raise SintesisError(
                f"There is no OpenClaw home at {self.config.home}.",
                "Correct `home` under [agents.openclaw] in config.toml, or take that table out.",
            )
        try:
            yield _Home(self.config, self.owner)
        except OSError as error:
            raise SintesisError(
                f"Can't read {error.filename or self.config.home}: {error.strerror}.",
                "Check its permissions, and run as the user that runs OpenClaw.",
            ) from error


class _Home:
    """One look at every agent's conversations, with a count of what it left out."""

    def __init__(self, config: Config, owner: Sequence[str]) -> None:
        self.places = [(rows := Rows(persona), Files(persona, rows.key_of)) for persona in config.personas]
        for rows, files in self.places:
            if not (rows.path.exists() or files.count()) and (other := next(rows.path.parent.glob("*.sqlite"), None)):
                raise SintesisError(f"{other} is not a database that we know.", UPDATE)
        peers = (peer for rows, files in self.places for peer in (*rows.peers(), *files.peers()))
        self._people = People(config, owner, peers)
        self._left_out: Counter[str] = Counter()
        self._doubtful: dict[object, str] = {}

    def stretches(self, window: Window) -> list[Stretch]:
        return [stretch for place in self.places for holder in place for stretch in holder.stretches(window)]

    def read_all(
        self, stretches: Iterable[Stretch], window: Window, counted: Window | None = None
    ) -> tuple[list[Said], list[Reader]]:
        """What is skipped is counted only within `counted`, so that it isn't reported again a week later."""
        said: list[Said] = []
        readers = []
        for stretch in stretches:
            reader = Reader(stretch.session, window, counted)
            said += reader.read(stretch.events())
            self._left_out += reader.tally.left_out
            readers.append(reader)
            for speaker in reader.speakers:
                self._people.meet(speaker)
        return said, readers

    def require_known(self, readers: Iterable[Reader]) -> None:
        """A new format shows in the session that was written last. One odd file among others is only counted."""
        telling = [reader for reader in readers if reader.tally.prompts or reader.tally.is_foreign]
        newest = max(telling, key=lambda reader: reader.tally.last or inf, default=None)
        if newest and newest.tally.is_foreign:
            session = newest.session
            raise SintesisError(f"Session {session.id} in {session.path} has a form that we don't know.", UPDATE)

    def owned(self, said: Sequence[Said], counted: Window) -> list[Message]:
        verdicts = {speaker: self._people.is_owner(speaker) for speaker in {each.speaker for each in said}}
        for speaker, message in said:
            if verdicts[speaker] is None and message.time > counted.start:
                self._doubtful[message.id] = str(speaker) if speaker.id or speaker.name else ""
        return [message for speaker, message in said if verdicts[speaker]]

    def reading(self, messages: list[Message]) -> Reading:
        """With what has been left out since the last one."""
        names = list(self._doubtful.values())
        named, unnamed = len(names) - names.count(""), names.count("")
        people = one_line(redact(", ".join(sorted(set(names) - {""}))), 120)
        skipped, unfinished, oversized = (self._left_out[kind] for kind in ("skipped", "unfinished", "oversized"))
        warnings = (
            (named, Unread.OTHERS(messages=named, people=people)),
            (unnamed, Unread.UNNAMED(messages=unnamed)),
            (skipped, Unread.UNKNOWN(rows=skipped, agent=AgentName.OPENCLAW.brand)),
            (unfinished, Unread.UNFINISHED(rows=unfinished, agent=AgentName.OPENCLAW.brand)),
            (oversized, Unread.OVERSIZED(messages=oversized, limit=limits.MESSAGE_BYTES)),
        )
        self._left_out.clear()
        self._doubtful.clear()
        return Reading(messages, len(names), [warning for number, warning in warnings if number])
