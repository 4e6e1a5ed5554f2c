"""The candidates of a message. They go by when the store first saw a listing.

Readers with equal windows share a pool, and the work on it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from cachetools import LRUCache, cachedmethod

from daemon.cycle import Cycle
from daemon.embedding import embed, unembedded
from daemon.sources import Followed
from recommender.paper import StoredPaper
from recommender.ranking.arrays import Mask
from recommender.recommend.pool import Pool, listed_in
from recommender.store.listings import Window
from recommender.store.papers import text_hash
from recommender.store.progress import Marks, Progress

MODEST = 1500
"""The most papers that a message waits to have embedded: about a minute and a half on two cores."""

Windows = tuple[Window, ...]


@dataclass(frozen=True, slots=True)
class DigestPool:
    pool: Pool
    new: Mask
    """The rows that are new since the reader's marks. The rest were passed over before."""


class Pools:
    """It keeps only the last few, so readers of the same sources should follow one another."""

    def __init__(self, cycle: Cycle) -> None:
        self._cycle = cycle
        self._listed = LRUCache[object, list[StoredPaper]](24)
        self._pools = LRUCache[Windows, Pool](2)
        self._digest_pools = LRUCache[object, DigestPool](4)

    def listed(self, windows: Windows) -> list[StoredPaper]:
        return [found for window in windows for found in self._listed_in(window)]

    def forget(self) -> None:
        """After stored papers have changed."""
        for cache in (self._listed, self._pools, self._digest_pools):
            cache.clear()

    def of(self, reader: int, papers: list[StoredPaper]) -> Pool:
        """With the vectors of all its papers, unless that would take long."""
        pool = Pool(self._cycle.workspace, reader, papers)
        if self._cycle.workspace.model:
            missing = unembedded(self._cycle, pool.papers)
            if len(missing) <= MODEST:
                embed(self._cycle, missing)
        return pool

    @cachedmethod(lambda self: self._digest_pools, key=lambda _, reader, *windows: windows)
    def for_digest(self, reader: int, whole: Windows, new: Windows) -> DigestPool:
        if whole not in self._pools:
            self._pools[whole] = self.of(reader, self.listed(whole))
        pool = self._pools[whole]
        works = {found.work for found in self.listed(new)}
        if self._cycle.workspace.model and pool.embedded() is None:
            pool = self._without_backlog(reader, pool, works)
        return DigestPool(pool, pool.mask_of_works(works))

    @cachedmethod(lambda self: self._listed)
    def _listed_in(self, window: Window) -> list[StoredPaper]:
        return listed_in(self._cycle.workspace, [window])

    def _without_backlog(self, reader: int, pool: Pool, works: set[int]) -> Pool:
        """Scoring every new paper matters more than a second look at those a shortlist left out."""
        new = unembedded(self._cycle, [found.paper for found in pool.stored if found.work in works])
        if len(new) > MODEST or not embed(self._cycle, new):
            return pool
        left = set(map(text_hash, unembedded(self._cycle, pool.papers)))
        return self.of(reader, [one for one in pool.stored if text_hash(one.paper) not in left])


PASSED_OVER = timedelta(days=7)
"""How long a paper that a digest had no room for stays a candidate."""
BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)


def mark_of(source: Followed, marks: Marks, progress: Progress, now: datetime) -> datetime:
    """What the source listed after this is new to the reader."""
    mark = marks.get(source.state.key)
    if mark is None or mark > now:  # the latter is the work of a wrong clock
        since = min(progress.served_at or progress.started_at, now)
        mark = BEGINNING if source.is_whole else _week_before(since)
    return max(mark, progress.lists.get(source.state.key, BEGINNING))


def new_since(
    sources: Iterable[Followed], marks: Marks, progress: Progress, now: datetime
) -> Windows:
    """No window, if nothing is new."""
    marked = ((source.state, mark_of(source, marks, progress, now)) for source in sources)
    return _sorted(
        Window(state.id, seen_after=mark)
        for state, mark in marked
        if state.latest and state.latest > mark
    )


def with_passed_over(
    sources: Iterable[Followed], marks: Marks, progress: Progress, now: datetime
) -> Windows:
    def start(source: Followed) -> datetime:
        mark = min(mark_of(source, marks, progress, now), _week_before(now))
        return max(mark, progress.lists.get(source.state.key, BEGINNING))

    return _sorted(Window(source.state.id, seen_after=start(source)) for source in sources)


def caught_up(sources: Iterable[Followed], marks: Marks) -> Marks:
    """A file may be away for a while. A service that left the profile is not owed its past."""
    files = {key: mark for key, mark in marks.items() if key.startswith("file:")}
    return files | {s.state.key: s.state.latest or BEGINNING for s in sources}


def _week_before(moment: datetime) -> datetime:
    """From midnight, so that readers come to equal windows."""
    return datetime.combine((moment - PASSED_OVER).astimezone(UTC), time(), UTC)


def _sorted(windows: Iterable[Window]) -> Windows:
    return tuple(sorted(windows, key=lambda window: window.source))
