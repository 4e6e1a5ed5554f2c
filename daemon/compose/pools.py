"""The candidates of a message. They go by when the store first saw a listing.

Readers with equal windows share a pool, and the work on it.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta

from cachetools import LRUCache, cachedmethod

from daemon.cycle import Cycle
from daemon.embedding import embed, unembedded
from recommender.ingest.sources import SourceState
from recommender.paper import StoredPaper
from recommender.ranking.arrays import Mask
from recommender.recommend.pool import Pool, listed_in
from recommender.store.listings import Window
from recommender.store.papers import text_hash
from recommender.store.progress import Marks, Progress

MODEST = 1500
"""The most papers that a message waits to have embedded: about a minute and a half on two cores."""

Windows = tuple[Window, ...]


POOL_WEIGHT = 12
"""With its term counts and vectors, a pool takes the memory of about so many listings."""


class Pools:
    """Keeps the last few listings and pools, so readers of equal sources should come together."""

    def __init__(self, cycle: Cycle) -> None:
        self._cycle = cycle
        self._kept = LRUCache[object, object](
            4 * POOL_WEIGHT, lambda one: POOL_WEIGHT if isinstance(one, Pool) else 1
        )

    def listed(self, windows: Windows) -> list[StoredPaper]:
        return [found for window in windows for found in self._listed_in(window)]

    def forget(self) -> None:
        """Drop what is kept, after stored papers have changed."""
        self._kept.clear()

    def of(self, reader: int, papers: list[StoredPaper]) -> Pool:
        """A pool of these papers, which are all embedded first unless that would take long."""
        pool = Pool(self._cycle.workspace, reader, papers)
        if self._cycle.workspace.model:
            missing = unembedded(self._cycle, pool.papers)
            if len(missing) <= MODEST:
                embed(self._cycle, missing)
        return pool

    def for_digest(self, reader: int, whole: Windows, new: Windows) -> tuple[Pool, Mask]:
        """The pool of the `whole` windows, and its rows that are in the `new` ones."""
        pool = self._of_windows(reader, whole)
        if self._cycle.workspace.model and pool.embedded() is None:
            pool = self._without_backlog(reader, whole, new) or pool
        return pool, pool.mask_of_works(found.work for found in self.listed(new))

    @cachedmethod(lambda self: self._kept, key=lambda _, window: window)
    def _listed_in(self, window: Window) -> list[StoredPaper]:
        return listed_in(self._cycle.workspace, [window])

    @cachedmethod(lambda self: self._kept, key=lambda _, reader, whole: whole)
    def _of_windows(self, reader: int, whole: Windows) -> Pool:
        return self.of(reader, self.listed(whole))

    @cachedmethod(lambda self: self._kept, key=lambda _, reader, whole, new: (whole, new))
    def _without_backlog(self, reader: int, whole: Windows, new: Windows) -> Pool | None:
        """Embed the new papers, which matter most, and leave out older ones without a vector."""
        missing = unembedded(self._cycle, [f.paper for f in self.listed(new) if f.paper.text])
        if len(missing) > MODEST or not embed(self._cycle, missing):
            return None
        papers = self._of_windows(reader, whole).stored
        left = set(map(text_hash, unembedded(self._cycle, [found.paper for found in papers])))
        return self.of(reader, [found for found in papers if text_hash(found.paper) not in left])


PASSED_OVER = timedelta(days=7)
"""How long a paper that a digest had no room for stays a candidate."""
BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)


def mark_of(source: SourceState, marks: Marks, progress: Progress, now: datetime) -> datetime:
    """The moment after which what the source listed is new to the reader."""
    mark = marks.get(source.row.key)
    if mark is None or mark > now:  # the latter is the work of a wrong clock
        since = min(progress.served_at or progress.started_at, now)
        mark = BEGINNING if source.is_whole else _week_before(since)
    return max(mark, progress.lists.get(source.row.key, BEGINNING))


def new_since(
    sources: Iterable[SourceState], marks: Marks, progress: Progress, now: datetime
) -> Windows:
    """A window for each source that has listed something after the reader's mark."""
    marked = ((source, mark_of(source, marks, progress, now)) for source in sources)
    return _sorted(
        Window(source.row.id, seen_after=mark)
        for source, mark in marked
        if source.latest and source.latest > mark
    )


def with_passed_over(
    sources: Iterable[SourceState], marks: Marks, progress: Progress, now: datetime
) -> Windows:
    """The windows of what is new, and of the last week's papers that found no room."""

    def start(source: SourceState) -> datetime:
        mark = min(mark_of(source, marks, progress, now), _week_before(now))
        return max(mark, progress.lists.get(source.row.key, BEGINNING))

    return _sorted(Window(source.row.id, seen_after=start(source)) for source in sources)


def caught_up(sources: Iterable[SourceState], marks: Marks) -> Marks:
    """The marks once all that is listed now has been dealt with."""
    # A file keeps its mark while it is away. A service that left the profile is not owed its past.
    files = {key: mark for key, mark in marks.items() if key.startswith("file:")}
    return files | {s.row.key: s.latest or BEGINNING for s in sources}


def set_back(sources: Iterable[SourceState], marks: Marks, now: datetime) -> Marks:
    """Marks follow a clock that was set back, or what is listed meanwhile would never be new."""
    ahead = (s.row.key for s in sources if s.latest and marks.get(s.row.key, now) > now)
    return marks | dict.fromkeys(ahead, _week_before(now))


def _week_before(moment: datetime) -> datetime:
    """The midnight before a week ago, so that readers come to equal windows."""
    return datetime.combine((moment - PASSED_OVER).astimezone(UTC), time(), UTC)


def _sorted(windows: Iterable[Window]) -> Windows:
    return tuple(sorted(windows, key=lambda window: window.source))
