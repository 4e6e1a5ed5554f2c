"""What can be computed again: vectors, term counts, summaries and backgrounds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, func
from sqlmodel import col, select

from recommender.paper import StoredPaper
from recommender.store.database import Session, chunks
from recommender.store.papers import fetch, insert_all, select_papers, stored, table_of
from recommender.store.tables import (
    PUBLIC,
    BackgroundRow,
    ListingRow,
    PaperRow,
    SummaryRow,
    TermsRow,
    VectorRow,
)


class TextCache:
    """Bytes by the hash of a text and by what made them, so two models' vectors never mix."""

    def __init__(self, table: type[VectorRow | TermsRow | SummaryRow], maker_column: str) -> None:
        self._table, self._maker_column = table, maker_column
        self._query = select(table.text_hash, table.data).where(
            table_of(table).c[maker_column] == bindparam("maker"),
            col(table.text_hash).in_(bindparam("hashes", expanding=True)),
        )

    def get(self, db: Session, maker: str, hashes: Iterable[str]) -> dict[str, bytes]:
        return {
            row[0]: row[1]
            for chunk in chunks(hashes)
            for row in db.connection().execute(self._query, {"maker": maker, "hashes": chunk})
        }

    def hashes(self, db: Session, maker: str) -> set[str]:
        made_by = table_of(self._table).c[self._maker_column] == maker
        return set(db.exec(select(self._table.text_hash).where(made_by)))

    def put(self, db: Session, maker: str, items: Mapping[str, bytes]) -> None:
        rows = (
            {self._maker_column: maker, "text_hash": text_hash, "data": data}
            for text_hash, data in items.items()
        )
        insert_all(db, self._table, rows)


VECTORS = TextCache(VectorRow, "model")
TERMS = TextCache(TermsRow, "tokeniser")
SUMMARIES = TextCache(SummaryRow, "author")


@dataclass(frozen=True, slots=True)
class Snapshot:
    version: str
    size: int
    made_at: datetime


def snapshot(db: Session, owner: int) -> Snapshot | None:
    query = select(BackgroundRow.version, BackgroundRow.size, BackgroundRow.made_at)
    found = db.exec(query.where(BackgroundRow.owner == owner)).first()
    return Snapshot(*found) if found else None


def background(db: Session, owner: int) -> bytes:
    return db.exec(select(BackgroundRow.data).where(BackgroundRow.owner == owner)).one()


def put_background(db: Session, owner: int, made: Snapshot, data: bytes) -> None:
    db.exec(delete(BackgroundRow).where(col(BackgroundRow.owner) == owner))
    db.add(
        BackgroundRow(
            owner=owner, version=made.version, size=made.size, made_at=made.made_at, data=data
        )
    )


# A paper that was only looked up is in somebody's library, and is no sample of the field.
_IS_LISTED = select(ListingRow.paper).where(ListingRow.paper == PaperRow.key).exists()
_PUBLIC = (col(PaperRow.owner) == PUBLIC, _IS_LISTED)


def count_public(db: Session, most: int) -> int:
    some = select(PaperRow.key).where(*_PUBLIC).limit(most).subquery()
    return db.exec(select(func.count()).select_from(some)).one()


def sample_public(db: Session, size: int) -> list[StoredPaper]:
    """The order of hashes is random, and yet the same on every run."""
    query = select_papers().where(*_PUBLIC).order_by(col(PaperRow.text_hash)).limit(size)
    return [stored(row) for row in fetch(db, query)]


def without_vector(db: Session, model: str, below_key: int | None, most: int) -> list[StoredPaper]:
    """Listed papers that still need embedding, the newest first."""
    has_vector = select(VectorRow.text_hash).where(
        VectorRow.model == model, VectorRow.text_hash == PaperRow.text_hash
    )
    query = select_papers().where(_IS_LISTED, ~has_vector.exists())
    if below_key is not None:
        query = query.where(col(PaperRow.key) < below_key)
    return [stored(row) for row in fetch(db, query.order_by(col(PaperRow.key).desc()).limit(most))]
