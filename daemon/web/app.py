"""The Flask application: its views, and how it answers when something is wrong."""

from datetime import timedelta
from urllib.parse import unquote, urlsplit

from flask import Flask, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from daemon.profiles import ProfileSet
from daemon.web import display, guard
from daemon.web.sign_in_mail import SignInMail
from daemon.web.site import Site
from daemon.web.tokens import Tokens
from daemon.web.views import (
    entry,
    feed,
    health,
    inbox,
    interests,
    lists,
    settings,
    teach,
    vote_link,
    voting,
)
from recommender.errors import RecommenderError, StoreError
from recommender.secrets import redact
from recommender.usecases.workspace import Workspace

VIEWS = (entry, feed, health, inbox, interests, lists, settings, teach, vote_link, voting)
EXPLANATIONS = {
    404: "There is no such page or paper here.",
    413: f"That is too large. A library may have {guard.LARGEST_UPLOAD // 2**20} MB: "
    "split a larger one into several files.",
    500: "That is a fault in the program. The server's log has the details.",
}


def create_app(workspace: Workspace, profile_set: ProfileSet) -> Flask:
    app = Flask("daemon.web")
    tokens, mail = Tokens(workspace), SignInMail(workspace, profile_set)
    app.extensions["site"] = Site(
        workspace, workspace.read_only(), profile_set, tokens, mail, workspace.clock()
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
    display.equip(app.jinja_env)
    app.before_request(guard.check_request)
    app.after_request(guard.add_headers)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(RecommenderError, _explain)
    for module in VIEWS:
        app.register_blueprint(module.pages)
    return app


def path_prefix(workspace: Workspace) -> str:
    return unquote(urlsplit(workspace.settings.public_url).path)


def _refuse(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return _problem(EXPLANATIONS.get(status, error.description or ""), status)


def _explain(error: RecommenderError) -> ResponseReturnValue:
    if isinstance(error, StoreError) or "reader" not in g:
        current_app.logger.error("%s", error)  # it names files, and the visitor may be anyone
        return _problem("The server cannot do this just now. Its log says why.", 503)
    return _problem(redact(str(error)), 400)


def _problem(text: str, status: int) -> ResponseReturnValue:
    if request.accept_mimetypes.best == "application/json":
        return {"error": text}, status
    return render_template("problem.html", text=text), status
