"""Signing in."""

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.guard import start_session
from daemon.web.site import site
from daemon.web.tokens import Purpose

pages = Blueprint("entry", __name__)


@pages.get("/sign-in")
def sign_in() -> ResponseReturnValue:
    if "t" not in request.args:
        return render_template("sign_in.html")
    if not (admitted := site.admit(Purpose.SIGN_IN, request.args["t"])):
        return render_template("sign_in.html", refused=True), 403
    # The redirect takes the token out of the address bar.
    response = make_response(redirect(url_for("inbox.today"), 303))
    start_session(response, admitted[1])
    return response


@pages.post("/sign-in")
def ask_for_link() -> ResponseReturnValue:
    site.mail.ask(request.form.get("who", ""))
    return render_template("sign_in.html", asked=True)
