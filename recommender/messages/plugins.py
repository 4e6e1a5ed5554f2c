"""Apprise's plugins, extended where they fall short of a digest."""

import smtplib
import ssl
from contextlib import closing, suppress
from email import policy
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from typing import Any

import requests
from apprise import NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.slack import NotifySlack, SlackMode
from apprise.plugins.wecombot import NotifyWeComBot
from apprise.plugins.workflows import NotifyWorkflows

from recommender.messages.failures import Refusal
from recommender.messages.mail import encoding
from recommender.messages.markup import Slack
from recommender.messages.parts import Part
from recommender.messages.slack import Bot

# Folding at 78 characters would turn a long link in a header into encoded words.
_POLICY = policy.SMTP.clone(max_line_length=998)


class Mailer(NotifyEmail):  # type: ignore[no-untyped-call]
    """Sends mail with our own text part. Apprise would derive one that has no links."""

    part: Part

    def send(self, body: str, title: str = "", *args: Any, **kwargs: Any) -> bool:
        if self.password and not self.password.isascii():
            # Google shows an app password in four groups, with no-break spaces between them.
            self.password = "".join(self.password.split())
        # The first header keeps out-of-office replies away.
        headers = {"Auto-Submitted": "auto-generated"} | dict(self.part.headers) | self.headers
        if self.pgp_mode != "no":  # what Apprise signs or encrypts, it must also compose
            self.headers = headers
            return bool(super().send(body, title, *args, **kwargs))  # type: ignore[no-untyped-call]
        mail = self._mail(headers, as_html=kwargs["body_format"] == NotifyFormat.HTML)
        context = ssl.create_default_context()
        if not self.verify_certificate:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with closing(self._connect(context)) as smtp:
            assert smtp.sock
            smtp.sock.settimeout(self.socket_read_timeout)
            if self.secure_mode == "starttls":
                smtp.starttls(context=context)
            if self.user and self.password:
                smtp.login(self.user, self.password)
            smtp.sendmail(str(self.from_addr[1]), [self.targets[0][1]], mail.as_bytes())
            with suppress(OSError):  # the mail is accepted, however the goodbye goes
                smtp.sock.settimeout(1)
                smtp.quit()
        return True

    def _connect(self, context: ssl.SSLContext) -> smtplib.SMTP:
        address, timeout = (self.smtp_host, self.port or 0), self.socket_connect_timeout
        if self.secure_mode == "ssl":
            return smtplib.SMTP_SSL(*address, timeout=timeout, context=context)
        return smtplib.SMTP(*address, timeout=timeout)

    def _mail(self, headers: dict[str, str], as_html: bool) -> EmailMessage:
        name, sender = self.from_addr
        usual = {
            "Subject": self.part.title,
            "From": formataddr((str(name or ""), str(sender))),
            "To": formataddr((str(self.targets[0][0] or ""), self.targets[0][1])),
            "Reply-To": ", ".join(sorted(self.reply_to)),
            "Date": formatdate(localtime=True),
            "Message-ID": make_msgid(domain=str(sender).rpartition("@")[2]),
        }
        mail = EmailMessage(_POLICY)
        for header, value in (usual | headers).items():
            if value:
                del mail[header]
                mail[header] = value
        # The body keeps to the usual short lines.
        mail.policy = policy.SMTP
        mail.set_content(self.part.text, cte=encoding(self.part.text)[1])
        if as_html:
            mail.add_alternative(self.part.body, subtype="html", cte=encoding(self.part.body)[1])
            *_, page = mail.iter_parts()
            for name, image in self.part.images:
                page.add_related(image, "image", "jpeg", cid=f"<{name}>")
        mail.policy = _POLICY
        return mail


class SlackBlocks(NotifySlack):  # type: ignore[no-untyped-call]
    """Sends Slack blocks. Apprise sends an attachment, which Slack folds behind "Show more"."""

    part: Part
    posted: tuple[str, str]
    """Of a bot's last message: its thread, as `CopyRow` keeps it, and its own `ts`."""

    @property
    def bot(self) -> Bot | None:
        is_bot = self.mode is SlackMode.BOT and self.takes_blocks
        return Bot(self.api_url, str(self.access_token)) if is_bot else None

    @property
    def takes_blocks(self) -> bool:
        """Whether blocks can be sent: a workflow or a template has a layout of its own."""
        return not self.template and not self.workflow_path

    def send(self, body: str, *args: Any, **kwargs: Any) -> bool:
        if not self.takes_blocks:
            return bool(super().send(body, *args, **kwargs))  # type: ignore[no-untyped-call]
        payload = self.payload()
        if self.bot:
            self.throttle()  # type: ignore[no-untyped-call]
            channel, ts = self.bot.post(payload)
            self.posted = f"{channel} {payload.get('thread_ts', ts)}", ts
            return True
        base = self.webhook_url if self.mode is SlackMode.WEBHOOK else self.webhook_gov_url
        reply = _post(self, f"{base}/{self.token_a}/{self.token_b}/{self.token_c}", payload)
        if not (reply.ok and reply.text == "ok"):
            raise Refusal(reply.status_code, reply.text)
        return True

    def payload(self) -> dict[str, Any]:
        """The part as a message to this plugin's one target: #NAME, @USER, +ID or an address."""
        channel, _, thread = (self.channels[0] or "").partition(":")
        if "@" in channel[1:]:
            channel = self.lookup_userid(channel) or channel  # type: ignore[no-untyped-call]
        elif channel and channel[0] not in "#@":
            channel = channel[1:] if channel[0] == "+" else f"#{channel}"
        given = {"channel": channel, "thread_ts": self.part.thread or thread, "username": self.user}
        payload = {key: value for key, value in given.items() if value}
        payload |= {"text": self.part.text, "blocks": self._blocks()}
        return payload | {"unfurl_links": False, "unfurl_media": False}

    def _blocks(self) -> list[dict[str, Any]]:
        # `verbatim` keeps Slack from finding mentions in the text, and `expand` from folding it.
        kind: dict[str, Any] = {"type": "mrkdwn", "verbatim": True}
        if self.resolve_format("markdown") != NotifyFormat.MARKDOWN:
            kind = {"type": "plain_text"}
        header = {"type": "header", "text": {"type": "plain_text", "text": self.part.title}}
        return [
            *([header] if self.part.title else []),
            *(
                {"type": "section", "text": kind | {"text": text}, "expand": True}
                for text in self.part.body.split(Slack.GAP)
            ),
        ]


class WeComBot(NotifyWeComBot):  # type: ignore[no-untyped-call]
    """Notices WeCom's refusals, which come with status 200 and which Apprise misses."""

    def send(self, body: str, *args: Any, **kwargs: Any) -> bool:
        reply = _post(self, self.api_url, {"msgtype": "text", "text": {"content": body}})
        with suppress(ValueError):
            if reply.ok and reply.json().get("errcode") == 0:
                return True
        raise Refusal(reply.status_code, reply.text)


class Teams(NotifyWorkflows):  # type: ignore[no-untyped-call]
    """Raises the size limit: Teams takes over 20 KB, but Apprise declares 1,000 characters."""

    body_maxlen = 18_000


def _post(service: Any, url: str, payload: object) -> requests.Response:
    service.throttle()
    options = {"timeout": service.request_timeout, "verify": service.verify_certificate}
    return requests.post(url, json=payload, **options)


EXTENDED: dict[type, type] = {
    NotifyEmail: Mailer,
    NotifySlack: SlackBlocks,
    NotifyWeComBot: WeComBot,
    NotifyWorkflows: Teams,
}
