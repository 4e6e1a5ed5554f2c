"""The inbox: what was sent lately or is still unread, the best of the rest, and the archive."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.health import reader_health
from daemon.web.sent import history, sent_lately, still_unread, with_neighbours
from daemon.web.site import (
    figure_of,
    keys_arg,
    local,
    number_arg,
    paper_or_404,
    paper_states,
    signed_in,
    site,
    way_back,
)
from recommender.reader.feedback import Feedback, stored_feedback
from recommender.reader.language import language_warnings
from recommender.recommend.pipeline import Ranked, has_taste, rank_stored
from recommender.search import search as searching
from recommender.store import actions, papers
from recommender.vote import Rating

pages = Blueprint("inbox", __name__)

MOST_PAPERS = 500
EARLIER_A_PAGE = 50
MESSAGES_A_PAGE = 20


@pages.get("/")
def today() -> ResponseReturnValue:
    """The inbox. The papers of `keep` stay listed, so that a vote without the script moves none."""
    workspace, reader, keep = site.viewing, signed_in(), keys_arg("keep")
    count = number_arg("top", reader.profile.digest.papers, MOST_PAPERS)
    room = number_arg("earlier", EARLIER_A_PAGE, MOST_PAPERS)
    feedback, sent = stored_feedback(workspace, reader), sent_lately(workspace, reader)
    latest = [pick for one in sent for pick in one.picks]
    earlier = still_unread(workspace, reader, feedback, [key for key, _ in latest], keep)
    pool, ranked = rank_stored(workspace, reader, for_ranking(feedback, keep), count, unsent=True)
    picks = ranked.best(count) if ranked else []
    marks = paper_states(dict(latest + picks + [pick for _, pick in earlier]), feedback)
    messages = [one.message for one in sent] + [message for message, _ in earlier]
    lengths = {name: request.args.get(name, type=int) for name in ("top", "earlier")}

    def address(kept: Collection[int] = (), **longer: int) -> str:
        keys = ".".join(map(str, dict.fromkeys(kept))) or None
        return url_for(".today", keep=keys, **lengths | longer)  # type: ignore[arg-type]

    return render_template(
        "inbox.html",
        sent=sent,
        latest=latest,
        earlier=[pick for _, pick in earlier[:room]],
        hidden=[key for _, (key, _) in earlier[room:]],
        days=sorted({one.day: one for one in messages}.items(), reverse=True),
        picks=picks,
        ranked=ranked,
        is_silenced=isinstance(ranked, Ranked) and bool(ranked.scored.silenced.any()),
        listed=len(pool),
        has_taste=bool(ranked) or has_taste(reader, feedback),
        has_likes=bool(feedback.rated(Rating.LIKE)),
        marks=marks,
        unread=[key for key in marks if marks[key]["unread"]],
        today=local(workspace.clock()).date(),
        health=reader_health(workspace, reader),
        is_foreign=bool(language_warnings(workspace, reader)),
        keep=keep,
        address=address,
        count=count,
        has_more=ranked and count <= len(picks) < min(ranked.considered, MOST_PAPERS),
    )


def for_ranking(feedback: Feedback, keep: Collection[int] = ()) -> Feedback:
    """The feedback without votes on `keep`, and with papers read before today left out."""
    midnight = local(site.viewing.clock()).replace(hour=0, minute=0, second=0, microsecond=0)
    with site.viewing.store.read() as db:
        kept = set(papers.works(db, keep).values())
        read = actions.read_before(db, signed_in().id, midnight)
    return replace(feedback, known=feedback.known | read).without(kept)


@pages.post("/view")
def view() -> ResponseReturnValue:
    """Switch the compact view on or off, by a cookie, since a laptop and a phone differ."""
    response = redirect(way_back(), 303)
    life = timedelta(days=400 if request.form.get("view") == "compact" else 0)
    response.set_cookie("view", "compact", life, path=request.script_root or "/", samesite="Lax")
    return response


@pages.get("/digests")
def digests() -> ResponseReturnValue:
    page = number_arg("page", 1)
    sent = history(site.viewing, signed_in(), (page - 1) * MESSAGES_A_PAGE, MESSAGES_A_PAGE + 1)
    has_more = len(sent) > MESSAGES_A_PAGE
    return render_template(
        "digests.html", history=sent[:MESSAGES_A_PAGE], page=page, has_more=has_more
    )


@pages.get("/digests/<int:number>")
def digest(number: int) -> ResponseReturnValue:
    older, sent, newer = with_neighbours(site.viewing, signed_in(), number) or abort(404)
    marks = paper_states(dict(sent.picks))
    return render_template("digest.html", sent=sent, marks=marks, older=older, newer=newer)


@pages.get("/papers/<int:key>")
def paper(key: int) -> ResponseReturnValue:
    stored, found = paper_or_404(key), searching.Found([], [])
    if stored.paper.text:
        found = searching.similar(site.viewing, signed_in(), stored)
    marks = paper_states([key, *dict(found.picks)])
    return render_template("paper.html", stored=stored, found=found, marks=marks)


@pages.get("/papers/<int:key>/figure.jpg")
def figure(key: int) -> ResponseReturnValue:
    found = figure_of(paper_or_404(key).key) or abort(404)
    return found.image, {"Content-Type": "image/jpeg"}
