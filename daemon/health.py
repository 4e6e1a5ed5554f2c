"""How the daemon fares, and why a reader has heard nothing. It only reads the store."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from daemon import due, explanations
from daemon.following import Followed, files_of, followed, live_sources, remote_libraries
from daemon.jobs.round import channels_for, is_newcomer
from daemon.roster import Roster, name_is_taken, no_profile_in
from recommender.channels import channels_of
from recommender.digest.wording import count
from recommender.profile import Profile
from recommender.store import operation, outbox, progress, readers
from recommender.store.outbox import Waiting
from recommender.store.progress import Progress
from recommender.store.tables import PUBLIC, ChannelRow, HeartbeatRow, ReaderRow
from recommender.usecases.reader import overrides
from recommender.usecases.reader.readers import Reader
from recommender.usecases.workspace import Workspace

STOPPED_AFTER = timedelta(hours=1)
"""Or twice the usual time between cycles, if that is longer."""
ABANDONED_AFTER = timedelta(days=14)
"""What waits for a removed channel stays listed after this, but is no longer a problem."""

State = Literal[
    "ok",
    "new",
    "paused",
    "no channel",
    "no likes",
    "wrong profile",
    "channel failing",
    "source failing",
    "nothing announced",
    "nothing good enough",
]


@dataclass(frozen=True, slots=True)
class PartHealth:
    """A source or a channel."""

    name: str
    ok: bool
    summary: str
    since: datetime | None = None
    """When it began to fail; or else when it last worked."""
    waiting: int = 0
    """Messages."""


@dataclass(frozen=True, slots=True)
class ReaderHealth:
    name: str
    paused: bool
    next_digest: datetime | None
    last_digest: datetime | None
    state: State
    summary: str
    sources: list[PartHealth]
    channels: list[PartHealth]


@dataclass(frozen=True, slots=True)
class Health:
    healthy: bool
    problems: list[str]
    last_cycle: datetime | None
    readers: list[ReaderHealth]


def health(workspace: Workspace, roster: Roster) -> Health:
    roster.consult(workspace.store)
    records = _Records(workspace)
    with workspace.store.read() as db:
        heartbeat = operation.heartbeat(db)
        rows = {row.name: row for row in readers.everyone(db)}
    found = [
        records.health_of(row.id, overrides.applied(overrides.standing(row.overrides, one), one))
        if (row := rows.get(one.name))
        else records.health_of(-1, one)
        for one in roster.profiles
    ]
    problems = [
        *_of_daemon(heartbeat, workspace.clock()),
        *roster.problems,
        *([] if roster.profiles or roster.problems else [no_profile_in(roster.path)]),
        *_named_elsewhere(roster.profiles, rows),
        *(problem for reader in found for problem in _of_reader(reader)),
    ]
    last_cycle = heartbeat.beat_at if heartbeat else None
    return Health(not problems, list(dict.fromkeys(problems)), last_cycle, found)


def reader_health(workspace: Workspace, reader: Reader) -> ReaderHealth:
    return _Records(workspace, reader.id).health_of(reader.id, reader.profile)


def source_part(source: Followed, profile: Profile, state: Progress, now: datetime) -> PartHealth:
    row, zone = source.state, profile.digest.zone
    if row.error:
        return PartHealth(row.label, False, explanations.of_failure(row, zone), row.failing_since)
    if row.truncated:
        return PartHealth(row.label, False, explanations.of_half_written(row), row.succeeded_at)
    if source.silent_since(state.started_at, now):
        summary = explanations.of_long_silence(row, zone)
    elif row.succeeded_at:
        newest = explanations.day_of(row.latest, zone) if row.latest else ""
        summary = f"Last read on {explanations.time_of(row.succeeded_at, zone)}. " + (
            f"Its newest paper came on {newest}." if newest else "It has listed no paper yet."
        )
    else:
        summary = "Not read yet."
    return PartHealth(row.label, True, summary, row.succeeded_at)


def channel_parts(
    profile: Profile,
    waiting: Mapping[str, Sequence[Waiting]],
    rows: Mapping[str, ChannelRow],
    now: datetime,
) -> Iterator[PartHealth]:
    """The profile's channels, and then those that were removed while messages waited."""
    zone, names = profile.digest.zone, channels_of(profile)
    for name in names:
        row, size = rows.get(name), len(waiting.get(name, ()))
        if row and row.error and row.failing_since:
            since = explanations.day_of(row.failing_since, zone)
            summary = f"It has failed since {since}, with {count(size, 'message')} waiting. "
            yield PartHealth(name, profile.paused, summary + row.error, row.failing_since, size)
        elif row and row.succeeded_at:
            summary = f"Last sent on {explanations.time_of(row.succeeded_at, zone)}."
            yield PartHealth(name, True, summary, row.succeeded_at, size)
        else:
            yield PartHealth(name, True, "Nothing has been sent yet.", None, size)
    for name in sorted(waiting.keys() - names.keys()):
        newest, size = waiting[name][-1].message.created_at, len(waiting[name])
        summary = (
            f"It left the profile with {count(size, 'message')} waiting. Give a channel this name "
            "to have them sent; the web inbox shows them too."
        )
        yield PartHealth(name, now - newest > ABANDONED_AFTER, summary, newest, size)


def model_part(heartbeat: HeartbeatRow | None) -> PartHealth | None:
    """If it fails."""
    if heartbeat is None or not heartbeat.model_error:
        return None
    return PartHealth("model", False, heartbeat.model_error, heartbeat.model_failing_since)


class _Records:
    """All that the store says of one reader or of everyone, read in a few queries."""

    def __init__(self, workspace: Workspace, reader: int | None = None) -> None:
        self._settings, self._now = workspace.settings, workspace.clock()
        with workspace.store.read() as db:
            self._survey = operation.survey(db, self._now, (PUBLIC, reader) if reader else None)
            self._progress = progress.of_readers(db, reader)
            self._waiting, self._channels = outbox.waiting(db, reader), outbox.channels(db, reader)

    def health_of(self, reader: int, profile: Profile) -> ReaderHealth:
        now = self._now
        state = self._progress.get(reader) or Progress(started_at=now)
        live = live_sources(profile, self._settings) + remote_libraries(profile, self._settings)
        sources = [
            source_part(source, profile, state, now)
            for source in followed(reader, live, files_of(profile), self._survey)
        ]
        waiting, rows = self._waiting.get(reader, {}), self._channels.get(reader, {})
        channels = list(channel_parts(profile, waiting, rows, now))
        has_digests = channels_for(profile, "digest") and not profile.paused
        return ReaderHealth(
            profile.name,
            profile.paused,
            due.next_digest(profile.digest, state, now) if has_digests else None,
            state.last_digest,
            *_verdict(profile, state, sources, channels),
            sources,
            channels,
        )


def _verdict(
    profile: Profile, state: Progress, sources: list[PartHealth], channels: list[PartHealth]
) -> tuple[State, str]:
    zone = profile.digest.zone
    if profile.paused:
        return "paused", "Messages are paused. The first digest afterwards catches up."
    if state.problem and is_newcomer(profile):
        return "no likes", "Digests begin once there is a like, or a sentence under Teach."
    if state.problem or state.error:
        return "wrong profile", state.problem or state.error
    if broken := next((part for part in channels if not part.ok), None):
        return "channel failing", f"The channel {broken.name}: {broken.summary}"
    if broken := next((part for part in sources if not part.ok), None):
        return "source failing", broken.summary
    if not channels_for(profile, "digest"):
        return "no channel", "No channel takes digests, so none is written. Add `channels:`."
    if silence := state.silence:
        summary = explanations.of_silence(silence, zone)
        return "nothing good enough" if silence.scored else "nothing announced", summary
    if state.last_digest:
        return "ok", f"The last digest was on {explanations.time_of(state.last_digest, zone)}."
    return "new", "No digest has been sent yet."


def _of_daemon(heartbeat: HeartbeatRow | None, now: datetime) -> Iterator[str]:
    remedy = "Start `recommend-daemon run`, or check what should call `recommend-daemon once`."
    if heartbeat is None:
        yield f"The daemon has not run yet. {remedy}"
        return
    usual = timedelta(seconds=max(heartbeat.gaps, default=0))
    if now - heartbeat.beat_at > max(STOPPED_AFTER, 2 * usual):
        since = explanations.time_of(heartbeat.beat_at, UTC)
        yield f"The daemon has not run since {since}. {remedy}"
    yield from filter(None, (heartbeat.model_error, heartbeat.operator_error))


def _named_elsewhere(profiles: Sequence[Profile], rows: Mapping[str, ReaderRow]) -> Iterator[str]:
    """A file outside the roster may have been used under the same name first."""
    for profile in profiles:
        owner = Path(rows[profile.name].path) if profile.name in rows else None
        if profile.path and owner and owner != profile.path and os.path.isfile(owner):  # noqa: PTH113
            yield name_is_taken(profile.path, profile.name, owner)


def _of_reader(reader: ReaderHealth) -> Iterator[str]:
    if reader.state == "wrong profile":
        yield f"{reader.name}: {reader.summary}"
    yield from (part.summary for part in reader.sources if not part.ok)
    for part in reader.channels:
        if not part.ok:
            yield f"{reader.name}: the channel {part.name}: {part.summary}"
