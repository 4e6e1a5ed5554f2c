"""Emptying the outbox, each channel by itself."""

import socket
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from daemon import due
from daemon.jobs.parcels import Parcel, batches
from daemon.jobs.round import Member, Round
from daemon.web.links import links_for
from recommender.channels import Destination, channels_of, destination
from recommender.digest.message import Message
from recommender.digest.wording import count
from recommender.errors import DeliveryError
from recommender.secrets import redact
from recommender.store import outbox
from recommender.store.outbox import Waiting
from recommender.store.tables import ChannelRow

FIRST_RETRY = timedelta(minutes=1)
SLOWEST_RETRY = timedelta(hours=1)
MOST_WASTED = timedelta(minutes=2)
"""On the failures of one server in one cycle. A lab's mail server can hang for every member."""


def deliver(round: Round, members: Sequence[Member]) -> None:
    with round.workspace.store.read() as db:
        waiting = outbox.waiting(db)
        known = outbox.channels(db) if waiting else {}
    active = {member.reader.id: member for member in members if not member.profile.paused}
    channels = [
        known.get(reader, {}).get(name) or ChannelRow(reader=reader, name=name)
        for reader in sorted(waiting.keys() & active.keys())
        for name in waiting[reader]
        if name in channels_of(active[reader].profile)
    ]
    clock, wasted = round.workspace.clock, defaultdict[str, timedelta](timedelta)
    for channel in sorted(channels, key=lambda channel: channel.failures):
        member, start = active[channel.reader], clock()
        server = channels_of(member.profile)[channel.name].url
        if round.is_time(channel.retry_at) and wasted[server] < MOST_WASTED:
            with round.alone(member.name, partial(_record_failure, round, channel)):
                _try(round, member, channel, waiting[channel.reader][channel.name])
            wasted[server] += clock() - start if channel.error else timedelta()
        if channel.error:
            round.report.failed = True
            round.complain(f"{member.name}: messages wait for {channel.name}. {channel.error}")


def _try(round: Round, member: Member, channel: ChannelRow, waiting: list[Waiting]) -> None:
    now = round.workspace.clock()
    only_alerts = all(one.message.kind == "alert" for one in waiting)
    if only_alerts and due.is_quiet(member.profile, now) and not round.send_now:
        return
    try:
        target = destination(member.profile, channel.name, round.workspace.settings)
    except DeliveryError as error:
        # Nothing was asked of a service, so a secret that is added works at once.
        if channel.error != redact(str(error)):
            _record_failure(round, channel, str(error), back_off=False)
        return
    try:
        for batch in batches(waiting, now):
            _send(round, member, channel, target, batch)
    except DeliveryError as error:
        _record_failure(round, channel, str(error))


def _send(
    round: Round, member: Member, channel: ChannelRow, target: Destination, batch: Sequence[Waiting]
) -> None:
    workspace = round.workspace
    with workspace.store.read() as db:
        parcel = Parcel.of(db, batch)
    message = replace(
        parcel.message(member.name, due.local_date(member.profile.digest, workspace.clock())),
        links=links_for(workspace, member.reader),
        host=socket.gethostname(),
    )
    for part in target.parts(message):
        round.pulse()
        target.send(part)
        now = workspace.clock()
        channel.succeeded_at, channel.error, channel.failures = now, "", 0
        channel.failing_since = channel.retry_at = None
        with workspace.store.write() as db:
            parcel.mark(db, part.paper_ids, now)
            outbox.put_channel(db, channel)
    round.say(f"{member.name}: sent {_described(message)} to {channel.name}.")


def _record_failure(round: Round, channel: ChannelRow, cause: str, back_off: bool = True) -> None:
    now = round.workspace.clock()
    wait = min(FIRST_RETRY * 2 ** min(channel.failures, 10), SLOWEST_RETRY)
    channel.error, channel.failures = redact(cause), channel.failures + 1
    channel.failing_since = channel.failing_since or now
    channel.retry_at = now + wait if back_off else None
    with round.workspace.store.write() as db:
        outbox.put_channel(db, channel)


def _described(message: Message) -> str:
    if not message.papers:
        return "a note on why there are no papers"
    kind = {"alert": "an alert", "list": f"the best of {message.label}"}
    return f"{kind.get(message.kind, 'a digest')} ({count(len(message.papers), 'paper')})"
