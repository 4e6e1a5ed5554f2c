"""Sources, and the papers that each has listed."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Self

from pydantic import BaseModel
from sqlalchemy import ColumnElement, delete, false, func, or_
from sqlmodel import col, select

from recommender.paper import Paper, StoredPaper
from recommender.store import deduplication, matching
from recommender.store.database import Session, chunks
from recommender.store.deduplication import Deduplicator
from recommender.store.papers import AnyRow, fetch, insert_all, select_papers, stored, works
from recommender.store.tables import PUBLIC, ListingRow, PaperRow, PrunedRow, SourceRow

ENTRY_FIELDS = ("date", "added", "given_id", "entry_key", "kind", "tags")


@dataclass(frozen=True, slots=True)
class Window:
    """A source's listings from a day on, or those first seen after a moment, or else all."""

    source: int
    listed_from: date | None = None
    seen_after: datetime | None = None


class FilePosition(BaseModel, frozen=True):
    """What a file or an upload held when it was last read."""

    signature: list[int] | int | None = None
    """It changes with the content."""
    papers: int = 0
    warnings: list[str] = []
    truncated: bool = False
    refused: list[int] | None = None
    """The signature of a PDF that gave no paper."""

    @classmethod
    def of(cls, source: SourceRow) -> Self:
        return cls.model_validate(source.position)


def find_source(db: Session, owner: int, key: str) -> SourceRow | None:
    query = select(SourceRow).where(SourceRow.owner == owner, SourceRow.key == key)
    return db.exec(query).first()


def source_for(db: Session, owner: int, key: str, label: str) -> SourceRow:
    """Find or create the source. Changes to its row are saved with the transaction."""
    source = find_source(db, owner, key) or SourceRow(owner=owner, key=key, label=label)
    db.add(source)
    db.flush()
    return source


def sources_of(db: Session, owner: int, prefix: str = "") -> list[SourceRow]:
    query = select(SourceRow).where(SourceRow.owner == owner, col(SourceRow.key).startswith(prefix))
    return list(db.exec(query.order_by(col(SourceRow.key))))


def last_tried(db: Session, key: str) -> dict[int, datetime | None]:
    """When each owner's source with this key last succeeded, or else may be retried."""
    query = select(SourceRow.owner, SourceRow.retry_at, SourceRow.succeeded_at)
    rows = db.exec(query.where(SourceRow.key == key))
    return {owner: retry_at or succeeded_at for owner, retry_at, succeeded_at in rows}


def add(
    db: Session, source: SourceRow, papers: Sequence[Paper], keys: Sequence[int], now: datetime
) -> None:
    """Record that the source listed these papers. One that it listed before keeps its date."""
    pruned = _pruned(db, source.id, papers)
    rows = (
        _row(source.id, key, paper, now)
        | ({"seen_at": seen, "listed_on": seen.date()} if (seen := pruned.get(paper)) else {})
        for paper, key in zip(papers, keys, strict=True)
    )
    insert_all(db, ListingRow, rows)


def replace(
    deduplicator: Deduplicator, papers: Sequence[Paper], entry_keys: Collection[str] | None = None
) -> list[int]:
    """Store a reader's papers in place of some entries of a source, by default of all.

    Those that it had before keep their first sighting. Gives their keys.
    """
    db, source = deduplicator.db, deduplicator.source
    ours = col(ListingRow.source) == source
    columns = select(ListingRow.paper, ListingRow.seen_at, ListingRow.entry_key).where(ours)
    seen = {
        key: seen_at
        for key, seen_at, entry_key in db.exec(columns)
        if entry_keys is None or (entry_key and entry_key in entry_keys)
    }
    previous = set(seen)
    for chunk in chunks(seen):
        these = col(ListingRow.paper).in_(chunk)
        db.exec(delete(ListingRow).where(ours, these))
        previous -= set(db.exec(select(ListingRow.paper).where(these)))  # another file has it too
    keys = deduplication.add_in_place_of(deduplicator, papers, previous)
    work_of = works(db, {*keys, *seen})
    first = {work_of[key]: seen[key] for key in sorted(seen, key=seen.__getitem__, reverse=True)}
    pruned = {} if entry_keys is None else _pruned(db, source, papers)
    rows = (
        _row(source, key, paper, first.get(work_of[key]) or pruned.get(paper) or deduplicator.now)
        for paper, key in zip(papers, keys, strict=True)
    )
    insert_all(db, ListingRow, rows)
    return keys


def listed(db: Session, window: Window) -> list[StoredPaper]:
    query = select_papers(*(getattr(ListingRow, name) for name in ENTRY_FIELDS))
    rows = fetch(db, query.join(ListingRow).where(_within(window)))
    # Sorted here: asked to do it, the database would walk the source's whole history.
    return [_with_entry(row) for row in sorted(rows, key=lambda row: row.key)]


def count(db: Session, window: Window) -> int:
    return db.exec(select(func.count()).select_from(ListingRow).where(_within(window))).one()


def listings_of(
    db: Session, work: int, owners: Collection[int]
) -> list[tuple[SourceRow, ListingRow]]:
    query = select(SourceRow, ListingRow).join(ListingRow).join(PaperRow)
    return list(db.exec(query.where(PaperRow.work == work, (col(SourceRow.owner) + 0).in_(owners))))


def with_entries(db: Session, reader: int, papers: Sequence[StoredPaper]) -> list[Paper]:
    """The papers with their type and date, which only their listings hold."""
    query = select(PaperRow.work, ListingRow).select_from(ListingRow).join(PaperRow).join(SourceRow)
    # The sum keeps the database from starting at the sources, and walking all their listings.
    query = query.where((col(SourceRow.owner) + 0).in_((reader, PUBLIC)))
    # A reader's own files know best.
    query = query.order_by(col(SourceRow.owner) != reader, col(ListingRow.seen_at))
    of_work: dict[int, list[ListingRow]] = defaultdict(list)
    for chunk in chunks({one.work for one in papers}):
        for work, row in db.exec(query.where(col(PaperRow.work).in_(chunk))):
            of_work[work].append(row)
    described = []
    for one in papers:
        # Another version of the work may be a preprint, so this one's own listings come first.
        own = [row for row in of_work[one.work] if row.paper == one.key]
        kind = next((row.kind for row in (*own, *of_work[one.work]) if row.kind), "")
        day = next((row.date for row in own if row.date), None)
        paper = one.paper
        described.append(
            dataclasses.replace(paper, kind=paper.kind or kind, date=paper.date or day)
        )
    return described


def _within(window: Window) -> ColumnElement[bool]:
    ours = col(ListingRow.source) == window.source
    if not window.listed_from and not window.seen_after:
        return ours
    return or_(
        ours & (col(ListingRow.listed_on) >= window.listed_from) if window.listed_from else false(),
        ours & (col(ListingRow.seen_at) > window.seen_after) if window.seen_after else false(),
    )


def _with_entry(row: AnyRow) -> StoredPaper:
    entry = dict(zip(ENTRY_FIELDS, row[-len(ENTRY_FIELDS) :], strict=True))
    return stored(row, **entry | {"tags": tuple(entry["tags"])})


def _row(source: int, key: int, paper: Paper, seen_at: datetime) -> dict[str, Any]:
    entry = {name: getattr(paper, name) for name in ENTRY_FIELDS}
    listed_on = paper.date or seen_at.date()
    return entry | {"source": source, "paper": key, "seen_at": seen_at, "listed_on": listed_on}


def _pruned(db: Session, source: int, papers: Sequence[Paper]) -> dict[Paper, datetime]:
    """When each of these was first seen, if it has been pruned since."""
    if db.exec(select(PrunedRow.name).limit(1)).first() is None:
        return {}
    named = {
        name: paper
        for paper in papers
        for name in (
            *paper.identifiers,
            *matching.entry_keys(paper, source),
            *matching.feed_keys(paper, source),
        )
    }
    return {
        named[row.name]: row.seen_at
        for chunk in chunks(named)
        for row in db.exec(select(PrunedRow).where(col(PrunedRow.name).in_(chunk)))
    }


def survey(
    db: Session, now: datetime, owners: Collection[int] | None = None
) -> dict[tuple[int, str], tuple[SourceRow, datetime | None]]:
    """Each source by owner and key, with when its newest listing was first seen."""
    # A listing from the future, left by a wrong clock, must not hide the ones that follow.
    latest = select(func.max(ListingRow.seen_at)).where(
        col(ListingRow.source) == SourceRow.id, col(ListingRow.seen_at) <= now
    )
    # The positions of citation indexes are large, and no profile has one among its sources.
    query = select(SourceRow, latest.scalar_subquery())
    query = query.where(~col(SourceRow.key).startswith("citations:"))
    if owners is not None:
        query = query.where(col(SourceRow.owner).in_(owners))
    return {(row.owner, row.key): (row, seen_at) for row, seen_at in db.exec(query)}


def works_in_files(db: Session, reader: int, keys: Collection[str]) -> set[int]:
    query = select(col(PaperRow.work)).join(ListingRow).join(SourceRow)
    query = query.where(col(SourceRow.owner) == reader, col(SourceRow.key).in_(keys))
    return set(db.connection().execute(query).scalars())
