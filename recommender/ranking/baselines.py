"""The plain rankers that the model has to beat: the mean cosine to the likes."""

import numpy as np

from recommender.ranking.arrays import Floats
from recommender.ranking.documents import Documents
from recommender.ranking.taste import Taste


def embeddings_alone(taste: Taste, candidates: Documents) -> Floats:
    if taste.documents.vectors is None or candidates.vectors is None:
        raise ValueError("This baseline needs vectors on both sides.")
    scores: Floats = candidates.vectors @ taste.documents.vectors[taste.liked].mean(axis=0)
    return scores


def tfidf_alone(taste: Taste, candidates: Documents) -> Floats:
    likes = taste.documents.terms.take(np.flatnonzero(taste.liked))
    scores: Floats = candidates.terms.rows @ likes.over(candidates.terms.keys).mean(axis=0)
    return scores
