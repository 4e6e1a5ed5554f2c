"""The Flask application on waitress, its error pages and `/healthz`."""

import errno
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from waitress import wasyncore
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from daemon.health import STOPPED_AFTER, health
from daemon.profiles import ProfileSet
from daemon.web import (
    feed,
    guard,
    inbox,
    interests,
    libraries,
    lists,
    search,
    settings,
    sign_in,
    sources,
    stop,
    subscriptions,
    teach,
    vote_link,
    votes,
    watching,
)
from daemon.web.links import Tokens, address_file, local_url
from daemon.web.sign_in import SignInMail
from daemon.web.site import Site, add_template_helpers, site
from recommender.errors import ProfileError, RecommenderError, StoreError, UsageError
from recommender.secrets import redact
from recommender.workspace import Workspace

EXPLANATIONS = {
    404: "There is no such page or paper here.",
    413: f"That is too large. An upload may have {guard.LARGEST_UPLOAD // 2**20} MB: "
    "split a larger one, or send fewer files at once.",
    500: "That is a fault in the program. The server's log has the details.",
}


def create_app(workspace: Workspace, profile_set: ProfileSet) -> Flask:
    app = Flask("daemon.web")
    app.url_map.merge_slashes = False  # its redirect would name our own host, not the proxy's
    tokens = Tokens(workspace)
    app.extensions["sign_in_mail"] = SignInMail(workspace, profile_set)
    app.extensions["site"] = Site(
        workspace, workspace.read_only(), profile_set, tokens, workspace.clock()
    )
    public = urlsplit(workspace.settings.public_url)
    app.config.update(
        MAX_CONTENT_LENGTH=guard.LARGEST_FORM,
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(),
        # Flask's own session only carries a notice across a redirect.
        SECRET_KEY=tokens.derive("notices"),
        SESSION_COOKIE_NAME="notices",
        SESSION_COOKIE_PATH=public.path or "/",
        SESSION_COOKIE_SECURE=public.scheme == "https",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    add_template_helpers(app.jinja_env)
    app.before_request(guard.check_request)
    app.after_request(guard.add_headers)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(RecommenderError, _explain)
    app.register_blueprint(monitoring)
    reading = (feed, inbox, interests, lists, search, votes, watching, vote_link)
    for module in (*reading, libraries, settings, sources, sign_in, stop, subscriptions, teach):
        app.register_blueprint(module.pages)
    app.wsgi_app = _below(unquote(public.path), app)  # type: ignore[method-assign, assignment]
    return app


def _below(prefix: str, app: Flask) -> WSGIApplication:
    """Serve the application below a path prefix, whether or not a proxy strips it.

    A stripped `/papers/12` still starts with the prefix `/papers`, so the routes decide.
    """
    inner, routes = app.wsgi_app, app.url_map.bind("")
    prefix = prefix.encode().decode("latin-1")  # as WSGI spells paths

    def serve(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        rest = path.removeprefix(prefix) or "/"
        if rest.startswith("/") and routes.allowed_methods(rest):
            path = rest
        return inner(environ | {"SCRIPT_NAME": prefix, "PATH_INFO": path}, start)

    return serve


def _refuse(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return _problem(EXPLANATIONS.get(status, error.description or ""), status)


def _explain(error: RecommenderError) -> ResponseReturnValue:
    if isinstance(error, ProfileError) or not isinstance(error, UsageError) or "reader" not in g:
        current_app.logger.error("%s", error)  # it names files, which only the operator can mend
        return _problem("The server cannot do this just now. Its log says why.", 503)
    return _problem(redact(str(error)), 400)


def _problem(text: str, status: int) -> ResponseReturnValue:
    if request.accept_mimetypes.best == "application/json":
        return {"error": text}, status
    return render_template("problem.html", text=text), status


monitoring = Blueprint("health", __name__)


@monitoring.get("/healthz")
def healthz() -> ResponseReturnValue:
    site.profile_set.reload()
    try:
        found = health(site.viewing, site.profile_set)
    except StoreError:
        return {"healthy": False, "problems": 1, "last_cycle": None}, 503
    last_cycle = found.last_cycle and found.last_cycle.isoformat(timespec="seconds")
    problems = len(found.problems)
    if not last_cycle and site.viewing.clock() - site.started_at < STOPPED_AFTER:
        problems -= 1  # the first cycle gets as much time as any other
    answer = {"healthy": not problems, "problems": problems, "last_cycle": last_cycle}
    return answer, 503 if problems else 200


THREADS = 4
GRACE = 2  # seconds for what is under way to end


class WebServer:
    """The inbox's server. It takes its port when it is made, and answers once it is started."""

    def __init__(self, workspace: Workspace, profile_set: ProfileSet) -> None:
        settings, prefix = workspace.settings, unquote(urlsplit(workspace.settings.public_url).path)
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
            ident="",
            # Above our own limit, so that a file somewhat too large gets our explanation.
            max_request_body_size=2 * guard.LARGEST_UPLOAD,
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
        self.app.extensions["sign_in_mail"].finish(GRACE)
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
