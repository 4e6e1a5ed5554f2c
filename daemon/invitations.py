"""Sending a member their first link into the web inbox."""

from dataclasses import dataclass

from daemon.web.links import SIGN_IN_LIFE, sign_in_link
from recommender.channels import channels_of, destination
from recommender.digest.message import Message
from recommender.errors import UsageError
from recommender.profile import Profile, parse_profile
from recommender.secrets import expand
from recommender.usecases.readers import open_reader
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class _SignIn:
    """Makes the message's own link sign in, since a note's text is not clickable everywhere."""

    link: str

    def vote(self, paper_id: str, action: str) -> str:
        return self.link

    def settings(self) -> str:
        return self.link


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
    message = Message("notice", profile.name, today, [], notes, "Your invitation", _SignIn(link))
    for part in target.parts(message):
        target.send(part)
    return channel


def _personal_channel(workspace: Workspace, profile: Profile) -> str:
    """Whoever reads the link can sign in, so a channel that may be shared is never assumed."""
    if profile.email:
        return "email"
    assert profile.path
    from_defaults = parse_profile("", profile.path).channels
    for name, channel in profile.channels.items():
        is_own = from_defaults.get(name) != channel
        if is_own and expand(channel.url, workspace.settings).lower().startswith("mailto"):
            return name
    raise UsageError(
        f"{profile.name} has no mail address of their own, and whoever reads the link can sign in. "
        f"Add `email:` to {profile.path}, name a private channel with --channel, or hand over "
        "what `recommend-daemon link` prints."
    )
