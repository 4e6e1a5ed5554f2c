"""The profiles that the daemon serves, as their files change."""

import threading
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from daemon import last_good
from recommender.errors import ProfileError, UsageError
from recommender.profile import Profile, load_profile, profile_files
from recommender.profile.files import SUFFIXES
from recommender.secrets import redact
from recommender.store import progress, readers
from recommender.store.database import Store

Stamp = tuple[int, ...]


def stamp_of(path: Path) -> Stamp:
    """It differs whenever the file has changed. The time of that change comes first."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def no_profile_in(path: Path) -> str:
    return f"{path} holds no profile. Write one with `recommend init`, or give --profiles."


def name_is_taken(path: Path, name: str, owner: Path) -> str:
    return (
        f"{path}: the name {name!r} and its history belong to {owner}. "
        "Give this profile a `name:` of its own, or remove the other file."
    )


@dataclass(frozen=True, slots=True)
class _File:
    stamps: tuple[Stamp, ...]
    profile: Profile | None
    """The last good version."""
    problem: str = ""


class Roster:
    """Safe to share between threads. Its lists are replaced, and never changed in place."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.profiles: list[Profile] = []
        self.faults: dict[Path, str] = {}
        """What is wrong, by file."""
        self._files: dict[Path, _File] = {}
        self._missing = ""
        self._owners: dict[str, str] = {}
        self._lock = threading.Lock()
        self.reload()

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(self.faults.values()))

    def reload(self) -> None:
        """Read the files that have changed."""
        with self._lock:
            try:
                paths, missing = profile_files(self.path), ""
            except ProfileError as error:
                paths, missing = [], str(error)
            shared = tuple(map(stamp_of, _defaults_beside(paths[0]))) if paths else ()
            files = {path: self._read(path, (stamp_of(path), *shared)) for path in paths}
            if (files, missing) != (self._files, self._missing):
                self._files, self._missing = files, missing
                self._choose()

    def consult(self, store: Store) -> None:
        """The store knows whose a name is, and what a file said before it broke."""
        if not self.faults:
            return
        with self._lock, store.read() as db:
            self._owners = {row.name: row.path for row in readers.everyone(db)}
            for path, file in self._files.items():
                if file.profile is None and (kept := progress.last_good(db, str(path.resolve()))):
                    profile = last_good.restored(kept, [path, *_defaults_beside(path)])
                    self._files[path] = replace(file, profile=profile)
            self._choose()

    def _read(self, path: Path, stamps: tuple[Stamp, ...]) -> _File:
        known = self._files.get(path)
        if known and known.stamps == stamps:
            return known
        try:
            return _File(stamps, _load(path))
        except Exception as error:  # even a bug that one file sets off is that file's alone
            problem = str(error) if isinstance(error, UsageError) else f"{path}: {error!r}"
            return _File(stamps, known.profile if known else None, redact(problem))

    def _choose(self) -> None:
        faults = {self.path: self._missing} if self._missing else {}
        faults |= {path: file.problem for path, file in self._files.items() if file.problem}
        claims: dict[str, list[tuple[Path, Profile]]] = defaultdict(list)
        for path, file in self._files.items():
            if file.profile:
                claims[file.profile.name].append((path, file.profile))
        serving = {profile.name: profile.path for profile in self.profiles}
        chosen = []
        for name, rivals in claims.items():
            rivals.sort(key=lambda rival: self._precedence(rival, serving.get(name)))
            chosen.append(rivals[0][1])
            for path, _ in rivals[1:]:
                faults[path] = name_is_taken(path, name, rivals[0][0])
        self.profiles, self.faults = chosen, faults

    def _precedence(self, rival: tuple[Path, Profile], serving: Path | None) -> tuple[Any, ...]:
        path, profile = rival
        return (
            str(profile.path) != self._owners.get(profile.name),
            profile.path != serving,
            path.stem != profile.name,
            self._files[path].stamps[0],
        )


def _defaults_beside(path: Path) -> list[Path]:
    return [path.parent / f"_defaults{suffix}" for suffix in SUFFIXES]


def _load(path: Path) -> Profile:
    profile = load_profile(path)
    if not path.stat().st_size:  # as while an editor saves it
        raise ProfileError(f"{path}: the file is empty; write the profile, or delete the file")
    try:
        _ = profile.digest.zone
    except UsageError as error:
        raise ProfileError(f"{path}: {error}") from None
    return profile
