"""Chooses the papers to ask a reader about who likes nothing yet."""

import numpy as np

from recommender.ranking.arrays import Floats, Mask
from recommender.ranking.documents import Documents
from recommender.ranking.model import MOST_EXAMPLES
from recommender.ranking.training import TrainingSet

SETTLED = (0.1, 0.8)
"""The similarity with a rejected paper at which a question begins to lose worth, and has none."""


def questions(
    training: TrainingSet, candidates: Documents, count: int, allowed: Mask | None = None
) -> list[int]:
    """A tour of the pool's main topics, in which a rejection stands for its whole topic."""
    waiting = np.ones(len(candidates), bool) if allowed is None else allowed.copy()
    # High for a full abstract on a subject that many papers share.
    lengths = np.minimum(np.diff(candidates.tfidf.indptr), 60)
    typical = (np.linalg.norm(candidates.lsa, axis=1) + 0.1) * lengths
    known = _nearest(training.documents.take(training.essential(MOST_EXAMPLES)), candidates)
    picks: list[int] = []
    for _ in range(min(count, int(waiting.sum()))):
        worth = typical * np.interp(known, SETTLED, (1, 0.01))
        picks.append(int(np.where(waiting, worth, -1).argmax()))
        waiting[picks[-1]] = False
        known = np.maximum(known, _nearest(candidates.take(picks[-1:]), candidates))
    return picks


def _nearest(answered: Documents, candidates: Documents) -> Floats:
    nearest: Floats = answered.similarity(candidates).max(axis=0, initial=0)
    return nearest
