"""Fetching a paper's page and first figure from arXiv, at the pace that arXiv asks for."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from recommender.errors import FormatError, SourceError
from recommender.formats.replies import arxiv_pages
from recommender.ingest.sources import record_outcome, source_row
from recommender.paper import Paper, StoredPaper
from recommender.sources.http import Request
from recommender.sources.reply import BadReply
from recommender.store import listings, pages, papers
from recommender.store.tables import PUBLIC, PageRow
from recommender.worker import Worker, WorkerDied
from recommender.workspace import Workspace

KEY, LABEL = "pages:arxiv", "arXiv's site"
PACE = timedelta(seconds=15)  # the Crawl-delay of arXiv's robots.txt
DEADLINE = timedelta(seconds=20)
ASK_AGAIN = timedelta(hours=3)  # a page may lag its announcement
AFTER_REFUSAL = timedelta(days=1)  # arXiv takes requests after a 403 for an attack
LARGEST = 8 * 2**20


def arxiv_id(paper: Paper) -> str:
    return next((name[6:] for name in paper.identifiers if name.startswith("arxiv:")), "")


class PageReader:
    """Fetches pages and images. Its timing is in the store, so the pace outlasts a restart."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._worker = Worker()  # the parsers' memory goes when it does

    def close(self) -> None:
        self._worker.end()

    def wait(self) -> timedelta:
        """How long it is until the next request may be made."""
        row, now = source_row(self._workspace, PUBLIC, KEY, LABEL), self._workspace.clock()
        wait = (row.retry_at or (row.succeeded_at + PACE if row.succeeded_at else now)) - now
        # A longer one is the work of a wrong clock.
        return wait if timedelta() < wait <= AFTER_REFUSAL else timedelta()

    def is_wanted(self, found: StoredPaper, is_image: bool) -> bool:
        """Whether the paper's page, or its image, is still to be fetched."""
        page = self._stored(found)
        if is_image:
            return bool(page.image_url)
        return page.is_missing and self._workspace.clock() - page.read_at >= ASK_AGAIN

    def read(self, found: StoredPaper, is_image: bool) -> bool:
        """Fetch and store the paper's page or image if it is wanted; whether it was."""
        if not self.is_wanted(found, is_image):
            return False
        page, references, failure = self._stored(found), tuple[str, ...](), None
        page.read_at = self._workspace.clock()
        try:
            if is_image:
                data, page.image_url = self._get(page.image_url), ""
                page.image = self._parse(arxiv_pages.thumbnail, data)
            else:
                references = self._read_page(found.paper, page)
        except (SourceError, FormatError) as error:
            failure = error
        with self._workspace.store.write() as db:
            row = listings.source_for(db, PUBLIC, KEY, LABEL)
            record_outcome(row, now := self._workspace.clock(), failure)
            if row.retry_at:  # one odd page is no reason to stay away
                is_odd = isinstance(failure, FormatError)
                row.retry_at = max(now + PACE, now if is_odd else row.retry_at)
            if work := papers.works(db, [page.paper]).get(page.paper):  # or its owner has left
                db.merge(page)
                if references:
                    pages.put_references(db, work, references)
        return True

    def _stored(self, found: StoredPaper) -> PageRow:
        with self._workspace.store.read() as db:
            page = pages.of_paper(db, found.key)
        return page or PageRow(paper=found.key, read_at=self._workspace.clock() - ASK_AGAIN)

    def _read_page(self, paper: Paper, row: PageRow) -> tuple[str, ...]:
        url = f"{self._workspace.settings.arxiv_html_url}/{arxiv_id(paper)}"
        if not (data := self._get(url)):
            return ()
        row.is_missing = False
        page: arxiv_pages.Page = self._parse(arxiv_pages.read, data, url)
        row.image_url, row.caption = page.image_url, page.caption
        row.may_share = page.is_creative_commons
        return page.references

    def _get(self, url: str) -> bytes:
        """The body at this address, in one try. It is empty for a 404, as one page in eight is."""
        request = Request(url, LABEL, {"Accept": "text/html, image/*"}, largest=LARGEST)
        try:
            return self._workspace.http.within(DEADLINE.total_seconds()).send_once(request).body
        except BadReply as error:
            if error.reply.status == 403:
                raise SourceError(f"{LABEL} refuses access for now.", AFTER_REFUSAL) from None
            if error.reply.status != 404:
                raise
            return b""

    def _parse(self, parser: Callable[..., Any], *arguments: object) -> Any:
        try:
            return self._worker.call(parser, *arguments, seconds=60)
        except (TimeoutError, WorkerDied):
            raise FormatError(f"A page or image from {LABEL} could not be read.") from None
