"""What the daemon remembers: how far it has got with each reader, and how it fares itself."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, Self

from pydantic import BaseModel
from sqlalchemy import bindparam, delete, update
from sqlmodel import col, select

from recommender.store.database import Session
from recommender.store.papers import insert_all, table_of
from recommender.store.tables import HeartbeatRow, IncidentRow, LastGoodRow, ProgressRow, ReaderRow

Marks = dict[str, datetime]
"""By a source's key: when the newest listing that has been dealt with was first seen."""
MOST_NOTES = 30


class Silence(BaseModel, frozen=True):
    """The digests that were due and had no papers, since the last one that had."""

    since: datetime
    scored: int = 0
    failed: list[str] = []
    """The labels of the sources that were failing at any of those times."""


class Budget(BaseModel, frozen=True):
    """What the alert rule remembers."""

    at: datetime
    since: datetime
    """The start of the time that `best` covers."""
    credit: float = 0
    """Alerts that the budget allowed so far, less those that were sent."""
    best: list[tuple[date, float]] = []
    """The highest recent scores, each with its day."""


class Progress(BaseModel, frozen=True):
    """How far the daemon has got with a reader. It is one document, and so one small write."""

    turn: int = 0
    """Counts the writes, which lets one writer notice another."""
    started_at: datetime
    """When the daemon could first have sent this reader a digest."""
    version: str = ""
    """Of the profile, when its likes were last checked."""

    served_day: date | None = None
    """The last due date that has been dealt with, by a digest or by silence."""
    served_at: datetime | None = None
    days: tuple[str, ...] | None = None
    """The digest's days as last seen; empty while the reader was paused or had no likes."""
    days_since: date = date.min
    """When they changed. No earlier date is owed a digest."""
    marks: Marks = {}
    lists: Marks = {}
    """How far each file was dealt with by a best-of list, and so is kept out of digests."""
    last_digest: datetime | None = None
    silence: Silence | None = None
    told_at: datetime | None = None
    """When the reader last had a digest, or a notice in its place."""
    warned: list[str] = []
    """Hashes of the standing warnings that the reader has had."""
    news: list[str] = []
    """Hashes of the retractions and other news of their papers that the reader has had."""
    notes: list[str] = []
    """Sentences for the next digest, which only personal channels get."""
    withheld: list[str] = []
    """The warnings that were kept out of the last digest, for the operator."""

    alert_marks: Marks = {}
    budget: Budget | None = None
    draft_marks: Marks = {}
    draft_version: str = ""
    """A hash of the watched drafts, as they were last compared with the store."""
    drafts_checked_at: datetime | None = None

    problem: str = ""
    """What is wrong with the likes or the sources that the profile names."""
    error: str = ""
    """An unexpected failure."""
    retry_at: datetime | None = None
    """Until then no service is asked about this reader, and an `error` is not tried again."""

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


_TABLE = table_of(ProgressRow)
_ADVANCE = update(_TABLE).where(
    _TABLE.c.reader == bindparam("whose"), _TABLE.c.turn == bindparam("before")
)


def of_readers(db: Session, only: int | None = None) -> dict[int, Progress]:
    query = select(ProgressRow.reader, ProgressRow.state)
    if only is not None:
        query = query.where(ProgressRow.reader == only)
    rows = db.connection().execute(query)
    return {reader: Progress.model_validate(state) for reader, state in rows}


def advance(db: Session, reader: int, progress: Progress) -> Progress | None:
    """Store the progress as the next turn; `None` if another writer took that turn first."""
    if not progress.turn:
        insert_all(db, ProgressRow, [{"reader": reader, "turn": 0, "state": {}}])
    after = progress.but(turn=progress.turn + 1)
    values = {"turn": after.turn, "state": after.model_dump(mode="json", exclude_defaults=True)}
    done = db.connection().execute(_ADVANCE, {"whose": reader, "before": progress.turn} | values)
    return after if done.rowcount else None


def add_note(db: Session, reader: int, sentence: str, joined_by: str = "") -> Progress | None:
    """Keep a sentence for the reader's next digest, and give the progress that now holds it.

    Sentences that begin with `joined_by` become one.
    """
    if state := of_readers(db, reader).get(reader):
        notes = [note for note in state.notes if note != sentence]
        if joined_by and sentence.startswith(joined_by):
            for earlier in [note for note in notes if note.startswith(joined_by)]:
                notes.remove(earlier)
                sentence = f"{earlier.removesuffix('.')}; {sentence.removeprefix(joined_by)}"
        return advance(db, reader, state.but(notes=[*notes, sentence][-MOST_NOTES:]))
    return None


def keep_last_good(db: Session, reader: int, profile: dict[str, Any], now: datetime) -> None:
    db.exec(delete(LastGoodRow).where(col(LastGoodRow.reader) == reader))
    insert_all(db, LastGoodRow, [{"reader": reader, "profile": profile, "saved_at": now}])


def last_good(db: Session, path: str) -> dict[str, Any] | None:
    query = select(LastGoodRow).join(ReaderRow).where(ReaderRow.path == path)
    row = db.exec(query.order_by(col(LastGoodRow.saved_at).desc())).first()
    return row.profile if row else None


def heartbeat(db: Session) -> HeartbeatRow | None:
    return db.get(HeartbeatRow, 1)


def beat(db: Session, now: datetime) -> HeartbeatRow:
    """Record that the daemon is alive. Changes to the row are saved with the transaction."""
    row = heartbeat(db) or HeartbeatRow(beat_at=now)
    row.beat_at = now
    db.add(row)
    return row


def incidents(db: Session) -> dict[str, IncidentRow]:
    return {row.name: row for row in db.exec(select(IncidentRow))}


def put_incidents(db: Session, rows: Iterable[IncidentRow]) -> None:
    """Replace all the stored incidents with these."""
    db.exec(delete(IncidentRow))
    db.add_all(IncidentRow(**row.model_dump()) for row in rows)
