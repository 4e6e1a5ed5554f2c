"""Which of the papers that sources have listed are candidates for a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from recommender.errors import RecommenderError, UsageError
from recommender.ingest.lookups import complete, some_of
from recommender.ingest.on_demand import Given, refresh_all
from recommender.ingest.sources import FILES, SourceState, states, walk
from recommender.paper import StoredPaper
from recommender.reader.readers import Reader
from recommender.recommend.pool import Pool, listed_in
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Candidates:
    pool: Pool
    sources: list[SourceState]
    warnings: list[str]
    failed: bool
    """No source could be read just now."""


def stored_pool(workspace: Workspace, reader: Reader) -> Pool:
    """The candidates as the store has them. Nothing is fetched or read anew."""
    return Pool(workspace, reader.id, _listed(workspace, _followed(workspace, reader), None))


def gather(
    workspace: Workspace,
    reader: Reader,
    given: Sequence[Given] = (),
    since: timedelta | None = None,
    *,
    may_fail: bool = False,
) -> Candidates:
    """The candidates of the `given` sources or else the profile's, after refreshing those."""
    if not (wanted := given or reader.profile.sources) and not may_fail:
        raise UsageError(no_sources(reader) + " Or give a file or a feed with --from.")
    read, warnings = refresh_all(workspace, reader.id, wanted)
    sources = read if given or not wanted else _followed(workspace, reader)
    papers = _listed(workspace, sources, since)
    if any(source.is_file for source in read):
        lookup = complete(workspace, (found.paper for found in papers))
        papers = _listed(workspace, sources, since) if lookup.changed else papers
        warnings += lookup.warnings
        if since is not None and (undated := sum(not found.paper.date for found in papers)):
            warnings.append(
                f"{undated} papers have no full date, and count from their first reading."
            )
    if blank := [found.paper.id for found in papers if not found.paper.text]:
        warnings.append(f"Not ranked, for want of a title or an abstract: {some_of(blank)}.")
    failed = all(source.row.error or not source.row.succeeded_at for source in read)
    if failed and not papers and not may_fail:
        raise RecommenderError("\n".join(warnings))
    return Candidates(Pool(workspace, reader.id, papers), sources, warnings, failed)


def no_sources(reader: Reader) -> str:
    return (
        f"{reader.place}: there are no papers to rank. Add `sources:`, such as `- arxiv: [cs.LG]`."
    )


def _followed(workspace: Workspace, reader: Reader) -> list[SourceState]:
    """The profile's sources; for a profile without any, what was ranked with `--from`."""
    with workspace.store.read() as db:
        survey = listings.survey(db, workspace.clock(), (PUBLIC, reader.id))
    if not reader.profile.sources:
        return [SourceState(row) for row, _ in survey.values() if row.key.startswith(FILES)]
    return states(reader.id, walk(reader.profile.sources, workspace.settings), survey)


def _listed(
    workspace: Workspace, sources: Sequence[SourceState], since: timedelta | None
) -> list[StoredPaper]:
    """What the sources listed `since` then; by default, all of a file and a service's last week."""
    now = workspace.clock()
    if since is None:
        return listed_in(workspace, [_last_week(source, now) for source in sources])
    first = (now - since).date()
    papers = listed_in(workspace, [Window(source.row.id, first) for source in sources])
    if not any(source.is_file for source in sources):
        return papers
    # Without a full date, a year may still show that a paper is older.
    return [f for f in papers if f.paper.date or (f.paper.year or first.year) >= first.year]


def _last_week(source: SourceState, now: datetime) -> Window:
    if source.is_whole:
        return Window(source.row.id)
    # Counted from the last fetch, so that there is a list where nothing has been fetched for long.
    start = min(source.row.succeeded_at or now, now) - WEEK
    # A monthly journal's feed dates its items weeks back, and yet they are new to us.
    return Window(source.row.id, start.date(), start if source.is_feed else None)
