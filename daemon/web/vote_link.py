"""A vote from a message. Mail scanners open links, so only the button votes."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer

from daemon.web.links import Purpose, vote_in
from daemon.web.site import site
from recommender.paper import StoredPaper
from recommender.reader import votes
from recommender.reader.feedback import stored_feedback
from recommender.reader.readers import Reader
from recommender.reader.votes import Action, Before
from recommender.recommend.inbox import visible_paper

pages = Blueprint("vote_link", __name__)

REVERSE = {Action.LIKE: Action.UNLIKE, Action.DISLIKE: Action.UNDISLIKE, Action.SAVE: Action.UNSAVE}


@pages.route("/v", methods=["GET", "POST"])
def vote() -> ResponseReturnValue:
    token = request.args.get("t", "")
    if not (admitted := site.admit(Purpose.VOTE, token)):
        abort(403, "This link has expired, was revoked or is incomplete. Vote in your inbox.")
    reader, grant = admitted
    name, key = vote_in(grant.subject)
    action, found = Action(name), visible_paper(site.viewing, reader, key) or abort(404)
    # What Undo restores is signed, or a link for one vote could cast any other.
    signer, before = URLSafeSerializer(site.tokens.derive("undo", token)), None
    if request.method == "POST":
        if signed := request.form.get("before"):
            votes.restore(site.writing, reader, found, _before(signer, signed))
        elif "undo" in request.form:
            votes.mark(site.writing, reader, REVERSE[action], found)
        elif action not in _marks(reader, found):
            before = votes.mark(site.writing, reader, action, found).model_dump_json()
    # Whoever holds the link sees the paper and its state, but not why the reader got it.
    return render_template(
        "vote_link.html",
        paper=found.paper,
        action=action,
        marks=_marks(reader, found),
        name=reader.name,
        before=before and signer.dumps(before),
        undone="undo" in request.form,
    )


def _marks(reader: Reader, paper: StoredPaper) -> list[Action]:
    feedback = stored_feedback(site.viewing, reader)
    state = votes.states_of(site.viewing, feedback, [paper.key])[paper.key]
    marks = (Action.LIKE, Action.DISLIKE, Action.SAVE, Action.DONE)
    holds = (state.liked, state.disliked, state.saved, state.done)
    return [mark for mark, it_does in zip(marks, holds, strict=True) if it_does]


def _before(signer: URLSafeSerializer, signed: str) -> Before:
    try:
        return Before.model_validate_json(signer.loads(signed))
    except BadData:
        abort(400, "This page is out of date, so nothing was changed. Open the link again.")
