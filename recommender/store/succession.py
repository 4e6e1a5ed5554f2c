"""A reader's entry that was edited becomes a new row, which takes over from the old one.

The old row gives up its names, so a wrong DOI that was corrected joins nothing any more. It also
takes the new row's work, so that votes and sent records follow the entry.
"""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import delete, update
from sqlmodel import col, select

from recommender.paper import Paper
from recommender.store import naming, rows
from recommender.store.database import Session, chunks
from recommender.store.intake import Intake
from recommender.store.tables import NameRow, PaperRow
from recommender.text import fold

TELLING_ABSTRACT = 8  # words, within one file


def add_in_place_of(
    intake: Intake, papers: Sequence[Paper], previous: Collection[int]
) -> list[int]:
    """As `Intake.add`, for records that replace the `previous` rows of the same reader."""
    heirs = _heirs(intake.db, papers, previous)
    for old in rows.load(intake.db, heirs).values():
        _retire(intake, old)
    keys = intake.add(papers)
    works = rows.works(intake.db, (keys[heir] for heir in heirs.values()))
    for old_key, heir in heirs.items():
        statement = update(PaperRow).where(col(PaperRow.key) == old_key)
        intake.db.exec(statement.values(work=works[keys[heir]]))
    return keys


def _heirs(db: Session, papers: Sequence[Paper], previous: Collection[int]) -> dict[int, int]:
    """For each row that was edited, the index of what it became."""
    exact = col(NameRow.name).startswith(naming.EXACT)
    before = {
        name: key
        for chunk in chunks(previous)
        for name, key in db.exec(
            select(NameRow.name, NameRow.paper).where(col(NameRow.paper).in_(chunk), exact)
        )
    }
    names = [naming.exact_name(paper) for paper in papers] if before else []
    gone = {before[name] for name in before.keys() - set(names)}
    if not gone:
        return {}
    fresh = {
        clue: index
        for index, name in enumerate(names)
        if name not in before
        for clue in _clues(papers[index])
    }
    heirs: dict[int, int] = {}
    for key, old in rows.load(db, gone).items():
        for index in (fresh[clue] for clue in _clues(old.paper) if clue in fresh):
            if naming.may_share_author(old.paper, papers[index]):
                heirs.setdefault(key, index)
    return heirs


def _clues(paper: Paper) -> Iterator[tuple[str, ...]]:
    """What is likely to survive an edit of something else."""
    title, abstract = fold(paper.title), fold(paper.abstract)
    if naming.word_count(abstract) >= TELLING_ABSTRACT:
        yield ("abstract", abstract)
    if naming.word_count(title) >= naming.TELLING_TITLE - 1:
        yield ("title", title)
    if paper.authors and abstract:
        yield ("authors", abstract, *paper.authors)


def _retire(intake: Intake, old: rows.StoredPaper) -> None:
    merging = ~col(NameRow.name).startswith(naming.PRINTED)
    intake.db.exec(delete(NameRow).where(col(NameRow.paper) == old.key, merging))
    printed = {"name": naming.printed_name(old.paper.id), "owner": intake.owner, "paper": old.key}
    rows.insert_all(intake.db, NameRow, [printed])
