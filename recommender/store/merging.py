"""Merging two versions of a state folder: one that a cycle wrote, and one with a reader's votes."""

import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from recommender.paper import StoredPaper
from recommender.store import actions, outbox, papers, progress, readers, reading_list, votes
from recommender.store.actions import Kind
from recommender.store.database import Session, Store
from recommender.store.deduplication import Deduplicator
from recommender.store.reading_list import Saved
from recommender.store.tables import ReaderRow
from recommender.vote import Vote

NEVER = datetime.min.replace(tzinfo=UTC)


def merge_states(base: Path, other: Path, into: Path) -> None:
    """Merge two folders that began as `base`. The one with the later cycle gains the votes.

    Their rows cannot be mixed, since each has numbered its new papers by itself.
    """
    with TemporaryDirectory() as name:
        folders = enumerate((base, other, into))
        copies = [shutil.copytree(folder, Path(name, str(n))) for n, folder in folders]
        with ExitStack() as stack:
            before, *sides = (stack.enter_context(closing(_store(copy))) for copy in copies)
            voted, kept = sorted(sides, key=_last_cycle)
            with before.read() as old, voted.read() as new, kept.write() as db:
                for reader in readers.everyone(new):
                    _carry_over(reader, old, new, db)
        shutil.copytree(copies[1 + sides.index(kept)], into, dirs_exist_ok=True)


def _store(folder: Path) -> Store:
    return Store(URL.create("sqlite", database=f"{folder}.sqlite3"), folder)


def _last_cycle(store: Store) -> datetime:
    with store.read() as db:
        heartbeat = progress.heartbeat(db)
    return heartbeat.beat_at if heartbeat else NEVER


def _carry_over(reader: ReaderRow, old: Session, new: Session, db: Session) -> None:
    """Make in `db` the changes that the reader made between `old` and `new`."""
    earlier = readers.by_id(old, reader.id)  # its number outlasts a rename
    ours = readers.by_id(db, reader.id) if earlier else readers.find(db, reader.name)
    ours = ours or readers.create(db, reader.name, "", reader.created_at)
    deduplicator = Deduplicator(db, ours.id, datetime.now(UTC))

    def unless_outdated(theirs: StoredPaper, kind: Kind) -> StoredPaper | None:
        """The paper as `db` numbers it, unless the reader acted on it there later."""
        (key,) = deduplicator.add([theirs.paper])
        work = papers.works(db, [key])[key]
        at = actions.latest(new, reader.id, [theirs.work]).get((theirs.work, kind), NEVER)
        if actions.latest(db, ours.id, [work]).get((work, kind), NEVER) > at:
            return None
        actions.record(db, ours.id, [key], kind, at)
        return StoredPaper(key, work, theirs.paper)

    before, after = _votes(old, reader.id), _votes(new, reader.id)
    for vote in (before[gone] for gone in before.keys() - after.keys()):
        if paper := unless_outdated(vote.stored, Kind.VOTE):
            votes.withdraw(db, ours.id, paper)
    for vote in (after[cast] for cast in sorted(after.keys() - before.keys())):
        if paper := unless_outdated(vote.stored, Kind.VOTE):
            votes.put(db, ours.id, replace(vote, stored=paper))

    listed, relisted = _saved(old, reader.id), _saved(new, reader.id)
    waiting = outbox.waiting(new, reader.id).get(reader.id, {})
    for entry in (listed[gone] for gone in listed.keys() - relisted.keys()):
        if paper := unless_outdated(entry.stored, Kind.READING_LIST):
            reading_list.remove(db, ours.id, paper)
    for entry in (relisted[added] for added in relisted.keys() - listed.keys()):
        if paper := unless_outdated(entry.stored, Kind.READING_LIST):
            reading_list.put(db, ours.id, replace(entry, stored=paper))
            if places := [name for name in waiting if name.startswith("save_to:")]:
                outbox.post_save(db, ours.id, paper.key, entry.saved_at, places)

    was, now = (readers.interests(side, reader.id).interests for side in (old, new))
    if was != now and any(one.is_steered for one in (*was, *now)):
        row = readers.interests(db, ours.id)
        row.interests, row.made_from = now, ""
        db.add(row)
    if earlier and earlier.overrides != reader.overrides:
        ours.overrides = reader.overrides


def _votes(db: Session, reader: int) -> dict[tuple[datetime, int, str], Vote]:
    cast = (vote for vote in votes.of_reader(db, reader) if vote.is_direct)
    return {(vote.stated_at, vote.stored.key, vote.rating): vote for vote in cast}


def _saved(db: Session, reader: int) -> dict[object, Saved]:
    entries = reading_list.of_reader(db, reader)
    return {(one.stored.key, one.saved_at, one.done_at): one for one in entries}
