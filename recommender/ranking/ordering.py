"""Turns scores into a list in which every interest has room and nothing is said five times.

Two papers serve the same interest as far as they are near the same likes, so this needs no groups.
"""

import numpy as np

from recommender.ranking.arrays import Floats, Integers, unit_rows
from recommender.ranking.terms import TermTable, look_up

# `python -m benchmarks.quality.search` chose these.
ROOM = 7.0
"""After this many papers of one interest, its next one counts half."""
STEEPNESS = 5.0
"""How sharply an interest's papers lose as it fills its room."""
SAME_INTEREST = 0.5
"""The cosine between two papers' affinities from which they share their room entirely."""

KEPT_PLACES = (8, 9)
"""The ninth and tenth places go to interests that have had none."""
REPEAT = 0.8
"""A paper with this TF-IDF cosine to one above it repeats that one, and counts a tenth."""
NOTICED = 15
"""How many places above a paper are searched for one that it repeats."""
CONTENDERS = 1000
ARRANGED = 100
"""Further down, nobody reads in order, and papers simply follow their scores."""


def arrange(
    rows: Integers,
    raw: Floats,
    affinities: Floats,
    room: Floats,
    terms: TermTable | None,
    count: int,
) -> list[int]:
    """The first `count` of these rows. A shorter list is the beginning of a longer one.

    Each row has a raw score, its affinities with the likes, and a factor for its interest's room.
    Repeats are looked for in `terms`, if it is given.
    """
    directions, merits = unit_rows(affinities), np.maximum(raw, 1e-9, dtype=float)
    shown, unserved = np.zeros(len(rows)), np.ones(len(rows), bool)
    picks: list[int] = []
    repeats = set()
    while len(picks) < min(count, len(rows)):
        worth = merits / (1 + (shown / (ROOM * room)) ** STEEPNESS)
        if len(picks) % 10 in KEPT_PLACES and unserved.any():
            worth[~unserved] = -1
        pick = int(worth.argmax())
        unserved[pick] = False
        if terms and pick not in repeats and _repeats(terms, int(rows[pick]), picks):
            repeats.add(pick)
            merits[pick] /= 10
            continue
        picks.append(int(rows[pick]))
        merits[pick] = -1
        shared = np.clip(directions @ directions[pick] / SAME_INTEREST, 0, 1)
        shown, unserved = shown + shared, unserved & (shared < 1)
    return picks


def _repeats(terms: TermTable, row: int, picks: list[int]) -> bool:
    if not picks:
        return False
    keys, values = terms.row(row)
    above = list(map(terms.row, picks[-NOTICED:]))
    places, shared = look_up(np.concatenate([keys for keys, _ in above]), keys)
    products = np.concatenate([values for _, values in above])[shared] * values[places[shared]]
    owners = np.repeat(np.arange(len(above)), [len(keys) for keys, _ in above])
    return bool(np.bincount(owners[shared], products).max(initial=0) >= REPEAT)
