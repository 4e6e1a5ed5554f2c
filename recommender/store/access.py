"""Rows by a number that came from outside, and so may be stale or somebody else's."""

from sqlmodel import col, select

from recommender.store import scans
from recommender.store.database import Session
from recommender.store.rows import StoredPaper
from recommender.store.tables import (
    PUBLIC,
    ListingRow,
    MessageRow,
    PaperRow,
    ReaderRow,
    SavedRow,
    SentRow,
    StatementRow,
)

LARGEST_KEY = 2**31 - 1


def reader(db: Session, number: int) -> ReaderRow | None:
    return db.get(ReaderRow, number)


def paper(db: Session, reader: int, key: int) -> StoredPaper | None:
    """The reader's own paper, or a public one that a source listed or that they have met.

    One that was only looked up for another reader's library would betray that library.
    """
    row = db.get(PaperRow, key) if 0 < key <= LARGEST_KEY else None
    if row and (row.owner == reader or (row.owner == PUBLIC and _is_open(db, reader, row))):
        return scans.load_as_listed(db, reader, [key])[0]
    return None


def _is_open(db: Session, reader: int, row: PaperRow) -> bool:
    versions = select(PaperRow.key).where(
        PaperRow.work == row.work, col(PaperRow.owner).in_((PUBLIC, reader))
    )
    signs = (
        select(ListingRow.paper).where(col(ListingRow.paper).in_(versions)),
        versions.where(PaperRow.owner == reader),
        versions.join(StatementRow).where(StatementRow.reader == reader),
        versions.join(SavedRow).where(SavedRow.reader == reader),
        versions.join(SentRow).join(MessageRow).where(MessageRow.reader == reader),
    )
    return any(db.exec(sign.limit(1)).first() is not None for sign in signs)
