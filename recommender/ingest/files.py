"""Reading files, uploads and downloads into the store."""

import zlib
from pathlib import Path

from recommender import formats
from recommender.errors import FormatError, PdfError
from recommender.files import is_maildir, printable, status_of
from recommender.formats import Reading
from recommender.ingest.lookups import complete
from recommender.ingest.sources import ALERTS, File, SourceState, record_outcome, source_row
from recommender.paper import Paper
from recommender.store import listings, papers
from recommender.store.deduplication import Deduplicator
from recommender.store.listings import FilePosition
from recommender.store.tables import SourceRow
from recommender.text import fold
from recommender.workspace import Workspace


def refresh_file(workspace: Workspace, reader: int, file: File) -> SourceState:
    """Read a file if it has changed. One that cannot be read keeps its last good version."""
    path, row = file.path, source_row(workspace, reader, file.key, file.label)
    signature, before = _signature(path, formats.VERSION), FilePosition.of(row)
    if signature and signature == before.signature and not row.error:
        return SourceState(row, before.warnings)
    if signature and signature == before.refused:
        return _failed(row)
    try:
        reading = formats.read_file(path)
        if reading.truncated and len(reading.papers) < before.papers:
            raise FormatError(f"{path} stops in the middle of an entry. Save or export it again.")
    except FormatError as error:
        with workspace.store.write() as db:
            row = listings.source_for(db, reader, row.key, row.label)
            record_outcome(row, workspace.clock(), error)
            if isinstance(error, PdfError):
                row.position = before.model_copy(update={"refused": signature}).model_dump()
        return _failed(row)
    return _store_reading(workspace, row, reading, signature, printable(path))


def store_data(workspace: Workspace, reader: int, key: str, name: str, data: bytes) -> SourceState:
    """Store what came without a file of its own: standard input, a download or an upload."""
    reading = formats.read(data, name)
    return _store_reading(
        workspace, source_row(workspace, reader, key, name), reading, zlib.crc32(data), name
    )


def add_alerts(workspace: Workspace, reader: int, found: list[Paper]) -> None:
    """Add the papers of an uploaded Google Scholar alert to the reader's candidates."""
    with workspace.store.write() as db:
        now, row = workspace.clock(), listings.source_for(db, reader, ALERTS, "Uploaded alerts")
        listings.add(db, row, found, Deduplicator(db, reader, now, row.id).add(found), now)
        record_outcome(row, now, None)
    complete(workspace, found)


def _failed(row: SourceRow) -> SourceState:
    kept = f" Its last good version ({FilePosition.of(row).papers} papers) is used meanwhile."
    return SourceState(row, [row.error + (kept if row.succeeded_at else "")])


def _store_reading(
    workspace: Workspace,
    source: SourceRow,
    reading: Reading,
    signature: list[int] | int | None,
    name: str,
) -> SourceState:
    warnings = list(reading.warnings)
    if reading.skipped:
        first, more = reading.skipped[0], len(reading.skipped) - 1
        rest = f" (and {more} more; `recommend inspect` lists them)" if more else ""
        warnings.append(f"{name}:{first.line}: skipped: {first.reason}{rest}")
    with workspace.store.write() as db:
        now = workspace.clock()
        row = listings.source_for(db, source.owner, source.key, source.label)
        keys = listings.replace(Deduplicator(db, row.owner, now, row.id), reading.papers)
        warnings += _mergers(name, reading.papers, keys, papers.works(db, keys))
        position = FilePosition(
            signature=signature, papers=len(keys), warnings=warnings, truncated=reading.truncated
        )
        row.position = position.model_dump()
        record_outcome(row, now, None)
    return SourceState(row, warnings)


def _mergers(name: str, papers: list[Paper], keys: list[int], works: dict[int, int]) -> list[str]:
    """A warning if entries with different titles were merged, as by a mistyped DOI."""
    first: dict[int, Paper] = {}
    for paper, key in zip(papers, keys, strict=True):
        other = first.setdefault(works[key], paper) if paper.title else paper
        if other is not paper and fold(other.title) != fold(paper.title):
            return [
                f"{name}: “{other.title[:60]}” and “{paper.title[:60]}” share an identifier or "
                "an abstract, so they count as one paper. If they are two, correct one."
            ]
    return []


def _signature(path: Path, parser_version: int) -> list[int] | None:
    try:
        status = status_of(path)
    except OSError:
        return None
    stamps = [parser_version, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return stamps if path.is_file() or is_maildir(path) else None  # a pipe's status says nothing
