"""Bringing the members' sources up to date, each shared one once."""

import re
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from daemon import explanations
from daemon.following import File, files_of, followed
from daemon.jobs.round import Member, Round
from daemon.roster import Stamp, stamp_of
from recommender.errors import SourceError
from recommender.secrets import redact
from recommender.sources import Source
from recommender.store import listings, operation
from recommender.usecases.collecting.files import file_key, refresh_file
from recommender.usecases.collecting.ingest import owner_of, record_outcome, refresh

SETTLE_SECONDS = 1.0
"""A file that changed more recently than this may still be growing."""
_LOSS = re.compile("may have been missed|left out")  # the rest is for the operator


class Ingest:
    def __init__(self) -> None:
        self._stamps: dict[tuple[int, Path], Stamp] = {}

    def run(self, round: Round, members: Sequence[Member]) -> None:
        """Afterwards each member has its `sources`."""
        shared = {
            (owner_of(s, m.reader.id), s.key): s for m in members for s in (*m.live, *m.libraries)
        }
        for (owner, key), source in shared.items():
            with round.alone(source.label, partial(_record, round, owner, key, source.label)):
                _fetch(round, source, owner)
        stamps: dict[tuple[int, Path], Stamp] = {}
        files = [
            [file for file in files_of(m.profile) if self._read(round, m.reader.id, file, stamps)]
            for m in members
        ]
        self._stamps = stamps
        with round.workspace.store.read() as db:
            survey = operation.survey(db, round.workspace.clock())
        for member, own in zip(members, files, strict=True):
            member.sources = followed(member.reader.id, member.live, own, survey)
            member.library_states = followed(member.reader.id, member.libraries, [], survey)
        _report(round, members)

    def _read(
        self, round: Round, reader: int, file: File, stamps: dict[tuple[int, Path], Stamp]
    ) -> bool:
        """Whether the store now has what the file holds."""
        path, stamp = file.path, stamp_of(file.path)
        if self._stamps.get((reader, path)) != stamp or round.send_now:
            if _is_growing(path, stamp):
                round.say(f"{path} is still being written, and will be read when that is done.")
                return False
            with round.alone(path.name, partial(_record, round, reader, file_key(path), path.name)):
                refresh_file(round.workspace, reader, path)
        stamps[reader, path] = stamp
        return True


def _fetch(round: Round, source: Source, owner: int) -> None:
    workspace = round.workspace
    checked = refresh(workspace, source, owner, insist=round.send_now, force=round.send_now)
    warnings = checked.warnings[:-1] if checked.failed else checked.warnings  # see `_report`
    for warning in dict.fromkeys(warnings):
        round.complain(warning)
    if losses := list(filter(_LOSS.search, warnings)):
        with workspace.store.write() as db:
            row = listings.source_for(db, owner, source.key, source.label)
            row.loss, row.loss_at = redact(losses[-1]), workspace.clock()


def _record(round: Round, owner: int, key: str, label: str, cause: str) -> None:
    with round.workspace.store.write() as db:
        row = listings.source_for(db, owner, key, label)
        record_outcome(row, round.workspace.clock(), SourceError(cause))


def _is_growing(path: Path, stamp: Stamp) -> bool:
    age = time.time() - stamp[0] / 1e9 if stamp else SETTLE_SECONDS
    if 0 <= age < SETTLE_SECONDS:
        time.sleep(SETTLE_SECONDS - age)
    return stamp_of(path) != stamp


def _report(round: Round, members: Sequence[Member]) -> None:
    states = {s.state.id: (s.state, m) for m in members for s in m.sources}.values()
    for state, member in states:
        if state.error:
            round.complain(explanations.of_failure(state, member.profile.digest.zone))
    if states and all(state.error for state, _ in states):
        round.report.failed = True
