"""Who cites the watched works, as OpenAlex and Semantic Scholar know it.

Citations are indexed long after the citing paper's date, so each work remembers the papers that
it has seen. A position also holds a page's cursor, since one day's requests may not reach the end.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, ClassVar
from urllib.parse import quote

from pydantic import BaseModel, Field

from recommender.errors import SourceError
from recommender.formats.replies import catalogues
from recommender.paper import Paper, short_hash
from recommender.sources import openalex
from recommender.sources.author import works_of
from recommender.sources.http import Http
from recommender.sources.lookup import look_up
from recommender.sources.rate_limits import Service
from recommender.sources.reply import BadReply, tolerating
from recommender.sources.source import MOST_AT_ONCE, Batch, Position, Stored, api_key
from recommender.text import fold

PREFIX = "citations:"
RECENT = timedelta(days=180)
"""The age beyond which a citing paper is not reported, however late it is indexed."""
REMEMBERED = timedelta(days=60)  # after an index last listed a citation
RELISTED = timedelta(days=7)


class WatchedWork(BaseModel):
    entry: str
    """What names it in the profile: an identifier, or its author's ORCID iD."""
    since: date
    identifiers: tuple[str, ...]
    title: str = ""
    authors: tuple[str, ...] = ()
    records: list[str] | None = None
    """OpenAlex's ids for it, once they have been asked for."""
    cursor: tuple[str, str] | None = None
    """The request that it is a part of, and its next page."""
    tried_at: datetime = datetime.min.replace(tzinfo=UTC)
    answered: date | None = None
    old: dict[str, date] = {}
    """The citing papers of the first answer, by entry key, with the day last listed."""
    new: dict[str, date] = {}

    def note(self, paper: Paper, today: date) -> bool:
        """Record a citation, and say if it is new. In a first answer, only later papers are."""
        key = paper.entry_key
        is_later = self.answered or self.since < (paper.date or date.min) <= today
        is_news = bool(is_later) and key not in self.old and key not in self.new
        (self.new if is_news or key in self.new else self.old)[key] = today
        return is_news


class CitationsPosition(Position):
    works: list[WatchedWork] = Field(default_factory=list)
    listed: dict[str, date] = Field(default_factory=dict)
    """By entry: when its works were last asked for."""
    problems: dict[str, str] = Field(default_factory=dict)
    """By entry: why some of its works may be missing."""
    requests: dict[date, int] = Field(default_factory=dict)


CitingPage = tuple[list[tuple[Paper, list[WatchedWork]]], str]
"""Each citing paper with the works that it cites, and the next cursor, if any."""


@dataclass
class CitationIndex(ABC):
    entries: Sequence[str]
    per_day: int
    per_fetch: int
    """The most requests in a day, and in one fetch."""

    INDEX: ClassVar[str]
    AT_ONCE: ClassVar[int]
    private = True
    interval = timedelta(minutes=10)  # most fetches find nothing due, and ask nothing

    def __post_init__(self) -> None:
        self.key, self.label, self.host = PREFIX + self.INDEX, self.INDEX, self.INDEX

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = CitationsPosition.model_validate(stored), now.astimezone(UTC).date()
        # One deadline for a whole lab, so that an index that hangs cannot hold up the cycle.
        http = http.shared("deadline", partial(http.within, 300))
        position.requests = {today: position.requests.get(today, 0)}
        had = _news(position)
        self._list_works(http, position, today)
        failure = None
        for _ in range(self.per_fetch):
            if position.requests[today] >= self.per_day or not (due := self._due(position, today)):
                break
            try:
                yield Batch(self._read_page(http, position, due, now), position)
            except SourceError as error:
                failure = error
                break
        removed, warnings = sorted(had - _news(position)), list(position.problems.values())
        yield Batch([], position, warnings=warnings, removed=removed)
        if failure:
            raise failure

    def _list_works(self, http: Http, position: CitationsPosition, today: date) -> None:
        position.works = [work for work in position.works if work.entry in self.entries]
        position.problems = {e: p for e, p in position.problems.items() if e in self.entries}
        position.listed = {
            entry: day
            for entry, day in position.listed.items()
            if entry in self.entries
            and (day == today if entry in position.problems else today - RELISTED < day <= today)
        }
        due = [entry for entry in self.entries if entry not in position.listed]
        named = look_up([entry for entry in due if ":" in entry], http, seconds=30)
        known = {name: work for work in position.works for name in work.identifiers}
        for entry in due:
            if ":" in entry:
                papers = [named.found.get(entry) or Paper(identifiers=(entry,))]
                problem = "No service knows it. Check it." * (entry in named.missing)
            else:
                papers, failures = works_of(http.within(120), entry)
                problem = " ".join(map(str, failures)) or "It lists no works." * (not papers)
            for paper in (paper for paper in papers if paper.identifiers):
                work = next((known[name] for name in paper.identifiers if name in known), None)
                if work is None:
                    position.works.append(
                        work := WatchedWork(entry=entry, since=today, identifiers=())
                    )
                work.identifiers = tuple(dict.fromkeys(work.identifiers + paper.identifiers))
                work.title = paper.title or work.title
                work.authors = paper.authors[:30] or work.authors
                work.records = work.records if work.cursor else None
                known |= dict.fromkeys(work.identifiers, work)
            position.listed[entry] = today
            position.problems.pop(entry, None)
            if problem:
                position.problems[entry] = f"Citations of {entry} may be missing. {problem}"

    def _due(self, position: CitationsPosition, today: date) -> list[WatchedWork]:
        """The works to ask about next, in turn. Named works go apart from a person's."""
        due = sorted((w for w in position.works if w.answered != today), key=lambda w: w.tried_at)
        kinds = [(work.cursor, ":" in work.entry) for work in due]
        return [w for w, kind in zip(due, kinds, strict=True) if kind == kinds[0]][: self.AT_ONCE]

    def _read_page(
        self, http: Http, position: CitationsPosition, works: list[WatchedWork], now: datetime
    ) -> list[Paper]:
        today = now.astimezone(UTC).date()
        request, cursor = works[0].cursor or (works[0].identifiers[0], "")
        for work in works:
            work.tried_at = now
        try:
            position.requests[today] += self.prepare(http, works)
            citing, cursor = self.page(http, works, cursor, today - RECENT)
        except BadReply as error:
            for work in works if error.reply.status == 400 else ():  # a cursor that has expired
                work.cursor = None
            raise
        position.requests[today] += 1
        for entry in (work.entry for work in works if work.records == [] and ":" in work.entry):
            unknown = f"Citations of {entry} may be missing. {self.INDEX} has no record of it."
            position.problems.setdefault(entry, unknown)
        news = []
        for paper, cited in citing:
            # By title, which both indexes and all versions share. Many are called "Editorial".
            name = fold(paper.title) if paper.title.count(" ") > 2 else paper.id
            keyed = replace(paper, entry_key=short_hash(name, length=12))
            if paper.text and [work for work in cited if work.note(keyed, today)]:
                news.append(keyed)
        for work in works:
            work.cursor = (request, cursor) if cursor else None
            if not cursor:
                work.answered = today
                work.old, work.new = (
                    {key: day for key, day in seen.items() if day > today - REMEMBERED}
                    for seen in (work.old, work.new)
                )
        return news

    def prepare(self, http: Http, works: Sequence[WatchedWork]) -> int:
        """Look up whatever `page` needs, and give the number of requests that it took."""
        return 0

    @abstractmethod
    def page(
        self, http: Http, works: Sequence[WatchedWork], cursor: str, oldest: date
    ) -> CitingPage: ...


def _news(position: CitationsPosition) -> set[str]:
    return {key for work in position.works for key in work.new}


class OpenAlexCitations(CitationIndex):
    INDEX = "OpenAlex's citation index"
    AT_ONCE = 50  # a filter takes 100 ids, and a work may be a preprint and an article

    def prepare(self, http: Http, works: Sequence[WatchedWork]) -> int:
        """Look up OpenAlex's own ids of the works, since `cites:` takes no others."""
        unknown = [work for work in works if work.records is None]
        names = [n for w in unknown for n in w.identifiers if not {",", "|", "+"} & set(n)]
        dois = [name.replace("arxiv:", "doi:10.48550/arxiv.") for name in names]
        values = {
            scheme: [name.partition(":")[2] for name in dois if name.startswith(scheme)]
            for scheme in ("doi", "pmid")
        }
        filters = [
            f"{scheme}:{'|'.join(some[start : start + MOST_AT_ONCE])}"
            for scheme, some in values.items()
            for start in range(0, len(some), MOST_AT_ONCE)
        ]
        found = []
        for one in filters:
            params = {"filter": one, "per-page": 100, "select": "id,doi,ids"}
            found += openalex.ask(http, "/works", params).read_json(
                lambda page: [(_short(r["id"]), _papers(r)) for r in page["results"]]
            )
        requests = len(filters)
        for work in unknown:
            ours = set(work.identifiers)
            same = [key for key, papers in found for one in papers if ours & set(one.identifiers)]
            scheme, _, name = min(ours).partition(":")
            if not same and scheme == "arxiv":
                same, requests = openalex.ids_of_preprint(http, name, work.title), requests + 1
            work.records = same[:2]
        return requests

    def page(
        self, http: Http, works: Sequence[WatchedWork], cursor: str, oldest: date
    ) -> CitingPage:
        if not (by_record := {record: work for work in works for record in work.records or ()}):
            return [], ""

        def parse(page: Any) -> CitingPage:
            citing = [
                (paper, [by_record[key] for key in map(_short, cited) if key in by_record])
                for record in page["results"]
                for cited in [record.get("referenced_works") or ()]
                for paper in _papers(record)
            ]
            # The cursor leads on to an empty page, which would cost a credit.
            has_more = 0 < len(page["results"]) != page["meta"].get("count")
            return citing, (has_more and page["meta"].get("next_cursor")) or ""

        params = {
            "filter": f"cites:{'|'.join(by_record)},from_publication_date:{oldest}",
            "select": f"{openalex.FIELDS},referenced_works",
            "per-page": 100,
            "cursor": cursor or "*",
        }
        return openalex.ask(http.within(120), "/works", params).read_json(parse)


def _short(link: str) -> str:
    return link.rpartition("/")[2]


def _papers(record: Any) -> list[Paper]:
    return catalogues.read_openalex([record]).papers


class SemanticScholarCitations(CitationIndex):
    INDEX = "Semantic Scholar's citation index"
    AT_ONCE = 1

    def page(
        self, http: Http, works: Sequence[WatchedWork], cursor: str, oldest: date
    ) -> CitingPage:
        def parse(page: Any) -> CitingPage:
            records = [entry.get("citingPaper") for entry in page["data"] or ()]
            papers = catalogues.read_semanticscholar(records).papers
            recent = (p for p in papers if (p.date or date(p.year or 9999, 12, 31)) >= oldest)
            following = page.get("next") or 0  # it serves the first 10,000
            return [(p, [*works]) for p in recent], str(following) if 0 < following < 9000 else ""

        scheme, _, name = min(works[0].identifiers).partition(":")  # arXiv's, if it has one
        path = f"/paper/{scheme.upper()}:{quote(name)}/citations"
        fields = "title,abstract,authors,externalIds,publicationDate,year,venue,url"
        params = {"fields": fields, "limit": 1000, "offset": cursor or 0}
        key, once = api_key(http.settings, "semanticscholar_api_key"), http.within(60)
        once.patient = False  # a second try within the minute would be throttled too
        url = http.settings.semanticscholar_url + path
        headers = {"x-api-key": key} if key else {}
        with tolerating(404):
            return once.get(url, Service.SEMANTIC_SCHOLAR, params, headers).read_json(parse)
        return [], ""
