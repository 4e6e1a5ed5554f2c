"""Places a reader's examples and some new papers in a picture, with related ones together."""

import numpy as np

from recommender.ranking.arrays import Floats, Integers
from recommender.ranking.documents import Documents
from recommender.ranking.groups import find_groups, kinship
from recommender.ranking.selection import essential
from recommender.ranking.taste import Taste

LANDMARKS = 200
"""So many examples are laid out against each other; every other paper goes beside them."""
WITHIN_AN_INTEREST = 0.4
"""Distances inside an interest shrink to this share, so that it reads as one cloud."""
MARGIN = 0.05
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def layout(taste: Taste, candidates: Documents) -> tuple[Floats, Floats]:
    """The x and y of each example and of each candidate, from 0 to 1, the same on every run."""
    count = len(taste.examples)
    if not count:
        return np.zeros((0, 2)), _framed(_spiral(np.sqrt(np.arange(len(candidates)))))
    rows = essential(taste, LANDMARKS)
    landmarks = taste.take(rows)
    # A slight nudge parts duplicates.
    places = _scaled(_distances(landmarks)) + _spiral(np.full(len(rows), 0.01))
    of_examples = _beside(landmarks.documents, places, taste.documents)
    of_examples[rows] = places
    points = _framed(np.vstack([of_examples, _beside(landmarks.documents, places, candidates)]))
    return points[:count], points[count:]


def _distances(landmarks: Taste) -> Floats:
    papers = landmarks.documents
    distances = 1 - np.clip(kinship(papers, papers), 0, 0.9)
    for members in _interests(landmarks):
        distances[np.ix_(members, members)] *= WITHIN_AN_INTEREST
    np.fill_diagonal(distances, 0)
    return distances.astype(np.float64)


def _interests(landmarks: Taste) -> list[Integers]:
    rows = np.flatnonzero(landmarks.liked)
    if not len(rows):
        return []
    likes = landmarks.take(rows)
    groups = find_groups(likes, kinship(likes.documents, likes.documents))
    return [rows[members] for members in groups.members]


def _scaled(distances: Floats) -> Floats:
    """Multidimensional scaling: the classical solution, then sixty rounds of SMACOF."""
    count = len(distances)
    centring = np.eye(count) - 1 / count
    values, axes = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    points: Floats = _spiral(np.full(count, 0.01))
    points[:, : min(count, 2)] += (axes * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :2]
    for _ in range(60):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        ratios = distances / np.maximum(apart, 1e-9)
        points = (ratios.sum(axis=1)[:, None] * points - ratios @ points) / count
    return points


def _beside(landmarks: Documents, places: Floats, papers: Documents) -> Floats:
    """Near the most related landmarks, and the farther out the less related they are."""
    akin = kinship(landmarks, papers)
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
