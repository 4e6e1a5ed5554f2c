"""The pages that list papers, and the votes on them: the inbox, digests, lists and one paper."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from daemon.health import reader_health
from daemon.web.site import (
    keys_arg,
    local,
    number_arg,
    paper_or_404,
    paper_states,
    signed_in,
    site,
    way_back,
)
from recommender.messages.exports import for_a_file, render_papers
from recommender.messages.message import line
from recommender.messages.wording import count as counted
from recommender.messages.wording import shorten
from recommender.paper import StoredPaper
from recommender.reader import votes
from recommender.reader.feedback import PaperList, papers_on, stored_feedback
from recommender.reader.language import language_warnings
from recommender.reader.transfer import export_json, for_export
from recommender.reader.votes import Action
from recommender.recommend.inbox import (
    Outcome,
    check_sources,
    history,
    inbox,
    mark_seen,
    neighbours,
    one_sent,
)
from recommender.search import search as searching

pages = Blueprint("inbox", __name__)

MOST_PAPERS = 500
MESSAGES_A_PAGE = 20
OUTCOMES = {
    Outcome.READ: "Checked {names}: {new}.",
    Outcome.FRESH: "Not asked again, after an answer in the last minute: {names}.",
    Outcome.FAILED: "Could not be read: {names}.",
    Outcome.THROTTLED: "Not asked, since the service told us to wait: {names}.",
    Outcome.OFFLINE: "Not asked, since this server is set to stay offline: {names}.",
}


@pages.get("/")
def today() -> ResponseReturnValue:
    reader, keep = signed_in(), keys_arg("keep")
    count = number_arg("top", reader.profile.digest.papers, MOST_PAPERS)
    feedback = stored_feedback(site.viewing, reader)
    found = inbox(site.viewing, reader, feedback, count, keep)
    picks = [*found.picks, *(pick for sent in found.sent + found.missed for pick in sent.picks)]
    return render_template(
        "inbox.html",
        inbox=found,
        marks=paper_states(feedback, (key for key, _ in picks)),
        today=local(site.viewing.clock()).date(),
        health=reader_health(site.viewing, reader),
        is_foreign=bool(language_warnings(site.viewing, reader)),
        keep=keep,
        count=count,
        has_more=count <= len(found.picks) < min(found.considered, MOST_PAPERS),
    )


@pages.post("/check")
def check() -> ResponseReturnValue:
    checks, new = check_sources(site.writing, signed_in())
    for outcome, text in OUTCOMES.items():
        if names := checks[outcome]:
            kind = "news" if outcome in (Outcome.READ, Outcome.FRESH) else "warning"
            listed = shorten(", ".join(names), 200)
            flash(text.format(names=listed, new=counted(new, "new paper")), kind)
    return redirect(url_for(".today"), 303)


@pages.post("/seen")
def seen() -> ResponseReturnValue:
    mark_seen(site.writing, signed_in(), keys_arg("keys"))
    return "", 204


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
    sent = one_sent(site.viewing, signed_in(), number) or abort(404)
    marks = paper_states(stored_feedback(site.viewing, signed_in()), (key for key, _ in sent.picks))
    older, newer = neighbours(site.viewing, signed_in(), number)
    return render_template("digest.html", sent=sent, marks=marks, older=older, newer=newer)


@pages.get("/papers/<int:key>")
def paper(key: int) -> ResponseReturnValue:
    stored, found = paper_or_404(key), searching.Found([], [])
    if stored.paper.text:
        found = searching.similar(site.viewing, signed_in(), stored)
    keys = [key, *(other for other, _ in found.picks)]
    marks = paper_states(stored_feedback(site.viewing, signed_in()), keys)
    return render_template("paper.html", stored=stored, found=found, marks=marks)


PAPERS_A_PAGE = 50
SHELF = "<any(saved, done, liked, disliked):shelf>"
EXPORTS = {
    "bib": ("bibtex", "application/x-bibtex; charset=utf-8"),
    "csv": ("csv", "text/csv; charset=utf-8"),
    "json": ("json", "application/json"),
    "md": ("markdown", "text/markdown; charset=utf-8"),
}


@pages.get(f"/{SHELF}")
def paper_list(shelf: str) -> ResponseReturnValue:
    papers, page = papers_on(site.viewing, signed_in(), PaperList(shelf)), number_arg("page", 1)
    shown = papers[(page - 1) * PAPERS_A_PAGE : page * PAPERS_A_PAGE]
    return render_template(
        "list.html",
        shelf=shelf,
        papers=shown,
        total=len(papers),
        marks=paper_states(stored_feedback(site.viewing, signed_in()), (one.key for one in shown)),
        page=page,
        has_more=len(papers) > page * PAPERS_A_PAGE,
    )


@pages.get(f"/{SHELF}.<suffix>")
def export(shelf: str, suffix: str) -> ResponseReturnValue:
    format, content_type = EXPORTS.get(suffix) or abort(404)
    found = papers_on(site.viewing, signed_in(), PaperList(shelf))
    text = render_papers(for_export(site.viewing, signed_in(), found), format)
    return _download(for_a_file(text, format), f"{shelf}.{suffix}", content_type)


@pages.get("/export.json")
def export_all() -> ResponseReturnValue:
    return _download(export_json(site.viewing, signed_in()), "export.json", "application/json")


def _download(text: str, name: str, content_type: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(text, content_type=content_type, headers=headers)


DONE = {
    Action.LIKE: "Liked",
    Action.DISLIKE: "Disliked",
    Action.SAVE: "Saved",
    Action.DONE: "Read",
    Action.UNVOTE: "Took back your vote on",
    Action.UNLIKE: "No longer liked:",
    Action.UNDISLIKE: "No longer disliked:",
    Action.UNSAVE: "No longer saved:",
    Action.DISMISS: "No longer to read:",
    Action.UNREAD: "To read again:",
}
Result = TypeVar("Result")
_results: LRUCache[tuple[int, str, str], Any] = LRUCache(10_000)
_voting = threading.Lock()


def _once(act: Callable[[], Result]) -> Result:
    """The script repeats a request until it is answered. A repeat must not undo a later vote."""
    name = request.form.get("request", "")[:64]
    key = (signed_in().id, request.path, name)
    with _voting:
        if not name or key not in _results:
            _results[key] = act()
        return cast(Result, _results[key])


@pages.post("/papers/<int:key>/vote")
def vote(key: int) -> ResponseReturnValue:
    paper, action = paper_or_404(key), request.form.get("action", "")
    if action not in DONE:
        abort(400, "That is no vote.")
    before = _once(lambda: votes.mark(site.writing, signed_in(), Action(action), paper))
    undo = {
        "url": url_for(".undo", key=key),
        "before": before.model_dump_json(),
        "back": request.form.get("undo_back", ""),
    }
    return _answer(paper, DONE[Action(action)], undo)


@pages.post("/papers/<int:key>/undo")
def undo(key: int) -> ResponseReturnValue:
    paper = paper_or_404(key)
    try:
        before = votes.Before.model_validate_json(request.form.get("before", ""))
    except ValidationError:
        abort(400, "There is nothing to undo.")
    is_undone = _once(lambda: votes.restore(site.writing, signed_in(), paper, before))
    return _answer(paper, "Undone:" if is_undone else "Changed elsewhere since, so kept:", None)


def _answer(paper: StoredPaper, verb: str, undo: dict[str, str] | None) -> ResponseReturnValue:
    notice = {"key": paper.key, "text": f"{verb} “{line(paper.paper.heading, 70)}”", "undo": undo}
    if request.accept_mimetypes.best == "application/json":
        now = paper_states(stored_feedback(site.viewing, signed_in()), [paper.key])[paper.key]
        return notice | {"marks": asdict(now)}
    flash(notice, "vote")  # type: ignore[arg-type]  # anything that JSON can hold will do
    return redirect(way_back(), 303)
