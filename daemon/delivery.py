"""Delivery: emptying the outbox, each channel by itself."""

import socket
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from typing import cast

from daemon import schedule
from daemon.cycle import Cycle, Member
from daemon.web.links import links_for
from recommender.clock import back_off
from recommender.errors import DeliveryError
from recommender.messages.channels import Destination, channels_of, destination
from recommender.messages.message import Message, MessageKind
from recommender.messages.wording import count
from recommender.recommendation import Recommendation
from recommender.secrets import redact
from recommender.store import outbox
from recommender.store.database import Session
from recommender.store.outbox import Waiting
from recommender.store.tables import ChannelRow

FIRST_RETRY = timedelta(minutes=1)
SLOWEST_RETRY = timedelta(hours=1)
MOST_WASTED = timedelta(minutes=2)
"""On the failures of one server in one cycle. A lab's mail server can hang for every member."""


def deliver(cycle: Cycle, members: Sequence[Member]) -> None:
    with cycle.workspace.store.read() as db:
        waiting = outbox.waiting(db)
        known = outbox.channels(db) if waiting else {}
    active = {member.reader.id: member for member in members if not member.profile.paused}
    channels = [
        known.get(reader, {}).get(name) or ChannelRow(reader=reader, name=name)
        for reader in sorted(waiting.keys() & active.keys())
        for name in waiting[reader]
        if name in channels_of(active[reader].profile)
    ]
    clock, wasted = cycle.workspace.clock, defaultdict[str, timedelta](timedelta)
    for channel in sorted(channels, key=lambda channel: channel.failures):
        member, start = active[channel.reader], clock()
        server = channels_of(member.profile)[channel.name].url
        if cycle.is_time(channel.retry_at) and wasted[server] < MOST_WASTED:
            with cycle.alone(member.name, partial(_record_failure, cycle, channel)):
                _try(cycle, member, channel, waiting[channel.reader][channel.name])
            wasted[server] += clock() - start if channel.error else timedelta()
        if channel.error:
            cycle.report.failed = True
            cycle.complain(f"{member.name}: messages wait for {channel.name}. {channel.error}")


def _try(cycle: Cycle, member: Member, channel: ChannelRow, waiting: list[Waiting]) -> None:
    now = cycle.workspace.clock()
    only_alerts = all(one.message.kind == "alert" for one in waiting)
    if only_alerts and schedule.is_quiet(member.profile, now) and not cycle.send_now:
        return
    try:
        target = destination(member.profile, channel.name, cycle.workspace.settings)
    except DeliveryError as error:
        # Nothing was asked of a service, so a secret that is added works at once.
        if channel.error != redact(str(error)):
            _record_failure(cycle, channel, str(error), at_once=True)
        return
    try:
        for batch in batches(waiting, now):
            _send(cycle, member, channel, target, batch)
    except DeliveryError as error:
        _record_failure(cycle, channel, str(error))


def _send(
    cycle: Cycle, member: Member, channel: ChannelRow, target: Destination, batch: Sequence[Waiting]
) -> None:
    workspace = cycle.workspace
    with workspace.store.read() as db:
        pending = PendingDelivery.of(db, batch)
    message = replace(
        pending.message(member.name, schedule.local_date(member.profile.digest, workspace.clock())),
        links=links_for(workspace, member.reader),
        host=socket.gethostname(),
    )
    for part in target.parts(message):
        cycle.beat()
        target.send(part)
        now = workspace.clock()
        channel.succeeded_at, channel.error, channel.failures = now, "", 0
        channel.failing_since = channel.retry_at = None
        with workspace.store.write() as db:
            pending.mark(db, part.paper_ids, now)
            outbox.put_channel(db, channel)
        workspace.store.save_state(only_deliveries=True)
    cycle.say(f"{member.name}: sent {_described(message)} to {channel.name}.")


def _record_failure(cycle: Cycle, channel: ChannelRow, cause: str, at_once: bool = False) -> None:
    now = cycle.workspace.clock()
    wait = back_off(channel.failures, FIRST_RETRY, SLOWEST_RETRY)
    channel.error, channel.failures = redact(cause), channel.failures + 1
    channel.failing_since = channel.failing_since or now
    channel.retry_at = None if at_once else now + wait
    with cycle.workspace.store.write() as db:
        outbox.put_channel(db, channel)


def _described(message: Message) -> str:
    if not message.papers:
        return "a note on why there are no papers"
    kind = {"alert": "an alert", "list": f"the best of {message.label}"}
    return f"{kind.get(message.kind, 'a digest')} ({count(len(message.papers), 'paper')})"


LATE = timedelta(hours=1)
MOST_APART = 3


def batches(waiting: Sequence[Waiting], now: datetime) -> list[Sequence[Waiting]]:
    """Messages that have piled up go as one."""
    is_late = now - waiting[0].message.created_at > LATE
    return [waiting] if is_late or len(waiting) > MOST_APART else [[one] for one in waiting]


@dataclass
class PendingDelivery:
    """What is left of some deliveries. It is tracked by paper, so it may be split in any way."""

    waiting: Sequence[Waiting]
    left: dict[str, tuple[Waiting, int, Recommendation]]
    """By printed id, with the paper's key."""

    @classmethod
    def of(cls, db: Session, waiting: Sequence[Waiting]) -> "PendingDelivery":
        left: dict[str, tuple[Waiting, int, Recommendation]] = {}
        for one in waiting:
            for key, pick in outbox.picks_of(db, one.message.id):
                if key not in one.delivery.papers:
                    pick = _named_apart(pick, key, left)
                    left[pick.paper.id] = one, key, pick
        return cls(waiting, left)

    def message(self, reader: str, today: date) -> Message:
        rows = [one.message for one in self.waiting]
        unread = [one.message for one in self.waiting if not one.delivery.begun]
        notes = list(dict.fromkeys(note for row in unread for note in row.notes))
        papers = [pick for _, _, pick in self.left.values()]
        if len(rows) == 1:
            (row,) = rows
            return Message(cast(MessageKind, row.kind), reader, row.day, papers, notes, row.label)
        first = rows[0].day
        notes.insert(
            0,
            f"This stands for {count(len(rows), 'message')} that have waited since "
            f"{first:%A} {first.day} {first:%B}.",
        )
        papers.sort(key=lambda pick: -pick.score)
        kind: MessageKind = "alert" if all(row.kind == "alert" for row in rows) else "digest"
        return Message(kind, reader, today, papers, notes)

    def mark(self, db: Session, paper_ids: Iterable[str], now: datetime) -> None:
        """Record that a part with these papers has gone."""
        for paper_id in paper_ids:
            one, key, _ = self.left.pop(paper_id)
            one.delivery.papers = [*one.delivery.papers, key]
        unfinished = {one.message.id for one, _, _ in self.left.values()}
        for one in self.waiting:
            done_at = None if one.message.id in unfinished else now
            outbox.mark(db, one.delivery, one.delivery.papers, done_at)


def _named_apart(pick: Recommendation, key: int, taken: Iterable[str]) -> Recommendation:
    """Two files may give one id to different papers."""
    for given_id in (pick.paper.given_id, "", f"{pick.paper.id} ({key})"):
        paper = replace(pick.paper, given_id=given_id)
        if paper.id not in taken:
            break
    return replace(pick, paper=paper)
