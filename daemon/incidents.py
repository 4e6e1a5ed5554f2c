"""Telling the operator once of what stays broken, and again when it is over."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.cycle import RETRY, Cycle, Member
from daemon.health import channel_parts, source_part
from recommender import secrets
from recommender.errors import DeliveryError, UsageError
from recommender.messages.channels import Destination
from recommender.store import outbox, progress
from recommender.store.tables import IncidentRow

log = logging.getLogger(__name__)

SECRET = "RECOMMEND_OPERATOR_URL"
GRACE = timedelta(hours=2)
"""Most failures pass sooner, and are nobody's business."""
IN_LOG = "The daemon's log has the details."


@dataclass(frozen=True, slots=True)
class Incident:
    name: str
    summary: str
    since: datetime | None = None
    reader: int | None = None
    is_private: bool = False
    """The summary may name a member's likes, so a shared channel does not get it."""


def report(cycle: Cycle, members: Sequence[Member], faults: Mapping[str, str]) -> None:
    workspace, now = cycle.workspace, cycle.workspace.clock()
    current = {one.name: one for one in _incidents(cycle, members, faults)}
    with workspace.store.read() as db:
        before = progress.incidents(db)
    after = {
        name: before.get(name) or IncidentRow(name=name, reader=one.reader, since=one.since or now)
        for name, one in current.items()
    }
    due = [row for row in after.values() if not row.reported and now - row.since >= GRACE]
    over = [row for name, row in before.items() if row.reported and name not in after]
    told = bool(due or over) and _tell(cycle, [current[row.name] for row in due], over)
    for row in due:
        row.reported = told
    if not told:
        after |= {row.name: row for row in over}
    if told or after.keys() != before.keys():
        with workspace.store.write() as db:
            progress.put_incidents(db, after.values())


def _incidents(
    cycle: Cycle, members: Sequence[Member], faults: Mapping[str, str]
) -> Iterator[Incident]:
    now = cycle.workspace.clock()
    with cycle.workspace.store.read() as db:
        waiting = outbox.waiting(db)
        channels = outbox.channels(db)
        heartbeat = progress.heartbeat(db)
    if heartbeat and heartbeat.model_error:
        yield Incident("the embedding model", heartbeat.model_error, heartbeat.model_failing_since)
    yield from (Incident(f"the profile {path}", fault) for path, fault in faults.items())
    sources = {s.row.id: (s, m) for m in members for s in (*m.sources, *m.library_states)}
    for source, member in sources.values():
        part = source_part(source, member.profile, member.progress, now)
        owner = source.row.owner or None
        name = f"the source {part.name}" + (f" of {member.name}" if owner else "")
        if not part.ok or source.is_idle(member.progress.started_at, now):
            yield Incident(name, part.summary, part.since, owner)
    for member in members:
        reader, state = member.reader.id, member.progress
        if state.problem or state.error:
            yield Incident(f"the profile {member.name}", state.problem or state.error, None, reader)
        if state.withheld and not member.profile.paused:
            name = f"the likes or files of {member.name}"
            yield Incident(name, " ".join(state.withheld), None, reader, is_private=True)
        theirs = waiting.get(reader, {}), channels.get(reader, {})
        for part in channel_parts(member.profile, *theirs, now):
            if not part.ok:
                name = f"the channel {part.name} of {member.name}"
                yield Incident(name, part.summary, part.since, reader)


def _lines(broken: Sequence[Incident], over: Sequence[IncidentRow], is_personal: bool) -> list[str]:
    lines = [
        f"Broken: {one.name}. {IN_LOG if one.is_private and not is_personal else one.summary}"
        for one in broken
    ]
    lines += [f"Recovered, or no longer in use: {row.name}." for row in over]
    return list(map(secrets.redact, lines))


def _tell(cycle: Cycle, broken: Sequence[Incident], over: Sequence[IncidentRow]) -> bool:
    """Send the operator a notice, and log it. False if sending must be tried again."""
    workspace, now = cycle.workspace, cycle.workspace.clock()
    with workspace.store.read() as db:
        heartbeat = progress.heartbeat(db)
    if heartbeat and not cycle.is_time(heartbeat.operator_retry_at):
        return False
    error = ""
    try:
        if url := secrets.lookup(SECRET, workspace.settings):
            target = Destination(url, workspace.settings)
            target.notify("", now.date(), _lines(broken, over, target.is_personal))
    except (DeliveryError, UsageError) as failure:
        error = secrets.redact(f"The operator cannot be told through {SECRET}. {failure}")
        cycle.complain(error)
    for line in _lines(broken, over, is_personal=True):
        log.warning("%s", line)
    with workspace.store.write() as db:
        row = progress.beat(db, now)
        row.operator_error, row.operator_retry_at = error, now + RETRY if error else None
    return not error
