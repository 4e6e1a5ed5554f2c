"""The papers that a reader may see: one by its key, or those that a search turned up."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, func
from sqlmodel import col, select

from recommender.paper import StoredPaper
from recommender.store.database import Session, chunks
from recommender.store.listings import with_entries
from recommender.store.papers import load
from recommender.store.tables import (
    PUBLIC,
    ListingRow,
    MessageRow,
    PaperRow,
    SavedRow,
    SentRow,
    SourceRow,
    VectorRow,
    VoteRow,
)


def visible(db: Session, reader: int, keys: Iterable[int]) -> Iterator[int]:
    """Those of the keys that the reader may see, in their order."""
    for chunk in chunks(keys, 500):
        query = select(PaperRow.key).where(col(PaperRow.key).in_(chunk), _visible(reader))
        yield from filter(set(db.exec(query)).__contains__, chunk)


def visible_with_text(db: Session, reader: int, hashes: Iterable[str]) -> Iterator[int]:
    """As `visible`, for the papers that have these texts."""
    for chunk in chunks(hashes, 200):
        query = select(PaperRow.text_hash, PaperRow.key).where(
            col(PaperRow.text_hash).in_(chunk), _visible(reader)
        )
        yield from (key for _, key in sorted(db.exec(query), key=lambda row: chunk.index(row[0])))


def count_vectors(db: Session) -> int:
    """How many vectors all models have together, which is far quicker to count than one's."""
    return db.exec(select(func.count()).select_from(VectorRow)).one()


def vectors(db: Session, model: str) -> Iterator[tuple[Sequence[str], bytes]]:
    """The hashes of texts and their vectors end to end, a few hundred at a time."""
    # No join: looking each vector's paper up takes several times as long as reading it.
    query = select(VectorRow.text_hash, VectorRow.data).where(VectorRow.model == model)
    for rows in db.connection().execute(query.execution_options(yield_per=500)).partitions():
        hashes, data = zip(*rows, strict=True)
        yield hashes, b"".join(data)


def load_as_listed(db: Session, reader: int, keys: Sequence[int]) -> list[StoredPaper]:
    """The papers with their type and date, each under the id that the reader's file gave it."""
    query = (
        select(ListingRow.paper, ListingRow.given_id)
        .join(SourceRow)
        .where(SourceRow.owner == reader, ListingRow.given_id != "")
    )
    given = {
        key: given_id
        for chunk in chunks(keys)
        for key, given_id in db.exec(query.where(col(ListingRow.paper).in_(chunk)))
    }
    stored = [found for _, found in sorted(load(db, keys).items())]
    return [
        replace(found, paper=replace(paper, given_id=given.get(found.key, "")))
        for found, paper in zip(stored, with_entries(db, reader, stored), strict=True)
    ]


def _visible(reader: int) -> ColumnElement[bool]:
    """A public paper that no source listed was looked up for a library, and would betray it."""
    is_listed = select(ListingRow.paper).where(ListingRow.paper == PaperRow.key).exists()
    is_rated, is_saved = (
        select(table.paper).where(table.paper == PaperRow.key, table.reader == reader).exists()
        for table in (VoteRow, SavedRow)
    )
    # The sum keeps the database from walking an index that holds nearly every row.
    return (col(PaperRow.owner) + 0).in_((PUBLIC, reader)) & (is_listed | is_rated | is_saved)


LARGEST_KEY = 2**31 - 1


def visible_paper(db: Session, reader: int, key: int) -> StoredPaper | None:
    """The reader's own paper, or a public one that a source listed or that they have met.

    One that was only looked up for another reader's library would betray that library.
    """
    row = db.get(PaperRow, key) if 0 < key <= LARGEST_KEY else None
    if row and (row.owner == reader or (row.owner == PUBLIC and _is_open(db, reader, row))):
        return load_as_listed(db, reader, [key])[0]
    return None


def _is_open(db: Session, reader: int, row: PaperRow) -> bool:
    versions = select(PaperRow.key).where(
        PaperRow.work == row.work, col(PaperRow.owner).in_((PUBLIC, reader))
    )
    signs = (
        select(ListingRow.paper).where(col(ListingRow.paper).in_(versions)),
        versions.where(PaperRow.owner == reader),
        versions.join(VoteRow).where(VoteRow.reader == reader),
        versions.join(SavedRow).where(SavedRow.reader == reader),
        versions.join(SentRow).join(MessageRow).where(MessageRow.reader == reader),
    )
    return any(db.exec(sign.limit(1)).first() is not None for sign in signs)
