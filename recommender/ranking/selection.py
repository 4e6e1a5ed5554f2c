"""Picks the examples that stand for a library of thousands."""

from collections import defaultdict
from itertools import zip_longest

import numpy as np

from recommender.ranking.arrays import Integers
from recommender.ranking.table import TermTable
from recommender.ranking.taste import Taste

MOST_EXAMPLES = 500
"""The model learns from no more, which bounds its time and memory."""


def essential(taste: Taste, most: int) -> Integers:
    """At most `most` examples, ascending, with every interest among them. Needs no vectors."""
    count = len(taste.examples)
    if count <= most:
        return np.arange(count)
    # A fixed shuffle, so that no part of a sorted library is left out.
    shuffled = np.random.RandomState(0).permutation(count)
    ages = np.array([np.inf if e.age_days is None else e.age_days for e in taste.examples])
    newest = shuffled[np.lexsort((ages[shuffled], ~taste.voted[shuffled]))]
    likes, dislikes = shuffled[taste.liked[shuffled]], newest[~taste.liked[newest]]
    wanted = [
        *np.flatnonzero(taste.sentences),
        *_in_turn(taste, likes)[: max(most // 5, len({e.interest for e in taste.examples}))],
        *newest[taste.liked[newest]][: most // 5],
        *dislikes[: most // 5],
    ]
    chosen = dict.fromkeys(map(int, wanted))
    covered = [row for row in chosen if taste.liked[row]]
    unlike = _unlike(taste.documents.terms, likes, covered, (most - len(chosen)) // 2)
    chosen |= dict.fromkeys([*unlike, *likes.tolist(), *dislikes.tolist()])
    return np.sort(np.array(list(chosen)[:most], np.intp))


def _in_turn(taste: Taste, likes: Integers) -> list[int]:
    """A like of each named interest, then another of each, and so on."""
    by_name = defaultdict(list)
    for like in likes.tolist():
        by_name[taste.examples[like].interest].append(like)
    return [like for turn in zip_longest(*by_name.values()) for like in turn if like is not None]


def _unlike(table: TermTable, among: Integers, covered: list[int], count: int) -> list[int]:
    """Again and again, the like that is farthest from all chosen ones: a small interest's."""
    if not len(among):
        return []
    pool = table.take(among)
    nearest = table.take(covered).dot(pool).max(axis=0, initial=0) + (pool.lengths == 0)
    picks = []
    for _ in range(count):
        pick = int(nearest.argmin())
        nearest = np.maximum(nearest, pool.dot_row(pick))
        picks.append(int(among[pick]))
    return picks
