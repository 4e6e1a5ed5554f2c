"""Gathering the papers that are to be ranked."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from recommender.errors import FormatError, RecommenderError, SourceError, UsageError
from recommender.files import expanded
from recommender.ingest.refresh import (
    ALERTS,
    Refreshed,
    complete,
    file_key,
    is_feed,
    last_good_warnings,
    owner_of,
    refresh,
    refresh_file,
    some_of,
    store_data,
)
from recommender.profile import expand_paths
from recommender.profile.schema import FileSource, LiveSource
from recommender.profile.sources import ProceedingsSource, proceedings_named
from recommender.reader.readers import Reader
from recommender.recommend.pool import Pool, listed_in
from recommender.store import listings
from recommender.store.listings import Window
from recommender.store.tables import PROCEEDINGS, SourceRow
from recommender.workspace import Workspace

WEEK = timedelta(days=7)
FILES = ("file:", "input:")
Given = str | Path
"""A file, folder or glob, a URL, proceedings by name, or `-` for standard input."""


@dataclass(frozen=True, slots=True)
class Candidates:
    pool: Pool
    sources: list[SourceRow]
    warnings: list[str]
    failed: bool
    """No source could be read just now."""


def gather(
    workspace: Workspace,
    reader: Reader,
    given: Sequence[Given] = (),
    since: timedelta | None = None,
    *,
    may_fail: bool = False,
) -> Candidates:
    """Refresh the `given` sources, or else the profile's. One that fails does not stop the rest."""
    wanted: Sequence[Given | LiveSource | FileSource] = given or reader.profile.sources
    if not wanted:
        raise UsageError(
            f"{reader.place}: there are no papers to rank. Add `sources:`, such as "
            "`- arxiv: [cs.LG]`, or give a file or a feed with --from."
        )
    sources: list[Refreshed] = []
    warnings: list[str] = []
    for spec in wanted:
        try:
            for checked in _check(workspace, reader, spec):
                warnings += checked.warnings
                # A file that was named just now is never replaced by an older version.
                if not (given and checked.failed and _is_file(checked.source)):
                    sources.append(checked)
        except (FormatError, SourceError, UsageError) as error:
            warnings.append(str(error))
    with workspace.store.read() as db:
        uploaded = None if given else listings.find_source(db, reader.id, ALERTS)
    windows = [window_of(uploaded, workspace.clock(), since)] if uploaded else []
    windows += [window_of(checked.source, workspace.clock(), since) for checked in sources]
    papers = listed_in(workspace, windows)
    if has_files := any(_is_file(checked.source) for checked in sources):
        lookup = complete(workspace, (found.paper for found in papers))
        papers = listed_in(workspace, windows) if lookup.changed else papers
        warnings += lookup.warnings
    if blank := [found.paper.id for found in papers if not found.paper.text]:
        warnings.append(f"Not ranked, for want of a title or an abstract: {some_of(blank)}.")
    if since is not None and has_files:
        # Without a full date, a year may still show that a paper is older.
        year = (workspace.clock() - since).year
        papers = [f for f in papers if f.paper.date or (f.paper.year or year) >= year]
        if undated := sum(not found.paper.date for found in papers):
            warnings.append(
                f"{undated} papers have no full date, and count from their first reading."
            )
    failed = all(checked.failed or not checked.source.succeeded_at for checked in sources)
    if failed and not papers and not may_fail:
        raise RecommenderError("\n".join(warnings))
    pool = Pool(workspace, reader.id, papers)
    return Candidates(pool, [checked.source for checked in sources], warnings, failed)


def _check(
    workspace: Workspace, reader: Reader, spec: Given | LiveSource | FileSource
) -> Iterator[Refreshed]:
    if isinstance(spec, FileSource):
        for checked in _files(workspace, reader, spec.file):
            yield Refreshed(checked.source, last_good_warnings(checked))
    elif spec == "":
        raise UsageError("--from is empty. Give it a file or a URL.")
    elif spec == "-":
        data = sys.stdin.buffer.read() if sys.stdin else b""
        yield store_data(workspace, reader.id, "input:-", "standard input", data)
    elif isinstance(spec, str) and spec.lower().startswith(("http://", "https://")):
        yield _download(workspace, reader, spec)
    elif isinstance(spec, ProceedingsSource):
        yield from (_proceedings(workspace, reader, name) for name in spec.proceedings)
    elif isinstance(spec, str) and (name := proceedings_named(spec)) and not Path(spec).exists():
        yield _proceedings(workspace, reader, name)
    elif isinstance(spec, str | Path):
        yield from _files(workspace, reader, expanded(spec))
    else:
        from recommender.sources import sources_for

        for source in sources_for(spec, workspace.settings):
            yield refresh(workspace, source, reader.id)


def _files(workspace: Workspace, reader: Reader, pattern: Path) -> Iterator[Refreshed]:
    paths = expand_paths(pattern)
    if not paths:
        raise FormatError(f"There is no file in {pattern}. Put one there, or correct the path.")
    return (refresh_file(workspace, reader.id, path) for path in paths)


def _proceedings(workspace: Workspace, reader: Reader, name: str) -> Refreshed:
    from recommender.sources.proceedings import Proceedings

    checked = refresh(workspace, source := Proceedings(name), reader.id)
    if checked.source.succeeded_at and not (checked.failed or checked.source.position):
        raise SourceError(source.unpublished)
    return checked


def _download(workspace: Workspace, reader: Reader, url: str) -> Refreshed:
    """The address may hold a feed or any file of papers. What it gives is the reader's own."""
    from recommender.sources import download, feed_source

    source = feed_source(url, workspace.settings)
    key = f"input:{source.key}"
    if not workspace.settings.offline:
        with workspace.progress(f"Fetching {source.label}", 0):
            data = download(url, workspace.http)
        return store_data(workspace, reader.id, key, source.label, data)
    with workspace.store.read() as db:
        if row := listings.find_source(db, reader.id, key):
            return Refreshed(row)
    raise SourceError(f"{source.label} has never been fetched. Run once without --offline.")


def _is_file(source: SourceRow) -> bool:
    return source.key.startswith(FILES)


def window_of(source: SourceRow, now: datetime, since: timedelta | None = None) -> Window:
    if since is not None:
        return Window(source.id, listed_from=(now - since).date())
    if _is_file(source) or source.key.startswith(PROCEEDINGS):
        return Window(source.id)
    # A monthly journal's feed dates its items weeks back, and yet they are new to us.
    return Window(source.id, (now - WEEK).date(), now - WEEK if is_feed(source.key) else None)


def stored_pool(workspace: Workspace, reader: Reader) -> Pool:
    """The latest week of each source, and all of each file. Nothing is fetched or read anew."""
    wanted = [key for spec in reader.profile.sources for key in _keys(workspace, reader, spec)]
    with workspace.store.read() as db:
        rows = [listings.find_source(db, owner, key) for owner, key in wanted]
        rows.append(listings.find_source(db, reader.id, ALERTS))
        if not reader.profile.sources:  # then it is what they ranked with --from
            rows = [row for kind in FILES for row in listings.sources_of(db, reader.id, kind)]
    # Counted from the last fetch, so that the page is not empty where no daemon runs.
    windows = [window_of(row, row.succeeded_at or workspace.clock()) for row in rows if row]
    return Pool(workspace, reader.id, listed_in(workspace, windows))


def _keys(
    workspace: Workspace, reader: Reader, spec: LiveSource | FileSource
) -> list[tuple[int, str]]:
    if isinstance(spec, FileSource):
        return [(reader.id, file_key(path)) for path in expand_paths(spec.file)]
    from recommender.sources import sources_for

    try:
        sources = sources_for(spec, workspace.settings)
    except UsageError:
        return []  # its secret is missing, which the source's health tells
    return [(owner_of(source, reader.id), source.key) for source in sources]
