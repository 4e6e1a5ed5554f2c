"""Where a profile's messages go, and sending them there through Apprise."""

import threading
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from urllib.parse import quote, urlencode

from recommender import secrets
from recommender.errors import DeliveryError, UsageError
from recommender.messages.failures import explain, overheard
from recommender.messages.message import Message
from recommender.messages.parts import Part, chat_parts, mail_parts, style_for
from recommender.messages.services import SMTP_SECRET, open_service
from recommender.profile import Channel, Profile
from recommender.settings import Settings

SEND_SECONDS = 45.0
"""The most that one part may take, however slowly its service answers."""


class Destination:
    """One Apprise URL, with its secrets already filled in."""

    def __init__(self, url: str, settings: Settings, recipient: str = "") -> None:
        secrets.remember(url)
        self._url = url
        self._service, self._is_mail = open_service(url, settings, recipient)
        self._style = style_for(self._service)
        self._format = self._style.format
        if self._is_mail:
            self._format = self._service.resolve_format("html").value

    def parts(self, message: Message) -> list[Part]:
        """The message split between papers, the same way each time. Notes are in the first part."""
        if not self._is_mail:
            return chat_parts(message, self._style)
        parts = mail_parts(message)
        return parts if self._format == "html" else [replace(p, body=p.text) for p in parts]

    def send(self, part: Part) -> None:
        """Raises `DeliveryError` unless the service accepted the part."""
        outcome: Future[str] = Future()
        # Apprise's own time-out leaves a thread that would keep the program from exiting.
        threading.Thread(target=lambda: outcome.set_result(self._try(part)), daemon=True).start()
        try:
            problem = outcome.result(SEND_SECONDS)
        except TimeoutError:
            problem = (
                f"it timed out after {SEND_SECONDS:g} seconds, though the message may still "
                "arrive. Check the service and the network."
            )
        if problem:
            raise DeliveryError(f"Sending by {self._service.service_name} failed: {problem}")

    def notify(self, reader: str, day: date, notes: list[str], label: str = "") -> None:
        """Send a notice, which has no papers and does not pass through the outbox."""
        for part in self.parts(Message("notice", reader, day, [], notes, label)):
            self.send(part)

    def _try(self, part: Part) -> str:
        """What went wrong, if anything did."""
        if self._is_mail:
            self._service.text = part.text
        title, body = part.title, part.body
        if title and self._service.title_maxlen <= 0:
            # Apprise would join the two in markup of its own, such as a <br> that Telegram refuses.
            markup = self._style.markup
            title, body = "", markup.bold(title) + markup.GAP + body
        with overheard() as evidence:
            try:
                if self._service.notify(body, title, body_format=self._format):
                    return ""
            except Exception as error:  # a traceback could show the URL
                evidence.errors.insert(0, error)
        return explain(evidence, self._url)


def channels_of(profile: Profile) -> dict[str, Channel]:
    """The profile's channels by name, with `email` for its `email:` key. Needs no secret."""
    shared = {"email": Channel(url=f"${{{SMTP_SECRET}}}")} if profile.email else {}
    return profile.channels | shared


def destination(profile: Profile, name: str, settings: Settings) -> Destination:
    """One of `channels_of(profile)`, ready for sending."""
    channel = channels_of(profile).get(name)
    if channel is None:
        raise DeliveryError(f"{profile.name} has no channel {name}. Add it under `channels:`.")
    try:
        url = secrets.expand(channel.url, settings)
    except UsageError as error:
        raise DeliveryError(str(error)) from None
    return Destination(url, settings, recipient=profile.email if name == "email" else "")


_LOCAL = ("localhost", "127.0.0.1", "::1", "[::1]")


def mail_url(host: str, port: int, user: str, password: str, sender: str, recipient: str) -> str:
    """Port 465 is SSL and 587 STARTTLS; on any port, a password leaves the machine encrypted.

    Without a user there is no login, as on a local relay.
    """
    host, user = host.strip(), user.strip()
    if port == 465:
        mode = "ssl"
    elif port == 587 or (user and host not in _LOCAL):
        mode = "starttls"
    else:
        mode = ""
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user else ""
    # Naming the server stops Apprise from guessing another from the domain.
    options = {"smtp": host.strip("[]"), "mode": mode, "from": sender or user, "to": recipient}
    given = {name: value.strip() for name, value in options.items() if value}
    address = f"[{host}]" if ":" in host and "[" not in host else host
    query = urlencode(given, quote_via=quote, safe="@")
    return f"{'mailtos' if mode else 'mailto'}://{login}{address}:{port}/?{query}"
