"""From a reader's files into the store. A file is parsed again only when it has changed."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recommender.errors import FormatError
from recommender.paper import Paper
from recommender.paths import printable
from recommender.store import listings, rows
from recommender.store.intake import Intake
from recommender.store.tables import SourceRow
from recommender.text import fold
from recommender.usecases.collecting.ingest import Checked, record_outcome, source_row
from recommender.usecases.workspace import Workspace

if TYPE_CHECKING:
    from recommender.formats import Reading


def file_key(path: Path) -> str:
    return f"file:{printable(path.absolute())}"


def refresh_file(workspace: Workspace, reader: int, path: Path) -> Checked:
    """A file that can no longer be read keeps its last good version, and counts as failed."""
    from recommender import formats

    row = source_row(workspace, reader, file_key(path), printable(path.name))
    signature = _signature(path, formats.VERSION)
    if signature and signature == row.position.get("signature") and not row.error:
        return Checked(row, row.position["warnings"])
    try:
        reading = formats.read_file(path)
        if reading.truncated and len(reading.papers) < row.position.get("papers", 0):
            raise FormatError(f"{path} stops in the middle of an entry. Save or export it again.")
    except FormatError as error:
        with workspace.store.write() as db:
            row = listings.source_for(db, reader, row.key, row.label)
            record_outcome(row, workspace.clock(), error)
        return Checked(row, [str(error)])
    return _store(workspace, row, reading, signature, printable(path))


def store_data(workspace: Workspace, reader: int, key: str, name: str, data: bytes) -> Checked:
    """Store what came without a file of its own: standard input, a download or an upload."""
    from recommender import formats

    reading = formats.read(data, name)
    return _store(
        workspace, source_row(workspace, reader, key, name), reading, zlib.crc32(data), name
    )


def last_good_warnings(checked: Checked) -> list[str]:
    """The warnings of a file whose stored version is used even if it failed."""
    if not checked.failed or not checked.source.succeeded_at:
        return checked.warnings
    count = checked.source.position["papers"]
    return [f"{checked.source.error} Its last good version ({count} papers) is used meanwhile."]


def _store(
    workspace: Workspace, source: SourceRow, reading: "Reading", signature: Any, name: str
) -> Checked:
    warnings = list(reading.warnings)
    if reading.skipped:
        first, more = reading.skipped[0], len(reading.skipped) - 1
        rest = f" (and {more} more; `recommend inspect` lists them)" if more else ""
        warnings.append(f"{name}:{first.line}: skipped: {first.reason}{rest}")
    with workspace.store.write() as db:
        now = workspace.clock()
        row = listings.source_for(db, source.owner, source.key, source.label)
        keys = listings.replace(Intake(db, row.owner, now, row.id), reading.papers)
        warnings += _mergers(name, reading.papers, keys, rows.works(db, keys))
        row.position = {"signature": signature, "papers": len(keys), "warnings": warnings}
        row.position["truncated"] = reading.truncated
        record_outcome(row, now, None)
    return Checked(row, warnings)


def _mergers(name: str, papers: list[Paper], keys: list[int], works: dict[int, int]) -> list[str]:
    """Chapters that carry their book's DOI, or a mistyped one, must not vanish in silence."""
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
        status = path.stat()
    except OSError:
        return None
    stamps = [parser_version, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return stamps if path.is_file() else None  # a pipe says nothing of its content
