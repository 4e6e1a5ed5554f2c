"""What readers said of papers, by votes and in their profiles."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import bindparam, delete
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from recommender.store.database import Session
from recommender.store.rows import StoredPaper, insert_all, select_papers, stored, works
from recommender.store.tables import PUBLIC, ListingRow, NameRow, PaperRow, StatementRow


class Stance(StrEnum):
    LIKE = "like"
    DISLIKE = "dislike"
    NEUTRAL = "neutral"
    """In the library but excluded from the likes, or a vote that sets the profile's word aside."""


@dataclass(frozen=True, slots=True)
class Claim:
    """What a profile says of a paper."""

    stance: Stance
    interest: str = ""
    added: date | None = None
    given_id: str = ""


@dataclass(frozen=True, slots=True)
class Statement:
    stored: StoredPaper
    voted: bool
    stance: Stance
    interest: str
    stated_at: datetime
    added: date | None
    """When it joined the library, or was voted on."""


# Built once: a cycle runs these for every reader, and building takes longer than running.
_OF_READER = col(StatementRow.reader) == bindparam("reader")
_STATEMENTS = (
    select_papers(
        *(StatementRow.voted, StatementRow.stance, StatementRow.interest),
        *(StatementRow.stated_at, StatementRow.added, StatementRow.given_id),
    )
    .join(StatementRow)
    .where(_OF_READER)
)
_ours, _public = aliased(NameRow), aliased(NameRow)
_OTHER_VERSIONS = (
    select(PaperRow.work)
    .select_from(StatementRow)
    .join(_ours, col(_ours.paper) == StatementRow.paper)
    .join(_public, (col(_public.name) == _ours.name) & (col(_public.owner) == PUBLIC))
    .join(PaperRow, col(PaperRow.key) == _public.paper)
    .where(_OF_READER, ~col(_ours.name).startswith("title:"))
)


def of_reader(db: Session, reader: int) -> list[Statement]:
    rows = db.connection().execute(_STATEMENTS, {"reader": reader}).all()
    return [
        Statement(
            stored(row, given_id=row.given_id),
            *(row.voted, Stance(row.stance), row.interest, row.stated_at, row.added),
        )
        for row in sorted(rows, key=lambda row: (row.key, row.voted))
    ]


def other_versions(db: Session, reader: int) -> set[int]:
    """A library entry may name both a preprint and a journal version that no source has joined."""
    return set(db.connection().execute(_OTHER_VERSIONS, {"reader": reader}).scalars())


def replace_claims(db: Session, reader: int, claims: Mapping[int, Claim], now: datetime) -> None:
    """Make these, by key, all that the profile says. What it said before keeps its date."""
    ours, work_of = col(StatementRow.reader) == reader, works(db, claims)
    said = select(StatementRow, PaperRow.work).join(PaperRow).where(ours)
    dates: dict[tuple[int, str], datetime] = {}
    claimed_works = set(work_of.values())
    for row, work in db.exec(said.where(~col(StatementRow.voted) | col(StatementRow.stand_in))):
        if not row.voted:
            dates[work, row.stance] = min(row.stated_at, dates.get((work, row.stance), now))
        elif work in claimed_works:
            db.delete(row)
    db.exec(delete(StatementRow).where(ours, ~col(StatementRow.voted)))
    rows = (
        {"reader": reader, "paper": key, "voted": False, "stance": claim.stance.value}
        | {"interest": claim.interest, "added": claim.added, "given_id": claim.given_id}
        | {"stated_at": dates.get((work_of[key], claim.stance), now)}
        for key, claim in claims.items()
    )
    insert_all(db, StatementRow, rows)


def inline_keys(db: Session, reader: int) -> list[int]:
    """The rows that the profile names by themselves, and through no library."""
    is_listed = select(ListingRow.paper).where(ListingRow.paper == StatementRow.paper).exists()
    claimed = (col(StatementRow.reader) == reader, ~col(StatementRow.voted))
    return list(db.exec(select(StatementRow.paper).where(*claimed, ~is_listed)))


def vote(
    db: Session,
    reader: int,
    paper: StoredPaper,
    stance: Stance,
    when: datetime,
    added: date | None,
    stand_in: bool = False,
) -> None:
    withdraw_vote(db, reader, paper)
    db.add(
        StatementRow(
            reader=reader,
            paper=paper.key,
            voted=True,
            stance=stance.value,
            stated_at=when,
            added=added,
            stand_in=stand_in,
            given_id=paper.paper.given_id,
        )
    )
    db.flush()


def withdraw_vote(db: Session, reader: int, paper: StoredPaper) -> None:
    db.exec(
        delete(StatementRow).where(
            col(StatementRow.reader) == reader,
            col(StatementRow.voted),
            col(StatementRow.paper).in_(select(PaperRow.key).where(PaperRow.work == paper.work)),
        )
    )
