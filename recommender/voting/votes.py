"""Voting, saving, and undoing either. Each takes effect at the next ranking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from pydantic import BaseModel

from recommender import identifiers
from recommender.errors import UsageError
from recommender.ingest.lookups import complete
from recommender.paper import Paper, StoredPaper
from recommender.reader import references
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.library import sync_if_sound
from recommender.reader.readers import Reader
from recommender.store import actions, papers, reading_list, votes
from recommender.store.actions import Kind
from recommender.store.database import Session
from recommender.store.deduplication import Deduplicator
from recommender.store.reading_list import Saved
from recommender.vote import Moment, Origin, Rating, Vote
from recommender.voting import saving
from recommender.workspace import Workspace


class Action(StrEnum):
    LIKE = "like"
    DISLIKE = "dislike"
    SAVE = "save"
    DONE = "done"
    FORGET = "forget"
    """Neither liked, disliked nor saved, whatever the profile says."""
    UNSAVE = "unsave"
    UNLIKE = "unlike"
    UNDISLIKE = "undislike"
    UNREAD = "unread"
    DISMISS = "dismiss"
    """Off the papers to read. One that has been read keeps its tick."""


ON_VOTE = {Action.LIKE, Action.DISLIKE, Action.UNLIKE, Action.UNDISLIKE}
"""The others concern the reading list, and FORGET both."""
ONTO_LIST = {Action.SAVE, Action.DONE}


@dataclass(frozen=True, slots=True)
class Resolved:
    papers: list[StoredPaper]
    warnings: list[str]


def resolve(workspace: Workspace, reader: Reader, named: Sequence[str]) -> Resolved:
    """The papers behind ids or row numbers. An identifier that is not stored is looked up."""
    sync_if_sound(workspace, reader)  # the profile may be what names them
    found = {name: references.find(workspace, reader, name) for name in named}
    stubs = {name: _stub(name) for name, paper in found.items() if paper is None}
    lookup = complete(workspace, stubs.values())
    for name, stub in stubs.items():
        found[name] = references.find(workspace, reader, name)
        if found[name] is None and not lookup.pending:
            raise UsageError(f"No service knows {stub.id}. Check the identifier.")
        if found[name] is None:  # the lookup is pending, and the vote need not wait for it
            with workspace.store.write() as db:
                keys = Deduplicator(db, reader.id, workspace.clock()).add([stub])
                found[name] = papers.load(db, keys)[keys[0]]
    return Resolved([paper for paper in found.values() if paper], lookup.warnings)


def act_on(
    workspace: Workspace,
    reader: Reader,
    action: Action,
    named: Sequence[str],
    at: datetime | None = None,
) -> Resolved:
    """Vote on or save the papers behind ids or row numbers."""
    found = resolve(workspace, reader, named)
    _store(workspace, reader, action, found.papers, at)
    warnings = saving.deliver_now(workspace, reader) if action in ONTO_LIST else []
    return Resolved(found.papers, found.warnings + warnings)


def act(
    workspace: Workspace,
    reader: Reader,
    action: Action,
    papers: Sequence[StoredPaper],
    at: datetime | None = None,
    deliver: bool = True,
) -> list[StoredPaper]:
    """Vote or save as of `at`, or else now. Gives the papers on which no later action counts.

    The daemon turns `deliver` off, since its own cycle takes saved papers to `save_to`.
    """
    sync_if_sound(workspace, reader)
    changed = _store(workspace, reader, action, papers, at)
    if deliver and action in ONTO_LIST:
        saving.deliver_soon(workspace, reader)
    return changed


def _store(
    workspace: Workspace,
    reader: Reader,
    action: Action,
    papers: Sequence[StoredPaper],
    at: datetime | None,
) -> list[StoredPaper]:
    """Store the action on the papers with no later one. The library must be synced first."""
    only = papers[0].work if len(papers) == 1 else None
    feedback, now = stored_feedback(workspace, reader, only), workspace.clock()
    at = min(at or now, now)
    with workspace.store.write() as db:
        papers = [one for one in papers if _is_newest(db, reader, action, one, feedback, at, now)]
        _record(db, reader, action, papers, at)
        saved = {entry.stored.work: entry for entry in reading_list.of_reader(db, reader.id, only)}
        for paper in papers:
            _store_vote(db, reader, action, paper, feedback, at)
            entry = saved.get(paper.work)
            since, done_at = (entry.saved_at, entry.done_at) if entry else (at, None)
            if action in ONTO_LIST or (action is Action.UNREAD and entry):
                tick = {Action.SAVE: done_at, Action.DONE: done_at or at}.get(action)
                reading_list.put(db, reader.id, Saved(paper, since, tick))
            if action is Action.SAVE or (action is Action.DONE and not entry):
                saving.post(db, reader, paper, now)
            is_dismissed = action is Action.DISMISS and not done_at
            if is_dismissed or action in (Action.FORGET, Action.UNSAVE):
                reading_list.remove(db, reader.id, paper)
    return papers


def _kinds(action: Action) -> list[Kind]:
    if action is Action.FORGET:
        return [Kind.VOTE, Kind.READING_LIST]
    return [Kind.VOTE if action in ON_VOTE else Kind.READING_LIST]


def _is_newest(
    db: Session,
    reader: Reader,
    action: Action,
    paper: StoredPaper,
    said: Feedback,
    at: datetime,
    now: datetime,
) -> bool:
    """Whether what the action changes is unchanged since `at`."""
    last = actions.latest(db, reader.id, [paper.work])
    times = [last.get((paper.work, kind), at) for kind in _kinds(action)]
    if Kind.VOTE in _kinds(action) and (vote := said.votes.get(paper.work)):
        times.append(vote.stated_at)  # of the profile, or of an import
    return not any(at < time <= now for time in times)  # a future time is from a wrong clock


def _record(
    db: Session, reader: Reader, action: Action, papers: Sequence[StoredPaper], at: datetime
) -> None:
    for kind in _kinds(action):
        actions.record(db, reader.id, (paper.key for paper in papers), kind, at)


def _store_vote(
    db: Session, reader: Reader, action: Action, paper: StoredPaper, said: Feedback, now: datetime
) -> None:
    current, written = said.votes.get(paper.work), said.in_profile.get(paper.work)
    named = {Action.UNLIKE: Rating.LIKE, Action.UNDISLIKE: Rating.DISLIKE}.get(action)
    if action in (Action.LIKE, Action.DISLIKE):
        votes.put(db, reader.id, Vote(paper, Rating(action), Origin.DIRECT, now, now.date()))
    elif action is Action.FORGET or (current and current.rating is named):
        votes.withdraw(db, reader.id, paper)
        if written and (action is Action.FORGET or written.rating is named):
            votes.put(db, reader.id, Vote(paper, Rating.NEUTRAL, Origin.DIRECT, now))


def _stub(name: str) -> Paper:
    identifier = identifiers.parse(name.strip().removeprefix("id:")) or name
    return Paper(identifiers=(identifier,), url=identifiers.link(identifier))


@dataclass(frozen=True, slots=True)
class PaperState:
    """What counts now, whether it comes from a vote or from the profile."""

    liked: bool
    disliked: bool
    saved: bool
    done: bool


class Before(BaseModel):
    """What Undo needs: the reader's vote and saved entry before an action, with their times."""

    vote: tuple[Rating, Moment, date | None] | None
    saved: tuple[Moment, Moment | None] | None
    action: Action = Action.FORGET
    after: PaperState | None = None
    """What the action left. Anything else is the work of a later one, which Undo must keep."""
    outdated: bool = False
    """The action came too late and did nothing, so there is nothing to undo."""


def states_of(
    workspace: Workspace, feedback: Feedback, keys: Collection[int]
) -> dict[int, PaperState]:
    with workspace.store.read() as db:
        return {key: _state(feedback, found.work) for key, found in papers.load(db, keys).items()}


def state_of(workspace: Workspace, reader: Reader, paper: StoredPaper) -> PaperState:
    return _state(stored_feedback(workspace, reader, paper.work), paper.work)


def mark(
    workspace: Workspace,
    reader: Reader,
    action: Action,
    paper: StoredPaper,
    at: datetime | None = None,
) -> Before:
    """Act on one paper, and give what `restore` needs to undo that."""
    before = _rows_on(workspace, reader, paper, at)
    outdated = not act(workspace, reader, action, [paper], at)
    after = state_of(workspace, reader, paper)
    return before.model_copy(update={"action": action, "after": after, "outdated": outdated})


def restore(
    workspace: Workspace,
    reader: Reader,
    paper: StoredPaper,
    before: Before,
    at: datetime | None = None,
) -> bool:
    """Put back what the action changed, unless that has changed again since."""
    feedback, clock = stored_feedback(workspace, reader, paper.work), workspace.clock()
    now, at = _state(feedback, paper.work), min(at or clock, clock)
    then = before.after or now
    on_vote, on_list = (kind in _kinds(before.action) for kind in (Kind.VOTE, Kind.READING_LIST))
    if (
        before.outdated
        or (on_vote and (now.liked, now.disliked) != (then.liked, then.disliked))
        or (on_list and (now.saved, now.done) != (then.saved, then.done))
    ):
        return False
    with workspace.store.write() as db:
        if not _is_newest(db, reader, before.action, paper, feedback, at, clock):
            return False
        _record(db, reader, before.action, [paper], at)
        if on_vote and before.vote:
            rating, when, added = before.vote
            votes.put(db, reader.id, Vote(paper, rating, Origin.DIRECT, when, added))
        elif on_vote:
            votes.withdraw(db, reader.id, paper)
        if on_list and before.saved:
            reading_list.put(db, reader.id, Saved(paper, *before.saved))
            if not now.saved:
                saving.post(db, reader, paper, workspace.clock())
        elif on_list:
            reading_list.remove(db, reader.id, paper)
    if on_list:
        saving.deliver_soon(workspace, reader)
    return True


def _state(feedback: Feedback, work: int) -> PaperState:
    said, saved = feedback.votes.get(work), feedback.saved.get(work)
    rating = said.rating if said else Rating.NEUTRAL
    done = bool(saved and saved.done_at)
    return PaperState(rating is Rating.LIKE, rating is Rating.DISLIKE, bool(saved), done)


def _rows_on(
    workspace: Workspace, reader: Reader, paper: StoredPaper, at: datetime | None
) -> Before:
    """The reader's rows on the paper, except any from `at`, which a repeated request made."""
    with workspace.store.read() as db:
        said = votes.of_reader(db, reader.id, paper.work)
        saved = reading_list.of_reader(db, reader.id, paper.work)
    direct = [(s.rating, s.stated_at, s.added) for s in said if s.is_direct and s.stated_at != at]
    saves = [
        (s.saved_at, None if s.done_at == at else s.done_at) for s in saved if s.saved_at != at
    ]
    return Before(
        vote=max(direct, key=lambda vote: vote[1], default=None), saved=next(iter(saves), None)
    )
