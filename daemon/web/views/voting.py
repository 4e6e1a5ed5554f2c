"""Votes and their undoing. The script gets JSON, and a plain form is sent back to its page."""

from dataclasses import asdict

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from daemon.web.display import marks_for
from daemon.web.site import signed_in, site
from daemon.web.views import asked
from recommender.messages.message import line
from recommender.paper import StoredPaper
from recommender.usecases import votes
from recommender.usecases.feedback import stored_feedback
from recommender.usecases.votes import Action

pages = Blueprint("voting", __name__)

DONE = {
    Action.LIKE: "Liked",
    Action.DISLIKE: "Disliked",
    Action.SAVE: "Saved",
    Action.DONE: "Read",
    Action.UNVOTE: "Took back your vote on",
    Action.UNSAVE: "No longer saved:",
}


@pages.post("/papers/<int:key>/vote")
def vote(key: int) -> ResponseReturnValue:
    paper, action = asked.paper(key), request.form.get("action", "")
    if action not in DONE:
        abort(400, "That is no vote.")
    before = votes.mark(site.writing, signed_in(), Action(action), paper)
    undo = {
        "url": url_for(".undo", key=key),
        "before": before.model_dump_json(),
        "back": request.form.get("undo_back", ""),
    }
    return _answer(paper, DONE[Action(action)], undo)


@pages.post("/papers/<int:key>/undo")
def undo(key: int) -> ResponseReturnValue:
    paper = asked.paper(key)
    try:
        before = votes.Before.model_validate_json(request.form.get("before", ""))
    except ValidationError:
        abort(400, "There is nothing to undo.")
    votes.restore(site.writing, signed_in(), paper, before)
    return _answer(paper, "Undone:", None)


def _answer(paper: StoredPaper, verb: str, undo: dict[str, str] | None) -> ResponseReturnValue:
    notice = {"key": paper.key, "text": f"{verb} “{line(paper.paper.heading, 70)}”", "undo": undo}
    if request.accept_mimetypes.best == "application/json":
        now = marks_for(stored_feedback(site.viewing, signed_in()), [paper.key])[paper.key]
        return notice | {"marks": asdict(now)}
    flash(notice, "vote")  # type: ignore[arg-type]  # anything that JSON can hold will do
    return redirect(asked.way_back(), 303)
