"""Which history in the store is a profile's, also after its name or its file has changed."""

import os
from datetime import datetime
from pathlib import Path

from recommender.errors import ProfileError
from recommender.paper import short_hash
from recommender.profile import Profile, load_profile, profile_files
from recommender.profile.libraries import LibraryFile
from recommender.store import readers
from recommender.store.database import Session
from recommender.store.tables import ReaderRow

_EMAIL = "email:"


def path_of(profile: Profile) -> str:
    return str(profile.path.resolve()) if profile.path else ""


def name_in(file: Path) -> str | None:
    """The name of the profile in this file; `None` if it cannot be read."""
    try:
        return load_profile(file).name
    except ProfileError:
        return None


def traits_of(profile: Profile) -> list[str]:
    """Hashes of what tells this profile from other people's: its address, likes and members."""
    if not profile.path:
        return []
    likes = [*profile.liked, *(like for one in profile.interests.values() for like in one.liked)]
    said = [*(like.model_dump_json() for like in likes), *profile.members, profile.about]
    # A library's whole path changes with a move of its folder, and from clone to clone.
    said += [like.file.name for like in likes if isinstance(like, LibraryFile)]
    email = [_EMAIL + short_hash(profile.email.lower(), length=8)] if profile.email else []
    return sorted({*email, *(short_hash(one, length=8) for one in said if one)})


def bind(db: Session, profile: Profile, now: datetime) -> ReaderRow:
    """Tie the profile to the history of its name, to that of its former name, or to a new one."""
    path, name = path_of(profile), profile.name
    row = readers.find(db, name) or _former(db, profile) or readers.create(db, name, path, now)
    if row.path and row.path != path and _still_claims(Path(row.path), row.name):
        raise ProfileError(name_is_taken(path or "This profile", name, row.path))
    row.name, row.path, row.traits = name, path, traits_of(profile)
    return row


def name_is_taken(path: Path | str, name: str, owner: Path | str) -> str:
    return (
        f"{path}: the name {name!r} and its history belong to {owner}. "
        "Give this profile a `name:` of its own, or remove the other file."
    )


def _still_claims(file: Path, name: str) -> bool:
    # One that is half-edited has not given its name up.
    return os.path.isfile(file) and name_in(file) in (name, None)  # noqa: PTH113 (never raises)


def _former(db: Session, profile: Profile) -> ReaderRow | None:
    """The history that is certainly this profile's. Raises `ProfileError` if one only may be."""
    if not profile.path:
        return None
    path, traits, paths = path_of(profile), set(traits_of(profile)), readers.paths(db)
    left = (key for key, old in paths.items() if old == path or not os.path.isfile(old))  # noqa: PTH113
    rows = [
        row
        for row in (readers.get(db, key) for key in left)
        if row.path == path or _may_have_moved(row, Path(path), traits, len(paths) == 1)
    ]
    if len(certain := [row for row in rows if _is_certain(row, path, traits)]) == 1:
        return certain[0]
    if rows:
        old, new = rows[-1].name, profile.name
        raise ProfileError(
            f"{path}: {new!r} has no history, and may be {old!r} under a new name. To go on with "
            f"that history, write `name: {old}` in this file, or run `recommend-daemon member "
            f"rename '{old}' '{new}'`. To erase it and start anew, run `recommend-daemon member "
            f"remove '{old}'`."
        )
    return None


def _may_have_moved(row: ReaderRow, file: Path, traits: set[str], is_only_reader: bool) -> bool:
    """Whether a history whose file is gone may be that of this file."""
    if not row.traits:
        return is_only_reader and bool(row.path) and Path(row.path).parent == file.parent
    if traits.isdisjoint(row.traits) or _has_other_email(row, traits):
        return False
    # A state folder keeps no paths, so there the file may merely not have been read yet.
    return row.name not in map(name_in, profile_files(file.parent))


def _is_certain(row: ReaderRow, path: str, traits: set[str]) -> bool:
    """Whether it is the same file with any trait in common, or another file with all of them."""
    if row.path != path:
        return bool(traits) and traits == set(row.traits)
    return not (row.traits and traits.isdisjoint(row.traits)) and not _has_other_email(row, traits)


def _has_other_email(row: ReaderRow, traits: set[str]) -> bool:
    return sum(trait.startswith(_EMAIL) for trait in traits.union(row.traits)) > 1
