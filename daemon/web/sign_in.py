"""Signing in and out, and mailing a sign-in link to the address that a profile has."""

import logging
import threading
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from typing import cast

from flask import Blueprint, current_app, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.profiles import ProfileSet
from daemon.web.guard import end_session, start_session
from daemon.web.links import Purpose, revoke_links, sign_in_link
from daemon.web.site import signed_in, site
from recommender import secrets
from recommender.errors import RecommenderError, UsageError
from recommender.messages.channels import destination
from recommender.profile import Profile, parse_profile
from recommender.settings import Settings
from recommender.usecases.readers import open_reader
from recommender.usecases.workspace import Workspace

log = logging.getLogger(__name__)

MAILED_LINK_LIFE = timedelta(hours=1)
PAUSE = timedelta(minutes=5)
MOST_A_DAY = 5


class SignInMail:
    def __init__(self, workspace: Workspace, profile_set: ProfileSet) -> None:
        self._workspace, self._profile_set = workspace, profile_set
        self._asked: defaultdict[str, list[datetime]] = defaultdict(list)
        self._turn = threading.Lock()
        self._senders: list[threading.Thread] = []

    def ask(self, who: str) -> None:
        """`who` is a profile's name or `email:`. Not even the time taken tells if there is one."""
        self._profile_set.reload()
        wanted = who.strip().casefold()
        for profile in self._profile_set.profiles:
            if wanted and wanted in (profile.name.casefold(), profile.email.casefold()):
                self._start(profile)

    def finish(self, seconds: float) -> None:
        """Give mail that is under way some time to leave."""
        for sender in self._senders:
            sender.join(seconds)

    def _start(self, profile: Profile) -> None:
        now = self._workspace.clock()
        with self._turn:
            times = [when for when in self._asked[profile.name] if now - when < timedelta(days=1)]
            if len(times) >= MOST_A_DAY or (times and now - times[-1] < PAUSE):
                return
            self._asked[profile.name] = [*times, now]
            sender = threading.Thread(target=self._send, args=[profile], daemon=True)
            sender.start()
            self._senders = [*filter(threading.Thread.is_alive, self._senders), sender]

    def _send(self, profile: Profile) -> None:
        try:
            if not (name := own_mail_channel(profile, self._workspace.settings)):
                return
            link = sign_in_link(
                self._workspace, open_reader(self._workspace, profile), MAILED_LINK_LIFE
            )
            notes = [
                "Open this link within an hour to sign in. If you did not ask for it, ignore it.",
                link,
            ]
            day = self._workspace.clock().date()
            mailbox = destination(profile, name, self._workspace.settings)
            mailbox.notify(profile.name, day, notes, "Your sign-in link")
        except RecommenderError as error:
            log.warning("No sign-in link was mailed to %s. %s", profile.name, error)


def own_mail_channel(profile: Profile, settings: Settings) -> str | None:
    """Whoever reads the link can sign in. So never a chat, nor a list that a folder shares."""
    if profile.email:
        return "email"
    shared = parse_profile("", profile.path).channels if profile.path else {}
    for name, channel in profile.channels.items():
        with suppress(UsageError):  # its secret is missing
            is_mail = secrets.expand(channel.url, settings).lower().startswith("mailto")
            if is_mail and shared.get(name) != channel:
                return name
    return None


pages = Blueprint("sign_in", __name__)


def mailer() -> SignInMail:
    return cast(SignInMail, current_app.extensions["sign_in_mail"])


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
    mailer().ask(request.form.get("who", ""))
    return render_template("sign_in.html", asked=True)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if "everywhere" in request.form:
        revoke_links(site.writing, signed_in())
    response = make_response(redirect(url_for(".sign_in"), 303))
    end_session(response)
    return response
