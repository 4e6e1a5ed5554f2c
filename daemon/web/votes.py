"""The buttons on a paper: votes, saves, read and unread, and Undo."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from daemon.compose.first_digest import note_rating
from daemon.web.site import (
    MOST_KEYS,
    keys_arg,
    paper_or_404,
    paper_states,
    signed_in,
    site,
    tapped_at,
    way_back,
)
from recommender.messages.message import line
from recommender.paper import StoredPaper
from recommender.reader import unread
from recommender.store.actions import Kind
from recommender.voting import votes
from recommender.voting.votes import Action

pages = Blueprint("votes", __name__)

OUTDATED = "Changed elsewhere since, so kept:"
DONE = {
    Action.LIKE: "Liked",
    Action.DISLIKE: "Disliked",
    Action.SAVE: "Saved",
    Action.DONE: "Read",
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
    """Act once for each request id, since the script repeats a request until it is answered."""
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
    if question := request.form.get("undo_back", ""):  # only Teach has this field
        note_rating(site.writing, signed_in(), tapped_at())
    before = _once(
        lambda: votes.mark(site.writing, signed_in(), Action(action), paper, tapped_at())
    )
    if before.outdated:
        return _answer(paper, OUTDATED)
    undo = {"url": url_for(".undo", key=key), "before": before.model_dump_json(), "back": question}
    return _answer(paper, DONE[Action(action)], undo)


@pages.post("/papers/<int:key>/undo")
def undo(key: int) -> ResponseReturnValue:
    paper = paper_or_404(key)
    try:
        before = votes.Before.model_validate_json(request.form.get("before", ""))
    except ValidationError:
        abort(400, "There is nothing to undo.")
    is_undone = _once(lambda: votes.restore(site.writing, signed_in(), paper, before, tapped_at()))
    return _answer(paper, "Undone:" if is_undone else OUTDATED)


@pages.post("/seen")
def seen() -> ResponseReturnValue:
    """Mark papers read, or with `action=unread`, unread."""
    keys, is_unread = keys_arg("keys", 10_000), request.values.get("action") == "unread"
    kind = Kind.MARK_UNREAD if is_unread else Kind.MARK_READ
    unread.mark(site.writing, signed_in(), keys, kind, tapped_at())
    if request.accept_mimetypes.best == "application/json":
        return {"marks": {"unread": is_unread}, "undo": True}
    if not is_unread and 1 < len(keys) <= MOST_KEYS:  # more would not fit into the cookie
        url = url_for(".seen", keys=".".join(map(str, keys)), action="unread")
        _show({"text": f"Marked {len(keys)} as read", "undo": {"url": url, "back": way_back()}})
    return redirect(way_back(), 303)


def _answer(
    paper: StoredPaper, verb: str, undo: dict[str, str] | None = None
) -> ResponseReturnValue:
    notice = {"key": paper.key, "text": f"{verb} “{line(paper.paper.heading, 70)}”", "undo": undo}
    if request.accept_mimetypes.best == "application/json":
        now = paper_states([paper.key])[paper.key]
        return notice | {"marks": now, "is_refused": verb == OUTDATED}
    _show(notice)
    return redirect(way_back(), 303)


def _show(notice: dict[str, Any]) -> None:
    flash(notice, "vote")  # type: ignore[arg-type]  # anything that JSON can hold will do
