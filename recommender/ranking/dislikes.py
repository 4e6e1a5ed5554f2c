"""A dislike pushes down the papers that resemble it more than they resemble any like."""

import numpy as np

from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Documents
from recommender.ranking.groups import kinship
from recommender.ranking.taste import Taste

LOOK_ALIKE = (0.55, 0.85)
"""The kinship at which a paper begins to look like a dislike, and at which it fully does."""
NEARER = (0.05, 0.25)
"""The same for how much nearer it is to that dislike than to the nearest like."""
VOTED = 0.1
"""Added to the kinship with a paper that was voted down, which says more than a list of rejects."""
PUSH = 0.75
"""The share of its raw score that a full look-alike loses."""


def kept_share(
    likes: Documents, dislikes: Taste, candidates: Documents, wording_of_likes: Floats
) -> Floats:
    """What is left of each candidate's raw score, from 1 - PUSH to 1."""
    to_like = kinship(likes, candidates, wording_of_likes).max(axis=0)
    akin = kinship(dislikes.documents, candidates)
    to_dislike = (akin + VOTED * dislikes.voted[:, None]).max(axis=0)
    alike = np.interp(to_dislike, LOOK_ALIKE, (0, 1))
    nearer = np.interp(to_dislike - to_like, NEARER, (0, 1))
    kept: Floats = 1 - PUSH * alike * nearer
    return kept
