"""Kernel ridge regression over TF-IDF and embeddings."""

import numpy as np

from recommender.ranking.arrays import Floats, Integers, Mask, best_first, unit_rows
from recommender.ranking.documents import Documents
from recommender.ranking.scores import Scores
from recommender.ranking.taste import Taste

SHORTLIST = 150


def essential(taste: Taste, most: int) -> Integers:
    """The examples worth embedding."""
    return np.unique(
        np.linspace(0, len(taste.examples) - 1, min(most, len(taste.examples))).astype(int)
    )


def shortlist(
    taste: Taste, candidates: Documents, size: int = SHORTLIST, allowed: Mask | None = None
) -> Integers:
    """The candidates worth embedding."""
    return best_first(score(taste, candidates).shares.sum(axis=0), allowed)[:size]


def score(taste: Taste, candidates: Documents) -> Scores:
    known = taste.documents
    own, cross = known.terms.dot(known.terms), known.terms.dot(candidates.terms)
    copies = cross.max(axis=0, initial=0, where=~taste.sentences[:, None]) > 0.75
    weak = cross.max(axis=0, initial=0, where=taste.liked[:, None]) < 0.08
    if known.vectors is not None and candidates.vectors is not None and len(candidates):
        centre = np.vstack([known.vectors, candidates.vectors]).mean(axis=0)
        ours, theirs = unit_rows(known.vectors - centre), unit_rows(candidates.vectors - centre)
        own = 0.6 * own + 0.4 * np.exp(3 * (ours @ ours.T - 1))
        cross = 0.6 * cross + 0.4 * np.exp(3 * (ours @ theirs.T - 1))
        weak = (known.vectors[taste.liked] @ candidates.vectors.T).max(axis=0, initial=0) < 0.4
    shares: Floats = np.linalg.solve(own + np.eye(len(own)), taste.liked)[:, None] * cross
    strength = 100 * np.tanh(3 * np.maximum(shares.sum(axis=0), 0))
    return Scores(taste, candidates, shares, strength, weak, copies)
