"""A subject of bioRxiv or medRxiv, through the API that they share, or else Crossref."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import partial

from recommender.errors import SourceError
from recommender.formats.replies import biorxiv
from recommender.paper import Paper
from recommender.sources import crossref
from recommender.sources.http import Http, RateLimit
from recommender.sources.source import Batch, DatedPosition, DateRange, Stored, date_ranges, losses
from recommender.text import fold

_OVERLAP = timedelta(days=2)


_PREPRINTS = "prefix:10.64898,type:posted-content"  # the owner of both servers' DOIs, old and new


class PreprintPosition(DatedPosition):
    last: date | None = None
    """The end of a range that was interrupted."""
    cursor: int = 0
    """How many of that range's records are stored."""


class PreprintSubject:
    private = False
    host = "bioRxiv"
    interval = timedelta(hours=4)

    def __init__(self, server: str, subject: str) -> None:
        self._server, self._subject = server.lower(), fold(subject)
        self.key = f"{self._server}:{self._subject}"
        self.label = f"{server} {self._subject}"

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position = PreprintPosition.model_validate(stored)
        if position.first is None:
            position.first = next(date_ranges(None, now, _OVERLAP)).first
        try:
            for batch in self._from_api(http, position, now):
                position = PreprintPosition.model_validate(batch.position)
                yield batch
        except SourceError as error:
            try:
                yield from self._from_crossref(http, position, now)
            except SourceError:
                raise error from None
            note = f"{self.label}: the papers came through Crossref, since {error}"
            yield Batch([], position, warnings=[note])

    def _from_api(self, http: Http, position: PreprintPosition, now: datetime) -> Iterator[Batch]:
        first = position.first
        if first and position.last and position.last <= now.astimezone(UTC).date():
            days = DateRange(first, position.last, max(first, position.last - _OVERLAP))
            yield from self._read(http, days, position.cursor)
            first = days.resume
        for days in date_ranges(first, now, _OVERLAP):
            yield from self._read(http, days, 0)

    def _read(self, http: Http, days: DateRange, cursor: int) -> Iterator[Batch]:
        url = f"{http.settings.biorxiv_url}/details/{self._server}/{days.first}/{days.last}"
        params = {} if self._subject == "all" else {"category": self._subject.replace(" ", "_")}
        previous = None
        while True:
            page = http.get(f"{url}/{cursor}", RateLimit.BIORXIV, params).read_json(biorxiv.page)
            # The size of a page has changed over the years, and `total` can overstate.
            size = len(page.reading.papers) + len(page.reading.skipped)
            if size and page.reading == previous:
                raise SourceError(
                    f"{RateLimit.BIORXIV} sends the same page again. Try again later."
                )
            cursor, previous = cursor + size, page.reading
            is_last = not size or bool(page.total and cursor >= page.total)
            papers = [paper for paper in page.reading.papers if self._wants(paper)]
            old = page.revisions | {paper for paper in papers if paper.withdrawn}
            yield Batch(
                [paper for paper in papers if paper not in old],
                PreprintPosition(first=days.resume)
                if is_last
                else PreprintPosition(first=days.first, last=days.last, cursor=cursor),
                losses(self.label, page.reading),
                updates=[paper for paper in papers if paper in old],
            )
            if is_last:
                return

    def _from_crossref(
        self, http: Http, position: PreprintPosition, now: datetime
    ) -> Iterator[Batch]:
        """The position stays, so the API later makes up for whatever Crossref lacks."""
        for days in date_ranges(position.first, now, _OVERLAP):
            filters = f"{_PREPRINTS},from-posted-date:{days.first},until-posted-date:{days.last}"
            papers = [
                paper
                for paper in http.shared(filters, partial(_posted, http, filters))
                if paper.venue.lower() == self._server
                and self._wants(paper)
                and not paper.withdrawn
            ]
            yield Batch(papers, position)

    def _wants(self, paper: Paper) -> bool:
        """In case the service ignores the subject. Some subjects go on in brackets."""
        subject = fold("".join(paper.categories).partition("(")[0])
        return self._subject == "all" or subject in (self._subject, "")


def _posted(http: Http, filters: str) -> list[Paper]:
    return [paper for page in crossref.pages(http, "/works", filters) for paper in page.papers]
