"""A scripted HTTP server on loopback, which records what it is asked.

with Server() as server:
    server.on("/feed", Answer(status=503), b"<rss/>")  # in turn; the last one repeats
    server.on("/works", lambda request: {"page": request.query["page"]})
"""

import contextlib
import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    body: object = b""
    """Bytes, text, or anything else as JSON."""
    status: int = 200
    headers: dict[str, object] = field(default_factory=dict)


@dataclass
class Raw:
    """Bytes written to the socket as they come, status line included; then it is closed."""

    chunks: Iterable[bytes] = ()


class Server:
    def __init__(self):
        self.requests = []
        self._scripts = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def on(self, prefix, *answers):
        """Script the paths that start so. An answer may be a body, or a function of the request."""
        self._scripts[prefix] = list(answers)

    @contextlib.contextmanager
    def instead(self, prefix, *answers):
        """Another script for a prefix, for a while."""
        usual = self._scripts[prefix]
        self.on(prefix, *answers)
        yield
        self._scripts[prefix] = usual

    def asked(self, prefix):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def answer(self, request):
        self.requests.append(request)
        prefixes = [prefix for prefix in self._scripts if request.path.startswith(prefix)]
        if not prefixes:
            return Answer("Not found", 404)
        script = self._scripts[max(prefixes, key=len)]
        answer = script.pop(0) if len(script) > 1 else script[0]
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Answer | Raw) else Answer(answer)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query))
        request = Request(self.command, unquote(url.path), query, self.headers, body)
        answer = self.server.owner.answer(request)
        with contextlib.suppress(ConnectionError):
            if isinstance(answer, Raw):
                for chunk in answer.chunks:
                    self.wfile.write(chunk)
            else:
                self._send(answer)

    do_POST = do_PUT = do_HEAD = do_GET

    def _send(self, answer):
        body = answer.body if isinstance(answer.body, bytes | str) else json.dumps(answer.body)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_):
        pass
