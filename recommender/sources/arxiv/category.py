"""One arXiv category, without gaps.

The feed is quick but has no history. So only an OAI-PMH harvest moves the position for good:
one runs every day, and at once whenever the feed may have left something out.
"""

from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta
from urllib.parse import quote
from zoneinfo import ZoneInfo

from recommender.errors import SourceError
from recommender.formats import feed
from recommender.formats.replies.arxiv import OaiPage
from recommender.paper import Paper
from recommender.sources.arxiv import api, oai
from recommender.sources.feed import fetch_feed
from recommender.sources.http import BadReply, Http, RateLimit
from recommender.sources.source import FIRST_RUN, Batch, Position, broke_off, losses

FEED_CAP = 2000  # a feed is cut there without a sign, and loses new papers first
OVERLAP = timedelta(days=2)  # OAI-PMH has delivered papers a day late
_DAY = timedelta(days=1)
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
    interval = timedelta(hours=1)

    def __init__(self, category: str, cross_lists: bool = True) -> None:
        self.category = category
        self.cross_lists = cross_lists
        self.key = f"arxiv:{category}" + ("" if cross_lists else ":primary")
        self.label = f"arXiv {category}" + ("" if cross_lists else " without cross-lists")

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        return _Fetch(self, http, position, now).run()

    def wants(self, paper: Paper) -> bool:
        if self.cross_lists or not paper.categories:
            return True
        primary = paper.categories[0]
        return _ALIASES.get(self.category, self.category) in (primary, primary.partition(".")[0])


@dataclass(slots=True)
class _Place:
    """The position. Days are ISO dates, which compare as text."""

    start: str
    """Where the next harvest starts."""
    covered: str
    """The last announcement day up to which no gap is known."""
    validators: dict[str, str]
    harvested: str = ""
    """The day on which the last whole harvest began."""
    begun: str = ""
    """The same, for the harvest that `token` continues."""
    token: str = ""
    newest: str = ""


class _Fetch:
    def __init__(
        self, source: ArxivCategory, http: Http, position: Position, now: datetime
    ) -> None:
        self.source, self.http = source, http
        self.today = now.astimezone(UTC).date()
        self.feed_day = now.astimezone(ZoneInfo("America/New_York")).date()
        start = self.today - FIRST_RUN
        self.place = _Place(**position) if position else _Place(str(start), str(start - _DAY), {})
        if self.place.harvested > str(self.today):  # the clock was set back
            self.place = _Place(min(self.place.start, str(start)), str(start - _DAY), {})

    @property
    def has_gap(self) -> bool:
        return self.place.covered < str(self.feed_day)

    def run(self) -> Iterator[Batch]:
        feed_error = None
        try:
            yield from self._read_feed()
        except UnknownCategory:
            raise
        except SourceError as error:
            feed_error = error
        if not (feed_error or self.has_gap or self.place.harvested < str(self.today)):
            return
        try:
            yield from self._harvest()
        except SourceError as error:
            yield from self._without_harvest(error, feed_error)
        else:
            if feed_error:
                yield self._warning(f"the papers came through OAI-PMH, since {feed_error}")

    def _read_feed(self) -> Iterator[Batch]:
        url = f"{self.http.settings.arxiv_feed_url}/atom/{quote(self.source.category)}"
        try:
            listing, validators = fetch_feed(
                self.http, url, RateLimit.ARXIV_FEED, self.place.validators
            )
        except BadReply as error:
            if b"Feed error for query" in error.reply.body:
                raise UnknownCategory(
                    f"arXiv has no category {self.source.category}. Correct it in the profile; "
                    "the names are at https://arxiv.org/category_taxonomy."
                ) from None
            raise
        if listing is None or not (listing.reading.truncated or listing.size >= FEED_CAP):
            self.place.validators = validators
            if self.has_gap and self.place.covered >= str(self.feed_day - _DAY):
                self.place.covered = str(self.feed_day)
        yield self._announced(listing) if listing else self._batch([], [], [])
        if listing and listing.reading.truncated:
            raise broke_off(RateLimit.ARXIV_FEED)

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
        place, newest = self.place, self.place.newest
        first = date.fromisoformat(place.start)
        if not place.token or place.begun != str(self.today):
            place.token, place.begun = "", str(self.today)
        for page in oai.changed_since(self.http, self.source.category, first, place.token):
            batch = self._harvested(page, first)
            newest = max([newest, *map(oai.serial, page.reading.papers)])
            if not page.reading.truncated:
                place.token = page.token
                if not page.token:
                    # A cache may have served yesterday's answer.
                    answered = min(page.answered or self.today, self.today)
                    place.start, place.harvested = str(answered - OVERLAP), place.begun
                    place.covered, place.newest = str(self.feed_day), newest
            yield replace(batch, position=asdict(place))

    def _harvested(self, page: OaiPage, first: date) -> Batch:
        papers: list[Paper] = []
        updates: list[Paper] = []
        for paper in page.reading.papers:
            is_new = oai.is_new(paper, page.histories[paper.id], first, self.place.newest)
            is_wanted = is_new and not paper.withdrawn and self.source.wants(paper)
            (papers if is_wanted else updates).append(paper)
        return self._batch(papers, updates, losses(self.source.label, page.reading))

    def _without_harvest(
        self, error: SourceError, feed_error: SourceError | None
    ) -> Iterator[Batch]:
        """`start` stays, so the next harvest makes up for whatever is missed here."""
        if self.has_gap and not self.place.harvested and (yield from self._search()):
            yield self._warning(
                "the past days came through the query API, and papers that were held in "
                f"moderation will follow later, since {error}"
            )
        elif self.has_gap or feed_error:
            since = min(date.fromisoformat(self.place.covered) + _DAY, self.feed_day)
            causes = " ".join(str(cause) for cause in (feed_error, error) if cause)
            raise SourceError(
                f"{self.source.label}: papers listed since {since} may be missing until a later "
                f"fetch catches up. {causes}",
                error.retry_after,
            )
        else:
            yield self._warning(f"the check for late papers is put off, since {error}")

    def _search(self) -> Generator[Batch, None, bool]:
        first = date.fromisoformat(self.place.covered)
        try:
            for papers in api.submitted(self.http, self.source.category, first, self.today):
                wanted = [p for p in papers if self.source.wants(p) and not p.withdrawn]
                yield self._batch(wanted, [], [])
        except SourceError:
            return False
        self.place.covered = str(self.feed_day)
        return True

    def _batch(self, papers: list[Paper], updates: list[Paper], warnings: list[str]) -> Batch:
        return Batch(papers, asdict(self.place), warnings, updates=updates)

    def _warning(self, text: str) -> Batch:
        return self._batch([], [], [f"{self.source.label}: {text}"])
