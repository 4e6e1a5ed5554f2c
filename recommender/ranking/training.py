"""What the model learns from: a reader's votes, each with its paper's features and its interest."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import zip_longest
from typing import Self

import numpy as np

from recommender.interest import NamedInterest, like_key
from recommender.ranking.arrays import Floats, Indices, Integers, Mask
from recommender.ranking.documents import Documents
from recommender.vote import Origin, Rating, Vote

# `python -m benchmarks.quality.search` tries other values of these.
HALF_LIFE = 3.0
"""In years before the newest like."""
NEWER_LIKES = 5
"""A like halves at most once for so many newer ones, so a few classics do not fade."""
MOST_HALVINGS = 4
"""Among many likes a halving takes more newer ones, so a few additions do not age a library."""

IMPORT = 10
"""More library entries than this on one day were imported, and the day says nothing of them."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    documents: Documents
    votes: Sequence[Vote]
    interests: Integers
    """By vote: the number of a like's interest."""
    weights: Floats
    """By interest: the reader's weight for it. 0 silences it."""

    @classmethod
    def of(cls, documents: Documents, votes: Sequence[Vote]) -> Self:
        """With all likes in one interest."""
        return cls(documents, votes, np.zeros(len(votes), np.intp), np.ones(1))

    def __len__(self) -> int:
        return len(self.votes)

    def take(self, indices: Indices) -> "TrainingSet":
        rows = np.asarray(indices, np.intp)
        votes = [self.votes[row] for row in rows.tolist()]
        return TrainingSet(self.documents.take(rows), votes, self.interests[rows], self.weights)

    def grouped(self, interests: Sequence[NamedInterest]) -> "TrainingSet":
        """With the numbers and weights of these interests."""
        number_of = {key: number for number, one in enumerate(interests) for key in one.likes}
        numbers = np.array([number_of.get(like_key(vote), 0) for vote in self.votes], np.intp)
        weights = np.array([one.weight for one in interests] or [1], float)
        return replace(self, interests=numbers, weights=weights)

    @cached_property
    def liked(self) -> Mask:
        return np.array([vote.rating is Rating.LIKE for vote in self.votes], bool)

    @cached_property
    def sentences(self) -> Mask:
        return np.array([vote.origin is Origin.SENTENCE for vote in self.votes], bool)

    @cached_property
    def in_library(self) -> Mask:
        """The likes that came with the profile, and that it puts under no interest."""
        listed = [vote.origin is Origin.PROFILE and not vote.interest for vote in self.votes]
        in_library: Mask = self.liked & np.array(listed, bool)
        return in_library

    @cached_property
    def members(self) -> Mask:
        """Interests by votes."""
        members: Mask = (self.interests == np.arange(len(self.weights))[:, None]) & self.liked
        return members

    @cached_property
    def silenced(self) -> Mask:
        silenced: Mask = self.liked & (self.weights[self.interests] == 0)
        return silenced

    @cached_property
    def recency(self) -> Floats:
        """From 1 for the newest likes, and for any without a date, down towards 0.

        A vote ages only beside the votes of its own interest, and it ages no library.
        """
        years = np.array([day.toordinal() / 365.25 if day else 0 for day in liked_on(self.votes)])
        kinds = [
            number if vote.is_direct else vote.interest
            for vote, number in zip(self.votes, self.interests.tolist(), strict=True)
        ]
        recency = np.ones(len(self))
        for rows in _by_kind(kinds, np.flatnonzero(self.liked & (years > 0)).tolist()):
            when = years[rows]
            newer = len(when) - np.searchsorted(np.sort(when), when, side="right")
            halvings = newer / max(NEWER_LIKES, len(rows) / MOST_HALVINGS)
            recency[rows] = 0.5 ** np.minimum((when.max() - when) / HALF_LIFE, halvings)
        return recency

    def essential(self, most: int) -> Integers:
        """The rows, ascending, that stand for a large library. Needs no vectors.

        They are the newest votes, up to a third of `most`, and `most` of the other rows. So a vote
        does not change which entries of a library are used.
        """
        if len(self) <= most:
            return np.arange(len(self))
        direct = [row for row, vote in enumerate(self.votes) if vote.is_direct]
        votes = sorted(direct, key=lambda row: self.votes[row].stated_at, reverse=True)[: most // 3]
        # A shuffle by the text alone, so that no part of a sorted library is left out.
        chance = [zlib.crc32(p.text[:99].encode(errors="replace")) for p in self.documents.papers]
        newest = np.lexsort((np.array(chance), -self.recency))
        newest = newest[~np.isin(newest, votes)]
        likes, dislikes = newest[self.liked[newest]], newest[~self.liked[newest]]
        named = _by_kind([vote.interest for vote in self.votes], likes.tolist())
        in_turn = [row for turn in zip_longest(*named) for row in turn if row is not None]
        wanted = [
            *np.flatnonzero(self.sentences),
            *in_turn[: max(2 * most // 5, len(named))],
            *dislikes[: most // 5],
        ]
        chosen = dict.fromkeys(map(int, wanted))
        covered = [row for row in chosen if self.liked[row]]
        unlike = _unlike(self.documents, likes, covered, (most - len(chosen)) // 2)
        chosen |= dict.fromkeys([*unlike, *likes.tolist(), *dislikes.tolist()])
        return np.sort(np.array([*votes, *list(chosen)[:most]], np.intp))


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


def _by_kind(kinds: Sequence[Hashable], rows: Iterable[int]) -> list[list[int]]:
    by_kind = defaultdict(list)
    for row in rows:
        by_kind[kinds[row]].append(row)
    return list(by_kind.values())


def _unlike(papers: Documents, among: Integers, covered: list[int], count: int) -> list[int]:
    """Again and again, the like that is farthest from all chosen ones: a small interest's."""
    if not len(among):
        return []
    pool = papers.take(among)
    nearest = (papers.tfidf[covered] @ pool.by_term).toarray().max(axis=0, initial=0)
    nearest += np.diff(pool.tfidf.indptr) == 0
    picks = []
    for _ in range(count):
        pick = int(nearest.argmin())
        nearest = np.maximum(nearest, (pool.tfidf[[pick]] @ pool.by_term).toarray()[0])
        picks.append(int(among[pick]))
    return picks
