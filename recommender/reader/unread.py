"""Which papers a reader has not looked at yet. Only their own marks, votes and saves decide."""

from collections.abc import Collection
from datetime import datetime

from recommender.reader.feedback import Feedback
from recommender.reader.readers import Reader
from recommender.store import actions, papers
from recommender.store.actions import Kind
from recommender.workspace import Workspace


def mark(
    workspace: Workspace, reader: Reader, keys: Collection[int], kind: Kind, at: datetime | None
) -> None:
    """Mark papers read or unread, except those that were marked the other way after `at`."""
    now = workspace.clock()
    at = min(at or now, now)
    opposite = Kind.MARK_UNREAD if kind is Kind.MARK_READ else Kind.MARK_READ
    with workspace.store.write() as db:
        works = papers.works(db, keys)
        last = actions.latest(db, reader.id, works.values())
        keys = [
            key for key, work in works.items() if not at < last.get((work, opposite), at) <= now
        ]
        actions.forget(db, reader.id, (works[key] for key in keys), opposite)
        actions.record(db, reader.id, keys, kind, at)


def among(
    workspace: Workspace, reader: Reader, feedback: Feedback, keys: Collection[int]
) -> set[int]:
    """The unread ones of these keys. A vote or a save marks a paper read while it stands."""
    with workspace.store.read() as db:
        works = papers.works(db, keys)
        last = actions.latest(db, reader.id, works.values())

    def is_unread(work: int) -> bool:
        if marked := last.get((work, Kind.MARK_UNREAD)):
            acted = max(last.get((work, kind), marked) for kind in (Kind.VOTE, Kind.READING_LIST))
            return work not in feedback.known or acted <= marked
        return work not in feedback.known and (work, Kind.MARK_READ) not in last

    return {key for key, work in works.items() if is_unread(work)}
