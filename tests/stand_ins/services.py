"""bioRxiv, Crossref and PubMed beside arXiv, constructed from their documentation.

    with ServicesStandIn(clock=clock) as services:
        named = services.publish("biorxiv", paper, late_days=3)

A late paper becomes visible so many days after its `date`, under which it is filed. Each service
has one subject, journal or query, and all share the faults and delays of arXiv's stand-in.
"""

import json
from dataclasses import replace
from datetime import UTC, date, timedelta
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from recommender.paper import Paper
from tests.stand_ins.arxiv import ArxivStandIn, Endpoint, Reply

SOURCES: dict[Endpoint, dict[str, str]] = {
    "biorxiv": {"biorxiv": "neuroscience"},
    "crossref": {"journal": "1234-5679"},
    "pubmed": {"pubmed": "learning[mh]"},
}
"""How a profile follows each."""
_NAMES = {"biorxiv": "doi:10.64898/2026.01.01.", "crossref": "doi:10.1234/", "pubmed": "pmid:"}


class _Record(NamedTuple):
    service: str
    paper: Paper
    day: date
    visible: date

    @property
    def id(self) -> str:
        return self.paper.id.partition(":")[2]


class ServicesStandIn(ArxivStandIn):
    _records: tuple[_Record, ...] = ()

    @property
    def settings(self) -> dict[str, Any]:
        return super().settings | {f"{name}_url": f"{self.url}/{name}" for name in SOURCES}

    def publish(self, service: Endpoint, paper: Paper, late_days: int = 0) -> Paper:
        """Gives the paper under the identifier that the service has for it."""
        day = paper.date or self.clock().astimezone(UTC).date()
        name = f"{_NAMES[service]}{100000 + len(self._records)}"
        named = replace(paper, identifiers=(name,), given_id="", date=day)
        self._records += (_Record(service, named, day, day + timedelta(days=late_days)),)
        return named

    def other_service(self, path: str, query: dict[str, str]) -> Reply:
        if path.endswith("/efetch.fcgi"):
            wanted = query["id"].split(",")
            articles = "".join(_article(one) for one in self._records if one.id in wanted)
            return Reply(f"<PubmedArticleSet>{articles}</PubmedArticleSet>")
        if path.endswith("/esearch.fcgi"):
            return Reply(json.dumps(self._search(query)))
        if path.startswith("/biorxiv/details/"):
            return Reply(json.dumps(self._details(*path.split("/")[-3:])))
        if path == f"/crossref/journals/{SOURCES['crossref']['journal']}/works":
            return Reply(json.dumps(self._works(query)))
        return super().other_service(path, query)

    def _between(self, service: str, first: str, last: str) -> list[_Record]:
        today = self.clock().astimezone(UTC).date()
        shown = (one for one in self._records if one.service == service and one.visible <= today)
        found = (one for one in shown if first <= str(one.day) <= last)
        return sorted(found, key=lambda one: one.day)

    def _details(self, first: str, last: str, cursor: str) -> dict[str, Any]:
        found = self._between("biorxiv", first, last)
        page = [_preprint(one) for one in found[int(cursor) :][:30]]
        message = {"status": "ok", "total": str(len(found))}
        return {"messages": [message if page else {"status": "no posts found"}], "collection": page}

    def _works(self, query: dict[str, str]) -> dict[str, Any]:
        filters = dict(one.split(":") for one in query["filter"].split(","))
        days = filters.get("from-created-date", ""), filters["until-created-date"]
        indexed = filters.get("from-index-date", "")
        found = [one for one in self._between("crossref", *days) if str(one.visible) >= indexed]
        found = found[::-1] if query.get("order") == "desc" else found
        start = int(query.get("cursor", "*").strip("*") or 0)
        end = start + int(query["rows"])
        message = {"total-results": len(found), "next-cursor": str(end)}
        items = {"items": [_work(one) for one in found[start:end]]}
        return {"status": "ok", "message-type": "work-list", "message": message | items}

    def _search(self, query: dict[str, str]) -> dict[str, Any]:
        days = (query[name].replace("/", "-") for name in ("mindate", "maxdate"))
        ids = [one.id for one in self._between("pubmed", *days)][::-1]
        page = ids[int(query["retstart"]) :][: int(query["retmax"])]
        return {"esearchresult": {"count": str(len(ids)), "idlist": page}}


def _preprint(record: _Record) -> dict[str, str]:
    text = {"title": escape(record.paper.title), "abstract": escape(record.paper.abstract)}
    posted = {"date": str(record.day), "version": "1", "server": "bioRxiv"}
    return {"doi": record.id, "category": SOURCES["biorxiv"]["biorxiv"], **text, **posted}


def _work(record: _Record) -> dict[str, Any]:
    return {
        "DOI": record.id,
        "type": "journal-article",
        "title": [escape(record.paper.title)],
        "abstract": f"<jats:p>{escape(record.paper.abstract)}</jats:p>",
        "created": {"date-time": f"{record.day}T09:00:00Z"},
    }


def _article(record: _Record) -> str:
    day, paper = record.day, record.paper
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{record.id}</PMID><Article>"
        f"<ArticleTitle>{escape(paper.title)}</ArticleTitle>"
        f"<Abstract><AbstractText>{escape(paper.abstract)}</AbstractText></Abstract>"
        '</Article></MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez">'
        f"<Year>{day.year}</Year><Month>{day.month}</Month><Day>{day.day}</Day>"
        "</PubMedPubDate></History></PubmedData></PubmedArticle>"
    )
