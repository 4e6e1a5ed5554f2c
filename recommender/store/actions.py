"""When a reader last acted on each paper. A vote that was withdrawn leaves its time here."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from sqlalchemy import delete
from sqlmodel import col, select

from recommender.store.database import Session, chunks
from recommender.store.papers import insert_all
from recommender.store.tables import ActionRow, PaperRow


class Kind(StrEnum):
    VOTE = "vote"
    READING_LIST = "reading list"
    MARK_READ = "mark read"
    MARK_UNREAD = "mark unread"


def latest(db: Session, reader: int, works: Iterable[int]) -> dict[tuple[int, Kind], datetime]:
    """The time of the last action of each kind, by work and kind."""
    query = select(PaperRow.work, ActionRow.kind, ActionRow.at).join(ActionRow)
    query = query.where(ActionRow.reader == reader).order_by(col(ActionRow.at))
    return {
        (work, Kind(kind)): at
        for some in chunks(works)
        for work, kind, at in db.exec(query.where(col(PaperRow.work).in_(some)))
    }


def record(db: Session, reader: int, keys: Iterable[int], kind: Kind, at: datetime) -> None:
    theirs = delete(ActionRow).where(col(ActionRow.reader) == reader, col(ActionRow.kind) == kind)
    for some in chunks(set(keys)):
        db.exec(theirs.where(col(ActionRow.paper).in_(some)))
        rows = ({"reader": reader, "paper": key, "kind": kind.value, "at": at} for key in some)
        insert_all(db, ActionRow, rows)


def forget(db: Session, reader: int, works: Iterable[int], kind: Kind) -> None:
    theirs = delete(ActionRow).where(col(ActionRow.reader) == reader, col(ActionRow.kind) == kind)
    for some in chunks(works):
        versions = select(PaperRow.key).where(col(PaperRow.work).in_(some))
        db.exec(theirs.where(col(ActionRow.paper).in_(versions)))


def read_before(db: Session, reader: int, then: datetime) -> set[int]:
    """The works that were marked read before then."""
    query = select(PaperRow.work).join(ActionRow).where(ActionRow.reader == reader)
    return set(db.exec(query.where(ActionRow.kind == Kind.MARK_READ, ActionRow.at < then)))
