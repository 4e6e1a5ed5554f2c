"""What the daemon knows of itself and of its sources as a whole."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, func, select
from sqlmodel import col
from sqlmodel import select as select_rows

from recommender.store.database import Session
from recommender.store.tables import (
    HeartbeatRow,
    IncidentRow,
    ListingRow,
    PaperRow,
    SourceRow,
)


@dataclass(frozen=True, slots=True)
class SourceState:
    id: int
    owner: int
    key: str
    label: str
    succeeded_at: datetime | None = None
    error: str = ""
    failing_since: datetime | None = None
    loss: str = ""
    loss_at: datetime | None = None
    latest: datetime | None = None
    """When its newest listing was first seen."""
    truncated: bool | None = None
    """Of a file: it looks half-written."""
    warnings: list[str] | None = None
    """Of a file: what reading it gave."""


def survey(
    db: Session, now: datetime, owners: Collection[int] | None = None
) -> dict[tuple[int, str], SourceState]:
    """Every source, by owner and key."""
    # A listing from the future, left by a wrong clock, must not hide the ones that follow.
    latest = select(func.max(ListingRow.seen_at)).where(
        col(ListingRow.source) == SourceRow.id, col(ListingRow.seen_at) <= now
    )
    names = ("id", "owner", "key", "label", "succeeded_at", "error", "failing_since", "loss")
    position = col(SourceRow.position)
    query = select(
        *(getattr(SourceRow, name) for name in (*names, "loss_at")),
        *(latest.scalar_subquery(), position["truncated"].as_boolean(), position["warnings"]),
    )
    if owners is not None:
        query = query.where(col(SourceRow.owner).in_(owners))
    return {(row.owner, row.key): SourceState(*row) for row in db.connection().execute(query)}


def works_in_files(db: Session, reader: int, keys: Collection[str]) -> set[int]:
    query = select(col(PaperRow.work)).join(ListingRow).join(SourceRow)
    query = query.where(col(SourceRow.owner) == reader, col(SourceRow.key).in_(keys))
    return set(db.connection().execute(query).scalars())


def heartbeat(db: Session) -> HeartbeatRow | None:
    return db.get(HeartbeatRow, 1)


def beat(db: Session, now: datetime) -> HeartbeatRow:
    """Changes to the row are saved with the transaction."""
    row = heartbeat(db) or HeartbeatRow(beat_at=now)
    row.beat_at = now
    db.add(row)
    return row


def incidents(db: Session) -> dict[str, IncidentRow]:
    return {row.name: row for row in db.exec(select_rows(IncidentRow))}


def put_incidents(db: Session, rows: Iterable[IncidentRow]) -> None:
    """Make these all the incidents there are."""
    db.exec(delete(IncidentRow))
    db.add_all(IncidentRow(**row.model_dump()) for row in rows)
