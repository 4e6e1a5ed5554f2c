"""A mail server and a chat webhook on loopback, which note whose papers arrive."""

import email
import email.policy
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self

from aiosmtpd.controller import Controller

from tests.stand_ins.ports import reserve_port

_PAPER = re.compile(r"arxiv\.org/abs/(\d{4}\.\d{4,5})")


class Copy(NamedTuple):
    """One paper for one reader by one channel. Each should arrive once."""

    reader: str
    channel: str
    paper: str


class Mailbox:
    """A reader's address is NAME@example.org; their channel `chat` is at `chat_url(NAME)`."""

    def __init__(self) -> None:
        self.arrivals: list[frozenset[Copy]] = []
        """What each message held, in order."""
        port = reserve_port()
        self._mail = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=30
        )
        self._chat = _Chat(self)
        self.environment = {
            "RECOMMEND_SMTP_URL": f"mailto://127.0.0.1:{port}?from=papers@example.org",
            "RECOMMEND_DISCORD_WEBHOOK_URL": f"http://127.0.0.1:{self._chat.server_port}",
        }

    def __enter__(self) -> Self:
        self._mail.start()
        threading.Thread(target=self._chat.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._mail.stop()
        self._chat.shutdown()
        self._chat.server_close()

    @staticmethod
    def chat_url(reader: str) -> str:
        """Discord's messages are short, so a digest comes in several parts."""
        return f"discord://123456789012345678/token-of-{reader}"

    def note(self, reader: str, channel: str, text: str) -> None:
        papers = _PAPER.findall(text)
        self.arrivals.append(frozenset(Copy(reader, channel, f"arxiv:{p}") for p in papers))

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Any) -> str:
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        body = message.get_body(("plain",))
        assert body
        self.note(envelope.rcpt_tos[0].partition("@")[0], "email", body.get_content())
        return "250 OK"


class _Chat(ThreadingHTTPServer):
    def __init__(self, inbox: Mailbox) -> None:
        super().__init__(("127.0.0.1", 0), _Webhook)
        self.inbox = inbox

    def handle_error(self, request: object, client_address: object) -> None:
        """Its clients are killed on purpose."""


class _Webhook(BaseHTTPRequestHandler):
    server: _Chat

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) == length:
            reader = self.path.partition("?")[0].rpartition("token-of-")[2]
            self.server.inbox.note(reader, "chat", body.decode())
            self.send_response(204)
            self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
