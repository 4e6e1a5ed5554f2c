"""A journal by its ISSN, followed by the day on which Crossref registered each DOI."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from recommender.errors import SourceError
from recommender.formats.reading import Reading
from recommender.paper import Paper
from recommender.sources import crossref
from recommender.sources.dates import FIRST_RUN, ListedPosition, as_listed, date_ranges
from recommender.sources.http import Http
from recommender.sources.lookup import AbstractRetries, with_abstracts
from recommender.sources.rate_limits import Service
from recommender.sources.reply import BadReply
from recommender.sources.source import Batch, Stored, losses


class UnknownJournal(SourceError):
    """Crossref has no journal with this ISSN."""


class JournalPosition(ListedPosition, AbstractRetries):
    """The works that were listed, and those of them that still lack an abstract."""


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
        sweep, issns = position.start(today), crossref.issns_of(http, self._issn)
        for days in (*date_ranges(position.first, today), *sweep):
            filters = _created(days.first, days.last)
            if days in sweep and position.swept and position.swept < today:
                # The day of entry. By itself it would also select old works that were edited.
                filters += f",from-index-date:{position.swept - FIRST_RUN}"
            listing, failure = Reading(), None
            try:
                for page in self._pages(http, issns, filters):
                    listing.papers += page.papers
                    listing.skipped += page.skipped
            except SourceError as error:
                failure = error
            if failure and not listing.papers:
                raise failure
            papers = {paper.id: paper for paper in listing.papers}
            unlisted = position.unlisted(papers)
            filled = with_abstracts([papers[name] for name in unlisted], http, [Service.CROSSREF])
            position.first = position.first if failure else max(position.first, days.resume)
            done = (name for index, name in enumerate(unlisted) if index not in filled.pending)
            position.note_listed(done, days)
            position.note_unfilled(filled.papers, today)
            yield Batch(
                as_listed(filled.papers, position.swept, today),
                position,
                losses(self.label, listing),
                filled.warnings(self.label),
            )
            if failure:
                raise failure
        position.swept = today
        yield Batch([], position, updates=position.retry(http, today))

    def past(
        self, http: Http, stored: Stored, first: date, last: date, most: int
    ) -> Iterator[list[Paper]]:
        pages = self._pages(http, crossref.issns_of(http, self._issn), _created(first, last))
        return (page.papers for page in pages if page.papers)

    def _pages(self, http: Http, issns: list[str], filters: str) -> Iterator[Reading]:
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
            raise UnknownJournal(
                f"Crossref knows no journal with the ISSN {self._issn}. Check it, or try the "
                "journal's other ISSN (print and online have one each)."
            )


def _created(first: date, last: date) -> str:
    return f"from-created-date:{first},until-created-date:{last}"
