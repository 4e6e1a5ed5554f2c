"""The profiles that the daemon serves, as their files change, and their last good versions."""

import json
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from daemon.cycle import Cycle, Member, channels_for
from daemon.sources import live_sources, remote_libraries
from recommender.errors import FormatError, ProfileError, UsageError
from recommender.files import Stamp, decode, stamp_of
from recommender.paper import short_hash
from recommender.profile import Profile, load_profile, profile_files
from recommender.profile.loading import SUFFIXES
from recommender.profile.sources import OpmlSource
from recommender.reader.history import name_is_taken
from recommender.reader.readers import Overrides, Reader, open_reader
from recommender.recommend import groups
from recommender.secrets import redact
from recommender.sources import Source
from recommender.store import progress, readers
from recommender.store.database import Store
from recommender.store.progress import Progress
from recommender.store.tables import ReaderRow


def no_profile_in(path: Path) -> str:
    return f"{path} holds no profile. Write one with `recommend init`, or give --profiles."


@dataclass(frozen=True, slots=True)
class _ProfileFile:
    stamps: tuple[Stamp, ...]
    profile: Profile | None
    """The last good version."""
    problem: str = ""


class ProfileSet:
    """The profiles in a file or folder. Threads may share it: its lists are only ever replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.profiles: list[Profile] = []
        self.faults: dict[Path, str] = {}
        """What is wrong, by file."""
        self._files: dict[Path, _ProfileFile] = {}
        self._missing = ""
        self._owners: dict[str, str] = {}
        self._lock = threading.Lock()
        self.reload()

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(self.faults.values()))

    @property
    def problems_or_none_found(self) -> list[str]:
        return self.problems or ([] if self.profiles else [no_profile_in(self.path)])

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
        """Take from the store who owns each name, and a broken file's last good version."""
        if not self.faults:
            return
        with self._lock, store.read() as db:
            self._owners = {row.name: row.path for row in readers.everyone(db)}
            for path, file in self._files.items():
                if file.profile is None and (kept := progress.last_good(db, str(path.resolve()))):
                    profile = _restored(kept, [path, *_defaults_beside(path)])
                    self._files[path] = replace(file, profile=profile)
            self._choose()

    def _read(self, path: Path, stamps: tuple[Stamp, ...]) -> _ProfileFile:
        known = self._files.get(path)
        if known and known.stamps == stamps:
            return known
        try:
            return _ProfileFile(stamps, _load(path))
        except Exception as error:  # even a bug that one file sets off is that file's alone
            problem = str(error) if isinstance(error, UsageError) else f"{path}: {error!r}"
            return _ProfileFile(stamps, known.profile if known else None, redact(problem))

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
        for group in (one for one in chosen if one.members and one.path):
            if problem := groups.unknown_members(group, chosen):
                faults.setdefault(Path(group.path or ""), problem)
        self.profiles, self.faults = [groups.with_sources(one, chosen) for one in chosen], faults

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


@dataclass(frozen=True, slots=True)
class _Known:
    reader: Reader
    overrides: Overrides
    version: str
    live: list[Source]
    libraries: list[Source]


class MemberLoader:
    """Joins each profile with its reader in the store, again whenever either has changed."""

    def __init__(self, profile_set: ProfileSet) -> None:
        self._profile_set = profile_set
        self._known: dict[str, _Known] = {}
        self.faults: dict[str, str] = {}
        """What keeps a profile from being served as it is written, by file."""

    def members(self, cycle: Cycle) -> list[Member]:
        store = cycle.workspace.store
        self._profile_set.reload()
        self._profile_set.consult(store)
        self.faults = {str(path): fault for path, fault in self._profile_set.faults.items()}
        with store.read() as db:
            rows = {row.name: row for row in readers.everyone(db)}
            stored = progress.of_readers(db)
        known = {}
        for profile in self._profile_set.profiles:
            with cycle.isolated(profile.name):
                try:
                    known[profile.name] = self._open(cycle, profile, rows.get(profile.name))
                except ProfileError as error:
                    self.faults[str(profile.path)] = str(error)
        self._known = known
        for fault in self.faults.values():
            cycle.report.wrong_profiles = True
            cycle.complain(fault)
        cycle.readers = {name: one.reader for name, one in known.items()}
        return [_member(cycle, one, stored.get(one.reader.id)) for one in known.values()]

    def _open(self, cycle: Cycle, profile: Profile, row: ReaderRow | None) -> _Known:
        overrides, known = row.overrides if row else {}, self._known.get(profile.name)
        settings = cycle.workspace.settings
        is_known = row and known and known.reader.id == row.id and known.reader.written is profile
        if known and is_known and known.overrides == overrides:
            if any(isinstance(spec, OpmlSource) for spec in profile.sources):  # it may have changed
                return replace(known, live=live_sources(known.reader.profile, settings))
            return known
        reader = open_reader(cycle.workspace, profile)
        changes = {key: dict(change) for key, change in overrides.items()}
        version = short_hash(json.dumps([without_secrets(profile), changes]))
        live = live_sources(reader.profile, settings)
        return _Known(reader, overrides, version, live, remote_libraries(reader.profile, settings))


def _member(cycle: Cycle, known: _Known, stored: Progress | None) -> Member:
    now, profile = cycle.workspace.clock(), known.reader.profile
    state = stored or Progress(started_at=now)
    has_waited = profile.paused or not channels_for(profile, "digest")
    if state.version != known.version and not state.served_at and not has_waited:
        # Someone who adds a channel after a year is new to digests, and is not owed that year.
        state = state.but(started_at=now)
    return Member(known.reader, known.version, known.live, known.libraries, state)


_REFERENCE = re.compile(r"\$\{\s*\w+\s*\}")
_FINGERPRINT = "fingerprint:"
# A password could be guessed from its hash, so logins and most parameters are left out of it.
_GUESSABLE = re.compile(r"(?<=://)[^?]*@|[?&](?!to=)[^&]*")


def without_secrets(profile: Profile) -> dict[str, Any]:
    """A profile as it is kept for restarts. A secret that is written out becomes a fingerprint.

    A file that breaks later nearly always still holds the secret, and the fingerprint finds it.
    """
    content = profile.model_dump(mode="json", exclude_defaults=True)
    _map_secrets(content, lambda text: text if _REFERENCE.fullmatch(text) else _fingerprint(text))
    return content


def _restored(content: dict[str, Any], files: Iterable[Path]) -> Profile | None:
    """A stored profile with its secrets put back; `None` if one is in none of the files."""
    words = {word for file in files for word in _words(file)}

    def secret(stored: str) -> str:
        if not stored.startswith(_FINGERPRINT):
            return stored
        (found,) = (word for word in words if _fingerprint(word) == stored)
        return found

    try:
        _map_secrets(content, secret)
        return Profile.model_validate(content)
    except ValueError:  # also from a profile that this version no longer accepts
        return None


def _map_secrets(content: dict[str, Any], change: Callable[[str], str]) -> None:
    """Replace each value that may hold a secret, in a profile that was dumped as JSON."""
    likes = [*content.get("liked", ()), *content.get("disliked", ())]
    likes += [
        like for one in content.get("interests", {}).values() for like in one.get("liked", ())
    ]
    places = [
        *((channel, "url") for channel in content.get("channels", {}).values()),
        *((source, "feed") for source in content.get("sources", ())),
        *((one.get("zotero", {}), "key") for one in (*likes, *content.get("save_to", ()))),
        *((content.get("summaries") or {}, key) for key in ("url", "key")),
        (content, "replies"),
    ]
    for holder, key in places:
        if holder.get(key) and isinstance(holder[key], str):
            holder[key] = change(holder[key])


def _fingerprint(secret: str) -> str:
    return _FINGERPRINT + short_hash(_GUESSABLE.sub("", secret), length=8)


def _words(file: Path) -> list[str]:
    try:
        text = decode(file.read_bytes(), str(file))
    except (OSError, FormatError):
        return []
    words = re.findall(r"(?:\$\{\w+\}|[^\s\"'{}])+", re.sub(r"(?m)(^|\s)#.*", "", text))
    return [word.rstrip(",]") for word in words]
