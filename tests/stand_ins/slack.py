"""Slack's Web API for one bot, with its scopes, its pages and its rate limits."""

import json
import math
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import yaml

TOKEN, CHANNEL = "xoxb-1234-5678-botSecretToken0123", "C0PAPERS"
MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "docs/slack-app.yaml").read_text())
NEEDS = {
    "chat.postMessage": "chat:write",
    "conversations.replies": "channels:history",
    "reactions.get": "reactions:read",
}
BURST = 3  # Slack takes about one message a second, and a short burst
MOST_USERS = 3  # a thread's messages name only some of those who reacted


@dataclass
class Posted:
    ts: str
    thread: str
    text: str
    reactions: dict[str, list[str]] = field(default_factory=dict)

    def react(self, emoji, *members):
        self.reactions.setdefault(emoji, []).extend(members)

    def take_back(self, emoji, member):
        self.reactions[emoji].remove(member)

    def as_json(self, most=None):
        reactions = [
            {"name": name, "users": users[:most], "count": len(users)}
            for name, users in self.reactions.items()
            if users
        ]
        return {"ts": self.ts, "text": self.text} | ({"reactions": reactions} if reactions else {})


class SlackStandIn(ThreadingHTTPServer):
    """Use it in a `with`. It has the scopes of the manifest, and is in the channel #papers.

    Posts are limited in real time, and reads by `clock`: to 50 a minute, or if `is_distributed`, to
    one a minute with 15 messages. It fails once it holds `room` messages.
    """

    url = f"slack://{TOKEN}/#papers"

    def __init__(self, clock):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.settings = {"slack_api_url": f"http://127.0.0.1:{self.server_port}/api"}
        self.clock, self.scopes = clock, set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.messages: list[Posted] = []
        self.reads, self.throttled = [], 0
        self.is_distributed, self.room, self.burst = False, math.inf, BURST
        self._free_at = 0.0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def wait_for(self, method):
        """The seconds of a `Retry-After`, or 0."""
        if method == "chat.postMessage":
            now = time.monotonic()
            if self._free_at - now > self.burst - 1:
                return 1
            self._free_at = max(self._free_at, now) + 1
        elif method == "conversations.replies":
            ages = [age for at in self.reads if (age := (self.clock() - at).total_seconds()) < 60]
            if len(ages) >= (1 if self.is_distributed else 50):
                return math.ceil(60 - ages[0])
            self.reads.append(self.clock())
        return 0

    def answer(self, method, given):
        if NEEDS[method] not in self.scopes:
            return {"error": "missing_scope"}
        if given["channel"] not in (CHANNEL, "#papers" if method == "chat.postMessage" else ""):
            return {"error": "channel_not_found"}
        if method == "reactions.get":
            (message,) = (one for one in self.messages if one.ts == given["timestamp"])
            return {"message": message.as_json(None if given.get("full") else MOST_USERS)}
        if method == "conversations.replies":
            thread = [one for one in self.messages if given["ts"] in (one.ts, one.thread)]
            start = int(given.get("cursor", 0))
            end = start + (15 if self.is_distributed else int(given["limit"]))
            page = {"messages": [one.as_json(MOST_USERS) for one in thread[start:end]]}
            more = {"response_metadata": {"next_cursor": str(end)}} if thread[end:] else {}
            return page | more if thread else {"error": "thread_not_found"}
        if len(self.messages) >= self.room:
            return {"error": "service_unavailable"}
        texts = [block["text"]["text"] for block in given["blocks"]]
        if not all(0 < len(text) <= 3000 for text in texts):
            return {"error": "invalid_blocks"}
        ts = f"{int(self.clock().timestamp())}.{len(self.messages):04}00"
        self.messages.append(Posted(ts, given.get("thread_ts", ""), "\n".join(texts)))
        return {"channel": CHANNEL, "ts": ts}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        method = address.path.rpartition("/")[2]
        given = json.loads(self.rfile.read(size)) if size else dict(parse_qsl(address.query))
        if wait := self.server.wait_for(method):
            self.server.throttled += 1
            answer = {"error": "ratelimited"}
        elif self.headers["Authorization"] != f"Bearer {TOKEN}":
            answer = {"error": "invalid_auth"}
        else:
            answer = self.server.answer(method, given)
        self.send_response(429 if wait else 200)
        if wait:
            self.send_header("Retry-After", str(wait))
        self.end_headers()
        self.wfile.write(json.dumps({"ok": "error" not in answer} | answer).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass
