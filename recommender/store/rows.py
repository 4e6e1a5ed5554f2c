"""Between papers and their rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from sqlalchemy import Row, Select, Table, select
from sqlmodel import SQLModel, col

from recommender.paper import Paper, short_hash
from recommender.store.database import Session, chunks
from recommender.store.tables import PaperRow

AnyRow = Row[*tuple[Any, ...]]
AnySelect = Select[*tuple[Any, ...]]

FIELDS = (
    *("title", "abstract", "authors", "url", "identifiers", "venue", "issn", "year"),
    *("categories", "published_as", "withdrawn"),
)
"""What describes a paper itself, and not its entry in one source."""


@dataclass(frozen=True, slots=True)
class StoredPaper:
    key: int
    work: int
    """Equal for all rows of one paper."""
    paper: Paper


def text_hash(paper: Paper) -> str:
    return short_hash(paper.title, paper.abstract)


def select_papers(*more: Any) -> AnySelect:
    """Plain columns, since building thousands of ORM objects is several times slower."""
    columns = [getattr(PaperRow, name) for name in ("key", "work", *FIELDS)]
    return select(*columns, *more)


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
    query = select(col(PaperRow.key), col(PaperRow.work))
    return {
        key: work
        for chunk in chunks(keys)
        for key, work in fetch(db, query.where(col(PaperRow.key).in_(chunk)))
    }


def table_of(model: type[SQLModel]) -> Table:
    return model.metadata.tables[str(model.__tablename__)]


def insert_all(db: Session, model: type[SQLModel], rows: Iterable[dict[str, Any]]) -> None:
    """A row whose primary key is already there stays as it is."""
    connection = db.connection()
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    for chunk in chunks(rows):
        connection.execute(dialect.insert(table_of(model)).on_conflict_do_nothing(), chunk)
