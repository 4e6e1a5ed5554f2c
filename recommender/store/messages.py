"""The record of what each reader was sent."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from recommender.recommendation import Like, Reasons, Recommendation
from recommender.store.database import Session
from recommender.store.rows import fetch, insert_all, select_papers, stored
from recommender.store.tables import MessageRow, PaperRow, SentRow

Pick = tuple[int, Recommendation]
"""A recommendation, after its paper's key."""

_SENT = (
    select(col(PaperRow.work), col(MessageRow.day))
    .select_from(MessageRow)
    .join(SentRow)
    .join(PaperRow)
    .where(col(MessageRow.reader) == bindparam("reader"))
)


def sent_works(db: Session, reader: int) -> dict[int, date]:
    """Each work that was put into a message, with the message's day."""
    return {row[0]: row[1] for row in db.connection().execute(_SENT, {"reader": reader})}


def find(db: Session, reader: int, key: str) -> MessageRow | None:
    query = select(MessageRow).where(MessageRow.reader == reader, MessageRow.key == key)
    return db.exec(query).first()


def of_reader(db: Session, reader: int) -> list[MessageRow]:
    """The newest first."""
    query = select(MessageRow).where(MessageRow.reader == reader)
    return list(db.exec(query.order_by(col(MessageRow.created_at).desc(), col(MessageRow.id))))


def add(db: Session, message: MessageRow, picks: Sequence[Pick]) -> None:
    db.add(message)
    db.flush()
    rows = (
        {"message": message.id, "paper": key, "rank": rank}
        | {"given_id": pick.paper.given_id, "verdict": verdict_of(pick)}
        for rank, (key, pick) in enumerate(picks)
    )
    insert_all(db, SentRow, rows)


def picks_of(db: Session, message: int) -> list[Pick]:
    query = select_papers(SentRow.given_id, SentRow.verdict).join(SentRow)
    rows = fetch(db, query.where(col(SentRow.message) == message).order_by(col(SentRow.rank)))
    return [
        (
            row.key,
            Recommendation(paper=stored(row, given_id=row.given_id).paper, **_fields(row[-1])),
        )
        for row in rows
    ]


def verdict_of(pick: Recommendation) -> dict[str, Any]:
    """All of a recommendation but its paper, as JSON."""
    plain = {
        name: getattr(pick, name) for name in ("score", "interest", "weak", "followed", "extra")
    }
    return plain | {"reasons": asdict(pick.reasons)}


def _fields(verdict: dict[str, Any]) -> dict[str, Any]:
    reasons = verdict["reasons"]
    likes = tuple(Like(**like) for like in reasons["likes"])
    return verdict | {
        "reasons": Reasons(likes=likes, words=tuple(reasons["words"]), sentence=reasons["sentence"])
    }
