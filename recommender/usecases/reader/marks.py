"""How a reader has marked a paper, and putting that back as it was."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, Field

from recommender.store import reading_list, rows, statements
from recommender.store.reading_list import Saved
from recommender.store.rows import StoredPaper
from recommender.store.statements import Stance
from recommender.usecases.reader.opinions import Opinions, stored_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.reader.votes import Action, act
from recommender.usecases.workspace import Workspace

# It comes back through a form, and the calendar's ends overflow in another time zone.
Moment = Annotated[
    AwareDatetime, Field(gt=datetime(1000, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]


@dataclass(frozen=True, slots=True)
class Marks:
    """What counts now, whether it comes from a vote or from the profile."""

    liked: bool
    disliked: bool
    saved: bool
    done: bool


class Before(BaseModel):
    """The reader's own rows on a paper, with their times, on which lists and weights depend."""

    vote: tuple[Stance, Moment, date | None] | None
    saved: tuple[Moment, Moment | None] | None


def marks_of(workspace: Workspace, opinions: Opinions, keys: Collection[int]) -> dict[int, Marks]:
    with workspace.store.read() as db:
        return {key: _marks(opinions, found.work) for key, found in rows.load(db, keys).items()}


def mark(workspace: Workspace, reader: Reader, action: Action, paper: StoredPaper) -> Before:
    """Act, and give what `restore` needs. UNVOTE also sets a like in the profile aside."""
    before = _rows_on(workspace, reader, paper)
    act(workspace, reader, action, [paper])
    if action is Action.UNVOTE:
        marks = _marks(stored_opinions(workspace, reader), paper.work)
        if marks.liked or marks.disliked:
            with workspace.store.write() as db:
                statements.vote(db, reader.id, paper, Stance.NEUTRAL, workspace.clock(), None)
    return before


def restore(workspace: Workspace, reader: Reader, paper: StoredPaper, before: Before) -> None:
    with workspace.store.write() as db:
        statements.withdraw_vote(db, reader.id, paper)
        reading_list.remove(db, reader.id, paper)
        if before.vote:
            statements.vote(db, reader.id, paper, *before.vote)
        if before.saved:
            reading_list.put(db, reader.id, Saved(paper, *before.saved))


def _marks(opinions: Opinions, work: int) -> Marks:
    said, saved = opinions.standing.get(work), opinions.saved.get(work)
    stance = said.stance if said else Stance.NEUTRAL
    done = bool(saved and saved.done_at)
    return Marks(stance is Stance.LIKE, stance is Stance.DISLIKE, bool(saved), done)


def _rows_on(workspace: Workspace, reader: Reader, paper: StoredPaper) -> Before:
    with workspace.store.read() as db:
        said, saved = statements.of_reader(db, reader.id), reading_list.of_reader(db, reader.id)
    votes = [
        (s.stance, s.stated_at, s.added) for s in said if s.voted and s.stored.work == paper.work
    ]
    saves = [(s.saved_at, s.done_at) for s in saved if s.stored.work == paper.work]
    return Before(
        vote=max(votes, key=lambda vote: vote[1], default=None), saved=next(iter(saves), None)
    )
