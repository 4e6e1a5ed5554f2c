"""Votes by the links in a message. Whoever holds a message can use them, so they are kept apart.

A link can then show and undo what it did and nothing else, and the next digest can tell of it.
"""

import threading

from recommender.messages.wording import count, shorten
from recommender.paper import StoredPaper
from recommender.reader.readers import Reader
from recommender.store import actions, progress, readers
from recommender.store.actions import Kind
from recommender.store.tables import LinkVote
from recommender.voting import votes
from recommender.voting.votes import Action, Before
from recommender.workspace import Workspace

PAST = {Action.LIKE: "liked", Action.DISLIKE: "disliked", Action.SAVE: "saved"}
MOST_NAMED = 3

_turn = threading.Lock()  # a double tap makes two requests at once


def recent(workspace: Workspace, reader: Reader) -> list[LinkVote]:
    """The votes by link since the reader's last digest, which can still be undone."""
    with workspace.store.read() as db:
        kept = readers.get(db, reader.id).web.link_votes
        state = progress.of_readers(db, reader.id).get(reader.id) if kept else None
    return [vote for vote in kept if not (state and state.told_at) or vote.at >= state.told_at]


def cast(workspace: Workspace, reader: Reader, action: Action, paper: StoredPaper) -> None:
    """Vote, in place of a link's earlier vote. A vote of the reader's own is not cast again."""
    with _turn:
        others, earlier = _apart(workspace, reader, action, paper)
        if earlier and _stands(workspace, reader, earlier, paper):
            if earlier.action == action:
                return
            _take_back(workspace, reader, earlier, paper)
        before = ""
        if not getattr(votes.state_of(workspace, reader, paper), PAST[action]):
            before = votes.mark(workspace, reader, action, paper).model_dump_json()
        title, now = shorten(paper.paper.heading, 80), workspace.clock()
        vote = LinkVote(paper=paper.key, title=title, action=action, at=now, before=before)
        _keep(workspace, reader, [*others, vote])


def undo(workspace: Workspace, reader: Reader, action: Action, paper: StoredPaper) -> None:
    with _turn:
        others, earlier = _apart(workspace, reader, action, paper)
        if earlier and earlier.action == action:
            if _stands(workspace, reader, earlier, paper):
                _take_back(workspace, reader, earlier, paper)
            _keep(workspace, reader, others)


def notes(workspace: Workspace, reader: Reader) -> list[str]:
    """The next digest's sentence on these votes, if there were any."""
    cast_lately, parts = recent(workspace, reader), []
    for action, past in PAST.items():
        if titles := [f"“{vote.title}”" for vote in cast_lately if vote.action == action]:
            is_few = len(cast_lately) <= MOST_NAMED
            parts.append(
                f"{past} {' and '.join(titles) if is_few else count(len(titles), 'paper')}"
            )
    advice = "If that was not you, revoke your links under Settings."
    return [f"By link, you {', '.join(parts)}. {advice}"] if parts else []


def _kind(action: str) -> Kind:
    return Kind.READING_LIST if action == Action.SAVE else Kind.VOTE


def _apart(
    workspace: Workspace, reader: Reader, action: Action, paper: StoredPaper
) -> tuple[list[LinkVote], LinkVote | None]:
    """The recent votes that this action leaves alone, and the one that it concerns."""
    found = {(vote.paper, _kind(vote.action)): vote for vote in recent(workspace, reader)}
    earlier = found.pop((paper.key, _kind(action)), None)
    return list(found.values()), earlier


def _stands(workspace: Workspace, reader: Reader, vote: LinkVote, paper: StoredPaper) -> bool:
    """Whether the reader has left the paper alone since the vote."""
    with workspace.store.read() as db:
        latest = actions.latest(db, reader.id, [paper.work])
    return latest.get((paper.work, _kind(vote.action)), vote.at) <= vote.at


def _take_back(workspace: Workspace, reader: Reader, vote: LinkVote, paper: StoredPaper) -> None:
    if vote.before:
        votes.restore(workspace, reader, paper, Before.model_validate_json(vote.before))


def _keep(workspace: Workspace, reader: Reader, kept: list[LinkVote]) -> None:
    with workspace.store.write() as db:
        row = readers.get(db, reader.id)
        row.web = row.web.model_copy(update={"link_votes": kept})
