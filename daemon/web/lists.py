"""The reading list, the likes and the dislikes: their pages and their exports."""

from flask import Blueprint, Response, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from daemon.web.site import number_arg, paper_states, signed_in, site
from recommender.messages.exports import for_a_file, render_papers
from recommender.messages.wording import plain
from recommender.paper import PaperList
from recommender.reader.feedback import papers_on
from recommender.reader.transfer import export_json, for_export
from recommender.store.fulltext import holds

pages = Blueprint("lists", __name__)

PAPERS_A_PAGE = 50
SHELF = "<any(saved, done, liked, disliked):shelf>"
EXPORTS = {
    "bib": ("bibtex", "application/x-bibtex; charset=utf-8"),
    "csv": ("csv", "text/csv; charset=utf-8"),
    "json": ("json", "application/json"),
    "md": ("markdown", "text/markdown; charset=utf-8"),
}


@pages.get(f"/{SHELF}")
def show(shelf: str) -> ResponseReturnValue:
    """A page of a list. Its address names its first paper, since ticking papers moves the rest."""
    papers = papers_on(site.viewing, signed_in(), PaperList(shelf))
    if words := plain(request.args.get("q", "")[:200]):
        papers = [one for one in papers if holds(words, one.paper.text, *one.paper.authors)]
    keys, first = [one.key for one in papers], request.args.get("first", type=int)
    start = keys.index(first) if first in keys else (number_arg("page", 1) - 1) * PAPERS_A_PAGE
    shown = papers[start : start + PAPERS_A_PAGE]

    def page_from(place: int) -> str:
        key = keys[place] if place > 0 else None
        return url_for(".show", shelf=shelf, q=words or None, first=key)

    return render_template(
        "list.html",
        shelf=shelf,
        words=words,
        papers=shown,
        total=len(papers),
        marks=paper_states(one.key for one in shown),
        newer=start and page_from(min(start, len(keys)) - PAPERS_A_PAGE),
        older=keys[start + PAPERS_A_PAGE :] and page_from(start + PAPERS_A_PAGE),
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
