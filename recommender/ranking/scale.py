"""The score from 0 to 100, and the floor."""

from recommender.ranking.arrays import Floats

FLOOR = 30
"""A paper below this score is a weak match."""
HALFWAY = 0.22
HALFWAY_BY_WORDS = 1.45
"""The raw scores that are shown as 50, with embeddings and without."""


def strength(raw: Floats, embedded: bool) -> Floats:
    """A fixed curve, so a score means the same for every profile, pool and day."""
    odds = (raw.astype(float) / (HALFWAY if embedded else HALFWAY_BY_WORDS)) ** 2
    percent: Floats = 100 * odds / (1 + odds)
    return percent
