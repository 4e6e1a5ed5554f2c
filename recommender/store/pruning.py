"""Forgetting old papers that no reader has any tie to."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select, delete, func, union
from sqlmodel import col, select

from recommender.store.database import Session, chunks
from recommender.store.matching import EXACT, PRINTED
from recommender.store.papers import insert_all
from recommender.store.tables import (
    PROCEEDINGS,
    PUBLIC,
    ListingRow,
    LookupRow,
    NameRow,
    PaperRow,
    PrunedRow,
    SavedRow,
    SentRow,
    SourceRow,
    SummaryRow,
    TermsRow,
    VectorRow,
    VoteRow,
)

PAST = "past:"
"""Starts the key under which a source's older papers are listed, for the background alone."""
_MONTH = timedelta(days=30)


def follows_a_leap(db: Session, now: datetime) -> bool:
    """Whether the last month follows one without a listing, as when the clock has leapt ahead."""
    seen_at = col(ListingRow.seen_at)
    latest = db.exec(select(func.max(seen_at)).where(seen_at < now - _MONTH)).one()
    return latest is not None and latest < now - 2 * _MONTH


def prune(db: Session, before: datetime) -> int:
    """Delete the papers that were last listed before then; how many there were."""
    query = select(PaperRow.key, PaperRow.text_hash).where(
        PaperRow.stored_at < before, col(PaperRow.work).not_in(_kept_works(before))
    )
    old = db.exec(query).all()
    for chunk in chunks(old):
        keys = [key for key, _ in chunk]
        _remember_names(db, keys)
        db.exec(delete(PaperRow).where(col(PaperRow.key).in_(keys)))
        _drop_caches(db, [text_hash for _, text_hash in chunk])
    db.exec(delete(LookupRow).where(col(LookupRow.asked_at) < before))
    return len(old)


def _kept_works(before: datetime) -> Select[Any]:
    # An unchanged file or library is not read again, so its papers would never come back.
    is_library = (col(SourceRow.owner) != PUBLIC) & ~col(SourceRow.key).startswith("feed:")
    is_library |= col(SourceRow.key).startswith(PROCEEDINGS) | col(SourceRow.key).startswith(PAST)
    tied = union(
        select(VoteRow.paper),
        select(SavedRow.paper),
        select(SentRow.paper),
        select(ListingRow.paper)
        .join(SourceRow)
        .where(is_library | (col(ListingRow.seen_at) >= before)),
    )
    return select(PaperRow.work).where(col(PaperRow.key).in_(tied))


def _remember_names(db: Session, keys: list[int]) -> None:
    names = (
        select(NameRow.name, PaperRow.stored_at)
        .join(PaperRow)
        .where(col(PaperRow.key).in_(keys))
        .where(select(ListingRow.paper).where(ListingRow.paper == PaperRow.key).exists())
    )
    rows = (
        {"name": name, "seen_at": seen_at}
        for name, seen_at in db.exec(names).all()
        if not name.startswith(("title:", "abstract:", EXACT, PRINTED))
    )
    insert_all(db, PrunedRow, rows)


def _drop_caches(db: Session, hashes: list[str]) -> None:
    in_use = db.exec(select(PaperRow.text_hash).where(col(PaperRow.text_hash).in_(hashes)))
    unused = set(hashes).difference(in_use)
    for table in (VectorRow, TermsRow, SummaryRow):
        db.exec(delete(table).where(col(table.text_hash).in_(unused)))
