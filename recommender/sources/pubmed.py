"""A PubMed query, followed by the day on which records entered PubMed, and Europe PMC."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from recommender.errors import SourceError
from recommender.formats.reading import Reading
from recommender.formats.replies import catalogues, pubmed
from recommender.paper import Paper, short_hash
from recommender.sources.dates import ListedPosition, as_listed, date_ranges
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import Reply
from recommender.sources.source import (
    Answers,
    Batch,
    Stored,
    api_key,
    broke_off,
    losses,
    matched_answers,
)

REACHABLE = 9999  # PubMed pages no further through one search
_IDS_AT_ONCE = 1000
_ARTICLES_AT_ONCE = 200


@dataclass(slots=True)
class _Hits:
    ids: list[str]
    warnings: list[str]
    losses: list[str]


class PubmedQuery:
    private = False
    host = "PubMed"
    interval = timedelta(hours=4)

    def __init__(self, query: str) -> None:
        self._query = " ".join(query.split())
        self.key = f"pubmed:{short_hash(self._query)}"
        self.label = f"PubMed {self._query if len(self._query) <= 60 else self._query[:59] + '…'}"

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = ListedPosition.model_validate(stored), now.astimezone(UTC).date()
        # A record matches subject headings only once it is indexed, and a search costs little.
        sweep = position.start(today, always_sweep=True)
        for days in (*date_ranges(position.first, today), *sweep):
            hits = self._search(http, days.first, days.last)
            unlisted = position.unlisted(hits.ids)
            for start in range(0, len(unlisted), _ARTICLES_AT_ONCE):
                reading = articles(http, unlisted[start : start + _ARTICLES_AT_ONCE])
                position.note_listed((paper.id for paper in reading.papers), days)
                papers = as_listed(reading.papers, position.swept, today)
                yield Batch(papers, position, losses(self.label, reading))
                if reading.truncated:
                    raise broke_off(Service.PUBMED)
            position.first = max(position.first, days.resume)
            if days not in sweep:
                yield Batch([], position, hits.losses, list(dict.fromkeys(hits.warnings)))
        position.swept = today
        yield Batch([], position)

    def past(
        self, http: Http, stored: Stored, first: date, last: date, most: int
    ) -> Iterator[list[Paper]]:
        names = [hit.id for hit in search(http, self._query, most, (first, last))[1].papers]
        for start in range(0, len(names), _ARTICLES_AT_ONCE):
            yield articles(http, names[start : start + _ARTICLES_AT_ONCE]).papers

    def _search(self, http: Http, first: date, last: date) -> _Hits:
        count, page = self._page(http, first, last, 0)
        if count > REACHABLE and first < last:
            middle = first + (last - first) // 2
            early = self._search(http, first, middle)
            late = self._search(http, middle + timedelta(days=1), last)
            return _Hits(
                early.ids + late.ids, early.warnings + late.warnings, early.losses + late.losses
            )
        hits = _Hits([paper.id for paper in page.papers], page.warnings, [])
        while len(hits.ids) < min(count, REACHABLE):
            count, page = self._page(http, first, last, len(hits.ids))
            if not page.papers:
                raise SourceError("PubMed listed fewer papers than it counted. Try again later.")
            hits.ids += [paper.id for paper in page.papers]
        if count > REACHABLE:
            hits.losses.append(
                f"{self.label} matches {count} papers on {first}, of which PubMed gives only "
                f"{REACHABLE}. Narrow the query."
            )
        return hits

    def _page(self, http: Http, first: date, last: date, start: int) -> tuple[int, Reading]:
        return search(http, self._query, min(_IDS_AT_ONCE, REACHABLE - start), (first, last), start)


def search(
    http: Http, query: str, most: int, days: tuple[date, date] | None = None, start: int = 0
) -> tuple[int, Reading]:
    """How many records match, among those that entered on these days, and the ids of some."""

    def read(document: Any) -> tuple[int, Reading]:
        hits = pubmed.read(document)
        return int(document["esearchresult"]["count"]), hits

    params = {"term": query, "retmode": "json", "retstart": start, "retmax": most}
    if days:
        first, last = (f"{day:%Y/%m/%d}" for day in days)
        params |= {"datetype": "edat", "mindate": first, "maxdate": last}
    return _ask(http, "esearch", **params).read_json(read)


def articles(http: Http, names: list[str]) -> Reading:
    ids = ",".join(name.removeprefix("pmid:") for name in names)
    return _ask(http, "efetch", id=ids, retmode="xml").read(pubmed.read_articles)


def _ask(http: Http, utility: str, **params: object) -> Reply:
    sender = {
        "email": http.settings.contact_email,
        "api_key": api_key(http.settings, "ncbi_api_key"),
    }
    params |= {"db": "pubmed", "tool": "paper-recommender"}
    params |= {name: value for name, value in sender.items() if value}
    return http.get(f"{http.settings.pubmed_url}/{utility}.fcgi", Service.PUBMED, params)


def from_europepmc(http: Http, names: Sequence[str]) -> Answers:
    terms = (
        f'DOI:"{value}"' if scheme == "doi" else f"(EXT_ID:{value} AND SRC:MED)"
        for scheme, _, value in (name.partition(":") for name in names)
    )
    params = {"query": " OR ".join(terms), "format": "json", "resultType": "core", "pageSize": 200}
    reply = http.get(f"{http.settings.europepmc_url}/search", Service.EUROPEPMC, params)
    return matched_answers(names, reply.read_json(catalogues.read_europepmc))
