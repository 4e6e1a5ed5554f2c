"""Papers on their way into the store: from services, from files, and by lookup."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from recommender.clock import back_off
from recommender.errors import FormatError, PdfError, SourceError
from recommender.files import is_maildir, printable, status_of
from recommender.paper import Paper
from recommender.secrets import redact
from recommender.store import listings, papers
from recommender.store import papers as stored_papers
from recommender.store.deduplication import Deduplicator
from recommender.store.listings import FilePosition
from recommender.store.tables import PUBLIC, SourceRow
from recommender.text import fold
from recommender.workspace import Workspace

if TYPE_CHECKING:
    from recommender.formats import Reading
    from recommender.sources import Batch, Http, Source

FIRST_RETRY = timedelta(minutes=5)
SLOWEST_RETRY = timedelta(hours=2)
LONGEST_THROTTLE = timedelta(days=1)
ALERTS = "input:alerts"
"""The key of the Google Scholar alerts that a reader has uploaded."""
MOST_LOSSES = 5
"""How many of one fetch's warnings about lost papers a digest repeats."""


@dataclass(frozen=True, slots=True)
class Refreshed:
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


def refresh(workspace: Workspace, source: "Source", reader: int) -> Refreshed:
    """`fetch_if_due` for a person who waits. A failure is the last of the warnings."""
    refreshed = fetch_if_due(workspace, workspace.http, source, reader, insist=True)
    row = refreshed.source
    if not row.error:
        return refreshed
    failure = row.error if row.label in row.error else f"{row.label}: {row.error}"
    return Refreshed(row, [*refreshed.warnings, failure])


def fetch_if_due(
    workspace: Workspace,
    http: "Http",
    source: "Source",
    reader: int,
    *,
    insist: bool,
    force: bool = False,
) -> Refreshed:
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
    return Refreshed(row, [*losses, *warnings])


def record_outcome(row: SourceRow, now: datetime, failure: Exception | None) -> None:
    if row.loss_at and row.loss_at > now + LONGEST_THROTTLE:  # noted by a clock that was ahead
        row.loss_at = now
    if failure is None:
        row.succeeded_at, row.error, row.failures = now, "", 0
        row.failing_since, row.retry_at, row.throttled = None, None, False
        return
    asked = failure.retry_after if isinstance(failure, SourceError) else None
    row.retry_at = now + (asked or back_off(row.failures, FIRST_RETRY, SLOWEST_RETRY))
    row.error, row.failures, row.throttled = (
        printable(redact(str(failure))),
        row.failures + 1,
        bool(asked),
    )
    row.failing_since = min(row.failing_since or now, now)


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
    """One transaction stores the papers, the position and the fetch's losses so far."""
    with workspace.store.write() as db:
        now = workspace.clock()
        row = listings.source_for(db, source.owner, source.key, source.label)
        feed = is_feed(row.key)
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


def file_key(path: Path) -> str:
    return f"file:{printable(path.absolute())}"


def refresh_file(workspace: Workspace, reader: int, path: Path) -> Refreshed:
    """A file that can no longer be read keeps its last good version, and counts as failed."""
    from recommender import formats

    row = source_row(workspace, reader, file_key(path), printable(path.name))
    signature, before = _signature(path, formats.VERSION), FilePosition.of(row)
    if signature and signature == before.signature and not row.error:
        return Refreshed(row, before.warnings)
    if signature and signature == before.refused:
        return Refreshed(row, [row.error])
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
        return Refreshed(row, [row.error])
    return _store_reading(workspace, row, reading, signature, printable(path))


def store_data(workspace: Workspace, reader: int, key: str, name: str, data: bytes) -> Refreshed:
    """Store what came without a file of its own: standard input, a download or an upload."""
    from recommender import formats

    reading = formats.read(data, name)
    return _store_reading(
        workspace, source_row(workspace, reader, key, name), reading, zlib.crc32(data), name
    )


def add_alerts(workspace: Workspace, reader: int, found: list[Paper]) -> None:
    with workspace.store.write() as db:
        now, row = workspace.clock(), listings.source_for(db, reader, ALERTS, "Uploaded alerts")
        listings.add(db, row, found, Deduplicator(db, reader, now, row.id).add(found), now)
        record_outcome(row, now, None)
    complete(workspace, found)


def last_good_warnings(checked: Refreshed) -> list[str]:
    """The warnings of a file whose stored version is used even if it failed."""
    if not checked.failed or not checked.source.succeeded_at:
        return checked.warnings
    count = FilePosition.of(checked.source).papers
    return [f"{checked.source.error} Its last good version ({count} papers) is used meanwhile."]


def _store_reading(
    workspace: Workspace,
    source: SourceRow,
    reading: "Reading",
    signature: list[int] | int | None,
    name: str,
) -> Refreshed:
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
    return Refreshed(row, warnings)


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
        status = status_of(path)
    except OSError:
        return None
    stamps = [parser_version, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return stamps if path.is_file() or is_maildir(path) else None  # a pipe's status says nothing


ASK_AGAIN = timedelta(days=30)  # services gain abstracts with time


@dataclass(frozen=True, slots=True)
class Completion:
    changed: bool = False
    """Stored papers gained text, so those in hand are out of date."""
    warnings: list[str] = field(default_factory=list)
    pending: bool = False
    """Some papers could not be asked about, and will be later."""


def complete(workspace: Workspace, papers: Iterable[Paper]) -> Completion:
    """Look up those without an abstract. A reader's copy then takes it from the public one."""
    wanting = (paper for paper in papers if not paper.abstract or paper.has_snippet)
    return look_up_once(workspace, {name for paper in wanting for name in paper.identifiers})


def look_up_once(
    workspace: Workspace, identifiers: Iterable[str], seconds: float | None = None
) -> Completion:
    """Ask for those that were not asked for lately. `seconds` replaces the usual time limit."""
    wanted = set(identifiers)
    if wanted:
        with workspace.store.read() as db:
            wanted -= stored_papers.looked_up(db, wanted, workspace.clock() - ASK_AGAIN)
    if not wanted:
        return Completion()
    if workspace.settings.offline:
        return Completion(
            warnings=[_pending(sorted(wanted), "a run without --offline")], pending=True
        )
    from recommender.sources import look_up

    with workspace.progress("Looking up abstracts", 0):
        answer = look_up(sorted(wanted), workspace.http, seconds=seconds)
    found = [
        replace(paper, identifiers=tuple(dict.fromkeys((*paper.identifiers, asked))))
        for asked, paper in answer.found.items()
    ]
    with workspace.store.write() as db:
        Deduplicator(db, PUBLIC, workspace.clock()).add(found)
        settled = {*answer.found, *answer.missing} - set(answer.pending)
        stored_papers.record_lookups(db, sorted(settled), workspace.clock())
    pending = [_pending(answer.pending, "the next run")] if answer.pending else []
    return Completion(bool(found), [*answer.warnings, *pending], bool(answer.pending))


def some_of(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _pending(identifiers: list[str], until: str) -> str:
    return (
        f"The lookup of {some_of(identifiers)} is pending until {until}. "
        "Meanwhile a paper counts by its title, if it has one."
    )
