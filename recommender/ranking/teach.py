"""Chooses the papers to ask a new reader about."""

import numpy as np

from recommender.ranking.arrays import Floats, Mask, best_first
from recommender.ranking.documents import Documents
from recommender.ranking.model import MOST_EXAMPLES, score
from recommender.ranking.training import TrainingSet

SHOWN_ANYWAY = 10
"""The model is surest of its first papers, and the reader will see those without being asked."""
SETTLED = (0.45, 1.0)
"""The similarity with an answered paper at which a question begins to lose worth, and has none."""
SETTLED_AT_FIRST = (0.1, 0.8)
"""The same before the first like, when a rejection stands for its whole topic."""


def questions(
    training: TrainingSet, candidates: Documents, count: int, allowed: Mask | None = None
) -> list[int]:
    """Papers that the reader may well like, and that no other answer settles.

    Likes are rare and teach the most. Without one, the questions tour the pool's main topics.
    """
    waiting = np.ones(len(candidates), bool) if allowed is None else allowed.copy()
    if training.liked.any():
        scores = score(training, candidates)
        promise, settled = np.maximum(scores.raw, 0), SETTLED
        waiting &= ~scores.copies
        sure = min(SHOWN_ANYWAY, len(promise) // 100)  # A small pool has none to spare.
        promise[best_first(promise, waiting)[:sure]] /= 100
    else:
        promise, settled = _typicality(candidates), SETTLED_AT_FIRST
    known = _nearest(training.documents.take(training.essential(MOST_EXAMPLES)), candidates)
    picks: list[int] = []
    for _ in range(min(count, int(waiting.sum()))):
        worth = promise * np.interp(known, settled, (1, 0.01))
        picks.append(int(np.where(waiting, worth, -1).argmax()))
        waiting[picks[-1]] = False
        known = np.maximum(known, _nearest(candidates.take(picks[-1:]), candidates))
    return picks


def _typicality(candidates: Documents) -> Floats:
    """High for a full abstract on a subject that many papers share."""
    in_common = np.linalg.norm(candidates.lsa, axis=1) + 0.1
    typical: Floats = in_common * np.minimum(candidates.terms.lengths, 40)
    return typical


def _nearest(answered: Documents, candidates: Documents) -> Floats:
    nearest: Floats = answered.similarity(candidates).max(axis=0, initial=0)
    return nearest
