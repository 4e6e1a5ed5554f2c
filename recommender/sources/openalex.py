"""OpenAlex: works by DOI, PMID or author."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from difflib import SequenceMatcher
from functools import partial
from typing import Any
from urllib.parse import quote

from recommender.errors import SourceError
from recommender.formats.replies import catalogues
from recommender.paper import Paper
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import BadReply, Reply
from recommender.sources.source import Answers, api_key, matched_answers, one_answer
from recommender.text import fold

FIELDS = (
    "id,doi,ids,title,authorships,abstract_inverted_index,primary_location,"
    "publication_year,publication_date,type,is_retracted"
)
_MOST_WORKS = 500  # of one author; each hundred costs a credit of the daily budget
_NO_PAPERS = ("dataset", "software", "paratext", "erratum", "retraction", "peer-review")


def ask(http: Http, path: str, params: Mapping[str, object]) -> Reply:
    key = api_key(http.settings, "openalex_api_key")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        return http.get(f"{http.settings.openalex_url}{path}", Service.OPENALEX, params, headers)
    except SourceError as error:
        is_throttle = not isinstance(error, BadReply) or error.reply.status == 429
        # Too quick a pace costs seconds; a spent budget, the rest of the day.
        if key or not is_throttle or (error.retry_after or timedelta(0)) <= timedelta(minutes=1):
            raise
        raise SourceError(
            "OpenAlex is limiting requests, since today's budget is spent. A free key from "
            "openalex.org gives ten times as much: set RECOMMEND_OPENALEX_API_KEY.",
            error.retry_after,
        ) from None


def ids_of_preprint(http: Http, arxiv_id: str, title: str) -> list[str]:
    """The works that have this arXiv page. Once published, a work loses arXiv's DOI."""
    pages = "|".join(f"{scheme}://arxiv.org/abs/{arxiv_id}" for scheme in ("http", "https"))
    params = {"filter": f"locations.landing_page_url:{pages}", "select": "id,title"}

    def is_same(work: Any) -> bool:  # OpenAlex merges some works wrongly
        return (
            not title or SequenceMatcher(a=fold(title), b=fold(work["title"] or "")).ratio() > 0.6
        )

    return ask(http, "/works", params).read_json(
        lambda page: [work["id"].rpartition("/")[2] for work in page["results"] if is_same(work)]
    )


def by_id(http: Http, names: Sequence[str]) -> Answers:
    """The papers with these identifiers, which are all DOIs or all PMIDs."""
    if len(names) == 1:  # which costs nothing of the daily budget
        get = partial(ask, http, f"/works/{quote(names[0], safe='/:')}", {"select": FIELDS})
        return one_answer(names[0], lambda: get().read_json(catalogues.read_openalex))
    values = "|".join(name.partition(":")[2] for name in names)
    scheme = names[0].partition(":")[0]
    params = {"filter": f"{scheme}:{values}", "per-page": 100, "select": FIELDS}
    reading = ask(http, "/works", params).read_json(
        lambda page: catalogues.read_openalex(page["results"])
    )
    return matched_answers(names, reading)


def by_author(
    http: Http, author: str, sort: str = "publication_date:desc", most: int = _MOST_WORKS
) -> list[Paper]:
    """An author's papers. `author` is an ORCID iD or OpenAlex's own id."""

    def read(page: Any) -> tuple[list[Paper], str | None]:
        works = [work for work in page["results"] if work.get("type") not in _NO_PAPERS]
        cursor = page["meta"].get("next_cursor") if len(page["results"]) == size else None
        return catalogues.read_openalex(works).papers, cursor

    size, key = min(most, 100), "id" if author.startswith("A") else "orcid"
    params = {"filter": f"author.{key}:{author}", "sort": sort, "per-page": size, "select": FIELDS}
    papers: list[Paper] = []
    cursor: str | None = "*"
    for _ in range(most // size):
        page, cursor = ask(http, "/works", params | {"cursor": cursor}).read_json(read)
        papers += page
        if not cursor:
            break
    return papers
