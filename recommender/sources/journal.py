"""A journal by its ISSN, followed by the day on which Crossref registered each DOI."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from pydantic import Field

from recommender.errors import SourceError
from recommender.formats.reading import Reading
from recommender.sources import crossref
from recommender.sources.http import BadReply, Http, RateLimit
from recommender.sources.lookup import AbstractRetries, with_abstracts
from recommender.sources.source import Batch, DatedPosition, DateRange, Stored, date_ranges, losses

_OVERLAP = timedelta(days=3)


class JournalPosition(DatedPosition, AbstractRetries):
    seen: list[str] = Field(default_factory=list)
    """The works that were listed, among the days that are asked for again."""


class Journal:
    private = False
    host = "Crossref"
    interval = timedelta(hours=4)

    def __init__(self, issn: str) -> None:
        self._issn = issn
        self.key = f"journal:{issn}"
        self.label = f"Journal {issn}"

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        position, today = JournalPosition.model_validate(stored), now.astimezone(UTC).date()
        seen, issns = set(position.seen), crossref.issns_of(http, self._issn)
        for days in date_ranges(position.first, now, _OVERLAP):
            listing, failure = Reading(), None
            try:
                for page in self._pages(http, issns, days):
                    listing.papers += page.papers
                    listing.skipped += page.skipped
            except SourceError as error:
                failure = error
            if failure and not listing.papers:
                raise failure
            papers = {paper.id: paper for paper in listing.papers}
            unseen = [paper for name, paper in papers.items() if name not in seen]
            filled = with_abstracts(unseen, http, skip=[RateLimit.CROSSREF])
            position.first = days.first if failure else days.resume
            position.seen = sorted(papers.keys() - {unseen[index].id for index in filled.pending})
            position.note_unfilled(filled.papers, today)
            yield Batch(
                filled.papers,
                position.model_copy(deep=True),
                losses(self.label, listing),
                filled.warnings(self.label),
            )
            if failure:
                raise failure
        yield Batch([], position, updates=position.retry(http, today))

    def _pages(self, http: Http, issns: list[str], days: DateRange) -> Iterator[Reading]:
        filters = f"from-created-date:{days.first},until-created-date:{days.last}"
        is_known = False
        for issn in issns:
            has_begun = False
            try:
                for page in crossref.pages(http, f"/journals/{issn}/works", filters):
                    is_known = has_begun = True
                    yield page
            except BadReply as error:
                if has_begun or error.reply.status != 404:
                    raise
        if not is_known:
            raise SourceError(
                f"Crossref knows no journal with the ISSN {self._issn}. Check it, or try the "
                "journal's other ISSN (print and online have one each)."
            )
