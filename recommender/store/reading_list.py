"""The papers that a reader saved for later."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete
from sqlmodel import col, select

from recommender.paper import StoredPaper
from recommender.store.database import Session
from recommender.store.papers import select_papers, stored
from recommender.store.tables import PaperRow, SavedRow


@dataclass(frozen=True, slots=True)
class Saved:
    stored: StoredPaper
    saved_at: datetime
    done_at: datetime | None = None


_SAVED = (
    select_papers(SavedRow.saved_at, SavedRow.done_at, SavedRow.given_id)
    .join(SavedRow)
    .where(col(SavedRow.reader) == bindparam("reader"))
    .order_by(col(SavedRow.saved_at).desc(), col(SavedRow.paper))
)


def of_reader(db: Session, reader: int, work: int | None = None) -> list[Saved]:
    """The whole list, the newest first and each work once, or the entry of one `work`."""
    latest: dict[int, Saved] = {}
    query = _SAVED if work is None else _SAVED.where(col(PaperRow.work) == work)
    for row in db.connection().execute(query, {"reader": reader}):
        saved = Saved(stored(row, given_id=row.given_id), row.saved_at, row.done_at)
        latest.setdefault(row.work, saved)
    return list(latest.values())


def holds(db: Session, reader: int, paper: int) -> bool:
    """Whether any version of the paper with this key is on the list."""
    work = select(PaperRow.work).where(PaperRow.key == paper).correlate(None)
    query = select(SavedRow.paper).join(PaperRow).where(col(PaperRow.work).in_(work))
    return db.exec(query.where(SavedRow.reader == reader)).first() is not None


def put(db: Session, reader: int, saved: Saved) -> None:
    remove(db, reader, saved.stored)
    db.add(
        SavedRow(
            reader=reader,
            paper=saved.stored.key,
            saved_at=saved.saved_at,
            done_at=saved.done_at,
            given_id=saved.stored.paper.given_id,
        )
    )
    db.flush()


def remove(db: Session, reader: int, paper: StoredPaper) -> None:
    versions = select(PaperRow.key).where(PaperRow.work == paper.work)
    db.exec(
        delete(SavedRow).where(col(SavedRow.reader) == reader, col(SavedRow.paper).in_(versions))
    )
