"""Signing in and out, and the mails that carry a sign-in link."""

import logging
import re
import socket
import threading
from collections import defaultdict
from datetime import datetime, timedelta
from typing import cast
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, current_app, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.profiles import ProfileSet
from daemon.web.guard import end_session, start_session
from daemon.web.links import SIGN_IN_LIFE, Purpose, Tokens, links_for, revoke_links, sign_in_link
from daemon.web.site import signed_in, site
from recommender.errors import DeliveryError, RecommenderError
from recommender.messages.channels import Destination, destination
from recommender.messages.message import Message
from recommender.profile import Profile
from recommender.reader.readers import Reader, open_reader
from recommender.settings import Settings
from recommender.workspace import Workspace

log = logging.getLogger(__name__)

MAILED_LINK_LIFE = timedelta(hours=1)
PAUSE = timedelta(minutes=5)
MOST_A_DAY = 5


class SignInMail:
    """Mails links in the background, so that not even the time taken tells who has a profile."""

    def __init__(self, workspace: Workspace, profile_set: ProfileSet) -> None:
        self._workspace, self._profile_set = workspace, profile_set
        self._sent: defaultdict[tuple[int, str, str], list[datetime]] = defaultdict(list)
        self._turn = threading.Lock()
        self._senders: list[threading.Thread] = []

    def ask(self, who: str, page: str = "") -> None:
        """`who` is an address or a profile's name. The link leads to `page`."""
        self._profile_set.reload()
        arguments = [list(self._profile_set.profiles), who.strip().casefold(), page]
        sender = threading.Thread(target=self._answer, args=arguments, daemon=True)
        with self._turn:
            sender.start()
            self._senders = [*filter(threading.Thread.is_alive, self._senders), sender]

    def finish(self, seconds: float) -> None:
        """Give mail that is under way some time to leave."""
        for sender in self._senders:
            sender.join(seconds)

    def _answer(self, profiles: list[Profile], wanted: str, page: str) -> None:
        for profile in profiles:
            settings = self._workspace.settings
            is_meant = wanted in (profile.name.casefold(), profile.email.casefold())
            try:
                if is_meant and own_mail_channel(profile, settings):
                    mailbox = destination(profile, "email", settings)
                    self._send(open_reader(self._workspace, profile), mailbox, page)
            except RecommenderError as error:
                log.warning("No sign-in link was mailed to %s. %s", profile.name, error)

    def _send(self, reader: Reader, mailbox: Destination, page: str) -> None:
        workspace, now = self._workspace, self._workspace.clock()
        # Links that were revoked do not count towards the limits, nor do those that failed to go.
        key = reader.id, Tokens(workspace).holder(reader.id).link_salt, mailbox.recipients[0].key
        with self._turn:
            times = [when for when in self._sent[key] if now - when < timedelta(days=1)]
            if len(times) >= MOST_A_DAY or (times and now - times[-1] < PAUSE):
                return
            self._sent[key] = [*times, now]
        link = sign_in_link(workspace, reader, MAILED_LINK_LIFE)
        link += f"&{urlencode({'next': page})}" if page else ""
        note = "This link works for an hour. If you did not ask for it, ignore it."
        try:
            _mail(workspace, reader, mailbox, "Your sign-in link", [note], ("Sign in", link))
        except DeliveryError:
            self._sent[key] = times
            raise


def own_mail_channel(profile: Profile, settings: Settings) -> str | None:
    """Whoever reads a sign-in link has the account, so only a person's `email` gets one."""
    return "email" if profile.email and not profile.members else None


def send_invitation(workspace: Workspace, reader: Reader, to: Destination, inviter: str) -> None:
    host = urlsplit(workspace.settings.public_url).hostname or socket.gethostname()
    notes = [
        f"{inviter}, who runs paper-recommender on {host}, invites you to a digest of new papers, "
        "chosen for you. Sign in to say what you like, and when you want it. The link is yours "
        f"alone, and works for {SIGN_IN_LIFE.days} days."
    ]
    button = "Choose your papers", sign_in_link(workspace, reader)
    _mail(workspace, reader, to, f"Your invitation from {inviter}", notes, button)


def _mail(
    workspace: Workspace,
    reader: Reader,
    to: Destination,
    label: str,
    notes: list[str],
    button: tuple[str, str],
) -> None:
    today = workspace.clock().astimezone(reader.profile.digest.zone).date()
    links, host = links_for(workspace, reader), socket.gethostname()
    message = Message("notice", reader.name, today, [], notes, label, links, host, button)
    for part in to.parts(message):
        to.send(part)


pages = Blueprint("sign_in", __name__)


def _next_page() -> str:
    """Where the reader was going, if that is a page of ours."""
    page = request.values.get("next", "")
    return page if re.fullmatch(r"/(?!/)[!-\[\]-~]{0,500}", page) else ""


@pages.get("/sign-in")
def sign_in() -> ResponseReturnValue:
    if "t" not in request.args:
        return render_template("sign_in.html", next=_next_page())
    if not (admitted := site.admit(Purpose.SIGN_IN, request.args["t"])):
        return render_template("sign_in.html", next=_next_page(), refused=True), 403
    # The redirect takes the token out of the address bar.
    response = make_response(redirect(_next_page() or url_for("inbox.today"), 303))
    start_session(response, admitted[1])
    return response


@pages.post("/sign-in")
def ask_for_link() -> ResponseReturnValue:
    mailer = cast(SignInMail, current_app.extensions["sign_in_mail"])
    mailer.ask(request.form.get("who", ""), _next_page())
    return render_template("sign_in.html", next=_next_page(), asked=True)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if "everywhere" in request.form:
        revoke_links(site.writing, signed_in())
    response = make_response(redirect(url_for(".sign_in"), 303))
    end_session(response)
    return response
