"""A real SMTP server on a free loopback port."""

import asyncio
import email
import email.policy
from dataclasses import dataclass
from email.message import EmailMessage

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.stand_ins.ports import reserve_port


@dataclass
class Mail:
    recipients: list[str]
    raw: bytes

    @property
    def message(self) -> EmailMessage:
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    @property
    def subject(self) -> str:
        return str(self.message["Subject"])

    @property
    def html(self) -> str:
        return self.message.get_body(("html",)).get_content()

    @property
    def text(self) -> str:
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")


class MailServer:
    """Use it in a `with`. Set `refusal` to an SMTP reply, such as "451 Try later", to refuse mail.

    With `login=(user, password)` it takes mail only after that login. Other options go to aiosmtpd.
    It refuses the addresses in `unknown`, and confirms a mail `delay` seconds after taking it.
    """

    def __init__(self, login=None, **options):
        self.messages: list[Mail] = []
        self.refusal = ""
        self.unknown: set[str] = set()
        self.delay = 0
        self._login = login
        if login:
            options |= {"authenticator": self._check, "auth_require_tls": False}
        self.port = reserve_port()
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=30, **options
        )

    @property
    def url(self) -> str:
        return self.url_for("reader@example.org")

    def url_for(self, recipient: str) -> str:
        return f"mailto://127.0.0.1:{self.port}?from=papers@example.org&to={recipient}"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self._login and not session.authenticated:
            return "530 Authentication required"
        if self.refusal:
            return self.refusal
        self.messages.append(Mail(list(envelope.rcpt_tos), envelope.original_content))
        await asyncio.sleep(self.delay)
        return "250 OK"

    def _check(self, server, session, envelope, mechanism, given):
        is_right = (given.login.decode(), given.password.decode()) == self._login
        return AuthResult(success=is_right, handled=False)
