"""Signing in and out, and the mails that carry a sign-in link."""

import logging
import socket
import threading
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from typing import cast
from urllib.parse import urlsplit

from flask import Blueprint, current_app, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.profiles import ProfileSet
from daemon.web import links
from daemon.web.guard import COOKIE, end_session, start_session
from daemon.web.links import SIGN_IN_LIFE, Purpose, Tokens, sign_in_link
from daemon.web.site import own_page, signed_in, site
from recommender.errors import DeliveryError, RecommenderError, UsageError
from recommender.messages.channels import destination
from recommender.messages.message import Message
from recommender.profile import Profile
from recommender.reader.feedback import stored_feedback
from recommender.reader.readers import Reader, open_reader
from recommender.workspace import Workspace

log = logging.getLogger(__name__)

MAILED_LINK_LIFE = timedelta(hours=1)
PAUSE = timedelta(minutes=5)
MOST_A_DAY = 5
LONGEST_PAGE = 500


class SignInMail:
    """Mails links in the background, so that not even the time taken tells who has a profile."""

    def __init__(self, workspace: Workspace, profile_set: ProfileSet) -> None:
        self._workspace, self._profile_set = workspace, profile_set
        self._sent: defaultdict[tuple[int, str, str], list[datetime]] = defaultdict(list)
        self._turn = threading.Lock()
        self._senders: list[threading.Thread] = []

    def ask(self, who: str, page: str = "") -> None:
        """Mail a link to `page`, if `who` is a profile's name or its `email`."""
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
            is_meant = wanted in (profile.name.casefold(), profile.email.casefold())
            try:
                if is_meant and has_own_address(profile):
                    self._send(open_reader(self._workspace, profile), page)
            except RecommenderError as error:
                log.warning("No sign-in link was mailed to %s. %s", profile.name, error)

    def _send(self, reader: Reader, page: str) -> None:
        workspace, now = self._workspace, self._workspace.clock()
        # Links that were revoked do not count towards the limits, nor do those that failed to go.
        key = reader.id, Tokens(workspace).holder(reader.id).link_salt, reader.profile.email
        with self._turn:
            times = [when for when in self._sent[key] if now - when < timedelta(days=1)]
            if len(times) >= MOST_A_DAY or (times and now - times[-1] < PAUSE):
                return
            self._sent[key] = [*times, now]
        link = sign_in_link(workspace, reader, MAILED_LINK_LIFE, page)
        note = "This link works once, within an hour. If you did not ask for it, ignore it."
        try:
            _mail(workspace, reader, "Your sign-in link", note, ("Sign in", link))
        except DeliveryError:
            self._sent[key] = times
            raise


def has_own_address(profile: Profile) -> bool:
    """Whether the profile may be mailed a sign-in link: it is a person's, with an `email`."""
    return bool(profile.email and not profile.members)


def send_invitation(workspace: Workspace, reader: Reader, inviter: str) -> None:
    if not has_own_address(reader.profile):
        raise UsageError(
            f"A sign-in link is mailed only to a person's `email:`, and {reader.name} has none. "
            f"Add it to {reader.profile.path}, or hand over what `recommend-daemon link` prints."
        )
    host = urlsplit(workspace.settings.public_url).hostname or socket.gethostname()
    note = (
        f"{inviter}, who runs paper-recommender on {host}, invites you to a digest of new papers, "
        "chosen for you. Sign in to say what you like, and when you want it. The link is yours "
        f"alone, and works once, within {SIGN_IN_LIFE.days} days."
    )
    has_likes = reader.profile.liked or stored_feedback(workspace, reader).votes
    teach = f"{urlsplit(workspace.settings.public_url).path}/teach"
    link = sign_in_link(workspace, reader, page="" if has_likes else teach)
    _mail(workspace, reader, f"Your invitation from {inviter}", note, ("Choose your papers", link))


def _mail(
    workspace: Workspace, reader: Reader, label: str, note: str, button: tuple[str, str]
) -> None:
    today = workspace.clock().astimezone(reader.profile.digest.zone).date()
    footer = links.MessageLinks(workspace, reader) if workspace.settings.public_url else None
    message = Message("notice", reader.name, today, [], [note], label, footer)
    to = destination(reader.profile, "email", workspace.settings)
    for part in to.parts(replace(message, button=button, host=socket.gethostname())):
        to.send(part)


pages = Blueprint("sign_in", __name__)


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    is_post = request.method == "POST"
    if "t" in request.args:
        return _by_link(request.args["t"], is_post)
    if is_post:
        mailer = cast(SignInMail, current_app.extensions["sign_in_mail"])
        mailer.ask(request.form.get("who", ""), own_page("next")[:LONGEST_PAGE])
    revoked = "revoked" in request.args
    return render_template("sign_in.html", next=own_page("next"), asked=is_post, revoked=revoked)


def _by_link(token: str, is_post: bool) -> ResponseReturnValue:
    """Sign in by a link. Mail scanners open links, so only the page's button uses one up."""
    admitted = site.admit(Purpose.SIGN_IN, token)
    if admitted and not is_post:
        return render_template("sign_in.html", name=admitted[0].name)
    # The redirect takes the token out of the address bar.
    response = make_response(redirect(own_page("next") or url_for("inbox.today"), 303))
    if admitted and links.use_up(site.writing, token, admitted[1]):
        start_session(response, admitted[1])
    elif not site.admit(Purpose.SESSION, request.cookies.get(COOKIE, "")):
        return render_template("sign_in.html", next=own_page("next"), refused=True), 403
    return response


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if everywhere := "everywhere" in request.form:
        links.revoke_links(site.writing, signed_in())
    response = make_response(redirect(url_for(".sign_in", revoked="" if everywhere else None), 303))
    end_session(response)
    return response
