"""What the model learns from: a reader's votes, each with its paper's features and a weight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import zip_longest
from typing import Self

import numpy as np

from recommender.ranking.arrays import Floats, Indices, Integers, Mask
from recommender.ranking.documents import Documents
from recommender.ranking.terms import TermTable
from recommender.vote import Origin, Rating, Vote

# `python -m benchmarks.quality.search` chose these.
HALF_LIFE = 3.0
"""In years before the newest like."""
NEWER_LIKES = 5
"""A like halves at most once for so many newer ones, so a few classics do not fade."""

IMPORT = 10
"""More library entries than this on one day were imported, and the day says nothing of them."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    documents: Documents
    votes: Sequence[Vote]
    weights: Floats
    """The reader's weight for each vote. A like with 0 is silenced, with the papers nearest it."""
    recency: Floats
    """From 1 for the newest like of an interest, and for any without a date, down towards 0."""

    @classmethod
    def of(cls, documents: Documents, votes: Sequence[Vote]) -> Self:
        return cls(documents, votes, np.ones(len(votes), np.float32), _recency(votes))

    def __len__(self) -> int:
        return len(self.votes)

    def take(self, indices: Indices) -> "TrainingSet":
        rows = np.asarray(indices, np.intp)
        votes = [self.votes[row] for row in rows.tolist()]
        return TrainingSet(self.documents.take(rows), votes, self.weights[rows], self.recency[rows])

    def weighted(self, weights: Floats) -> "TrainingSet":
        return replace(self, weights=np.asarray(weights, np.float32))

    @cached_property
    def liked(self) -> Mask:
        return np.array([vote.rating is Rating.LIKE for vote in self.votes], bool)

    @cached_property
    def sentences(self) -> Mask:
        return np.array([vote.origin is Origin.SENTENCE for vote in self.votes], bool)

    def essential(self, most: int) -> Integers:
        """At most `most` rows, ascending, that stand for a large library. Needs no vectors."""
        if len(self) <= most:
            return np.arange(len(self))
        # A fixed shuffle, so that no part of a sorted library is left out.
        shuffled = np.random.RandomState(0).permutation(len(self))
        direct = np.array([vote.is_direct for vote in self.votes])
        newest = shuffled[np.lexsort((-self.recency[shuffled], ~direct[shuffled]))]
        likes, dislikes = newest[self.liked[newest]], newest[~self.liked[newest]]
        named = _by_interest(self.votes, likes.tolist()).values()
        in_turn = [row for turn in zip_longest(*named) for row in turn if row is not None]
        wanted = [
            *np.flatnonzero(self.sentences),
            *in_turn[: max(2 * most // 5, len(named))],
            *dislikes[: most // 5],
        ]
        chosen = dict.fromkeys(map(int, wanted))
        covered = [row for row in chosen if self.liked[row]]
        unlike = _unlike(self.documents.terms, likes, covered, (most - len(chosen)) // 2)
        chosen |= dict.fromkeys([*unlike, *likes.tolist(), *dislikes.tolist()])
        return np.sort(np.array(list(chosen)[:most], np.intp))


def liked_on(votes: Sequence[Vote]) -> list[date | None]:
    """When each paper was voted on or added, or else published."""
    per_day = Counter(vote.added for vote in votes if not vote.is_direct)

    def day(vote: Vote) -> date | None:
        paper = vote.stored.paper
        published = paper.date or (date(min(paper.year, 9999), 7, 1) if paper.year else None)
        if not vote.is_direct and per_day[vote.added] > IMPORT:
            return published or vote.added
        return vote.added or published

    days = zip(map(day, votes), votes, strict=True)
    return [found and min(found, vote.stated_at.date()) for found, vote in days]


def _recency(votes: Sequence[Vote]) -> Floats:
    years = np.array([day.toordinal() / 365.25 if day else 0 for day in liked_on(votes)])
    dated = [row for row, vote in enumerate(votes) if years[row] and vote.rating is Rating.LIKE]
    recency = np.ones(len(votes), np.float32)
    for rows in _by_interest(votes, dated).values():
        when = years[rows]
        newer = len(when) - np.searchsorted(np.sort(when), when, side="right")
        recency[rows] = 0.5 ** np.minimum((when.max() - when) / HALF_LIFE, newer / NEWER_LIKES)
    return recency


def _by_interest(votes: Sequence[Vote], rows: list[int]) -> dict[str, list[int]]:
    by_name = defaultdict(list)
    for row in rows:
        by_name[votes[row].interest].append(row)
    return by_name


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
