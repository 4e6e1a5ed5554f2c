"""The checks on every request's host, session and form token, and every reply's headers."""

import hmac
import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Response, abort, current_app, g, render_template, request, session
from flask.typing import ResponseReturnValue

from daemon.web.links import Grant, Purpose, use_up
from daemon.web.site import here, site
from recommender.settings import Settings

COOKIE = "reader"
SESSION_LIFE = timedelta(days=90)
LARGEST_FORM = 256 * 2**10
LARGEST_UPLOAD = 32 * 2**20
OPEN = {"sign_in", "vote_link", "stop", "feed", "health"}
"""The blueprints that need no session. Those with anything to hide check a token of their own."""
EXCEPT = {"sign_in.sign_out", "feed.revoke"}
UPLOADS = {"settings.upload", "settings.upload_feeds", "watching.add_draft", "teach.begin"}

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def check_request() -> ResponseReturnValue | None:
    if _host_name(f"//{request.host}") not in _own_hosts(site.viewing.settings):
        advice = "This server has another name. Its operator can set RECOMMEND_PUBLIC_URL.\n"
        return Response(advice, 400, mimetype="text/plain")
    if request.endpoint == "static" or request.blueprint == "health":
        return None
    is_post = request.method == "POST"
    # A mail program posts to the unsubscribe link from wherever it runs.
    if is_post and request.blueprint != "stop" and _comes_from_elsewhere():
        abort(403, "This form came from another site, so nothing was changed.")
    if request.blueprint in OPEN and request.endpoint not in EXCEPT:
        return None
    cookie = request.cookies.get(COOKIE, "")
    if admitted := site.admit(Purpose.SESSION, cookie):
        g.reader, g.form_token = admitted[0], site.tokens.derive("form", cookie)
    if request.routing_exception:
        return None
    if not admitted:
        return render_template("sign_in.html", next="" if is_post else here()), 403
    if request.endpoint in UPLOADS:
        request.max_content_length = request.max_form_memory_size = LARGEST_UPLOAD
    given = request.form.get("csrf", "") if is_post else g.form_token
    if not hmac.compare_digest(given.encode(), g.form_token.encode()):
        abort(403, "This page is out of date, so nothing was changed. Reload it and try again.")
    return None


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def start_session(response: Response, grant: Grant) -> None:
    session.clear()
    token = site.tokens.issue(Purpose.SESSION, grant.reader, SESSION_LIFE, secrets.token_hex(8))
    _set_cookie(response, token, SESSION_LIFE)


def end_session(response: Response) -> None:
    token = request.cookies.get(COOKIE, "")
    if grant := site.tokens.check(Purpose.SESSION, token):
        use_up(site.writing, token, grant)
    session.clear()
    _set_cookie(response, "", timedelta())


def _set_cookie(response: Response, value: str, life: timedelta) -> None:
    config = current_app.config
    path, secure = config["SESSION_COOKIE_PATH"], config["SESSION_COOKIE_SECURE"]
    response.set_cookie(
        COOKIE, value, life, path=path, secure=secure, httponly=True, samesite="Lax"
    )


def _comes_from_elsewhere() -> bool:
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    # Under our referrer policy, browsers give the origin of our own forms as "null".
    origin = request.headers.get("Origin", "null")
    return origin != "null" and _host_name(origin) not in _own_hosts(site.viewing.settings)


def _own_hosts(settings: Settings) -> set[str]:
    named = {settings.web_host.lower(), _host_name(settings.public_url)}
    return {"localhost", "127.0.0.1", "::1"} | named - {"", "0.0.0.0", "::"}


def _host_name(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").encode("idna").decode()
    except ValueError:
        return ""
