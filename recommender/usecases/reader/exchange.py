"""A reader's history as one JSON document, and its merge into another store."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from recommender import identifiers
from recommender.paper import Paper
from recommender.recommendation import Recommendation
from recommender.store import messages, reading_list, rows, statements
from recommender.store.database import Session
from recommender.store.intake import Intake
from recommender.store.reading_list import Saved
from recommender.store.rows import StoredPaper
from recommender.store.statements import Stance
from recommender.store.tables import MessageRow
from recommender.usecases.reader.history import (
    VERSION,
    History,
    MessageEntry,
    PaperEntry,
    SentEntry,
    parse_history,
)
from recommender.usecases.reader.library import sync_library
from recommender.usecases.reader.opinions import Opinions, stored_opinions
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace


def export_json(workspace: Workspace, reader: Reader) -> str:
    """Every vote, like, saved paper and sent record."""
    opinions = stored_opinions(workspace, reader)
    with workspace.store.read() as db:
        sent = [(m, messages.picks_of(db, m.id)) for m in messages.of_reader(db, reader.id)]
        stored = rows.load(db, {key for _, picks in sent for key, _ in picks})
    papers = (
        {stored[key].work: pick.paper for _, picks in sent for key, pick in picks}
        | {work: entry.stored.paper for work, entry in opinions.saved.items()}
        | {work: said.stored.paper for work, said in opinions.standing.items()}
    )
    index = {work: i for i, work in enumerate(papers)}
    history = History(
        format="paper-recommender history",
        version=VERSION,
        reader=reader.name,
        papers=[_entry(work, paper, opinions) for work, paper in papers.items()],
        sent=[
            MessageEntry(
                **message.model_dump(exclude={"id", "reader"}),
                papers=[
                    SentEntry(paper=index[stored[key].work], **messages.verdict_of(pick))
                    for key, pick in picks
                ],
            )
            for message, picks in sent
        ],
    )
    return history.model_dump_json(indent=2)


def kept_papers(workspace: Workspace, reader: Reader) -> list[Paper]:
    """The reading list and the likes, each tagged with what it is."""
    opinions = stored_opinions(workspace, reader)
    tagged = [(e.stored, "read" if e.done_at else "to read") for e in opinions.saved.values()]
    tagged += [(said.stored, "liked") for said in opinions.with_stance(Stance.LIKE)]
    papers: dict[int, Paper] = {}
    for stored, tag in tagged:
        paper = papers.get(stored.work, stored.paper)
        papers[stored.work] = replace(paper, tags=(*paper.tags, tag))
    return list(papers.values())


def import_json(workspace: Workspace, reader: Reader, data: bytes, name: str) -> Counter[str]:
    """Merge an export: the newer statement wins, and a second import changes nothing."""
    history = parse_history(data, name)
    sync_library(workspace, reader, fetch=False)
    papers = [_paper(entry) for entry in history.papers]
    with workspace.store.write() as db:
        keys = Intake(db, reader.id, workspace.clock()).add(papers)
        works = rows.works(db, keys)
        stored = [StoredPaper(k, works[k], paper) for k, paper in zip(keys, papers, strict=True)]
        entries = list(zip(history.papers, stored, strict=True))
        return Counter(
            votes=_merge_votes(db, reader, entries),
            saved=_merge_saved(db, reader, entries),
            sent=sum(_merge_message(db, reader, message, stored) for message in history.sent),
        )


def _entry(work: int, paper: Paper, opinions: Opinions) -> PaperEntry:
    entry = PaperEntry(id=paper.id, **{name: getattr(paper, name) for name in rows.FIELDS})
    if said := opinions.standing.get(work):
        entry.vote, entry.voted_at = said.stance, said.stated_at
        entry.in_profile, entry.added = not said.voted, said.added
    if saved := opinions.saved.get(work):
        entry.saved_at, entry.done_at = saved.saved_at, saved.done_at
    return entry


def _paper(entry: PaperEntry) -> Paper:
    fields = entry.model_dump(include=set(rows.FIELDS))
    fields["identifiers"] = tuple(filter(None, map(identifiers.parse, entry.identifiers)))
    paper = Paper(**fields)
    return paper if paper.id == entry.id else replace(paper, given_id=entry.id)


def _merge_votes(
    db: Session, reader: Reader, entries: Iterable[tuple[PaperEntry, StoredPaper]]
) -> int:
    said = sorted(statements.of_reader(db, reader.id), key=lambda s: s.stated_at)
    votes = {s.stored.work: s for s in said if s.voted}
    claims = {s.stored.work: s for s in said if not s.voted}
    merged = 0
    for entry, paper in entries:
        if entry.vote is None or entry.voted_at is None:
            continue
        if paper.work in votes and votes[paper.work].stated_at >= entry.voted_at:
            continue
        claim = claims.get(paper.work)
        if entry.in_profile and claim:
            continue  # this machine's profile speaks for itself
        # A copied profile is first seen here today, which must not undo the votes made since.
        when = max(entry.voted_at, claim.stated_at) if claim else entry.voted_at
        statements.vote(db, reader.id, paper, entry.vote, when, entry.added, entry.in_profile)
        merged += 1
    return merged


def _merge_saved(
    db: Session, reader: Reader, entries: Iterable[tuple[PaperEntry, StoredPaper]]
) -> int:
    ours = {e.stored.work: e.done_at or e.saved_at for e in reading_list.of_reader(db, reader.id)}
    merged = 0
    for entry, paper in entries:
        if entry.saved_at and (
            paper.work not in ours or ours[paper.work] < (entry.done_at or entry.saved_at)
        ):
            reading_list.put(db, reader.id, Saved(paper, entry.saved_at, entry.done_at))
            merged += 1
    return merged


def _merge_message(
    db: Session, reader: Reader, entry: MessageEntry, papers: list[StoredPaper]
) -> int:
    """It gets no delivery, so nothing is sent again."""
    key = entry.key
    if (ours := messages.find(db, reader.id, key)) and ours.created_at != entry.created_at:
        key = f"{key} imported {entry.created_at.isoformat()}"  # both machines sent one that day
    if messages.find(db, reader.id, key):
        return 0
    picks = [
        (papers[sent.paper].key, Recommendation(paper=papers[sent.paper].paper, **_verdict(sent)))
        for sent in entry.papers
    ]
    row = MessageRow(**entry.model_dump(exclude={"papers", "key"}), key=key, reader=reader.id)
    messages.add(db, row, picks)
    return len(picks)


def _verdict(sent: SentEntry) -> dict[str, Any]:
    return {name: value for name, value in sent if name != "paper"}
