"""The libraries that a reader brings through the web inbox."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from recommender.errors import FormatError, ProfileError
from recommender.ingest.refresh import add_alerts, store_data
from recommender.reader import library
from recommender.reader.feedback import current_feedback
from recommender.reader.library import UPLOAD
from recommender.reader.readers import Reader
from recommender.store import listings
from recommender.store.database import Session
from recommender.store.listings import Window
from recommender.store.papers import works
from recommender.store.tables import SourceRow
from recommender.workspace import Workspace

SET_ASIDE = "set-aside:"
"""Starts the key of the library that was last removed or replaced, which is kept for Undo."""


@dataclass(frozen=True, slots=True)
class Upload:
    added: int
    removed: int
    replaces: bool
    warnings: list[str]
    """About the file."""


def uploaded(workspace: Workspace, reader: Reader, kind: str = UPLOAD) -> list[SourceRow]:
    with workspace.store.read() as db:
        return listings.sources_of(db, reader.id, kind)


def add_if_alerts(workspace: Workspace, reader: Reader, name: str, data: bytes) -> int:
    """Google Scholar's alerts are papers to rank, and no likes. Gives how many there were."""
    from recommender.formats import scholar

    if reading := scholar.MARK.match(data) and scholar.read(data, name):
        add_alerts(workspace, reader.id, reading.papers)
    return len(reading.papers) if reading else 0


def add(workspace: Workspace, reader: Reader, name: str, data: bytes) -> Upload:
    """Like every paper in the file. It replaces a library of the same name."""
    with workspace.store.read() as db:
        old = listings.find_source(db, reader.id, UPLOAD + name)
        before = listings.listed(db, Window(old.id)) if old else []
    if before:
        _require_whole(name, data)
    checked = store_data(workspace, reader.id, UPLOAD + name, name, data)
    with workspace.store.write() as db:
        had = set(works(db, [found.key for found in before]).values())
        has = {found.work for found in listings.listed(db, Window(checked.source.id))}
        if old and had - has:
            _forget_set_aside(db, reader)
            copy = listings.source_for(db, reader.id, SET_ASIDE + name, name)
            copy.position, copy.succeeded_at = old.position, old.succeeded_at
            keys = [found.key for found in before]
            listings.add(db, copy, [found.paper for found in before], keys, workspace.clock())
    with suppress(ProfileError):  # the operator is told of that, and the upload waits for them
        current_feedback(workspace, reader)
    return Upload(len(has - had), len(had - has), bool(before), checked.warnings)


def remove(workspace: Workspace, reader: Reader, source: int) -> str | None:
    """Withdraw an upload's likes; gives its name, or `None` if the reader has no such upload."""
    with workspace.store.write() as db:
        if not (row := _find(db, reader, UPLOAD, source)):
            return None
        _forget_set_aside(db, reader)
        row.key = SET_ASIDE + row.label
    library.sync_if_sound(workspace, reader)
    return row.label


def restore(workspace: Workspace, reader: Reader, source: int) -> str | None:
    """Bring back what was set aside. A library of its name is set aside in its place."""
    with workspace.store.write() as db:
        if not (row := _find(db, reader, SET_ASIDE, source)):
            return None
        if newer := listings.find_source(db, reader.id, UPLOAD + row.label):
            row.key = ""  # two rows cannot have one key, even for a moment
            db.flush()
            newer.key = SET_ASIDE + row.label
            db.flush()
        row.key = UPLOAD + row.label
    library.sync_if_sound(workspace, reader)
    return row.label


def _require_whole(name: str, data: bytes) -> None:
    from recommender import formats

    reading = formats.read(data, name)
    # Any words at all read as pasted abstracts, whatever the file is called.
    is_text = PurePath(name).suffix.lower() in ("", ".txt", ".md")
    is_junk = reading.format == "text" and not any(paper.identifiers for paper in reading.papers)
    if reading.truncated or (is_junk and not is_text):
        fault = "stops in the middle of an entry" if reading.truncated else "holds only loose text"
        raise FormatError(f"{name} {fault}, so your library stays as it was. Export it again.")


def _find(db: Session, reader: Reader, kind: str, source: int) -> SourceRow | None:
    return next((row for row in listings.sources_of(db, reader.id, kind) if row.id == source), None)


def _forget_set_aside(db: Session, reader: Reader) -> None:
    for row in listings.sources_of(db, reader.id, SET_ASIDE):
        listings.remove_source(db, row.id)
