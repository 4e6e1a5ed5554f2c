"""Bringing the members' sources up to date, each shared one once."""

import re
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from daemon import health
from daemon.cycle import Cycle, Member
from daemon.profiles import Stamp, stamp_of
from daemon.sources import File, files_of, followed
from recommender.errors import SourceError
from recommender.secrets import redact
from recommender.sources import Source
from recommender.store import listings
from recommender.usecases.ingest import file_key, owner_of, record_outcome, refresh, refresh_file

SETTLE_SECONDS = 1.0
"""A file that changed more recently than this may still be growing."""
_LOSS = re.compile("may have been missed|left out")  # the rest is for the operator


class Ingest:
    def __init__(self) -> None:
        self._stamps: dict[tuple[int, Path], Stamp] = {}

    def run(self, cycle: Cycle, members: Sequence[Member]) -> None:
        """Afterwards each member has its `sources`."""
        shared = {
            (owner_of(s, m.reader.id), s.key): s for m in members for s in (*m.live, *m.libraries)
        }
        for (owner, key), source in shared.items():
            with cycle.alone(source.label, partial(_record, cycle, owner, key, source.label)):
                _fetch(cycle, source, owner)
        stamps: dict[tuple[int, Path], Stamp] = {}
        files = [
            [file for file in files_of(m.profile) if self._read(cycle, m.reader.id, file, stamps)]
            for m in members
        ]
        self._stamps = stamps
        with cycle.workspace.store.read() as db:
            survey = listings.survey(db, cycle.workspace.clock())
        for member, own in zip(members, files, strict=True):
            member.sources = followed(member.reader.id, member.live, own, survey)
            member.library_states = followed(member.reader.id, member.libraries, [], survey)
        _report(cycle, members)

    def _read(
        self, cycle: Cycle, reader: int, file: File, stamps: dict[tuple[int, Path], Stamp]
    ) -> bool:
        """Whether the store now has what the file holds."""
        path, stamp = file.path, stamp_of(file.path)
        if self._stamps.get((reader, path)) != stamp or cycle.send_now:
            if _is_growing(path, stamp):
                cycle.say(f"{path} is still being written, and will be read when that is done.")
                return False
            with cycle.alone(path.name, partial(_record, cycle, reader, file_key(path), path.name)):
                refresh_file(cycle.workspace, reader, path)
        stamps[reader, path] = stamp
        return True


def _fetch(cycle: Cycle, source: Source, owner: int) -> None:
    workspace = cycle.workspace
    checked = refresh(workspace, source, owner, insist=cycle.send_now, force=cycle.send_now)
    warnings = checked.warnings[:-1] if checked.failed else checked.warnings  # see `_report`
    for warning in dict.fromkeys(warnings):
        cycle.complain(warning)
    if losses := list(filter(_LOSS.search, warnings)):
        with workspace.store.write() as db:
            row = listings.source_for(db, owner, source.key, source.label)
            row.loss, row.loss_at = redact(losses[-1]), workspace.clock()


def _record(cycle: Cycle, owner: int, key: str, label: str, cause: str) -> None:
    with cycle.workspace.store.write() as db:
        row = listings.source_for(db, owner, key, label)
        record_outcome(row, cycle.workspace.clock(), SourceError(cause))


def _is_growing(path: Path, stamp: Stamp) -> bool:
    age = time.time() - stamp[0] / 1e9 if stamp else SETTLE_SECONDS
    if 0 <= age < SETTLE_SECONDS:
        time.sleep(SETTLE_SECONDS - age)
    return stamp_of(path) != stamp


def _report(cycle: Cycle, members: Sequence[Member]) -> None:
    states = {s.state.id: (s.state, m) for m in members for s in m.sources}.values()
    for state, member in states:
        if state.error:
            cycle.complain(health.failure_note(state, member.profile.digest.zone))
    if states and all(state.error for state, _ in states):
        cycle.report.failed = True
