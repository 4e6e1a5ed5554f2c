"""Voting from a message, on one paper or on all. Scanners open links, so only a button votes.

Whoever holds a link sees the papers and what links did, but not the reader's votes or reasons.
"""

from collections.abc import Sequence

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.voting import link_votes
from daemon.web.links import Grant, Purpose, messages_in, vote_in
from daemon.web.site import paper_or_404, site
from recommender.messages.channels import channels_of, personal_channels
from recommender.messages.wording import in_order
from recommender.paper import StoredPaper
from recommender.reader.readers import Reader
from recommender.store import outbox
from recommender.store.outbox import Pick
from recommender.voting.votes import Action

pages = Blueprint("vote_link", __name__)


@pages.route("/v", methods=["GET", "POST"])
def vote() -> ResponseReturnValue:
    reader, grant = _admit_old_vote() or _admit(Purpose.VOTE)
    name, key = vote_in(grant.subject)
    found, undo = paper_or_404(key, reader), "undo" in request.form
    if request.method == "POST":
        _act(reader, Action(name), found, undo)
    values = {"paper": found.paper, "action": name, "name": reader.name, "undone": undo}
    return render_template("vote_link.html", voted=(key, name) in _voted(reader), **values)


@pages.route("/rate", methods=["GET", "POST"])
def digest() -> ResponseReturnValue:
    reader, grant = _admit(Purpose.RATE)
    picks = _picks(messages_in(grant.subject), reader)
    if request.method == "GET":
        return render_template(
            "vote_digest.html", picks=picks, voted=_voted(reader), name=reader.name
        )
    key, name = request.form.get("paper", 0, type=int), request.form.get("action", "")
    if key not in dict(picks) or name.removeprefix("un") not in link_votes.PAST:
        abort(400, "This link is for other papers, so nothing was changed.")
    found = paper_or_404(key, reader)
    _act(reader, Action(name.removeprefix("un")), found, undo=name.startswith("un"))
    return redirect(url_for(".digest", t=request.args["t"], _anchor=f"p{key}"), 303)


def _admit(purpose: Purpose) -> tuple[Reader, Grant]:
    refusal = "This link has expired, was revoked or is incomplete. Vote in your inbox."
    return site.admit(purpose, request.args.get("t", "")) or abort(403, refusal)


def _admit_old_vote() -> tuple[Reader, Grant] | None:
    """Accept a link of an earlier release only if no shared channel can have had it."""
    if not (admitted := site.admit(Purpose.OLD_VOTE, request.args.get("t", ""))):
        return None
    profile = admitted[0].profile
    personal = personal_channels(profile, site.viewing.settings, site.profile_set.profiles)
    return admitted if personal == list(channels_of(profile)) else None


def _act(reader: Reader, action: Action, paper: StoredPaper, undo: bool) -> None:
    (link_votes.undo if undo else link_votes.cast)(site.writing, reader, action, paper)


def _voted(reader: Reader) -> set[tuple[int, str]]:
    return {(vote.paper, vote.action) for vote in link_votes.recent(site.viewing, reader)}


def _picks(messages: Sequence[int], reader: Reader) -> list[Pick]:
    """The messages' papers, in the order in which the mail numbers them."""
    with site.viewing.store.read() as db:
        own = {row.id for row in outbox.messages_of(db, reader.id)}
        picks = [pick for one in messages if one in own for pick in outbox.picks_of(db, one)]
    if len(messages) > 1:
        picks.sort(key=lambda pick: -pick[1].score)
    return [picks[place] for _, place in in_order([pick for _, pick in picks])]
