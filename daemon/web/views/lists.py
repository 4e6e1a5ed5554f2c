"""The reading list and the likes, on the page and as files."""

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue

from daemon.web.display import marks_for
from daemon.web.site import signed_in, site
from daemon.web.views import asked
from recommender.messages.exports import render_papers
from recommender.usecases.feedback import PaperList, papers_on, stored_feedback
from recommender.usecases.transfer import export_json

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
    papers, page = papers_on(site.viewing, signed_in(), PaperList(shelf)), asked.number("page", 1)
    shown = papers[(page - 1) * PAPERS_A_PAGE : page * PAPERS_A_PAGE]
    return render_template(
        "list.html",
        shelf=shelf,
        papers=shown,
        total=len(papers),
        marks=marks_for(stored_feedback(site.viewing, signed_in()), (one.key for one in shown)),
        page=page,
        has_more=len(papers) > page * PAPERS_A_PAGE,
    )


@pages.get(f"/{SHELF}.<suffix>")
def export(shelf: str, suffix: str) -> ResponseReturnValue:
    format, content_type = EXPORTS.get(suffix) or abort(404)
    papers = [stored.paper for stored in papers_on(site.viewing, signed_in(), PaperList(shelf))]
    return _download(render_papers(papers, format), f"{shelf}.{suffix}", content_type)


@pages.get("/export.json")
def export_all() -> ResponseReturnValue:
    return _download(export_json(site.viewing, signed_in()), "export.json", "application/json")


def _download(text: str, name: str, content_type: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(text, content_type=content_type, headers=headers)
