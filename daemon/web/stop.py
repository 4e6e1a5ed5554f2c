"""Pausing from a link in a mail, without signing in. Scanners open links, so only POST acts."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from daemon.voting import pause as pausing
from daemon.web.links import Purpose
from daemon.web.site import site

pages = Blueprint("stop", __name__)


@pages.route("/stop", methods=["GET", "POST"])
def pause() -> ResponseReturnValue:
    """Pause or resume. One-click unsubscribing (RFC 8058) posts here, and allows no redirect."""
    if not (admitted := site.admit(Purpose.PAUSE, request.args.get("t", ""))):
        abort(403, "This link was revoked or is incomplete. Use a newer mail, or your settings.")
    reader = admitted[0]
    if reader.profile.members:  # release 1.1 put such links into a group's mail
        abort(403, "This is a group's digest. Ask whoever runs it to take your address off.")
    if (done := request.method == "POST") and "resume" in request.form:
        if pausing.is_paused_from_message(site.viewing, reader):  # the mail may be forwarded
            reader = pausing.resume(site.writing, reader)
    elif done:
        reader = pausing.pause(site.writing, reader, site.profile_set.profiles, "a link")
    return render_template(
        "stop.html",
        name=reader.name,
        paused=reader.profile.paused,
        may_resume=pausing.is_paused_from_message(site.viewing, reader),
        done=done,
    )
