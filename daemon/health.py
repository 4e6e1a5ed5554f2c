"""How the daemon fares, and why a reader has heard nothing. It only reads the store."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Literal

from daemon import schedule
from daemon.cycle import channels_for, is_newcomer
from daemon.profiles import ProfileSet
from daemon.sources import files_of, live_sources, remote_libraries
from daemon.voting.polling import MAILBOX, REACTIONS
from recommender.ingest.pages import KEY as PAGES
from recommender.ingest.sources import SourceState, states
from recommender.messages.channels import channels_of
from recommender.messages.wording import count
from recommender.profile import Profile
from recommender.profile.saving import by_name
from recommender.reader.feedback import stored_feedback
from recommender.reader.history import name_is_taken
from recommender.reader.readers import Reader, as_changed
from recommender.store import listings, outbox, pages, progress, readers
from recommender.store.database import Session
from recommender.store.outbox import Waiting
from recommender.store.progress import Progress, Silence
from recommender.store.tables import PUBLIC, ChannelRow, HeartbeatRow, ReaderRow, SourceRow
from recommender.vote import Rating
from recommender.workspace import Workspace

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
    daemon_running: bool
    """Without it nothing is fetched or sent, however well the parts last fared."""


@dataclass(frozen=True, slots=True)
class Health:
    healthy: bool
    problems: list[str]
    last_cycle: datetime | None
    readers: list[ReaderHealth]
    extras: list[str]
    """On references and figures, whose failure leaves the daemon healthy."""


def health(workspace: Workspace, profile_set: ProfileSet) -> Health:
    profile_set.consult(workspace.store)
    records = _Records(workspace)
    with workspace.store.read() as db:
        heartbeat = progress.heartbeat(db)
        rows = {row.name: row for row in readers.everyone(db)}
        extras = list(_of_pages(db, workspace.clock()))
    found = []
    for one in profile_set.profiles:
        row = rows.get(one.name)
        found.append(records.health_of(Reader(row.id if row else -1, as_changed(row, one), one)))
    problems = [
        *_of_daemon(heartbeat, workspace.clock()),
        *profile_set.problems_or_none_found,
        *_named_elsewhere(profile_set.profiles, rows),
        *(problem for reader in found for problem in _of_reader(reader)),
    ]
    last_cycle = heartbeat.beat_at if heartbeat else None
    return Health(not problems, list(dict.fromkeys(problems)), last_cycle, found, extras)


def reader_health(workspace: Workspace, reader: Reader) -> ReaderHealth:
    return _Records(workspace, reader.id).health_of(reader)


def source_part(
    source: SourceState, profile: Profile, state: Progress, now: datetime
) -> PartHealth:
    row, zone = source.row, profile.digest.zone
    if row.error:
        return PartHealth(row.label, False, failure_note(row, zone), row.failing_since)
    if source.is_truncated:
        return PartHealth(row.label, False, half_written_note(row), row.succeeded_at)
    if source.is_idle(state.started_at, now):
        summary = idle_source_note(source, zone)
    elif row.succeeded_at:
        newest = day_of(source.latest, zone) if source.latest else ""
        summary = f"Last read on {time_of(row.succeeded_at, zone)}. " + (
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
    """The profile's channels and ways of voting, and removed channels for which messages wait."""
    zone, names = profile.digest.zone, channels_of(profile) | by_name(profile.save_to)
    for name in names:
        row, size = rows.get(name), len(waiting.get(name, ()))
        if row and row.error and row.failing_since:
            since = day_of(row.failing_since, zone)
            summary = f"It has failed since {since}, with {count(size, 'message')} waiting. "
            yield PartHealth(name, profile.paused, summary + row.error, row.failing_since, size)
        elif row and row.succeeded_at:
            summary = f"Last sent on {time_of(row.succeeded_at, zone)}."
            yield PartHealth(name, True, summary, row.succeeded_at, size)
        else:
            yield PartHealth(name, True, "Nothing has been sent yet.", None, size)
    for row in (row for name, row in rows.items() if name.startswith((MAILBOX, REACTIONS))):
        if row.failing_since:
            summary = f"Its votes have waited since {day_of(row.failing_since, zone)}. {row.error}"
            yield PartHealth(row.name, False, summary, row.failing_since)
        elif row.succeeded_at:
            summary = f"Last read on {time_of(row.succeeded_at, zone)}."
            yield PartHealth(row.name, True, summary, row.succeeded_at)
    for name in sorted(waiting.keys() - names.keys()):
        newest, size = waiting[name][-1].message.created_at, len(waiting[name])
        summary = (
            f"It left the profile with {count(size, 'message')} waiting. Give a channel this name "
            "to have them sent; the web inbox shows them too."
        )
        yield PartHealth(name, now - newest > ABANDONED_AFTER, summary, newest, size)


class _Records:
    """All that the store says of one reader or of everyone, read in a few queries."""

    def __init__(self, workspace: Workspace, reader: int | None = None) -> None:
        self._workspace = workspace
        self._settings, self._now = workspace.settings, workspace.clock()
        with workspace.store.read() as db:
            self._survey = listings.survey(db, self._now, (PUBLIC, reader) if reader else None)
            self._is_running = _is_running(progress.heartbeat(db), self._now)
            self._progress = progress.of_readers(db, reader)
            self._waiting, self._channels = outbox.waiting(db, reader), outbox.channels(db, reader)

    def health_of(self, who: Reader) -> ReaderHealth:
        now, reader, profile = self._now, who.id, who.profile
        state = self._progress.get(reader) or Progress(started_at=now)
        if state.problem and self._has_taught(who):
            state = state.but(problem="")
        live = live_sources(profile, self._settings) + remote_libraries(profile, self._settings)
        sources = [
            source_part(source, profile, state, now)
            for source in states(reader, [*live, *files_of(profile, self._settings)], self._survey)
        ]
        waiting, rows = self._waiting.get(reader, {}), self._channels.get(reader, {})
        channels = list(channel_parts(profile, waiting, rows, now))
        has_digests = channels_for(profile, "digest") and not profile.paused
        return ReaderHealth(
            profile.name,
            profile.paused,
            schedule.next_digest(profile.digest, state, now) if has_digests else None,
            state.last_digest,
            *_verdict(profile, state, sources, channels),
            sources,
            channels,
            self._is_running,
        )

    def _has_taught(self, reader: Reader) -> bool:
        """Whether a new member has given their first likes since the last cycle."""
        return is_newcomer(reader.written) and bool(
            reader.profile.about or stored_feedback(self._workspace, reader).rated(Rating.LIKE)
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
        summary = silence_note(silence, zone)
        return "nothing good enough" if silence.scored else "nothing announced", summary
    if state.last_digest:
        return "ok", f"The last digest was on {time_of(state.last_digest, zone)}."
    return "new", "No digest has been sent yet."


def _is_running(heartbeat: HeartbeatRow | None, now: datetime) -> bool:
    if heartbeat is None:
        return False
    usual = timedelta(seconds=max(heartbeat.gaps, default=0))
    return now - heartbeat.beat_at <= max(STOPPED_AFTER, 2 * usual)


def _of_pages(db: Session, now: datetime) -> Iterator[str]:
    if missing := pages.missing_since(db, now - timedelta(days=1)):
        read, asked = missing.count(False), count(len(missing), "paper")
        yield f"arXiv's pages were read for {read} of the last day's {asked}."
    if (row := listings.find_source(db, PUBLIC, PAGES)) and row.error:
        yield f"References and figures are missing. {row.error}"


def _of_daemon(heartbeat: HeartbeatRow | None, now: datetime) -> Iterator[str]:
    remedy = "Start `recommend-daemon run`, or check what should call `recommend-daemon once`."
    if heartbeat is None:
        yield f"The daemon has not run yet. {remedy}"
        return
    if not _is_running(heartbeat, now):
        since = time_of(heartbeat.beat_at, UTC)
        yield f"The daemon has not run since {since}. {remedy}"
    yield from filter(None, (heartbeat.model_error, heartbeat.operator_error))


def _named_elsewhere(profiles: Sequence[Profile], rows: Mapping[str, ReaderRow]) -> Iterator[str]:
    """A problem for each profile whose name belongs to a file that is not served here."""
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


def day_of(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%A} {local.day} {local:%B}"


def time_of(moment: datetime, zone: tzinfo) -> str:
    return f"{day_of(moment, zone)}, {moment.astimezone(zone):%H:%M} {zone}"


def cause_of(silence: Silence) -> str:
    causes = []
    if silence.scored == 1:
        causes.append("1 paper was scored and was not good enough")
    elif silence.scored:
        causes.append(f"{count(silence.scored, 'paper')} were scored and none was good enough")
    if silence.failed:
        causes.append(f"{', '.join(silence.failed)} could not be read")
    return ", and ".join(causes) or "nothing new was announced"


def silence_note(silence: Silence, zone: tzinfo, until: datetime | None = None) -> str:
    since, end = day_of(silence.since, zone), f"until {day_of(until, zone)}" if until else "on"
    return f"There were no papers for you from {since} {end}: {cause_of(silence)}."


def failure_note(source: SourceRow, zone: tzinfo) -> str:
    since = f" since {day_of(source.failing_since, zone)}" if source.failing_since else ""
    cause = source.error.removeprefix(f"{source.label}: ")
    return f"{source.label} has failed{since}: {cause}"


def idle_source_note(source: SourceState, zone: tzinfo) -> str:
    what = f"no paper since {day_of(source.latest, zone)}" if source.latest else "no paper yet"
    return f"{source.row.label} answers, but has listed {what}. If that is odd, check the source."


def half_written_note(source: SourceRow) -> str:
    return f"{source.label} looks half-written. If it is not still being saved, save it again."
