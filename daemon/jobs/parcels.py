"""What waits for one channel, put together as the messages that it will get."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import cast

from recommender.digest.message import Kind, Message
from recommender.digest.wording import count
from recommender.recommendation import Recommendation
from recommender.store import messages, outbox
from recommender.store.database import Session
from recommender.store.outbox import Waiting

LATE = timedelta(hours=1)
MOST_APART = 3


def batches(waiting: Sequence[Waiting], now: datetime) -> list[Sequence[Waiting]]:
    """Messages that have piled up go as one."""
    is_late = now - waiting[0].message.created_at > LATE
    return [waiting] if is_late or len(waiting) > MOST_APART else [[one] for one in waiting]


@dataclass
class Parcel:
    """What is left of some deliveries. It is tracked by paper, so it may be split in any way."""

    waiting: Sequence[Waiting]
    left: dict[str, tuple[Waiting, int, Recommendation]]
    """By printed id, with the paper's key."""

    @classmethod
    def of(cls, db: Session, waiting: Sequence[Waiting]) -> "Parcel":
        left: dict[str, tuple[Waiting, int, Recommendation]] = {}
        for one in waiting:
            for key, pick in messages.picks_of(db, one.message.id):
                if key not in one.delivery.papers:
                    pick = _named_apart(pick, key, left)
                    left[pick.paper.id] = one, key, pick
        return cls(waiting, left)

    def message(self, reader: str, today: date) -> Message:
        rows = [one.message for one in self.waiting]
        unread = [one.message for one in self.waiting if not one.delivery.begun]
        notes = list(dict.fromkeys(note for row in unread for note in row.notes))
        papers = [pick for _, _, pick in self.left.values()]
        if len(rows) == 1:
            (row,) = rows
            return Message(cast(Kind, row.kind), reader, row.day, papers, notes, row.label)
        first = rows[0].day
        notes.insert(
            0,
            f"This stands for {count(len(rows), 'message')} that have waited since "
            f"{first:%A} {first.day} {first:%B}.",
        )
        papers.sort(key=lambda pick: -pick.score)
        kind: Kind = "alert" if all(row.kind == "alert" for row in rows) else "digest"
        return Message(kind, reader, today, papers, notes)

    def mark(self, db: Session, paper_ids: Iterable[str], now: datetime) -> None:
        """Record that a part with these papers has gone."""
        for paper_id in paper_ids:
            one, key, _ = self.left.pop(paper_id)
            one.delivery.papers = [*one.delivery.papers, key]
        unfinished = {one.message.id for one, _, _ in self.left.values()}
        for one in self.waiting:
            done_at = None if one.message.id in unfinished else now
            outbox.mark(db, one.delivery, one.delivery.papers, done_at)


def _named_apart(pick: Recommendation, key: int, taken: Iterable[str]) -> Recommendation:
    """Two files may give one id to different papers."""
    for given_id in (pick.paper.given_id, "", f"{pick.paper.id} ({key})"):
        paper = replace(pick.paper, given_id=given_id)
        if paper.id not in taken:
            break
    return replace(pick, paper=paper)
