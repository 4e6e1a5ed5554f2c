"""Delivery: emptying the outbox, for each channel and recipient separately."""

import socket
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import cast

from daemon import schedule
from daemon.cycle import Cycle, Member, channels_for
from daemon.voting.sending import thread_for, with_voting
from daemon.web.links import MessageLinks
from recommender.clock import back_off
from recommender.errors import DeliveryError
from recommender.messages.channels import Destination, channels_of, destination, personal_channels
from recommender.messages.message import Message, MessageKind
from recommender.messages.services import Recipient
from recommender.messages.wording import count
from recommender.recommendation import Recommendation
from recommender.secrets import redact
from recommender.store import outbox, pages
from recommender.store.database import Session
from recommender.store.outbox import FIRST_RETRY, SLOWEST_RETRY, Pick, Waiting
from recommender.store.tables import ChannelRow
from recommender.voting import saving

MOST_WASTED = timedelta(minutes=2)
"""On the failures of one server in one cycle. A lab's mail server can hang for every member."""
LEFT_OUT = "A note is left out, since others may read this."
IN_INBOX = "It is with this digest in the inbox."
NO_INBOX = "Add a personal channel for such notes."
LATE = timedelta(hours=1)
MOST_APART = 3
"""Messages that are late, or more than this many, go as one."""


class PendingDelivery:
    """A message on its way to one channel. It is tracked by paper, so it may be split anywhere."""

    def __init__(self, waiting: Waiting, picks: Sequence[Pick]) -> None:
        self.message, self.delivery, self.picks = waiting.message, waiting.delivery, picks

    def has_begun(self, to: Recipient) -> bool:
        return self.delivery.begun or to.key in self.delivery.ahead

    def had(self, to: Recipient) -> set[int]:
        return {*self.delivery.papers, *self.delivery.ahead.get(to.key, ())}

    def is_owed(self, to: Recipient) -> bool:
        return not (self.has_begun(to) and self.had(to) >= {key for key, _ in self.picks})

    def add(self, to: Recipient, keys: Iterable[int]) -> None:
        """A part with these papers has gone to the recipient."""
        self.delivery.ahead = self.delivery.ahead | {to.key: sorted(self.had(to).union(keys))}

    def save(self, db: Session, target: Destination, now: datetime) -> None:
        row, everyone = self.delivery, target.recipients
        row.begun = all(map(self.has_begun, everyone))
        row.papers = sorted(set.intersection(*map(self.had, everyone)))
        if not any(map(self.is_owed, everyone)):
            row.done_at, row.ahead = row.done_at or now, {}
        outbox.mark(db, row)


Deliveries = Sequence[PendingDelivery]


def deliver(cycle: Cycle, members: Sequence[Member]) -> None:
    with cycle.workspace.store.read() as db:
        waiting = outbox.waiting(db)
        known = outbox.channels(db) if waiting else {}
    active = {member.reader.id: member for member in members}
    channels = [
        known.get(reader, {}).get(name) or ChannelRow(reader=reader, name=name)
        for reader in sorted(waiting.keys() & active.keys())
        for name in waiting[reader]
        if name in channels_of(active[reader].profile)
    ]
    for member in (member for member in members if member.profile.save_to):
        with cycle.isolated(member.name):
            _save(cycle, member)
    clock, wasted = cycle.workspace.clock, defaultdict[str, timedelta](timedelta)
    for channel in sorted(channels, key=lambda channel: channel.failures):
        member, start = active[channel.reader], clock()
        server = channels_of(member.profile)[channel.name].url
        theirs = waiting[channel.reader][channel.name]
        if member.profile.paused:
            theirs = [one for one in theirs if one.message.kind == outbox.NOTICE]
        if not theirs:
            continue
        if _is_due(cycle, channel, theirs) and wasted[server] < MOST_WASTED:
            with cycle.isolated(member.name, partial(cycle.record_attempt, channel)):
                _try(cycle, member, channel, theirs)
            wasted[server] += clock() - start if channel.error else timedelta()
        if channel.error:
            cycle.report.failed = True
            cycle.complain(f"{member.name}: messages wait for {channel.name}. {channel.error}")


def _save(cycle: Cycle, member: Member) -> None:
    """Take the member's saved papers to Zotero or their notes, even while they are paused."""
    workspace = cycle.workspace.with_model(member.profile.model)
    for channel, waiting in saving.owed(workspace, member.reader):
        if cycle.is_time(channel.retry_at):
            saving.deliver(workspace, member.reader, channel, waiting, cycle.beat)
        if channel.error:
            cycle.report.failed = True
            cycle.complain(f"{member.name}: papers wait for {channel.name}. {channel.error}")


def _is_due(cycle: Cycle, channel: ChannelRow, waiting: Sequence[Waiting]) -> bool:
    """Whether to try the channel: its retry is due, or a working recipient has a new message."""
    if channel.retry_at is None or cycle.is_time(channel.retry_at):
        return True
    tried_at = channel.retry_at - back_off(channel.failures - 1, FIRST_RETRY, SLOWEST_RETRY)
    return waiting[-1].message.created_at > tried_at and any(w.delivery.ahead for w in waiting)


def _try(cycle: Cycle, member: Member, channel: ChannelRow, waiting: list[Waiting]) -> None:
    now = cycle.workspace.clock()
    only_alerts = all(one.message.kind == "alert" for one in waiting)
    if only_alerts and schedule.is_quiet(member.profile, now) and not cycle.send_now:
        return
    try:
        target = destination(member.profile, channel.name, cycle.workspace.settings, cycle.profiles)
    except DeliveryError as error:
        # Nothing was asked of a service, so a secret that is added works at once.
        if channel.error != redact(str(error)):
            cycle.record_attempt(channel, str(error), at_once=True)
        return
    with cycle.workspace.store.read() as db:
        pending = [PendingDelivery(one, outbox.picks_of(db, one.message.id)) for one in waiting]
    try:
        target.check(
            {to.name: _serve(cycle, member, target, to, pending) for to in target.recipients}
        )
    except DeliveryError as error:
        cycle.record_attempt(channel, str(error))
        return
    now = cycle.workspace.clock()
    with cycle.workspace.store.write() as db:
        for one in pending:  # a recipient that was waited for may have left the URL
            one.save(db, target, now)
        outbox.record_attempt(db, channel, "", now)


def _serve(
    cycle: Cycle, member: Member, target: Destination, to: Recipient, pending: Deliveries
) -> str:
    """Send one recipient all that they have not had. Gives what went wrong, if anything did."""
    workspace = cycle.workspace
    for batch in _batches([one for one in pending if one.is_owed(to)], workspace.clock()):
        left, channel = _left_for(to, batch), batch[0].delivery.channel
        keys = {paper_id: key for paper_id, (_, key, _) in left.items()}
        picks = [pick for _, _, pick in left.values()]
        message = _message(cycle, member, batch, picks, _notes(cycle, member, target, to, batch))
        message = _for_channel(cycle, member, target, message, batch, keys)
        message = with_voting(cycle, member, channel, target, to, message, keys)
        rows = [one.message for one in batch]
        copy = thread_for(cycle, member, channel, to, rows) if target.bot else None
        parts = target.parts(message)
        if copy and copy.thread:  # it carries on where it was cut short
            parts = [part for part in parts if part.paper_ids]
        for part in parts:
            cycle.beat()
            thread = copy.thread.partition(" ")[2] if copy else ""
            if problem := target.attempt(replace(part, thread=thread), to):
                return problem
            gone = [left[paper_id] for paper_id in part.paper_ids]
            with workspace.store.write() as db:
                if copy:
                    root, ts = to.service.posted
                    copy.thread = copy.thread or root
                    copy.papers = copy.papers | ({ts: gone[0][1]} if gone else {})
                    db.merge(copy)
                for one in batch:
                    one.add(to, (key for owner, key, _ in gone if owner is one))
                    one.save(db, target, workspace.clock())
            workspace.store.save_state(only_deliveries=True)
        whom = f" ({to.name})" if len(target.recipients) > 1 else ""
        cycle.say(f"{member.name}: sent {_described(message)} to {channel}{whom}.")
    return ""


def _for_channel(
    cycle: Cycle,
    member: Member,
    target: Destination,
    message: Message,
    batch: Deliveries,
    keys: dict[str, int],
) -> Message:
    """The message with the links and figures that this channel gets."""
    workspace, settings = cycle.workspace, cycle.workspace.settings
    if settings.public_url:
        links = MessageLinks(workspace, member.reader, [one.message.id for one in batch], keys)
        message = replace(message, links=links)
        if message.kind == outbox.NOTICE and target.is_personal:
            message = replace(message, button=("Resume", links.pause()))
    if not target.is_personal and any(pick.draft for pick in message.papers):
        message = replace(message, label="")  # it was written while the channel was personal
    with workspace.store.read() as db:
        shown = keys if member.profile.full_text and target.is_mail else {}
        figures = {name: fig for name in shown if (fig := pages.figure_of(db, keys[name]))}
    return replace(message, figures=figures, host="" if settings.state else socket.gethostname())


def _described(message: Message) -> str:
    if message.kind == outbox.NOTICE:
        return "a notice of the pause"
    if not message.papers:
        return "a note on why there are no papers"
    kind = {"alert": "an alert", "list": f"the best of {message.label}"}
    return f"{kind.get(message.kind, 'a digest')} ({count(len(message.papers), 'paper')})"


def _batches(owed: Deliveries, now: datetime) -> list[Deliveries]:
    """Group the deliveries: each by itself, or all as one if they have piled up."""
    is_late = owed and now - owed[0].message.created_at > LATE
    return [owed] if is_late or len(owed) > MOST_APART else [[one] for one in owed]


def _left_for(
    to: Recipient, batch: Deliveries
) -> dict[str, tuple[PendingDelivery, int, Recommendation]]:
    """The papers that the recipient has not had, by printed id, each with delivery and key."""
    left: dict[str, tuple[PendingDelivery, int, Recommendation]] = {}
    for one in batch:
        had = one.had(to)
        for key, pick in one.picks:
            if key not in had:
                pick = _named_apart(pick, key, left)
                left[pick.paper.id] = one, key, pick
    return left


def _notes(
    cycle: Cycle, member: Member, target: Destination, to: Recipient, batch: Deliveries
) -> list[str]:
    """The notes that this recipient has not had, and may see."""
    unread = [one.message for one in batch if not one.has_begun(to)]
    notes = [note for row in unread for note in row.notes]
    if not target.is_personal:
        public = [note for row in unread for note in row.public_notes]
        profile, settings = member.profile, cycle.workspace.settings
        personal = set(personal_channels(profile, settings, cycle.profiles))
        is_missed = public != notes and personal.isdisjoint(channels_for(profile, "digest"))
        left_out = f"{LEFT_OUT} {NO_INBOX if settings.state else IN_INBOX}"  # GitHub has no inbox
        notes = [*public, left_out] if is_missed and not profile.members else public
    return list(dict.fromkeys(notes))


def _message(
    cycle: Cycle, member: Member, batch: Deliveries, papers: list[Recommendation], notes: list[str]
) -> Message:
    rows, reader = [one.message for one in batch], member.name
    if len(rows) == 1:
        (row,) = rows
        return Message(cast(MessageKind, row.kind), reader, row.day, papers, notes, row.label)
    today = schedule.local_date(member.profile.digest, cycle.workspace.clock())
    since = f"{rows[0].day:%A} {rows[0].day.day} {rows[0].day:%B}"
    notes.insert(0, f"This stands for {len(rows)} messages that have waited since {since}.")
    kind: MessageKind = "alert" if all(row.kind == "alert" for row in rows) else "digest"
    return Message(kind, reader, today, sorted(papers, key=lambda pick: -pick.score), notes)


def _named_apart(pick: Recommendation, key: int, taken: Iterable[str]) -> Recommendation:
    """The pick under an id that is not taken, since two files may give two papers one id."""
    for given_id in (pick.paper.given_id, "", f"{pick.paper.id} ({key})"):
        paper = replace(pick.paper, given_id=given_id)
        if paper.id not in taken:
            break
    return replace(pick, paper=paper)
