"""Likes and dislikes, whether they were voted or stand in a profile."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from recommender.paper import StoredPaper
from recommender.store.database import Session
from recommender.store.papers import insert_all, select_papers, stored
from recommender.store.tables import PUBLIC, ListingRow, NameRow, PaperRow, VoteRow
from recommender.vote import Origin, Rating, Vote

# Built once: a cycle runs these for every reader, and building takes longer than running.
_OF_READER = col(VoteRow.reader) == bindparam("reader")
_VOTES = (
    select_papers(
        *(VoteRow.voted, VoteRow.stance, VoteRow.interest),
        *(VoteRow.stated_at, VoteRow.added, VoteRow.given_id, VoteRow.stand_in),
    )
    .join(VoteRow)
    .where(_OF_READER)
)
_ours, _public = aliased(NameRow), aliased(NameRow)
_OTHER_VERSIONS = (
    select(PaperRow.work)
    .select_from(VoteRow)
    .join(_ours, col(_ours.paper) == VoteRow.paper)
    .join(_public, (col(_public.name) == _ours.name) & (col(_public.owner) == PUBLIC))
    .join(PaperRow, col(PaperRow.key) == _public.paper)
    .where(_OF_READER, ~col(_ours.name).startswith("title:"))
)


def of_reader(db: Session, reader: int, work: int | None = None) -> list[Vote]:
    """All the reader's votes, or those on one `work`."""
    query = _VOTES if work is None else _VOTES.where(col(PaperRow.work) == work)
    rows = db.connection().execute(query, {"reader": reader}).all()
    return [
        Vote(
            stored(row, given_id=row.given_id),
            Rating(row.stance),
            Origin.IMPORTED if row.stand_in else Origin.DIRECT if row.voted else Origin.PROFILE,
            *(row.stated_at, row.added, row.interest),
        )
        for row in sorted(rows, key=lambda row: (row.key, row.voted))
    ]


def other_versions(db: Session, reader: int) -> set[int]:
    """The public works that share a match key with a vote, such as a preprint's journal version."""
    return set(db.connection().execute(_OTHER_VERSIONS, {"reader": reader}).scalars())


def replace_profile_votes(db: Session, reader: int, votes: Sequence[Vote]) -> None:
    """Replace the votes that come from the profile. One that was there keeps its date."""
    ours, works = col(VoteRow.reader) == reader, {vote.stored.work for vote in votes}
    said = select(VoteRow, PaperRow.work).join(PaperRow).where(ours)
    first: dict[tuple[int, str], datetime] = {}
    said = said.where(~col(VoteRow.voted) | col(VoteRow.stand_in))
    for row, work in db.exec(said.order_by(col(VoteRow.stated_at))):
        if not row.voted:
            first.setdefault((work, row.stance), row.stated_at)
        elif work in works:
            db.delete(row)
    db.exec(delete(VoteRow).where(ours, ~col(VoteRow.voted)))
    rows = []
    for vote in votes:
        since = first.get((vote.stored.work, vote.rating), vote.stated_at)
        rows.append(_row(reader, vote) | {"stated_at": min(since, vote.stated_at)})
    insert_all(db, VoteRow, rows)


def inline_keys(db: Session, reader: int) -> list[int]:
    """The rows that the profile names by themselves, and through no library."""
    is_listed = select(ListingRow.paper).where(ListingRow.paper == VoteRow.paper).exists()
    in_profile = (col(VoteRow.reader) == reader, ~col(VoteRow.voted))
    return list(db.exec(select(VoteRow.paper).where(*in_profile, ~is_listed)))


def put(db: Session, reader: int, vote: Vote) -> None:
    """Store a direct vote, in place of any earlier one on a version of that paper."""
    withdraw(db, reader, vote.stored)
    insert_all(db, VoteRow, [_row(reader, vote)])


def withdraw(db: Session, reader: int, paper: StoredPaper) -> None:
    versions = select(PaperRow.key).where(PaperRow.work == paper.work)
    direct = delete(VoteRow).where(col(VoteRow.reader) == reader, col(VoteRow.voted))
    db.exec(direct.where(col(VoteRow.paper).in_(versions)))


def _row(reader: int, vote: Vote) -> dict[str, Any]:
    return {
        "reader": reader,
        "paper": vote.stored.key,
        "given_id": vote.stored.paper.given_id,
        "stance": vote.rating.value,
        "voted": vote.is_direct,
        "stand_in": vote.origin is Origin.IMPORTED,
        "stated_at": vote.stated_at,
        "added": vote.added,
        "interest": vote.interest,
    }
