"""A subject of bioRxiv or medRxiv, through the API that they share, or else Crossref."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import partial

from pydantic import Field

from recommender.errors import SourceError
from recommender.formats.replies import biorxiv
from recommender.paper import Paper
from recommender.sources import crossref, dates
from recommender.sources.dates import DAY, OVERLAP, SWEEP, DatedPosition, DateRange
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.source import Batch, Stored, losses
from recommender.text import fold


class PreprintPosition(DatedPosition):
    last: date | None = None
    """The end of a range that was interrupted."""
    cursor: int = 0
    """How many of that range's records are stored."""
    counts: dict[date, int] = Field(default_factory=dict)
    """How many records were read of each recent day."""


class PreprintSubject:
    private = False
    host = "bioRxiv"
    interval = timedelta(hours=4)

    def __init__(self, server: str, subject: str) -> None:
        self._server, self._subject = server.lower(), fold(subject)
        self.key = f"{self._server}:{self._subject}"
        self.label = f"{server} {self._subject}"

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = PreprintPosition.model_validate(stored), now.astimezone(UTC).date()
        sweep = position.start(today)
        try:
            if position.last and position.first <= position.last <= today:
                resume = max(position.first, position.last - OVERLAP)
                interrupted = DateRange(position.first, position.last, resume)
                yield from self._catch_up(http, position, interrupted, today, position.cursor)
            for days in dates.date_ranges(position.first, today):
                yield from self._catch_up(http, position, days, today)
            for days in sweep:
                yield from self._sweep(http, position, days.first, days.last, today)
            oldest, position.swept = position.first - SWEEP, today
            position.counts = {day: n for day, n in position.counts.items() if n and day >= oldest}
            yield Batch([], position)
        except SourceError as error:
            try:
                yield from self._from_crossref(http, position, today)
            except SourceError:
                raise error from None
            note = f"{self.label}: the papers came through Crossref, since {error}"
            yield Batch([], position, warnings=[note])

    def past(
        self, http: Http, stored: Stored, first: date, last: date, most: int
    ) -> Iterator[list[Paper]]:
        for page in self._pages(http, first, last, 0):
            yield list(filter(self._wants, page.reading.papers))

    def _catch_up(
        self, http: Http, position: PreprintPosition, days: DateRange, today: date, cursor: int = 0
    ) -> Iterator[Batch]:
        if not cursor:
            position.counts = {
                day: n for day, n in position.counts.items() if not days.first <= day <= days.last
            }
        for page in self._pages(http, days.first, days.last, cursor):
            cursor += page.reading.size
            read = Counter(paper.date for paper in page.reading.papers if paper.date)
            position.counts = dict(read + Counter(position.counts))
            position.last, position.cursor = days.last, cursor
            yield self._batch(page, position, today)
        position.first, position.last, position.cursor = days.resume, None, 0
        yield Batch([], position)

    def _sweep(
        self, http: Http, position: PreprintPosition, first: date, last: date, today: date
    ) -> Iterator[Batch]:
        """Read again the days that have gained a record, which a binary search finds."""
        known = sum(count for day, count in position.counts.items() if first <= day <= last)
        if not next(self._pages(http, first, last, known)).reading.size:
            return
        if first < last:
            middle = first + (last - first) // 2
            yield from self._sweep(http, position, first, middle, today)
            yield from self._sweep(http, position, middle + DAY, last, today)
            return
        pages = list(self._pages(http, first, last, 0))
        yield from (self._batch(page, position, today) for page in pages)
        position.counts[first] = sum(page.reading.size for page in pages)

    def _pages(self, http: Http, first: date, last: date, cursor: int) -> Iterator[biorxiv.Page]:
        url = f"{http.settings.biorxiv_url}/details/{self._server}/{first}/{last}"
        params = {} if self._subject == "all" else {"category": self._subject.replace(" ", "_")}
        previous = None
        while True:
            page = http.get(f"{url}/{cursor}", Service.BIORXIV, params).read_json(biorxiv.page)
            if page.reading.size and page.reading == previous:
                raise SourceError(f"{Service.BIORXIV} sends the same page again. Try again later.")
            yield page
            # The size of a page has changed over the years, and `total` can overstate.
            cursor, previous = cursor + page.reading.size, page.reading
            if not page.reading.size or (page.total and cursor >= page.total):
                return

    def _batch(self, page: biorxiv.Page, position: PreprintPosition, today: date) -> Batch:
        papers = list(filter(self._wants, page.reading.papers))
        old = page.revisions | {paper for paper in papers if paper.withdrawn}
        return Batch(
            dates.as_listed((paper for paper in papers if paper not in old), position.swept, today),
            position,
            losses(self.label, page.reading),
            updates=[paper for paper in papers if paper in old],
        )

    def _from_crossref(
        self, http: Http, position: PreprintPosition, today: date
    ) -> Iterator[Batch]:
        """Fetch from Crossref. The position stays, so the API later adds what Crossref lacks."""
        for days in dates.date_ranges(position.first, today):
            filters = (
                f"{crossref.PREPRINTS},from-posted-date:{days.first},until-posted-date:{days.last}"
            )
            posted = filter(self._wants, http.shared(filters, partial(_posted, http, filters)))
            papers = [p for p in posted if p.venue.lower() == self._server and not p.withdrawn]
            yield Batch(papers, position)

    def _wants(self, paper: Paper) -> bool:
        """Whether the paper has the subject, in case the service ignored the filter."""
        subject = fold("".join(paper.categories).partition("(")[0])
        return self._subject == "all" or subject in (self._subject, "")


def _posted(http: Http, filters: str) -> list[Paper]:
    return [paper for page in crossref.pages(http, "/works", filters) for paper in page.papers]
