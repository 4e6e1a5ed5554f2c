"""OpenAlex: works by DOI or PMID."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from recommender.formats.replies import catalogues
from recommender.sources.http import Http, RateLimit, Reply
from recommender.sources.source import Answers, api_key, matched_answers, one_answer

_FIELDS = (
    "id,doi,ids,title,authorships,abstract_inverted_index,primary_location,"
    "publication_year,publication_date,type,is_retracted"
)


def ask(http: Http, path: str, params: Mapping[str, object]) -> Reply:
    key = api_key(http.settings, "openalex_api_key")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return http.get(f"{http.settings.openalex_url}{path}", RateLimit.OPENALEX, params, headers)


def by_id(http: Http, names: Sequence[str]) -> Answers:
    """The identifiers share one scheme."""
    if len(names) == 1:  # which costs nothing of the daily budget
        path = f"/works/{quote(names[0], safe='/:')}"
        return one_answer(
            names[0],
            lambda: ask(http, path, {"select": _FIELDS}).read_json(catalogues.read_openalex),
        )
    values = "|".join(name.partition(":")[2] for name in names)
    scheme = names[0].partition(":")[0]
    params = {"filter": f"{scheme}:{values}", "per-page": 100, "select": _FIELDS}
    reading = ask(http, "/works", params).read_json(
        lambda page: catalogues.read_openalex(page["results"])
    )
    return matched_answers(names, reading)
