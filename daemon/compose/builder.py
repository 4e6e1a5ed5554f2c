"""Ranking for one member, and writing their message into the outbox."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property

from daemon import schedule
from daemon.compose.pools import Pools
from daemon.compose.summaries import with_summaries
from daemon.cycle import RETRY, Cycle, Member, channels_for
from recommender.errors import ProfileError
from recommender.ingest.lookups import complete
from recommender.messages.message import Message, MessageKind
from recommender.paper import StoredPaper
from recommender.ranking.arrays import Mask
from recommender.reader.feedback import Feedback, current_feedback, stored_feedback
from recommender.reader.library import sync_library
from recommender.recommend import groups
from recommender.recommend.groups import GroupRanked, Members
from recommender.recommend.pipeline import Ranked, rank, require_taste
from recommender.recommend.pool import Pool
from recommender.secrets import redact
from recommender.store import outbox, papers, progress, readers
from recommender.store.database import Session
from recommender.store.outbox import Pick
from recommender.store.progress import Progress
from recommender.store.tables import MessageRow


class WriteConflict(Exception):
    """Another writer has served this reader meanwhile. The next cycle starts from its work."""


@dataclass(frozen=True, slots=True)
class Outgoing:
    """A message before it is stored. Its `key` keeps it from being written twice."""

    kind: MessageKind
    key: str
    picks: Sequence[Pick]
    notes: list[str]
    label: str = ""
    channels: Sequence[str] = ()
    """By default, all that take its kind."""
    personal_notes: Sequence[str] = ()
    """They follow `notes`, but not on a shared channel."""

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *self.personal_notes]


@dataclass
class MessageBuilder:
    """Ranks papers for one member in one cycle, and stores each message with their progress."""

    cycle: Cycle
    member: Member
    pools: Pools
    now: datetime
    written: list[Outgoing] = field(default_factory=list)
    _feedback: Feedback | None = None

    @property
    def today(self) -> date:
        return schedule.local_date(self.member.profile.digest, self.now)

    @cached_property
    def may_ask(self) -> bool:
        """Whether lookups and Zotero may be asked, or are left alone after a failure."""
        progress = self.member.progress
        return progress.version != self.member.version or self.cycle.is_time(progress.retry_at)

    def feedback(self) -> Feedback:
        """The member's votes, read once a cycle. Raises `ProfileError` if they like nothing."""
        self._feedback = self._feedback or self._read_feedback()
        return self._feedback

    def _read_feedback(self) -> Feedback:
        workspace, reader = self.cycle.workspace, self.member.reader
        problem = ""
        try:
            feedback = current_feedback(workspace, reader) if self.may_ask else self._offline()
        except ProfileError as error:
            with workspace.store.read() as db:
                if not readers.get(db, reader.id).likes_state.version:
                    raise
            problem = redact(str(error))
            warning = f"{problem} Meanwhile your likes count as they were before."
            feedback = replace(stored_feedback(workspace, reader), warnings=[warning])
        require_taste(reader, feedback)
        self.note_problem(problem)
        return feedback

    def note_problem(self, problem: str) -> None:
        state = self.member.progress
        if problem != state.problem or (problem and self.may_ask):
            retry_at = self.now + RETRY if self.may_ask else state.retry_at
            self.record(state.but(problem=problem, retry_at=retry_at if problem else None))

    def look_up(self, papers: Sequence[StoredPaper]) -> list[str]:
        """Complete the entries of files that are only an identifier; gives warnings."""
        lookup = complete(self.cycle.workspace, (found.paper for found in papers))
        if lookup.changed:
            self.pools.forget()
        return lookup.warnings

    @cached_property
    def members(self) -> Members:
        """The members of a group, with their votes."""
        named = map(self.cycle.readers.get, self.member.profile.members)
        people = [one for one in named if one and not one.profile.members]
        return groups.with_feedback(self.cycle.workspace, people, fetch=True)

    def rank(
        self, pool: Pool, allowed: Mask | None = None, including: Collection[int] = ()
    ) -> Ranked | GroupRanked | None:
        """Rank the pool's unsent papers, or the `allowed` ones."""
        ranked = rank(
            *(self.cycle.workspace, self.member.reader, self.feedback(), pool),
            count=self.member.profile.digest.papers,
            members=self.members,
            unsent=True,
            allowed=allowed,
            including=including,
        )
        if isinstance(ranked, Ranked) and ranked.scored.model_error:
            self.cycle.model_error = self.cycle.model_error or redact(ranked.scored.model_error)
        return ranked

    def best(self, pool: Pool, allowed: Mask | None = None) -> tuple[list[Pick], list[str]]:
        """The papers for a digest or a list, and warnings."""
        if (ranked := self.rank(pool, allowed)) is None:
            return [], []
        warnings = (
            ranked.warnings if isinstance(ranked, Ranked) else []
        )  # a member's model is theirs
        return ranked.best(self.member.profile.digest.papers, floor=True), warnings

    def set_aside(self, picks: Sequence[Pick]) -> None:
        """Keep these out of the rankings that follow in this cycle."""
        with self.cycle.workspace.store.read() as db:
            works = papers.works(db, [key for key, _ in picks]).values()
        self.feedback().sent.update(dict.fromkeys(works, self.today))

    def record(self, state: Progress, outgoing: Outgoing | None = None) -> None:
        """One transaction holds a message, its papers, its deliveries and all that it settles."""
        if outgoing:
            outgoing = replace(
                outgoing, picks=with_summaries(self.cycle, self.member, outgoing.picks)
            )
        store = self.cycle.workspace.store
        if not self.cycle.dry:
            with store.write() as db:
                state = self._write(db, state, outgoing)
        self.member.progress = state
        if outgoing is None:
            return
        self.written.append(outgoing)
        if outgoing.kind != "digest":  # which comes last
            self.set_aside(outgoing.picks)

    def messages(self) -> list[Message]:
        name = self.member.name
        return [
            Message(
                one.kind,
                name,
                self.today,
                [pick for _, pick in one.picks],
                one.all_notes,
                one.label,
            )
            for one in self.written
        ]

    def _write(self, db: Session, state: Progress, outgoing: Outgoing | None) -> Progress:
        # That a paper cites the reader, or rivals their draft, is news even if it was sent.
        keys = [key for key, p in (outgoing.picks if outgoing else ()) if not (p.cites or p.draft)]
        reader = self.member.reader.id
        after = progress.advance(db, reader, state)
        if after is None or (keys and outbox.any_sent(db, reader, keys)):
            raise WriteConflict
        if outgoing:
            key = outgoing.key
            if outbox.has_key(db, reader, key):  # imported, or from when the clock was wrong
                key = f"{key} {after.turn}"
            row = MessageRow(
                reader=reader,
                key=key,
                kind=outgoing.kind,
                day=self.today,
                label=outgoing.label,
                notes=list(map(redact, outgoing.all_notes)),
                public_notes=list(map(redact, outgoing.notes)),
                created_at=self.now,
            )
            channels = outgoing.channels or channels_for(self.member.profile, outgoing.kind)
            outbox.post(db, row, outgoing.picks, channels)
        return after

    def _offline(self) -> Feedback:
        workspace, reader = self.cycle.workspace, self.member.reader
        warnings = sync_library(workspace, reader, fetch=False)
        return replace(stored_feedback(workspace, reader), warnings=warnings)
