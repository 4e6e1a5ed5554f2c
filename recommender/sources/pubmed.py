"""A PubMed query, followed by the day on which records entered PubMed."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from recommender.errors import SourceError
from recommender.formats.reading import Reading
from recommender.formats.replies import pubmed
from recommender.paper import short_hash
from recommender.sources.http import Http, RateLimit, Reply
from recommender.sources.source import Batch, Position, broke_off, losses, windows

REACHABLE = 9999  # PubMed pages no further through one search
_IDS_AT_ONCE = 1000
_ARTICLES_AT_ONCE = 200
_OVERLAP = timedelta(days=7)  # a record matches subject headings only once it is indexed


class PubmedQuery:
    private = False
    interval = timedelta(hours=4)

    def __init__(self, query: str) -> None:
        self._query = " ".join(query.split())
        self.key = f"pubmed:{short_hash(self._query)}"
        self.label = f"PubMed {self._query if len(self._query) <= 60 else self._query[:59] + '…'}"

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        seen = set(position.get("seen", ()))
        for window in windows(position, now, _OVERLAP):
            hits = self._search(http, window.first, window.last)
            names = list(dict.fromkeys(paper.id for paper in hits.papers))
            unseen = [name for name in names if name not in seen]
            for start in range(0, len(unseen), _ARTICLES_AT_ONCE):
                reading = _articles(http, unseen[start : start + _ARTICLES_AT_ONCE])
                seen.update(paper.id for paper in reading.papers)
                place = {**window.position(done=False), "seen": sorted(seen)}
                yield Batch(reading.papers, place, losses(self.label, reading))
                if reading.truncated:
                    raise broke_off(RateLimit.PUBMED)
            place = {**window.position(done=True), "seen": sorted(seen.intersection(names))}
            yield Batch([], place, list(dict.fromkeys(hits.warnings)))

    def _search(self, http: Http, first: date, last: date) -> Reading:
        count, hits = self._page(http, first, last, 0)
        if count > REACHABLE and first < last:
            middle = first + (last - first) // 2
            early = self._search(http, first, middle)
            late = self._search(http, middle + timedelta(days=1), last)
            return Reading(early.papers + late.papers, warnings=early.warnings + late.warnings)
        while len(hits.papers) < min(count, REACHABLE):
            count, more = self._page(http, first, last, len(hits.papers))
            if not more.papers:
                raise SourceError("PubMed listed fewer papers than it counted. Try again later.")
            hits.papers += more.papers
        if count > REACHABLE:
            hits.warnings.append(
                f"{self.label} matches {count} papers on {first}, of which PubMed gives only "
                f"{REACHABLE}. Narrow the query."
            )
        return hits

    def _page(self, http: Http, first: date, last: date, start: int) -> tuple[int, Reading]:
        def read(document: Any) -> tuple[int, Reading]:
            hits = pubmed.read(document)
            return int(document["esearchresult"]["count"]), hits

        return _ask(
            http,
            "esearch",
            term=self._query,
            datetype="edat",
            mindate=f"{first:%Y/%m/%d}",
            maxdate=f"{last:%Y/%m/%d}",
            retmode="json",
            retstart=start,
            retmax=min(_IDS_AT_ONCE, REACHABLE - start),
        ).read_json(read)


def _articles(http: Http, names: list[str]) -> Reading:
    ids = ",".join(name.removeprefix("pmid:") for name in names)
    return _ask(http, "efetch", id=ids, retmode="xml").read(pubmed.read_articles)


def _ask(http: Http, utility: str, **params: object) -> Reply:
    contact = {"email": http.settings.contact_email} if http.settings.contact_email else {}
    params = {"db": "pubmed", "tool": "paper-recommender", **contact, **params}
    return http.get(f"{http.settings.pubmed_url}/{utility}.fcgi", RateLimit.PUBMED, params)
