"""Votes by mail: reading each mailbox, and acting once on every answer to a digest."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial

from daemon.cycle import Cycle, Member
from daemon.voting.pause import pause, resume
from daemon.voting.polling import MAILBOX, PATIENCE, retire
from daemon.voting.sending import address_key
from recommender.background import in_background
from recommender.errors import MailboxError, RecommenderError, UsageError
from recommender.messages import replies
from recommender.messages.mailbox import Mail, Mailbox, Position, mailbox_of
from recommender.messages.message import line
from recommender.messages.replies import Command, addresses, header
from recommender.paper import StoredPaper, short_hash
from recommender.store import copies, outbox, progress, search
from recommender.store.tables import ChannelRow, CopyRow
from recommender.voting import votes

log = logging.getLogger(__name__)

LOOK_BACK = timedelta(days=60)
"""How far a folder is searched when its UIDs have changed."""
BRIEFLY = 5.0
"""Seconds that a mailbox has, while the sources are fetched, for its votes to count in a digest."""
MOST_COMMANDS = 500  # as many as a digest has papers
DONE = "By mail, you "
UNKNOWN = "A mail was ignored, since it answers a digest that is no longer known. Use a newer one."
UNREADABLE = "A mail of yours could not be read. Send it again as plain text."
STRANGER = "A mail was ignored, since it did not come from the address that the digest went to."


@dataclass
class _Reading:
    """One pass over a mailbox, for the members who have read it equally far."""

    mailbox: Mailbox
    position: Position
    members: dict[int, Member] = field(default_factory=dict)
    batches: list[tuple[list[Mail], Position]] = field(default_factory=list)


def read_replies(cycle: Cycle, members: Sequence[Member]) -> Callable[[bool], None]:
    """Start reading the mailboxes. Gives a function that acts on the mail read so far.

    Called with True, that function first waits for all mailboxes.
    """
    with cycle.workspace.store.read() as db:
        known = outbox.channels(db)
    rows, readings = dict[int, ChannelRow](), dict[object, _Reading]()
    for member in (one for one in members if not one.profile.members):
        reader = member.reader.id
        row = known.get(reader, {}).get(MAILBOX) or ChannelRow(reader=reader, name=MAILBOX)
        rows[reader], position = row, row.position.get("folders", {})
        try:
            mailbox = mailbox_of(member.profile, cycle.workspace.settings)
        except MailboxError as error:
            cycle.record_attempt(row, str(error), at_once=True)
            continue
        if mailbox is None:
            retire(cycle, row)
        elif cycle.is_time(row.retry_at):
            reading = readings.setdefault((mailbox, str(position)), _Reading(mailbox, position))
            reading.members[reader] = member
    began = time.monotonic()
    running = {
        in_background(partial(_read, cycle, one, began + PATIENCE)): one
        for one in readings.values()
    }

    def act_on_replies(at_last: bool) -> None:
        # No digest waits at all for a mailbox that was failing.
        awaited = [o for o in running if at_last or not rows[min(running[o].members)].error]
        with cycle.workspace.http.waiting():
            wait(awaited, began + (PATIENCE if at_last else BRIEFLY) - time.monotonic())
        # The papers that replies name are looked up within one time limit, or else later.
        limited = copy(cycle.workspace)
        limited.http = limited.http.within(PATIENCE)
        for outcome in [one for one in running if at_last or one.done()]:
            reading = running.pop(outcome)
            problem = "" if reading.batches else f"{reading.mailbox.host} did not answer in time."
            if outcome.done():
                problem = _problem(outcome.exception())
            _act_on_mail(replace(cycle, workspace=limited), reading, rows, problem)
        for member in members if at_last else ():
            if (failing := rows.get(member.reader.id)) and failing.error:
                cycle.complain(f"{member.name}: votes by mail wait. {failing.error}")

    return act_on_replies


def _problem(error: BaseException | None) -> str:
    if error is None or isinstance(error, RecommenderError):
        return str(error or "")
    log.error("Reading a mailbox failed unexpectedly", exc_info=error)
    return f"Unexpected {type(error).__name__}. The log has the details."


def _read(cycle: Cycle, reading: _Reading, deadline: float) -> None:
    """Fetch a mailbox's answers. Its thread may be given up, so it writes nothing to the store."""
    with cycle.workspace.store.read() as db:
        first = copies.mailed_since(db, reading.members)
    # A day earlier, since the server counts days in its own time zone.
    since = first and max(first, cycle.workspace.clock() - LOOK_BACK).date() - timedelta(days=1)

    def is_wanted(mail: EmailMessage) -> bool:
        found = _answered(cycle, reading, mail)
        return bool(found and not found[1])

    for mails, position in reading.mailbox.read(reading.position, since, is_wanted):
        ours = [mail for mail in mails if replies.TOKEN.search(header(mail.message, "Subject"))]
        reading.batches.append((ours, position))
        if time.monotonic() > deadline:
            return


def _answered(cycle: Cycle, reading: _Reading, mail: EmailMessage) -> tuple[CopyRow, str] | None:
    """The digest that a mail answers, and the reason if it may not act. Headers decide this."""
    tokens = replies.TOKEN.findall(header(mail, "Subject"))
    if not tokens or replies.is_automatic(mail):
        return None
    sender = address_key(" ".join(addresses(mail, "From")))
    with cycle.workspace.store.read() as db:
        meant = copies.find(db, short_hash(tokens[-1]))
        digest = meant or copies.first_mail_to(db, reading.members, sender)
    if not digest or digest.reader not in reading.members:
        return None
    if not set(digest.reply_to) & set(map(address_key, addresses(mail, "To"))):
        return None  # the reader passed the digest on to somebody
    if meant and sender == digest.recipient:
        return digest, ""
    return (digest, STRANGER if meant else UNKNOWN) if replies.is_answer(mail) else None


def _act_on_mail(
    cycle: Cycle, reading: _Reading, rows: dict[int, ChannelRow], problem: str
) -> None:
    batches, now = list(reading.batches), cycle.workspace.clock()
    for mail in sorted((mail for mails, _ in batches for mail in mails), key=_written_at):
        if found := _answered(cycle, reading, mail.message):
            digest, refusal = found
            row, when = rows[digest.reader], _written_at(mail)
            identity = header(mail.message, "Message-ID") or repr(list(mail.message.raw_items()))
            name, acted = short_hash(identity, length=12), row.position.get("acted", [])
            # One from before the store began has acted in the store before.
            if name in acted or (refusal == UNKNOWN and when < digest.sent_at):
                continue
            member, when = reading.members[digest.reader], min(max(when, digest.sent_at), now)
            notes = [refusal or UNREADABLE]
            with cycle.isolated(member.name):  # one mail must not block those after it
                notes = notes if refusal else _act(cycle, member, digest, mail.message, when)
            row.position = row.position | {"acted": [*acted, name]}
            with cycle.workspace.store.write() as db:
                db.merge(row)
                for note in notes:
                    state = progress.add_note(db, digest.reader, note, joined_by=DONE)
                    member.progress = state or member.progress
    folders = batches[-1][1] if batches else reading.position
    for row in (rows[reader] for reader in reading.members):
        # An idle minute should not cost a write for each member of a lab.
        is_fresh = row.succeeded_at and abs(now - row.succeeded_at) < timedelta(minutes=15)
        if problem or row.error or folders != reading.position or not is_fresh:
            row.position = row.position | {"folders": folders}
            cycle.record_attempt(row, problem)


def _written_at(mail: Mail) -> datetime:
    """When the mail was written. It may wait in a phone while its reader votes elsewhere."""
    with suppress(ValueError, OverflowError):
        when = parsedate_to_datetime(header(mail.message, "Date"))
        return when if when.tzinfo else when.replace(tzinfo=UTC)
    return mail.arrived_at


def _act(
    cycle: Cycle, member: Member, digest: CopyRow, mail: EmailMessage, when: datetime
) -> list[str]:
    """Do what the mail says. Gives the notes that tell the reader what came of it."""
    reply, done, faults = replies.read(mail), defaultdict[str, list[str]](list), []
    for command in reply.commands[:MOST_COMMANDS]:
        cycle.beat()
        try:
            done[command.verb].append(_run_command(cycle, member, digest, command, when))
        except UsageError as error:
            faults.append(f"“{command.verb} {command.paper}” was not done. {error}")
    understood = [f"{verb}d {', '.join(papers)}" for verb, papers in done.items() if papers]
    if understood:
        cycle.say(f"{member.name}: acted on a mail.")
    unclear = (
        f"“{line(text, 80)}” was not understood. Begin a reply with a line such as “like 1 3”."
        for text in reply.unclear
    )
    told = [f"{DONE}{'; '.join(understood)}."] if understood else []
    return [*told, *[*faults, *unclear][:5]]


def _run_command(
    cycle: Cycle, member: Member, digest: CopyRow, command: Command, when: datetime
) -> str:
    """Carry out a command, and name what it acted on. Raises `UsageError` if it cannot."""
    workspace, reader = cycle.workspace, member.reader
    if command.paper is None:
        if command.verb == "pause":
            member.reader = pause(workspace, reader, cycle.profiles, how="a reply")
        else:
            member.reader = resume(workspace, reader)
        return "these messages"
    paper: StoredPaper | None
    if isinstance(command.paper, str):
        (paper,) = votes.resolve(workspace, reader, [command.paper]).papers
    else:
        with workspace.store.read() as db:
            paper = search.visible_paper(db, reader.id, digest.papers.get(str(command.paper), 0))
    if paper is None:
        raise UsageError(f"That digest has no paper {command.paper}.")
    if not votes.act(workspace, reader, votes.Action(command.verb), [paper], when, deliver=False):
        raise UsageError("A newer vote on that paper stands.")
    return f"“{line(paper.paper.heading, 60)}”"
