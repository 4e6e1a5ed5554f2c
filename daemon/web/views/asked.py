"""Reading what a request asks for."""

import re

from flask import abort, request, url_for

from daemon.web.site import signed_in, site
from recommender.paper import StoredPaper
from recommender.usecases.inbox import visible_paper

MOST_KEYS = 500


def number(name: str, default: int, most: int = 10**6) -> int:
    return min(max(request.args.get(name, default, type=int), 1), most)


def keys(name: str) -> list[int]:
    """Papers' keys, written as `12.7.30`."""
    return [int(key) for key in re.findall("[0-9]{1,9}", request.args.get(name, ""))][-MOST_KEYS:]


def paper(key: int) -> StoredPaper:
    return visible_paper(site.viewing, signed_in(), key) or abort(404)


def way_back() -> str:
    """The page that a form came from, if it is one of ours."""
    back = request.form.get("back", "")
    return back if re.fullmatch(r"/(?!/)[!-\[\]-~]*", back) else url_for("inbox.today")
