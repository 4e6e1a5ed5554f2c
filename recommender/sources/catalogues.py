"""Asking Crossref, Europe PMC and OpenAlex about DOIs and PMIDs.

Each answer maps an identifier to its paper, or to `None` where the service does not know it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from recommender.formats.reading import Reading
from recommender.formats.replies import catalogues, fields
from recommender.paper import Paper
from recommender.sources.http import BadReply, Http, RateLimit, Reply

Answers = dict[str, Paper | None]

MOST_AT_ONCE = 40  # keeps an address well under the usual 4 KB
_OPENALEX_FIELDS = (
    "id,doi,ids,title,authorships,abstract_inverted_index,primary_location,"
    "publication_year,publication_date,type,is_retracted"
)


def ask_crossref(http: Http, path: str, params: Mapping[str, object]) -> Reply:
    contact = {"mailto": http.settings.contact_email} if http.settings.contact_email else {}
    return http.get(
        f"{http.settings.crossref_url}{path}", RateLimit.CROSSREF, {**params, **contact}
    )


def from_crossref(http: Http, names: Sequence[str]) -> Answers:
    if len(names) == 1:
        path = f"/works/{quote(names[0].removeprefix('doi:'))}"
        return _one(
            names[0], lambda: ask_crossref(http, path, {}).read_json(catalogues.read_crossref)
        )
    reply = ask_crossref(http, "/works", {"filter": ",".join(names), "rows": len(names)})
    return _matched(names, reply.read_json(catalogues.read_crossref))


def from_europepmc(http: Http, names: Sequence[str]) -> Answers:
    terms = (
        f'DOI:"{value}"' if scheme == "doi" else f"(EXT_ID:{value} AND SRC:MED)"
        for scheme, _, value in (name.partition(":") for name in names)
    )
    params = {"query": " OR ".join(terms), "format": "json", "resultType": "core", "pageSize": 200}
    reply = http.get(f"{http.settings.europepmc_url}/search", RateLimit.EUROPEPMC, params)
    return _matched(names, reply.read_json(catalogues.read_europepmc))


def from_openalex(http: Http, names: Sequence[str]) -> Answers:
    """The identifiers share one scheme."""

    def ask(path: str, params: Mapping[str, object]) -> Reading:
        url = f"{http.settings.openalex_url}{path}"
        reply = http.get(url, RateLimit.OPENALEX, {**params, "select": _OPENALEX_FIELDS})
        return reply.read_json(catalogues.read_openalex if path != "/works" else _openalex_list)

    if len(names) == 1:  # which costs nothing of the daily budget
        return _one(names[0], lambda: ask(f"/works/{quote(names[0], safe='/:')}", {}))
    values = "|".join(name.partition(":")[2] for name in names)
    scheme = names[0].partition(":")[0]
    return _matched(names, ask("/works", {"filter": f"{scheme}:{values}", "per-page": 100}))


def dois_of_piis(http: Http, piis: Sequence[str]) -> dict[str, str | None]:
    """Crossref knows Elsevier's article numbers as alternative ids."""

    def read(document: Any) -> dict[str, str | None]:
        return {
            pii: fields.named("doi", work.get("DOI"))
            for work in document["message"]["items"]
            for pii in work.get("alternative-id", [])
        }

    dois: dict[str, str | None] = {}
    for start in range(0, len(piis), MOST_AT_ONCE):
        wanted = ",".join(f"alternative-id:{pii}" for pii in piis[start : start + MOST_AT_ONCE])
        dois |= ask_crossref(http, "/works", {"filter": wanted, "rows": 100}).read_json(read)
    return dois


def _openalex_list(document: Any) -> Reading:
    return catalogues.read_openalex(document["results"])


def _one(name: str, ask: Callable[[], Reading]) -> Answers:
    try:
        papers = ask().papers
    except BadReply as error:
        if error.reply.status == 404:
            return {name: None}
        raise
    return {name: papers[0]} if papers else {}


def _matched(names: Sequence[str], reading: Reading) -> Answers:
    """By identifier, never by place. Of two records for one paper, the longer abstract wins."""
    papers = sorted(reading.papers, key=lambda paper: len(paper.abstract))
    known = {name: paper for paper in papers for name in paper.identifiers}
    known |= {paper.id: paper for paper in papers if paper.abstract}
    return {name: known.get(name) for name in names}
