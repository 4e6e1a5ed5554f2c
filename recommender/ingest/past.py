"""Older papers from the sources, which tell a young store what is usual in their fields.

They are listed under a key that no profile follows, so they enter the background and no list.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from recommender.errors import SourceError
from recommender.ingest.refresh import fetch_if_due
from recommender.sources import Batch, Http
from recommender.sources.dates import DAY, FIRST_RUN
from recommender.sources.source import HasPast, Position, Stored
from recommender.store import caches, listings
from recommender.store.pruning import PAST
from recommender.store.tables import PUBLIC
from recommender.workspace import Workspace

ENOUGH = 1000
"""How many papers the background needs. A larger one ranks no better."""
SPAN = timedelta(days=730)
MOST_TRIES = 5


def fill_background(
    workspace: Workspace, http: Http, sources: Sequence[object], others: int = 0
) -> None:
    """Ask each source once for its share, while the store has too few papers.

    `others` counts the sources that another call asks. A failure is no reader's loss, and not told.
    """
    able = {one.key: one for one in sources if isinstance(one, HasPast) and not one.private}
    with workspace.store.read() as db:
        if workspace.settings.offline or not able or caches.count_public(db, ENOUGH) >= ENOUGH:
            return
        rows = {row.key: row for row in listings.sources_of(db, PUBLIC)}
    http = http.within(60 if http.patient else 20)
    for key, source in able.items():
        present, past = rows.get(key), rows.get(PAST + key)
        is_over = past and (past.succeeded_at or past.failures >= MOST_TRIES)
        if present and present.succeeded_at and not (present.error or is_over):
            share = _Past(source, present.position, ENOUGH // (len(able) + others) + 1)
            fetch_if_due(workspace, http, share, PUBLIC, insist=False)


@dataclass
class _Past:
    """A source's last two years, as a source of their own."""

    source: HasPast
    present: Stored
    """The position of the source itself."""
    most: int
    private = False
    interval = SPAN

    def __post_init__(self) -> None:
        self.key, self.host = PAST + self.source.key, self.source.host
        self.label = f"older papers of {self.source.label}"

    def fetch(self, http: Http, stored: Stored, now: datetime) -> Iterator[Batch]:
        last, left = now.astimezone(UTC).date() - FIRST_RUN - DAY, self.most
        pages = self.source.past(http, self.present, last - SPAN, last, self.most)
        papers = next(pages, [])
        with suppress(SourceError):  # a part will do, and is not asked for again
            while papers:
                yield Batch(papers[:left], Position())
                left -= len(papers)
                papers = next(pages, []) if left > 0 else []
