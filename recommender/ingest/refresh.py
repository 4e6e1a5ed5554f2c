"""Bringing sources up to date: a service when it is due, and a file when it has changed."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from recommender.errors import SourceError
from recommender.files import printable
from recommender.ingest.files import refresh_file
from recommender.ingest.sources import (
    LONGEST_THROTTLE,
    SLOWEST_RETRY,
    File,
    Origin,
    SourceState,
    owner_of,
    record_outcome,
    source_row,
)
from recommender.secrets import redact
from recommender.store import listings
from recommender.store.deduplication import Deduplicator
from recommender.store.tables import PUBLIC, SourceRow
from recommender.workspace import Workspace

if TYPE_CHECKING:
    from recommender.sources import Batch, Http, Source

MOST_LOSSES = 5
"""How many of one fetch's warnings about lost papers a digest repeats."""


def refresh(
    workspace: Workspace,
    origin: Origin,
    reader: int,
    force: bool = False,
    http: "Http | None" = None,
) -> SourceState:
    """Bring a source up to date for a person who waits. A failure is the last of the warnings."""
    if isinstance(origin, File):
        return refresh_file(workspace, reader, origin)
    state = fetch_if_due(
        workspace, http or workspace.http, origin, reader, insist=True, force=force
    )
    row = state.row
    if not row.error:
        return state
    failure = row.error if row.label in row.error else f"{row.label}: {row.error}"
    return replace(state, warnings=[*state.warnings, failure])


def fetch_if_due(
    workspace: Workspace,
    http: "Http",
    source: "Source",
    reader: int,
    *,
    insist: bool,
    force: bool = False,
) -> SourceState:
    """Fetch a source if it is stale, or by `force`. A failure is recorded in its row, not raised.

    To `insist` is to retry a failed source before its back-off is over.
    """
    now = workspace.clock()
    row = source_row(workspace, owner_of(source, reader), source.key, source.label)
    losses: list[str] = []
    warnings: list[str] = []
    if not workspace.settings.offline and _is_due(row, source, now, insist, force):
        failure = None
        try:
            with workspace.progress(f"Fetching {source.label}", 0) as advance:
                for batch in source.fetch(http, row.position, now):
                    losses += [loss for loss in batch.losses if loss not in losses]
                    warnings += batch.warnings
                    _store_batch(workspace, row, batch, losses)
                    advance(len(batch.papers))
        except SourceError as error:
            failure = error
        with workspace.store.write() as db:
            row = listings.source_for(db, row.owner, row.key, row.label)
            record_outcome(row, now, failure)
    if not (row.error or row.succeeded_at):
        warnings.append(f"{row.label} has never been fetched. Run once without --offline.")
    return SourceState(row, [*losses, *warnings])


def _is_due(row: SourceRow, source: "Source", now: datetime, insist: bool, force: bool) -> bool:
    if row.retry_at:
        # A longer wait than any that we set was noted by a clock that was ahead.
        longest = LONGEST_THROTTLE + SLOWEST_RETRY if row.throttled else SLOWEST_RETRY
        return not now < row.retry_at <= now + longest or (insist and not row.throttled)
    # A success in the future means that the clock was set back.
    return force or not row.succeeded_at or not now - source.interval < row.succeeded_at <= now


def _store_batch(
    workspace: Workspace, source: SourceRow, batch: "Batch", losses: list[str]
) -> None:
    """Store the papers, the position and the fetch's losses so far, in one transaction."""
    with workspace.store.write() as db:
        now = workspace.clock()
        row = listings.source_for(db, source.owner, source.key, source.label)
        feed = SourceState(row).is_feed
        deduplicator = Deduplicator(db, row.owner, now, row.id, revise=not feed, is_feed=feed)
        if row.owner == PUBLIC:
            listings.add(db, row, batch.papers, deduplicator.add(batch.papers), now)
        else:
            touched = {*batch.removed, *(paper.entry_key for paper in batch.papers)}
            listings.replace(deduplicator, batch.papers, None if batch.complete else touched)
        deduplicator.update_known(batch.updates)
        row.position = batch.position.as_json()
        if batch.losses:
            row.loss, row.loss_at = printable(redact(" ".join(losses[-MOST_LOSSES:]))), now
