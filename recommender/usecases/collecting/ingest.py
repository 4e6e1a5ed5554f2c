"""From a live source into the store."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from recommender.errors import SourceError
from recommender.paths import printable
from recommender.secrets import redact
from recommender.store import listings
from recommender.store.intake import Intake
from recommender.store.tables import PUBLIC, SourceRow
from recommender.usecases.workspace import Workspace

if TYPE_CHECKING:
    from recommender.sources import Batch, Source

FIRST_RETRY = timedelta(minutes=5)
SLOWEST_RETRY = timedelta(hours=2)


@dataclass(frozen=True, slots=True)
class Checked:
    """A source after it was brought up to date, or after the attempt."""

    source: SourceRow
    warnings: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return bool(self.source.error)


def owner_of(source: "Source", reader: int) -> int:
    return reader if source.private else PUBLIC


def is_feed(key: str) -> bool:
    """Anyone can publish a feed, so its text and dates are trusted less than a service's."""
    return key.startswith("feed:")


def source_row(workspace: Workspace, owner: int, key: str, label: str) -> SourceRow:
    with workspace.store.read() as db:
        if row := listings.find_source(db, owner, key):
            return row
    with workspace.store.write() as db:
        return listings.source_for(db, owner, key, label)


def refresh(
    workspace: Workspace, source: "Source", reader: int, *, insist: bool = True, force: bool = False
) -> Checked:
    """Fetch a source if it is stale, or by `force`. A failure is recorded, not raised.

    To `insist` is to retry a failed source before its back-off is over.
    """
    now = workspace.clock()
    row = source_row(workspace, owner_of(source, reader), source.key, source.label)
    warnings: list[str] = []
    if not workspace.settings.offline and _is_due(row, source, now, insist, force):
        failure = None
        try:
            with workspace.progress(f"Fetching {source.label}", 0) as advance:
                for batch in source.fetch(workspace.http, row.position, now):
                    _store(workspace, row, batch)
                    warnings += batch.warnings
                    advance(len(batch.papers))
        except SourceError as error:
            failure = error
        with workspace.store.write() as db:
            row = listings.source_for(db, row.owner, row.key, row.label)
            record_outcome(row, now, failure)
    if row.error:
        warnings.append(row.error if row.label in row.error else f"{row.label}: {row.error}")
    elif not row.succeeded_at:
        warnings.append(f"{row.label} has never been fetched. Run once without --offline.")
    return Checked(row, warnings)


def record_outcome(row: SourceRow, now: datetime, failure: Exception | None) -> None:
    if failure is None:
        row.succeeded_at, row.error, row.failures = now, "", 0
        row.failing_since, row.retry_at, row.throttled = None, None, False
        return
    asked = failure.retry_after if isinstance(failure, SourceError) else None
    row.retry_at = now + (asked or min(FIRST_RETRY * 2 ** min(row.failures, 10), SLOWEST_RETRY))
    row.error, row.failures, row.throttled = (
        printable(redact(str(failure))),
        row.failures + 1,
        bool(asked),
    )
    row.failing_since = row.failing_since or now


def _is_due(row: SourceRow, source: "Source", now: datetime, insist: bool, force: bool) -> bool:
    if row.retry_at:
        return now >= row.retry_at or (insist and not row.throttled)
    # A success in the future means that the clock was set back.
    return force or not row.succeeded_at or not now - source.interval < row.succeeded_at <= now


def _store(workspace: Workspace, source: SourceRow, batch: "Batch") -> None:
    """The position advances in the transaction that stores the papers."""
    with workspace.store.write() as db:
        now = workspace.clock()
        row = listings.source_for(db, source.owner, source.key, source.label)
        intake = Intake(db, row.owner, now, row.id, revise=not is_feed(row.key))
        if row.owner == PUBLIC:
            listings.add(db, row, batch.papers, intake.add(batch.papers), now)
        else:
            touched = {*batch.removed, *(paper.entry_key for paper in batch.papers)}
            listings.replace(intake, batch.papers, None if batch.complete else touched)
        intake.update_known(batch.updates)
        row.position = batch.position
