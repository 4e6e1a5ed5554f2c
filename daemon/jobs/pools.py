"""The candidates of one cycle. Readers with equal windows share a pool, and the work on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from daemon.jobs.embed import embed, unembedded
from daemon.jobs.round import Round
from recommender.ranking.arrays import Mask
from recommender.store.listings import Window
from recommender.store.rows import StoredPaper, text_hash
from recommender.usecases.recommending.pool import Pool, listed_in

MODEST = 1500
"""The most papers that a message waits to have embedded: about a minute and a half on two cores."""

Windows = tuple[Window, ...]
K = TypeVar("K")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Offer:
    pool: Pool
    new: Mask
    """The rows that are new since the reader's marks. The rest were passed over before."""


class Pools:
    """It keeps only the last few, so readers of the same sources should follow one another."""

    def __init__(self, round: Round) -> None:
        self._round = round
        self._listed: dict[Window, list[StoredPaper]] = {}
        self._pools: dict[Windows, Pool] = {}
        self._offers: dict[tuple[Windows, Windows], Offer] = {}

    def listed(self, windows: Windows) -> list[StoredPaper]:
        def load(window: Window) -> list[StoredPaper]:
            return _kept(
                self._listed, window, 24, lambda: listed_in(self._round.workspace, [window])
            )

        return [found for window in windows for found in load(window)]

    def forget(self) -> None:
        """After stored papers have changed."""
        for cache in (self._listed, self._pools, self._offers):
            cache.clear()

    def offer(self, reader: int, whole: Windows, new: Windows) -> Offer:
        return _kept(self._offers, (whole, new), 4, lambda: self._offer(reader, whole, new))

    def of(self, reader: int, papers: list[StoredPaper]) -> Pool:
        """With the vectors of all its papers, unless that would take long."""
        pool = Pool(self._round.workspace, reader, papers)
        if self._round.workspace.model:
            missing = unembedded(self._round, pool.papers)
            if len(missing) <= MODEST:
                embed(self._round, missing)
        return pool

    def _offer(self, reader: int, whole: Windows, new: Windows) -> Offer:
        pool = _kept(self._pools, whole, 2, lambda: self.of(reader, self.listed(whole)))
        works = {found.work for found in self.listed(new)}
        if self._round.workspace.model and pool.embedded is None:
            pool = self._without_backlog(reader, pool, works)
        return Offer(pool, pool.mask_of_works(works))

    def _without_backlog(self, reader: int, pool: Pool, works: set[int]) -> Pool:
        """Scoring every new paper matters more than a second look at those a shortlist left out."""
        new = unembedded(self._round, [found.paper for found in pool.stored if found.work in works])
        if len(new) > MODEST or not embed(self._round, new):
            return pool
        left = set(map(text_hash, unembedded(self._round, pool.papers)))
        return self.of(reader, [one for one in pool.stored if text_hash(one.paper) not in left])


def _kept(cache: dict[K, T], key: K, most: int, make: Callable[[], T]) -> T:
    """The entry that was used longest ago makes room."""
    cache[key] = cache.pop(key) if key in cache else make()
    if len(cache) > most:
        del cache[next(iter(cache))]
    return cache[key]
