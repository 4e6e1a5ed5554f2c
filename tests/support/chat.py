"""A loopback stand-in for Slack, Discord, Telegram and any other service that takes a POST."""

import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SLACK_URL = "slack://T0000TEST/B0000TEST/slackSecretToken0123"
SLACK_BOT_URL = "slack://xoxb-1234-5678-botSecretToken0123/#papers"
DISCORD_URL = "discord://123456789012345678/discordSecretToken0123456789"
TELEGRAM_URL = "tgram://123456789:telegramSecretToken0123/4242"


@dataclass
class Post:
    path: str
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)

    @property
    def text(self) -> str:
        """The message's body, wherever its service puts it."""
        match self.json:
            case {"blocks": [_, *sections]}:
                return "\n\n".join(section["text"]["text"] for section in sections)
            case {"attachments": [{"content": {"body": [*_, {"text": text}]}}]}:
                return text
            case {"card": {"elements": [{"text": {"content": text}}]}}:
                return text
            case {"embeds": [{"description": text}]} | {"text": {"content": text}}:
                return text
            case {"formatted_body": text} | {"content": text} | {"message": text} | {"text": text}:
                return text
        raise AssertionError(f"no body in {self.raw!r}")


class ChatServer:
    """Use it in a `with`, and put `environment` in the environment or `settings` in `Settings`.

    `posts` holds what it accepted. Set `status` to fail, after `fail_after` accepted posts.
    Clear `answering` to make it hang. It confirms a post `delay` seconds after taking it, and
    knows no Slack channel in `refused`.
    """

    slack_url = SLACK_URL
    discord_url = DISCORD_URL
    telegram_url = TELEGRAM_URL

    def __init__(self, tls=None):
        self.posts: list[Post] = []
        self.status = 200
        self.fail_after = 0
        self.reply = None
        self.refused: list[str] = []
        self.delay = 0
        self.answering = threading.Event()
        self.answering.set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.chat = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.json_url = f"json://{self.host}/hook"

    @property
    def settings(self) -> dict[str, str]:
        names = ("slack_webhook", "slack_api", "discord_webhook", "telegram_api")
        return {f"{name}_url": f"http://{self.host}/{name}" for name in names}

    @property
    def environment(self) -> dict[str, str]:
        return {f"RECOMMEND_{name.upper()}": url for name, url in self.settings.items()}

    @property
    def texts(self) -> list[str]:
        return [post.text for post in self.posts]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, post: Post) -> tuple[int, bytes]:
        self.answering.wait()
        if self.status != 200 and len(self.posts) >= self.fail_after:
            return self.status, self.reply or b"no_service"
        if self.reply and self.status == 200:
            return 200, self.reply
        if post.path.startswith("/slack") and (fault := _slack_fault(post.json)):
            if post.path.startswith("/slack_webhook"):
                return 400, fault.encode()
            return 200, json.dumps({"ok": False, "error": fault}).encode()
        if any(f'"{target}"'.encode() in post.raw for target in self.refused):
            return 200, b'{"ok": false, "error": "channel_not_found"}'
        self.posts.append(post)
        time.sleep(self.delay)
        is_webhook = post.path.startswith("/slack_webhook")
        answer = {
            "ok": True,
            "code": 0,
            "errcode": 0,
            "channel": "C1",
            "ts": f"1.{len(self.posts)}",
        }
        return 200, b"ok" if is_webhook else json.dumps(answer).encode()


def _slack_fault(payload) -> str:
    """Block Kit's limits."""
    blocks = payload.get("blocks", [])
    sizes = [(len(block["text"]["text"]), block["type"]) for block in blocks]
    if len(blocks) > 50 or not all(0 < n <= (150 if t == "header" else 3000) for n, t in sizes):
        return "invalid_blocks"
    return "msg_blocks_too_long" if sum(size for size, _ in sizes) > 13_000 else ""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = self.server.chat.answer(Post(self.path, raw))
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_PUT = do_POST

    def log_message(self, *_):
        pass
