"""Stored papers: reading their rows, and finding them by what people call them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from importlib import import_module
from typing import Any

import sqlalchemy
from sqlalchemy import Row, Select, Table, delete
from sqlmodel import SQLModel, col, select

from recommender.paper import Paper, StoredPaper, short_hash
from recommender.store import matching
from recommender.store.database import Session, chunks
from recommender.store.tables import PUBLIC, LookupRow, NameRow, PaperRow

AnyRow = Row[*tuple[Any, ...]]
AnySelect = Select[*tuple[Any, ...]]

FIELDS = (
    *("title", "abstract", "authors", "url", "identifiers", "venue", "issn", "year"),
    *("categories", "published_as", "withdrawn", "pdf_url", "code_url", "references"),
)
"""What describes a paper itself, and not its entry in one source."""


def text_hash(paper: Paper) -> str:
    return short_hash(paper.title, paper.abstract)


def select_papers(*more: Any) -> AnySelect:
    """A query for papers as plain columns, which is several times faster than ORM objects."""
    columns = [getattr(PaperRow, name) for name in ("key", "work", *FIELDS)]
    return sqlalchemy.select(*columns, *more)


def fetch(db: Session, query: AnySelect) -> Sequence[AnyRow]:
    return db.connection().execute(query).all()


def stored(row: AnyRow, **entry: Any) -> StoredPaper:
    """A row of `select_papers`, with the fields of its entry in a source, if any."""
    key, work, *values = row
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in zip(FIELDS, values, strict=False)
    }
    return StoredPaper(key, work, Paper(**fields, **entry))


def columns_of(paper: Paper) -> dict[str, Any]:
    return {name: getattr(paper, name) for name in FIELDS} | {"text_hash": text_hash(paper)}


def load(db: Session, keys: Iterable[int]) -> dict[int, StoredPaper]:
    return {
        row.key: stored(row)
        for chunk in chunks(keys)
        for row in fetch(db, select_papers().where(col(PaperRow.key).in_(chunk)))
    }


def works(db: Session, keys: Iterable[int]) -> dict[int, int]:
    query = sqlalchemy.select(col(PaperRow.key), col(PaperRow.work))
    return {
        key: work
        for chunk in chunks(keys)
        for key, work in fetch(db, query.where(col(PaperRow.key).in_(chunk)))
    }


def versions(db: Session, reader: int, work: int) -> list[Paper]:
    """The versions of a work that the reader may see."""
    visible = col(PaperRow.owner).in_((PUBLIC, reader))
    query = select_papers().where(col(PaperRow.work) == work, visible)
    return [stored(row).paper for row in fetch(db, query)]


def public_versions(db: Session, keys: Iterable[int]) -> dict[int, Paper]:
    """Each paper by key, as a public source gave it, if one gave its abstract."""
    work_of = works(db, keys)
    query = select_papers().where(
        col(PaperRow.work).in_(work_of.values()), col(PaperRow.owner) == PUBLIC
    )
    public = {row.work: stored(row).paper for row in fetch(db, query) if row.abstract}
    return {key: public[work] for key, work in work_of.items() if work in public}


def table_of(model: type[SQLModel]) -> Table:
    return model.metadata.tables[str(model.__tablename__)]


def insert_all(db: Session, model: type[SQLModel], rows: Iterable[dict[str, Any]]) -> None:
    """Insert the rows, except those whose primary key is already there."""
    connection = db.connection()
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    for chunk in chunks(rows):
        connection.execute(dialect.insert(table_of(model)).on_conflict_do_nothing(), chunk)


def by_printed_id(db: Session, reader: int, printed_id: str) -> list[StoredPaper]:
    """The papers with this printed id. Two files may give one id to different papers."""
    return by_identifier(db, reader, matching.printed_key(printed_id))


def by_identifier(db: Session, reader: int, name: str) -> list[StoredPaper]:
    """The papers that have this identifier or match key, the reader's own newest one first."""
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
