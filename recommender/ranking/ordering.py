"""Turns scores into a list in which every interest has room and nothing is said five times."""

import numpy as np

from recommender.ranking.arrays import Floats, Integers, Mask, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.groups import Groups

ROOM = 6.0
"""After this many papers of one interest, its next one counts half."""
KEPT_PLACES = (8, 9)
APART = 0.7
"""The ninth and tenth places go to interests that have had none, if they stand this far apart."""
SERVED = 15
"""A shortlist is shared among interests as a list of this length would be."""
ARRANGED = 100
"""Further down, nobody reads in order, and papers simply follow their scores."""
ALIKE_IN_MEANING = (0.96, 0.99)
ALIKE_IN_WORDS = (0.65, 0.85)
"""The cosines at which a paper begins to repeat another, and at which it does so fully."""
REPEAT = 0.85
"""What a full repeat loses."""


def arrange(
    merits: Floats,
    group_of: Integers,
    groups: Groups,
    candidates: Documents,
    tiers: list[Mask],
    count: int,
) -> list[int]:
    """The first `count` papers. A tier is used up before the next, and a shorter list is the
    beginning of a longer one.
    """
    picks: list[int] = []
    shown, unserved = np.zeros(len(groups.overlap)), groups.apart >= APART
    left = merits.astype(np.float64)
    for tier in tiers:
        waiting = tier.copy()
        for _ in range(min(min(count, ARRANGED) - len(picks), int(tier.sum()))):
            owed = waiting & unserved[group_of]
            among = owed if len(picks) % 10 in KEPT_PLACES and owed.any() else waiting
            pick = int(np.where(among, left * _welcome(shown)[group_of], -1).argmax())
            unserved[group_of[pick]] = False
            picks.append(pick)
            waiting[pick] = False
            shown += groups.overlap[:, group_of[pick]]
            left *= 1 - REPEAT * _repeats(candidates, pick)
        if count > ARRANGED:
            picks += best_first(merits, waiting)[: count - len(picks)].tolist()
    return picks


def share_out(
    merits: Floats, group_of: Integers, overlap: Floats, allowed: Mask, count: int
) -> Integers:
    """The `count` papers with the best chance of a place in that list."""
    order = best_first(merits, allowed)
    groups, ahead = group_of[order], np.zeros(len(order))
    for group in np.unique(groups):
        own = groups == group
        ahead[own] = (np.cumsum(overlap[group, groups]) - 1)[own]
    welcome = _welcome(ahead * SERVED / max(count, 1))
    return order[best_first(merits[order] * welcome)[:count]]


def _welcome(shown: Floats) -> Floats:
    welcome: Floats = 1 / (1 + (shown / ROOM) ** 3)
    return welcome


def _repeats(candidates: Documents, pick: int) -> Floats:
    repeats = np.interp(candidates.terms.dot_row(pick), ALIKE_IN_WORDS, (0, 1))
    if candidates.vectors is not None:
        cosines = candidates.vectors @ candidates.vectors[pick]
        repeats = np.maximum(repeats, np.interp(cosines, ALIKE_IN_MEANING, (0, 1)))
    return repeats
