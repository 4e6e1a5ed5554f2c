"""Pausing and resuming from a message. Whoever holds it can, so a pause is confirmed."""

import secrets
from collections.abc import Sequence

from daemon import schedule
from recommender.messages.channels import destination, personal_channels
from recommender.profile import Profile
from recommender.reader.readers import Reader, change_settings
from recommender.store import outbox
from recommender.store.tables import MessageRow
from recommender.workspace import Workspace


def pause(workspace: Workspace, reader: Reader, everyone: Sequence[Profile], how: str) -> Reader:
    """Pause the reader's messages, and confirm it once. `how` is "a link" or "a reply"."""
    if reader.profile.paused:
        return reader
    profile, settings, now = reader.profile, workspace.settings, workspace.clock()
    names = personal_channels(profile, settings, everyone)
    names.sort(key=lambda name: not destination(profile, name, settings).is_mail)
    notice = MessageRow(
        reader=reader.id,
        key=f"paused {secrets.token_hex(8)}",
        kind=outbox.NOTICE,
        day=schedule.local_date(profile.digest, now),
        label="Your messages are paused",
        notes=[f"Your messages were paused by {how}. No digest or alert comes until you resume."],
        created_at=now,
    )
    with workspace.store.write() as db:
        outbox.withdraw_notices(db, reader.id)
        if names:
            outbox.post(db, notice, [], names[:1])
        else:
            outbox.add_message(db, notice, [])
    return change_settings(workspace, reader, {"paused": True})


def is_paused_from_message(workspace: Workspace, reader: Reader) -> bool:
    """Whether a link or a reply set the pause, and neither Settings nor the profile's file."""
    with workspace.store.read() as db:
        is_confirmed = outbox.has_notice(db, reader.id)
    return is_confirmed and reader.profile.paused and not reader.written.paused


def resume(workspace: Workspace, reader: Reader) -> Reader:
    """Resume the reader's messages, and withdraw a confirmation of the pause that has not gone."""
    with workspace.store.write() as db:
        outbox.withdraw_notices(db, reader.id)
    return change_settings(workspace, reader, {"paused": False})
