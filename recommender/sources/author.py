"""A person's works. ORCID, OpenAlex and arXiv each know some, so each is a source of its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from recommender.errors import SourceError
from recommender.formats import feed
from recommender.formats.replies import orcid
from recommender.formats.replies.fields import distinct
from recommender.paper import Paper
from recommender.sources import openalex
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import tolerating
from recommender.sources.source import Batch, Position, Stored, broke_off
from recommender.text import fold

JSON = {"Accept": "application/json"}  # ORCID would send XML


def from_orcid(http: Http, author: str) -> list[Paper]:
    with tolerating(404, 409):  # the latter is locked, unclaimed or deactivated
        reply = http.get(f"{http.settings.orcid_url}/{author}/works", Service.ORCID, {}, JSON)
        return reply.read_json(orcid.read).papers
    raise SourceError(f"ORCID has no open record {author}. Check the iD.")


def from_arxiv(http: Http, author: str) -> list[Paper]:
    with tolerating(400, 404):  # no account is linked to the iD
        reply = http.get(f"{http.settings.arxiv_author_url}/{author}.atom", Service.ARXIV_AUTHOR)
        if (reading := reply.read(feed.parse).reading).truncated:
            raise broke_off(Service.ARXIV_AUTHOR)
        return reading.papers
    return []


@dataclass
class AuthorWorks:
    """What one service lists for a person."""

    author: str
    host: str
    ask: Callable[[Http, str], list[Paper]]
    private = True
    interval = timedelta(days=1)

    def __post_init__(self) -> None:
        self.key = f"author:{self.host}:{self.author}"
        self.label = f"Papers of {self.author} at {self.host}"

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        papers = [
            replace(paper, added=paper.date and min(paper.date, now.date()))
            for paper in self.ask(http, self.author)
        ]
        # A list that is suddenly empty is more likely the service's fault than the truth.
        yield Batch(papers, Position(), complete=bool(papers))


def author_sources(author: str) -> list[AuthorWorks]:
    """A source for each service that knows the author, given an ORCID iD or OpenAlex's id."""
    services: dict[str, Callable[[Http, str], list[Paper]]] = {"OpenAlex": openalex.by_author}
    if not author.startswith("A"):
        services |= {"arXiv": from_arxiv, "ORCID": from_orcid}
    return [AuthorWorks(author, host, ask) for host, ask in services.items()]


class Works(NamedTuple):
    papers: list[Paper]
    failures: list[SourceError]
    """The errors of the services that did not answer, whose papers may be missing."""


def works_of(http: Http, author: str) -> Works:
    """What all three list, merged by identifier or title. Never raises for a service's failure."""
    works = Works([], [])
    places: dict[str, int] = {}
    for source in author_sources(author):
        try:
            listed = source.ask(http, author)
        except SourceError as error:
            works.failures.append(error)
            continue
        for paper in listed:
            names = distinct(*paper.identifiers, fold(paper.title))
            place = next((places[name] for name in names if name in places), len(works.papers))
            if place == len(works.papers):
                works.papers.append(paper)
            first = works.papers[place]
            merged = distinct(*first.identifiers, *paper.identifiers)
            works.papers[place] = replace(first, identifiers=merged)
            places |= dict.fromkeys(names, place)
    return works
