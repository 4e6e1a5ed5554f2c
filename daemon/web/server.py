"""The application on waitress."""

import errno
import socket
import threading
from contextlib import suppress
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from daemon.profiles import ProfileSet
from daemon.web.app import create_app, path_prefix
from daemon.web.guard import LARGEST_UPLOAD
from daemon.web.links import address_file, local_url
from recommender.errors import RecommenderError
from recommender.usecases.workspace import Workspace

THREADS = 4
GRACE = 2  # seconds for what is under way to end


class WebServer:
    """It takes its port when it is made, and answers once it is started."""

    def __init__(self, workspace: Workspace, profile_set: ProfileSet) -> None:
        settings, prefix = workspace.settings, path_prefix(workspace)
        self.app = create_app(workspace, profile_set)
        listener = _listen(settings.web_host, settings.web_port)
        self.url = local_url(settings.web_host, listener.getsockname()[1]) + prefix
        self._address_file = address_file(settings)
        self._sockets: dict[int, Any] = {}
        self._server: Any = create_server(
            self.app,
            map=self._sockets,
            sockets=[listener],
            threads=THREADS,
            url_prefix=prefix,  # it works whether or not a proxy strips the prefix
            ident="",
            # Above our own limit, so that a file somewhat too large gets our explanation.
            max_request_body_size=2 * LARGEST_UPLOAD,
            max_request_header_size=32 * 2**10,
            asyncore_use_poll=True,
        )
        self._thread = threading.Thread(target=self._server.run, name="web", daemon=True)

    def start(self) -> None:
        with suppress(OSError):
            self._address_file.write_text(self.url, encoding="utf-8")
        self._thread.start()

    def stop(self) -> None:
        if not self._sockets:
            return
        self._server.task_dispatcher.shutdown(timeout=GRACE)
        if self._thread.is_alive():
            # Closed from within its loop, which ends when it has no sockets left.
            with suppress(OSError):
                self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
            self._thread.join(GRACE)
        else:
            wasyncore.close_all(self._sockets)
        self.app.extensions["site"].mail.finish(GRACE)
        with suppress(OSError):
            if self._address_file.read_text(encoding="utf-8") == self.url:
                self._address_file.unlink()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = "another program uses that port. Stop it, or set RECOMMEND_WEB_PORT"
        else:
            cause = (error.strerror or "").partition(" (while")[0]
            problem = f"{cause}. Check RECOMMEND_WEB_HOST and RECOMMEND_WEB_PORT"
        raise RecommenderError(
            f"The web inbox cannot listen on {host}:{port}: {problem}."
        ) from None
