"""Places a reader's examples and some new papers in a picture, with related ones together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recommender.ranking import offload
from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Documents
from recommender.ranking.training import TrainingSet

LANDMARKS = 200
"""So many examples are laid out against each other; every other paper goes beside them."""
WITHIN_AN_INTEREST = 0.4
"""Distances inside an interest shrink to this share, so that it reads as one cloud."""
MARGIN = 0.05
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def layout(
    training: TrainingSet, interests: Sequence[str], candidates: Documents
) -> tuple[Floats, Floats]:
    """The x and y of each example and of each candidate, from 0 to 1, the same on every run.

    `interests` names each example's, if it has one.
    """
    count = len(training.votes)
    if not count:
        return np.zeros((0, 2)), _framed(_spiral(np.sqrt(np.arange(len(candidates)))))
    rows = training.essential(LANDMARKS)
    landmarks = training.take(rows)
    distances = _distances(landmarks.documents, np.array(interests)[rows])
    # A slight nudge parts duplicates.
    places = offload.call(_scaled, distances) + _spiral(np.full(len(rows), 0.01))
    of_examples = _beside(landmarks.documents, places, training.documents)
    of_examples[rows] = places
    points = _framed(np.vstack([of_examples, _beside(landmarks.documents, places, candidates)]))
    return points[:count], points[count:]


def _distances(papers: Documents, interests: NDArray[np.str_]) -> Floats:
    distances = 1 - np.clip(papers.similarity(papers), 0, 0.9)
    distances[(interests[:, None] == interests) & (interests != "")] *= WITHIN_AN_INTEREST
    np.fill_diagonal(distances, 0)
    return np.maximum(distances, distances.T, dtype=np.float64)


def _scaled(distances: Floats) -> Floats:
    """Multidimensional scaling, started from the principal components so that runs agree."""
    from sklearn.manifold import smacof

    start = _spiral(np.full(len(distances), 0.01))
    if len(distances) < 2:
        return start
    axes, lengths, _ = np.linalg.svd(distances - distances.mean(axis=0))
    start += (axes * lengths)[:, :2] / np.sqrt(len(distances))
    points: Floats = smacof(distances, init=start, n_init=1, max_iter=60, eps=1e-6)[0]
    return points


def _beside(landmarks: Documents, places: Floats, papers: Documents) -> Floats:
    """Near the most related landmarks, and the farther out the less related they are."""
    akin = landmarks.similarity(papers)
    nearest = akin.max(axis=0)
    pull = np.exp(20 * (akin - nearest))
    points: Floats = (pull / pull.sum(axis=0)).T @ places
    return points + _spiral(0.04 + 0.15 * (1 - np.clip(nearest, 0, 1)))


def _spiral(radii: Floats) -> Floats:
    angles = GOLDEN_ANGLE * np.arange(len(radii))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _framed(points: Floats) -> Floats:
    if not len(points):
        return points
    low, high = points.min(axis=0), points.max(axis=0)
    framed: Floats = 0.5 + (1 - 2 * MARGIN) * (points - (low + high) / 2) / np.maximum(
        high - low, 0.2
    )
    return framed
