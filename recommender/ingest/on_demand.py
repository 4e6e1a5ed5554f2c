"""Refreshing sources while a person waits: a profile's own, or those given with `--from`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from recommender.errors import FormatError, SourceError, UsageError
from recommender.files import expanded
from recommender.ingest.files import store_data
from recommender.ingest.refresh import refresh
from recommender.ingest.sources import SourceState, walk
from recommender.profile.sources import FileSource, LiveSource, ProceedingsSource, proceedings_named
from recommender.store import listings
from recommender.workspace import Workspace

if TYPE_CHECKING:
    from recommender.sources import Http

Given = str | Path
"""A file, folder or glob, a URL, proceedings by name, or `-` for standard input."""


def refresh_all(
    workspace: Workspace, reader: int, wanted: Sequence[Given | LiveSource | FileSource]
) -> tuple[list[SourceState], list[str]]:
    """The sources that can be used, and warnings. One that fails does not stop the rest."""
    sources, warnings = [], []
    live = [one for one in wanted if isinstance(one, LiveSource)]
    http = workspace.http.sharing() if live else None  # an archive's categories share a harvest
    for one in wanted:
        try:
            for state in _refreshed(workspace, reader, one, http):
                if isinstance(one, Given) and state.is_file and state.row.error:
                    warnings.append(state.row.error)  # its last good version is not what was meant
                else:
                    sources.append(state)
                    warnings += state.warnings
        except (FormatError, SourceError, UsageError) as error:
            warnings.append(str(error))
    if http:
        from recommender.ingest.past import fill_background

        fill_background(workspace, http, walk(live, workspace.settings))
    return sources, warnings


def _entry(
    workspace: Workspace, reader: int, entry: LiveSource | FileSource, http: "Http | None" = None
) -> Iterator[SourceState]:
    origins = walk([entry], workspace.settings)
    if isinstance(entry, FileSource) and not origins:
        raise FormatError(f"There is no file in {entry.file}. Put one there, or correct the path.")
    for origin in origins:
        state = refresh(workspace, origin, reader, http=http)
        is_empty = state.row.succeeded_at and not (state.row.error or state.row.position)
        if is_empty and (unpublished := getattr(origin, "unpublished", "")):
            raise SourceError(unpublished)
        yield state


def _refreshed(
    workspace: Workspace, reader: int, given: Given | LiveSource | FileSource, http: "Http | None"
) -> Iterable[SourceState]:
    if not isinstance(given, Given):
        return _entry(workspace, reader, given, http)
    if given == "":
        raise UsageError("--from is empty. Give it a file or a URL.")
    if given == "-":
        data = sys.stdin.buffer.read() if sys.stdin else b""
        return [store_data(workspace, reader, "input:-", "standard input", data)]
    if isinstance(given, str) and given.lower().startswith(("http://", "https://")):
        return [_download(workspace, reader, given)]
    if isinstance(given, str) and (name := proceedings_named(given)) and not Path(given).exists():
        return _entry(workspace, reader, ProceedingsSource(proceedings=(name,)))
    return _entry(workspace, reader, FileSource.model_construct(file=expanded(given)))


def _download(workspace: Workspace, reader: int, url: str) -> SourceState:
    """Store the feed or file of papers that is at an address, as the reader's own."""
    from recommender.sources.feed import FollowedFeed, download

    source = FollowedFeed(url, workspace.settings)
    key = f"input:{source.key}"
    if not workspace.settings.offline:
        with workspace.progress(f"Fetching {source.label}", 0):
            data = download(url, workspace.http)
        return store_data(workspace, reader, key, source.label, data)
    with workspace.store.read() as db:
        if row := listings.find_source(db, reader, key):
            return SourceState(row)
    raise SourceError(f"{source.label} has never been fetched. Run once without --offline.")
