"""The readers. Changes to a row are saved with the transaction that fetched it."""

import secrets
from datetime import datetime

from sqlmodel import col, select

from recommender.store.database import Session
from recommender.store.tables import ReaderRow


def find(db: Session, name: str) -> ReaderRow | None:
    return db.exec(select(ReaderRow).where(ReaderRow.name == name)).first()


def get(db: Session, reader: int) -> ReaderRow:
    return db.get_one(ReaderRow, reader)


def everyone(db: Session) -> list[ReaderRow]:
    return list(db.exec(select(ReaderRow).order_by(col(ReaderRow.name))))


def create(db: Session, name: str, path: str, now: datetime) -> ReaderRow:
    reader = ReaderRow(name=name, path=path, created_at=now, link_salt=secrets.token_hex(16))
    db.add(reader)
    db.flush()
    return reader
