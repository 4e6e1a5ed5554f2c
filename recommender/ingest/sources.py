"""The services and files that a profile's entries stand for, and the state of each in the store."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from recommender.clock import back_off
from recommender.errors import SourceError
from recommender.files import printable
from recommender.profile import expand_paths
from recommender.profile.libraries import LibraryFile, LiveLibrary
from recommender.profile.sources import FileSource, LiveSource
from recommender.secrets import redact
from recommender.settings import Settings
from recommender.store import listings
from recommender.store.listings import FilePosition
from recommender.store.tables import PROCEEDINGS, PUBLIC, SourceRow
from recommender.workspace import Workspace

if TYPE_CHECKING:
    from recommender.sources import Source

FIRST_RETRY = timedelta(minutes=5)
SLOWEST_RETRY = timedelta(hours=2)
LONGEST_THROTTLE = timedelta(days=1)
LONG_SILENCE = timedelta(days=14)
FILES = ("file:", "input:")
"""How the keys of files begin. An input is an upload, a download or standard input."""
ALERTS = "input:alerts"
"""The key of the Google Scholar alerts that a reader has uploaded."""


@dataclass(frozen=True, slots=True)
class File:
    """A file of papers. Like a service's `Source`, it has a key and a label."""

    path: Path
    is_dropped: bool = False
    """It is a list that was found in a folder or by a glob, and not named."""
    private = True

    @property
    def key(self) -> str:
        return f"file:{printable(self.path.absolute())}"

    @property
    def label(self) -> str:
        return printable(self.path.name)


Entry = LiveSource | FileSource | LiveLibrary | LibraryFile
Origin: TypeAlias = "Source | File"


def walk(entries: Iterable[Entry], settings: Settings) -> list[Origin]:
    """Each category, journal, feed or file that these entries of a profile stand for, once."""
    return list({one.key: one for entry in entries for one in _origins(entry, settings)}.values())


def _origins(entry: Entry, settings: Settings) -> Iterable[Origin]:
    if isinstance(entry, FileSource | LibraryFile):
        return (
            File(path, path != entry.file and path.suffix.lower() not in (".eml", ".pdf"))
            for path in expand_paths(entry.file)
        )
    from recommender.sources import sources_for

    return sources_for(entry, settings)


def owner_of(origin: Origin, reader: int) -> int:
    return reader if origin.private else PUBLIC


@dataclass(frozen=True, slots=True)
class SourceState:
    """What the store knows of a source. One that was never read has a row with the id 0."""

    row: SourceRow
    warnings: list[str] = field(default_factory=list)
    """What the last fetch or reading had to say."""
    latest: datetime | None = None
    """When its newest listing was first seen. Only `states` fills in this and the next."""
    is_dropped: bool = False

    @property
    def is_file(self) -> bool:
        return self.row.key.startswith(FILES)

    @property
    def is_feed(self) -> bool:
        """Whether it is a feed, whose text and dates are trusted less than a service's."""
        return self.row.key.startswith("feed:")

    @property
    def is_whole(self) -> bool:
        """Whether it is a file or proceedings, all of which is new to a reader who adds it."""
        return self.is_file or self.row.key.startswith(PROCEEDINGS)

    @property
    def is_truncated(self) -> bool:
        return self.is_file and FilePosition.of(self.row).truncated

    def is_idle(self, started_at: datetime, now: datetime) -> bool:
        """Whether the service answers, and yet has listed nothing for long."""
        lists_papers = not self.is_whole and not self.row.key.startswith(("zotero:", "author:"))
        answers = bool(self.row.succeeded_at) and not self.row.error
        return lists_papers and answers and now - (self.latest or started_at) >= LONG_SILENCE


Survey = Mapping[tuple[int, str], tuple[SourceRow, datetime | None]]


def states(
    reader: int, origins: Iterable[Origin], survey: Survey, *, alerts: bool = True
) -> list[SourceState]:
    """The state of each of a reader's sources, after that of the `alerts` that they uploaded."""

    def state(owner: int, key: str, label: str, is_dropped: bool = False) -> SourceState:
        found = survey.get((owner, key))
        row, latest = found or (SourceRow(id=0, owner=owner, key=key, label=label), None)
        warnings = FilePosition.of(row).warnings if key.startswith(FILES) else []
        return SourceState(row, warnings, latest, is_dropped)

    uploaded = [state(reader, ALERTS, "")] if alerts and (reader, ALERTS) in survey else []
    return uploaded + [
        state(owner_of(one, reader), one.key, one.label, isinstance(one, File) and one.is_dropped)
        for one in origins
    ]


def source_row(workspace: Workspace, owner: int, key: str, label: str) -> SourceRow:
    """The source's row, which is created if it has none."""
    with workspace.store.read() as db:
        if row := listings.find_source(db, owner, key):
            return row
    with workspace.store.write() as db:
        return listings.source_for(db, owner, key, label)


def record_outcome(row: SourceRow, now: datetime, failure: Exception | None) -> None:
    """Note a success, or a failure and when to try again."""
    if row.loss_at and row.loss_at > now + LONGEST_THROTTLE:  # noted by a clock that was ahead
        row.loss_at = now
    if failure is None:
        row.succeeded_at, row.error, row.failures = now, "", 0
        row.failing_since, row.retry_at, row.throttled = None, None, False
        return
    asked = failure.retry_after if isinstance(failure, SourceError) else None
    row.retry_at = now + (asked or back_off(row.failures, FIRST_RETRY, SLOWEST_RETRY))
    row.error, row.throttled = printable(redact(str(failure))), bool(asked)
    row.failures += 1
    row.failing_since = min(row.failing_since or now, now)
