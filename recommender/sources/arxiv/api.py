"""arXiv's query API: papers by id, by the day of submission, and by topic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from recommender.errors import SourceError
from recommender.formats import feed
from recommender.paper import Paper
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.source import broke_off

_PAGE = 500
_MOST_EMPTY_PAGES = 3


def by_id(http: Http, identifiers: Sequence[str]) -> dict[str, Paper | None]:
    ids = ",".join(name.removeprefix("arxiv:") for name in identifiers)
    page = _ask(http, id_list=ids, max_results=len(identifiers))
    # Unknown ids are left out in silence, but so are known ones from a spuriously short page.
    is_whole = page.total is not None and len(page.reading.papers) >= page.total
    unknown: dict[str, Paper | None] = dict.fromkeys(identifiers if is_whole else ())
    return unknown | {paper.id: paper for paper in page.reading.papers}


def submitted(
    http: Http, category: str, first: date, last: date, order: str = "ascending", size: int = _PAGE
) -> Iterator[list[Paper]]:
    """Pages of the papers submitted in those days, each dated by its earliest possible listing."""
    query = f"{_subject(category)} AND submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]"
    start = empty_pages = 0
    while empty_pages < _MOST_EMPTY_PAGES:
        page = _ask(
            http,
            search_query=query,
            sortBy="submittedDate",
            sortOrder=order,
            start=start,
            max_results=min(size, _PAGE),
        )
        yield [
            replace(paper, date=paper.date and min(paper.date + timedelta(days=1), last))
            for paper in page.reading.papers
        ]
        start += page.reading.size
        if start >= (page.total or 0):
            return
        empty_pages += not page.reading.size
    raise SourceError(f"{Service.ARXIV_API} keeps sending empty pages. Try again later.")


def _subject(category: str) -> str:
    return f"cat:{category}" if "." in category else f"(cat:{category} OR cat:{category}.*)"


def _ask(http: Http, **params: object) -> feed.Feed:
    page = http.get(http.settings.arxiv_api_url, Service.ARXIV_API, params).read(feed.parse)
    if page.reading.truncated:
        raise broke_off(Service.ARXIV_API)
    return page


def papers_about(http: Http, words: Sequence[str]) -> list[Paper]:
    query = " OR ".join(f"abs:{word}" for word in words if word.isalnum())
    params = {"search_query": query, "sortBy": "relevance", "max_results": 50}
    reply = http.get(http.settings.arxiv_api_url, Service.ARXIV_API, params)
    return reply.read(feed.parse).reading.papers
