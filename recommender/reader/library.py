"""A reader's library: the papers that their profile names, and the files that they upload."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from recommender import identifiers
from recommender.errors import ProfileError
from recommender.ingest.refresh import refresh
from recommender.ingest.sources import File, SourceState, source_row, walk
from recommender.paper import Paper, StoredPaper, short_hash
from recommender.profile import Profile
from recommender.profile.libraries import Library, LibraryFile, LiveLibrary
from recommender.profile.likes import IdentifiedPaper, InlinePaper, Liked
from recommender.reader.readers import Reader
from recommender.store import deduplication, listings, readers, votes
from recommender.store.database import Session
from recommender.store.deduplication import Deduplicator
from recommender.store.listings import FilePosition, Window
from recommender.store.papers import works
from recommender.store.tables import LibraryState, SourceRow
from recommender.text import clean
from recommender.vote import Origin, Rating, Vote
from recommender.workspace import Workspace

UPLOAD = "upload:"


class _Heading(NamedTuple):
    """Where an entry stands in the profile: under `liked`, `disliked` or an interest."""

    rating: Rating = Rating.LIKE
    interest: str = ""


@dataclass(frozen=True, slots=True)
class _Collection:
    """One file, upload, Zotero collection or list of an author's papers."""

    checked: SourceState
    library: Library
    heading: _Heading


def sync_library(workspace: Workspace, reader: Reader, *, fetch: bool = True) -> list[str]:
    """Bring the reader's stored votes in line with the profile and its libraries; gives warnings.

    Nothing is written while they are unchanged. Without `fetch`, no service is asked.
    """
    entries = list(_entries(reader.profile))
    collections = [
        _Collection(checked, entry, heading)
        for entry, heading in entries
        if isinstance(entry, LibraryFile | LiveLibrary)
        for checked in _check(workspace, reader, entry, fetch)
    ]
    with workspace.store.read() as db:
        state = readers.likes_state(db, reader.id)
        uploads = listings.sources_of(db, reader.id, UPLOAD)
    collections += [_Collection(SourceState(row), Library(), _Heading()) for row in uploads]
    said = reader.profile.model_dump_json(include={"liked", "disliked", "interests"})
    version = short_hash(said, *(_version(one.checked.row) for one in collections))
    if state.version != version:
        with workspace.store.write() as db:
            fresh = _store_votes(db, workspace, reader, entries, collections, version)
            state = fresh.model_copy(update={"told": state.told})
            readers.get(db, reader.id).likes_state = state
    return [*(line for one in collections for line in one.checked.warnings), *state.warnings]


def sync_if_sound(workspace: Workspace, reader: Reader) -> None:
    """As `sync_library` without fetching, but a missing library is no error."""
    with suppress(ProfileError):
        sync_library(workspace, reader, fetch=False)


def untold(
    workspace: Workspace, reader: Reader, warnings: list[str], unknown: list[str]
) -> list[str]:
    """The warnings to show: a fault in an entry once, an unreadable library every time."""
    with workspace.store.read() as db:
        state = readers.likes_state(db, reader.id)
        files = listings.sources_of(db, reader.id, "file:")
    of_entries = {*state.warnings, *unknown}.union(*(FilePosition.of(f).warnings for f in files))
    told = sorted(of_entries.intersection(warnings))
    if told != state.told:
        with workspace.store.write() as db:
            row = readers.get(db, reader.id)
            row.likes_state = row.likes_state.model_copy(update={"told": told})
    return [line for line in warnings if line not in state.told]


def _entries(profile: Profile) -> Iterator[tuple[Liked, _Heading]]:
    yield from ((entry, _Heading()) for entry in profile.liked)
    for name, interest in profile.interests.items():
        yield from ((entry, _Heading(Rating.LIKE, name)) for entry in interest.liked)
    yield from ((entry, _Heading(Rating.DISLIKE)) for entry in profile.disliked)


def _check(
    workspace: Workspace, reader: Reader, library: LibraryFile | LiveLibrary, fetch: bool
) -> Iterator[SourceState]:
    origins, is_file = walk([library], workspace.settings), isinstance(library, LibraryFile)
    if isinstance(library, LibraryFile) and not origins:
        raise ProfileError(f"{reader.place}: no file matches {library.file}. Correct the path.")
    for origin in origins:
        if isinstance(origin, File) and _is_draft(origin.path, library, reader.profile):
            continue
        if fetch or is_file:
            state = refresh(workspace, origin, reader.id)
        else:
            state = SourceState(source_row(workspace, reader.id, origin.key, origin.label))
        if is_file and len(origins) == 1 and not state.row.succeeded_at:
            raise ProfileError(f"{reader.place}: {state.row.error}")
        yield state


def _is_draft(file: Path, library: Library, profile: Profile) -> bool:
    """Whether a file in a liked folder is a watched draft or its PDF, which must not be a like."""
    drafts = (one for path in profile.watch.drafts for one in (path, path.with_suffix(".pdf")))
    is_named = isinstance(library, LibraryFile) and file == library.file
    return not is_named and any(file.resolve() == one.resolve() for one in drafts)


def _version(source: SourceRow) -> str:
    return f"{source.id} {source.succeeded_at} {source.position}"


def _store_votes(
    db: Session,
    workspace: Workspace,
    reader: Reader,
    entries: list[tuple[Liked, _Heading]],
    collections: list[_Collection],
    version: str,
) -> LibraryState:
    now = workspace.clock()
    singles = [(_paper(e), at) for e, at in entries if isinstance(e, IdentifiedPaper | InlinePaper)]
    keys = deduplication.add_in_place_of(
        Deduplicator(db, reader.id, now),
        [paper for paper, _ in singles],
        votes.inline_keys(db, reader.id),
    )
    work_of = works(db, keys)
    named = [
        (StoredPaper(key, work_of[key], paper), heading)
        for key, (paper, heading) in zip(keys, singles, strict=True)
    ]
    warnings, read = [], len(singles)
    uploaded_at: dict[int, datetime] = {}
    for one in collections:
        source, excluded = one.checked.row, one.heading._replace(rating=Rating.NEUTRAL)
        listed = listings.listed(db, Window(source.id))
        named += [(e, one.heading if one.library.selects(e.paper) else excluded) for e in listed]
        if source.key.startswith(UPLOAD):  # one that is restored must not outdate later votes
            uploaded_at |= {entry.key: source.succeeded_at or now for entry in listed}
        read += FilePosition.of(source).papers or len(listed)
        warnings += [
            f"{reader.place}: {criterion} matches no paper of {source.label}. "
            "Check its spelling with `recommend inspect`."
            for criterion in one.library.unmatched([entry.paper for entry in listed])
        ]
    found = (
        Vote(e, rating, Origin.PROFILE, uploaded_at.get(e.key, now), e.paper.added, interest)
        for e, (rating, interest) in named
    )
    by_key = {vote.stored.key: vote for vote in sorted(found, key=lambda vote: vote.precedence)}
    votes.replace_profile_votes(db, reader.id, list(by_key.values()))
    repeats = read - len({stored.work for stored, _ in named})
    return LibraryState(version=version, warnings=warnings, repeats=repeats)


def _paper(entry: IdentifiedPaper | InlinePaper) -> Paper:
    if isinstance(entry, IdentifiedPaper):
        return Paper(identifiers=(entry.id,), url=identifiers.link(entry.id))
    identifier = entry.id or identifiers.parse(entry.url)
    return Paper(
        title=clean(entry.title),
        abstract=clean(entry.abstract),
        authors=entry.authors,
        url=entry.url or (identifiers.link(identifier) if identifier else ""),
        identifiers=(identifier,) if identifier else (),
    )
