"""The search page."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from daemon.web.site import paper_states, signed_in, site
from recommender.errors import UsageError
from recommender.messages.wording import plain
from recommender.reader.feedback import stored_feedback
from recommender.search import search as searching

pages = Blueprint("search", __name__)

RESULTS = 20
LONGEST_QUERY = 1000


@pages.get("/search")
def show() -> ResponseReturnValue:
    query = plain(request.args.get("q", "")[:LONGEST_QUERY])
    try:
        found = searching.search(site.viewing, signed_in(), query, RESULTS)
    except UsageError:  # no words yet
        found = searching.Found([], [])
    marks = paper_states(
        stored_feedback(site.viewing, signed_in()), (key for key, _ in found.picks)
    )
    return render_template("search.html", query=query, found=found, marks=marks)
