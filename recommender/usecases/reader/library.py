"""What a profile says of papers, turned into statements in the store."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from recommender import identifiers
from recommender.errors import ProfileError
from recommender.paper import Paper, short_hash
from recommender.profile import Profile, expand_paths
from recommender.profile.schema import (
    IdentifiedPaper,
    InlinePaper,
    Library,
    LibraryFile,
    Liked,
    ZoteroLibrary,
)
from recommender.store import listings, readers, rows, statements, succession
from recommender.store.database import Session
from recommender.store.intake import Intake
from recommender.store.listings import Window
from recommender.store.statements import Claim, Stance
from recommender.store.tables import SourceRow
from recommender.text import clean
from recommender.usecases.collecting.files import last_good_warnings, refresh_file, store_data
from recommender.usecases.collecting.ingest import Checked, refresh, source_row
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace

UPLOAD = "upload:"
PRECEDENCE = (Stance.NEUTRAL, Stance.LIKE, Stance.DISLIKE)  # within one profile


@dataclass(frozen=True, slots=True)
class _Shelf:
    """One file or Zotero collection, and what the profile says of its papers."""

    checked: Checked
    library: Library
    claim: Claim


def sync_library(workspace: Workspace, reader: Reader, *, fetch: bool = True) -> list[str]:
    """Bring the reader's statements in line with the profile and its libraries; gives warnings.

    Nothing is written while they are unchanged. Without `fetch`, Zotero is not asked.
    """
    entries = list(_entries(reader.profile))
    shelves = [
        _Shelf(checked, entry, claim)
        for entry, claim in entries
        if isinstance(entry, LibraryFile | ZoteroLibrary)
        for checked in _check(workspace, reader, entry, fetch)
    ]
    with workspace.store.read() as db:
        state = readers.get(db, reader.id).likes_state
        shelves += [
            _Shelf(Checked(row), Library(), Claim(Stance.LIKE)) for row in uploads(db, reader)
        ]
    said = reader.profile.model_dump_json(include={"liked", "disliked", "interests"})
    version = short_hash(said, *(_version(shelf.checked.source) for shelf in shelves))
    if state.get("version") != version:
        with workspace.store.write() as db:
            state = _restate(db, workspace, reader, entries, shelves) | {"version": version}
            readers.get(db, reader.id).likes_state = state
    return [*(line for shelf in shelves for line in shelf.checked.warnings), *state["warnings"]]


def upload(workspace: Workspace, reader: Reader, name: str, data: bytes) -> Checked:
    """Add a library that is no file of the operator's. One of the same name is replaced."""
    return store_data(workspace, reader.id, UPLOAD + name, name, data)


def uploads(db: Session, reader: Reader) -> list[SourceRow]:
    return listings.sources_of(db, reader.id, UPLOAD)


def _entries(profile: Profile) -> Iterator[tuple[Liked, Claim]]:
    yield from ((entry, Claim(Stance.LIKE)) for entry in profile.liked)
    for name, interest in profile.interests.items():
        yield from ((entry, Claim(Stance.LIKE, name)) for entry in interest.liked)
    yield from ((entry, Claim(Stance.DISLIKE)) for entry in profile.disliked)


def _check(
    workspace: Workspace, reader: Reader, library: LibraryFile | ZoteroLibrary, fetch: bool
) -> Iterator[Checked]:
    if isinstance(library, ZoteroLibrary):
        from recommender.sources import sources_for

        for source in sources_for(library, workspace.settings):
            if fetch:
                yield refresh(workspace, source, reader.id)
            else:
                yield Checked(source_row(workspace, reader.id, source.key, source.label))
        return
    paths = expand_paths(library.file)
    if not paths:
        raise ProfileError(f"{reader.place}: no file matches {library.file}. Correct the path.")
    for path in paths:
        checked = refresh_file(workspace, reader.id, path)
        if len(paths) == 1 and not checked.source.succeeded_at:
            raise ProfileError(f"{reader.place}: {checked.source.error}")
        yield Checked(checked.source, last_good_warnings(checked))


def _version(source: SourceRow) -> str:
    return f"{source.id} {source.succeeded_at} {source.position}"


def _restate(
    db: Session,
    workspace: Workspace,
    reader: Reader,
    entries: list[tuple[Liked, Claim]],
    shelves: list[_Shelf],
) -> dict[str, Any]:
    singles = [(e, claim) for e, claim in entries if isinstance(e, IdentifiedPaper | InlinePaper)]
    intake = Intake(db, reader.id, workspace.clock())
    papers = [_paper(entry) for entry, _ in singles]
    keys = succession.add_in_place_of(intake, papers, statements.inline_keys(db, reader.id))
    claims = [(key, claim) for key, (_, claim) in zip(keys, singles, strict=True)]
    warnings = []
    for shelf in shelves:
        listed = listings.listed(db, Window(shelf.checked.source.id))
        claims += [(entry.key, _claim(shelf, entry.paper)) for entry in listed]
        warnings += [
            f"{reader.place}: {criterion} matches no paper of {shelf.checked.source.label}. "
            "Check its spelling with `recommend inspect`."
            for criterion in shelf.library.unmatched([entry.paper for entry in listed])
        ]
    strongest = dict(sorted(claims, key=_weight))
    statements.replace_claims(db, reader.id, strongest, workspace.clock())
    read = len(singles) + sum(_entries_read(db, shelf.checked.source) for shelf in shelves)
    return {"warnings": warnings, "repeats": read - len(set(rows.works(db, strongest).values()))}


def _entries_read(db: Session, source: SourceRow) -> int:
    return int(source.position.get("papers") or listings.count(db, Window(source.id)))


def _claim(shelf: _Shelf, paper: Paper) -> Claim:
    stance = shelf.claim.stance if shelf.library.selects(paper) else Stance.NEUTRAL
    return Claim(stance, shelf.claim.interest, paper.added, paper.given_id)


def _weight(claimed: tuple[int, Claim]) -> Any:
    _, claim = claimed
    return PRECEDENCE.index(claim.stance), bool(claim.interest), bool(claim.added)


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
