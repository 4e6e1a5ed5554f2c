"""Turns scores into a list in which every interest has room and nothing is said five times."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from recommender.interest import OLD
from recommender.ranking.arrays import (
    Floats,
    Integers,
    Mask,
    best_first,
    cells_of,
    unit_rows,
    values_at,
)

# `python -m benchmarks.quality.search` tries other values of these.
ROOM = 7.0
"""After this many papers of one interest, its next one counts half."""
STEEPNESS = 5.0
"""How sharply an interest's papers lose as it fills its room."""
RELATED = (0.1, 0.5)
"""The cosines between two papers' shares at which they begin to use one room, and do so fully."""

LEAST = 0.25
"""What a paper counts however full its interest's room is."""
PAGE = 15
"""The room is for a list of this length."""
KEPT_PLACES = (8, 9)
"""The ninth and tenth places go to interests that have had none, old projects apart."""
REPEAT = 0.8
"""A paper with this TF-IDF cosine to one in the page above repeats it, and goes to the end."""
WATCHED = 50
"""Further down, nobody reads in order, so no room is made and no repeat is looked for."""


@dataclass(frozen=True, eq=False)
class Places:
    """Each array is by candidate."""

    raw: Floats
    shares: Floats
    """What each interest adds to the raw score."""
    interests: Integers
    weights: Floats
    page: int = PAGE

    def first(
        self, count: int, allowed: Mask, wanted: Mask, tfidf: csr_array | None = None
    ) -> list[int]:
        """The wanted candidates with room for each interest, and then the rest by score.

        A shorter list is the beginning of a longer one. Repeats are looked for in `tfidf`.
        """
        queue = self._queue(best_first(self.raw, allowed & wanted))
        picks = list(islice(self._arranged(queue, tfidf), count))
        if len(picks) < count:
            picks += best_first(self.raw, allowed & ~wanted)[: count - len(picks)].tolist()
        return picks

    def _queue(self, rows: Integers) -> list[int]:
        """A weight divides a paper's place in the list that equal weights would give."""
        rows = self._with_room(rows)
        return list(rows[best_first(-np.arange(1, len(rows) + 1) / self.weights[rows])].tolist())

    def _with_room(self, rows: Integers) -> Integers:
        """Related interests share their room, or a subject would gain by falling into several."""
        shares, interests = unit_rows(np.maximum(self.shares[rows], 0)), self.interests[rows]
        waiting, shown, picks = self.raw[rows], np.zeros(len(rows)), list[int]()
        worth, room = waiting, ROOM * self.page / PAGE
        for place in range(min(len(rows), max(self.page, WATCHED))):
            is_kept = place in KEPT_PLACES and ((shown < 1) & (waiting > 0)).any()
            picks.append(pick := int((worth * (shown < 1) if is_kept else worth).argmax()))
            related = np.interp(shares @ shares[pick], RELATED, (0, 1))
            shown += np.maximum(related, interests == interests[pick])
            waiting[pick] = -1
            worth = waiting * np.maximum(1 / (1 + (shown / room) ** STEEPNESS), LEAST)
        return rows[[*picks, *best_first(worth, waiting >= 0)]]

    def _arranged(self, queue: list[int], tfidf: csr_array | None) -> Iterator[int]:
        picks: list[int] = []
        repeats = []
        while queue and len(picks) < WATCHED:
            place = 0
            if len(picks) in KEPT_PLACES:
                unserved = ~np.isin(self.interests[queue], self.interests[picks])
                place = int((unserved & (self.weights[queue] > OLD)).argmax())
            row = queue.pop(place)
            if tfidf is not None and _repeats(tfidf, row, picks[-PAGE:]):
                repeats.append(row)
            else:
                picks.append(row)
                yield row
        yield from queue + repeats


def _repeats(tfidf: csr_array, row: int, above: list[int]) -> bool:
    if not above:
        return False
    columns, values = zip(*(cells_of(tfidf, one) for one in above), strict=True)
    products = np.concatenate(values) * values_at(*cells_of(tfidf, row), np.concatenate(columns))
    owners = np.repeat(np.arange(len(above)), list(map(len, columns)))
    return bool(np.bincount(owners, products).max(initial=0) >= REPEAT)
