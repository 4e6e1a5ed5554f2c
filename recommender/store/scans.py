"""Passes over every paper that a reader may see, for search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from sqlalchemy import ColumnElement, String, case, cast
from sqlmodel import col, select

from recommender.store.database import Session, chunks
from recommender.store.rows import StoredPaper, load
from recommender.store.tables import (
    PUBLIC,
    ListingRow,
    PaperRow,
    SavedRow,
    SourceRow,
    StatementRow,
    VectorRow,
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
        for table in (ListingRow, StatementRow, SavedRow)
    )
    # The sum keeps the database from walking an index that holds nearly every row.
    owner = col(PaperRow.owner) + 0
    return (owner.in_((PUBLIC, reader)) & is_listed) | ((owner == reader) & (is_stated | is_saved))
