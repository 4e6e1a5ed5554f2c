"""The search page."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.site import matched_authors, number_arg, paper_states, signed_in, site
from recommender.errors import UsageError
from recommender.messages.wording import plain
from recommender.names import same_person
from recommender.search import search as searching
from recommender.search.search import Page

pages = Blueprint("search", __name__)

RESULTS = 20
MOST_COUNTED = 500
LONGEST_QUERY = 1000


@pages.get("/search")
def show() -> ResponseReturnValue:
    field = "author" if "author" in request.args else "q"
    query = plain(request.args.get(field, "")[:LONGEST_QUERY])
    find = searching.by_author if field == "author" else searching.search
    page, reader = number_arg("page", 1), signed_in()
    start = (page - 1) * RESULTS
    try:
        found = find(site.viewing, reader, query, RESULTS, Page(start, MOST_COUNTED))
    except UsageError:  # no words yet
        found = searching.Found([], [])
    if page > 1 and not found.picks:
        return redirect(url_for(".show", **{field: query}))  # type: ignore[arg-type]
    authors = (name for _, pick in found.picks for name in matched_authors(pick))
    named = [name for name in authors if same_person(query, name)]
    # A surname alone may match many people, of whom none is the one to follow.
    author = named[0] if named and all(same_person(named[0], name) for name in named) else ""
    following = (rule for rule in reader.profile.follow.authors if same_person(rule, author))
    return render_template(
        "search.html",
        query=query,
        asked={field: query},
        found=found,
        marks=paper_states(dict(found.picks)),
        page=page,
        start=start,
        most=MOST_COUNTED,
        author=author,
        followed=author and next(following, ""),
    )
