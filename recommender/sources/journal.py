"""A journal by its ISSN, followed by the day on which Crossref registered each DOI."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from recommender.errors import SourceError
from recommender.formats.reading import Reading
from recommender.formats.replies import catalogues
from recommender.sources.catalogues import ask_crossref
from recommender.sources.http import BadReply, Http, RateLimit
from recommender.sources.lookup import with_abstracts
from recommender.sources.source import Batch, DateRange, Position, losses, windows

_ROWS = 100
_OVERLAP = timedelta(days=3)


class Journal:
    private = False
    interval = timedelta(hours=4)

    def __init__(self, issn: str) -> None:
        self._issn = issn
        self.key = f"journal:{issn}"
        self.label = f"Journal {issn}"

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        seen = set(position.get("seen", ()))
        for window in windows(position, now, _OVERLAP):
            # All pages come before any lookup, since a cursor expires within minutes.
            listing = Reading()
            failure = None
            try:
                for page in self._pages(http, window):
                    listing.papers += page.papers
                    listing.skipped += page.skipped
            except SourceError as error:
                failure = error
            if failure and not listing.papers:
                raise failure
            unseen = [paper for paper in listing.papers if paper.id not in seen]
            filled = with_abstracts(unseen, http, skip=[RateLimit.CROSSREF])
            pending = {unseen[index].id for index in filled.pending}
            settled = {paper.id for paper in listing.papers} - pending
            place = {**window.position(done=not failure), "seen": sorted(settled)}
            warnings = [*losses(self.label, listing), *filled.warnings(self.label)]
            yield Batch(filled.papers, place, warnings)
            if failure:
                raise failure

    def _pages(self, http: Http, window: DateRange) -> Iterator[Reading]:
        days = f"from-created-date:{window.first},until-created-date:{window.last}"
        cursor, received, previous = "*", 0, None
        while True:
            page, cursor, total = self._page(http, days, cursor)
            size = len(page.papers) + len(page.skipped)
            # A cursor may stay the same from page to page, so only the content shows a loop.
            if page.papers and page == previous:
                raise SourceError("Crossref sends the same page again. Try again later.")
            yield page
            received, previous = received + size, page
            if not size or not cursor or received >= total:
                return

    def _page(self, http: Http, days: str, cursor: str) -> tuple[Reading, str, int]:
        def read(document: Any) -> tuple[Reading, str, int]:
            page, message = catalogues.read_crossref(document), document["message"]
            return page, message.get("next-cursor", ""), int(message["total-results"])

        params = {"filter": days, "rows": _ROWS, "cursor": cursor}
        try:
            return ask_crossref(http, f"/journals/{self._issn}/works", params).read_json(read)
        except BadReply as error:
            if error.reply.status == 404 and cursor == "*":
                raise SourceError(
                    f"Crossref knows no journal with the ISSN {self._issn}. Check it, or try the "
                    "journal's other ISSN (print and online have one each)."
                ) from None
            raise
