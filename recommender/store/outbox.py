"""The outbox: each reader's messages, their deliveries, and how each channel fares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import bindparam, delete, insert, update
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from recommender.clock import back_off
from recommender.recommendation import Recommendation
from recommender.secrets import redact
from recommender.store.database import Session
from recommender.store.papers import fetch, insert_all, select_papers, stored, table_of
from recommender.store.tables import ChannelRow, DeliveryRow, MessageRow, PaperRow, SentRow, Verdict

Pick = tuple[int, Recommendation]
"""A paper's key in the store, and its recommendation."""

FIRST_RETRY = timedelta(minutes=1)
SLOWEST_RETRY = timedelta(hours=1)
SAVE = "save"
"""The kind of a message that takes a saved paper to `save_to`. Its label is the paper's key."""
NOTICE = "notice"
"""The kind of a message that confirms a pause, and so goes in spite of it."""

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


def find_message(db: Session, reader: int, key: str) -> MessageRow | None:
    query = select(MessageRow).where(MessageRow.reader == reader, MessageRow.key == key)
    return db.exec(query).first()


def messages_of(db: Session, reader: int) -> list[MessageRow]:
    """The digests, alerts and lists that the reader was sent, the newest first."""
    query = select(MessageRow).where(MessageRow.reader == reader)
    query = query.where(col(MessageRow.kind).not_in((SAVE, NOTICE)))
    return list(db.exec(query.order_by(col(MessageRow.created_at).desc(), col(MessageRow.id))))


def add_message(db: Session, message: MessageRow, picks: Sequence[Pick]) -> None:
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
    return [(row.key, row.verdict.on(stored(row, given_id=row.given_id).paper)) for row in rows]


def sent_since(db: Session, reader: int, since: datetime) -> dict[int, int]:
    """The key of each paper that was sent since then, and the id of its last message."""
    query = select(SentRow.paper, SentRow.message).join(MessageRow).order_by(col(SentRow.message))
    query = query.where(MessageRow.reader == reader, MessageRow.created_at >= since)
    return {row[0]: row[1] for row in db.exec(query)}


def verdicts(db: Session, reader: int) -> list[tuple[int, Verdict]]:
    """Each work that was sent, with the score and reasons of that time, the earliest first."""
    query = select(col(PaperRow.work), col(SentRow.verdict)).select_from(SentRow).join(MessageRow)
    query = query.join(PaperRow).where(MessageRow.reader == reader)
    return list(db.exec(query.order_by(col(MessageRow.id))))


def verdict_of(pick: Recommendation) -> Verdict:
    return Verdict.model_validate(pick, from_attributes=True)


@dataclass(frozen=True, slots=True)
class Waiting:
    message: MessageRow
    delivery: DeliveryRow


# Built once: a cycle runs these for every reader, and building takes longer than running.
_version = aliased(PaperRow)
_ANY_SENT = (
    select(SentRow.paper)
    .select_from(PaperRow)
    .join(_version, col(_version.work) == PaperRow.work)
    .join(SentRow, col(SentRow.paper) == _version.key)
    .join(MessageRow)
    .where(col(MessageRow.reader) == bindparam("reader"))
    .where(col(PaperRow.key).in_(bindparam("keys", expanding=True)))
    .limit(1)
)
_HAS_KEY = select(MessageRow.id).where(
    col(MessageRow.reader) == bindparam("reader"), col(MessageRow.key) == bindparam("key")
)
_POST = insert(table_of(DeliveryRow))


def has_key(db: Session, reader: int, key: str) -> bool:
    return bool(db.connection().execute(_HAS_KEY, {"reader": reader, "key": key}).first())


def any_sent(db: Session, reader: int, keys: Sequence[int]) -> bool:
    """Whether any version of any of these papers is in a message to the reader."""
    return bool(db.connection().execute(_ANY_SENT, {"reader": reader, "keys": keys}).first())


def post(db: Session, message: MessageRow, picks: Sequence[Pick], channels: Iterable[str]) -> None:
    add_message(db, message, picks)
    fresh = {"message": message.id, "begun": False, "papers": [], "ahead": {}}
    db.connection().execute(_POST, [fresh | {"channel": name} for name in channels])


def post_save(db: Session, reader: int, paper: int, now: datetime, places: Iterable[str]) -> None:
    """Queue a saved paper for each place, again if it went before. It does not count as sent."""
    key = f"{SAVE} {paper}"
    message = find_message(db, reader, key) or MessageRow(
        reader=reader, key=key, kind=SAVE, day=now.date(), label=str(paper), created_at=now
    )
    for name in places:
        db.add(message)
        db.flush()
        db.merge(DeliveryRow(message=message.id, channel=name))


def waiting(db: Session, reader: int | None = None) -> dict[int, dict[str, list[Waiting]]]:
    """What has not gone in full, by reader and channel, the oldest first."""
    query = select(MessageRow, DeliveryRow).join(DeliveryRow)
    query = query.where(col(DeliveryRow.done_at).is_(None))
    if reader is not None:
        query = query.where(MessageRow.reader == reader)
    found: dict[int, dict[str, list[Waiting]]] = {}
    for message, delivery in sorted(db.exec(query), key=lambda pair: pair[0].id):
        theirs = found.setdefault(message.reader, {})
        theirs.setdefault(delivery.channel, []).append(Waiting(message, delivery))
    return found


def has_notice(db: Session, reader: int) -> bool:
    """Whether the reader has a confirmation of a pause, sent or not."""
    query = select(MessageRow).where(MessageRow.reader == reader, MessageRow.kind == NOTICE)
    return db.exec(query).first() is not None


def withdraw_notices(db: Session, reader: int) -> None:
    """Delete the reader's confirmations of a pause, so that any that still waits is not sent."""
    db.exec(
        delete(MessageRow).where(col(MessageRow.reader) == reader, col(MessageRow.kind) == NOTICE)
    )


def mark(db: Session, delivery: DeliveryRow) -> None:
    """Store how far the delivery has got."""
    db.exec(
        update(DeliveryRow)
        .where(col(DeliveryRow.message) == delivery.message)
        .where(col(DeliveryRow.channel) == delivery.channel)
        .values(delivery.model_dump(exclude={"message", "channel"}))
    )


def channels(db: Session, reader: int | None = None) -> dict[int, dict[str, ChannelRow]]:
    query = select(ChannelRow)
    if reader is not None:
        query = query.where(ChannelRow.reader == reader)
    found: dict[int, dict[str, ChannelRow]] = {}
    for row in db.exec(query):
        found.setdefault(row.reader, {})[row.name] = row
    return found


def record_attempt(
    db: Session, channel: ChannelRow, problem: str, now: datetime, at_once: bool = False
) -> None:
    """Store a success, or else the `problem` and a time to retry, unless that is `at_once`."""
    if problem:
        wait = back_off(channel.failures, FIRST_RETRY, SLOWEST_RETRY)
        channel.error, channel.failures = redact(problem), channel.failures + 1
        channel.failing_since = channel.failing_since or now
        channel.retry_at = None if at_once else now + wait
    else:
        channel.succeeded_at, channel.error, channel.failures = now, "", 0
        channel.failing_since = channel.retry_at = None
    db.merge(channel)


def retry_now(db: Session, reader: int) -> None:
    db.exec(update(ChannelRow).where(col(ChannelRow.reader) == reader).values(retry_at=None))
