"""Pausing from a message. Anyone who holds the message can do that, so the reader is told."""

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
        if names and not outbox.notices_among(outbox.waiting(db, reader.id).get(reader.id, {})):
            outbox.post(db, notice, [], names[:1])
    return change_settings(workspace, reader, {"paused": True})
