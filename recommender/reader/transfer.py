"""Export and import: a reader's history as one JSON document, which later versions must read."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from recommender import identifiers
from recommender.errors import FormatError
from recommender.files import decode
from recommender.interest import NamedInterest
from recommender.paper import Paper, StoredPaper
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.library import sync_library
from recommender.reader.readers import Reader
from recommender.store import actions, outbox, readers, reading_list, votes
from recommender.store.actions import Kind
from recommender.store.database import Session
from recommender.store.deduplication import Deduplicator
from recommender.store.listings import with_entries
from recommender.store.papers import FIELDS, load, works
from recommender.store.reading_list import Saved
from recommender.store.tables import MessageRow, Verdict
from recommender.vote import Moment, Origin, Rating, Vote
from recommender.workspace import Workspace

VERSION = 1
Acted = dict[tuple[int, Kind], dt.datetime]


class PaperEntry(BaseModel):
    """A paper with the reader's marks. It has a library's keys, so an export reads as one."""

    id: str
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    url: str = ""
    identifiers: tuple[str, ...] = ()
    venue: str = ""
    issn: str = ""
    year: int | None = Field(default=None, ge=0, le=9999)
    categories: tuple[str, ...] = ()
    published_as: str = ""
    withdrawn: bool = False
    pdf_url: str = ""
    code_url: str = ""
    references: tuple[str, ...] = ()

    vote: Rating | None = None
    voted_at: Moment | None = None
    in_profile: bool = False
    """The profile or its library says so, and no vote."""
    added: dt.date | None = None
    saved_at: Moment | None = None
    done_at: Moment | None = None
    read_at: Moment | None = None


class SentEntry(Verdict, frozen=True):
    paper: int
    """Its index in `papers`."""


class MessageEntry(BaseModel):
    key: str
    kind: str
    day: dt.date
    label: str = ""
    notes: list[str] = []
    created_at: Moment
    papers: list[SentEntry]


class History(BaseModel):
    format: Literal["paper-recommender history"]
    version: int
    reader: str
    papers: list[PaperEntry]
    sent: list[MessageEntry]
    interests: list[NamedInterest] = []
    """Empty unless the reader steered one."""
    warnings: list[str] = []


def parse_history(data: bytes, name: str) -> History:
    try:
        history = History.model_validate_json(decode(data, name))
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the file"
        raise FormatError(
            f"{name} is not a whole export ({where}: {problem['msg']}). Make one with `recommend "
            "export --format json`. A library belongs in the profile, under `liked: - file:`."
        ) from None
    if history.version > VERSION:
        raise FormatError(f"{name} was written by a newer paper-recommender. Upgrade this one.")
    if any(not 0 <= s.paper < len(history.papers) for m in history.sent for s in m.papers):
        raise FormatError(f"{name} names a sent paper that it does not hold. Export it again.")
    return history


def export_json(workspace: Workspace, reader: Reader) -> str:
    """The reader's whole history as JSON: every vote, like, saved paper and sent message."""
    feedback = stored_feedback(workspace, reader)
    with workspace.store.read() as db:
        sent = [(m, outbox.picks_of(db, m.id)) for m in outbox.messages_of(db, reader.id)]
        stored = load(db, {key for _, picks in sent for key, _ in picks})
        interests = readers.interests(db, reader.id).interests
        acted = actions.latest(db, reader.id, {one.work for one in stored.values()})
    papers = (
        {stored[key].work: pick.paper for _, picks in sent for key, pick in picks}
        | {work: entry.stored.paper for work, entry in feedback.saved.items()}
        | {work: said.stored.paper for work, said in feedback.votes.items()}
    )
    index = {work: i for i, work in enumerate(papers)}
    history = History(
        format="paper-recommender history",
        version=VERSION,
        reader=reader.name,
        interests=interests if any(one.is_steered for one in interests) else [],
        papers=[_entry(work, paper, feedback, acted) for work, paper in papers.items()],
        sent=[
            MessageEntry(
                **message.model_dump(exclude={"id", "reader"}),
                papers=[
                    SentEntry(paper=index[stored[key].work], **dict(outbox.verdict_of(pick)))
                    for key, pick in picks
                ],
            )
            for message, picks in sent
        ],
    )
    return history.model_dump_json(indent=2)


def kept_papers(workspace: Workspace, reader: Reader) -> list[Paper]:
    """The reading list and the likes, each tagged with what it is."""
    feedback = stored_feedback(workspace, reader)
    tagged = [(e.stored, "read" if e.done_at else "to read") for e in feedback.saved.values()]
    tagged += [(said.stored, "liked") for said in feedback.rated(Rating.LIKE)]
    kept: dict[int, StoredPaper] = {}
    for stored, tag in tagged:
        one = kept.get(stored.work, stored)
        kept[stored.work] = replace(one, paper=replace(one.paper, tags=(*one.paper.tags, tag)))
    return for_export(workspace, reader, list(kept.values()))


def for_export(workspace: Workspace, reader: Reader, papers: list[StoredPaper]) -> list[Paper]:
    """The papers with the type and date that a library or a source gave each."""
    with workspace.store.read() as db:
        return with_entries(db, reader.id, papers)


def import_json(workspace: Workspace, reader: Reader, data: bytes, name: str) -> Counter[str]:
    """Merge an export: the newer vote wins, and a second import changes nothing."""
    history = parse_history(data, name)
    sync_library(workspace, reader, fetch=False)
    papers = [_paper(entry) for entry in history.papers]
    with workspace.store.write() as db:
        keys = Deduplicator(db, reader.id, workspace.clock()).add(papers)
        work_of = works(db, keys)
        stored = [StoredPaper(k, work_of[k], paper) for k, paper in zip(keys, papers, strict=True)]
        entries = list(zip(history.papers, stored, strict=True))
        _merge_interests(db, reader, history.interests)
        acted = actions.latest(db, reader.id, work_of.values())
        for entry, paper in entries:
            if entry.read_at and (paper.work, Kind.MARK_UNREAD) not in acted:
                actions.record(db, reader.id, [paper.key], Kind.MARK_READ, entry.read_at)
        return Counter(
            votes=_merge_votes(db, reader, entries, acted),
            saved=_merge_saved(db, reader, entries, acted),
            sent=sum(_merge_message(db, reader, message, stored) for message in history.sent),
        )


def _entry(work: int, paper: Paper, feedback: Feedback, acted: Acted) -> PaperEntry:
    entry = PaperEntry(id=paper.id, **{name: getattr(paper, name) for name in FIELDS})
    entry.read_at = acted.get((work, Kind.MARK_READ))
    if said := feedback.votes.get(work):
        entry.vote, entry.voted_at = said.rating, said.stated_at
        entry.in_profile, entry.added = not said.is_direct, said.added
    if saved := feedback.saved.get(work):
        entry.saved_at, entry.done_at = saved.saved_at, saved.done_at
    return entry


def _paper(entry: PaperEntry) -> Paper:
    fields = entry.model_dump(include=set(FIELDS))
    fields["identifiers"] = tuple(filter(None, map(identifiers.parse, entry.identifiers)))
    paper = Paper(**fields)
    return paper if paper.id == entry.id else replace(paper, given_id=entry.id)


def _merge_votes(
    db: Session, reader: Reader, entries: Iterable[tuple[PaperEntry, StoredPaper]], acted: Acted
) -> int:
    said = sorted(votes.of_reader(db, reader.id), key=lambda s: s.stated_at)
    direct = {s.stored.work: s for s in said if s.is_direct}
    in_profile = {s.stored.work: s for s in said if not s.is_direct}
    merged = 0
    for entry, paper in entries:
        if entry.vote is None or entry.voted_at is None:
            continue
        if paper.work in direct and direct[paper.work].stated_at >= entry.voted_at:
            continue
        if acted.get((paper.work, Kind.VOTE), entry.voted_at) > entry.voted_at:
            continue  # it was taken back since
        written = in_profile.get(paper.work)
        if entry.in_profile and written:
            continue  # this machine's profile speaks for itself
        # A copied profile is first seen here today, which must not undo the votes made since.
        when = max(entry.voted_at, written.stated_at) if written else entry.voted_at
        origin = Origin.IMPORTED if entry.in_profile else Origin.DIRECT
        votes.put(db, reader.id, Vote(paper, entry.vote, origin, when, entry.added))
        merged += 1
    return merged


def _merge_interests(db: Session, reader: Reader, interests: list[NamedInterest]) -> None:
    """Take the imported interests whole, unless the reader has steered their own here."""
    row = readers.interests(db, reader.id)
    if interests and not any(one.is_steered for one in row.interests):
        row.interests, row.made_from = interests, ""
        db.add(row)


def _merge_saved(
    db: Session, reader: Reader, entries: Iterable[tuple[PaperEntry, StoredPaper]], acted: Acted
) -> int:
    ours = {work: at for (work, kind), at in acted.items() if kind is Kind.READING_LIST}
    ours |= {e.stored.work: e.done_at or e.saved_at for e in reading_list.of_reader(db, reader.id)}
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
    """Store an imported message as sent, with no delivery. Gives its number of papers."""
    key = entry.key
    if (ours := outbox.find_message(db, reader.id, key)) and ours.created_at != entry.created_at:
        key = f"{key} imported {entry.created_at.isoformat()}"  # both machines sent one that day
    if outbox.find_message(db, reader.id, key):
        return 0
    picks = [(papers[sent.paper].key, sent.on(papers[sent.paper].paper)) for sent in entry.papers]
    row = MessageRow(**entry.model_dump(exclude={"papers", "key"}), key=key, reader=reader.id)
    outbox.add_message(db, row, picks)
    return len(picks)
