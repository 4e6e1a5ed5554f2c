"""Sending a member their first link into the web inbox."""

from daemon.web.links import SIGN_IN_LIFE, sign_in_link
from daemon.web.sign_in_mail import own_mail_channel
from recommender.channels import channels_of, destination
from recommender.digest.message import Message
from recommender.errors import UsageError
from recommender.profile import Profile
from recommender.usecases.reader.readers import open_reader
from recommender.usecases.workspace import Workspace


def invite(workspace: Workspace, profile: Profile, channel: str | None) -> str:
    """Gives the name of the channel that was used."""
    channel = channel or _personal_channel(workspace, profile)
    if channel not in channels_of(profile):
        raise UsageError(f"{profile.name} has no channel {channel}. Check {profile.path}.")
    target = destination(profile, channel, workspace.settings)
    link = sign_in_link(workspace, open_reader(workspace, profile))
    notes = [
        "You are invited to a digest of new papers, chosen for you. Sign in to say what you like, "
        f"and when you want it. The link is yours alone, and works for {SIGN_IN_LIFE.days} days:",
        link,
    ]
    today = workspace.clock().astimezone(profile.digest.zone).date()
    message = Message("notice", profile.name, today, [], notes, "Your invitation")
    for part in target.parts(message):
        target.send(part)
    return channel


def _personal_channel(workspace: Workspace, profile: Profile) -> str:
    if name := own_mail_channel(profile, workspace.settings):
        return name
    raise UsageError(
        f"{profile.name} has no mail address of their own, and whoever reads the link can sign in. "
        f"Add `email:` to {profile.path}, name a private channel with --channel, or hand over "
        "what `recommend-daemon link` prints."
    )
