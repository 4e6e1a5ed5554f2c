"""Finding stored papers by what people call them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import delete
from sqlmodel import col, select

from recommender.store import naming
from recommender.store.database import Session, chunks
from recommender.store.rows import StoredPaper, fetch, insert_all, select_papers, stored
from recommender.store.tables import PUBLIC, LookupRow, NameRow, PaperRow


def by_identifier(db: Session, reader: int, identifier: str) -> list[StoredPaper]:
    return _named(db, reader, identifier)


def by_printed_id(db: Session, reader: int, printed_id: str) -> list[StoredPaper]:
    """Two files may give one id to different papers, so there may be several."""
    return _named(db, reader, naming.printed_name(printed_id))


def _named(db: Session, reader: int, name: str) -> list[StoredPaper]:
    """The reader's own newest record comes first."""
    query = (
        select_papers()
        .join(NameRow)
        .where(col(NameRow.name) == name, col(NameRow.owner).in_((PUBLIC, reader)))
        .order_by(col(PaperRow.owner).desc(), col(PaperRow.key).desc())
    )
    return one_per_work(stored(row) for row in fetch(db, query))


def one_per_work(papers: Iterable[StoredPaper]) -> list[StoredPaper]:
    """The first row of each work, unless only a later one has an abstract."""
    best: dict[int, StoredPaper] = {}
    for found in papers:
        first = best.setdefault(found.work, found)
        if found.paper.has_abstract and not first.paper.has_abstract:
            best[found.work] = found
    return list(best.values())


def news(db: Session, reader: int, after: datetime) -> list[StoredPaper]:
    """Papers that sources reported as published or withdrawn since then."""
    query = select_papers().where(
        col(PaperRow.news_at) > after, col(PaperRow.owner).in_((PUBLIC, reader))
    )
    return one_per_work(stored(row) for row in fetch(db, query.order_by(col(PaperRow.key))))


def looked_up(db: Session, identifiers: Iterable[str], after: datetime) -> set[str]:
    query = select(LookupRow.identifier).where(LookupRow.asked_at > after)
    return {
        identifier
        for chunk in chunks(identifiers)
        for identifier in db.exec(query.where(col(LookupRow.identifier).in_(chunk)))
    }


def record_lookups(db: Session, identifiers: Sequence[str], now: datetime) -> None:
    for chunk in chunks(identifiers):
        db.exec(delete(LookupRow).where(col(LookupRow.identifier).in_(chunk)))
    insert_all(db, LookupRow, ({"identifier": name, "asked_at": now} for name in identifiers))
