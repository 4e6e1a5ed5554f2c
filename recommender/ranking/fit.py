"""Kernel ridge regression on the likes. A raw score is a sum with one term for each like."""

from dataclasses import dataclass

import numpy as np

from recommender.ranking.arrays import Floats, Integers
from recommender.ranking.documents import Documents
from recommender.ranking.groups import Groups, find_groups, kinship
from recommender.ranking.kernel import Kernel, breadth, likeness
from recommender.ranking.taste import Example, Taste

RIDGE = 0.2
CROWDING = 0.35
"""A like with n others like it aims at n ** -CROWDING, so that a large interest weighs less."""
AT_LEAST = 0.25
AT_LEAST_BY_WORDS = 0.15
"""A paper keeps this much of what its nearest like alone would give it, with embeddings and
without. Otherwise a large library would push a small interest below the floor."""
PROTECTION = 2.5
SMALL = 0.4
"""How many times more it keeps, at most, in an interest with less than this share of the likes.
That lifts it over the floor, but not up the list, where it has places kept for it instead."""
HALF_LIFE_DAYS = 365
SENTENCE_BESIDE_LIKES = 0.25
AT_LEAST_OF_A_SENTENCE = 1.3
"""A short text has lower cosines than an abstract with the papers that match it."""


@dataclass(frozen=True)
class Terms:
    """Likes by candidates."""

    shares: Floats
    """A column's sum is the candidate's raw score, before dislikes."""
    per_wording: Floats
    """How much of a share each unit of wording stands for."""
    unprotected: Floats
    """By candidate: the part of that sum which it would have without `PROTECTION`."""


@dataclass(frozen=True)
class Fit:
    likes: Taste
    rows: Integers
    """Each like's index among the reader's examples."""
    kernel: Kernel
    weights: Floats
    """Scaled so that one like and a thousand give an unrelated paper the same score."""
    lone_weights: Floats
    """For the least that a paper keeps of each like."""
    protection: Floats
    """The factor in each of those that a small interest is given."""
    groups: Groups

    @classmethod
    def of(cls, taste: Taste, rows: Integers) -> "Fit":
        likes = taste if len(rows) == len(taste.examples) else taste.take(rows)
        kernel, wording = Kernel(likes), likes.documents.wording(likes.documents)
        importance = np.array([_recency(example) for example in likes.examples], np.float32)
        importance /= importance.mean()
        akin = kinship(likes.documents, likes.documents, wording)
        targets = importance * np.maximum(np.clip(akin, 0, 1).sum(axis=1), 1) ** -CROWDING
        targets[likes.sentences] *= SENTENCE_BESIDE_LIKES
        weights = np.linalg.solve(kernel.among_likes(wording) + RIDGE * np.eye(len(rows)), targets)
        # A like that others already explain adds next to nothing, but never counts against a paper.
        weights = np.maximum(weights, targets / 100)
        weights /= weights @ breadth(kernel.allowances)
        at_least = AT_LEAST_BY_WORDS if likes.documents.vectors is None else AT_LEAST
        groups = find_groups(likes, akin)
        protection = np.where(likes.sentences, 1, _protection(groups, len(rows)))
        kept = at_least * protection
        lone_weights = np.where(likes.sentences, AT_LEAST_OF_A_SENTENCE, kept) * importance
        lone_weights /= breadth(kernel.lone_allowances)
        weights, lone_weights = weights.astype(np.float32), lone_weights.astype(np.float32)
        return cls(likes, rows, kernel, weights, lone_weights, protection, groups)

    def terms(self, candidates: Documents, wording: Floats) -> Terms:
        closeness = self.kernel.closeness(candidates)
        shares, per_wording = likeness(wording, closeness, self.kernel.allowances[:, None])
        shares, per_wording = self.weights[:, None] * shares, self.weights[:, None] * per_wording

        alone, alone_per_wording = likeness(
            wording, closeness, self.kernel.lone_allowances[:, None]
        )
        nearest = (self.lone_weights[:, None] * alone).argmax(axis=0)
        cells = nearest, np.arange(len(candidates))
        total, least = shares.sum(axis=0), self.lone_weights[nearest] * alone[cells]
        lift = np.maximum(least - total, 0)
        plain = np.maximum(total, least / self.protection[nearest])
        shares[cells] += lift
        per_wording[cells] += lift * alone_per_wording[cells] / np.maximum(alone[cells], 1e-9)
        return Terms(shares, per_wording, plain / np.maximum(total + lift, 1e-12))


def _protection(groups: Groups, likes: int) -> Floats:
    """By like: above 1 in a small interest that stands apart from the others."""
    factors = np.ones(likes, np.float32)
    for members, apart in zip(groups.members, groups.apart, strict=True):
        smallness = max(1 - len(members) / (SMALL * likes), 0)
        factors[members] += PROTECTION * apart * smallness
    return factors


def _recency(example: Example) -> float:
    """From 1.2 today down to 0.8, and 1 without a date."""
    if example.age_days is None:
        return 1.0
    return float(0.8 + 0.4 * 0.5 ** (max(example.age_days, 0) / HALF_LIFE_DAYS))
