"""A profile joined with its history in the store."""

import os
from dataclasses import dataclass
from pathlib import Path

from recommender.errors import ProfileError, UsageError
from recommender.paths import expanded
from recommender.profile import Profile, load_profile, profile_files
from recommender.settings import Settings
from recommender.store import readers
from recommender.store.tables import ReaderRow
from recommender.usecases.reader import overrides
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Reader:
    id: int
    profile: Profile
    """With the settings that were changed in the web inbox."""
    written: Profile
    """As its file has it."""

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def place(self) -> str:
        """How a message points at the profile."""
        return str(self.profile.path or f"The profile {self.name}")


def open_reader(workspace: Workspace, profile: Profile) -> Reader:
    """Find the profile's history, or begin one. Its name is bound to its file."""
    path = str(profile.path.resolve()) if profile.path else ""
    with workspace.store.read() as db:
        row = readers.find(db, profile.name)
    if (
        row is None
        or row.path != path
        or overrides.standing(row.overrides, profile) != row.overrides
    ):
        with workspace.store.write() as db:
            row = readers.find(db, profile.name) or readers.create(
                db, profile.name, path, workspace.clock()
            )
            _bind(row, path)
            row.overrides = overrides.standing(row.overrides, profile)
    return Reader(row.id, overrides.applied(row.overrides, profile), profile)


def change_settings(workspace: Workspace, reader: Reader, changes: dict[str, object]) -> Reader:
    """Set some of `overrides.KEYS` in the store. The profile's file is never rewritten."""
    with workspace.store.write() as db:
        row = readers.get(db, reader.id)
        row.overrides = overrides.changed(row.overrides, reader.written, changes)
    return open_reader(workspace, reader.written)


def find_profile(workspace: Workspace, named: Path | None) -> Profile:
    """Load a file, or the profile of that name, or the default one."""
    settings = workspace.settings
    path = expanded(named or settings.profile or _only_profile(settings))
    if not path.is_file() and path.name == str(path):
        with workspace.store.read() as db:
            known = readers.find(db, path.name)
        folder = settings.profiles_path
        files = [Path(known.path)] if known else []
        for file in [*files, *(profile_files(folder) if folder.exists() else [])]:
            if file.is_file() and path.name in (file.stem, _name_in(file)):
                return load_profile(file)
    return load_profile(path)


def _only_profile(settings: Settings) -> Path:
    folder = settings.profiles_path
    found = profile_files(folder) if folder.exists() else []
    mine = [file for file in found if file.stem == "me"] or found
    if len(mine) == 1:
        return mine[0]
    if found:
        raise UsageError(f"{folder} holds several profiles. Choose one with --profile.")
    raise UsageError(
        f"There is no profile in {folder}. Write one with `recommend init`, name one with "
        "--profile, or try `recommend demo`."
    )


def _bind(row: ReaderRow, path: str) -> None:
    if row.path and row.path != path and _still_claims(Path(row.path), row.name):
        raise ProfileError(
            f"{path or 'This profile'}: the name {row.name!r} and its history belong to "
            f"{row.path}. Give this profile a `name:` of its own, or remove the other file."
        )
    row.path = path


def _still_claims(file: Path, name: str) -> bool:
    # One that is half-edited has not given its name up.
    return os.path.isfile(file) and _name_in(file) in (name, None)  # noqa: PTH113 (never raises)


def _name_in(file: Path) -> str | None:
    try:
        return load_profile(file).name
    except ProfileError:
        return None
