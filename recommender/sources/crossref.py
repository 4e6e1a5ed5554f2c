"""Crossref: works by DOI, lists of works, and a journal's ISSNs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from recommender.errors import SourceError
from recommender.formats.reading import Reading
from recommender.formats.replies import catalogues, fields
from recommender.paper import Paper
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import Reply, tolerating
from recommender.sources.source import MOST_AT_ONCE, Answers, matched_answers, one_answer

_ROWS = 100
PREPRINTS = "prefix:10.64898,type:posted-content"  # the owner of both servers' DOIs, old and new


def ask(http: Http, path: str, params: Mapping[str, object]) -> Reply:
    contact = {"mailto": http.settings.contact_email} if http.settings.contact_email else {}
    return http.get(f"{http.settings.crossref_url}{path}", Service.CROSSREF, {**params, **contact})


def by_id(http: Http, names: Sequence[str]) -> Answers:
    if len(names) == 1:
        path = f"/works/{quote(names[0].removeprefix('doi:'))}"
        return one_answer(names[0], lambda: ask(http, path, {}).read_json(catalogues.read_crossref))
    reply = ask(http, "/works", {"filter": ",".join(names), "rows": len(names)})
    return matched_answers(names, reply.read_json(catalogues.read_crossref))


def dois_of_piis(http: Http, piis: Sequence[str]) -> dict[str, str | None]:
    """The DOI of each of Elsevier's article numbers, which Crossref has as alternative ids."""

    def read(document: Any) -> dict[str, str | None]:
        return {
            pii: fields.named("doi", work.get("DOI"))
            for work in document["message"]["items"]
            for pii in work.get("alternative-id", [])
        }

    dois: dict[str, str | None] = {}
    for start in range(0, len(piis), MOST_AT_ONCE):
        wanted = ",".join(f"alternative-id:{pii}" for pii in piis[start : start + MOST_AT_ONCE])
        dois |= ask(http, "/works", {"filter": wanted, "rows": 100}).read_json(read)
    return dois


def issns_of(http: Http, issn: str) -> list[str]:
    """All ISSNs of a journal, this one first. Its works may be filed under any of them."""
    others = []
    with tolerating(404):
        reply = ask(http, f"/journals/{issn}", {})
        others = reply.read_json(lambda one: list(map(str, one["message"].get("ISSN") or [])))
    return list(dict.fromkeys([issn, *others]))


def preprints_about(http: Http, words: Sequence[str]) -> list[Paper]:
    """Search for preprints of bioRxiv and medRxiv, whose own API cannot search."""
    params = {"filter": PREPRINTS, "query": " ".join(words), "rows": 50}
    return ask(http, "/works", params).read_json(catalogues.read_crossref).papers


def pages(http: Http, path: str, filters: str) -> Iterator[Reading]:
    """The works that pass the filters. Read them without a pause: a cursor expires in minutes."""

    def read(document: Any) -> tuple[Reading, str, int]:
        page, message = catalogues.read_crossref(document), document["message"]
        return page, message.get("next-cursor", ""), int(message["total-results"])

    cursor, received, previous = "*", 0, None
    while True:
        params = {"filter": filters, "rows": _ROWS, "cursor": cursor}
        page, cursor, total = ask(http, path, params).read_json(read)
        # A cursor may stay the same from page to page, so only the content shows a loop.
        if page.papers and page == previous:
            raise SourceError("Crossref sends the same page again. Try again later.")
        yield page
        received, previous = received + page.size, page
        if not page.size or not cursor or received >= total:
            return
