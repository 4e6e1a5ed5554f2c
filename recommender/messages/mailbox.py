"""The mailbox in which votes by mail arrive: which one it is, and reading it by IMAP."""

import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from recommender import secrets
from recommender.errors import DeliveryError, MailboxError, UsageError
from recommender.messages.channels import channels_of, destination
from recommender.messages.plugins import Mailer
from recommender.messages.services import recipients_of
from recommender.messages.wording import plain, shorten
from recommender.paper import short_hash
from recommender.profile import Profile
from recommender.settings import APP, LOOPBACK, Settings

if TYPE_CHECKING:
    from imapclient import IMAPClient

IMAP_SECRET = "RECOMMEND_IMAP_URL"
PROVIDERS = {
    "smtp.gmail.com": "imap.gmail.com",
    "smtp.mail.me.com": "imap.mail.me.com",
    "smtp.fastmail.com": "imap.fastmail.com",
    "smtp.mail.yahoo.com": "imap.mail.yahoo.com",
    **{f"smtp.{domain}": f"imap.{domain}" for domain in ("qq.com", "163.com", "126.com")},
}
"""By their SMTP hosts, the IMAP hosts of the providers at which one password serves both."""
SECONDS = 15.0
"""The longest wait for one answer of the server."""
_FORM = "imaps://USER:PASSWORD@HOST"
_HEADERS = (
    "BODY.PEEK[HEADER.FIELDS (SUBJECT FROM TO CC DATE MESSAGE-ID RETURN-PATH CONTENT-TYPE "
    "AUTO-SUBMITTED PRECEDENCE X-AUTOREPLY X-AUTORESPOND)]"
)
_START = "BODY.PEEK[]<0.500000>"  # the text of a mail comes before its attachments
_AT_A_TIME = 200

Position = Mapping[str, list[int]]
"""By a hash of each folder's name: its UIDVALIDITY, and the last UID that was looked at."""


@dataclass(frozen=True, slots=True)
class Mail:
    message: EmailMessage
    arrived_at: datetime


@dataclass(frozen=True, slots=True)
class Account:
    smtp_host: str
    user: str
    password: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Mailbox:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    has_tls: bool = True

    def check(self) -> None:
        """Raises `MailboxError` unless the inbox can be opened."""
        with self._connected() as imap:
            imap.select_folder("INBOX", readonly=True)

    def read(
        self, position: Position, since: date | None, is_wanted: Callable[[EmailMessage], bool]
    ) -> Iterator[tuple[list[Mail], Position]]:
        """Batches of the new mail, each with the position after it.

        A mail has only its headers, unless by those it `is_wanted`. A folder without a valid
        position is read `since` that day, or else from now on.
        """
        with self._connected() as imap:
            for folder in _folders(imap):
                status = imap.select_folder(folder, readonly=True)
                name, validity = short_hash(self.host, self.user, folder), status[b"UIDVALIDITY"]
                known, last = position.get(name, (None, 0))
                if known == validity:  # the range always holds the newest mail, however old
                    uids = [uid for uid in imap.search(["UID", f"{last + 1}:*"]) if uid > last]
                else:
                    last = max(imap.search(["UID", "*"]) if status[b"EXISTS"] else (), default=0)
                    uids = imap.search(["SINCE", since]) if since else []
                uids.sort()
                for start in range(0, len(uids), _AT_A_TIME):
                    some = uids[start : start + _AT_A_TIME]
                    headers = _fetch(imap, some, _HEADERS)
                    wanted = [uid for uid, mail in headers.items() if is_wanted(mail.message)]
                    position = {**position, name: [validity, some[-1]]}
                    yield list((headers | _fetch(imap, wanted, _START)).values()), position
                position = {**position, name: [validity, max([last, *uids])]}
                yield [], position

    @contextmanager
    def _connected(self) -> Iterator["IMAPClient"]:
        from imapclient import IMAPClient, exceptions

        try:
            with IMAPClient(self.host, self.port, ssl=self.has_tls, timeout=SECONDS) as imap:
                imap.normalise_times = False
                imap.login(self.user, self.password)
                if imap.has_capability("ID"):  # without it, 163 and 126 open no folder
                    imap.id_({"name": APP})
                yield imap
        except (exceptions.LoginError, UnicodeError):
            raise MailboxError(
                f"{self.host} refused the login. Check the user name and password, and that IMAP "
                "is switched on. Most providers need an app password, and Microsoft takes none."
            ) from None
        except (OSError, exceptions.IMAPClientError) as error:
            cause = shorten(plain(secrets.redact(str(error))), 200)
            remedy = "Check the host and port, and the network"
            if isinstance(error, ssl.SSLCertVerificationError):
                remedy = "Check the host name, or name its authority's file in SSL_CERT_FILE"
            raise MailboxError(f"{self.host} cannot be read ({cause}). {remedy}.") from None


def _folders(imap: "IMAPClient") -> list[str]:
    """The folders to read. A mail to oneself may be filed as sent, and miss the inbox."""
    special = {flag: name for flags, _, name in imap.list_folders() for flag in flags}
    if rb"\All" in special and imap.has_capability("X-GM-EXT-1"):
        return [special[rb"\All"]]
    return ["INBOX", *filter(None, [special.get(rb"\Sent")])]


def _fetch(imap: "IMAPClient", uids: list[int], part: str) -> dict[int, Mail]:
    """This part of each mail, by UID. Drafts, which Gmail lists too, are left out."""
    return {
        uid: Mail(message_from_bytes(data, policy=policy.default), items[b"INTERNALDATE"])
        for uid, items in sorted(imap.fetch(uids, [part, "INTERNALDATE", "FLAGS"]).items())
        for name, data in items.items()
        if name.startswith(b"BODY[") and data and rb"\Draft" not in items[b"FLAGS"]
    }


def mailbox_of(profile: Profile, settings: Settings) -> Mailbox | None:
    """The mailbox that the profile or the operator asks to have read, if either does."""
    try:
        if profile.replies is True:
            return _own_mailbox(profile, settings)
        if profile.replies:
            return mailbox_at(secrets.expand(profile.replies, settings))
        url = None if profile.replies is False else secrets.lookup(IMAP_SECRET, settings)
    except UsageError as error:
        raise MailboxError(str(error)) from None
    return mailbox_at(url) if url else None


def provider_mailbox(channel_url: str, settings: Settings) -> Mailbox | None:
    """The mailbox of a mail channel's own account, if that is at a known provider."""
    account = account_of(channel_url, settings)
    if not (account and (host := PROVIDERS.get(account.smtp_host.lower()))):
        return None
    # iCloud's IMAP takes only the part before the @.
    user = account.user.partition("@")[0] if host.endswith(".me.com") else account.user
    return Mailbox(host, 993, user, "".join(account.password.split()))


def account_of(channel_url: str, settings: Settings) -> Account | None:
    """The SMTP account of a mail channel, if it logs in."""
    with suppress(DeliveryError):
        mailer = recipients_of(channel_url, settings)[0].service
        if isinstance(mailer, Mailer) and mailer.user and mailer.password:
            return Account(mailer.smtp_host, mailer.user, mailer.password)
    return None


def imap_url(server: str, account: Account) -> str:
    """The URL of this account's mailbox on a server. A bridge on this machine has no TLS."""
    scheme = "imap" if server.partition(":")[0] in LOOPBACK else "imaps"
    return f"{scheme}://{quote(account.user, '')}:{quote(account.password, '')}@{server}"


def _own_mailbox(profile: Profile, settings: Settings) -> Mailbox:
    for name in channels_of(profile):
        with suppress(DeliveryError):
            target = destination(profile, name, settings)
            if target.is_personal and (mailbox := provider_mailbox(target.url, settings)):
                return mailbox
    raise MailboxError(
        "`replies: true` needs a mail channel at Gmail, iCloud, Fastmail, Yahoo, QQ, 163 or 126. "
        f"For another, write `replies: ${{IMAP_URL}}`, and set that secret to {_FORM}."
    )


def mailbox_at(url: str) -> Mailbox:
    secrets.remember(url)
    try:
        parts = urlsplit(url)
        has_tls = {"imaps": True, "imap": False}[parts.scheme]
        host, port = parts.hostname, parts.port
        if not (host and parts.username and parts.password) or parts.path.strip("/"):
            raise ValueError
    except (KeyError, ValueError):
        raise MailboxError(
            f"The mailbox's URL is malformed. Write it as {_FORM}, with no folder, and "
            "percent-encode any of @ : / ? # % in the password."
        ) from None
    if not has_tls and host not in LOOPBACK:
        raise MailboxError("imap:// would send the password unencrypted. Write imaps://.")
    login = unquote(parts.username), unquote(parts.password)
    return Mailbox(host, port or (993 if has_tls else 143), *login, has_tls)
