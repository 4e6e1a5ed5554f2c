"""Votes in Slack: polling the recent threads for the reactions of each channel's `voter`."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta

import requests
from pydantic import BaseModel

from daemon import schedule
from daemon.cycle import Cycle, Member
from daemon.voting.polling import PATIENCE, REACTIONS, retire
from recommender.errors import DeliveryError
from recommender.messages.channels import destination
from recommender.messages.failures import Refusal
from recommender.messages.slack import Bot, SlackError
from recommender.profile import Profile
from recommender.settings import Settings
from recommender.store import copies, outbox, search
from recommender.store.tables import ChannelRow, CopyRow
from recommender.voting import votes
from recommender.voting.votes import Action

EMOJI = {"+1": Action.LIKE, "-1": Action.DISLIKE, "bookmark": Action.SAVE}
EMOJI |= {"thumbsup": Action.LIKE, "thumbsdown": Action.DISLIKE}
UNDO = {Action.LIKE: Action.UNLIKE, Action.DISLIKE: Action.UNDISLIKE, Action.SAVE: Action.UNSAVE}
OPEN_FOR = timedelta(days=30)
POLL_AFTER = 1 / 300
"""A thread is read again after this share of its age, and before each digest."""


class Thread(BaseModel):
    """What was last seen of a thread."""

    read_at: datetime | None = None
    cursor: str = ""
    votes: dict[str, dict[Action, datetime]] = {}
    """By each message's `ts`: its reactions, and when each was first seen."""


def read_reactions(cycle: Cycle, members: Sequence[Member]) -> None:
    with cycle.workspace.store.read() as db:
        known = outbox.channels(db)
    polled = []
    for member in members:
        reader, channels = member.reader.id, member.profile.channels
        rows = {n: row for n, row in known.get(reader, {}).items() if n.startswith(REACTIONS)}
        for name in (name for name in channels if channels[name].voter):
            row = rows.pop(REACTIONS + name, ChannelRow(reader=reader, name=REACTIONS + name))
            polled += [] if member.profile.members else [(member, name, row)]
        for row in rows.values():
            retire(cycle, row)
    deadline, now = time.monotonic() + PATIENCE, cycle.workspace.clock()
    # Where time runs out, those who have waited longest come first in the next cycle.
    for member, name, row in sorted(polled, key=lambda one: one[2].succeeded_at or now - OPEN_FOR):
        if cycle.is_time(row.retry_at) and time.monotonic() < deadline:
            with cycle.isolated(member.name):
                _poll(cycle, member, name, row, deadline)
        if row.error:
            cycle.complain(f"{member.name}: the reactions in {name} wait. {row.error}")


def bot_of(profile: Profile, channel: str, settings: Settings) -> Bot:
    if bot := destination(profile, channel, settings).bot:
        return bot
    raise DeliveryError("`voter` needs a Slack bot token. Write the URL as slack://TOKEN/#CHANNEL.")


def _poll(cycle: Cycle, member: Member, name: str, row: ChannelRow, deadline: float) -> None:
    """Read the threads that are due, the most overdue first."""
    now, voter = cycle.workspace.clock(), member.profile.channels[name].voter
    with cycle.workspace.store.read() as db:
        sent = copies.threads(db, member.reader.id, name, now - OPEN_FOR)
    seen = {copy.name: Thread(**row.position.get(copy.name, {})) for copy in sent}
    is_digest_due = schedule.due_date(member.profile.digest, member.progress, now)

    def waited(copy: CopyRow) -> float:
        age = max(now - copy.sent_at, timedelta(seconds=1))
        return (now - (seen[copy.name].read_at or copy.sent_at)) / age

    due = [copy for copy in sent if cycle.send_now or is_digest_due or waited(copy) >= POLL_AFTER]
    problem, wait = "", None
    try:
        bot = bot_of(member.profile, name, cycle.workspace.settings)
        for copy in sorted(due, key=lambda copy: (waited(copy), copy.sent_at), reverse=True):
            while time.monotonic() < deadline and _read_page(cycle, member, bot, voter, copy, seen):
                cycle.beat()
    except SlackError as error:
        problem, wait = f"Slack answered {error.reply}.", error.wait
    except DeliveryError as error:
        problem = str(error)
    except (Refusal, requests.RequestException):
        problem = "Slack gave no usable answer. Check the network, and whether Slack is down."
    row.position = {key: one.model_dump(mode="json") for key, one in seen.items()}
    if wait:  # a throttle is no fault
        row.retry_at = now + wait
        with cycle.workspace.store.write() as db:
            db.merge(row)
    elif due or problem or not row.succeeded_at or row.error:
        cycle.record_attempt(row, problem)


def _read_page(
    cycle: Cycle, member: Member, bot: Bot, voter: str, copy: CopyRow, seen: dict[str, Thread]
) -> bool:
    """Act on one page of a thread's reactions. True if the thread has another page."""
    thread, (channel, first) = seen[copy.name], copy.thread.split()
    try:
        found, thread.cursor = bot.reactions(channel, first, voter, thread.cursor)
    except SlackError as error:
        if error.code not in ("thread_not_found", "invalid_cursor"):
            raise
        found, thread.cursor = {}, ""
    for ts in found.keys() & copy.papers.keys():
        before = thread.votes.get(ts, {})
        actions = [EMOJI[emoji] for emoji in found[ts] if emoji in EMOJI]
        if set(actions) != set(before):
            thread.votes[ts] = _follow(cycle, member, copy.papers[ts], before, actions)
    if not thread.cursor:
        thread.read_at = cycle.workspace.clock()
    return bool(thread.cursor)


def _follow(
    cycle: Cycle, member: Member, key: int, before: dict[Action, datetime], after: list[Action]
) -> dict[Action, datetime]:
    """Act on a change in one paper's reactions, and give their times."""
    workspace, now = cycle.workspace, cycle.workspace.clock()
    with workspace.store.read() as db:
        papers = list(filter(None, [search.visible_paper(db, member.reader.id, key)]))
    times = {action: before.get(action, now) for action in after}
    for action in before.keys() - times.keys():
        # It takes the reaction's own time, so that a later vote from elsewhere stays.
        undone = votes.act(workspace, member.reader, UNDO[action], papers, before[action])
        if undone and action is not Action.SAVE:  # the other thumb counts again, if it is there
            times |= {other: now for other in times if other is not Action.SAVE}
    for action in (action for action in times if times[action] != before.get(action)):
        votes.act(workspace, member.reader, action, papers, now, deliver=False)
    cycle.say(f"{member.name}: acted on a reaction.")
    return times
