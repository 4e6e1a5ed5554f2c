"""A vote from a message. Mail scanners open links, so only the button votes."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from daemon.web.links import Purpose, vote_in
from daemon.web.site import site
from recommender.usecases.inbox import visible_paper
from recommender.usecases.votes import Action, act

pages = Blueprint("vote_link", __name__)


@pages.route("/v", methods=["GET", "POST"])
def vote() -> ResponseReturnValue:
    if not (admitted := site.admit(Purpose.VOTE, request.args.get("t", ""))):
        abort(403, "This link has expired, was revoked or is incomplete. Vote in your inbox.")
    reader, grant = admitted
    action, key = vote_in(grant.subject)
    found = visible_paper(site.viewing, reader, key) or abort(404)
    if done := request.method == "POST":
        act(site.writing, reader, Action(action), [found])
    # Whoever holds the link sees the paper, but not what the reader made of it or why they got it.
    return render_template(
        "vote_link.html", paper=found.paper, action=action, name=reader.name, done=done
    )
