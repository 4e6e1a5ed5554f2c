"""A subject of bioRxiv or medRxiv, through the API that they share."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from recommender.errors import SourceError
from recommender.formats.replies import biorxiv
from recommender.paper import Paper
from recommender.sources.http import Http, RateLimit
from recommender.sources.source import Batch, DateRange, Position, losses, windows
from recommender.text import fold

_OVERLAP = timedelta(days=2)


class PreprintSubject:
    private = False
    interval = timedelta(hours=4)

    def __init__(self, server: str, subject: str) -> None:
        self._server, self._subject = server.lower(), fold(subject)
        self.key = f"{self._server}:{self._subject}"
        self.label = f"{server} {self._subject}"

    def fetch(self, http: Http, position: Position, now: datetime) -> Iterator[Batch]:
        for window in windows(position, now, _OVERLAP):
            for page in self._pages(http, window):
                papers = [paper for paper in page.reading.papers if self._wants(paper)]
                old = page.revisions | {paper for paper in papers if paper.withdrawn}
                yield Batch(
                    [paper for paper in papers if paper not in old],
                    window.position(done=False),
                    losses(self.label, page.reading),
                    updates=[paper for paper in papers if paper in old],
                )
            yield Batch([], window.position(done=True))

    def _pages(self, http: Http, window: DateRange) -> Iterator[biorxiv.Page]:
        url = f"{http.settings.biorxiv_url}/details/{self._server}/{window.first}/{window.last}"
        params = {} if self._subject == "all" else {"category": self._subject.replace(" ", "_")}
        cursor, previous = 0, None
        while True:
            page = http.get(f"{url}/{cursor}", RateLimit.BIORXIV, params).read_json(biorxiv.page)
            # The size of a page has changed over the years, and `total` can overstate.
            size = len(page.reading.papers) + len(page.reading.skipped)
            if not size:
                return
            if page.reading == previous:
                raise SourceError(
                    f"{RateLimit.BIORXIV} sends the same page again. Try again later."
                )
            yield page
            cursor, previous = cursor + size, page.reading
            if page.total and cursor >= page.total:
                return

    def _wants(self, paper: Paper) -> bool:
        """In case the service ignores the subject. Some subjects go on in brackets."""
        subject = fold("".join(paper.categories).partition("(")[0])
        return self._subject == "all" or subject in (self._subject, "")
