"""The mails and Slack threads that were sent, by which an answer finds the paper that it means."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import delete, func
from sqlmodel import col, select

from recommender.store.database import Session
from recommender.store.tables import CopyRow

_IS_MAIL = col(CopyRow.thread) == ""


def find(db: Session, name: str) -> CopyRow | None:
    return db.get(CopyRow, name)


def first_mail_to(db: Session, readers: Iterable[int], recipient: str) -> CopyRow | None:
    query = select(CopyRow).where(col(CopyRow.reader).in_(readers), CopyRow.recipient == recipient)
    return db.exec(query.order_by(col(CopyRow.sent_at))).first()


def mailed_since(db: Session, readers: Iterable[int]) -> datetime | None:
    query = select(func.min(CopyRow.sent_at)).where(col(CopyRow.reader).in_(readers), _IS_MAIL)
    return db.exec(query).one()


def threads(db: Session, reader: int, channel: str, since: datetime) -> list[CopyRow]:
    query = select(CopyRow).where(CopyRow.reader == reader, CopyRow.channel == channel)
    return list(db.exec(query.where(~_IS_MAIL, CopyRow.sent_at > since)))


def forget_mails(db: Session, reader: int) -> None:
    db.exec(delete(CopyRow).where(col(CopyRow.reader) == reader, _IS_MAIL))
