"""The readers, and deleting all that the store knows of one."""

import secrets
import sqlite3
from contextlib import closing
from datetime import datetime

from sqlalchemy import bindparam, delete, union
from sqlmodel import col, select

from recommender.errors import StoreError
from recommender.store.database import Session, Store, chunks
from recommender.store.tables import (
    BackgroundRow,
    InterestsRow,
    LibraryState,
    ListingRow,
    LookupRow,
    NameRow,
    PaperRow,
    ReaderRow,
    SavedRow,
    SentRow,
    SourceRow,
    TermsRow,
    VectorRow,
    VoteRow,
)


def find(db: Session, name: str) -> ReaderRow | None:
    return db.exec(select(ReaderRow).where(ReaderRow.name == name)).first()


def get(db: Session, reader: int) -> ReaderRow:
    return db.get_one(ReaderRow, reader)


# Built once: a cycle runs this for every reader, and building takes longer than running.
_LIKES_STATE = select(col(ReaderRow.likes_state)).where(ReaderRow.id == bindparam("reader"))


def likes_state(db: Session, reader: int) -> LibraryState:
    state: LibraryState = db.connection().execute(_LIKES_STATE, {"reader": reader}).scalar_one()
    return state


def everyone(db: Session) -> list[ReaderRow]:
    return list(db.exec(select(ReaderRow).order_by(col(ReaderRow.name))))


def paths(db: Session) -> dict[int, str]:
    """The file that each reader's name is bound to, by reader."""
    return dict(db.exec(select(ReaderRow.id, ReaderRow.path).order_by(col(ReaderRow.id))).all())


def create(db: Session, name: str, path: str, now: datetime) -> ReaderRow:
    reader = ReaderRow(name=name, path=path, created_at=now, link_salt=secrets.token_hex(16))
    db.add(reader)
    db.flush()
    return reader


def interests(db: Session, reader: int) -> InterestsRow:
    """The reader's interests. A new row is stored once it is added to the session."""
    return db.get(InterestsRow, reader) or InterestsRow(reader=reader)


def erase(db: Session, reader: int) -> None:
    """Delete the reader, their votes, messages and sources, and the papers that only they had."""
    their_papers = select(PaperRow.key).where(PaperRow.owner == reader)
    tied = union(
        their_papers,
        select(VoteRow.paper).where(VoteRow.reader == reader),
        select(SavedRow.paper).where(SavedRow.reader == reader),
    )
    works = db.exec(select(PaperRow.work).where(col(PaperRow.key).in_(tied)).distinct()).all()
    names = db.exec(select(NameRow.name).where(NameRow.owner == reader)).all()
    db.exec(delete(ReaderRow).where(col(ReaderRow.id) == reader))
    for table in (SourceRow, PaperRow, BackgroundRow):
        db.exec(delete(table).where(col(table.owner) == reader))
    for some_works in chunks(works):
        names = [*names, *_erase_looked_up(db, some_works)]
    for some_names in chunks(names):
        db.exec(delete(LookupRow).where(col(LookupRow.identifier).in_(some_names)))
    # This also takes the texts that they have since rewritten, and sentences such as `about`.
    for cache in (VectorRow, TermsRow):
        has_paper = select(PaperRow.key).where(PaperRow.text_hash == cache.text_hash).exists()
        db.exec(delete(cache).where(~has_paper))


def _erase_looked_up(db: Session, works: list[int]) -> list[str]:
    """Delete the public papers that were stored only for this reader. Gives their match keys."""
    ties = [
        select(table.paper).where(table.paper == PaperRow.key).exists()
        for table in (ListingRow, VoteRow, SavedRow, SentRow)
    ]
    in_use = select(PaperRow.work).where(
        col(PaperRow.work).in_(works), ties[0] | ties[1] | ties[2] | ties[3]
    )
    unused = col(PaperRow.work).in_(set(works).difference(db.exec(in_use)))
    names = db.exec(select(NameRow.name).join(PaperRow).where(unused)).all()
    db.exec(delete(PaperRow).where(unused))
    return list(names)


def scrub(store: Store) -> None:
    """Rewrite an SQLite file, in which deleted rows linger. PostgreSQL vacuums itself."""
    if store.file is None:
        return
    try:
        with closing(sqlite3.connect(store.file, timeout=60, isolation_level=None)) as connection:
            # FTS5 keeps a deleted paper's words until its segments are merged.
            connection.execute("INSERT INTO paper_index_fts (paper_index_fts) VALUES ('optimize')")
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        raise StoreError(
            f"The rows are deleted, but their bytes may linger in {store.file}: {error}. "
            "Free some disk space, and run SQLite's VACUUM on it."
        ) from error


def by_id(db: Session, number: int) -> ReaderRow | None:
    return db.get(ReaderRow, number)
