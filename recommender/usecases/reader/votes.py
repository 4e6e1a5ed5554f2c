"""Votes and the reading list. Each takes effect at the next ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from recommender import identifiers
from recommender.errors import UsageError
from recommender.paper import Paper
from recommender.store import reading_list, rows, statements
from recommender.store.intake import Intake
from recommender.store.reading_list import Saved
from recommender.store.rows import StoredPaper
from recommender.store.statements import Stance
from recommender.usecases.collecting.lookups import complete
from recommender.usecases.reader import references
from recommender.usecases.reader.library import sync_library
from recommender.usecases.reader.opinions import stored_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace


class Action(StrEnum):
    LIKE = "like"
    DISLIKE = "dislike"
    SAVE = "save"
    DONE = "done"
    FORGET = "forget"
    """Neither liked, disliked nor saved, whatever the profile says."""
    UNVOTE = "unvote"
    """Back to what the profile says."""
    UNSAVE = "unsave"


@dataclass(frozen=True, slots=True)
class Resolved:
    papers: list[StoredPaper]
    warnings: list[str]


def resolve(workspace: Workspace, reader: Reader, named: Sequence[str]) -> Resolved:
    """The papers behind ids or row numbers. An identifier that is not stored is looked up."""
    sync_library(workspace, reader, fetch=False)  # the profile may be what names them
    found = {name: references.find(workspace, reader, name) for name in named}
    stubs = {name: _stub(name) for name, paper in found.items() if paper is None}
    lookup = complete(workspace, stubs.values())
    for name, stub in stubs.items():
        found[name] = references.find(workspace, reader, name)
        if found[name] is None and not lookup.warnings:
            raise UsageError(f"No service knows {stub.id}. Check the identifier.")
        if found[name] is None:  # the lookup is pending, and the vote need not wait for it
            with workspace.store.write() as db:
                keys = Intake(db, reader.id, workspace.clock()).add([stub])
                found[name] = rows.load(db, keys)[keys[0]]
    return Resolved([paper for paper in found.values() if paper], lookup.warnings)


def act(
    workspace: Workspace, reader: Reader, action: Action, papers: Sequence[StoredPaper]
) -> None:
    # What the profile says must be dated before this, or it would count as the newer statement.
    sync_library(workspace, reader, fetch=False)
    claimed = stored_opinions(workspace, reader).claimed if action is Action.FORGET else {}
    with workspace.store.write() as db:
        now = workspace.clock()
        saved = {
            entry.stored.work: entry.saved_at for entry in reading_list.of_reader(db, reader.id)
        }
        for paper in papers:
            if action in (Action.LIKE, Action.DISLIKE):
                statements.vote(db, reader.id, paper, Stance(action), now, now.date())
            if action in (Action.SAVE, Action.DONE):
                done_at = now if action is Action.DONE else None
                reading_list.put(db, reader.id, Saved(paper, saved.get(paper.work, now), done_at))
            if action in (Action.FORGET, Action.UNVOTE):
                statements.withdraw_vote(db, reader.id, paper)
            if action in (Action.FORGET, Action.UNSAVE):
                reading_list.remove(db, reader.id, paper)
            if paper.work in claimed:
                statements.vote(db, reader.id, paper, Stance.NEUTRAL, now, None)


def _stub(name: str) -> Paper:
    identifier = identifiers.parse(name.strip().removeprefix("id:")) or name
    return Paper(identifiers=(identifier,), url=identifiers.link(identifier))
