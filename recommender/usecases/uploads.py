"""The libraries that a reader brings through the web inbox."""

from recommender.store import listings
from recommender.store.listings import FilePosition
from recommender.store.tables import SourceRow
from recommender.usecases import library
from recommender.usecases.feedback import current_feedback
from recommender.usecases.readers import Reader
from recommender.usecases.workspace import Workspace


def uploaded(workspace: Workspace, reader: Reader) -> list[SourceRow]:
    with workspace.store.read() as db:
        return library.uploads(db, reader)


def add(workspace: Workspace, reader: Reader, name: str, data: bytes) -> tuple[int, list[str]]:
    """Like every paper in the file; gives their number, and warnings."""
    checked = library.upload(workspace, reader, name, data)
    warnings = [*checked.warnings, *current_feedback(workspace, reader).warnings]
    return FilePosition.of(checked.source).papers, list(dict.fromkeys(warnings))


def remove(workspace: Workspace, reader: Reader, source: int) -> str | None:
    """Withdraw an upload's likes; gives its name, or `None` if the reader has no such upload."""
    with workspace.store.write() as db:
        row = next((row for row in library.uploads(db, reader) if row.id == source), None)
        if row is None:
            return None
        listings.remove_source(db, row.id)
    library.sync_library(workspace, reader, fetch=False)
    return row.label
