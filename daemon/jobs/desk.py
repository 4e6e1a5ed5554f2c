"""Where one member's messages are written: their opinions, their ranking and their record."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property

import numpy as np

from daemon import due
from daemon.jobs.pools import Pools
from daemon.jobs.round import RETRY, Member, Round, channels_for
from recommender.digest.message import Kind, Message
from recommender.errors import ProfileError
from recommender.ranking.arrays import Mask
from recommender.secrets import redact
from recommender.store import outbox, progress, readers, rows
from recommender.store.database import Session
from recommender.store.messages import Pick
from recommender.store.progress import Progress
from recommender.store.rows import StoredPaper
from recommender.store.tables import MessageRow
from recommender.usecases.collecting.lookups import complete
from recommender.usecases.reader.library import sync_library
from recommender.usecases.reader.opinions import Opinions, current_opinions, stored_opinions
from recommender.usecases.recommending.lessons import lessons_of, require_a_like
from recommender.usecases.recommending.pool import Pool
from recommender.usecases.recommending.ranked import Ranked, rank


class Overtaken(Exception):
    """Another writer has served this reader meanwhile. The next cycle starts from its work."""


@dataclass(frozen=True, slots=True)
class Draft:
    kind: Kind
    key: str
    picks: Sequence[Pick]
    notes: list[str]
    label: str = ""


@dataclass
class Desk:
    round: Round
    member: Member
    pools: Pools
    now: datetime
    drafts: list[Draft] = field(default_factory=list)

    @property
    def today(self) -> date:
        return due.local_date(self.member.profile.digest, self.now)

    @cached_property
    def may_ask(self) -> bool:
        """Whether lookups and Zotero may be asked, or are left alone after a failure."""
        progress = self.member.progress
        return progress.version != self.member.version or self.round.is_time(progress.retry_at)

    @cached_property
    def opinions(self) -> Opinions:
        """Raises `ProfileError` if there is nothing to rank by."""
        workspace, reader = self.round.workspace, self.member.reader
        problem = ""
        try:
            opinions = current_opinions(workspace, reader) if self.may_ask else self._offline()
        except ProfileError as error:
            with workspace.store.read() as db:
                if not readers.get(db, reader.id).likes_state:
                    raise
            problem = redact(str(error))
            warning = f"{problem} Meanwhile your likes count as they were before."
            opinions = replace(stored_opinions(workspace, reader), warnings=[warning])
        require_a_like(reader, opinions, lessons_of(reader, opinions, self.now.date()))
        self.note_problem(problem)
        return opinions

    def note_problem(self, problem: str) -> None:
        state = self.member.progress
        if problem != state.problem or (problem and self.may_ask):
            retry_at = self.now + RETRY if self.may_ask else state.retry_at
            self.record(state.but(problem=problem, retry_at=retry_at if problem else None))

    def look_up(self, papers: Sequence[StoredPaper]) -> list[str]:
        """Complete the entries of files that are only an identifier; gives warnings."""
        lookup = complete(self.round.workspace, (found.paper for found in papers))
        if lookup.changed:
            self.pools.forget()
        return lookup.warnings

    def rank(self, pool: Pool, new: Mask | None = None) -> Ranked | None:
        ranked = rank(
            *(self.round.workspace, self.member.reader, self.opinions, pool),
            count=self.member.profile.digest.papers,
            unsent=True,
            including=() if new is None or pool.embedded else np.flatnonzero(new).tolist(),
        )
        if ranked and ranked.scored.warnings:
            self.round.model_error = self.round.model_error or redact(ranked.scored.warnings[0])
        return ranked

    def record(self, state: Progress, draft: Draft | None = None) -> None:
        """One transaction holds a message, its papers, its deliveries and all that it settles."""
        keys = [key for key, _ in draft.picks] if draft else []
        store = self.round.workspace.store
        if not self.round.dry:
            with store.write() as db:
                state = self._write(db, state, draft, keys)
        self.member.progress = state
        if draft is None:
            return
        self.drafts.append(draft)
        if keys and draft.kind != "digest":  # which comes last
            with store.read() as db:
                works = [found.work for found in rows.load(db, keys).values()]
            self.opinions.sent.update(dict.fromkeys(works, self.today))

    def messages(self) -> list[Message]:
        name = self.member.name
        return [
            Message(
                one.kind, name, self.today, [pick for _, pick in one.picks], one.notes, one.label
            )
            for one in self.drafts
        ]

    def _write(
        self, db: Session, state: Progress, draft: Draft | None, keys: list[int]
    ) -> Progress:
        reader = self.member.reader.id
        after = progress.advance(db, reader, state)
        if after is None or (keys and outbox.any_sent(db, reader, keys)):
            raise Overtaken
        if draft:
            key = draft.key
            if outbox.has_key(db, reader, key):  # imported, or from when the clock was wrong
                key = f"{key} {after.turn}"
            row = MessageRow(
                reader=reader,
                key=key,
                kind=draft.kind,
                day=self.today,
                label=draft.label,
                notes=list(map(redact, draft.notes)),
                created_at=self.now,
            )
            outbox.post(db, row, draft.picks, channels_for(self.member.profile, draft.kind))
        return after

    def _offline(self) -> Opinions:
        workspace, reader = self.round.workspace, self.member.reader
        warnings = sync_library(workspace, reader, fetch=False)
        return replace(stored_opinions(workspace, reader), warnings=warnings)
