"""What a message gets as it is sent, so that it can be answered, and the line that says how."""

import re
from base64 import b32encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote

from daemon.cycle import Cycle, Member, is_lab_member
from daemon.voting.polling import MAILBOX
from daemon.web.links import Tokens
from recommender.errors import MailboxError
from recommender.messages.channels import Destination, channels_of
from recommender.messages.mailbox import IMAP_SECRET, Mailbox, mailbox_of, provider_mailbox
from recommender.messages.message import Message, ReplyTo
from recommender.messages.plugins import Mailer
from recommender.messages.services import Recipient
from recommender.paper import short_hash
from recommender.store import copies, outbox
from recommender.store.tables import CopyRow, MessageRow

BY_REPLY = "To vote, tap a button, or reply “like 1 3”, “dislike 2”, “save 4” or a paper’s link."
BY_REACTION = "To vote, react to a paper with 👍, 👎 or 🔖."


def address_key(address: str) -> str:
    return short_hash(address.casefold(), length=12)


def with_voting(
    cycle: Cycle,
    member: Member,
    channel: str,
    target: Destination,
    to: Recipient,
    message: Message,
    keys: Mapping[str, int],
) -> Message:
    """The message with its way of voting. `keys` gives each paper's key by its printed id."""
    profile, mailbox, problem = member.profile, None, ""
    if profile.members:
        return message
    try:
        mailbox = mailbox_of(profile, cycle.workspace.settings)
    except MailboxError as error:
        problem = str(error)
    advice, takes_replies = "", target.is_mail and target.is_personal and "@" in to.name
    if takes_replies and mailbox:
        numbers = {str(entry.number): keys[paper_id] for paper_id, entry in message.entries()}
        reply_to = _record_mail(cycle, member, channel, to, mailbox, message, numbers)
        message = replace(message, reply_to=reply_to)
        with cycle.workspace.store.read() as db:
            row = outbox.channels(db, member.reader.id).get(member.reader.id, {}).get(MAILBOX)
        advice, problem = BY_REPLY, row.error if row else ""
    if takes_replies and problem:
        cause = "" if is_lab_member(profile) else f" {problem}"
        advice = f"Votes by mail wait until the mailbox can be read.{cause}"
    elif target.bot and channels_of(profile)[channel].voter:
        advice = BY_REACTION
    elif not (mailbox or message.links or any(one.voter for one in profile.channels.values())):
        advice = _how_to_set_up(cycle, member, target)
    return replace(message, how_to_vote=advice if message.papers else "")


def _record_mail(
    cycle: Cycle,
    member: Member,
    channel: str,
    to: Recipient,
    mailbox: Mailbox,
    message: Message,
    numbers: dict[str, int],
) -> ReplyTo:
    """Store the mail's numbers before it goes, since it may arrive even if sending times out.

    Only the token's hash is needed to know it again. So a machine that makes a new signing key
    each day, as a GitHub runner does, still accepts yesterday's token.
    """
    workspace, service, tokens = cycle.workspace, to.service, Tokens(cycle.workspace)
    own = [*sorted(service.reply_to), str(service.from_addr[1])] if type(service) is Mailer else []
    # The channel's `reply=` comes first, then the mailbox's login, the sender and the recipient.
    choices = [*own[:-1], mailbox.user, *own[-1:], to.name]
    addresses = [one for one in choices if "@" in one]
    if not own:  # a mail API may drop Reply-To, and an answer then goes to the sender in its URL
        addresses += re.findall(r"[\w.+-]+@[\w.-]+", unquote(service.url(privacy=True)))
    signed = tokens.derive(
        f"reply {tokens.holder(member.reader.id).link_salt}",
        f"{member.reader.id} {to.name} {message.day} {message.kind} {numbers}",
    )
    token = b32encode(bytes.fromhex(short_hash(signed, length=20))).decode().lower()
    copy = CopyRow(
        name=short_hash(token),
        reader=member.reader.id,
        channel=channel,
        sent_at=workspace.clock(),
        papers=numbers,
        recipient=address_key(to.name),
        reply_to=list(map(address_key, addresses)),
    )
    with workspace.store.write() as db:
        db.add(copies.find(db, copy.name) or copy)
    workspace.store.save_state(only_deliveries=True)
    return ReplyTo(addresses[0], token)


def thread_for(
    cycle: Cycle, member: Member, channel: str, to: Recipient, rows: Sequence[MessageRow]
) -> CopyRow:
    """The Slack thread of these messages: one that a failure cut short, or else a new one."""
    name = short_hash(channel, to.key, *(f"{row.id} {row.created_at}" for row in rows))
    with cycle.workspace.store.read() as db:
        begun = copies.find(db, name)
    now = cycle.workspace.clock()
    return begun or CopyRow(name=name, reader=member.reader.id, channel=channel, sent_at=now)


def _how_to_set_up(cycle: Cycle, member: Member, target: Destination) -> str:
    settings = cycle.workspace.settings
    profile = f"the profile {member.name}" + (" in the repository" if settings.state else "")
    if target.bot:
        return f"To vote by reaction, add your member ID to this channel as “voter:” in {profile}."
    if target.is_slack:
        return f"To vote by reaction, give this channel a bot token and a “voter:” in {profile}."
    if is_lab_member(member.profile):
        return f"To vote by mail, ask whoever runs this to set {IMAP_SECRET}."
    if not (target.is_mail and target.is_personal):
        return f"To vote, add a mail channel of your own and “replies:” to {profile}."
    if provider_mailbox(target.url, settings):
        return f"To vote by mail, add “replies: true” to {profile}."
    where = "among the workflow's secrets" if settings.state else "in secrets.env"
    return (
        f"To vote by mail, add “replies: ${{IMAP_URL}}” to {profile}, and set "
        f"IMAP_URL=imaps://USER:PASSWORD@HOST {where}."
    )
