"""Where a profile's messages go, and sending them there through Apprise."""

import socket
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from logging import DEBUG
from urllib.parse import quote, urlencode

from apprise import Apprise, AppriseResultStatus

from recommender import secrets
from recommender.errors import DeliveryError, ProfileError, UsageError
from recommender.messages import parts, services
from recommender.messages.failures import Attempt, explain
from recommender.messages.message import Message
from recommender.messages.parts import Part
from recommender.messages.plugins import Mailer, SlackBlocks
from recommender.messages.services import SMTP_SECRET, Recipient
from recommender.messages.slack import Bot
from recommender.profile import Profile, parse_profile
from recommender.profile.delivery import Channel
from recommender.settings import LOOPBACK, Settings


class Destination:
    """One Apprise URL, with its secrets already filled in."""

    def __init__(self, url: str, settings: Settings, recipient: str = "") -> None:
        secrets.remember(url)
        self.url, self._settings = url, settings
        self.recipients = services.recipients_of(url, settings, recipient)
        self._service = self.recipients[0].service
        self.is_mail = parts.is_mail(type(self._service))
        addresses = (getattr(self._service, kind, None) or () for kind in ("targets", "cc", "bcc"))
        is_one = len(self.recipients) == 1 and sum(map(len, addresses)) <= 1
        self.is_personal = self.is_mail and is_one
        """What the URL alone suggests. `destination` puts the profile's answer in its place."""
        self.is_slack = isinstance(self._service, SlackBlocks)
        self.bot: Bot | None = self._service.bot if self.is_slack else None
        """With a Slack bot token, a message is a thread."""
        self._style = parts.style_for(self._service)
        self._format = self._style.format
        if self.is_mail:
            is_pgp = getattr(self._service, "pgp_mode", "no") != "no"
            self._format = self._service.resolve_format("text" if is_pgp else "html").value

    def parts(self, message: Message) -> list[Part]:
        """The message split between papers, the same way each time. Notes are in the first part."""
        is_named = not (self.is_mail and self.is_personal)
        message = replace(message, is_personal=self.is_personal, is_named=is_named)
        if not self.is_mail:
            return (parts.thread_parts if self.bot else parts.chat_parts)(message, self._style)
        shows_images = isinstance(self._service, Mailer) and self._format == "html"
        mails = parts.mail_parts(message if shows_images else replace(message, figures={}))
        return mails if self._format == "html" else [replace(p, body=p.text) for p in mails]

    def send(self, part: Part) -> None:
        """Raises `DeliveryError` unless every recipient accepted the part."""
        self.check({one.name: self.attempt(part, one) for one in self.recipients})

    def notify(self, reader: str, day: date, notes: list[str], label: str = "") -> None:
        """Send a notice, which has no papers and does not pass through the outbox."""
        notice = Message("notice", reader, day, [], notes, label, host=socket.gethostname())
        for part in self.parts(notice):
            self.send(part)

    def attempt(self, part: Part, recipient: Recipient) -> str:
        """Send the part to one recipient. Gives what went wrong, if anything did."""
        service, title, body = recipient.service, part.title, part.body
        if (address := dict(part.headers).get("Reply-To")) and not isinstance(service, Mailer):
            service = services.with_reply_to(recipient, address, self._settings)
        service.part = part  # our own plugins need more of it than a title and a body
        if title and service.title_maxlen <= 0:
            # Apprise would join the two in markup of its own, such as a <br> that Telegram refuses.
            markup = self._style.markup
            title, body = "", markup.bold(title) + markup.GAP + body
        attempt, seconds = Attempt(), services.SEND_SECONDS
        sender = Apprise([service], log_callback=attempt.note, log_level=DEBUG)
        result = sender.notify(body, title, body_format=self._format, timeout=seconds)
        if result.status == AppriseResultStatus.TIMEOUT:
            return (
                f"it timed out after {seconds:g} seconds, though the message may still "
                "arrive. Check the service and the network."
            )
        return "" if result else explain(attempt, self.url)

    def check(self, problems: Mapping[str, str]) -> None:
        """Raises `DeliveryError` for any problems, which are given by the recipient's name."""
        failed: dict[str, list[str]] = {}
        for name, problem in problems.items():
            if problem:
                failed.setdefault(problem, []).append(name)
        sentences = []
        for problem, names in failed.items():
            whom = f" to {', '.join(names)}" if len(self.recipients) > 1 else ""
            sentences.append(f"Sending by {self._service.service_name}{whom} failed: {problem}")
        if sentences:
            raise DeliveryError(" ".join(sentences))


def channels_of(profile: Profile) -> dict[str, Channel]:
    """The profile's channels by name, with `email` for its `email:` key. Needs no secret."""
    shared = {"email": Channel(url=f"${{{SMTP_SECRET}}}")} if profile.email else {}
    return profile.channels | shared


def destination(
    profile: Profile, name: str, settings: Settings, everyone: Iterable[Profile] = ()
) -> Destination:
    """One of `channels_of(profile)`, ready for sending. `everyone` is its folder's profiles."""
    channel = channels_of(profile).get(name)
    if channel is None:
        raise DeliveryError(f"{profile.name} has no channel {name}. Add it under `channels:`.")
    try:
        url = secrets.expand(channel.url, settings)
    except UsageError as error:
        raise DeliveryError(str(error)) from None
    target = Destination(url, settings, profile.email if name == "email" else "")
    target.is_personal = _is_personal(profile, name, target, settings, everyone)
    return target


def _is_personal(
    profile: Profile,
    name: str,
    target: Destination,
    settings: Settings,
    everyone: Iterable[Profile],
) -> bool:
    """Whether only the reader gets what is sent there. Nothing else decides this.

    A group's channels and a lab's defaults never are personal. Any other is what its `shared` says,
    and without that it is personal if it is mail to one address.
    """
    if profile.members:
        return False
    if name == "email" and profile.email:
        return True
    try:
        defaults = parse_profile("", profile.path).channels if profile.path else {}
    except ProfileError:  # _defaults.yaml is being edited, and may well hold the channel
        return False
    channel = profile.channels[name]
    of_groups = (one for group in everyone if group.members for one in group.channels.values())
    for other in (*defaults.values(), *of_groups):
        with suppress(UsageError):
            if secrets.expand(other.url, settings) == target.url:
                return False
    return not channel.shared if "shared" in channel.model_fields_set else target.is_personal


def personal_channels(
    profile: Profile, settings: Settings, everyone: Sequence[Profile] = ()
) -> list[str]:
    """The names of the profile's usable channels that only its reader gets."""
    names = []
    for name in channels_of(profile):
        with suppress(DeliveryError):  # `status` names a missing secret or a wrong URL
            if destination(profile, name, settings, everyone).is_personal:
                names.append(name)
    return names


def mail_url(host: str, port: int, user: str, password: str, sender: str, recipient: str) -> str:
    """The Apprise URL of an SMTP account. Without a user there is no login, as on a local relay.

    Port 465 is SSL and 587 STARTTLS; on any port, a password leaves the machine encrypted.
    """
    host, user = host.strip(), user.strip()
    needs_tls = port == 587 or (user and host.strip("[]") not in LOOPBACK)
    mode = "ssl" if port == 465 else "starttls" if needs_tls else ""
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user else ""
    # Naming the server stops Apprise from guessing another from the domain.
    options = {"smtp": host.strip("[]"), "mode": mode, "from": sender or user, "to": recipient}
    given = {name: value.strip() for name, value in options.items() if value}
    address = f"[{host}]" if ":" in host and "[" not in host else host
    query = urlencode(given, quote_via=quote, safe="@")
    return f"{'mailtos' if mode else 'mailto'}://{login}{address}:{port}/?{query}"
