"""From the roster's profiles to the members of a cycle."""

import json
from dataclasses import dataclass
from typing import Any

from daemon import last_good
from daemon.following import live_sources, remote_libraries
from daemon.jobs.round import Member, Round, channels_for
from daemon.roster import Roster
from recommender.errors import ProfileError
from recommender.paper import short_hash
from recommender.profile import Profile
from recommender.sources import Source
from recommender.store import progress, readers
from recommender.store.progress import Progress
from recommender.store.tables import ReaderRow
from recommender.usecases.reader.readers import Reader, open_reader


@dataclass(frozen=True, slots=True)
class _Known:
    reader: Reader
    overrides: dict[str, Any]
    version: str
    live: list[Source]
    libraries: list[Source]


class Admission:
    """It remembers each reader while neither the file nor the store changes."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._known: dict[str, _Known] = {}
        self.faults: dict[str, str] = {}
        """What keeps a profile from being served as it is written, by file."""

    def members(self, round: Round) -> list[Member]:
        store = round.workspace.store
        self._roster.reload()
        self._roster.consult(store)
        self.faults = {str(path): fault for path, fault in self._roster.faults.items()}
        with store.read() as db:
            rows = {row.name: row for row in readers.everyone(db)}
            stored = progress.of_readers(db)
        known = {}
        for profile in self._roster.profiles:
            with round.alone(profile.name):
                try:
                    known[profile.name] = self._open(round, profile, rows.get(profile.name))
                except ProfileError as error:
                    self.faults[str(profile.path)] = str(error)
        self._known = known
        for fault in self.faults.values():
            round.report.wrong_profiles = True
            round.complain(fault)
        return [_member(round, one, stored.get(one.reader.id)) for one in known.values()]

    def _open(self, round: Round, profile: Profile, row: ReaderRow | None) -> _Known:
        overrides, known = row.overrides if row else {}, self._known.get(profile.name)
        is_known = row and known and known.reader.id == row.id and known.reader.written is profile
        if known and is_known and known.overrides == overrides:
            return known
        reader = open_reader(round.workspace, profile)
        version = short_hash(json.dumps([last_good.without_secrets(profile), overrides]))
        settings = round.workspace.settings
        live, libraries = live_sources(profile, settings), remote_libraries(profile, settings)
        return _Known(reader, overrides, version, live, libraries)


def _member(round: Round, known: _Known, stored: Progress | None) -> Member:
    now, profile = round.workspace.clock(), known.reader.profile
    state = stored or Progress(started_at=now)
    has_waited = profile.paused or not channels_for(profile, "digest")
    if state.version != known.version and not state.served_at and not has_waited:
        # Someone who adds a channel after a year is new to digests, and is not owed that year.
        state = state.but(started_at=now)
    return Member(known.reader, known.version, known.live, known.libraries, state)
