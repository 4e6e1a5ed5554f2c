"""The messages that a reader was sent, as the inbox, its archive and the feed list them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from recommender.reader import unread
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.readers import Reader
from recommender.recommend import filters
from recommender.recommend.pipeline import rank_stored
from recommender.store import outbox
from recommender.store.outbox import Pick
from recommender.store.tables import MessageRow
from recommender.workspace import Workspace

LATELY = timedelta(days=7)
FEED_MESSAGES = 30
UNREAD_FOR = timedelta(days=90)
"""Someone who reads only the mails marks nothing, and their inbox must not grow for ever."""


@dataclass(frozen=True, slots=True)
class Sent:
    message: MessageRow
    picks: list[Pick]
    """With the scores and reasons that they were sent with."""


def history(workspace: Workspace, reader: Reader, start: int, most: int) -> list[Sent]:
    """Some of the reader's messages with their papers, the newest first."""
    with workspace.store.read() as db:
        rows = outbox.messages_of(db, reader.id)[start : start + most]
        return [Sent(row, outbox.picks_of(db, row.id)) for row in rows]


def latest_picks(workspace: Workspace, reader: Reader) -> list[tuple[datetime, Pick]]:
    """The feed's papers, with their times. Without recent messages, it adds the best new ones."""
    sent = history(workspace, reader, 0, FEED_MESSAGES)
    dated = [(one.message.created_at, pick) for one in sent for pick in one.picks]
    now, count = workspace.clock(), reader.profile.digest.papers
    if dated and now - dated[0][0] < LATELY and not reader.profile.paused:
        return dated
    feedback = stored_feedback(workspace, reader)
    _, ranked = rank_stored(workspace, reader, feedback, count, unsent=True)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return [(today, pick) for pick in (ranked.best(count, floor=True) if ranked else [])] + dated


def with_neighbours(
    workspace: Workspace, reader: Reader, number: int
) -> tuple[MessageRow | None, Sent, MessageRow | None] | None:
    """The reader's message with this id, between the older and the newer one."""
    with workspace.store.read() as db:
        rows = [None, *outbox.messages_of(db, reader.id), None]
        for newer, row, older in zip(rows, rows[1:], rows[2:], strict=False):
            if row and row.id == number:
                return older, Sent(row, outbox.picks_of(db, number)), newer
    return None


def sent_lately(workspace: Workspace, reader: Reader) -> list[Sent]:
    """The latest digest and what came after it, the newest first."""
    found = []
    with workspace.store.read() as db:
        for row in outbox.messages_of(db, reader.id):
            if row.created_at < workspace.clock() - LATELY:
                break
            if picks := outbox.picks_of(db, row.id):
                found.append(Sent(row, picks))
                if row.kind == "digest":
                    break
    return found


def still_unread(
    workspace: Workspace,
    reader: Reader,
    feedback: Feedback,
    shown: Collection[int],
    keep: Collection[int],
) -> list[tuple[MessageRow, Pick]]:
    """The sent papers that are unread or in `keep`, and neither `shown` nor muted; best first."""
    with workspace.store.read() as db:
        sent = outbox.sent_since(db, reader.id, workspace.clock() - UNREAD_FOR)
    wanted = unread.among(workspace, reader, feedback, sent).union(keep).difference(shown)
    messages = {sent[key] for key in wanted if key in sent}
    with workspace.store.read() as db:
        rows = [row for row in outbox.messages_of(db, reader.id) if row.id in messages]
        found = [
            (row, (key, pick))
            for row in rows
            for key, pick in outbox.picks_of(db, row.id)
            if key in wanted and sent[key] == row.id
        ]
    muted = filters.muted(reader, [pick.paper for _, (_, pick) in found])
    left = (one for place, one in enumerate(found) if place not in muted)
    return sorted(left, key=lambda one: -one[1][1].score)
