"""The papers that a reader may see: one by its key, or all that match a search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from sqlalchemy import ColumnElement, String, case, cast
from sqlmodel import col, select

from recommender.paper import StoredPaper
from recommender.store.database import Session, chunks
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

MOST_WORDS = 16


def word_matches(db: Session, reader: int, words: Sequence[str]) -> list[tuple[int, int]]:
    """The key of each paper that holds any word, and a number whose bit i stands for word i."""
    if not words:
        return []
    text = col(PaperRow.title) + " " + col(PaperRow.abstract) + " " + cast(PaperRow.authors, String)
    # SQLite's LIKE ignores case by itself, and is three times faster without lower().
    holds = text.contains if db.get_bind().dialect.name == "sqlite" else text.icontains
    bits = [case((holds(word, autoescape=True), 1 << i), else_=0) for i, word in enumerate(words)]
    query = select(PaperRow.key, reduce(add, bits)).where(_visible(reader))
    return [(row[0], row[1]) for row in db.connection().execute(query) if row[1]]


def vectors(db: Session, reader: int, model: str) -> Iterator[tuple[list[int], bytes]]:
    """Keys and their vectors end to end, a few thousand at a time."""
    query = (
        select(PaperRow.key, VectorRow.data)
        .join(VectorRow, col(VectorRow.text_hash) == PaperRow.text_hash)
        .where(VectorRow.model == model, _visible(reader))
        .execution_options(yield_per=5000)
    )
    for rows in db.connection().execute(query).partitions():
        yield [row[0] for row in rows], b"".join(row[1] for row in rows)


def load_as_listed(db: Session, reader: int, keys: Sequence[int]) -> list[StoredPaper]:
    """The papers, each under the id that the reader's file gave it, if one did."""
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
    return [
        replace(found, paper=replace(found.paper, given_id=given.get(key, "")))
        for key, found in sorted(load(db, keys).items())
    ]


def _visible(reader: int) -> ColumnElement[bool]:
    """A public paper that no source listed was looked up for a library, and would betray it."""
    is_listed, is_stated, is_saved = (
        select(table.paper).where(table.paper == PaperRow.key).exists()
        for table in (ListingRow, VoteRow, SavedRow)
    )
    # The sum keeps the database from walking an index that holds nearly every row.
    owner = col(PaperRow.owner) + 0
    return (owner.in_((PUBLIC, reader)) & is_listed) | ((owner == reader) & (is_stated | is_saved))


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
