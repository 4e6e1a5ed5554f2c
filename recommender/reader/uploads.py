"""The libraries that a reader brings through the web inbox."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from uuid import uuid4

from recommender import formats
from recommender.errors import FormatError, ProfileError
from recommender.files import free_name, unnumbered
from recommender.formats import Reading, scholar
from recommender.ingest.files import add_alerts, store_data
from recommender.paper import Paper
from recommender.reader import library
from recommender.reader.feedback import current_feedback
from recommender.reader.library import UPLOAD
from recommender.reader.readers import Reader
from recommender.store import listings
from recommender.store.database import Session
from recommender.store.listings import Window
from recommender.store.matching import edit_keys
from recommender.store.papers import works
from recommender.store.tables import SourceRow
from recommender.workspace import Workspace

SET_ASIDE = "set-aside:"
"""Starts the key of a library that was removed or replaced, and is kept for Restore."""


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    """Numbered, if another library has the file's name."""
    added: int
    removed: int
    replaces: bool
    warnings: list[str]
    """About the file."""


def uploaded(workspace: Workspace, reader: Reader, kind: str = UPLOAD) -> list[SourceRow]:
    """The uploads by name, or those that were `SET_ASIDE`, the latest first."""
    with workspace.store.read() as db:
        rows = listings.sources_of(db, reader.id, kind)
    return rows[::-1] if kind == SET_ASIDE else rows


def add_if_alerts(workspace: Workspace, reader: Reader, name: str, data: bytes) -> int:
    """Store Google Scholar's alerts as papers to rank. Gives how many; 0 for other files."""
    if reading := scholar.MARK.match(data) and scholar.read(data, name):
        add_alerts(workspace, reader.id, reading.papers)
    return len(reading.papers) if reading else 0


def add(workspace: Workspace, reader: Reader, name: str, data: bytes) -> Upload:
    """Like every paper in the file. It replaces an earlier export of the same name."""
    reading = formats.read(data, name)
    with workspace.store.read() as db:
        label, old = _place_for(db, reader, name, reading.papers)
        if old or label != name:
            _require_whole(name, reading)
        before = listings.listed(db, Window(old.id)) if old else []
    checked = store_data(workspace, reader.id, UPLOAD + label, label, data)
    with workspace.store.write() as db:
        had = set(works(db, [found.key for found in before]).values())
        has = {found.work for found in listings.listed(db, Window(checked.row.id))}
        if old and had - has:
            copy = listings.source_for(db, reader.id, _set_aside_key(workspace), label)
            copy.position, copy.succeeded_at = old.position, old.succeeded_at
            keys = [found.key for found in before]
            listings.add(db, copy, [found.paper for found in before], keys, workspace.clock())
    with suppress(ProfileError):  # the operator is told of that, and the upload waits for them
        current_feedback(workspace, reader)
    return Upload(label, len(has - had), len(had - has), bool(before), checked.warnings)


def remove(workspace: Workspace, reader: Reader, source: int) -> str | None:
    """Withdraw an upload's likes; gives its name, or `None` if the reader has no such upload."""
    with workspace.store.write() as db:
        if not (row := _find(db, reader, source)):
            return None
        if row.key.startswith(UPLOAD):  # not so after a second click
            row.key = _set_aside_key(workspace)
    library.sync_if_sound(workspace, reader)
    return row.label


def restore(workspace: Workspace, reader: Reader, source: int) -> str | None:
    """Bring back what was set aside. A later export of it is set aside in its place."""
    with workspace.store.write() as db:
        if not (row := _find(db, reader, source)) or row.key.startswith(UPLOAD):
            return row.label if row else None
        row.label, newer = _place_for(db, reader, row.label, _papers_of(db, row))
        if newer:
            newer.key = _set_aside_key(workspace)
            db.flush()  # two rows cannot have one key, even for a moment
        row.key = UPLOAD + row.label
    library.sync_if_sound(workspace, reader)
    return row.label


def _place_for(
    db: Session, reader: Reader, name: str, papers: Sequence[Paper]
) -> tuple[str, SourceRow | None]:
    """The upload of that name which shares a paper with these, or else a name that is free."""
    rows = {row.label: row for row in listings.sources_of(db, reader.id, UPLOAD)}
    ours = _match_keys(papers)
    for label, row in rows.items():
        if unnumbered(label) == unnumbered(name) and ours & _match_keys(_papers_of(db, row)):
            return label, row
    return free_name(name, rows), None


def _papers_of(db: Session, row: SourceRow) -> list[Paper]:
    return [found.paper for found in listings.listed(db, Window(row.id))]


def _match_keys(papers: Sequence[Paper]) -> set[object]:
    return {key for one in papers for key in (one.text_id, *one.identifiers, *edit_keys(one))}


def _require_whole(name: str, reading: Reading) -> None:
    # Any words at all read as pasted abstracts, whatever the file is called.
    is_text = PurePath(name).suffix.lower() in ("", ".txt", ".md")
    is_junk = reading.format == "text" and not any(paper.identifiers for paper in reading.papers)
    if reading.truncated or (is_junk and not is_text):
        fault = "stops in the middle of an entry" if reading.truncated else "holds only loose text"
        raise FormatError(f"{name} {fault}, so your library stays as it was. Export it again.")


def _find(db: Session, reader: Reader, source: int) -> SourceRow | None:
    """The reader's upload with this id, whether it counts or is set aside."""
    rows = (row for kind in (UPLOAD, SET_ASIDE) for row in listings.sources_of(db, reader.id, kind))
    return next((row for row in rows if row.id == source), None)


def _set_aside_key(workspace: Workspace) -> str:
    return f"{SET_ASIDE}{workspace.clock():%Y%m%d%H%M%S} {uuid4().hex}"
