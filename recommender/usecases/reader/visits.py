"""A reader and their papers as the store has them now, for pages that may change nothing."""

from recommender.errors import RecommenderError, UsageError
from recommender.profile import Profile, expand_paths
from recommender.profile.schema import FileSource, LiveSource
from recommender.store import access, listings
from recommender.store.rows import StoredPaper
from recommender.store.tables import ReaderRow
from recommender.usecases.collecting.candidates import FILES, gather, window_of
from recommender.usecases.collecting.files import file_key, refresh_file
from recommender.usecases.collecting.ingest import owner_of
from recommender.usecases.reader import overrides
from recommender.usecases.reader.opinions import current_opinions
from recommender.usecases.reader.readers import Reader, open_reader
from recommender.usecases.recommending.pool import Pool, listed_in
from recommender.usecases.workspace import Workspace


def stored_reader(row: ReaderRow, profile: Profile) -> Reader | None:
    """`None` while the name is bound to another file than this profile's."""
    if row.path != (str(profile.path.resolve()) if profile.path else ""):
        return None
    changes = overrides.standing(row.overrides, profile)
    return Reader(row.id, overrides.applied(changes, profile), profile)


def visible_paper(workspace: Workspace, reader: Reader, key: int) -> StoredPaper | None:
    with workspace.store.read() as db:
        return access.paper(db, reader.id, key)


def stored_pool(workspace: Workspace, reader: Reader) -> Pool:
    """The latest week of each source, and all of each file. Nothing is fetched or read anew."""
    wanted = [key for spec in reader.profile.sources for key in _keys(workspace, reader, spec)]
    with workspace.store.read() as db:
        rows = [listings.find_source(db, owner, key) for owner, key in wanted]
        if not reader.profile.sources:  # then it is what they ranked with --from
            rows = [row for kind in FILES for row in listings.sources_of(db, reader.id, kind)]
    # Counted from the last fetch, so that the page is not empty where no daemon runs.
    windows = [window_of(row, row.succeeded_at or workspace.clock()) for row in rows if row]
    return Pool(workspace, reader.id, listed_in(workspace, windows))


def prepare(workspace: Workspace, profile: Profile) -> tuple[Reader, list[str]]:
    """Store what pages need, the likes and the files of papers; gives the reader and warnings."""
    reader = open_reader(workspace, profile)
    warnings = []
    try:
        for spec in profile.sources:
            for path in expand_paths(spec.file) if isinstance(spec, FileSource) else ():
                warnings += refresh_file(workspace, reader.id, path).warnings
        warnings += current_opinions(workspace, reader).warnings
    except RecommenderError as error:
        warnings.append(str(error))
    return reader, warnings


def check_sources(workspace: Workspace, reader: Reader) -> list[str]:
    """Fetch those of the profile's sources and libraries that are stale; gives warnings."""
    warnings = current_opinions(workspace, reader).warnings
    if not reader.profile.sources:
        return warnings
    return [*warnings, *gather(workspace, reader, may_fail=True).warnings]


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
