"""Today's papers, earlier digests, search and "more like this"."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.health import reader_health
from daemon.web.display import local, marks_for, tell
from daemon.web.site import signed_in, site
from daemon.web.views import asked
from recommender.errors import UsageError
from recommender.messages.wording import plain
from recommender.usecases import search as searching
from recommender.usecases.feedback import stored_feedback
from recommender.usecases.inbox import check_sources, history, inbox, one_sent

pages = Blueprint("inbox", __name__)

MOST_PAPERS = 500
MESSAGES_A_PAGE = 20
RESULTS = 20
LONGEST_QUERY = 1000


@pages.get("/")
def today() -> ResponseReturnValue:
    reader, keep = signed_in(), asked.keys("keep")
    count = asked.number("top", reader.profile.digest.papers, MOST_PAPERS)
    feedback = stored_feedback(site.viewing, reader)
    found = inbox(site.viewing, reader, feedback, count, keep)
    picks = [*found.picks, *(pick for sent in found.sent for pick in sent.picks)]
    return render_template(
        "inbox.html",
        inbox=found,
        marks=marks_for(feedback, (key for key, _ in picks)),
        today=local(site.viewing.clock()).date(),
        health=reader_health(site.viewing, reader),
        keep=keep,
        count=count,
        has_more=count <= len(found.picks) < min(found.considered, MOST_PAPERS),
    )


@pages.post("/check")
def check() -> ResponseReturnValue:
    tell("Your sources were checked.", check_sources(site.writing, signed_in()))
    return redirect(url_for(".today"), 303)


@pages.get("/digests")
def digests() -> ResponseReturnValue:
    page = asked.number("page", 1)
    sent = history(site.viewing, signed_in(), (page - 1) * MESSAGES_A_PAGE, MESSAGES_A_PAGE + 1)
    has_more = len(sent) > MESSAGES_A_PAGE
    return render_template(
        "digests.html", history=sent[:MESSAGES_A_PAGE], page=page, has_more=has_more
    )


@pages.get("/digests/<int:number>")
def digest(number: int) -> ResponseReturnValue:
    sent = one_sent(site.viewing, signed_in(), number) or abort(404)
    marks = marks_for(stored_feedback(site.viewing, signed_in()), (key for key, _ in sent.picks))
    return render_template("digest.html", sent=sent, marks=marks)


@pages.get("/search")
def search() -> ResponseReturnValue:
    query = plain(request.args.get("q", "")[:LONGEST_QUERY])
    try:
        found = searching.search(site.viewing, signed_in(), query, RESULTS)
    except UsageError:  # no words yet
        found = searching.Found([], [])
    marks = marks_for(stored_feedback(site.viewing, signed_in()), (key for key, _ in found.picks))
    return render_template("search.html", query=query, found=found, marks=marks)


@pages.get("/papers/<int:key>")
def paper(key: int) -> ResponseReturnValue:
    stored, found = asked.paper(key), searching.Found([], [])
    if stored.paper.text:
        found = searching.similar(site.viewing, signed_in(), stored)
    keys = [key, *(other for other, _ in found.picks)]
    marks = marks_for(stored_feedback(site.viewing, signed_in()), keys)
    return render_template("paper.html", stored=stored, found=found, marks=marks)
