"""What was read from arXiv's pages: references, and a thumbnail of the first figure."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, func, update
from sqlmodel import col, select

from recommender.paper import StoredPaper
from recommender.recommendation import Figure
from recommender.store.database import Session
from recommender.store.papers import fetch, select_papers, stored
from recommender.store.tables import MessageRow, PageRow, PaperRow, SentRow


def of_paper(db: Session, key: int) -> PageRow | None:
    """The page of any version of this paper."""
    work = select(PaperRow.work).where(PaperRow.key == key).correlate(None)
    return db.exec(select(PageRow).join(PaperRow).where(col(PaperRow.work).in_(work))).first()


def figure_of(db: Session, key: int) -> Figure | None:
    page = of_paper(db, key)
    return Figure(page.image, page.caption, page.may_share) if page and page.image else None


def missing_since(db: Session, moment: datetime) -> list[bool]:
    """For each page that was asked for since then, whether it was missing."""
    return list(db.exec(select(PageRow.is_missing).where(PageRow.read_at >= moment)))


def put_references(db: Session, work: int, references: Sequence[str]) -> None:
    db.exec(update(PaperRow).where(col(PaperRow.work) == work).values(references=list(references)))


def prune(db: Session, before: datetime) -> None:
    db.exec(delete(PageRow).where(col(PageRow.read_at) < before))


def last_digest(db: Session, reader: int) -> list[StoredPaper]:
    """The papers of the reader's last digest, in their order."""
    is_theirs = col(MessageRow.reader) == reader, col(MessageRow.kind) == "digest"
    latest = select(func.max(MessageRow.id)).where(*is_theirs).scalar_subquery()
    query = select_papers().join(SentRow).where(col(SentRow.message) == latest)
    return list(map(stored, fetch(db, query.order_by(col(SentRow.rank)))))
