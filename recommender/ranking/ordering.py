"""Turns scores into a list in which every interest has room and nothing is said five times.

Two papers serve the same interest as far as they are near the same likes, so this needs no groups.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from recommender.ranking.arrays import Floats, Integers, Mask, best_first, unit_rows
from recommender.ranking.terms import TermTable, look_up

# `python -m benchmarks.quality.search` chose these.
ROOM = 7.0
"""After this many papers of one interest, its next one counts half."""
STEEPNESS = 5.0
"""How sharply an interest's papers lose as it fills its room."""
SAME_INTEREST = 0.3
"""The cosine between two papers' affinities from which they share their room entirely."""

PAGE = 15
"""The room is for a list of this length, and grows with a longer one."""
KEPT_PLACES = (8, 9)
"""The ninth and tenth places go to interests that have had none."""
REPEAT = 0.8
"""A paper with this TF-IDF cosine to one in the page above repeats it, and counts a tenth."""
CONTENDERS = 1000
ARRANGED = 100
"""Further down, nobody reads in order, and papers simply follow their scores."""


@dataclass(frozen=True, eq=False)
class Ordering:
    by_example: Floats
    """What each example adds to each candidate's raw score."""
    related: Floats
    """Examples by examples: how far what one adds also speaks for the other."""
    weights: Floats
    """By example: the factor for the room of its papers."""

    def first(
        self,
        count: int,
        allowed: Mask,
        wanted: Mask,
        terms: TermTable | None = None,
        page: int = PAGE,
    ) -> list[int]:
        """The wanted candidates with room for each interest, and then the rest by score.

        A shorter list is the beginning of a longer one. Repeats are looked for in `terms`.
        """
        raw = self.by_example.sum(axis=0)
        rows = best_first(raw, allowed & wanted)
        arranged = self._arranged(rows[:CONTENDERS], terms, page)
        picks = list(islice(arranged, min(count, max(ARRANGED, page))))
        if len(picks) < count:
            rest = np.concatenate([rows, best_first(raw, allowed & ~wanted)])
            picks += rest[~np.isin(rest, picks)][: count - len(picks)].tolist()
        return picks

    def _arranged(self, rows: Integers, terms: TermTable | None, page: int) -> Iterator[int]:
        parts = self.by_example[:, rows]
        merits = np.maximum(parts.sum(axis=0), 1e-9, dtype=float)
        affinities = unit_rows((self.related @ np.maximum(parts, 0)).T)
        room = ROOM / PAGE * np.where(self.weights > 0, self.weights, 1)[parts.argmax(axis=0)]
        shown, unserved = np.zeros(len(rows)), np.ones(len(rows), bool)
        picks: list[int] = []
        repeats = set()
        while len(picks) < len(rows):
            worth = merits / (1 + (shown / (room * max(page, len(picks)))) ** STEEPNESS)
            if len(picks) % 10 in KEPT_PLACES and unserved.any():
                worth[~unserved] = -1
            pick = int(worth.argmax())
            unserved[pick] = False
            if terms and pick not in repeats and _repeats(terms, int(rows[pick]), picks):
                repeats.add(pick)
                merits[pick] /= 10
                continue
            picks.append(int(rows[pick]))
            yield picks[-1]
            merits[pick] = -1
            shared = np.clip(affinities @ affinities[pick] / SAME_INTEREST, 0, 1)
            shown, unserved = shown + shared, unserved & (shared < 1)


def _repeats(terms: TermTable, row: int, picks: list[int]) -> bool:
    if not picks:
        return False
    keys, values = terms.row(row)
    above = list(map(terms.row, picks[-PAGE:]))
    places, shared = look_up(np.concatenate([keys for keys, _ in above]), keys)
    products = np.concatenate([values for _, values in above])[shared] * values[places[shared]]
    owners = np.repeat(np.arange(len(above)), [len(keys) for keys, _ in above])
    return bool(np.bincount(owners[shared], products).max(initial=0) >= REPEAT)
