"""A new member's first digest waits for their round of Teach to end."""

from datetime import datetime, timedelta

from daemon import schedule
from daemon.cycle import channels_for
from recommender.reader.readers import Reader
from recommender.store import progress, readers, votes
from recommender.store.progress import Progress
from recommender.voting.teach import ROUND, note_beginning
from recommender.workspace import Workspace

IDLE = timedelta(minutes=20)
"""Skipping a paper stores nothing, so a round also ends this long after its last rating."""


def note_rating(workspace: Workspace, reader: Reader, at: datetime | None) -> None:
    """Begin a round just before this answer in Teach, unless one is under way."""
    now = workspace.clock()
    if not teaching_until(workspace, reader, Progress(started_at=now)):
        note_beginning(workspace, reader, min(at or now, now) - timedelta(seconds=1))


def teaching_until(workspace: Workspace, reader: Reader, state: Progress) -> datetime | None:
    """The latest end of a round of Teach that holds back a first digest, if there is one."""
    if state.told_at:
        return None
    with workspace.store.read() as db:
        began = readers.get(db, reader.id).web.teach_began_at
        if began is None:
            return None
        said = votes.of_reader(db, reader.id)
    rated = [vote.stated_at for vote in said if vote.is_direct and vote.stated_at > began]
    end, now = max(rated, default=began) + IDLE, workspace.clock()
    return end if len(rated) < ROUND and now < end <= now + IDLE else None


def next_digest_at(workspace: Workspace, reader: Reader) -> datetime | None:
    """When the next digest comes, in the reader's zone; `None` if they get no digests."""
    profile, now = reader.profile, workspace.clock()
    if profile.paused or not channels_for(profile, "digest"):
        return None
    with workspace.store.read() as db:
        state = progress.of_readers(db, reader.id).get(reader.id) or Progress(started_at=now)
    due = schedule.next_digest(profile.digest, state, now)
    return max(due, teaching_until(workspace, reader, state) or now).astimezone(profile.digest.zone)
