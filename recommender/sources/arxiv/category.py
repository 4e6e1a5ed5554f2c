"""One arXiv category, without gaps.

The feed is quick but has no history. So only an OAI-PMH harvest moves the position for good:
the daemon runs one every day, and a command once a week. Both run one at once if the feed may
have left something out. The query API is quicker, but lacks what moderation held for long. It
gives a command its first week, and fills a gap while harvests fail.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Annotated
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from recommender.errors import SourceError
from recommender.formats import feed
from recommender.formats.replies.arxiv import OaiPage
from recommender.paper import Paper
from recommender.sources.arxiv import api, oai
from recommender.sources.dates import DAY, FIRST_RUN, OVERLAP, as_listed
from recommender.sources.feed import fetch_feed
from recommender.sources.http import Http
from recommender.sources.rate_limits import Service
from recommender.sources.reply import BadReply
from recommender.sources.source import Batch, Position, Stored, broke_off, losses

FEED_CAP = 2000  # a feed is cut there without a sign, and loses new papers first
_LONGEST_FOR_A_PERSON = timedelta(days=30)  # of days that the query API has covered already
_ALIASES = {
    "cs.NA": "math.NA",
    "cs.SY": "eess.SY",
    "math.IT": "cs.IT",
    "math.MP": "math-ph",
    "q-fin.EC": "econ.GN",
    "stat.TH": "math.ST",
}


class UnknownCategory(SourceError):
    """No other endpoint will know it either."""


class ArxivCategory:
    private = False
    host = "arXiv"
    interval = timedelta(hours=1)

    def __init__(self, category: str, cross_lists: bool = True) -> None:
        self.category = category
        self.cross_lists = cross_lists
        self.key = f"arxiv:{category}" + ("" if cross_lists else ":primary")
        self.label = f"arXiv {category}" + ("" if cross_lists else " without cross-lists")

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        return _Fetch(self, http, stored, now).run()

    def past(
        self, http: Http, stored: Stored, first: date, last: date, most: int
    ) -> Iterator[list[Paper]]:
        return api.submitted(http, self.category, first, last, "descending", most)

    def includes(self, paper: Paper) -> bool:
        """Whether the paper is in the category, if only as a cross-list."""
        return any(map(self._covers, paper.categories))

    def wants(self, paper: Paper) -> bool:
        """Whether to list an included paper: it is not withdrawn, nor an unwanted cross-list."""
        is_primary = not paper.categories or self._covers(paper.categories[0])
        return (self.cross_lists or is_primary) and not paper.withdrawn

    def _covers(self, category: str) -> bool:
        names = (self.category, _ALIASES.get(self.category))
        return category in names or category.partition(".")[0] in names


_StoredDay = Annotated[date | None, BeforeValidator(lambda day: day or None)]  # once stored as ""


class ArxivPosition(Position):
    start: date
    """Where the next harvest starts."""
    covered: date
    """The last announcement day up to which no gap is known."""
    validators: dict[str, str] = Field(default_factory=dict)
    harvested: _StoredDay = None
    """The announcement day of the last whole harvest."""
    searched: _StoredDay = None
    """The day on which the query API filled a gap. It lags, so it is asked once more."""
    token: str = ""
    """Continues a harvest that was interrupted."""
    begun: _StoredDay = None
    """The day of that harvest in UTC, with which its token expires."""
    newest: str = ""
    """The highest id that a whole harvest has met."""


class _Fetch:
    def __init__(self, source: ArxivCategory, http: Http, stored: Stored, now: datetime) -> None:
        self.source, self.http = source, http
        self.today = now.astimezone(UTC).date()
        # It also times the daily harvest, which so avoids arXiv's overload after midnight in UTC.
        self.feed_day = now.astimezone(ZoneInfo("America/New_York")).date()
        start = self.today - FIRST_RUN
        self.position = ArxivPosition(start=start, covered=start - DAY)
        if stored:
            self.position = ArxivPosition.model_validate(stored)
        if max(self.position.covered, self.position.harvested or date.min) > self.today:
            start = min(self.position.start, start)  # the clock was ahead
            self.position = ArxivPosition(start=start, covered=start - DAY)
        self.last_read = self.position.covered if stored else None

    @property
    def has_gap(self) -> bool:
        return self.position.covered < self.feed_day

    def run(self) -> Iterator[Batch]:
        failures: list[SourceError] = []
        try:
            yield from self._read_feed()
        except UnknownCategory:
            raise
        except SourceError as error:
            failures.append(error)
        has_feed = not failures
        if self._should_harvest(has_feed):
            try:
                yield from self._harvest()
            except SourceError as error:
                failures.append(error)
            else:
                if failures:
                    yield self._warning("the papers came through OAI-PMH", failures)
                return
        yield from self._without_harvest(failures, has_feed)

    def _should_harvest(self, has_feed: bool) -> bool:
        position = self.position
        if self.http.patient:
            return self.has_gap or not has_feed or (position.harvested or date.min) < self.feed_day
        is_owed = position.searched or position.start < self.today - FIRST_RUN
        was_tried = position.begun == self.today and not position.token
        if not self.last_read:
            position.begun = self.today
            return False
        return not was_tried and bool(self.has_gap or is_owed)

    def _read_feed(self) -> Iterator[Batch]:
        url = f"{self.http.settings.arxiv_feed_url}/atom/{quote(self.source.category)}"
        try:
            listing, validators = fetch_feed(
                self.http, url, Service.ARXIV_FEED, self.position.validators
            )
        except BadReply as error:
            if b"Feed error for query" in error.reply.body:
                raise UnknownCategory(
                    f"arXiv has no category {self.source.category}. Correct it in the profile; "
                    "the names are at https://arxiv.org/category_taxonomy."
                ) from None
            raise
        if listing is None or not (listing.reading.truncated or listing.reading.size >= FEED_CAP):
            self.position.validators = validators
            if self.has_gap and self.position.covered >= self.feed_day - DAY:
                self.position.covered = self.feed_day
        yield self._announced(listing) if listing else self._batch([], [], [])
        if listing and listing.reading.truncated:
            raise broke_off(Service.ARXIV_FEED)

    def _announced(self, listing: feed.Feed) -> Batch:
        papers: list[Paper] = []
        updates: list[Paper] = []
        for paper in listing.reading.papers:
            if listing.is_revision(paper):
                updates.append(paper)
            elif self.source.cross_lists or listing.announced.get(paper.id) != "cross":
                papers.append(replace(paper, date=paper.date or self.feed_day))
        return self._batch(papers, updates, losses(self.source.label, listing.reading))

    def _harvest(self) -> Iterator[Batch]:
        position, first, newest = self.position, self.position.start, self.position.newest
        if not self.http.patient:
            first = max(first, position.covered - _LONGEST_FOR_A_PERSON)
        if position.begun != self.today:
            position.token, position.begun = "", self.today
        for page in oai.changed_since(self.http, self.source.category, first, position.token):
            papers, updates = self._harvested(page, first)
            newest = max([newest, *map(oai.serial, page.reading.papers)])
            if not page.reading.truncated:
                position.token = page.token
                if not page.token:
                    # A cache may have served yesterday's answer.
                    position.start = min(page.answered or self.today, self.today) - OVERLAP
                    position.harvested = position.covered = self.feed_day
                    position.newest, position.searched = newest, None
            yield self._batch(papers, updates, losses(self.source.label, page.reading))

    def _harvested(self, page: OaiPage, first: date) -> tuple[list[Paper], list[Paper]]:
        """The category's new papers, and its updates."""
        papers: list[Paper] = []
        updates: list[Paper] = []
        for paper in filter(self.source.includes, page.reading.papers):
            is_new = oai.is_new(paper, page.histories[paper.id], first, self.position.newest)
            (papers if is_new and self.source.wants(paper) else updates).append(paper)
        return as_listed(papers, self.last_read, self.today), updates

    def _without_harvest(self, failures: list[SourceError], has_feed: bool) -> Iterator[Batch]:
        """Fill any gap through the query API. `start` stays, so the next harvest covers it too."""
        had_gap, searched = self.has_gap, self.position.searched or self.feed_day
        if had_gap or searched < self.feed_day:
            try:
                yield from self._search(min(self.position.covered + DAY, searched - DAY))
                self.position.covered = self.feed_day
                self.position.searched = self.feed_day if had_gap else None
                yield self._batch([], [], [])
            except SourceError as error:
                failures = [*failures, error]
        if self.has_gap or not (has_feed or had_gap):
            since = min(self.position.covered + DAY, self.feed_day)
            raise SourceError(
                f"{self.source.label}: papers listed since {since} may be missing until a later "
                f"fetch catches up. {' '.join(map(str, failures))}",
                _shortest_wait(failures),
            )
        if failures and had_gap:
            yield self._warning(
                "the past days came through the query API, and papers that were held in "
                "moderation will follow with a harvest",
                failures,
            )
        elif failures:
            yield self._warning("the check for late papers is put off", failures)

    def _search(self, first: date) -> Iterator[Batch]:
        """The papers that were announced from that day on, and so were submitted days before."""
        first -= oai.USUAL_DELAY
        for papers in api.submitted(self.http, self.source.category, first, self.feed_day):
            yield self._batch(list(filter(self.source.wants, papers)), [], [])

    def _batch(self, papers: list[Paper], updates: list[Paper], lost: list[str]) -> Batch:
        return Batch(papers, self.position.model_copy(), lost, updates=updates)

    def _warning(self, text: str, causes: list[SourceError]) -> Batch:
        warning = f"{self.source.label}: {text}, since {' '.join(map(str, causes))}"
        return Batch([], self.position.model_copy(), warnings=[warning])


def _shortest_wait(failures: list[SourceError]) -> timedelta | None:
    """The shortest wait that the failures asked for, or `None` if one asked for none."""
    return min((error.retry_after or timedelta(0) for error in failures), default=None) or None
