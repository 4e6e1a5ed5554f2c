"""OAI-PMH, the one interface that selects by the day on which a record changed in public."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial

from recommender.errors import SourceError
from recommender.formats.replies.arxiv import OaiPage, VersionHistory, oai_page
from recommender.paper import Paper
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.source import broke_off

_OUTSIDE_PHYSICS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")
_PAGE_SECONDS = 300  # a page is some megabytes, and can take minutes to begin
USUAL_DELAY = timedelta(days=5)  # from submission to listing, over a long weekend


def changed_since(http: Http, category: str, first: date, token: str = "") -> Iterator[OaiPage]:
    """Pages of the records that changed on that day or later, from `token` if it still holds.

    They are those of the category's whole archive, which arXiv lists many times faster.
    """
    opening = {
        "metadataPrefix": "arXivRaw",
        "set": _archive_set(category),
        "from": first.isoformat(),
    }
    used: set[str] = set()
    may_restart = True
    while token not in used:
        used.add(token)
        params = {"verb": "ListRecords", **({"resumptionToken": token} if token else opening)}
        client = http.within(_PAGE_SECONDS) if http.patient else http
        page = http.shared(str(params), partial(_ask, client, **params))
        if page.error == "badResumptionToken" and may_restart:  # they expire at midnight
            token, used, may_restart = "", set(), False
            continue
        _check(page, harmless="noRecordsMatch")
        yield page
        if page.reading.truncated:
            raise broke_off(Service.ARXIV_OAI)
        if not (token := page.token):
            return
    raise SourceError(f"{Service.ARXIV_OAI} sends the same page again. Try again later.")


def by_id(http: Http, identifiers: Sequence[str]) -> dict[str, Paper | None]:
    [name] = identifiers
    record = name.replace("arxiv:", "oai:arXiv.org:")
    page = _ask(http, verb="GetRecord", metadataPrefix="arXivRaw", identifier=record)
    _check(page, harmless="idDoesNotExist")
    if page.reading.truncated:
        raise broke_off(Service.ARXIV_OAI)
    return {name: next((paper for paper in page.reading.papers if paper.id == name), None)}


def is_new(paper: Paper, history: VersionHistory, first: date, newest: str) -> bool:
    """Whether a record that changed since `first` was also first announced since then.

    Moderation can hold a paper for weeks, but its id is given, in order, when it is announced.
    `newest` is the highest id of earlier harvests. In doubt a paper is new: a store ignores a
    second listing, but cannot make up for a missing one.
    """
    earliest = first - USUAL_DELAY
    if history.submitted and history.submitted >= earliest:
        return True
    has_recent_id = serial(paper) >= f"{earliest:%y%m}"
    return has_recent_id and (not history.revised or "" < newest < serial(paper))


def serial(paper: Paper) -> str:
    """An id that sorts by announcement; empty for those from before 2007."""
    return "" if "/" in paper.id else paper.id.removeprefix("arxiv:")


def _archive_set(category: str) -> str:
    archive = category.partition(".")[0]
    return archive if archive in _OUTSIDE_PHYSICS else f"physics:{archive}"


def _ask(http: Http, **params: str) -> OaiPage:
    return http.get(http.settings.arxiv_oai_url, Service.ARXIV_OAI, params).read(oai_page)


def _check(page: OaiPage, harmless: str) -> None:
    """Raise SourceError for the protocol's own errors, which come with HTTP 200."""
    if page.error not in ("", harmless):
        raise SourceError(
            f"{Service.ARXIV_OAI} answered with the error {page.error}. "
            "Check the category and this machine's clock, or try again later."
        )
